"""A run, from its options through asking and judging to the baseline and the waivers."""
