"""Asks the implementation more than the suite does, within a budget."""
