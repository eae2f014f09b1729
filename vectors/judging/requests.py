"""Requests for the engine's arithmetic, which are gathered and then answered in batches."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve, Point

Request = tuple[Any, ...]  # a routine, the names of its operands, then their values
Answers = dict[Request, Point]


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
