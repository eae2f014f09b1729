"""Judges cases one at a time, as written, while the engine computes them in batches.

A judging function is a generator: `point = yield mul(k, p)` hands the engine a request and
waits. `judge_all` gathers the waiting requests of every case and runs each kind as one batch.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cache
from inspect import signature
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeVar

from msgspec import Struct, field

from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve, Point

T = TypeVar("T")
Request = tuple[Any, ...]  # a routine, the names of its operands, then their values
Steps = Generator[Request, Point, T]
Output = bytes | bool | None
Inputs = Mapping[str, bytes]
Columns = Mapping[str, Sequence[bytes]]  # the inputs of many cases
Answers = dict[Request, Point]

# Bounds the memory that a long file's waiting cases take.
CASES_AT_ONCE = 2048


def decode(p: Point) -> Request:
    return "decode", "p", p


def add(p: Point, q: Point) -> Request:
    return "add", "pq", p, q


def sub(p: Point, q: Point) -> Request:
    return "sub", "pq", p, q


def double(p: Point) -> Request:
    return "double", "p", p


def mul(k: int, p: Point) -> Request:
    return "mul", "kp", k, p


def mul_base(k: int) -> Request:
    return "mul_base", "k", k


def mul_double(k: int, l: int, p: Point) -> Request:
    return "mul_double", "klp", k, l, p


def ladder(k: int, p: Point) -> Request:
    return "ladder", "kp", k, p


def ladder2(k: int, l: int, p: Point) -> Request:
    return "ladder2", "klp", k, l, p


class RejectedError(Exception):
    """The case has no result at all. The argument is the flag that says why."""


class Trial(Struct):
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


def _batches(curve: Curve, requests: list[Request]) -> Iterator[list[Request]]:
    usual = 1 << 8 * curve.scalar_size
    for routine in set(map(itemgetter(0), requests)):
        batch = [request for request in requests if request[0] == routine]
        # A long scalar would slow the whole batch down to its own pace.
        if batch[0][1][0] == "k" and (
            long := [request for request in batch if request[2] >= usual]
        ):
            yield long
            batch = [request for request in batch if request[2] < usual]
        if batch:
            yield batch


def answer(curve: Curve, requests: Iterable[Request], answers: Answers) -> None:
    """Adds to `answers` those that it lacks."""
    for batch in _batches(curve, list(set(requests).difference(answers))):
        routine, names = batch[0][:2]
        operands: dict[str, Any] = {
            name: list(map(itemgetter(at), batch)) for at, name in enumerate(names, 2)
        }
        answers.update(zip(batch, engine_for(curve).run(routine, **operands), strict=True))


def _finish(curve: Curve, waiting: list[tuple[Trial, Steps[Output]]], answers: Answers) -> None:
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
) -> list[Trial]:
    """`answers` lets the suites of one curve share the engine's work."""
    inputs = list(cases)
    trials = list(map(Trial, repeat(curve, len(inputs))))
    for start in range(0, len(trials), CASES_AT_ONCE):
        part = slice(start, start + CASES_AT_ONCE)
        started = [(t, judge(t, **i)) for t, i in zip(trials[part], inputs[part], strict=True)]
        _finish(curve, started, {} if answers is None else answers)
    return trials


def judge_columns(curve: Curve, judge: Judge, columns: Columns) -> list[Trial]:
    """As `judge_all`, for few enough cases to start at once."""
    ordered = [columns[name] for name in inputs_of(judge)]
    trials = list(map(Trial, repeat(curve, len(ordered[0]))))
    _finish(curve, list(zip(trials, map(judge, trials, *ordered), strict=True)), {})
    return trials
