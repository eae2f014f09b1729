"""Exchanges whose keys are in DER, PEM or JWK, as Wycheproof and Rooterberg have them."""

from base64 import urlsafe_b64decode
from functools import cache
from typing import Any

from asn1crypto import core, pem

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.values import PRIVATE_KEY
from curveproof.vectors.formats.claims import Note, Unsupported
from curveproof.vectors.formats.outside.cases import Item, OutsideCase
from curveproof.vectors.formats.outside.names import UnsupportedError, curve_named
from curveproof.vectors.formats.outside.values import from_hex
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.operations import Operation

SHORT_COORDINATE = "its JWK drops a leading zero byte, which RFC 7518 §6.2.1 forbids"
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


@cache
def _known_algorithms() -> set[tuple[bytes, bytes]]:
    """The algorithm and parameters that a key on one of our curves can have."""
    oids = [der.oid(curve.oid) for curve in all_curves() if curve.oid]
    rfc_5480 = {(der.oid(der.EC_PUBLIC_KEY), oid) for oid in oids}
    rfc_8410 = {(oid, b"") for oid in oids}
    return rfc_5480 | rfc_8410


def _key_in_spki(curve: Curve, op: str, data: bytes) -> bytes:
    """The key in a SubjectPublicKeyInfo. Empty, and so invalid, if it is another curve's."""
    if op == "ecdh" and curve.oid and (key := der.plain_key(data, curve.oid, len(curve.generator))):
        return key
    try:
        info = der.read_public_key(data)
    except ValueError:
        raise UnsupportedError("the key is not DER") from None
    if info.write() != data or info.unused_bits:
        raise UnsupportedError("the key is not DER")
    if info.is_explicit:
        raise UnsupportedError("the key has explicit curve parameters")
    if (info.algorithm, info.parameters) not in _known_algorithms():
        raise UnsupportedError("the key names an algorithm or a curve that we do not have")
    named_curve = info.algorithm if op == "xdh" else info.parameters
    return info.key if curve.oid and named_curve == der.oid(curve.oid) else b""


def _key_in_pkcs8(op: str, data: bytes) -> bytes:
    """RFC 5958's privateKey holds RFC 8410's bare string, or RFC 5915's ECPrivateKey."""
    private_key = core.load(core.load(data)[2].native)
    key = (private_key if op == "xdh" else private_key[1]).native
    if not isinstance(key, bytes):
        raise TypeError("the private key is not an OCTET STRING")
    return key


def _jwk_member(key: Any, name: str) -> bytes:
    return urlsafe_b64decode(key[name] + "==")


def key_in_jwk(case: OutsideCase, key: Any, result: Verdict) -> tuple[bytes, list[Item]]:
    """The public key, and any note on it. Empty, and so invalid, if of another kind or curve."""
    curve = case.curve
    is_ec = curve.model is Model.WEIERSTRASS
    try:
        if key["kty"] != ("EC" if is_ec else "OKP") or curve_named(key["crv"]) is not curve:
            return b"", []
        if not is_ec:
            return _jwk_member(key, "x"), []
        x, y = _jwk_member(key, "x"), _jwk_member(key, "y")
    except MALFORMED:
        raise UnsupportedError("a key is not well-formed JWK") from None
    size = curve.field.size
    if len(x) == len(y) == size:
        return b"\4" + x + y, []
    if result == "invalid" or max(len(x), len(y)) > size:
        return b"", []
    padded = b"\4" + x.rjust(size, b"\0") + y.rjust(size, b"\0")
    return padded, [Note(id=case.id, text=SHORT_COORDINATE)]


def _contents(form: str, name: str, key: object) -> bytes:
    if form != "pem":
        return from_hex(name, key)
    _, _, contents = pem.unarmor(str(key).encode())
    return bytes(contents)


def _private_key(curve: Curve, op: str, form: str, key: object) -> bytes:
    if form == "jwk":
        private = _jwk_member(key, "d")
    elif form == "raw":
        private = from_hex("private", key)
    else:
        private = _key_in_pkcs8(op, _contents(form, "private in PKCS #8", key))
    if len(private) != curve.scalar_size:
        private = PRIVATE_KEY.from_text("private", private.hex())  # for its limit on the length
        if op == "ecdh":  # the key is a number, of any length
            private = private.lstrip(b"\0").rjust(curve.scalar_size, b"\0")
    return private


def exchange(
    case: OutsideCase,
    operation: Operation,
    private: tuple[str, object],
    public: tuple[str, object],
    shared: bytes | None,
    result: Verdict,
) -> list[Item]:
    """Each key comes after its form: "raw", "asn", "pem" or "jwk"."""
    curve, op = case.curve, operation.name
    form, key = public
    notes: list[Item] = []
    try:
        scalar = _private_key(curve, op, *private)
        if form == "jwk":
            data, notes = key_in_jwk(case, key, result)
        else:
            data = _contents(form, "public", key)
    except MALFORMED:
        raise UnsupportedError(f"a key is not well-formed {form.upper()}") from None

    items: list[Item] = []
    is_key_info = form in ("asn", "pem")
    if is_key_info and op == "ecdh" and curve.oid:
        # An implementation's parser can be asked about a key that we cannot unwrap.
        items.append(case.question("ecdh_spki", {"private": scalar, "public": data}, result))
    try:
        point = _key_in_spki(curve, op, data) if is_key_info else data
    except UnsupportedError as error:
        return [*items, Unsupported(id=case.id, reason=str(error))]
    inputs = {"private": scalar, "public": point}
    if not items and (point or form == "raw"):  # else its fault lies in the wrapping
        items.append(case.question(op, inputs, result))
    return [*notes, *items, case.output(operation.judge, inputs, "shared", shared, result)]
