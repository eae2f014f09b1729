"""Primality, and the small factors of a group order."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import gmpy2

SEARCHED_BITS = 32  # factors of up to this many bits are found
TRIAL_BOUND = 2**12
RHO_STEPS = 2**20  # misses a factor below 2^32 with a chance of about e^-32
RHO_STRIDE = 2**8  # steps between two gcds


class Factors(NamedTuple):
    """The number is `rest` times the small prime powers. `rest` holds the largest prime."""

    small: list[tuple[int, int]]
    rest: int
    rest_is_prime: bool


def is_prime(number: int) -> bool:
    """By Baillie–PSW, which no known composite passes."""
    return number > 1 and bool(gmpy2.is_bpsw_prp(number))


def _divisor(number: int, shift: int = 1) -> int | None:
    """Finds a proper divisor of a composite, by Pollard's rho with Brent's cycle finding."""
    modulus = gmpy2.mpz(number)
    x = anchor = gmpy2.mpz(2)
    for stride in range(1, RHO_STEPS // RHO_STRIDE + 1):
        gaps, product = [], 1
        for _ in range(RHO_STRIDE):
            x = (x * x + shift) % modulus
            gaps.append(x - anchor)
            product = product * gaps[-1] % modulus
        if gmpy2.gcd(product, modulus) > 1:
            divisors = (int(gmpy2.gcd(gap, modulus)) for gap in gaps)
            found = next(divisor for divisor in divisors if divisor > 1)
            if found == number:  # every factor's cycle closed at once: try another sequence
                return _divisor(number, shift + 1)
            return found
        if stride.bit_count() == 1:  # a power of two
            anchor = x
    return None


@lru_cache(maxsize=256)
def small_factors(number: int) -> Factors:
    """Every prime factor below 2^32, and any other that turns up. The same on every run."""
    primes, unsplit = [], 1
    for trial in range(2, TRIAL_BOUND):
        while number % trial == 0:
            primes.append(trial)
            number //= trial
    waiting = [number] if number > 1 else []
    while waiting:
        part = waiting.pop()
        if is_prime(part):
            primes.append(part)
        elif divisor := _divisor(part):
            waiting += [divisor, part // divisor]
        else:
            unsplit *= part
    primes.sort()
    rest = primes.pop() if unsplit == 1 and primes else unsplit
    return Factors(list(Counter(primes).items()), rest, is_prime(rest))
