"""With a cofactor, the points nearest the field's ends mostly lie outside the subgroup."""

from collections.abc import Iterator
from itertools import islice
from math import gcd

from curveproof.engine.curves import AFFINE, Model, Point
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import quantities, reaches_subgroup
from curveproof.vectors.search.targets import Target

POINTS_AT_EACH_END = 4
VALUES_AT_EACH_END = 64


def _extremes(ctx: SearchContext) -> list[tuple[str, str, Point]]:
    curve, p, found = ctx.curve, ctx.field.p, []
    if curve.cofactor == 1 or not reaches_subgroup(curve):
        return []
    ends = {
        "lowest": range(VALUES_AT_EACH_END),
        "highest": range(p - 1, 0, -1)[:VALUES_AT_EACH_END],
    }
    for name, quantity in quantities(curve).items():
        for end, values in ends.items() if name in ("x", "y") else ():
            points = (next(iter(quantity.solve(ctx, value)), None) for value in values)
            large = (q for q in points if q and ctx.mul(curve.cofactor, q) != curve.neutral)
            for rank, point in enumerate(islice(large, POINTS_AT_EACH_END), 1):
                found.append((f"{name}-{end}-{rank}", f"{name} is among the {end} of all", point))
    return found


@family(Kind.POINT, "outside-edge", target=Target.FIELD_EDGE)
def outside_point(ctx: SearchContext) -> Iterator[Probe]:
    for name, what, point in ctx.cache.once("extremes", _extremes):
        yield Probe(f"{name}-input", f"The input's {what}.", p=point)
        if ctx.curve.model is not Model.MONTGOMERY:
            near = ctx.mul((ctx.n + 1) // 2, point)
            halves = (near, *(ctx.add(near, small) for _, small in small_points(ctx)))
            if half := next((h for h in halves if ctx.add(h, h) == point), None):
                yield Probe(f"{name}-half", f"The double's {what}.", p=half)


@family(Kind.OPERANDS, "outside-edge", target=Target.FIELD_EDGE)
def outside_sum(ctx: SearchContext) -> Iterator[Probe]:
    for name, what, point in ctx.cache.once("extremes", _extremes):
        q = ctx.other_point()
        if (p := ctx.add(point, ctx.negate(q)))[0] == AFFINE:
            yield Probe(name, f"The sum's {what}.", p=p, q=q)


@family(Kind.PRODUCT, "outside-edge", target=Target.FIELD_EDGE)
def outside_product(ctx: SearchContext) -> Iterator[Probe]:
    size = ctx.n * ctx.curve.cofactor
    for name, what, point in ctx.cache.once("extremes", _extremes):
        if k := first((k if gcd(k, size) == 1 else 0 for k in ctx.scalars()), 2):
            yield Probe(name, f"The product's {what}.", k, p=ctx.mul(pow(k, -1, size), point))
