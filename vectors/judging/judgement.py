"""Judges cases one at a time, as written, while the engine computes them in batches.

A judging function is a generator: `point = yield mul(k, p)` hands the engine a request and
waits. `judge_all` gathers the waiting requests of every case and runs each kind as one batch.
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
Steps = Generator[Request, Point, T]
Output = bytes | bool | None
Inputs = Mapping[str, bytes]
Columns = Mapping[str, Sequence[bytes]]  # the inputs of many cases

# Bounds the memory that a long file's waiting cases take.
CASES_AT_ONCE = 2048


class RejectedError(Exception):
    """The case has no result at all. The argument is the flag that says why."""


class Judgement(Struct):
    """One case: what has been found out about it, and in the end its output, if it has one."""

    curve: Curve
    flags: set[str] = field(default_factory=set)
    out: Output = None
    also: list[bytes] = field(default_factory=list)
    doubt: str = ""  # why no verdict can be given, if none can

    def note(self, flag: str, holds: bool = True) -> None:
        if holds:
            self.flags.add(flag)


Judge = Callable[..., Steps[Output]]


@cache
def inputs_of(judge: Judge) -> tuple[str, ...]:
    return tuple(signature(judge).parameters)[1:]


def _finish(curve: Curve, waiting: list[tuple[Judgement, Steps[Output]]], answers: Answers) -> None:
    replies: Iterable[Any] = repeat(None)
    while waiting:
        ready, waiting, requests = waiting, [], []
        for case, reply in zip(ready, replies, strict=False):
            try:
                requests.append(case[1].send(reply))
                waiting.append(case)
            except StopIteration as done:
                case[0].out = done.value
            except RejectedError as rejection:
                case[0].note(*rejection.args)
        answer(curve, requests, answers)
        replies = map(answers.__getitem__, requests)


def judge_all(
    curve: Curve, judge: Judge, cases: Iterable[Inputs], answers: Answers | None = None
) -> list[Judgement]:
    """`answers` lets the suites of one curve share the engine's work."""
    inputs = list(cases)
    judgements = list(map(Judgement, repeat(curve, len(inputs))))
    for start in range(0, len(judgements), CASES_AT_ONCE):
        part = slice(start, start + CASES_AT_ONCE)
        started = [(t, judge(t, **i)) for t, i in zip(judgements[part], inputs[part], strict=True)]
        _finish(curve, started, {} if answers is None else answers)
    return judgements


def judge_columns(curve: Curve, judge: Judge, columns: Columns) -> list[Judgement]:
    """As `judge_all`, for few enough cases to start at once."""
    ordered = [columns[name] for name in inputs_of(judge)]
    judgements = list(map(Judgement, repeat(curve, len(ordered[0]))))
    _finish(curve, list(zip(judgements, map(judge, judgements, *ordered), strict=True)), {})
    return judgements
