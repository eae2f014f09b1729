"""ZCash's form of BLS12-381's points, in which the top three bits of the first byte are flags."""

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Element, Field
from curveproof.vectors.encodings.terms import split
from curveproof.vectors.encodings.values import Number, PointType

COMPRESSED, AT_INFINITY, HIGHER_Y = 0x80, 0x40, 0x20
FLAG_BITS = COMPRESSED | AT_INFINITY | HIGHER_Y


def with_flags(flags: int, coordinates: bytes) -> bytes:
    return bytes([flags | coordinates[0]]) + coordinates[1:]


def without_flags(data: bytes) -> bytes:
    return bytes([data[0] & ~FLAG_BITS]) + data[1:]


def has_stray_flags(field: Field, data: bytes) -> bool:
    """Whether a number other than the first has any of those three bits set."""
    width = field.size // field.degree
    return any(byte & FLAG_BITS for byte in data[width::width])


def reordered(field: Field, elements: bytes) -> bytes:
    """From our order to ZCash's, or back: in F_p² it has c1 before c0."""
    if field.degree == 1:
        return elements
    half = field.size // 2
    return b"".join(element[half:] + element[:half] for element in split(elements, field.size))


def write_elements(field: Field, *elements: Element) -> bytes:
    """They are not reduced, and get no flags."""
    return reordered(field, b"".join(map(field.to_bytes, elements)))


def has_higher_y(curve: Curve, point: Point) -> bool:
    """Whether y is above -y. In F_p², c1 decides unless it is zero."""
    field, (_, y) = curve.field, curve.coordinates(point)
    return write_elements(field, y) > write_elements(field, -y % field.p)


def write_compressed(curve: Curve, point: Point) -> bytes:
    if point == curve.infinity:
        return with_flags(COMPRESSED | AT_INFINITY, bytes(curve.field.size))
    sign = HIGHER_Y if has_higher_y(curve, point) else 0
    return with_flags(COMPRESSED | sign, reordered(curve.field, curve.x_bytes(point)))


def write_uncompressed(curve: Curve, point: Point) -> bytes:
    flags = AT_INFINITY if point == curve.infinity else 0
    return with_flags(flags, reordered(curve.field, point[1:]))


class ZcashPoint(PointType):
    def write(self, curve: Curve, point: Point) -> bytes:
        return write_compressed(curve, point)

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        field = curve.field
        if len(data) not in (field.size, 2 * field.size):
            return []
        width = field.size // field.degree
        names = ("x", "y") if field.degree == 1 else ("x1", "x0", "y1", "y0")
        values = map(int.from_bytes, split(without_flags(data), width))
        return [
            Number(name, value, field.p, written)
            for name, value, written in zip(names, values, split(data, width), strict=False)
        ]


ZCASH_POINT = ZcashPoint(
    "ZCash point",
    "x, or in an input perhaps x‖y, each of 48 big-endian bytes, or in G2 c1‖c0. From the top, the"
    " first byte's three highest bits say: there is no y; this is infinity, and all else is zero;"
    " the y that is left out is the higher of the two, by c1 unless that is zero.",
)
