"""Computes an operation as the vectors do, but sends its arithmetic down another path."""

from collections.abc import Callable, Sequence
from typing import Any

from curveproof.engine.arithmetic import Algorithm, Domain, engine_for
from curveproof.engine.curves import REJECTED, Curve, Point
from curveproof.vectors.judging.judgement import Inputs, Judge, Judgement, Output, Steps, judge_all
from curveproof.vectors.judging.requests import Request

DECLINED: Point = b""  # the request is of this path's kind, but outside its domain

# Gives a point, DECLINED, or None for a request that is not of its kind. It also gets the case.
Route = Callable[[Request, Inputs], Point | None]


def run_algorithm(curve: Curve, algorithm: Algorithm, *values: Any) -> Point:
    operands: dict[str, Any] = {n: [v] for n, v in zip(algorithm.operands, values, strict=True)}
    [point] = engine_for(curve).run(algorithm.routine, algorithm=algorithm.name, **operands)
    return DECLINED if point[0] == REJECTED and algorithm.domain is not Domain.ALL else point


def direct_route(curve: Curve, *algorithms: Algorithm) -> Route:
    by_routine = {algorithm.routine: algorithm for algorithm in algorithms}

    def route(request: Request, inputs: Inputs) -> Point | None:
        routine, _, *values = request
        if algorithm := by_routine.get(routine):
            return run_algorithm(curve, algorithm, *values)
        # These do the whole of an exchange, which the vectors do in steps.
        if routine == "mul" and (algorithm := by_routine.get("mul_cleared")):
            k, rest = divmod(values[0], curve.cofactor)
            return None if rest else run_algorithm(curve, algorithm, k, values[1])
        wholes = {"ladder": "ladder_cleared", "ladder2": "ladder_split"}
        whole = wholes.get(routine) if "private" in inputs else None
        # A ladder with a short scalar is the check of the key's order.
        if whole in by_routine and (routine == "ladder2" or values[0] > curve.order):
            private = int.from_bytes(inputs["private"])
            return run_algorithm(curve, by_routine[whole], private, values[-1])
        return None

    return route


def judge_via(route: Route, curve: Curve, judge: Judge, cases: Sequence[Inputs]) -> list[Judgement]:
    """The default algorithm answers what the route declines. If that is all, there is `doubt`."""

    def rerouted(judgement: Judgement, **inputs: bytes) -> Steps[Output]:
        steps = judge(judgement, **inputs)
        taken: set[bool] = set()
        point: Any = None
        try:
            while True:
                request = steps.send(point)
                if (point := route(request, inputs)) is not None:
                    taken.add(point != DECLINED)
                point = point or (yield request)
        except StopIteration as done:
            out: Output = done.value
            return out
        finally:
            if taken == {False}:
                judgement.doubt = "outside the algorithm's domain"

    return judge_all(curve, rerouted, cases)
