"""BCLN §2: the four primes that a security level determines."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from curveproof.engine.curves.primes import is_prime
from curveproof.engine.errors import CurveproofError

PAPER_LEVELS = (128, 192, 256)
MERSENNE_BITS = 521  # the paper adds this prime at its highest level


class Prime(NamedTuple):
    name: str  # as in the curves' names: "256-mers"
    expression: str
    value: int


def pseudo_mersenne(bits: int) -> Prime:
    """2^bits - γ for the least γ that gives a prime which is 3 mod 4."""
    gamma = next(gamma for gamma in count(1, 4) if is_prime(2**bits - gamma))
    return Prime(f"{bits}-mers", f"2^{bits}-{gamma}", 2**bits - gamma)


def montgomery_friendly(level: int, bits: int) -> Prime:
    """2^α (2^β - γ) - 1 of this length, for the least δ with α = 2 level - 8 δ, then least γ."""
    for alpha in range(2 * level - 8, 1, -8):
        beta = bits - alpha
        for gamma in range(1, 2 ** (beta - 1)):
            if is_prime(value := 2**alpha * (2**beta - gamma) - 1):
                return Prime(f"{bits}-mont", f"2^{alpha}*(2^{beta}-{gamma})-1", value)
    raise CurveproofError(f"there is no Montgomery-friendly prime of {bits} bits")


def primes_for(level: int) -> Iterator[Prime]:
    yield montgomery_friendly(level, 2 * level)
    yield montgomery_friendly(level, 2 * level - 2)
    yield pseudo_mersenne(2 * level)
    yield pseudo_mersenne(2 * level - 1)
    if level == PAPER_LEVELS[-1]:
        yield pseudo_mersenne(MERSENNE_BITS)
