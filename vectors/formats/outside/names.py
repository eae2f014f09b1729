"""The curves and hashes that other people's files name."""

import hashlib
from functools import cache, lru_cache

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import FIXED_SIZE_HASHES
from curveproof.vectors.encodings.keccak import keccak_256
from curveproof.vectors.operations import Operation, operations_on

# RFC 8692 and FIPS 186-5 set the lengths of the outputs.
SHAKES = {"SHAKE128": (hashlib.shake_128, 32), "SHAKE256": (hashlib.shake_256, 64)}
KECCAK = "KECCAK256"
OTHER_CURVE_NAMES = {
    "p-256k": "secp256k1",
    "k-256": "secp256k1",
    "starknet": "stark",
    "ed-25519": "edwards25519",
    "ed-448": "edwards448",
    # MIRACL's
    **{f"nums{bits}w": f"numsp{bits}d1" for bits in (256, 384, 512)},
    **{f"nums{bits}e": f"numsp{bits}t1-final" for bits in (256, 384, 512)},
}


class UnsupportedError(Exception):
    """We cannot judge this case. The argument says why."""


def _plain(curve_name: str) -> str:
    return curve_name.strip().lower().replace("_", "-")


@cache
def _curves_by_name() -> dict[str, Curve]:
    """`find_curve` looks for a near match to an unknown name, which is too slow for every case."""
    return {_plain(name): curve for curve in all_curves() for name in (curve.name, *curve.aliases)}


@lru_cache(maxsize=64)
def _operation(curve: Curve, op: str) -> Operation | None:
    return operations_on(curve).get(op)


def curve_named(name: str) -> Curve:
    name = name[:80]
    plain = _plain(name)
    curve = _curves_by_name().get(OTHER_CURVE_NAMES.get(plain, plain))
    if curve is None:
        is_binary = name.startswith(("sect", "c2", "B-", "K-"))
        kind = "a binary curve" if is_binary else "not in the catalogue"
        raise UnsupportedError(f"{name!r} is {kind}")
    return curve


def curve_for(name: str, op: str) -> tuple[Curve, Operation]:
    curve = curve_named(name)
    operation = _operation(curve, op)
    if operation is None:
        raise UnsupportedError(f"{op} does not apply to {curve.name}")
    return curve, operation


def _bare(hash_name: str) -> str:
    """SHA2-512/224, SHA-512/224 and SHA-512224 are all SHA512224."""
    name = hash_name.strip().upper().replace("SHA2-", "SHA")
    return name.replace("-", "").replace("/", "")


HASH_NAMES = {_bare(name): name for name in (*FIXED_SIZE_HASHES, *SHAKES, KECCAK)}


def hash_named(name: str) -> str:
    """Our spelling of a hash's name."""
    name = name[:80]
    if _bare(name) not in HASH_NAMES:
        raise UnsupportedError(f"the hash {name!r} is unknown")
    return HASH_NAMES[_bare(name)]


def digest_for(hash_name: str, msg: bytes) -> bytes:
    """The name is from `hash_named`."""
    if hash_name == KECCAK:
        return keccak_256(msg)
    if hash_name in SHAKES:
        shake, size = SHAKES[hash_name]
        return shake(msg).digest(size)
    return hashlib.new(FIXED_SIZE_HASHES[hash_name], msg).digest()
