"""Writes points: as in SEC 1 §2.3.3, in its analogue for Edwards curves, and as in RFC 8032."""

from curveproof.engine.curves import EVEN, INFINITY, Curve, Model, Point
from curveproof.vectors.encodings.decaf import group_of, is_rfc_9496

RFC_8032_SIZES = {"edwards25519": 32, "edwards448": 57}  # of a point, in bytes
HYBRID = (0x06, 0x07)  # X9.62's prefixes for x‖y, with an even y and with an odd one
ENCODED_INFINITY = b"\0"


def is_rfc_8032(curve: Curve) -> bool:
    return curve.name in RFC_8032_SIZES


def split_rfc_8032(curve: Curve, data: bytes) -> tuple[int, int]:
    """RFC 8032 §5.1.3, step 1: the top bit, which is the parity of x, and y."""
    top_bit = 1 << (8 * RFC_8032_SIZES[curve.name] - 1)
    return divmod(int.from_bytes(data, "little"), top_bit)


def _encode_rfc_8032(curve: Curve, point: Point) -> bytes:
    """RFC 8032 §5.1.2: y in little-endian, with the parity of x in the top bit."""
    size = RFC_8032_SIZES[curve.name]
    y = int.from_bytes(curve.y_bytes(point))
    x_parity = curve.x_bytes(point)[-1] & 1
    return (y | (x_parity << (8 * size - 1))).to_bytes(size, "little")


def encode_point(curve: Curve, point: Point) -> bytes:
    """The form in which operations give a point."""
    if is_rfc_8032(curve):
        return _encode_rfc_8032(curve, point)
    if is_rfc_9496(curve):
        return group_of(curve).encode(point)
    if point == curve.infinity:
        return ENCODED_INFINITY
    return point  # the engine's record is already 04‖x‖y


def compress_point(curve: Curve, point: Point) -> bytes:
    """One coordinate, after a prefix that gives the parity of the other."""
    if point == curve.infinity:
        return ENCODED_INFINITY
    kept, dropped = curve.x_bytes(point), curve.y_bytes(point)
    if curve.model is Model.EDWARDS:
        kept, dropped = dropped, kept
    parity = dropped[-1] & 1
    return bytes([EVEN + parity]) + kept


def has_encoding(curve: Curve, point: Point) -> bool:
    """An incomplete Edwards curve has points at infinity, which cannot be written."""
    return point[0] != INFINITY or curve.model is not Model.EDWARDS


def origin_is_infinity(curve: Curve) -> bool:
    """Whether (0, 0) is off the curve, so that libraries can let it stand for infinity."""
    return curve.model is Model.WEIERSTRASS and bool(curve.b)
