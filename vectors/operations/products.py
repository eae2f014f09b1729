"""Carries probes into any operation that multiplies a point by a scalar."""

from typing import Literal

from curveproof.engine.curves import Point
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations import InputBuilder, Multiplier, as_given
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def solved_backwards(ctx: SearchContext, probe: Probe, multiplier: int) -> Point:
    """The input from which multiplying meets the probe's point."""
    return ctx.divide(probe.p or ctx.subgroup_point(), probe.reach(multiplier))


def x_of(ctx: SearchContext, probe: Probe) -> bytes | None:
    if probe.data is not None:
        return probe.data
    point = probe.p or ctx.subgroup_point()
    return None if point == ctx.curve.infinity else ctx.curve.x_bytes(point)


def product_builders(
    names: tuple[str, str], form: Literal["point", "x"], multiplier: Multiplier = as_given
) -> list[InputBuilder]:
    """`names` are those of the scalar and of the point."""

    def inputs(ctx: SearchContext, k: int, point: bytes | None) -> Inputs | None:
        return None if point is None else {names[0]: ctx.scalar_bytes(k), names[1]: point}

    def forwards(ctx: SearchContext, probe: Probe) -> Inputs | None:
        return inputs(ctx, ctx.k(probe), ctx.p(probe) if form == "point" else x_of(ctx, probe))

    def backwards(ctx: SearchContext, probe: Probe) -> Inputs | None:
        k = ctx.scalar()
        point = solved_backwards(ctx, probe, multiplier(ctx.curve, k))
        return inputs(ctx, k, ctx.encode(point) if form == "point" else ctx.curve.x_bytes(point))

    spellings = {Kind.ENCODING, Kind.BAD_POINT} if form == "point" else {Kind.X}
    return [
        InputBuilder({Kind.RANDOM, Kind.SCALAR, Kind.POINT, Kind.PRODUCT, *spellings}, forwards),
        InputBuilder({Kind.RESULT, Kind.MIDWAY}, backwards),
    ]
