"""Reads Project Wycheproof's ECDH, XDH, ECDSA and EdDSA files."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, NamedTuple

from msgspec import Raw, Struct, field

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import Mismatch, check_count, is_our_random_case
from curveproof.vectors.formats.json_parts import (
    FEW,
    NULL,
    CaseOutline,
    Text,
    read_outline,
    read_part,
)
from curveproof.vectors.formats.outside.cases import (
    Item,
    OutsideCase,
    OutsideReader,
    hashed,
    read_case,
)
from curveproof.vectors.formats.outside.names import UnsupportedError, curve_for, hash_named
from curveproof.vectors.formats.outside.schemes import eddsa_case
from curveproof.vectors.formats.outside.values import from_hex
from curveproof.vectors.formats.outside.wrapped_keys import exchange
from curveproof.vectors.formats.wycheproof_writer import POLICY_LINE
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy, parse_policy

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
ECDSA = ("EcdsaVerify", "EcdsaBitcoinVerify", "EcdsaP1363Verify")
EDDSA = "EddsaVerify"
ORDINARY_FLAGS = [("Normal",), ("Ktv",), ("Valid",), ("ValidSignature",)]
BITCOIN = parse_policy(["bitcoin"])


class Test(Struct):
    id: int = field(name="tcId")
    result: Verdict
    comment: str | None = None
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
    algorithm: Text | None = None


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


def _signer(group: Group) -> dict[str, Any]:
    if group.key is None:
        raise BadDocumentError("its group has no publicKey")
    return group.key


def _case(case_id: str, curve: Curve, test: Test, policy: Policy) -> OutsideCase:
    comment = test.comment or ""
    if comment.startswith(f"{curve.name}/"):  # as in a file that we wrote
        is_ordinary = is_our_random_case(comment)
    else:
        is_ordinary = test.flags in ORDINARY_FLAGS
    if test.flags:
        comment += f" [{', '.join(test.flags)}]"
    return OutsideCase(case_id, curve, comment, policy, is_ordinary)


def _exchange(case_id: str, group: Group, test: Test, policy: Policy) -> list[Item]:
    op, form = EXCHANGES[group.type]
    curve, operation = curve_for(group.curve, op)
    private_form = "raw" if group.type == "EcdhTest" else form
    shared = None if test.shared is None else from_hex("shared", test.shared)
    case = _case(case_id, curve, test, policy)
    keys = (private_form, test.private), (form, test.public)
    return exchange(case, operation, *keys, shared, test.result)


def _eddsa(case_id: str, group: Group, test: Test, policy: Policy) -> list[Item]:
    key = _signer(group)
    curve, _ = curve_for(str(key.get("curve")), "eddsa_verify")
    case = _case(case_id, curve, test, policy)
    msg, sig = from_hex("msg", test.msg), from_hex("sig", test.sig)
    return eddsa_case(case, msg, sig, public=from_hex("pk", key.get("pk")), result=test.result)


def _wrong_coordinates(case: OutsideCase, key: dict[str, Any], point: bytes) -> Iterator[Mismatch]:
    """An ECDSA key is stated twice: as a point, and as its two numbers."""
    for name, expected in (("wx", case.curve.x_bytes(point)), ("wy", case.curve.y_bytes(point))):
        stated = key.get(name)
        if stated and int.from_bytes(from_hex(name, stated)) != int.from_bytes(expected):
            yield Mismatch(id=case.id, field=name, found=stated, expected=expected.hex())


def _ecdsa(case_id: str, group: Group, test: Test, policy: Policy, is_first: bool) -> list[Item]:
    key = _signer(group)
    curve, _ = curve_for(str(key.get("curve")), "ecdsa_verify")
    case = _case(case_id, curve, test, policy)
    public, sig = from_hex("uncompressed", key.get("uncompressed")), from_hex("sig", test.sig)
    message = hashed(hash_named(group.sha), from_hex("msg", test.msg))
    items = case.verification(public, message, sig, test.result, group.type != "EcdsaP1363Verify")
    return [*items, *_wrong_coordinates(case, key, public)] if is_first else items


def _count_cases(utf8: bytes) -> int:
    outline = read_outline(Outline, utf8, NOT_WYCHEPROOF)
    if outline.algorithm and outline.algorithm.upper() not in ("ECDH", "XDH", "ECDSA", "EDDSA"):
        raise BadDocumentError(f"{NOT_WYCHEPROOF}: it tests {outline.algorithm[:80]!r}")
    check_count(len(outline.groups), "groups")
    return sum(len(group.tests) for group in outline.groups)


class WycheproofReader(OutsideReader):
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

    def _read(self) -> Iterator[Item]:
        stated, counted = self._stated_count, self.case_count
        if stated is not None and stated != counted:
            yield Mismatch(id="file", field="numberOfTests", found=stated, expected=counted)
        for group_index, part in enumerate(self._raw_groups):
            where = f"testGroups[{group_index}]"
            raw = read_outline(RawGroup, part, where)
            group = _read_group(raw, where)
            for index, raw_test in enumerate(raw.tests):
                test = read_part(Test, raw_test, f"{where}.tests[{index}]")
                case_id = f"tcId {test.id}"
                read = partial(self._items, case_id, group, test, is_first=index == 0)
                yield from read_case(case_id, case_id, read)

    def _items(self, case_id: str, group: Group, test: Test, is_first: bool) -> list[Item]:
        policy = self._policy or (BITCOIN if group.type == "EcdsaBitcoinVerify" else DEFAULT_POLICY)
        if group.type in EXCHANGES:
            return _exchange(case_id, group, test, policy)
        if group.type in ECDSA:
            return _ecdsa(case_id, group, test, policy, is_first)
        if group.type == EDDSA:
            return _eddsa(case_id, group, test, policy)
        raise UnsupportedError(f"we have no operation for {group.type[:80]!r}")
