"""RFC 9380 §8: how each curve is hashed to."""

from typing import NamedTuple

from curveproof.engine.curves.fields import Element, Field, Gaussian
from curveproof.vectors.encodings.expansion import Xmd, Xof
from curveproof.vectors.search.bls12_isogeny import G1_ISOGENY, G2_ISOGENY
from curveproof.vectors.search.curve_maps import (
    CurveMap,
    Elligator448,
    Elligator25519,
    IsogenousSwu,
    Isogeny,
    SimplifiedSwu,
)


class HashingSuite(NamedTuple):
    """What a curve's `_RO_` and `_NU_` suites share."""

    name: str  # the suite's id, without that ending
    expander: Xmd | Xof
    element_size: int  # L: the uniform bytes that make one number modulo p
    map: CurveMap
    h_eff: int | None = None  # if it is not the cofactor

    def uniform_pieces(self, msg: bytes, dst: bytes, count: int) -> list[bytes]:
        """§5.2: the bytes of each of `count` numbers, before they are reduced."""
        size = self.element_size
        uniform = self.expander.expand(msg, dst, count * size)
        return [uniform[start : start + size] for start in range(0, count * size, size)]

    def hash_to_field(self, field: Field, msg: bytes, dst: bytes, count: int) -> list[Element]:
        pieces = self.uniform_pieces(msg, dst, count * field.degree)
        numbers = [int.from_bytes(piece) % field.p for piece in pieces]
        if field.degree == 1:
            return [*numbers]
        return list(map(Gaussian, numbers[::2], numbers[1::2]))


# §8.7, and Appendix E.1.
SECP256K1_ISOGENY = Isogeny(
    a=0x3F8731ABDD661ADCA08A5558F0F5D272E953D363CB6F0E5D405447C01A444533,
    b=1771,
    x_numerator=(
        0x8E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38DAAAAA8C7,
        0x7D3D4C80BC321D5B9F315CEA7FD44C5D595D2FC0BF63B92DFFF1044F17C6581,
        0x534C328D23F234E6E2A413DECA25CAECE4506144037C40314ECBD0B53D9DD262,
        0x8E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38E38DAAAAA88C,
    ),
    x_denominator=(
        0xD35771193D94918A9CA34CCBB7B640DD86CD409542F8487D9FE6B745781EB49B,
        0xEDADC6F64383DC1DF7C4B2D51B54225406D36B641F5E41BBC52A56612A8C6D14,
        1,
    ),
    y_numerator=(
        0x4BDA12F684BDA12F684BDA12F684BDA12F684BDA12F684BDA12F684B8E38E23C,
        0xC75E0C32D5CB7C0FA9D0A54B12A0A6D5647AB046D686DA6FDFFC90FC201D71A3,
        0x29A6194691F91A73715209EF6512E576722830A201BE2018A765E85A9ECEE931,
        0x2F684BDA12F684BDA12F684BDA12F684BDA12F684BDA12F684BDA12F38E38D84,
    ),
    y_denominator=(
        0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFF93B,
        0x7A06534BB8BDB49FD5E9E6632722C2989467C1BFC8E8D978DFB425D2685C2573,
        0x6484AA716545CA2CF3A70C3FA8FE337E0A3D21162F0D6299A7BF8192BFD2A76F,
        1,
    ),
)

SUITES = {
    "secp256r1": HashingSuite("P256_XMD:SHA-256_SSWU", Xmd("sha256"), 48, SimplifiedSwu(z=-10)),
    "secp384r1": HashingSuite("P384_XMD:SHA-384_SSWU", Xmd("sha384"), 72, SimplifiedSwu(z=-12)),
    "secp521r1": HashingSuite("P521_XMD:SHA-512_SSWU", Xmd("sha512"), 98, SimplifiedSwu(z=-4)),
    "secp256k1": HashingSuite(
        "secp256k1_XMD:SHA-256_SSWU", Xmd("sha256"), 48, IsogenousSwu(-11, SECP256K1_ISOGENY)
    ),
    "edwards25519": HashingSuite(
        "edwards25519_XMD:SHA-512_ELL2", Xmd("sha512"), 48, Elligator25519(z=2, j=486662)
    ),
    "edwards448": HashingSuite(
        "edwards448_XOF:SHAKE256_ELL2", Xof(224), 84, Elligator448(z=-1, j=156326)
    ),
    "bls12-381-g1": HashingSuite(
        "BLS12381G1_XMD:SHA-256_SSWU",
        Xmd("sha256"),
        64,
        IsogenousSwu(11, G1_ISOGENY),
        h_eff=0xD201000000010001,
    ),
    "bls12-381-g2": HashingSuite(
        "BLS12381G2_XMD:SHA-256_SSWU",
        Xmd("sha256"),
        64,
        IsogenousSwu(Gaussian(-2, -1), G2_ISOGENY),
        h_eff=0xBC69F08F2EE75B3584C6A0EA91B352888E2A8E9145AD7689986FF031508FFE1329C2F178731DB956D82BF015D1212B02EC0EC69D7477C1AE954CBC06689F6A359894C0ADEBBF6B4E8020005AAA95551,
    ),
}

# Appendices B and C hash to RFC 9496's groups with an expander alone.
EXPANDERS: dict[str, Xmd | Xof] = {
    **{name: suite.expander for name, suite in SUITES.items()},
    "ristretto255": Xmd("sha512"),
    "decaf448": Xof(224),
}
