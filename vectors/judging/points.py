"""Reads a point from its bytes, and notes what is unusual or wrong in how it is written."""

from curveproof.engine.curves import AFFINE, EVEN, ODD, REJECTED, Model, Point
from curveproof.vectors.encodings.points import (
    HYBRID,
    RFC_8032_SIZES,
    compress_point,
    encode_point,
    origin_is_infinity,
)
from curveproof.vectors.judging.judgement import Judgement, RejectedError, Steps
from curveproof.vectors.judging.requests import decode


def read_point(judgement: Judgement, data: bytes, out_of_range: str) -> Steps[Point]:
    """A point of the curve. `out_of_range` is the flag for a coordinate of p or more."""
    curve = judgement.curve
    if curve.name in RFC_8032_SIZES:
        return (yield from read_rfc_8032(judgement, data, "non-canonical"))
    if len(data) == len(curve.origin) and data[0] == AFFINE:
        record = data
    elif data == b"\0" and curve.model is Model.WEIERSTRASS:
        return curve.infinity
    else:
        record = _other_form(judgement, data)
    if record == curve.origin and origin_is_infinity(curve):
        judgement.note("infinity-as-origin")
        return curve.infinity
    point = yield decode(record)
    if point != record:  # the engine gives back a reduced point of the curve as it is
        judgement.note(out_of_range, not curve.field.is_canonical(record[1:]))
        if point[0] == REJECTED:
            raise RejectedError("off-curve")
        judgement.note("negative-zero", record[0] == ODD and compress_point(curve, point)[0] != ODD)
    return point


def _other_form(judgement: Judgement, data: bytes) -> Point:
    curve = judgement.curve
    size, prime_field = curve.field.size, curve.field.degree == 1
    # Over a field of one byte, x‖y is as long as a compressed point, and that reading wins.
    if len(data) == 2 * size > 2:
        judgement.note("bare-coordinates")
        return bytes([AFFINE]) + data
    may_be_hybrid = curve.model is Model.WEIERSTRASS and prime_field
    if len(data) == 1 + 2 * size and may_be_hybrid and data[0] == HYBRID[data[-1] & 1]:
        judgement.note("hybrid")
        return bytes([AFFINE]) + data[1:]
    if len(data) == 1 + size and data[0] in (EVEN, ODD) and prime_field:
        judgement.note("compressed")
        edwards = curve.model is Model.EDWARDS
        return data[:1] + bytes(size) + data[1:] if edwards else data + bytes(size)
    raise RejectedError("malformed")


def read_rfc_8032(judgement: Judgement, data: bytes, non_canonical: str) -> Steps[Point]:
    curve = judgement.curve
    size = RFC_8032_SIZES[curve.name]
    sign, y = divmod(int.from_bytes(data, "little"), 1 << 8 * size - 1)
    if len(data) != size or y.bit_length() > curve.field.p.bit_length():
        raise RejectedError("malformed")
    point = yield decode(curve.point(0, y, EVEN | sign))
    if point[0] == REJECTED:
        raise RejectedError("off-curve")
    judgement.note(non_canonical, encode_point(curve, point) != data)
    return point
