"""Hashes by name, a digest as a number, and the nonces of RFC 6979."""

import hashlib
import hmac
from collections.abc import Iterator

from curveproof.engine.curves import Curve

# The contract's names, and hashlib's.
HASHES = {
    "SHA-1": "sha1",
    "SHA-224": "sha224",
    "SHA-256": "sha256",
    "SHA-384": "sha384",
    "SHA-512": "sha512",
    "SHA3-256": "sha3_256",
    "SHA3-512": "sha3_512",
}
USUAL_SIZES = (20, 28, 32, 48, 64)


def digest_of(hash_name: str, msg: bytes) -> bytes:
    return hashlib.new(HASHES[hash_name], msg).digest()


def usual_hash(curve: Curve) -> str:
    bits = curve.order.bit_length()
    return "SHA-256" if bits <= 257 else "SHA-384" if bits <= 385 else "SHA-512"


def leftmost_bits(curve: Curve, data: bytes) -> int:
    """RFC 6979's bits2int: as many bits as n has, not reduced."""
    return int.from_bytes(data) >> max(0, 8 * len(data) - curve.order.bit_length())


def nonce_candidates(curve: Curve, private: int, digest: bytes, hash_name: str) -> Iterator[int]:
    """RFC 6979 §3.2, including the candidates that are out of range."""
    name, size = HASHES[hash_name], curve.scalar_size
    seed = private.to_bytes(size) + (leftmost_bits(curve, digest) % curve.order).to_bytes(size)
    length = hashlib.new(name).digest_size
    key, value = bytes(length), b"\1" * length
    for separator in (b"\0", b"\1"):
        key = hmac.digest(key, value + separator + seed, name)
        value = hmac.digest(key, value, name)
    while True:
        stream = b""
        while len(stream) < size:
            stream += (value := hmac.digest(key, value, name))
        yield leftmost_bits(curve, stream)
        key = hmac.digest(key, value + b"\0", name)
        value = hmac.digest(key, value, name)
