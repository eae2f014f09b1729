"""Builds the inputs of any operation that multiplies a point by a scalar."""

from curveproof.engine.curves import Point
from curveproof.vectors.encodings.values import POINT, SCALAR, PointType
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations.declaration import InputBuilder, Multiplier, as_given
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.probes import Kind, Probe

# Probes that give the scalar or the point, and those that give a multiple that is to be met.
GIVEN_INPUTS = {
    Kind.RANDOM,
    Kind.SCALAR,
    Kind.POINT,
    Kind.TO_DOUBLE,
    Kind.TO_TABULATE,
    Kind.PRODUCT,
}
GIVEN_MULTIPLES = {Kind.RESULT, Kind.MIDWAY}
FROM_TOP_BIT = "The ladder starts at the highest set bit of the number that multiplies."


def solve_for_input(ctx: SearchContext, probe: Probe, multiplier: int) -> Point:
    """The point whose multiplication by `multiplier` meets the probe's point."""
    return ctx.divide(probe.p or ctx.subgroup_point(), probe.reach(multiplier))


def x_of(ctx: SearchContext, probe: Probe) -> bytes | None:
    """The probe's point as a big-endian x-coordinate. None for infinity, which has none."""
    if probe.data is not None:
        return probe.data
    point = probe.p or ctx.subgroup_point()
    if point == ctx.curve.infinity:
        return None
    return ctx.curve.x_bytes(point)


def product_builders(
    scalar_name: str, point_name: str, point_type: PointType, multiplier: Multiplier = as_given
) -> list[InputBuilder]:
    """For an operation with these two inputs. `point_type` is POINT or X_COORDINATE."""
    whole_point = point_type is POINT

    def from_inputs(ctx: SearchContext, probe: Probe) -> Inputs | None:
        k = ctx.k(probe)
        point = ctx.p(probe) if whole_point else x_of(ctx, probe)
        if point is None:
            return None
        return {scalar_name: SCALAR.write(ctx.curve, k), point_name: point}

    def from_multiple(ctx: SearchContext, probe: Probe) -> Inputs:
        k = ctx.scalar()
        point = solve_for_input(ctx, probe, multiplier(ctx.curve, k))
        return {
            scalar_name: SCALAR.write(ctx.curve, k),
            point_name: point_type.write(ctx.curve, point),
        }

    def from_start(ctx: SearchContext, probe: Probe) -> Inputs | None:
        def starts_right(k: int) -> bool:
            return f"{multiplier(ctx.curve, k):b}".startswith(f"{probe.k:b}")

        if not (k := first_where(ctx.scalars(), starts_right, 3)):
            return None  # BCLN's multipliers all start alike
        return {scalar_name: SCALAR.write(ctx.curve, k), point_name: ctx.p(probe)}

    spellings = {Kind.ENCODING, Kind.BAD_POINT} if whole_point else {Kind.X}
    builders = [
        InputBuilder(GIVEN_INPUTS | spellings, from_inputs),
        InputBuilder(GIVEN_MULTIPLES, from_multiple),
    ]
    if not whole_point:
        builders.append(InputBuilder({Kind.LADDER_START}, from_start, remark=FROM_TOP_BIT))
    return builders
