"""Patterns for the values inside a formula, and for what a product does before it is reduced.

Each is here because it sets carries that real code has: see "Dropped carries" in docs/faults.md.
"""

from collections.abc import Iterator
from itertools import count
from math import isqrt

from curveproof.vectors.search.patterns import (
    FILLS,
    FREE_BITS,
    Depth,
    Pattern,
    in_montgomery_form,
    ones,
    patterns,
    width_in_limbs,
)
from curveproof.vectors.search.randomness import Stream

WORD_BITS = 64
SHORT_BITS = 48
MIN_TOP_BITS = 9  # as in P-521. Fewer would leave a search too few values.
FREE_LOW_BITS = 32
MAX_SPARSE_DIGITS = 5
MIN_BITS = 160  # below this there are too few limbs for these patterns


def named(modulus: int, *names: str) -> list[Pattern]:
    """Some of the usual patterns, in their plain form."""
    by_name = {pattern.name: pattern for pattern in patterns(modulus, Depth.FULL)}
    return [by_name[name] for name in names]


def in_draws(chosen: list[Pattern], draws: int) -> list[Pattern]:
    """Each of them several times, under names of their own."""
    return [each._replace(name=f"{each.name}/draw-{n}") for each in chosen for n in range(draws)]


def in_usual_forms(modulus: int, plain: list[Pattern]) -> list[Pattern]:
    """Code written for one modulus folds if that is just under a power of two.

    It uses Montgomery's form if the gap is wide, and both are found in between.
    """
    gap = 2 ** modulus.bit_length() - modulus
    montgomery = [in_montgomery_form(modulus, WORD_BITS, each, each.depth) for each in plain]
    if gap < 2**WORD_BITS:
        return plain
    return plain + montgomery if gap * gap < modulus else montgomery


def _negated(modulus: int, pattern: Pattern) -> Pattern:
    return Pattern(
        f"{pattern.name}-negated",
        f"has a negative that {pattern.comment}",
        pattern.depth,
        lambda rng, attempt: modulus - pattern.draw(rng, attempt),
    )


def short() -> Pattern:
    """Over what a fold adds, but within a word. A small multiple gets here by a long carry."""

    def draw(rng: Stream, attempt: int) -> int:
        return 1 << (SHORT_BITS - 1) | rng.bits(SHORT_BITS - 1)

    return Pattern("short", f"has {SHORT_BITS} bits", Depth.FULL, draw)


def tiny() -> Pattern:
    """Below what a last fold adds. Not zero, since later steps take p for it as well."""
    return Pattern("tiny", "is 1 or just over", Depth.FULL, lambda rng, attempt: 1 + attempt)


def short_negated(modulus: int) -> Pattern:
    return _negated(modulus, short())


def large_with_zeros(modulus: int) -> Pattern:
    """A difference this large has borrowed, and adding the modulus back carries in each limb."""
    shift = modulus.bit_length() - 2 * FREE_BITS

    def draw(rng: Stream, attempt: int) -> int:
        return (modulus >> shift) - rng.bits(FREE_BITS) << shift

    near = shift + FREE_BITS
    comment = f"is within 2^{near} of the modulus, with zeros in bits 0 to {shift - 1}"
    return Pattern("large-zeros", comment, Depth.FULL, draw)


