"""PyCryptodome's EdDSA with a context or a prehash."""

from importlib.metadata import version
from typing import Any

from Crypto.Hash import SHA512, SHAKE256
from Crypto.Signature import eddsa

from curveproof.conformance.stdio import Adapter, SkipError, by_name, start_clock

KEY_SIZES = {"edwards25519": 32, "edwards448": 57}


def sized(curve: str, key: bytes) -> bytes:
    if len(key) != KEY_SIZES[curve] and len(key) in KEY_SIZES.values():
        raise SkipError("the library tells the curve from the key's length")
    return key


def prehash(curve: str, msg: bytes) -> Any:
    return SHA512.new(msg) if curve == "edwards25519" else SHAKE256.new(msg)


def eddsa_sign_ctx(curve: str, private: bytes, msg: Any, context: bytes) -> bytes:
    signer = eddsa.new(eddsa.import_private_key(sized(curve, private)), "rfc8032", context)
    start_clock()
    return signer.sign(msg)


def eddsa_verify_ctx(curve: str, public: bytes, msg: Any, context: bytes, sig: bytes) -> bool:
    eddsa.new(eddsa.import_public_key(sized(curve, public)), "rfc8032", context).verify(msg, sig)
    return True


def eddsa_sign_ph(curve: str, private: bytes, msg: bytes, context: bytes, **_: bytes) -> bytes:
    return eddsa_sign_ctx(curve, private, prehash(curve, msg), context)


def eddsa_verify_ph(
    curve: str, public: bytes, msg: bytes, context: bytes, sig: bytes, **_: bytes
) -> bool:
    return eddsa_verify_ctx(curve, public, prehash(curve, msg), context, sig)


EDDSA = by_name(eddsa_sign_ctx, eddsa_verify_ctx, eddsa_sign_ph, eddsa_verify_ph)
ADAPTER = Adapter(
    "PyCryptodome", version("pycryptodome"), dict.fromkeys(KEY_SIZES, EDDSA), (ValueError,)
)

if __name__ == "__main__":
    ADAPTER.serve()
