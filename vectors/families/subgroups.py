"""Points of small order, of the curve and of its twist: alone, and added to good ones."""

from collections.abc import Iterator

from curveproof.engine.curves import EVEN, Model, Point
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import plus, signed_name
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import last_digit_doublings
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import (
    Torsion,
    curve_torsion,
    distinct_x,
    from_cubic,
    large_primes,
    shifted,
    twist_of,
    twist_torsion,
)


def plausible_key(ctx: SearchContext, order: int) -> int:
    """A random scalar that is 1 modulo the order.

    Code that does not check the point then gives the point itself, and not infinity, which a
    later check might catch.
    """
    return ctx.rng.below(max(ctx.n // order, 1)) * order + 1


def small_points(ctx: SearchContext) -> Iterator[tuple[Torsion, Point]]:
    """The curve's points of small order, but for those at infinity."""
    found = curve_torsion(ctx)
    if ctx.curve.model is Model.MONTGOMERY:
        found = distinct_x(found)
    for torsion in found:
        if point := from_cubic(ctx.curve, torsion.point):
            yield torsion, point


def _mixed_points(ctx: SearchContext) -> Iterator[tuple[Torsion, Point]]:
    """Each point of small order, added to a random one of the subgroup."""
    for torsion in curve_torsion(ctx):
        if point := shifted(ctx, ctx.subgroup_point(), torsion):
            yield torsion, point


@family(Kind.POINT)
def small_order(ctx: SearchContext) -> Iterator[Probe]:
    for (name, order, _), point in small_points(ctx):
        comment = f"The point has order {order}."
        yield Probe(name, comment, plausible_key(ctx, order), p=point, order=order)


@family(Kind.POINT)
def mixed_order(ctx: SearchContext) -> Iterator[Probe]:
    for (name, order, _), point in _mixed_points(ctx):
        comment = f"The point is one of the subgroup plus one of order {order}."
        yield Probe(name, comment, plausible_key(ctx, order), p=point)


@family(Kind.POINT)
def large_order(ctx: SearchContext) -> Iterator[Probe]:
    """A check that only rules out the small factors of the cofactor lets these through."""
    curve = ctx.curve
    for prime in large_primes(curve):
        others = ctx.n * curve.cofactor // prime
        point = ctx.mul(others, next(filter(None, map(ctx.lift, ctx.elements()))))
        name, order = f"{prime.bit_length()}-bits", f"a prime order of {prime.bit_length()} bits"
        yield Probe(f"{name}/alone", f"The point has {order}.", p=point)
        comment = f"The point is one of the subgroup plus one that has {order}."
        yield Probe(f"{name}/mixed", comment, p=ctx.add(point, ctx.subgroup_point()))


@family(Kind.PRODUCT)
def torsion_scalar(ctx: SearchContext) -> Iterator[Probe]:
    """Reducing the scalar modulo n is wrong on these points."""
    n = ctx.n
    points = {"small": list(small_points(ctx)), "mixed": list(_mixed_points(ctx))}
    for kind, found in points.items():
        for (name, order, _), point in found:
            full_order = str(order) if kind == "small" else f"{order}n"
            for label, text, k in (
                ("n", "n", n),
                ("n-plus-1", "n + 1", n + 1),
                ("n-minus-1", "n - 1", n - 1),
                ("order", str(order), order),
                ("multiple-of-order", f"a multiple of {order}", plausible_key(ctx, order) - 1),
            ):
                comment = f"The scalar is {text}. The point has order {full_order}."
                yield Probe(f"{kind}-{name}/{label}", comment, k, p=point)


@family(Kind.PRODUCT, target=Target.SMALL_ORDER_DIFFERENCE)
def torsion_last_addition(ctx: SearchContext) -> Iterator[Probe]:
    """With k = n + 2d, the last addition's operands differ by [n]P, which has small order."""
    for torsion, point in _mixed_points(ctx):
        is_at_infinity = from_cubic(ctx.curve, torsion.point) is None
        if torsion.order != 2 and not is_at_infinity:  # no usual formula fails on the others
            continue
        for digit in last_digit_doublings(ctx.n):
            comment = (
                f"The scalar is {plus('n', 2 * digit)}. If its last digit is {digit}, the last"
                f" addition's operands differ by a point of order {torsion.order}."
            )
            name = f"{torsion.name}/digit-{signed_name(digit)}"
            yield Probe(name, comment, ctx.n + 2 * digit, p=point)


@family(Kind.X, "twist-small-order", target=Target.TWIST)
def twist_x(ctx: SearchContext) -> Iterator[Probe]:
    for name, order, (x, _) in distinct_x(twist_torsion(ctx)):
        comment = f"x belongs to a point of order {order} on the twist."
        yield Probe(name, comment, plausible_key(ctx, order), data=ctx.field.to_bytes(x))


@family(Kind.BAD_POINT, "twist-small-order", target=Target.TWIST)
def twist_point(ctx: SearchContext) -> Iterator[Probe]:
    curve, field = ctx.curve, ctx.field
    if curve.model is Model.EDWARDS:
        return
    for name, order, (x, y) in distinct_x(twist_torsion(ctx)):
        k = plausible_key(ctx, order)
        comment = f"The point has order {order} on the twist."
        yield Probe(name, comment, k, data=curve.point(x, y), order=order)
        if field.degree == 1:
            data = bytes([EVEN]) + field.to_bytes(x)
            comment += " It is compressed."
            yield Probe(f"{name}-compressed", comment, k, data=data, order=order)
        if twist_of(curve).scale == -1:
            # This form of the twist has the curve's own a, so the curve's formulas work on it.
            comment = f"The point has order {order} on the twist y² = x³ + ax - b."
            data = curve.point(-x % field.p, y)
            yield Probe(f"{name}-same-a", comment, k, data=data, order=order)
