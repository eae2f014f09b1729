"""The rules for scalars, keys, points and x-coordinates that several judges share."""

from typing import Literal

from curveproof.engine.curves import AFFINE, Curve, Model, Point
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.points import encode_point, has_encoding, origin_is_infinity
from curveproof.vectors.judging.judgement import Judgement, RejectedError, Steps
from curveproof.vectors.judging.points import read_point
from curveproof.vectors.judging.requests import ladder, mul
from curveproof.vectors.judging.twists import is_on_twist, twist_cofactor

# A point's order is n, divides the cofactor, or is n times such a divisor.
Order = Literal["prime", "small", "mixed"]
AFFINE_TAG = bytes([AFFINE])


def read_scalar(judgement: Judgement, data: bytes) -> int:
    """A scalar of a raw operation, which may be any number."""
    k = int.from_bytes(data)
    judgement.note("zero-scalar", k == 0)
    judgement.note("unreduced-scalar", k >= judgement.curve.order)
    judgement.note("oversize-scalar", len(data) > judgement.curve.scalar_size)
    return k


def read_private_key(judgement: Judgement, data: bytes) -> int:
    """SEC 1 §3.2.1: a key is in [1, n - 1]. One above n is noted, and not reduced."""
    curve = judgement.curve
    k = int.from_bytes(data)
    if len(data) > curve.scalar_size:
        judgement.note("oversize-scalar")
    if not 0 < k < curve.order:
        if k % curve.order == 0:
            raise RejectedError("zero-private-key")
        judgement.note("unreduced-private-key")
    return k


def read_digest(judgement: Judgement, digest: bytes) -> int:
    """SEC 1 §4.1.3, step 5: the number e that ECDSA signs."""
    n = judgement.curve.order
    e = leftmost_bits(judgement.curve, digest)
    judgement.note("short-digest", len(digest) < 20)
    judgement.note("long-digest", len(digest) > 64)
    judgement.note("truncated-digest", 8 * len(digest) > n.bit_length())
    judgement.note("unreduced-digest", e >= n)
    return e


def top_bit_masked(curve: Curve, k: int) -> int | None:
    """k without the top bit of its bytes, if that is set and n does not use it; otherwise None.

    libsodium ignores that bit, so the result for this scalar is right too.
    """
    width = 8 * curve.scalar_size
    if k.bit_length() != width or curve.order.bit_length() == width:
        return None
    return k - (1 << (width - 1))


def order_of(curve: Curve, point: Point, x_only: bool = False) -> Steps[Order]:
    """Classifies the order of a point of the curve. The neutral element's is small."""
    multiply = ladder if x_only else mul
    if point == curve.neutral:
        return "small"
    if curve.cofactor == 1:
        return "prime"
    if (yield multiply(curve.order, point)) == curve.neutral:
        return "prime"
    if (yield multiply(curve.cofactor, point)) == curve.neutral:
        return "small"
    return "mixed"


def note_order(judgement: Judgement, order: Order) -> None:
    """Flags a point that is outside the subgroup."""
    if order == "small":
        judgement.note("small-order")
    elif order == "mixed":
        judgement.note("mixed-order")


def read_raw_point(
    judgement: Judgement, data: bytes, out_of_range: str = "non-canonical"
) -> Steps[Point]:
    """An input of a raw operation, which may be any point of the curve."""
    point = yield from read_point(judgement, data, out_of_range)
    if point == judgement.curve.neutral:
        judgement.note("infinity-input")
    else:
        order = yield from order_of(judgement.curve, point)
        note_order(judgement, order)
    return point


def read_weierstrass_key(judgement: Judgement, data: bytes, outside: str) -> Steps[Point]:
    """SEC 1 §3.2.2.1: validates a public key. `outside` is the flag for one off the subgroup."""
    curve = judgement.curve
    point = yield from read_point(judgement, data, "coordinate-out-of-range")
    if point == curve.infinity:
        raise RejectedError("infinity-key")
    if curve.cofactor > 1:
        multiple = yield mul(curve.order, point)
        judgement.note(outside, multiple != curve.infinity)
    return point


def raw_result(judgement: Judgement, point: Point) -> bytes:
    """The output of a raw operation whose result is this point."""
    curve = judgement.curve
    if not has_encoding(curve, point):
        raise RejectedError("no-encoding")
    if point == curve.neutral:
        judgement.note("infinity-result")
        if origin_is_infinity(curve):
            judgement.also.append(curve.origin)
    return encode_point(curve, point)


def read_x(judgement: Judgement, data: bytes) -> Point:
    """A big-endian x-coordinate, as the record that the ladders take. It may be the twist's."""
    curve = judgement.curve
    if len(data) != curve.field.size:
        raise RejectedError("malformed")
    if not curve.field.is_canonical(data):
        judgement.note("non-canonical-x" if curve.model is Model.MONTGOMERY else "non-canonical")
    return x_record(data)


def x_record(x: bytes) -> Point:
    return AFFINE_TAG + x + bytes(len(x))


def order_on_x_line(judgement: Judgement, point: Point) -> Steps[Order]:
    """`order_of` for an x of a Montgomery curve or of its twist, which it notes.

    On the twist, every order that is not small counts as prime.
    """
    curve = judgement.curve
    if not is_on_twist(curve, point):
        return (yield from order_of(curve, point, x_only=True))
    judgement.note("twist")
    cleared = yield ladder(twist_cofactor(curve), point)
    return "small" if cleared == curve.infinity else "prime"
