"""Patterns for code whose limbs leave room in their words, and whose products take two words.

Such code adds only small numbers to some products: a bias, or the carry of the limb below. The sum
reaches the high word only if the product falls just short of a multiple of 2^64.
"""

from functools import cache
from itertools import count

from curveproof.vectors.search.carry_patterns import WORD_BITS, roots_of_ending
from curveproof.vectors.search.patterns import Depth, Pattern, divide_up
from curveproof.vectors.search.randomness import Stream

MAX_LIMB_BITS = 58
WORD = 1 << WORD_BITS


def usual_radix(modulus: int) -> int:
    """51 bits for Curve25519, 56 for P-224 and Curve448, and 58 for P-521."""
    bits = modulus.bit_length()
    return divide_up(bits, divide_up(bits, MAX_LIMB_BITS))


@cache
def _limb_with_fullest_square(radix: int) -> int:
    """The odd limb whose square is nearest below a multiple of 2^64."""
    roots = (root for short in count(7, 8) for root in roots_of_ending(WORD - short, WORD_BITS))
    return next(root for root in roots if root >> radix == 0)


def square_falls_short(modulus: int) -> Pattern:
    radix = usual_radix(modulus)

    def draw(rng: Stream, attempt: int) -> int:
        return rng.below(modulus >> radix) << radix | _limb_with_fullest_square(radix)

    # One root in 2^(64 - radix) fits in a limb, so the search seldom needs a tenth of this.
    most = WORD_BITS - radix + 5
    comment = (
        f"has a lowest limb of {radix} bits whose square is under a multiple of 2^{WORD_BITS}"
        f" by less than 2^{most}"
    )
    return Pattern("limb-square", comment, Depth.FULL, draw)


def multiples_fall_short(modulus: int, factor: int) -> list[Pattern]:
    """None if a limb times the factor fits in a word."""
    radix = usual_radix(modulus)
    multiples = factor << radix >> WORD_BITS
    limbs = (modulus.bit_length() - 1) // radix

    def draw(rng: Stream, attempt: int) -> int:
        chosen = (((1 + rng.below(multiples)) * WORD - 1) // factor for _ in range(limbs))
        top = rng.below(modulus >> radix * limbs)
        return sum(limb << radix * index for index, limb in enumerate((*chosen, top)))

    comment = (
        f"has {limbs} low limbs of {radix} bits whose products with {factor} are under a multiple"
        f" of 2^{WORD_BITS} by at most {factor}"
    )
    return [Pattern(f"limbs-times-{factor}", comment, Depth.FULL, draw)] if multiples else []
