"""Generates the x86-64 field kernels at build time. Uses the standard library only."""
