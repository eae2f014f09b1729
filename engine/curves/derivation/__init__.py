"""Repeats BCLN's deterministic search for primes and curves, to confirm the published ones."""
