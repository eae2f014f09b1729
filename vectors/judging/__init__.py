"""Derives a case's flags, output and verdict from its inputs alone."""
