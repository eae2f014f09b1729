"""What the readers of other people's files share."""

import hashlib

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.engine.fields import byte_length
from curveproof.vectors.encodings.digests import HASHES
from curveproof.vectors.operations import Operation, operations_on

# Beyond the contract's. RFC 8692 sets the lengths of SHAKE's output.
OTHER_HASHES = {"SHA3-224": "sha3_224", "SHA3-384": "sha3_384"}
OTHER_HASHES |= {f"SHA-512{cut}{n}": f"sha512_{n}" for n in (224, 256) for cut in ("", "/")}
SHAKES = {"SHAKE128": (hashlib.shake_128, 32), "SHAKE256": (hashlib.shake_256, 64)}
JOSE_NAMES = {"P-256K": "secp256k1"}


class UnsupportedError(Exception):
    """We cannot judge this case. The argument says why."""


def curve_for(name: str, op: str) -> tuple[Curve, Operation]:
    try:
        curve = find_curve(JOSE_NAMES.get(name, name))
    except NotFoundError:
        binary = name.startswith(("sect", "c2", "B-", "K-"))
        kind = "a binary curve" if binary else "not in the catalogue"
        raise UnsupportedError(f"{name[:80]!r} is {kind}") from None
    if not (operation := operations_on(curve).get(op)):
        raise UnsupportedError(f"{op} does not apply to {curve.name}")
    return curve, operation


def digest_for(hash_name: str, msg: bytes) -> bytes:
    if hash_name in SHAKES:
        shake, size = SHAKES[hash_name]
        return shake(msg).digest(size)
    if not (name := (HASHES | OTHER_HASHES).get(hash_name)):
        raise UnsupportedError(f"the hash {hash_name[:80]!r} is unknown")
    return hashlib.new(name, msg).digest()


def padded(number: int, size: int) -> bytes:
    """Longer than `size` if it does not fit, which the judges then find malformed."""
    return number.to_bytes(max(size, byte_length(number)))
