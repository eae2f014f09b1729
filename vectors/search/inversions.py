"""Values whose inversion takes far more steps than a random one's."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from math import isqrt

from curveproof.vectors.search.patterns import Depth, Draw, Pattern
from curveproof.vectors.search.randomness import Stream

FREE_BITS = 12
FIRST_ATTEMPT_DRAWS = 48


def count_divsteps(f: int, g: int, twice_delta: int) -> int:
    """How many of Bernstein and Yang's division steps it takes to bring g to zero."""
    steps = 0
    while g:
        if g % 2 == 0:
            twice_delta, g = twice_delta + 2, g // 2
        elif twice_delta > 0:
            twice_delta, f, g = 2 - twice_delta, g, (g - f) // 2
        else:
            twice_delta, g = twice_delta + 2, (g + f) // 2
        steps += 1
    return steps


def _low_bits_for(modulus: int, twice_delta: int, parities: str, steps: int) -> int:
    """The value modulo 2^steps for which g's parities in the first steps repeat `parities`."""
    # After i steps from (f0, g0), 2^i f is u f0 + v g0, and 2^i g is q f0 + r g0.
    u, v, q, r = 1, 0, 0, 1
    for odd in map(int, islice(cycle(parities), steps)):
        if twice_delta > 0 and odd:
            twice_delta = 2 - twice_delta
            u, v, q, r = 2 * q, 2 * r, q - u, r - v
        else:
            twice_delta += 2
            u, v, q, r = 2 * u, 2 * v, q + odd * u, r + odd * v
    # g is a whole number, so 2^steps divides q f0 + r g0, where f0 is the modulus.
    power = 1 << steps
    return -q * modulus * pow(r, -1, power) % power


def _slow_divsteps(modulus: int, twice_delta: int, parities: str) -> Draw:
    """Fixes all but the highest bits. The first attempt takes the slowest of many choices."""
    fixed_bits = max(modulus.bit_length() - FREE_BITS, 0)
    low = _low_bits_for(modulus, twice_delta, parities, fixed_bits)

    def draw(rng: Stream, attempt: int) -> int:
        draws = FIRST_ATTEMPT_DRAWS if attempt == 0 else 1
        highs = [rng.below(modulus >> fixed_bits) for _ in range(draws)]
        values = [(high << fixed_bits) | low for high in highs]
        return max(values, key=partial(count_divsteps, modulus, twice_delta=twice_delta))

    return draw


def slow_inverses(modulus: int) -> Iterator[Pattern]:
    """A pattern for each usual algorithm of inversion."""
    # These parities of g shrink f and g most slowly, of all cycles up to length 11.
    comment = "takes unusually many of Bernstein and Yang's division steps to invert, from δ = "
    yield Pattern("divsteps", f"{comment}1", Depth.CORE, _slow_divsteps(modulus, 2, "101111"))
    draw = _slow_divsteps(modulus, 1, "01011010011")
    yield Pattern("half-delta-divsteps", f"{comment}1/2", Depth.CORE, draw)

    golden = (isqrt(5 * modulus * modulus) - modulus) // 2
    comment = "is about the modulus over the golden ratio, which is slow for Euclid's algorithm"
    yield Pattern("euclid", comment, Depth.CORE, lambda _, attempt: golden - attempt)

    zeros = max(modulus.bit_length() - FREE_BITS, 0)
    high = modulus >> zeros
    comment = f"is a multiple of 2^{zeros}, which is slow for the binary GCD"
    yield Pattern("binary-gcd", comment, Depth.CORE, lambda _, attempt: (high - attempt) << zeros)
