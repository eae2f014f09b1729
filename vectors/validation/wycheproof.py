"""Reads Project Wycheproof's ECDH, XDH, ECDSA and EdDSA files."""

from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from asn1crypto import core, pem
from msgspec import Struct, field

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.cases import read_input
from curveproof.vectors.formats.wycheproof import POLICY_LINE
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.policies import DEFAULT_POLICY, parse_policy
from curveproof.vectors.operations import ecdsa_verify
from curveproof.vectors.validation.claims import Claim, Finding, Mismatch, Unsupported
from curveproof.vectors.validation.outside import UnsupportedError, curve_for, digest_for
from curveproof.vectors.validation.records import Text, parse_records

Key = Text | dict[str, Any]
EXCHANGES = {  # the operation, and the form of the keys
    "EcdhEcpointTest": ("ecdh", "raw"),
    "EcdhTest": ("ecdh", "asn"),
    "EcdhPemTest": ("ecdh", "pem"),
    "EcdhWebcryptoTest": ("ecdh", "jwk"),
    "XdhComp": ("xdh", "raw"),
    "XdhAsnComp": ("xdh", "asn"),
    "XdhPemComp": ("xdh", "pem"),
    "XdhJwkComp": ("xdh", "jwk"),
}
ECDSA = {
    "EcdsaVerify": ecdsa_verify.judge_der_digest,
    "EcdsaBitcoinVerify": ecdsa_verify.judge_der_digest,
    "EcdsaP1363Verify": ecdsa_verify.judge_digest,
}
BITCOIN = parse_policy(["bitcoin"])
_curve_for = lru_cache(maxsize=16)(curve_for)


class Test(Struct):
    id: int = field(name="tcId")
    result: Verdict
    flags: tuple[str, ...] = ()
    public: Key | None = None
    private: Key | None = None
    shared: Text | None = None
    msg: Text | None = None
    sig: Text | None = None


class Group(Struct):
    type: str
    tests: list[Test]
    curve: Any = None
    new_key: Any = field(default=None, name="publicKey")
    old_key: Any = field(default=None, name="key")
    sha: str = ""

    @property
    def key(self) -> Any:
        return self.new_key or self.old_key


class File(Struct):
    groups: list[Group] = field(name="testGroups")
    count: int | None = field(default=None, name="numberOfTests")
    header: tuple[str, ...] = ()


def _hex(name: str, text: object) -> bytes:
    if not isinstance(text, str):
        raise BadDocumentError(f"{name} is missing, or is not text")
    return read_input(name, text)


@cache
def _known_keys() -> set[tuple[bytes, bytes]]:
    oids = [der.oid(curve.oid) for curve in all_curves() if curve.oid]
    return {pair for oid in oids for pair in ((der.oid(der.EC_PUBLIC_KEY), oid), (oid, b""))}


def _unwrapped(curve: Curve, op: str, data: bytes) -> bytes:
    """The key in a SubjectPublicKeyInfo; nothing, if it is another curve's."""
    if op == "ecdh" and curve.oid and (key := der.plain_key(data, curve.oid, len(curve.generator))):
        return key
    try:
        info = der.read_public_key(data)
    except ValueError:
        raise UnsupportedError("the key is not DER") from None
    if info.write() != data:
        raise UnsupportedError("the key is not DER")
    if info.is_explicit:
        raise UnsupportedError("the key has explicit curve parameters")
    if info[:2] not in _known_keys():
        raise UnsupportedError("the key names an algorithm or a curve that we do not have")
    ours = der.oid(curve.oid) if curve.oid else None
    return info.key if ours == (info.algorithm if op == "xdh" else info.parameters) else b""


def _pkcs8(op: str, data: bytes) -> bytes:
    inner = core.load(core.load(data)[2].native)
    private: bytes = (inner if op == "xdh" else inner[1]).native
    return private


def _jwk(curve: Curve, op: str, public: Any, private: Any) -> tuple[bytes, bytes]:
    def member(key: Any, name: str) -> bytes:
        return urlsafe_b64decode(key[name] + "==")

    if public["kty"] != private["kty"] or _curve_for(public["crv"], op)[0] is not curve:
        return b"", member(private, "d")
    x = member(public, "x")
    return (x if op == "xdh" else b"\4" + x + member(public, "y")), member(private, "d")


