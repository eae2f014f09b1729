"""The points whose coordinates are nearest to 0 and p, on curves with a cofactor.

Most of them lie outside the subgroup, so the other families of edges never reach them.
"""

from collections.abc import Iterator
from itertools import islice
from math import gcd

from curveproof.engine.curves import AFFINE, Model, Point
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import quantities, reaches_subgroup
from curveproof.vectors.search.targets import Target

POINTS_AT_EACH_END = 4
VALUES_AT_EACH_END = 64


def _extremes(ctx: SearchContext) -> list[tuple[str, str, Point]]:
    """Names, claims and points, whose x or y is near 0 or p. None has small order."""
    curve, p = ctx.curve, ctx.field.p
    if curve.cofactor == 1 or not reaches_subgroup(curve):
        return []
    ends = {
        "lowest": (f"below {VALUES_AT_EACH_END}", range(VALUES_AT_EACH_END)),
        "highest": (f"p - {VALUES_AT_EACH_END} or more", range(p - 1, 0, -1)[:VALUES_AT_EACH_END]),
    }
    solvers = quantities(curve)
    found = []
    for axis in (axis for axis in "xy" if axis in solvers):
        for end, (where, values) in ends.items():
            points = (next(iter(solvers[axis].solve(ctx, value)), None) for value in values)
            large = (q for q in points if q and ctx.mul(curve.cofactor, q) != curve.neutral)
            for rank, point in enumerate(islice(large, POINTS_AT_EACH_END), 1):
                found.append((f"{axis}-{end}-{rank}", f"{axis} is {where}", point))
    return found


def _half_of(ctx: SearchContext, point: Point) -> Point | None:
    """A point whose double is this one, if the curve has any."""
    # This halves the part in the subgroup, and leaves the part of small order to be tried out.
    near = ctx.mul((ctx.n + 1) // 2, point)
    candidates = [near, *(ctx.add(near, small) for _, small in small_points(ctx))]
    return next((half for half in candidates if ctx.add(half, half) == point), None)


@family(Kind.POINT, "outside-edge", target=Target.FIELD_EDGE)
def outside_point(ctx: SearchContext) -> Iterator[Probe]:
    for name, claim, point in ctx.cache.once("extremes", _extremes):
        yield Probe(f"{name}-input", f"At the input, {claim}.", p=point)
        if ctx.curve.model is not Model.MONTGOMERY and (half := _half_of(ctx, point)):
            yield Probe(f"{name}-half", f"At twice the input, {claim}.", p=half)


@family(Kind.OPERANDS, "outside-edge", target=Target.FIELD_EDGE)
def outside_sum(ctx: SearchContext) -> Iterator[Probe]:
    for name, claim, point in ctx.cache.once("extremes", _extremes):
        q = ctx.other_point()
        p = ctx.add(point, ctx.negate(q))
        if p[0] == AFFINE:
            yield Probe(name, f"At the sum of the two points, {claim}.", p=p, q=q)


@family(Kind.PRODUCT, "outside-edge", target=Target.FIELD_EDGE)
def outside_product(ctx: SearchContext) -> Iterator[Probe]:
    group_order = ctx.n * ctx.curve.cofactor
    for name, claim, point in ctx.cache.once("extremes", _extremes):
        if k := first_where(ctx.scalars(), lambda drawn: gcd(drawn, group_order) == 1, 2):
            p = ctx.mul(pow(k, -1, group_order), point)
            yield Probe(name, f"At the point times the scalar, {claim}.", k, p=p)
