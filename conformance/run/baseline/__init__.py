"""Baselines: the failures, skips and choices of an earlier run, which a later one is held to."""
