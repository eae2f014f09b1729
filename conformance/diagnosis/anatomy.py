"""The arithmetic at the heart of each case, found by watching the operation compute it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.requests import Answers, Request, add, answer, mul, mul_base, sub
from curveproof.vectors.judging.routing import judge_via
from curveproof.vectors.operations import find_operation


class Work(NamedTuple):
    routine: str = ""
    scalars: tuple[int, ...] = ()
    points: tuple[Point, ...] = ()
    result: Point = b""
    terms: tuple[Point, ...] = ()  # the two points of the final addition, where there is one


def run_all(curve: Curve, requests: Sequence[Request]) -> list[Point]:
    answers: Answers = {}
    answer(curve, requests, answers)
    return [answers[request] for request in requests]


def _main(curve: Curve, op: str, requests: list[Request]) -> Request | None:
    """An operation also decodes its points and checks their orders."""
    if op in ("decode", "compress", "in_subgroup"):
        requests = requests[:1] if requests[:1] and requests[0][0] == "decode" else []
    for routine in ("mul_double", "ladder2", op):
        if routine not in ("mul", "ladder") and (found := [r for r in requests if r[0] == routine]):
            return found[0]
    checks = (curve.order, curve.cofactor, curve.twist_order & -curve.twist_order)
    products = [r for r in requests if r[0] != "decode"]
    if "sign" in op:
        return products[-1] if products else None
    return next((r for r in products if r[2] not in checks), requests[-1] if requests else None)


def _terms(curve: Curve, request: Request) -> list[Request]:
    routine, _, *values = request
    if routine == "mul_double":
        return [mul_base(values[0]), mul(values[1], values[2])]
    if routine in ("add", "sub"):
        return [
            add(curve.neutral, values[0]),
            (add, sub)[routine == "sub"](curve.neutral, values[1]),
        ]
    return []


def dissect(curve: Curve, op: str, cases: Sequence[Case]) -> list[Work]:
    operation = find_operation(curve, op)
    inputs = [read_inputs(operation, case.inputs) for case in cases]
    seen: dict[tuple[bytes, ...], list[Request]] = {_key(given): [] for given in inputs}

    def record(request: Request, given: Inputs) -> None:
        seen[_key(given)].append(request)

    judge_via(record, curve, operation.judge, inputs)
    mains = [_main(curve, op, seen[_key(given)]) for given in inputs]
    answers: Answers = {}
    answer(curve, [r for main in mains if main for r in (main, *_terms(curve, main))], answers)

    def work(main: Request) -> Work:
        values: list[Any] = [answers[main]] if main[0] == "decode" else list(main[2:])
        scalars = tuple(value for value in values if isinstance(value, int))
        terms = tuple(answers[request] for request in _terms(curve, main))
        return Work(main[0], scalars, tuple(values[len(scalars) :]), answers[main], terms)

    return [work(main) if main else Work() for main in mains]


def _key(inputs: Inputs) -> tuple[bytes, ...]:
    return tuple(inputs[name] for name in sorted(inputs))
