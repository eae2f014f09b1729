"""Points of small order, of the curve and of its twist: alone, and added to good ones."""

from collections.abc import Iterator

from curveproof.engine.curves import EVEN, Model, Point
from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import last_digit_doublings
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import (
    Torsion,
    curve_torsion,
    distinct_x,
    from_cubic,
    shifted,
    twist_of,
    twist_torsion,
)


def plausible_key(ctx: SearchContext, order: int) -> int:
    """1 modulo the order: without a check the result is the point itself, and not infinity."""
    return ctx.rng.below(max(ctx.n // order, 1)) * order + 1


def small_points(ctx: SearchContext) -> Iterator[tuple[Torsion, Point]]:
    """Those that have coordinates."""
    found = curve_torsion(ctx)
    for torsion in distinct_x(found) if ctx.curve.model is Model.MONTGOMERY else found:
        if point := from_cubic(ctx.curve, torsion.point):
            yield torsion, point


def mixed_points(ctx: SearchContext) -> Iterator[tuple[Torsion, Point, int]]:
    """With the logarithm of the part in the subgroup."""
    for torsion in curve_torsion(ctx):
        good = ctx.subgroup_point()
        if point := shifted(ctx, good, torsion):
            yield torsion, point, ctx.cache.logs[good]


@family(Kind.POINT)
def small_order(ctx: SearchContext) -> Iterator[Probe]:
    for (name, order, _), point in small_points(ctx):
        comment = f"The point has order {order}."
        yield Probe(name, comment, plausible_key(ctx, order), p=point, order=order)


@family(Kind.POINT)
def mixed_order(ctx: SearchContext) -> Iterator[Probe]:
    for (name, order, _), point, _ in mixed_points(ctx):
        comment = (
            f"The point is a good one plus one of order {order}, which must be kept or cleared."
        )
        yield Probe(name, comment, plausible_key(ctx, order), p=point)


@family(Kind.PRODUCT)
def torsion_scalar(ctx: SearchContext) -> Iterator[Probe]:
    """Reducing the scalar modulo n is wrong on these points."""
    n = ctx.n
    mixed = [(torsion, point) for torsion, point, _ in mixed_points(ctx)]
    for kind, points in (("small", small_points(ctx)), ("mixed", mixed)):
        for (name, order, _), point in points:
            scalars = {"n": n, "n-plus-1": n + 1, "n-minus-1": n - 1, "order": order}
            scalars |= {"multiple-of-order": plausible_key(ctx, order) - 1}
            for label, k in scalars.items():
                comment = f"The scalar is {label}, and the point has a part of order {order}."
                yield Probe(f"{kind}-{name}/{label}", comment, k, p=point)


@family(Kind.PRODUCT, target=Target.SMALL_ORDER_DIFFERENCE)
def torsion_last_addition(ctx: SearchContext) -> Iterator[Probe]:
    """With k = n + 2d, the last addition's operands differ by [n]P, the part of small order."""
    for torsion, point, _ in mixed_points(ctx):
        unusual = torsion.order == 2 or not from_cubic(ctx.curve, torsion.point)
        for digit in last_digit_doublings(ctx.n) if unusual else ():
            comment = (
                f"If the last digit is {digit}, the last addition's operands differ by a point of"
                f" order {torsion.order}, on which complete formulas can fail."
            )
            name = f"{torsion.name}/digit-{digit}".replace("--", "-minus-")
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
        k, comment = plausible_key(ctx, order), f"The point has order {order} on the twist"
        yield Probe(name, f"{comment}.", k, data=curve.point(x, y), order=order)
        if field.degree == 1:
            data = bytes([EVEN]) + field.to_bytes(x)
            yield Probe(f"{name}-compressed", f"{comment}.", k, data=data, order=order)
        if twist_of(curve).scale == -1:
            comment += " y² = x³ + ax - b, where this curve's formulas work."
            data = curve.point(-x % field.p, y)
            yield Probe(f"{name}-same-a", comment, k, data=data, order=order)
