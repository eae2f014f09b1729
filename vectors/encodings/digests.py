"""Hashes by name, a digest as a number, and the nonces of RFC 6979."""

import hashlib
import hmac
from collections.abc import Iterator

from curveproof.engine.curves import Curve

# The names in cases, and hashlib's.
HASHES = {
    "SHA-1": "sha1",
    "SHA-224": "sha224",
    "SHA-256": "sha256",
    "SHA-384": "sha384",
    "SHA-512": "sha512",
    "SHA3-256": "sha3_256",
    "SHA3-512": "sha3_512",
}
# With those that only other people's files use.
FIXED_SIZE_HASHES = HASHES | {
    "SHA3-224": "sha3_224",
    "SHA3-384": "sha3_384",
    "SHA-512/224": "sha512_224",
    "SHA-512/256": "sha512_256",
}
USUAL_SIZES = (20, 28, 32, 48, 64)  # of their digests, in bytes


def digest_of(hash_name: str, msg: bytes) -> bytes:
    return hashlib.new(HASHES[hash_name], msg).digest()


def usual_hash(curve: Curve) -> str:
    """The SHA-2 hash that goes with a curve of this size."""
    bits = curve.order.bit_length()
    if bits <= 257:
        return "SHA-256"
    if bits <= 385:
        return "SHA-384"
    return "SHA-512"


def leftmost_bits(curve: Curve, data: bytes) -> int:
    """RFC 6979 §2.3.2, bits2int: the number in as many leftmost bits as n has, not reduced."""
    excess_bits = max(0, 8 * len(data) - curve.order.bit_length())
    return int.from_bytes(data) >> excess_bits


def nonce_candidates(curve: Curve, private: int, digest: bytes, hash_name: str) -> Iterator[int]:
    """RFC 6979 §3.2: every candidate for the nonce, including those that are out of range."""
    name, size = FIXED_SIZE_HASHES[hash_name], curve.scalar_size
    reduced_digest = leftmost_bits(curve, digest) % curve.order
    seed = private.to_bytes(size) + reduced_digest.to_bytes(size)

    # Steps b to g. The RFC calls these V and K.
    length = hashlib.new(name).digest_size
    value = b"\1" * length
    key = bytes(length)
    for separator in (b"\0", b"\1"):
        key = hmac.digest(key, value + separator + seed, name)
        value = hmac.digest(key, value, name)

    # Step h.
    while True:
        stream = b""
        while len(stream) < size:
            value = hmac.digest(key, value, name)
            stream += value
        yield leftmost_bits(curve, stream)
        key = hmac.digest(key, value + b"\0", name)
        value = hmac.digest(key, value, name)
