"""Reads and writes points of BLS12-381 in ZCash's form."""

from collections.abc import Callable

from curveproof.engine.curves import AFFINE, EVEN, REJECTED, Curve, Point
from curveproof.vectors.encodings import zcash
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.encodings.values import POINT
from curveproof.vectors.encodings.zcash import AT_INFINITY, COMPRESSED, HIGHER_Y, ZCASH_POINT
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import note_order, order_of, read_raw_point
from curveproof.vectors.judging.requests import decode, sub
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def _read(judgement: Judgement, data: bytes) -> Steps[Point]:
    curve, size = judgement.curve, judgement.curve.field.size
    flags = data[0] & zcash.FLAG_BITS if data else 0
    is_compressed = bool(flags & COMPRESSED)
    if len(data) != (size if is_compressed else 2 * size):
        raise RejectedError("malformed")
    if flags & HIGHER_Y and flags != COMPRESSED | HIGHER_Y:
        raise RejectedError("malformed")
    if zcash.has_stray_flags(curve.field, data):
        raise RejectedError("malformed")
    coordinates = zcash.reordered(curve.field, zcash.without_flags(data))
    if flags & AT_INFINITY:
        if any(coordinates):
            raise RejectedError("malformed")
        return curve.infinity

    judgement.note("coordinate-out-of-range", not curve.field.is_canonical(coordinates))
    tag = EVEN if is_compressed else AFFINE
    point = yield decode(bytes([tag]) + coordinates.ljust(2 * size, b"\0"))
    if point[0] == REJECTED:
        raise RejectedError("off-curve")
    if is_compressed and zcash.has_higher_y(curve, point) != bool(flags & HIGHER_Y):
        point = yield sub(curve.neutral, point)
    return point


def judge_decode(judgement: Judgement, p: bytes) -> Steps[bytes]:
    curve = judgement.curve
    point = yield from _read(judgement, p)
    judgement.as_main_step(decode(point))
    if point == curve.infinity:
        judgement.note("zcash-infinity")
        judgement.also.append(curve.origin)
    elif (order := (yield from order_of(curve, point))) != "prime":
        note_order(judgement, order)
        raise RejectedError("not-in-subgroup")
    return encode_point(curve, point)


def judge_encode(judgement: Judgement, p: bytes) -> Steps[bytes]:
    point = yield from read_raw_point(judgement, p)
    judgement.as_main_step(decode(point))
    return zcash.write_compressed(judgement.curve, point)


def _written(write: Callable[[Curve, Point], bytes]) -> Callable[[SearchContext, Probe], Inputs]:
    return lambda ctx, probe: {"p": write(ctx.curve, probe.p or ctx.subgroup_point())}


POINT_KINDS = {Kind.RANDOM, Kind.POINT}

OPERATIONS = [
    Operation(
        name="decode_zcash",
        summary="The point, which must be in the subgroup. Call the library's check of that too.",
        curves=curve_sets.BLS12_381,
        inputs={"p": ZCASH_POINT},
        output=POINT,
        judge=judge_decode,
        builders=[
            InputBuilder(POINT_KINDS, _written(zcash.write_compressed)),
            InputBuilder(
                POINT_KINDS,
                _written(zcash.write_uncompressed),
                "uncompressed",
                "The point is not compressed.",
            ),
            InputBuilder({Kind.ZCASH}, lambda ctx, probe: {"p": ctx.p(probe)}),
        ],
    ),
    Operation(
        name="encode_zcash",
        summary="The point, in ZCash's compressed form.",
        curves=curve_sets.BLS12_381,
        inputs={"p": POINT},
        output=ZCASH_POINT,
        judge=judge_encode,
        builders=[InputBuilder(POINT_KINDS, _written(encode_point))],
    ),
]
