"""Judges cases with other algorithms than the engine's default ones doing the arithmetic."""

from collections.abc import Callable, Sequence
from typing import Any

from curveproof.engine.arithmetic import Algorithm, Domain, engine_for
from curveproof.engine.curves import REJECTED, Curve, Point
from curveproof.vectors.judging.judgement import Inputs, Judge, Judgement, Output, Steps, judge_all
from curveproof.vectors.judging.requests import Request

DECLINED: Point = b""  # the request is of the route's kind, but outside its domain

# Takes a request and its case's inputs. Gives a point, DECLINED, or None for another kind.
Route = Callable[[Request, Inputs], Point | None]

# Routines that take a private key and do a whole exchange, by the one that a judge asks for.
WHOLE_EXCHANGES = {"ladder": "ladder_cleared", "ladder2": "ladder_split"}


def run_algorithm(curve: Curve, algorithm: Algorithm, *values: Any) -> Point:
    """Runs the algorithm on one set of operands. DECLINED if they are outside its domain."""
    named = zip(algorithm.operands, values, strict=True)
    operands: dict[str, Any] = {letter: [value] for letter, value in named}
    [point] = engine_for(curve).run(algorithm.routine, algorithm=algorithm.name, **operands)
    if point[0] == REJECTED and algorithm.domain is not Domain.ALL:
        return DECLINED
    return point


def direct_route(
    curve: Curve,
    *algorithms: Algorithm,
    private_key: str | None = None,
    run: Callable[..., Point] = run_algorithm,
) -> Route:
    """Sends each request to the algorithm for its routine, if there is one among these.

    `private_key` names the input that is one, for the algorithms that do a whole exchange.
    """
    by_routine = {algorithm.routine: algorithm for algorithm in algorithms}

    def route(request: Request, inputs: Inputs) -> Point | None:
        routine, _, *values = request
        if routine in by_routine:
            return run(curve, by_routine[routine], *values)
        if not values:  # an empty batch
            return None
        k, point = values[0], values[-1]
        if routine == "mul" and "mul_cleared" in by_routine and k % curve.cofactor == 0:
            return run(curve, by_routine["mul_cleared"], k // curve.cofactor, point)
        whole = WHOLE_EXCHANGES.get(routine)
        if private_key and whole in by_routine:
            is_check_of_order = routine == "ladder" and k <= curve.order
            if not is_check_of_order:
                private = int.from_bytes(inputs[private_key])
                return run(curve, by_routine[whole], private, point)
        return None

    return route


def judge_via(route: Route, curve: Curve, judge: Judge, cases: Sequence[Inputs]) -> list[Judgement]:
    """Judges cases with the route doing the arithmetic.

    A step that it does not take falls back to the default algorithm. A case in which the route
    declined a step and took none has tested nothing of it, and is marked with a `doubt`.
    """

    def rerouted(judgement: Judgement, **inputs: bytes) -> Steps[Output]:
        steps = judge(judgement, **inputs)
        any_taken = any_declined = False
        point: Any = None
        try:
            while True:
                request = steps.send(point)
                point = route(request, inputs)
                if point is None:
                    point = yield request
                elif point == DECLINED:
                    any_declined = True
                    point = yield request
                else:
                    any_taken = True
        except StopIteration as finished:
            out: Output = finished.value
            return out
        finally:
            if any_declined and not any_taken:
                judgement.doubt = "outside the algorithm's domain"

    return judge_all(curve, rerouted, cases)
