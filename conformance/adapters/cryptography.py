"""pyca/cryptography."""

from typing import Any

import cryptography
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, utils, x448, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_der_public_key

from curveproof.conformance.stdio import Adapter, SkipError, by_name, start_clock

CURVES = {
    curve.name: curve
    for curve in (
        ec.SECP192R1(),
        ec.SECP224R1(),
        ec.SECP256R1(),
        ec.SECP384R1(),
        ec.SECP521R1(),
        ec.SECP256K1(),
        ec.BrainpoolP256R1(),
        ec.BrainpoolP384R1(),
        ec.BrainpoolP512R1(),
    )
}
HASHES = {
    "SHA-1": hashes.SHA1(),
    "SHA-224": hashes.SHA224(),
    "SHA-256": hashes.SHA256(),
    "SHA-384": hashes.SHA384(),
    "SHA-512": hashes.SHA512(),
    "SHA3-256": hashes.SHA3_256(),
    "SHA3-512": hashes.SHA3_512(),
}
RAW_KEYS: dict[str, Any] = {
    "curve25519": (x25519.X25519PrivateKey, x25519.X25519PublicKey),
    "curve448": (x448.X448PrivateKey, x448.X448PublicKey),
    "edwards25519": (ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey),
    "edwards448": (ed448.Ed448PrivateKey, ed448.Ed448PublicKey),
}


def public_key(curve: str, data: bytes) -> Any:
    if curve in RAW_KEYS:
        return RAW_KEYS[curve][1].from_public_bytes(data)
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVES[curve], data)


def private_key(curve: str, data: bytes) -> Any:
    if curve in RAW_KEYS:
        return RAW_KEYS[curve][0].from_private_bytes(data)
    return ec.derive_private_key(int.from_bytes(data), CURVES[curve])


def loaded_key(curve: str, data: bytes) -> Any:
    """Loading a key computes its public key, which is no part of the time of using it."""
    key = private_key(curve, data)
    start_clock()
    return key


def to_der(curve: str, sig: bytes) -> bytes:
    size = (CURVES[curve].key_size + 7) // 8
    if len(sig) != 2 * size:
        raise SkipError("the library takes DER, so only the adapter would judge this length")
    return utils.encode_dss_signature(int.from_bytes(sig[:size]), int.from_bytes(sig[size:]))


def sign(curve: str, private: bytes, data: bytes, scheme: ec.ECDSA) -> bytes:
    r, s = utils.decode_dss_signature(loaded_key(curve, private).sign(data, scheme))
    size = (CURVES[curve].key_size + 7) // 8
    return r.to_bytes(size) + s.to_bytes(size)


def prehashed(digest: bytes, names: list[str]) -> utils.Prehashed:
    for name in names:
        if HASHES[name].digest_size == len(digest):
            return utils.Prehashed(HASHES[name])
    raise SkipError("a digest must have the length of a hash")


def verified(key: Any, *arguments: object) -> bool:
    """The library returns nothing for a good signature, and raises for a bad one."""
    key.verify(*arguments)
    return True


def decode(curve: str, p: bytes) -> Any:
    return public_key(curve, p).public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def compress(curve: str, p: bytes) -> Any:
    return public_key(curve, p).public_bytes(Encoding.X962, PublicFormat.CompressedPoint)


def mul_base(curve: str, k: bytes) -> Any:
    key = private_key(curve, k).public_key()
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def ecdh(curve: str, private: bytes, public: bytes) -> Any:
    return loaded_key(curve, private).exchange(ec.ECDH(), public_key(curve, public))


def ecdh_spki(curve: str, private: bytes, public: bytes) -> Any:
    return loaded_key(curve, private).exchange(ec.ECDH(), load_der_public_key(public))


def ecdsa_verify_der(
    curve: str, public: bytes, msg: bytes, hash: str, sig: bytes, **_: bytes
) -> bool:
    return verified(public_key(curve, public), sig, msg, ec.ECDSA(HASHES[hash]))


def ecdsa_verify(curve: str, sig: bytes, **others: Any) -> bool:
    return ecdsa_verify_der(curve, sig=to_der(curve, sig), **others)


def ecdsa_verify_digest(curve: str, public: bytes, digest: bytes, sig: bytes) -> bool:
    scheme = ec.ECDSA(prehashed(digest, list(HASHES)))
    return verified(public_key(curve, public), to_der(curve, sig), digest, scheme)


def ecdsa_sign(curve: str, private: bytes, msg: bytes, hash: str, **_: bytes) -> bytes:
    return sign(curve, private, msg, ec.ECDSA(HASHES[hash], deterministic_signing=True))


def ecdsa_sign_digest(curve: str, private: bytes, digest: bytes, hash: str) -> bytes:
    scheme = ec.ECDSA(prehashed(digest, [hash]), deterministic_signing=True)
    return sign(curve, private, digest, scheme)


def ecdsa_sign_random(curve: str, private: bytes, msg: bytes, hash: str, **_: bytes) -> bytes:
    return sign(curve, private, msg, ec.ECDSA(HASHES[hash]))


def keygen(curve: str) -> Any:
    if curve in RAW_KEYS:
        raw = RAW_KEYS[curve][0].generate()
        return raw.private_bytes_raw() + raw.public_key().public_bytes_raw()
    key = ec.generate_private_key(CURVES[curve])
    private = key.private_numbers().private_value.to_bytes((key.key_size + 7) // 8)
    return private + key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def xdh(curve: str, private: bytes, public: bytes) -> Any:
    return loaded_key(curve, private).exchange(public_key(curve, public))


def eddsa_public(curve: str, private: bytes) -> Any:
    return private_key(curve, private).public_key().public_bytes_raw()


def eddsa_sign(curve: str, private: bytes, msg: bytes) -> Any:
    return loaded_key(curve, private).sign(msg)


def eddsa_verify(curve: str, public: bytes, msg: bytes, sig: bytes) -> bool:
    return verified(public_key(curve, public), sig, msg)


OPERATIONS = by_name(
    decode,
    compress,
    mul_base,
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
EDDSA = by_name(eddsa_public, eddsa_sign, eddsa_verify, keygen)

ADAPTER = Adapter(
    "pyca/cryptography",
    cryptography.__version__,
    dict.fromkeys(CURVES, OPERATIONS)
    | dict.fromkeys(("curve25519", "curve448"), by_name(xdh, keygen))
    | dict.fromkeys(("edwards25519", "edwards448"), EDDSA),
    (ValueError, InvalidSignature, UnsupportedAlgorithm),
)

if __name__ == "__main__":
    ADAPTER.serve()
