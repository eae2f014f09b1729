"""The sets of curves to which operations apply."""

from collections.abc import Callable
from typing import NamedTuple

from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings.decaf import is_rfc_9496
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.search.forging import outgrows_digests


class CurveSet(NamedTuple):
    description: str  # for the docs
    contains: Callable[[Curve], bool]


def is_weierstrass(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS


def is_prime_weierstrass(curve: Curve) -> bool:
    return is_weierstrass(curve) and curve.field.degree == 1


def has_group_law(curve: Curve) -> bool:
    """On a Montgomery curve we work with x alone, and so cannot add.

    RFC 9496's groups do not count either: their operations are on elements, and not on points.
    """
    return curve.model is not Model.MONTGOMERY and not is_rfc_9496(curve)


def is_bls12(curve: Curve) -> bool:
    """These serve pairings and proofs, and have neither ECDH nor ECDSA."""
    return curve.family == "bls12"


def is_chs(curve: Curve) -> bool:
    return curve.family == "costello-hisil-smith"


ALL = CurveSet("all", lambda curve: True)
WEIERSTRASS = CurveSet(
    "Weierstrass, but not BLS12", lambda curve: is_weierstrass(curve) and not is_bls12(curve)
)
PRIME_WEIERSTRASS = CurveSet(
    "Weierstrass over F_p, but not BLS12",
    lambda curve: is_prime_weierstrass(curve) and not is_bls12(curve),
)
BEYOND_DIGESTS = CurveSet("those whose n has over 512 bits", outgrows_digests)
BLS12_381 = CurveSet(
    "bls12-381-g1, bls12-381-g2",
    lambda curve: is_bls12(curve) and curve.name.startswith("bls12-381"),
)
WEIERSTRASS_WITH_OID = CurveSet(
    "Weierstrass with an OID", lambda curve: is_weierstrass(curve) and curve.oid is not None
)
WITH_GROUP_LAW = CurveSet("Weierstrass and Edwards", has_group_law)
WITH_COFACTOR = CurveSet(
    "Weierstrass and Edwards with a cofactor",
    lambda curve: has_group_law(curve) and curve.cofactor > 1,
)
WITH_COMPRESSION = CurveSet(
    "Weierstrass and Edwards over F_p, but not RFC 8032's",
    lambda curve: has_group_law(curve) and curve.field.degree == 1 and not is_rfc_8032(curve),
)
PLAIN_EDWARDS = CurveSet(
    "Edwards, but not RFC 8032's",
    lambda curve: curve.model is Model.EDWARDS and not (is_rfc_8032(curve) or is_rfc_9496(curve)),
)
RFC_8032 = CurveSet("edwards25519, edwards448", is_rfc_8032)
RFC_9496 = CurveSet("ristretto255, decaf448", is_rfc_9496)
MONTGOMERY = CurveSet("Montgomery", lambda curve: curve.model is Model.MONTGOMERY)
BCLN_MONTGOMERY = CurveSet("BCLN's Montgomery", lambda curve: curve.family == "bcln-montgomery")
CHS = CurveSet("chs-1271", is_chs)
RFC_7748 = CurveSet("curve25519, curve448", lambda curve: curve.name in ("curve25519", "curve448"))
