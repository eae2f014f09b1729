"""The patterns for carries do as they say for any modulus, however full its top word is."""

import pytest
from gmpy2 import next_prime

from curveproof.vectors.families import unreduced_products
from curveproof.vectors.search.formula_values import Role, extremes_for, patterns_for
from curveproof.vectors.search.limb_products import multiples_fall_short
from curveproof.vectors.search.randomness import Stream
from tests.vectors.comment_claims import follows
from tests.vectors.product_claims import of_two_numbers

SIZES = (160, 191, 192, 193, 194, 225, 256, 257, 521)
# Just over a power of two, just under the next, and between.
MODULI = {
    f"{bits}-{place}": int(next_prime(start))
    for bits in SIZES
    for place, start in (
        ("low", 2 ** (bits - 1)),
        ("mid", 2**bits * 5 // 7),
        ("high", 2**bits - 2**16),
    )
}
pytestmark = pytest.mark.parametrize("modulus", MODULI.values(), ids=MODULI)


def in_stated_form(comment, modulus, *numbers):
    phrase, _, width = comment.partition(", in Montgomery form with R = 2^")
    return phrase, *(number * 2 ** int(width or 0) % modulus for number in numbers)


def test_single_numbers(modulus):
    every_role = ~Role(0)
    patterns = patterns_for(modulus, every_role, is_cheap=True)
    patterns += extremes_for(modulus, every_role) + multiples_fall_short(modulus, 2**20 + 1)
    for pattern in (*patterns, *unreduced_products.single_patterns(modulus)):
        drawn = pattern.draw(Stream("0", pattern.name), 0)
        phrase, value = in_stated_form(pattern.comment, modulus, drawn)
        assert follows(value, modulus, phrase), pattern.name


def test_factors(modulus):
    for name, claim, *factors in unreduced_products.factors(Stream("0"), modulus, 2):
        phrase, a, b = in_stated_form(claim, modulus, *factors)
        assert of_two_numbers(a, b, modulus, phrase), name
