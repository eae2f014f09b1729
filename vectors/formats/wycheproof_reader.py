"""Reads Project Wycheproof's ECDH, XDH, ECDSA and EdDSA files."""

from base64 import urlsafe_b64decode
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, NamedTuple

from asn1crypto import core, pem
from msgspec import Raw, Struct, field

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.encodings.values import BYTES, PRIVATE_KEY
from curveproof.vectors.formats.claims import (
    Batch,
    Claim,
    Finding,
    Mismatch,
    Terms,
    Unsupported,
    batches_of,
    check_count,
)
from curveproof.vectors.formats.json_parts import (
    FEW,
    NULL,
    CaseOutline,
    Text,
    read_outline,
    read_part,
)
from curveproof.vectors.formats.outside_names import UnsupportedError, curve_for, digest_for
from curveproof.vectors.formats.wycheproof_writer import POLICY_LINE
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.policies import DEFAULT_POLICY, parse_policy
from curveproof.vectors.operations import ecdsa_verify

NOT_WYCHEPROOF = "not a Wycheproof file of ECDH, XDH, ECDSA or EdDSA tests"

Key = Text | dict[str, Any]
# For each type of group: the operation, and the form of the keys.
EXCHANGES = {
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
DAMAGED_KEY = {"InvalidAsn", "InvalidPem", "damaged-key-info"}  # Wycheproof's flags, and ours
BITCOIN = parse_policy(["bitcoin"])


class Test(Struct):
    id: int = field(name="tcId")
    result: Verdict
    flags: Annotated[tuple[str, ...], FEW] = ()
    public: Key | None = None
    private: Key | None = None
    shared: Text | None = None
    msg: Text | None = None
    sig: Text | None = None


class GroupOutline(Struct, gc=False):
    tests: tuple[CaseOutline, ...]


class Outline(Struct):
    groups: list[GroupOutline] = field(name="testGroups")


class RawFile(Struct):
    groups: list[Raw] = field(name="testGroups")
    count: Raw = field(default=NULL, name="numberOfTests")
    header: Raw = Raw(b"[]")


class RawGroup(Struct):
    type: Raw
    tests: list[Raw]
    curve: Raw = NULL
    key: Raw = field(default=NULL, name="publicKey")
    old_key: Raw = field(default=NULL, name="key")  # as the files before testvectors_v1 name it
    sha: Raw = Raw(b'""')


class Group(NamedTuple):
    """What a group's tests share."""

    type: str
    curve: str
    key: dict[str, Any] | None
    sha: str


def _read_group(raw: RawGroup, where: str) -> Group:
    curve = read_part(Any, raw.curve, f"{where}.curve")
    key = read_part(Any, raw.key, f"{where}.publicKey")
    key = key or read_part(Any, raw.old_key, f"{where}.key")
    return Group(
        type=read_part(str, raw.type, f"{where}.type"),
        curve=str(curve),
        key=key if isinstance(key, dict) else None,
        sha=read_part(str, raw.sha, f"{where}.sha"),
    )


def _hex(name: str, text: object) -> bytes:
    if not isinstance(text, str):
        raise BadDocumentError(f"{name} is missing, or is not text")
    return BYTES.from_text(name, text)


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


def _jwk_keys(curve: Curve, op: str, public: Any, private: Any) -> tuple[bytes, bytes]:
    """The public key is empty, and so invalid, if it is of another kind or curve."""

    def member(key: Any, name: str) -> bytes:
        return urlsafe_b64decode(key[name] + "==")

    if public["kty"] != private["kty"] or curve_for(public["crv"], op)[0] is not curve:
        point = b""
    elif op == "xdh":
        point = member(public, "x")
    else:
        point = b"\4" + member(public, "x") + member(public, "y")
    return point, member(private, "d")


def _unarmored(key: Key | None) -> bytes:
    _, _, contents = pem.unarmor(str(key).encode())
    return bytes(contents)


def _keys(curve: Curve, op: str, form: str, test: Test) -> tuple[bytes, bytes]:
    """The public and the private key, out of their wrapping."""
    try:
        if form == "raw":
            return _hex("public", test.public), _hex("private", test.private)
        if form == "jwk":
            return _jwk_keys(curve, op, test.public, test.private)
        if form == "pem":
            spki = _unarmored(test.public)
            private = _key_in_pkcs8(op, _unarmored(test.private))
        elif op == "xdh":
            spki = _hex("public", test.public)
            private = _key_in_pkcs8(op, _hex("private in PKCS #8", test.private))
        else:
            spki = _hex("public", test.public)
            private = _hex("private", test.private)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise UnsupportedError(f"a key is not well-formed {form.upper()}") from None
    return _key_in_spki(curve, op, spki), private


def _exchange(case_id: str, group: Group, test: Test) -> Claim:
    op, form = EXCHANGES[group.type]
    curve, operation = curve_for(group.curve, op)
    public, private = _keys(curve, op, form, test)
    if len(private) != curve.scalar_size:
        private = PRIVATE_KEY.from_text("private", private.hex())  # for its limit on the length
        if op == "ecdh":  # the key is a number, of any length
            private = private.lstrip(b"\0").rjust(curve.scalar_size, b"\0")
    shared = None if test.shared is None else BYTES.from_text("shared", test.shared)
    # Wycheproof damages keys' ASN.1 blindly, and lets a parser make of them what it will.
    is_damaged = test.result == "acceptable" and not DAMAGED_KEY.isdisjoint(test.flags)
    excuse = "the key's damaged ASN.1 holds no point" if is_damaged else ""
    terms = Terms(curve, operation.judge, "shared", excuse=excuse)
    return Claim(case_id, terms, {"private": private, "public": public}, test.result, shared)


def _signer(group: Group) -> dict[str, Any]:
    if group.key is None:
        raise BadDocumentError("its group has no publicKey")
    return group.key


def _eddsa(case_id: str, group: Group, test: Test) -> Claim:
    key = _signer(group)
    curve, operation = curve_for(str(key.get("curve")), "eddsa_verify")
    inputs = {
        "msg": _hex("msg", test.msg),
        "public": _hex("pk", key.get("pk")),
        "sig": _hex("sig", test.sig),
    }
    return Claim(case_id, Terms(curve, operation.judge), inputs, test.result)


def _ecdsa(case_id: str, group: Group, test: Test) -> Claim:
    key = _signer(group)
    curve, _ = curve_for(str(key.get("curve")), "ecdsa_verify")
    msg = _hex("msg", test.msg)
    inputs = {
        "public": _hex("uncompressed", key.get("uncompressed")),
        "sig": _hex("sig", test.sig),
        "digest": digest_for(group.sha, msg),
    }
    policy = BITCOIN if group.type == "EcdsaBitcoinVerify" else DEFAULT_POLICY
    return Claim(case_id, Terms(curve, ECDSA[group.type], policy=policy), inputs, test.result)


def _claim(case_id: str, group: Group, test: Test) -> Claim:
    if group.type in EXCHANGES:
        return _exchange(case_id, group, test)
    if group.type in ECDSA:
        return _ecdsa(case_id, group, test)
    if group.type == "EddsaVerify":
        return _eddsa(case_id, group, test)
    raise UnsupportedError(f"we have no operation for {group.type[:80]!r}")


def _wrong_coordinates(claim: Claim, group: Group) -> Iterator[Mismatch]:
    """An ECDSA key is stated twice: as a point, and as its two numbers."""
    curve, point = claim.terms.curve, claim.inputs["public"]
    for name, expected in (("wx", curve.x_bytes(point)), ("wy", curve.y_bytes(point))):
        stated = _signer(group).get(name)
        if stated and int.from_bytes(_hex(name, stated)) != int.from_bytes(expected):
            yield Mismatch(id=claim.id, field=name, found=stated, expected=expected.hex())


def _count_cases(utf8: bytes) -> int:
    groups = read_outline(Outline, utf8, NOT_WYCHEPROOF).groups
    check_count(len(groups), "groups")
    return sum(len(group.tests) for group in groups)


class WycheproofReader:
    def __init__(self, utf8: bytes) -> None:
        self.case_count = _count_cases(utf8)
        check_count(self.case_count)
        file = read_outline(RawFile, utf8, NOT_WYCHEPROOF)
        self._raw_groups = file.groups
        self._stated_count: int | None = read_part(int | None, file.count, "numberOfTests")  # type: ignore[arg-type]
        # A file that we wrote names its policy in the header.
        header = read_part(list[str], file.header, "header")
        names = [line.removeprefix(POLICY_LINE) for line in header if line.startswith(POLICY_LINE)]
        self._policy = parse_policy(names) if names else None

    def batches(self) -> Iterator[Batch]:
        return batches_of(self._read())

    def _read(self) -> Iterator[Claim | Finding]:
        stated, counted = self._stated_count, self.case_count
        if stated is not None and stated != counted:
            yield Mismatch(id="file", field="numberOfTests", found=stated, expected=counted)
        for group_index, part in enumerate(self._raw_groups):
            where = f"testGroups[{group_index}]"
            raw = read_outline(RawGroup, part, where)
            group = _read_group(raw, where)
            for index, raw_test in enumerate(raw.tests):
                test = read_part(Test, raw_test, f"{where}.tests[{index}]")
                yield from self._read_test(group, test, is_first=index == 0)

    def _read_test(self, group: Group, test: Test, is_first: bool) -> Iterator[Claim | Finding]:
        case_id = f"tcId {test.id}"
        try:
            claim = _claim(case_id, group, test)
            if self._policy:
                claim.terms = claim.terms._replace(policy=self._policy)
            yield claim
            if is_first and group.type in ECDSA:
                yield from _wrong_coordinates(claim, group)
        except UnsupportedError as error:
            yield Unsupported(id=case_id, reason=str(error))
        except BadDocumentError as error:
            raise type(error)(f"{case_id}: {error}") from None
