"""Runs judges: each is written for one case, while the engine computes many cases at once.

A judge takes a `Judgement` and a case's inputs, notes flags, and returns the output. It is a
generator: `point = yield mul(k, p)` hands the engine a request and waits for the result.
`judge_all` gathers the waiting requests of all cases, and runs each routine as one batch.
"""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from functools import cache
from inspect import signature
from itertools import repeat
from typing import Any, TypeVar

from msgspec import Struct, field

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.judging.requests import Answers, Request, answer

T = TypeVar("T")
Steps = Generator[Request, Point, T]  # a judge or a part of one, which returns a T
Output = bytes | bool | None  # None if many outputs are right
Judge = Callable[..., Steps[Output]]
Inputs = Mapping[str, bytes]
Columns = Mapping[str, Sequence[bytes]]  # the inputs of many cases

# Bounds the memory that a long file's waiting cases take.
CASES_AT_ONCE = 2048


class RejectedError(Exception):
    """A judge raises this for a case that has no result. The argument is the flag that says why."""


class Judgement(Struct):
    """What a judge has found out about one case."""

    curve: Curve
    flags: set[str] = field(default_factory=set)
    out: Output = None
    also: list[bytes] = field(default_factory=list)  # other outputs, if the case is acceptable
    equally_right: tuple[bytes, ...] = ()  # other outputs, even if the case is valid
    doubt: str = ""  # why no verdict can be given, if none can
    main_step: Request | None = None
    intermediates: dict[str, int | Point] | None = None

    def note(self, flag: str, holds: bool = True) -> None:
        """Gives the case this flag, if `holds`."""
        if holds:
            self.flags.add(flag)

    def as_main_step(self, request: Request) -> Request:
        """Marks the arithmetic that the operation is about, as opposed to its checks of inputs.

        Diagnosis examines its operands, and repeats it with the usual mistakes.
        """
        self.main_step = request
        return request

    def name(self, **values: int | Point) -> None:
        """Keeps values computed on the way under the standard's names, for diagnosis to cite."""
        if self.intermediates is None:
            self.intermediates = values
        else:
            self.intermediates.update(values)


@cache
def inputs_of(judge: Judge) -> tuple[str, ...]:
    """The names of a judge's parameters, after the judgement."""
    return tuple(signature(judge).parameters)[1:]


def _run_to_end(
    curve: Curve, running: list[tuple[Judgement, Steps[Output]]], answers: Answers
) -> None:
    """Advances every judge to its next request and answers those, until all have finished."""
    replies: Iterable[Any] = repeat(None)  # sending None starts a generator
    while running:
        waiting, requests = [], []
        for case, reply in zip(running, replies, strict=False):
            judgement, steps = case
            try:
                requests.append(steps.send(reply))
                waiting.append(case)
            except StopIteration as finished:
                judgement.out = finished.value
            except RejectedError as rejection:
                judgement.note(*rejection.args)
        answer(curve, requests, answers)
        replies = map(answers.__getitem__, requests)
        running = waiting


def judge_all(
    curve: Curve, judge: Judge, cases: Iterable[Inputs], answers: Answers | None = None
) -> list[Judgement]:
    """Judges each case. Callers that pass the same `answers` share the engine's work."""
    pairs = [(Judgement(curve), inputs) for inputs in cases]
    for start in range(0, len(pairs), CASES_AT_ONCE):
        part = pairs[start : start + CASES_AT_ONCE]
        running = [(judgement, judge(judgement, **inputs)) for judgement, inputs in part]
        _run_to_end(curve, running, {} if answers is None else answers)
    return [judgement for judgement, _ in pairs]


def judge_columns(curve: Curve, judge: Judge, columns: Columns, count: int) -> list[Judgement]:
    """A quicker `judge_all`, for `count` cases that are few enough to start all at once."""
    arguments = [columns[name] for name in inputs_of(judge)]
    judgements = list(map(Judgement, repeat(curve, count)))
    steps = map(judge, judgements, *arguments)
    _run_to_end(curve, list(zip(judgements, steps, strict=True)), {})
    return judgements
