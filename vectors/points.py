"""The contract's point encodings: SEC 1, its Edwards analogue, and RFC 8032."""

from curveproof.engine.curves import AFFINE, EVEN, ODD, REJECTED, Curve, Model, Point
from curveproof.vectors.trial import RejectedError, Steps, Trial, decode

RFC_8032_SIZES = {"edwards25519": 32, "edwards448": 57}
HYBRID = (0x06, 0x07)


def is_rfc_8032(curve: Curve) -> bool:
    return curve.name in RFC_8032_SIZES


def encode_point(curve: Curve, point: Point) -> bytes:
    """The form of an output."""
    if is_rfc_8032(curve):
        size = RFC_8032_SIZES[curve.name]
        sign = curve.x_bytes(point)[-1] & 1
        return (int.from_bytes(curve.y_bytes(point)) | sign << 8 * size - 1).to_bytes(
            size, "little"
        )
    return b"\0" if point == curve.infinity else point


def compress_point(curve: Curve, point: Point) -> bytes:
    if point == curve.infinity:
        return b"\0"
    kept, dropped = curve.x_bytes(point), curve.y_bytes(point)
    if curve.model is Model.EDWARDS:
        kept, dropped = dropped, kept
    return bytes([EVEN | dropped[-1] & 1]) + kept


def origin_is_infinity(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS and bool(curve.b)


def read_point(trial: Trial, data: bytes, out_of_range: str) -> Steps[Point]:
    """A point of the curve. `out_of_range` is the flag for a coordinate of p or more."""
    curve = trial.curve
    if curve.name in RFC_8032_SIZES:
        return (yield from read_rfc_8032(trial, data, "non-canonical"))
    if len(data) == len(curve.origin) and data[0] == AFFINE:
        record = data
    elif data == b"\0" and curve.model is Model.WEIERSTRASS:
        return curve.infinity
    else:
        record = _other_form(trial, data)
    if record == curve.origin and origin_is_infinity(curve):
        trial.note("infinity-as-origin")
        return curve.infinity
    point = yield decode(record)
    if point != record:  # the engine gives back a reduced point of the curve as it is
        trial.note(out_of_range, not curve.field.is_canonical(record[1:]))
        if point[0] == REJECTED:
            raise RejectedError("off-curve")
        trial.note("negative-zero", record[0] == ODD and compress_point(curve, point)[0] != ODD)
    return point


def _other_form(trial: Trial, data: bytes) -> Point:
    curve = trial.curve
    size, prime_field = curve.field.size, curve.field.degree == 1
    # Over a field of one byte, x‖y is as long as a compressed point, and that reading wins.
    if len(data) == 2 * size > 2:
        trial.note("bare-coordinates")
        return bytes([AFFINE]) + data
    may_be_hybrid = curve.model is Model.WEIERSTRASS and prime_field
    if len(data) == 1 + 2 * size and may_be_hybrid and data[0] == HYBRID[data[-1] & 1]:
        trial.note("hybrid")
        return bytes([AFFINE]) + data[1:]
    if len(data) == 1 + size and data[0] in (EVEN, ODD) and prime_field:
        trial.note("compressed")
        edwards = curve.model is Model.EDWARDS
        return data[:1] + bytes(size) + data[1:] if edwards else data + bytes(size)
    raise RejectedError("malformed")


def read_rfc_8032(trial: Trial, data: bytes, non_canonical: str) -> Steps[Point]:
    curve = trial.curve
    size = RFC_8032_SIZES[curve.name]
    sign, y = divmod(int.from_bytes(data, "little"), 1 << 8 * size - 1)
    if len(data) != size or y.bit_length() > curve.field.p.bit_length():
        raise RejectedError("malformed")
    point = yield decode(curve.point(0, y, EVEN | sign))
    if point[0] == REJECTED:
        raise RejectedError("off-curve")
    trial.note(non_canonical, encode_point(curve, point) != data)
    return point
