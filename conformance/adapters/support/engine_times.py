"""Times the engine's C code, without the Python that reads and judges a case."""

from collections.abc import Callable, Sequence
from time import perf_counter_ns
from typing import Any

from curveproof.engine.arithmetic import Algorithm, engine_for
from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.values import PRIVATE_KEY
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.routing import direct_route, judge_via, run_algorithm
from curveproof.vectors.operations import Operation

LANES = 8

NativeCall = Callable[[], bytes]


def _calls_of_case(
    curve: Curve, algorithms: Sequence[Algorithm], op: Operation, inputs: Inputs
) -> list[NativeCall]:
    """Computes the case, and keeps each of its calls to the engine, ready to be made again."""
    engine = engine_for(curve)
    # A single case would never reach the eight-lane code.
    copies = LANES if engine.backend == "ifma" else 1
    calls = []

    def run_and_keep(curve: Curve, algorithm: Algorithm, *values: Any) -> Point:
        pairs = zip(algorithm.operands, values, strict=True)
        operands = {letter: [value] * copies for letter, value in pairs}
        calls.append(engine.packed_call(algorithm.routine, algorithm.name, **operands))
        return run_algorithm(curve, algorithm, *values)

    route = direct_route(curve, *algorithms, private_key=op.input_of(PRIVATE_KEY), run=run_and_keep)
    judge_via(route, curve, op.judge, [inputs])
    return calls


def _time(calls: Sequence[NativeCall]) -> int | None:
    if not calls:
        return None
    started = perf_counter_ns()
    for call in calls:
        call()
    return perf_counter_ns() - started


def native_times(
    curve: Curve, chosen: Sequence[Algorithm], op: Operation, cases: Sequence[Inputs]
) -> list[int | None]:
    """For each case, the nanoseconds in the chosen algorithms, or else in the defaults.

    None for a case that calls none of them.
    """
    defaults = {each.routine: each for each in reversed(engine_for(curve).algorithms)}
    algorithms = chosen or list(defaults.values())
    prepared = [_calls_of_case(curve, algorithms, op, inputs) for inputs in cases]
    return [_time(calls) for calls in prepared]
