"""Multi-scalar multiplication: the sum of many products."""

from collections.abc import Sequence
from typing import Any

from curveproof.engine.curves import Curve, Model, Point
from curveproof.vectors.encodings.points import ENCODED_INFINITY, has_encoding
from curveproof.vectors.encodings.terms import POINTS, SCALARS, point_size, split, write_terms
from curveproof.vectors.encodings.values import POINT
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import raw_result, read_raw_point, read_scalar
from curveproof.vectors.judging.requests import Request, add, mul, together
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def _all_of(curve: Curve, requests: Sequence[Request]) -> Steps[list[Point]]:
    records = yield together(requests)
    return split(records, len(curve.generator))


def _side_by_side(curve: Curve, readers: Sequence[Steps[Point]]) -> Steps[list[Point]]:
    """The point that each reader returns. Their requests go to the engine in batches."""
    points: dict[int, Point] = {}
    replies: dict[int, Any] = dict.fromkeys(range(len(readers)))  # None starts a generator
    while replies:
        waiting = {}
        for index, reply in replies.items():
            try:
                waiting[index] = readers[index].send(reply)
            except StopIteration as finished:
                points[index] = finished.value
        records = yield from _all_of(curve, list(waiting.values()))
        replies = dict(zip(waiting, records, strict=True))
    return [points[index] for index in range(len(readers))]


def _read_point(judgement: Judgement, data: bytes) -> Steps[Point]:
    is_infinity = judgement.curve.model is Model.WEIERSTRASS and not any(data)
    return read_raw_point(judgement, ENCODED_INFINITY if is_infinity else data)


def _total(judgement: Judgement, points: list[Point]) -> Steps[Point]:
    """Adds the points in pairs, then those sums in pairs, and so on."""
    curve = judgement.curve
    while len(points) > 1:
        if not all(has_encoding(curve, point) for point in points):
            judgement.doubt = "a partial sum is at an Edwards curve's infinity"
            break
        sums = yield from _all_of(curve, list(map(add, points[::2], points[1::2])))
        points = sums + points[2 * len(sums) :]
    return points[0] if points else curve.neutral


def judge_msm(judgement: Judgement, scalars: bytes, points: bytes) -> Steps[bytes]:
    curve = judgement.curve
    count, extra_bytes = divmod(len(scalars), curve.scalar_size)
    if extra_bytes or len(points) != count * point_size(curve):
        raise RejectedError("malformed")
    judgement.note("empty-sum", count == 0)
    multipliers = [read_scalar(judgement, data) for data in split(scalars, curve.scalar_size)]
    readers = [_read_point(judgement, data) for data in split(points, point_size(curve))]
    bases = yield from _side_by_side(curve, readers)
    products = yield from _all_of(curve, list(map(mul, multipliers, bases)))
    total = yield from _total(judgement, products)
    return raw_result(judgement, total)


def _from_random(ctx: SearchContext, probe: Probe) -> Inputs:
    points = (probe.p or ctx.subgroup_point(), ctx.other_point())
    return write_terms(ctx.curve, ((ctx.scalar(), point) for point in points))


OPERATIONS = [
    Operation(
        name="msm",
        summary="The sum of [k]p over each scalar k and the point p in the same place.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"scalars": SCALARS, "points": POINTS},
        output=POINT,
        judge=judge_msm,
        may_assume_subgroup=True,
        builders=[
            InputBuilder({Kind.RANDOM}, _from_random),
            InputBuilder({Kind.TERMS}, lambda ctx, probe: probe.inputs),
        ],
    )
]
