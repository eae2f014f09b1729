"""What the right computation of a case looks like inside, as the operation's judge reports it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.judging.requests import (
    Answers,
    Request,
    add,
    answer,
    mul,
    mul_base,
    sub,
)
from curveproof.vectors.operations import Operation


class Step(NamedTuple):
    """The arithmetic that an operation is about, with its operands and its result."""

    routine: str
    scalars: tuple[int, ...]
    points: tuple[Point, ...]
    result: Point
    terms: tuple[Point, ...]  # the two points of its last addition, if it is a sum

    @property
    def is_x_only(self) -> bool:
        return self.routine in ("ladder", "ladder2")

    @property
    def is_sum(self) -> bool:
        return bool(self.terms) or len(self.scalars) > 1

    def with_operands(self, scalars: Sequence[int], points: Sequence[Point]) -> Request:
        """A request for the same routine on other operands."""
        letters = "kl"[: len(scalars)] + "pq"[: len(points)]
        return self.routine, letters, *scalars, *points


class Computation(NamedTuple):
    inputs: Inputs
    step: Step | None  # None if the judge marks none, or rejects the case before it
    intermediates: Mapping[str, int | Point]


def _term_requests(curve: Curve, request: Request) -> list[Request]:
    """Requests for the two points that a sum adds last."""
    match request:
        case "mul_double", _, k, l, point:
            return [mul_base(k), mul(l, point)]
        case "add", _, p, q:
            return [add(curve.neutral, p), add(curve.neutral, q)]
        case "sub", _, p, q:
            return [add(curve.neutral, p), sub(curve.neutral, q)]
    return []


def _step(curve: Curve, request: Request, answers: Answers) -> Step:
    routine, _, *operands = request
    return Step(
        routine,
        scalars=tuple(operand for operand in operands if isinstance(operand, int)),
        points=tuple(operand for operand in operands if isinstance(operand, bytes)),
        result=answers[request],
        terms=tuple(answers[term] for term in _term_requests(curve, request)),
    )


def trace(curve: Curve, operation: Operation, cases: Sequence[Case]) -> list[Computation]:
    """Judges the cases again, and keeps what the judge computed on the way."""
    all_inputs = [read_inputs(operation, case.inputs) for case in cases]
    answers: Answers = {}
    judgements = judge_all(curve, operation.judge, all_inputs, answers)

    steps = [judgement.main_step for judgement in judgements if judgement.main_step]
    terms = [term for step in steps for term in _term_requests(curve, step)]
    answer(curve, steps + terms, answers)

    computations = []
    for inputs, judgement in zip(all_inputs, judgements, strict=True):
        step = _step(curve, judgement.main_step, answers) if judgement.main_step else None
        computations.append(Computation(inputs, step, judgement.intermediates or {}))
    return computations
