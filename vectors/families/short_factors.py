"""Factors that are shorter than the modulus by a word or more.

A library of general numbers chooses its routine by the operands' lengths, so these may be all that
reach one: on P-521, a product of eight words by eight.
"""

from collections.abc import Iterator
from itertools import count
from math import isqrt

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.curves.fields import Field, parts
from curveproof.vectors.families import family
from curveproof.vectors.search.carry_patterns import MIN_BITS, WORD_BITS, in_draws
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.formula_values import can_steer
from curveproof.vectors.search.patterns import Depth, Pattern, ones, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import points_with, quantities, reaches_subgroup, values
from curveproof.vectors.search.randomness import Stream
from curveproof.vectors.search.targets import Target

DRAWS = 6  # a random pair sets an ordinary carry half the time
POINT_DRAWS = 16  # more, since their words cannot be made full
SLACK_BITS = 8
# x² takes a new word at each half of a word of x, and x³ at each third.
BETWEEN_NEW_WORDS = (11, 27, 37, 53)


def _short_length(field: Field) -> int:
    return width_in_limbs(field.p) - WORD_BITS


def _with_length(bits: int) -> Pattern:
    def draw(rng: Stream, attempt: int) -> int:
        return 1 << bits - 1 | rng.bits(bits - 1)

    return Pattern(f"bits-{bits}", f"has {bits} bits", Depth.FULL, draw)


def _short_patterns(field: Field) -> list[Pattern]:
    if field.degree > 1 or field.p.bit_length() < MIN_BITS:
        return []
    bits = _short_length(field)

    def full(rng: Stream, attempt: int) -> int:
        """These make even the first product of a column overflow."""
        return ones(bits) - sum(rng.bits(SLACK_BITS) << low for low in range(0, bits, WORD_BITS))

    random = _with_length(bits)._replace(name="random")
    fill = f"with ones in all but the {SLACK_BITS} low bits of each word"
    return in_draws([random, Pattern("full", f"{random.comment}, {fill}", Depth.FULL, full)], DRAWS)


def _has_short_points(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS and can_steer(curve) and reaches_subgroup(curve)


def _bare_products(ctx: SearchContext, field: Field) -> Iterator[Probe]:
    for pattern in _short_patterns(field):
        a, b = pattern.draw(ctx.rng, 0), pattern.draw(ctx.rng, 1)
        yield Probe(pattern.name, f"Each of a and b {pattern.comment}.", a=a, b=b)


@family(Kind.FIELD_FACTORS, "short-factors", target=Target.OPERAND_EDGE)
def in_the_field(ctx: SearchContext) -> Iterator[Probe]:
    return _bare_products(ctx, ctx.field)


@family(Kind.SCALAR_FACTORS, "short-factors", target=Target.OPERAND_EDGE)
def modulo_n(ctx: SearchContext) -> Iterator[Probe]:
    return _bare_products(ctx, ctx.curve.scalar_field)


def _point_with_short_factors(ctx: SearchContext, bits: int) -> Point | None:
    """At the first x for which x² + a passes a multiple of p, it does so by less than 2x."""
    p, a = ctx.field.p, parts(ctx.curve.a)[0]
    multiple = ctx.rng.below((1 << 2 * bits) // p) * p
    x = isqrt(multiple + p - a) + 1
    is_short = all(bits - WORD_BITS < each.bit_length() <= bits for each in (x, (x * x + a) % p))
    point = ctx.lift(x) if is_short else None
    return point if point and ctx.in_subgroup(point) else None


@family(Kind.PRODUCT, "short-factors", target=Target.FIELD_EDGE)
def in_the_equation(ctx: SearchContext) -> Iterator[Probe]:
    """The check of a point multiplies x² + a by x."""
    if _has_short_points(ctx.curve):
        bits = _short_length(ctx.field)
        comment = f"Each of x and x² + a takes {bits // WORD_BITS} words of {WORD_BITS} bits."
        for draw in range(POINT_DRAWS):
            if point := first((_point_with_short_factors(ctx, bits) for _ in count()), 6):
                yield Probe(f"draw-{draw}", comment, p=point)


@family(Kind.PRODUCT, target=Target.FIELD_EDGE)
def short_x(ctx: SearchContext) -> Iterator[Probe]:
    """An x for each way in which the unreduced x, x² and x³ can fill words."""
    if _has_short_points(ctx.curve):
        starts = range(0, _short_length(ctx.field), WORD_BITS)
        chosen = [_with_length(start + more) for start in starts for more in BETWEEN_NEW_WORDS]
        solve = quantities(ctx.curve)["x"].solve
        points = points_with(ctx, [(solve, values(ctx, pattern)) for pattern in chosen])
        for pattern, point in zip(chosen, points, strict=True):
            if point:
                yield Probe(pattern.name, f"At the input, x {pattern.comment}.", p=point)
