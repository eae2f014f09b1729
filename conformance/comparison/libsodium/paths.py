"""Every way in which the engine can do Curve25519's arithmetic."""

from collections.abc import Iterator
from functools import cache
from typing import Any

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


_u, _v = _numbers(MONTGOMERY, MONTGOMERY.generator)
SCALE = _numbers(EDWARDS, EDWARDS.generator)[0] * _v * inverse(_u, P) % P


def to_montgomery(curve: Curve, point: Point) -> Point:
    x, y = _numbers(curve, point)
    if point == curve.neutral:
        return MONTGOMERY.infinity
    if curve is EDWARDS:
        u = (1 + y) * inverse(1 - y, P) % P
        return MONTGOMERY.point(u, x and SCALE * u * inverse(x, P) % P)
    return MONTGOMERY.point((x - SHIFT) % P, y) if curve is WEIERSTRASS else point


def from_montgomery(curve: Curve, point: Point) -> Point:
    u, v = _numbers(MONTGOMERY, point)
    if point == MONTGOMERY.infinity:
        return curve.neutral
    if curve is EDWARDS:
        return EDWARDS.point(v and SCALE * u * inverse(v, P) % P, (u - 1) * inverse(u + 1, P) % P)
    return WEIERSTRASS.point((u + SHIFT) % P, v) if curve is WEIERSTRASS else point


def _carried(home: Curve, away: Curve, algorithm: Algorithm) -> Route:
    """Does one routine of `home` on an isomorphic curve."""

    def route(request: Request, inputs: Inputs) -> Point | None:
        if request[0] != algorithm.routine:
            return None
        values = (
            from_montgomery(away, to_montgomery(home, value)) if isinstance(value, bytes) else value
            for value in request[2:]
        )
        result = run_algorithm(away, algorithm, *values)
        return result and from_montgomery(home, to_montgomery(away, result))

    return route


def _as_ladder(away: Curve, algorithm: Algorithm) -> Route:
    """Does the Montgomery ladder's work on another form of the curve."""

    def route(request: Request, inputs: Inputs) -> Point | None:
        if request[0] != "ladder":
            return None
        k, point = request[2:]
        values: list[Any] = [k]
        if algorithm.routine == "ladder":
            values.append(from_montgomery(away, point))
        elif algorithm.routine == "mul":
            [lifted] = engine_for(MONTGOMERY).run("decode", p=[bytes([EVEN]) + point[1:]])
            if lifted[0] == REJECTED:
                return DECLINED  # a twist point, which only a ladder can take
            values.append(from_montgomery(away, lifted))
        # A clamped scalar is more than n. On the subgroup that makes no difference.
        if algorithm.routine == "mul_base":
            values = [k % away.order]
        result = run_algorithm(away, algorithm, *values)
        if not result and algorithm.routine == "mul" and _in_subgroup(away, values[1]):
            result = run_algorithm(away, algorithm, k % away.order, values[1])
        return result and to_montgomery(away, result)

    return route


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
    routines = ("ladder", "mul_base" if fixed_base else "mul")
    return {
        name: direct_route(curve, algorithm)
        if curve is MONTGOMERY
        else _as_ladder(curve, algorithm)
        for name, curve, algorithm in _algorithms((MONTGOMERY, EDWARDS, WEIERSTRASS), *routines)
    }


@cache
def edwards_paths(routine: str) -> dict[str, Route]:
    return {
        name: direct_route(curve, algorithm)
        if curve is EDWARDS
        else _carried(EDWARDS, curve, algorithm)
        for name, curve, algorithm in _algorithms((EDWARDS, WEIERSTRASS), routine)
    }
