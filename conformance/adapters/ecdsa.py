"""python-ecdsa."""

import hashlib
from typing import Any

import ecdsa
from ecdsa import SigningKey, VerifyingKey
from ecdsa.curves import UnknownCurveError
from ecdsa.ecdh import InvalidCurveError, InvalidSharedSecretError
from ecdsa.ellipticcurve import INFINITY
from ecdsa.util import sigdecode_der

from curveproof.conformance.stdio import Adapter, Function, by_name, start_clock

WEIERSTRASS = {
    **{f"secp{bits}r1": getattr(ecdsa, f"NIST{bits}p") for bits in (192, 224, 256, 384, 521)},
    **{c.openssl_name: c for c in ecdsa.curves.curves if c.name.startswith("BRAINPOOL")},
    "secp256k1": ecdsa.SECP256k1,
}
EDWARDS = {"edwards25519": ecdsa.Ed25519, "edwards448": ecdsa.Ed448}
CURVES = WEIERSTRASS | EDWARDS


def hasher(name: str) -> Any:
    """hashlib's function for a name such as SHA-256 or SHA3-256."""
    return getattr(hashlib, name.lower().replace("sha-", "sha").replace("-", "_"))


def public_key(curve: str, data: bytes) -> Any:
    return VerifyingKey.from_string(data, CURVES[curve])


def private_key(curve: str, data: bytes) -> Any:
    return SigningKey.from_string(data, CURVES[curve])


def loaded_key(curve: str, data: bytes) -> Any:
    """Loading a key computes its public key, which is no part of the time of using it."""
    key = private_key(curve, data)
    start_clock()
    return key


def point(curve: str, data: bytes) -> Any:
    return public_key(curve, data).pubkey.point


def encode(curve: str, result: Any) -> Any:
    """The library has no encoding for the neutral point, so the adapter supplies it."""
    if curve in WEIERSTRASS and result == INFINITY:
        return b"\0"
    if result is INFINITY:
        return (1).to_bytes(CURVES[curve].baselen, "little")
    return result.to_bytes("uncompressed")


def generator(curve: str) -> Any:
    return CURVES[curve].generator


GROUP: dict[str, Function] = {
    "decode": lambda c, p: encode(c, point(c, p)),
    "add": lambda c, p, q: encode(c, point(c, p) + point(c, q)),
    "double": lambda c, p: encode(c, point(c, p).double()),
    "mul": lambda c, k, p: encode(c, point(c, p) * int.from_bytes(k)),
    "mul_base": lambda c, k: encode(c, generator(c) * int.from_bytes(k)),
}


def compress(curve: str, p: bytes) -> Any:
    return public_key(curve, p).to_string("compressed")


def mul_double(curve: str, k: bytes, l: bytes, p: bytes) -> Any:
    total = generator(curve).mul_add(int.from_bytes(k), point(curve, p), int.from_bytes(l))
    return encode(curve, total)


def exchange(curve: str, private: bytes, peer: Any) -> Any:
    agreement = ecdsa.ECDH(CURVES[curve], loaded_key(curve, private), peer)
    return agreement.generate_sharedsecret_bytes()


def ecdh(curve: str, private: bytes, public: bytes) -> Any:
    return exchange(curve, private, public_key(curve, public))


def ecdh_spki(curve: str, private: bytes, public: bytes) -> Any:
    return exchange(curve, private, VerifyingKey.from_der(public))


def ecdsa_verify(curve: str, public: bytes, msg: bytes, hash: str, sig: bytes, **_: bytes) -> Any:
    return public_key(curve, public).verify(sig, msg, hasher(hash))


def ecdsa_verify_der(
    curve: str, public: bytes, msg: bytes, hash: str, sig: bytes, **_: bytes
) -> Any:
    return public_key(curve, public).verify(sig, msg, hasher(hash), sigdecode_der)


def ecdsa_verify_digest(curve: str, public: bytes, digest: bytes, sig: bytes) -> Any:
    return public_key(curve, public).verify_digest(sig, digest, allow_truncate=True)


def ecdsa_sign(curve: str, private: bytes, msg: bytes, hash: str, **_: bytes) -> Any:
    return loaded_key(curve, private).sign_deterministic(msg, hasher(hash))


def ecdsa_sign_digest(curve: str, private: bytes, digest: bytes, hash: str) -> Any:
    key = loaded_key(curve, private)
    return key.sign_digest_deterministic(digest, hasher(hash), allow_truncate=True)


def ecdsa_sign_random(curve: str, private: bytes, msg: bytes, hash: str, **_: bytes) -> Any:
    return loaded_key(curve, private).sign(msg, hashfunc=hasher(hash))


def keygen(curve: str) -> Any:
    key = SigningKey.generate(CURVES[curve])
    return bytes(key.to_string()) + key.verifying_key.to_string("uncompressed")


KEYS = by_name(
    compress,
    mul_double,
    ecdh,
    ecdh_spki,
    ecdsa_verify,
    ecdsa_verify_der,
    ecdsa_verify_digest,
    ecdsa_sign,
    ecdsa_sign_digest,
    ecdsa_sign_random,
    keygen,
)
EDDSA: dict[str, Function] = {
    "eddsa_public": lambda c, private: private_key(c, private).verifying_key.to_string(),
    "eddsa_sign": lambda c, private, msg: loaded_key(c, private).sign(msg),
    "eddsa_verify": lambda c, public, msg, sig: public_key(c, public).verify(sig, msg),
}

ADAPTER = Adapter(
    "python-ecdsa",
    ecdsa.__version__,
    dict.fromkeys(WEIERSTRASS, GROUP | KEYS) | dict.fromkeys(EDWARDS, GROUP | EDDSA),
    (
        ecdsa.MalformedPointError,
        ecdsa.BadSignatureError,
        ecdsa.UnexpectedDER,
        ValueError,
        UnknownCurveError,
        InvalidCurveError,
        InvalidSharedSecretError,
    ),
)

if __name__ == "__main__":
    ADAPTER.serve()
