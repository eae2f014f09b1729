"""The contract's point encodings: SEC 1, its Edwards analogue, and RFC 8032."""

from curveproof.engine.curves import EVEN, Curve, Model, Point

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
