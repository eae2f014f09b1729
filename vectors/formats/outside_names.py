"""The curves and hashes that other people's files name."""

import hashlib
from functools import cache, lru_cache

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import HASHES
from curveproof.vectors.operations import Operation, operations_on

# Those that our own files do not use, and hashlib's names for them.
OTHER_HASHES = {
    "SHA3-224": "sha3_224",
    "SHA3-384": "sha3_384",
    "SHA-512/224": "sha512_224",
    "SHA-512/256": "sha512_256",
    "SHA-512224": "sha512_224",
    "SHA-512256": "sha512_256",
}
# RFC 8692 sets the lengths of the outputs.
SHAKES = {"SHAKE128": (hashlib.shake_128, 32), "SHAKE256": (hashlib.shake_256, 64)}
JOSE_NAMES = {"P-256K": "secp256k1"}


class UnsupportedError(Exception):
    """We cannot judge this case. The argument says why."""


@cache
def _curves_by_name() -> dict[str, Curve]:
    """`find_curve` looks for a near match to an unknown name, which is too slow for every case."""
    return {name.lower(): curve for curve in all_curves() for name in (curve.name, *curve.aliases)}


@lru_cache(maxsize=64)
def _operation(curve: Curve, op: str) -> Operation | None:
    return operations_on(curve).get(op)


def curve_for(name: str, op: str) -> tuple[Curve, Operation]:
    name = name[:80]
    curve = _curves_by_name().get(JOSE_NAMES.get(name, name).strip().lower())
    if curve is None:
        is_binary = name.startswith(("sect", "c2", "B-", "K-"))
        kind = "a binary curve" if is_binary else "not in the catalogue"
        raise UnsupportedError(f"{name!r} is {kind}")
    operation = _operation(curve, op)
    if operation is None:
        raise UnsupportedError(f"{op} does not apply to {curve.name}")
    return curve, operation


def digest_for(hash_name: str, msg: bytes) -> bytes:
    if hash_name in SHAKES:
        shake, size = SHAKES[hash_name]
        return shake(msg).digest(size)
    if not (name := (HASHES | OTHER_HASHES).get(hash_name)):
        raise UnsupportedError(f"the hash {hash_name[:80]!r} is unknown")
    return hashlib.new(name, msg).digest()
