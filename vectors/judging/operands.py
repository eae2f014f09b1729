"""The contract's rules for the scalars, points and x-coordinates that operations share."""

from typing import Literal

from curveproof.engine.curves import AFFINE, EVEN, INFINITY, REJECTED, Curve, Model, Point
from curveproof.vectors.encodings.points import encode_point, origin_is_infinity
from curveproof.vectors.judging.judgement import Judgement, RejectedError, Steps
from curveproof.vectors.judging.points import read_point
from curveproof.vectors.judging.requests import decode, ladder, mul
from curveproof.vectors.judging.twists import twist_cofactor

Order = Literal["prime", "small", "mixed"]
AFFINE_TAG, EVEN_TAG = bytes([AFFINE]), bytes([EVEN])


def read_scalar(judgement: Judgement, data: bytes) -> int:
    k = int.from_bytes(data)
    judgement.note("zero-scalar", k == 0)
    judgement.note("unreduced-scalar", k >= judgement.curve.order)
    judgement.note("oversize-scalar", len(data) > judgement.curve.scalar_size)
    return k


def read_private_key(judgement: Judgement, data: bytes) -> int:
    curve, k = judgement.curve, int.from_bytes(data)
    if len(data) > curve.scalar_size:
        judgement.note("oversize-scalar")
    if not 0 < k < curve.order:
        if k % curve.order == 0:
            raise RejectedError("zero-private-key")
        judgement.note("unreduced-private-key")
    return k


def top_bit_masked(curve: Curve, k: int) -> int | None:
    """What libsodium takes k to be, where that differs and n leaves the bit spare."""
    width = 8 * curve.scalar_size
    return k - (1 << width - 1) if curve.order.bit_length() < k.bit_length() == width else None


def order_of(curve: Curve, point: Point, x_only: bool = False) -> Steps[Order]:
    """For a point of the curve. The neutral element's is small."""
    multiple = ladder if x_only else mul
    if point == curve.neutral:
        return "small"
    if curve.cofactor == 1 or (yield multiple(curve.order, point)) == curve.neutral:
        return "prime"
    return "small" if (yield multiple(curve.cofactor, point)) == curve.neutral else "mixed"


def read_raw_point(
    judgement: Judgement, data: bytes, out_of_range: str = "non-canonical"
) -> Steps[Point]:
    point = yield from read_point(judgement, data, out_of_range)
    if point == judgement.curve.neutral:
        judgement.note("infinity-input")
    else:
        order = yield from order_of(judgement.curve, point)
        judgement.note(f"{order}-order", order != "prime")
    return point


def read_weierstrass_key(judgement: Judgement, data: bytes, outside: str) -> Steps[Point]:
    """`outside` is the flag for a key outside the subgroup."""
    point = yield from read_point(judgement, data, "coordinate-out-of-range")
    if point == judgement.curve.infinity:
        raise RejectedError("infinity-key")
    if judgement.curve.cofactor > 1:
        judgement.note(
            outside, (yield mul(judgement.curve.order, point)) != judgement.curve.infinity
        )
    return point


def has_encoding(curve: Curve, point: Point) -> bool:
    return point[0] != INFINITY or curve.model is not Model.EDWARDS


def raw_result(judgement: Judgement, point: Point) -> bytes:
    curve = judgement.curve
    if not has_encoding(curve, point):
        raise RejectedError("no-encoding")
    if point == curve.neutral:
        judgement.note("infinity-result")
        if origin_is_infinity(curve):
            judgement.also.append(curve.origin)
    return encode_point(curve, point)


def read_x(judgement: Judgement, data: bytes) -> Point:
    curve = judgement.curve
    if len(data) != curve.field.size:
        raise RejectedError("malformed")
    if not curve.field.is_canonical(data):
        judgement.note("non-canonical-x" if curve.model is Model.MONTGOMERY else "non-canonical")
    return AFFINE_TAG + data + bytes(len(data))


def is_on_twist(point: Point) -> Steps[bool]:
    """Points of order 2 are on both the curve and its twist, and count as on the curve."""
    return (yield decode(EVEN_TAG + point[1:]))[0] == REJECTED


def order_on_x_line(judgement: Judgement, point: Point) -> Steps[Order]:
    """On a Montgomery curve. Notes a twist point, and tells only whether its order is small."""
    curve = judgement.curve
    if not (yield from is_on_twist(point)):
        return (yield from order_of(curve, point, x_only=True))
    judgement.note("twist")
    return "small" if (yield ladder(twist_cofactor(curve), point)) == curve.infinity else "prime"
