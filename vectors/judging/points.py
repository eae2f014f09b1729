"""Reads a point from its bytes, and notes what is unusual or wrong in how it is written."""

from curveproof.engine.curves import AFFINE, EVEN, ODD, REJECTED, Curve, Model, Point
from curveproof.vectors.encodings.decaf import NoElementError, group_of, is_rfc_9496
from curveproof.vectors.encodings.points import (
    ENCODED_INFINITY,
    HYBRID,
    RFC_8032_SIZES,
    compress_point,
    encode_point,
    origin_is_infinity,
    split_rfc_8032,
)
from curveproof.vectors.judging.judgement import Judgement, RejectedError, Steps
from curveproof.vectors.judging.requests import Request, decode, mul


def read_point(judgement: Judgement, data: bytes, out_of_range: str) -> Steps[Point]:
    """SEC 1 §2.3.4, leniently. `out_of_range` is the flag for a coordinate of p or more."""
    curve = judgement.curve
    if curve.name in RFC_8032_SIZES:
        return (yield from read_rfc_8032(judgement, data, "non-canonical"))
    if is_rfc_9496(curve):
        return (yield from _read_rfc_9496(curve, data))

    if len(data) == len(curve.generator) and data[0] == AFFINE:
        record = data
    elif data == ENCODED_INFINITY and curve.model is Model.WEIERSTRASS:
        return curve.infinity
    else:
        record = _read_other_form(judgement, data)
    if record == curve.origin and origin_is_infinity(curve):
        judgement.note("infinity-as-origin")
        return curve.infinity

    point = yield decode(record)
    if point == record:  # it was uncompressed, reduced and on the curve
        return point
    judgement.note(out_of_range, not curve.field.is_canonical(record[1:]))
    if point[0] == REJECTED:
        raise RejectedError("off-curve")
    if record[0] == ODD and compress_point(curve, point)[0] != ODD:
        judgement.note("negative-zero")
    return point


def _read_other_form(judgement: Judgement, data: bytes) -> Point:
    """The engine's record for a point that is bare, hybrid or compressed."""
    curve = judgement.curve
    size = curve.field.size
    prime_field = curve.field.degree == 1

    # Over a field of one byte, x‖y is as long as a compressed point, and that reading wins.
    if len(data) == 2 * size and size > 1:
        judgement.note("bare-coordinates")
        return bytes([AFFINE]) + data

    may_be_hybrid = curve.model is Model.WEIERSTRASS and prime_field
    if may_be_hybrid and len(data) == 1 + 2 * size and data[0] == HYBRID[data[-1] & 1]:
        judgement.note("hybrid")
        return bytes([AFFINE]) + data[1:]

    if prime_field and len(data) == 1 + size and data[0] in (EVEN, ODD):
        judgement.note("compressed")
        prefix, coordinate, unknown = data[:1], data[1:], bytes(size)
        if curve.model is Model.EDWARDS:
            return prefix + unknown + coordinate
        return prefix + coordinate + unknown

    raise RejectedError("malformed")


def read_rfc_8032(judgement: Judgement, data: bytes, non_canonical: str) -> Steps[Point]:
    """RFC 8032 §5.1.3, leniently. `non_canonical` is the flag for y ≥ p, or an odd x of zero."""
    curve = judgement.curve
    x_parity, y = split_rfc_8032(curve, data)
    if len(data) != RFC_8032_SIZES[curve.name] or y.bit_length() > curve.field.p.bit_length():
        raise RejectedError("malformed")
    point = yield decode(curve.point(0, y, ODD if x_parity else EVEN))
    if point[0] == REJECTED:
        raise RejectedError("off-curve")
    judgement.note(non_canonical, encode_point(curve, point) != data)
    return point


def in_subgroup_of_class(curve: Curve, point: Point) -> Request:
    """The point of the subgroup that differs from this one by a point of small order."""
    return mul(curve.cofactor * pow(curve.cofactor, -1, curve.order), point)


def _read_rfc_9496(curve: Curve, data: bytes) -> Steps[Point]:
    """§4.3.1 and §5.3.1. An element is held as its point in the subgroup."""
    if len(data) != curve.field.size:
        raise RejectedError("malformed")
    try:
        point = group_of(curve).decode(int.from_bytes(data, "little"))
    except NoElementError as error:
        flags = {"unreduced": "unreduced-element", "non-square": "off-curve"}
        raise RejectedError(flags.get(str(error), "negative-element")) from None
    return (yield in_subgroup_of_class(curve, point))
