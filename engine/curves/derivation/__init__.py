"""BCLN's rigid choice of primes and curves, run again."""
