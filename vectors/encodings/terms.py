"""The inputs of a sum of products: its scalars end to end, and its points end to end."""

from collections.abc import Iterable

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.documents import MAX_LIST_BYTES
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.encodings.values import ValueType


class Concatenation(ValueType):
    """Values of one size, end to end."""


SCALARS = Concatenation(
    "scalars", "Big-endian numbers end to end, each of exactly as many bytes as n.", MAX_LIST_BYTES
)
POINTS = Concatenation(
    "points",
    "Points or elements end to end, one for each scalar, and each in the form of an output."
    " A Weierstrass curve's infinity is as many zero bytes as another point has.",
    MAX_LIST_BYTES,
)


def point_size(curve: Curve) -> int:
    return len(encode_point(curve, curve.generator))


def write_terms(curve: Curve, terms: Iterable[tuple[int, Point]]) -> dict[str, bytes]:
    size = point_size(curve)
    scalars, points = [], []
    for k, point in terms:
        scalars.append(k.to_bytes(curve.scalar_size))
        points.append(encode_point(curve, point).ljust(size, b"\0"))
    return {"scalars": b"".join(scalars), "points": b"".join(points)}


def split(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
