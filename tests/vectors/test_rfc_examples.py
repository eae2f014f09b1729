"""The examples printed in RFC 7748 (§5.2, §6.1), RFC 5903 (§8.1) and RFC 6979 (A.2.5)."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.single_case import compute_case

NINE = "09" + "00" * 31


def compute(name, op, **inputs):
    return compute_case(find_curve(name), op, inputs).out


@pytest.mark.parametrize(
    ("private", "public", "out"),
    [
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
        (
            "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
            NINE,
            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        ),
    ],
)
def test_x25519(private, public, out):
    assert compute("X25519", "xdh", private=private, public=public) == out


def test_x25519_iterated():
    k = u = NINE
    for _ in range(1000):
        k, u = compute("X25519", "xdh", private=k, public=u), k
    assert k == "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"


def test_p256_exchange():
    i = "c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433"
    r = "c6ef9c5d78ae012a011164acb397ce2088685d8f06bf9be0b283ab46476bee53"
    gi = (
        "04dad0b65394221cf9b051e1feca5787d098dfe637fc90b9ef945d0c3772581180"
        "5271a0461cdb8252d61f1c456fa3e59ab1f45b33accf5f58389e0577b8990bb3"
    )
    assert compute("P-256", "mul_base", k=i) == gi
    secret = "d6840f6b42f6edafd13116e0e12565202fef8e9ece7dce03812464d04b9442de"
    assert compute("P-256", "ecdh", private=r, public=gi) == secret


def test_rfc_6979_sample():
    private = "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721"
    assert compute("P-256", "ecdsa_sign", private=private, msg=b"sample".hex(), hash="SHA-256") == (
        "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716"
        "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8"
    )


@pytest.mark.parametrize(
    ("name", "kind", "size"),
    [("edwards25519", Ed25519PrivateKey, 32), ("edwards448", Ed448PrivateKey, 57)],
)
def test_eddsa_agrees_with_openssl(name, kind, size):
    private = bytes(range(size))
    signature = kind.from_private_bytes(private).sign(b"\x72").hex()
    assert compute(name, "eddsa_sign", private=private.hex(), msg="72") == signature
