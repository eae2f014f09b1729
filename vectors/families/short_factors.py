"""Factors that are both a word shorter than the modulus.

A library of general numbers chooses its routine by the operands' lengths, so these may be all that
reach one: on P-521, a product of eight words by eight.
"""

from collections.abc import Iterator
from itertools import count
from math import isqrt

from curveproof.engine.curves import Model, Point
from curveproof.engine.curves.fields import Field, parts
from curveproof.vectors.families import family
from curveproof.vectors.search.carry_patterns import MIN_BITS, WORD_BITS, in_draws
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.formula_values import can_steer
from curveproof.vectors.search.patterns import Depth, Pattern, ones, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import reaches_subgroup
from curveproof.vectors.search.randomness import Stream
from curveproof.vectors.search.targets import Target

DRAWS = 6  # a random pair sets an ordinary carry half the time
POINT_DRAWS = 16  # more, since their words cannot be made full
SLACK_BITS = 8


def _short_length(field: Field) -> int:
    return width_in_limbs(field.p) - WORD_BITS


def _short_patterns(field: Field) -> list[Pattern]:
    if field.degree > 1 or field.p.bit_length() < MIN_BITS:
        return []
    bits = _short_length(field)

    def random(rng: Stream, attempt: int) -> int:
        return 1 << bits - 1 | rng.bits(bits - 1)

    def full(rng: Stream, attempt: int) -> int:
        """These make even the first product of a column overflow."""
        return ones(bits) - sum(rng.bits(SLACK_BITS) << low for low in range(0, bits, WORD_BITS))

    length = f"has {bits} bits"
    fill = f"with ones in all but the {SLACK_BITS} low bits of each word"
    chosen = [
        Pattern("random", length, Depth.FULL, random),
        Pattern("full", f"{length}, {fill}", Depth.FULL, full),
    ]
    return in_draws(chosen, DRAWS)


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
    curve = ctx.curve
    if curve.model is Model.WEIERSTRASS and can_steer(curve) and reaches_subgroup(curve):
        bits = _short_length(ctx.field)
        comment = f"Each of x and x² + a takes {bits // WORD_BITS} words of {WORD_BITS} bits."
        for draw in range(POINT_DRAWS):
            if point := first((_point_with_short_factors(ctx, bits) for _ in count()), 6):
                yield Probe(f"draw-{draw}", comment, p=point)
