"""libsecp256k1, through coincurve. It refuses a high s: check it with `--policy bitcoin`."""

from importlib.metadata import version

from coincurve import PrivateKey, PublicKey, PublicKeyXOnly
from coincurve.ecdsa import cdata_to_der, der_to_cdata, deserialize_compact, serialize_compact

from curveproof.conformance.stdio import Adapter, Function, SkipError, start_clock


def exactly(size: int, data: bytes) -> bytes:
    if len(data) != size:
        raise SkipError(f"libsecp256k1 takes a buffer of {size} bytes")
    return data


def total(*points: bytes) -> bytes:
    return PublicKey.combine_keys([PublicKey(point) for point in points]).format(compressed=False)


def mul(_: str, k: bytes, p: bytes) -> bytes:
    return PublicKey(p).multiply(k).format(compressed=False)


def verify_der(_: str, public: bytes, digest: bytes, sig: bytes, **message: object) -> bool:
    return PublicKey(public).verify(sig, exactly(32, digest), hasher=None)


def verify(curve: str, public: bytes, digest: bytes, sig: bytes, **message: object) -> bool:
    return verify_der(curve, public, digest, cdata_to_der(deserialize_compact(exactly(64, sig))))


def sign(_: str, private: bytes, digest: bytes, hash: str = "SHA-256", **message: object) -> bytes:
    if hash != "SHA-256":
        raise SkipError("its nonces always come from HMAC-SHA-256")
    key = PrivateKey(private)
    start_clock()
    der = key.sign(exactly(32, digest), hasher=None)
    return bytes(serialize_compact(der_to_cdata(der)))


def keygen(_: str) -> bytes:
    key = PrivateKey()
    return bytes(key.secret) + key.public_key.format(compressed=False)


def recover(_: str, digest: bytes, sig: bytes, recid: bytes) -> bytes:
    key = PublicKey.from_signature_and_message(sig + recid, exactly(32, digest), hasher=None)
    return key.format(compressed=False)


def schnorr_sign(_: str, private: bytes, msg: bytes, aux: bytes) -> bytes:
    key = PrivateKey(private)
    start_clock()
    return key.sign_schnorr(msg, exactly(32, aux))


def schnorr_verify(_: str, public: bytes, msg: bytes, sig: bytes) -> bool:
    return PublicKeyXOnly(exactly(32, public)).verify(sig, msg)


OPERATIONS: dict[str, Function] = {
    "decode": lambda _, p: PublicKey(p).format(compressed=False),
    "compress": lambda _, p: PublicKey(p).format(),
    "add": lambda _, p, q: total(p, q),
    "double": lambda _, p: total(p, p),
    "mul": mul,
    "mul_base": lambda _, k: PublicKey.from_secret(k).format(compressed=False),
    # Its own ecdh() hashes the secret, so x is taken from the product.
    "ecdh": lambda curve, private, public: mul(curve, private, public)[1:33],
    "ecdsa_verify": verify,
    "ecdsa_verify_der": verify_der,
    "ecdsa_verify_digest": verify,
    "ecdsa_sign": sign,
    "ecdsa_sign_digest": sign,
    "ecdsa_sign_any": sign,
    "keygen": keygen,
    "ecdsa_recover": recover,
    "schnorr_sign": schnorr_sign,
    "schnorr_verify": schnorr_verify,
}

ADAPTER = Adapter("coincurve", version("coincurve"), {"secp256k1": OPERATIONS}, (ValueError,))

if __name__ == "__main__":
    ADAPTER.serve()