def ends_as_the_modulus(modulus: int) -> Pattern:
    """A result this large has had the modulus added, and before that its low words were zeros."""
    shift = WORD_BITS * ((modulus.bit_length() - MIN_TOP_BITS) // WORD_BITS)

    def draw(rng: Stream, attempt: int) -> int:
        return modulus - (1 + rng.below(modulus >> shift + 2) << shift)

    comment = f"has a negative that is a multiple of 2^{shift}"
    return Pattern("ends-as-modulus", comment, Depth.FULL, draw)


def _short_with(modulus: int, fill: str) -> Pattern:
    shift = modulus.bit_length() - WORD_BITS

    def draw(rng: Stream, attempt: int) -> int:
        high = 1 << FREE_BITS | rng.bits(FREE_BITS)
        return high << shift | FILLS[fill] & ones(shift)

    comment = f"is below 2^{shift + FREE_BITS + 1}, with {fill} in bits 0 to {shift - 1}"
    return Pattern(f"short-{fill}", comment, Depth.FULL, draw)


def short_with_zeros(modulus: int) -> Pattern:
    """A product this small needed its last subtraction, which then went through equal limbs."""
    return _short_with(modulus, "zeros")


def short_with_ones(modulus: int) -> Pattern:
    """A factor that leaves the top words of a partial product empty, and those below full."""
    return _short_with(modulus, "ones")


def half_ones(modulus: int) -> Pattern:
    """The negative of a number of half the length, whose square has words of ones."""
    bits = WORD_BITS * (width_in_limbs(modulus) // WORD_BITS // 2)
    [pattern] = named(modulus, f"under-2e{bits}")
    return _negated(modulus, pattern)


def sparse_in_montgomery_form(modulus: int) -> list[Pattern]:
    """Where R is congruent to a sum of a few powers of two, such numbers stay sparse in its form.

    So do their squares. Moduli just under a power of two have the plain patterns already.
    """
    r = 2 ** width_in_limbs(modulus) % modulus
    signed_digits = (3 * r ^ r).bit_count()
    if r < 2**WORD_BITS or signed_digits > MAX_SPARSE_DIGITS:
        return []
    return named(modulus, "under-2e32", "over-2e64", "over-2e96", "over-2e128")


def low_bits(modulus: int) -> int:
    """How many low bits of an unreduced product can be chosen: its low half, or nearly."""
    return min(modulus.bit_length() + 1, width_in_limbs(modulus))


def ending_in_ones(modulus: int, rng: Stream) -> int:
    """Low bits for a product, such that whatever a reduction first adds to them carries."""
    return ones(low_bits(modulus)) ^ ones(FREE_LOW_BITS) | rng.bits(FREE_LOW_BITS - 3) << 3 | 1


def ending_that_clears(modulus: int, rng: Stream, words: int) -> int:
    """Montgomery's reduction adds a multiple of the modulus for each low word of a product.

    With these low bits, those for the first words clear the others too, by carries alone.
    """
    quotient = rng.bits(WORD_BITS * words - 3) << 3 | -modulus % 8
    return -quotient * modulus & ones(low_bits(modulus))


def roots_of_ending(ending: int, bits: int) -> tuple[int, ...]:
    """The square roots modulo 2^bits of a number that is 1 modulo 8."""
    reciprocal, right_bits = 1, 3
    while right_bits <= bits:  # Newton's method for 1/root
        reciprocal = reciprocal * (3 - ending * reciprocal**2) // 2 & ones(2 * bits)
        right_bits = 2 * right_bits - 2
    half = 1 << (bits - 1)
    root = ending * reciprocal % half
    return root, half - root, half + root, 2 * half - root


def _with_square_ending(modulus: int, rng: Stream, ending: int) -> int:
    """A number below the modulus whose square has these low bits."""
    roots = roots_of_ending(ending, low_bits(modulus))
    return rng.choice([each for each in roots if each < modulus])


def ones_claim(modulus: int) -> str:
    return f"ones in bits {FREE_LOW_BITS} to {low_bits(modulus) - 1}"


def clearing_claim(modulus: int, words: int) -> str:
    return (
        f"{low_bits(modulus)} low bits that are cleared by adding the modulus times a number below"
        f" 2^{WORD_BITS * words}"
    )


def square_ends_in_ones(modulus: int) -> Pattern:
    def draw(rng: Stream, attempt: int) -> int:
        return _with_square_ending(modulus, rng, ending_in_ones(modulus, rng))

    comment = f"has an unreduced square with {ones_claim(modulus)}"
    return Pattern("square-ones", comment, Depth.FULL, draw)


def square_clears_early(modulus: int, words: int) -> Pattern:
    def draw(rng: Stream, attempt: int) -> int:
        return _with_square_ending(modulus, rng, ending_that_clears(modulus, rng, words))

    comment = f"has an unreduced square with {clearing_claim(modulus, words)}"
    return Pattern(f"square-clears-{words}", comment, Depth.FULL, draw)


def square_overflows(modulus: int, words: int) -> Pattern:
    """Clearing a square's low words carries through the last word that the modulus reaches.

    The number's low words decide what is added, and its others bring the sum to a power of two.
    There must be two words of those.
    """
    bits, width = WORD_BITS * words, width_in_limbs(modulus)
    limit, slack = 1 << width + bits, width + bits - WORD_BITS

    def draw(rng: Stream, attempt: int) -> int:
        while True:
            low = rng.bits(bits)
            added = (-low * low * pow(modulus, -1, 1 << bits) & ones(bits)) * modulus
            least = isqrt(limit - added) + 1
            value = least + (low - least & ones(bits))
            if value < modulus and (value * value + added - limit) >> slack == 0:
                return value

    comment = (
        f"has a square that is over 2^{width + bits} by less than 2^{slack} once a multiple of the"
        f" modulus has cleared its {bits} low bits"
    )
    return Pattern(f"square-overflows-{words}", comment, Depth.FULL, draw)


def squares_that_overflow(modulus: int) -> list[Pattern]:
    """In Montgomery's form."""
    plain = (square_overflows(modulus, words) for words in inner_words(modulus)[:-1])
    return [in_montgomery_form(modulus, WORD_BITS, each, each.depth) for each in plain]


def inner_words(modulus: int) -> range:
    """The numbers of words after which a product by rows, or its reduction, is not yet done."""
    return range(1, width_in_limbs(modulus) // WORD_BITS)


def running_sum(modulus: int, a: int, b: int, rows: int) -> int:
    """In Montgomery's product by rows, once so many words of b have been added and reduced."""
    bits = WORD_BITS * rows
    product = a * (b & ones(bits))
    quotient = -product * pow(modulus, -1, 1 << bits) & ones(bits)
    return (product + quotient * modulus) >> bits


def with_running_sum(modulus: int, b: int, rows: int, wanted: int) -> int:
    """The a for which the running sum is congruent to `wanted`."""
    bits = WORD_BITS * rows
    return (wanted << bits) * pow(b & ones(bits), -1, modulus) % modulus


def can_overflow(modulus: int, b: int, rows: int) -> bool:
    """Whether the running sum is above R, and not the modulus less, for a fair share of all a."""
    bits = WORD_BITS * rows
    most = modulus + (modulus * (b & ones(bits)) >> bits)
    return most - (1 << width_in_limbs(modulus)) > modulus >> 4


def overflowing(modulus: int, rng: Stream, b: int, rows: int) -> int:
    """An a for which the running sum is just over R, so that a carry runs into its extra word."""
    limit = 2 ** width_in_limbs(modulus)
    drawn = (with_running_sum(modulus, b, rows, limit + rng.bits(32)) for _ in count())
    return next(a for a in drawn if running_sum(modulus, a, b, rows) >= limit)


def conversion_overflows(modulus: int) -> Iterator[Pattern]:
    """A number is put into Montgomery's form by a product with R²."""
    width = width_in_limbs(modulus)
    r_squared = pow(2, 2 * width, modulus)

    def pattern(rows: int) -> Pattern:
        comment = (
            f"has a Montgomery product with 2^{2 * width} whose running sum is just over 2^{width}"
            f" after row {rows}"
        )
        return Pattern(
            f"conversion-row-{rows}",
            comment,
            Depth.FULL,
            lambda rng, attempt: overflowing(modulus, rng, r_squared, rows),
        )

    return (
        pattern(rows) for rows in inner_words(modulus) if can_overflow(modulus, r_squared, rows)
    )
