"""Requests for the engine's arithmetic, which are gathered and then answered in batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Field, divide_up
from curveproof.engine.field_arithmetic import field_engine_for

# A routine of the engine, a letter for each of its operands, then the operands: scalars (k, l)
# before points (p, q). It is a plain tuple because millions are made and hashed.
Request = tuple[Any, ...]
FIRST_OPERAND = 2

Answers = dict[Request, Point]


def decode(p: Point) -> Request:
    """Decompresses or checks p. The answer has the tag REJECTED if the curve has no such point."""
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
    """[k]G."""
    return "mul_base", "k", k


def mul_double(k: int, l: int, p: Point) -> Request:
    """[k]G + [l]p."""
    return "mul_double", "klp", k, l, p


def ladder(k: int, p: Point) -> Request:
    """The x of [k]p, from the x of p alone."""
    return "ladder", "kp", k, p


def ladder2(k: int, l: int, p: Point) -> Request:
    """The x of [k]p + [l]ψ(p), from the x of p alone."""
    return "ladder2", "klp", k, l, p


def in_field(field: Field, routine: str, *operands: bytes) -> Request:
    """A routine of `FieldEngine`, on elements a and perhaps b. The answer is its record."""
    return (routine, field.p, field.degree), "ab"[: len(operands)], *operands


def together(requests: Iterable[Request]) -> Request:
    """Many requests for points at once. The answer is their records, end to end."""
    return "together", "", *requests


def _batches(curve: Curve, requests: list[Request]) -> Iterator[list[Request]]:
    """Groups requests by routine. Long scalars go apart, or they would slow the rest down."""
    usual_bits = 8 * curve.scalar_size

    def length(request: Request) -> int:
        """In units of a usual scalar."""
        return divide_up(request[FIRST_OPERAND].bit_length() or 1, usual_bits)

    for routine in set(map(itemgetter(0), requests)):
        batch = [request for request in requests if request[0] == routine]
        letters = batch[0][1]
        if letters.startswith("k") and max(map(itemgetter(FIRST_OPERAND), batch)) >> usual_bits:
            yield from (list(alike) for _, alike in groupby(sorted(batch, key=length), length))
        else:
            yield batch


def _run(curve: Curve, batch: list[Request], answers: Answers) -> list[Point]:
    """The results of requests for one routine."""
    routine, letters = batch[0][:FIRST_OPERAND]
    if routine == "together":
        groups = [request[FIRST_OPERAND:] for request in batch]
        answer(curve, chain.from_iterable(groups), answers)
        return [b"".join(map(answers.__getitem__, group)) for group in groups]
    operands: dict[str, Any] = {
        letter: list(map(itemgetter(place), batch))
        for place, letter in enumerate(letters, FIRST_OPERAND)
    }
    if "a" in operands:
        name, p, degree = routine
        return field_engine_for(Field(p, degree)).run(name, **operands)
    return engine_for(curve).run(routine, **operands)


def answer(curve: Curve, requests: Iterable[Request], answers: Answers) -> None:
    """Computes the requests that `answers` lacks, and adds them to it."""
    unanswered = list(set(requests).difference(answers))
    for batch in _batches(curve, unanswered):
        answers.update(zip(batch, _run(curve, batch, answers), strict=True))


def compute(curve: Curve, requests: Sequence[Request]) -> list[Point]:
    """The result of each request."""
    answers: Answers = {}
    answer(curve, requests, answers)
    return [answers[request] for request in requests]
