"""Whether parameters describe the group that they claim to."""

from itertools import compress
from math import isqrt

from curveproof.engine.arithmetic import Engine
from curveproof.engine.curves.endomorphisms import cube_root_of_one, reduced_lattice
from curveproof.engine.curves.fields import Field, Gaussian, divide_up
from curveproof.engine.curves.parameters import COEFFICIENTS, EVEN, REJECTED, Curve, Model, Point
from curveproof.engine.curves.primes import is_prime

MAX_BITS = {1: 576, 2: 384}  # of p, by degree
MAX_COFACTORS = 64  # if Hasse's bound allows more than this many, the stated one is not checked
WITNESS_TRIES = 64  # coordinates to try for a point that rules out a cofactor


def field_fault(field: Field) -> str | None:
    """Why the engine cannot work in this field, or None if it can."""
    if field.p.bit_length() > (limit := MAX_BITS[field.degree]):
        return f"p has {field.p.bit_length()} bits; the limit in degree {field.degree} is {limit}"
    if not is_prime(field.p):
        return "p is not prime"
    if field.p <= 3:
        return "p must be above 3"
    if field.degree == 2 and field.p % 4 != 3:
        return "p must be 3 mod 4 in degree 2, so that i² = -1 gives a field"
    return None


def possible_cofactors(field: Field, order: int) -> range:
    """The cofactors that put the number of points within Hasse's bound."""
    size = field.p**field.degree
    spread = isqrt(4 * size)
    fewest_points = size + 1 - spread
    most_points = size + 1 + spread
    return range(divide_up(fewest_points, order), most_points // order + 1)


def orders_with_j_zero(field: Field) -> list[int]:
    """The six numbers of points that y² = x³ + b can have, for a p that is 1 mod 3.

    Frobenius is a unit of Z[ω] times π, or in degree 2 times π², for a π of norm p.
    """
    x, y = reduced_lattice(field.p, cube_root_of_one(field.p)).first  # π = x + y ω
    if field.degree == 2:
        x, y = x * x - y * y, 2 * x * y - y * y
    traces = (2 * x - y, 2 * y - x, x + y)
    return [field.p**field.degree + 1 + sign * trace for trace in traces for sign in (1, -1)]


def _candidate_cofactors(curve: Curve) -> list[int] | None:
    """A short list that holds the true cofactor if n divides the number of points, or None."""
    allowed = possible_cofactors(curve.field, curve.order)
    if allowed.stop - allowed.start <= MAX_COFACTORS:  # len() overflows on a huge range
        return list(allowed)
    if curve.model is Model.WEIERSTRASS and not curve.a and curve.field.p % 3 == 1:
        orders = orders_with_j_zero(curve.field)
        return [points // curve.order for points in orders if points % curve.order == 0]
    return None


def singularity(curve: Curve) -> str | None:
    a, b = curve.a, curve.b
    vanishing, formula = {
        Model.WEIERSTRASS: (4 * a * a * a + 27 * b * b, "4a³ + 27b²"),
        Model.EDWARDS: (a * b * (a - b), "a d (a - d)"),
        Model.MONTGOMERY: (b * (a * a - 4), "B (A² - 4)"),
    }[curve.model]
    return None if vanishing % curve.field.p else f"the curve is singular: {formula} is zero"


def _killed(engine: Engine, point: Point, scalars: list[int]) -> list[bool]:
    """For each scalar k, whether [k]point is the neutral element."""
    routine = "ladder" if engine.curve.model is Model.MONTGOMERY else "mul"
    multiples = engine.run(routine, k=scalars, p=[point] * len(scalars))
    return [multiple == engine.curve.neutral for multiple in multiples]


def _generator_fault(curve: Curve) -> str | None:
    engine = Engine(curve)
    [decoded] = engine.run("decode", p=[curve.generator])
    if decoded[0] == REJECTED:
        coefficients = " and ".join(COEFFICIENTS[curve.model])
        return f"the generator is not on the curve that p, {coefficients} define"
    if curve.generator == curve.neutral:
        return "the generator is the neutral element"
    if _killed(engine, curve.generator, [curve.order]) != [True]:
        return "the generator does not have the stated order"
    return None


def _hasse_fault(curve: Curve) -> str | None:
    allowed = possible_cofactors(curve.field, curve.order)
    if not allowed:
        return "no cofactor puts the order within Hasse's bound"
    if _candidate_cofactors(curve) is None:
        return "the order is too small beside the field for the cofactor to be confirmed"
    if curve.cofactor not in allowed:
        span = (
            f"{allowed[0]:#x} to {allowed[-1]:#x}" if len(allowed) > 1 else f"only {allowed[0]:#x}"
        )
        return f"the cofactor is outside Hasse's bound, which allows {span}"
    return None


def _cofactor_fault(curve: Curve) -> str | None:
    """Confirms the stated cofactor, by ruling out the other candidates.

    A cofactor h is ruled out by any point of the curve that h n does not kill.
    """
    left, engine = _candidate_cofactors(curve) or [], Engine(curve)
    for step in range(min(WITNESS_TRIES, curve.field.p)):
        if left == [curve.cofactor]:
            return None
        u = step if curve.field.degree == 1 else Gaussian(step, 1)
        [point] = engine.run("decode", p=[curve.point(u, u, EVEN)])
        if point[0] != REJECTED:
            killed = _killed(engine, point, [h * curve.order for h in left])
            left = list(compress(left, killed))
        if curve.cofactor not in left:
            return "the cofactor is wrong: the curve has a point that h n does not kill"
    return "the cofactor cannot be confirmed: another one kills the same points"


def group_faults(curve: Curve) -> list[str]:
    """Lists what is wrong with the group. If nothing is, the curve has exactly h n points.

    The field must have passed `field_fault`.
    """
    faults = []
    if curve.order <= 2 or not is_prime(curve.order):
        faults.append("the order is not an odd prime")
    if fault := _hasse_fault(curve):
        faults.append(fault)
    points = curve.order * curve.cofactor
    engine_takes_it = curve.order > 1 and points.bit_length() <= 2 * MAX_BITS[2] + 1
    fault = singularity(curve)
    if not fault and engine_takes_it:
        fault = _generator_fault(curve)
    if fault:
        faults.append(fault)
    if not faults and (fault := _cofactor_fault(curve)):
        faults.append(fault)
    return faults
