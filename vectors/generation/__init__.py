"""Builds suites from families and operations, and writes them out."""
