"""Every way in which the engine can do Curve25519's arithmetic."""

from collections.abc import Iterator
from functools import cache

from curveproof.engine.arithmetic import Algorithm, engine_for
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import EVEN, REJECTED, Curve, Point
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.requests import Request
from curveproof.vectors.judging.routing import (
    DECLINED,
    Route,
    direct_route,
    run_algorithm,
)
from curveproof.vectors.search.algebra import inverse

MONTGOMERY, EDWARDS, WEIERSTRASS = map(find_curve, ("curve25519", "edwards25519", "wei25519"))
P = MONTGOMERY.field.p
# RFC 7748 §4.1 maps (u, v) to (SCALE u/v, (u - 1)/(u + 1)). RCB §5.2 maps it to (u + SHIFT, v).
SHIFT = 486662 * inverse(3, P) % P


def _numbers(curve: Curve, point: Point) -> tuple[int, int]:
    return int.from_bytes(curve.x_bytes(point)), int.from_bytes(curve.y_bytes(point))


def _scale() -> int:
    """The square root of -486664 with which the map takes one generator to the other."""
    u, v = _numbers(MONTGOMERY, MONTGOMERY.generator)
    x, _ = _numbers(EDWARDS, EDWARDS.generator)
    return x * v * inverse(u, P) % P


SCALE = _scale()


def to_montgomery(curve: Curve, point: Point) -> Point:
    if curve is MONTGOMERY:
        return point
    if point == curve.neutral:
        return MONTGOMERY.infinity
    x, y = _numbers(curve, point)
    if curve is WEIERSTRASS:
        return MONTGOMERY.point((x - SHIFT) % P, y)
    if x == 0:  # the point of order 2
        return MONTGOMERY.point(0, 0)
    u = (1 + y) * inverse(1 - y, P) % P
    v = SCALE * u * inverse(x, P) % P
    return MONTGOMERY.point(u, v)


def from_montgomery(curve: Curve, point: Point) -> Point:
    if curve is MONTGOMERY:
        return point
    if point == MONTGOMERY.infinity:
        return curve.neutral
    u, v = _numbers(MONTGOMERY, point)
    if curve is WEIERSTRASS:
        return WEIERSTRASS.point((u + SHIFT) % P, v)
    x = SCALE * u * inverse(v, P) % P if v else 0  # v is zero at the point of order 2
    y = (u - 1) * inverse(u + 1, P) % P
    return EDWARDS.point(x, y)


def _mapped(point: Point, source: Curve, target: Curve) -> Point:
    if point == DECLINED:
        return DECLINED
    return from_montgomery(target, to_montgomery(source, point))


def _on_another_form(curve: Curve, algorithm: Algorithm) -> Route:
    """Does one routine of edwards25519 on an isomorphic curve."""

    def route(request: Request, inputs: Inputs) -> Point | None:
        routine, _, *operands = request
        if routine != algorithm.routine:
            return None
        values = [_mapped(v, EDWARDS, curve) if isinstance(v, bytes) else v for v in operands]
        return _mapped(run_algorithm(curve, algorithm, *values), curve, EDWARDS)

    return route


def _as_ladder(curve: Curve, algorithm: Algorithm) -> Route:
    """Does the Montgomery ladder's work on an isomorphic curve."""

    def route(request: Request, inputs: Inputs) -> Point | None:
        routine, _, *operands = request
        if routine != "ladder":
            return None
        return _mapped(_multiply(curve, algorithm, *operands), curve, MONTGOMERY)

    return route


def _multiply(curve: Curve, algorithm: Algorithm, k: int, u_only: Point) -> Point:
    """k times the point of curve25519 that has this u, as a point of `curve`."""
    # A clamped scalar is more than n. On the subgroup, reducing it makes no difference.
    if algorithm.routine == "mul_base":
        return run_algorithm(curve, algorithm, k % curve.order)
    if algorithm.routine == "ladder":
        return run_algorithm(curve, algorithm, k, from_montgomery(curve, u_only))
    [lifted] = engine_for(MONTGOMERY).run("decode", p=[bytes([EVEN]) + u_only[1:]])
    if lifted[0] == REJECTED:
        return DECLINED  # a twist point, which only a ladder can take
    point = from_montgomery(curve, lifted)
    product = run_algorithm(curve, algorithm, k, point)
    if product == DECLINED and _in_subgroup(curve, point):
        return run_algorithm(curve, algorithm, k % curve.order, point)
    return product


def _in_subgroup(curve: Curve, point: Point) -> bool:
    return engine_for(curve).run("mul", k=[curve.order], p=[point]) == [curve.neutral]


def _algorithms(
    curves: tuple[Curve, ...], *routines: str
) -> Iterator[tuple[str, Curve, Algorithm]]:
    for curve in curves:
        for algorithm in engine_for(curve).algorithms:
            if algorithm.routine in routines:
                yield f"{curve.name} {algorithm.routine} {algorithm.name}", curve, algorithm


@cache
def x25519_paths(fixed_base: bool) -> dict[str, Route]:
    """By name, every algorithm that can compute X25519."""
    routines = ("ladder", "mul_base" if fixed_base else "mul")
    paths = {}
    for name, curve, algorithm in _algorithms((MONTGOMERY, EDWARDS, WEIERSTRASS), *routines):
        make_route = direct_route if curve is MONTGOMERY else _as_ladder
        paths[name] = make_route(curve, algorithm)
    return paths


@cache
def edwards_paths(routine: str) -> dict[str, Route]:
    """By name, every algorithm that can do this routine of edwards25519."""
    paths = {}
    for name, curve, algorithm in _algorithms((EDWARDS, WEIERSTRASS), routine):
        make_route = direct_route if curve is EDWARDS else _on_another_form
        paths[name] = make_route(curve, algorithm)
    return paths