def _keys(curve: Curve, op: str, form: str, test: Test) -> tuple[bytes, bytes]:
    if form in ("raw", "asn"):
        public = _hex("public", test.public)
        private = _hex("key" if (op, form) == ("xdh", "asn") else "private", test.private)
    try:
        if form == "jwk":
            return _jwk(curve, op, test.public, test.private)
        if form == "pem":
            public, private = (pem.unarmor(str(k).encode())[2] for k in (test.public, test.private))
        if form == "pem" or (op, form) == ("xdh", "asn"):
            private = bytes(memoryview(_pkcs8(op, private)))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise UnsupportedError(f"a key is not well-formed {form.upper()}") from None
    return public if form == "raw" else _unwrapped(curve, op, public), private


def _exchange(case_id: str, group: Group, test: Test) -> Claim:
    op, form = EXCHANGES[group.type]
    curve, operation = _curve_for(str(group.curve), op)
    public, private = _keys(curve, op, form, test)
    if len(private) != curve.scalar_size:
        private = read_input("private", private.hex())
        if op == "ecdh":
            private = private.lstrip(b"\0").rjust(curve.scalar_size, b"\0")
    inputs = {"private": private, "public": public}
    shared = None if test.shared is None else read_input("shared", test.shared)
    claim = Claim(case_id, curve, operation.judge, inputs, test.result, shared, "shared")
    # Wycheproof damages keys' ASN.1 blindly, and lets a parser make of them what it will.
    if test.result == "acceptable" and "InvalidAsn" in test.flags:
        claim.excuse = "the key's damaged ASN.1 holds no point"
    return claim


def _signature(case_id: str, group: Group, test: Test) -> Claim:
    if not isinstance(group.key, dict):
        raise BadDocumentError("its group has no publicKey")
    edwards = group.type not in ECDSA
    op = "eddsa_verify" if edwards else "ecdsa_verify"
    curve, operation = _curve_for(str(group.key.get("curve")), op)
    msg, name = _hex("msg", test.msg), "pk" if edwards else "uncompressed"
    inputs = {"public": _hex(name, group.key.get(name)), "sig": _hex("sig", test.sig)}
    if edwards:
        return Claim(case_id, curve, operation.judge, {**inputs, "msg": msg}, test.result)
    inputs["digest"] = digest_for(group.sha, msg)
    policy = BITCOIN if group.type == "EcdsaBitcoinVerify" else DEFAULT_POLICY
    return Claim(case_id, curve, ECDSA[group.type], inputs, test.result, policy=policy)


READERS: dict[str, Callable[[str, Group, Test], Claim]] = {
    **dict.fromkeys(EXCHANGES, _exchange),
    **dict.fromkeys([*ECDSA, "EddsaVerify"], _signature),
}


def _coordinates(claim: Claim, group: Group) -> Iterator[Mismatch]:
    """An ECDSA key is stated twice."""
    for name, part in (("wx", claim.curve.x_bytes), ("wy", claim.curve.y_bytes)):
        stated, expected = group.key.get(name), part(claim.inputs["public"])
        if stated and _hex(name, stated).lstrip(b"\0") != expected.lstrip(b"\0"):
            yield Mismatch(id=claim.id, field=name, found=stated, expected=expected.hex())


def read(text: bytes | str) -> Iterator[Finding]:
    file = parse_records(File, text, "a Wycheproof file of ECDH, XDH, ECDSA or EdDSA tests")
    lines = [line.removeprefix(POLICY_LINE) for line in file.header if line.startswith(POLICY_LINE)]
    policy = parse_policy(lines)
    count = sum(len(group.tests) for group in file.groups)
    if file.count not in (None, count):
        yield Mismatch(id="file", field="numberOfTests", found=file.count, expected=count)
    for group in file.groups:
        for test in group.tests:
            case_id = f"tcId {test.id}"
            try:
                if group.type not in READERS:
                    raise UnsupportedError(f"we have no operation for {group.type[:80]!r}")
                claim = READERS[group.type](case_id, group, test)
                if lines:
                    claim.policy = policy
                yield claim
                if group.type in ECDSA and test is group.tests[0]:
                    yield from _coordinates(claim, group)
            except UnsupportedError as error:
                yield Unsupported(id=case_id, reason=str(error))
            except BadDocumentError as error:
                raise type(error)(f"{case_id}: {error}") from None
