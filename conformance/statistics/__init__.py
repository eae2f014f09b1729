"""Faults that no single answer shows, and that only many measurements do."""
