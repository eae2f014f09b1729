"""ZCash's form of BLS12-381's points, in which the top three bits of the first byte are flags."""

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.values import Number, PointType

COMPRESSED, AT_INFINITY, HIGHER_Y = 0x80, 0x40, 0x20
FLAG_BITS = COMPRESSED | AT_INFINITY | HIGHER_Y


def with_flags(flags: int, coordinates: bytes) -> bytes:
    return bytes([flags | coordinates[0]]) + coordinates[1:]


def without_flags(data: bytes) -> bytes:
    return bytes([data[0] & ~FLAG_BITS]) + data[1:]


def has_higher_y(curve: Curve, point: Point) -> bool:
    """Whether y is above -y."""
    return 2 * int.from_bytes(curve.y_bytes(point)) > curve.field.p


def write_compressed(curve: Curve, point: Point) -> bytes:
    if point == curve.infinity:
        return with_flags(COMPRESSED | AT_INFINITY, bytes(curve.field.size))
    sign = HIGHER_Y if has_higher_y(curve, point) else 0
    return with_flags(COMPRESSED | sign, curve.x_bytes(point))


def write_uncompressed(curve: Curve, point: Point) -> bytes:
    return with_flags(AT_INFINITY if point == curve.infinity else 0, point[1:])


class ZcashPoint(PointType):
    def write(self, curve: Curve, point: Point) -> bytes:
        return write_compressed(curve, point)

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        size = curve.field.size
        if len(data) not in (size, 2 * size):
            return []
        found = [
            Number("x", int.from_bytes(without_flags(data[:size])), curve.field.p, data[:size])
        ]
        if y := data[size:]:
            found.append(Number("y", int.from_bytes(y), curve.field.p, y))
        return found


ZCASH_POINT = ZcashPoint(
    "ZCash point",
    "x, or in an input perhaps x‖y, each of 48 big-endian bytes. From the top, the first byte's"
    " three highest bits say: there is no y; this is infinity, and all else is zero; the y that"
    " is left out is the higher of the two.",
)
