"""Values whose inversion takes far more steps than a random one's."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from math import isqrt

from curveproof.vectors.search.patterns import Depth, Pattern
from curveproof.vectors.search.randomness import Stream

# Twice the δ that Bernstein and Yang's divsteps start with, and the parities of g that shrink f
# and g most slowly: the best of all cycles up to length 11.
DIVSTEPS = {"divsteps": (2, "101111"), "half-delta-divsteps": (1, "01011010011")}
FREE_BITS = 12


def count_divsteps(f: int, g: int, delta: int) -> int:
    steps = 0
    while g:
        if delta > 0 and g & 1:
            delta, f, g = 2 - delta, g, g - f >> 1
        else:
            delta, g = delta + 2, g + (g & 1) * f >> 1
        steps += 1
    return steps


def _slow_divsteps(modulus: int, delta: int, parities: str) -> Callable[[Stream, int], int]:
    """Each run of parities belongs to one value of the low bits."""
    steps = max(modulus.bit_length() - FREE_BITS, 0)
    twice_delta, (u, v, q, r) = delta, (1, 0, 0, 1)
    for odd in map(int, islice(cycle(parities), steps)):
        if twice_delta > 0 and odd:
            twice_delta, u, v, q, r = 2 - twice_delta, 2 * q, 2 * r, q - u, r - v
        else:
            twice_delta, u, v, q, r = twice_delta + 2, 2 * u, 2 * v, q + odd * u, r + odd * v
    low = -q * modulus * pow(r, -1, 1 << steps) % (1 << steps)

    def draw(rng: Stream, attempt: int) -> int:
        tries = (rng.below(modulus >> steps) << steps | low for _ in range(1 if attempt else 48))
        return max(tries, key=partial(count_divsteps, modulus, delta=delta))

    return draw


def slow_inverses(modulus: int) -> Iterator[Pattern]:
    for name, (delta, parities) in DIVSTEPS.items():
        draw = _slow_divsteps(modulus, delta, parities)
        yield Pattern(name, f"takes unusually many {name} to invert", Depth.CORE, draw)
    golden = (isqrt(5 * modulus * modulus) - modulus) // 2
    comment = "is the modulus over the golden ratio, on which Euclid's algorithm is slowest"
    yield Pattern("euclid", comment, Depth.CORE, lambda rng, attempt: golden - attempt)
    shift = max(modulus.bit_length() - FREE_BITS, 0)
    comment = "ends in so many zeros that the binary GCD is slowest"
    yield Pattern(
        "binary-gcd", comment, Depth.CORE, lambda _, attempt: (modulus >> shift) - attempt << shift
    )
