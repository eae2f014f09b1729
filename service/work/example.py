"""The run behind the home page's example: ECDH on P-256 that does not check the peer's point."""

from curveproof.conformance.api import Report, check
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.search.torsion import cubic_of

CURVE = "secp256r1"
SIZE = 32  # of a coordinate


def example_ecdh(private: bytes, public: bytes) -> bytes:
    curve = find_curve(CURVE)
    if len(public) != 1 + 2 * SIZE or public[0] != 4:
        raise ValueError("not an uncompressed point")
    x, y = int.from_bytes(public[1 : 1 + SIZE]), int.from_bytes(public[1 + SIZE :])
    if max(x, y) >= curve.field.p:
        raise ValueError("a coordinate is out of range")
    # The fault: a sound library would test the curve's equation here.
    product = cubic_of(curve).mul(int.from_bytes(private), (x, y))
    if product is None:
        raise ValueError("the product is the point at infinity")
    return curve.field.to_bytes(product[0])


def check_example() -> Report:
    return check(example_ecdh, CURVE, "ecdh")
