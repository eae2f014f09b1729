"""Reads NIST CAVP's files for ECC CDH, key pairs, PKV, SigGen and SigVer."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import byte_length
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.documents import BadDocumentError, NotJsonError, PastLimitError
from curveproof.vectors.encodings.values import BYTES, PRIVATE_KEY
from curveproof.vectors.formats.claims import (
    Batch,
    Claim,
    Finding,
    Terms,
    Unsupported,
    batches_of,
    check_count,
)
from curveproof.vectors.formats.outside_names import UnsupportedError, curve_for, digest_for
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Judgement, Steps
from curveproof.vectors.judging.operands import read_private_key, read_weierstrass_key
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.operations import ecdh, ecdsa_verify
from curveproof.vectors.search.algebra import inverse

MAX_LINES = 2_000_000
MAX_LINE_CHARACTERS = 1 << 18

# [P-256] or [P-256,SHA-256]
SECTION = re.compile(r"\[([A-Za-z][\w-]*+)(?:, *+([\w/-]++))?\]")
SECTION_LINE = re.compile(
    rb"(?<![^\r\n])[ \t]*+" + SECTION.pattern.encode() + rb"[ \t]*+(?![^\r\n])"
)
# The names that a record of each kind has.
KINDS = [
    {"QCAVSx", "QCAVSy", "dIUT", "QIUTx", "QIUTy", "ZIUT"},  # ECC CDH
    {"d", "Qx", "Qy"},  # KeyPair
    {"Qx", "Qy", "Result"},  # PKV
    {"Msg", "Qx", "Qy", "R", "S"},  # SigGen, as a response
    {"Msg", "Qx", "Qy", "R", "S", "Result"},  # SigVer
    {"Msg", "d", "Qx", "Qy", "k", "R", "S"},  # SigGen, with its secrets
]
NAMES = set().union(*KINDS)
COUNTERS = ("COUNT", "N")
NOT_CAVP = "not CAVP's ECC CDH, KeyPair, PKV, SigGen or SigVer"


class Record(NamedTuple):
    """One case: the line at which it starts, its section's curve and hash, and its values."""

    line: int
    curve: str
    hash: str
    values: dict[str, str]

    @property
    def id(self) -> str:
        return f"{self.curve[:40]} line {self.line}"

    def number(self, name: str, size: int) -> bytes:
        """In `size` bytes, for NIST drops or adds leading zeros; in more if it does not fit."""
        digits = self.values[name].lower().removeprefix("0x")
        if len(digits) % 2:
            digits = "0" + digits
        number = int.from_bytes(BYTES.from_text(name, digits))
        return number.to_bytes(max(size, byte_length(number)))

    def scalar(self, name: str, curve: Curve) -> bytes:
        return PRIVATE_KEY.from_text("private", self.number(name, curve.scalar_size).hex())

    def point(self, name: str, curve: Curve) -> bytes:
        size = curve.field.size
        return b"\4" + self.number(f"{name}x", size) + self.number(f"{name}y", size)

    def verdict(self) -> Verdict:
        letter = self.values.get("Result", "P")[:1].upper()
        if letter not in ("P", "F"):
            raise BadDocumentError("Result is neither P nor F")
        return "valid" if letter == "P" else "invalid"


def is_cavp(utf8: bytes) -> bool:
    return SECTION_LINE.search(utf8) is not None


def _lines(utf8: bytes) -> Iterator[tuple[int, str]]:
    """Each line with its number, but for comments."""
    text = io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8")
    number = 0
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS} characters, which is the limit"
                raise PastLimitError(f"line {number} has more than {limit}")
            line = line.strip()
            if not line.startswith("#"):
                yield number, line
    except UnicodeDecodeError as error:
        raise NotJsonError(f"not a vector file: it is not text ({error.reason})") from None


def _complete(record: Record) -> Record:
    names = set(record.values)
    if names in KINDS:
        return record
    larger_kinds = [kind for kind in KINDS if names < kind]
    cause = "is of another kind"
    if larger_kinds:
        missing = min(larger_kinds, key=len) - names
        cause = f"lacks {', '.join(sorted(missing))}; is the file truncated?"
    raise BadDocumentError(f"{NOT_CAVP}: the case at line {record.line} {cause}")


def _records(utf8: bytes) -> Iterator[Record]:
    """A record ends at a blank line, a section, or a name that it already has."""
    curve, hash_name = "", ""
    record = None
    for number, line in _lines(utf8):
        if not line or line.startswith("["):
            if record:
                yield _complete(record)
                record = None
            if section := SECTION.fullmatch(line):
                curve, hash_name = section[1], section[2] or ""
            continue
        name, equals, value = line.partition("=")
        name = name.rstrip()
        if not equals:
            raise BadDocumentError(f"line {number} is not NAME = VALUE; is the file truncated?")
        if name in COUNTERS:
            continue
        if record and name in record.values:
            yield _complete(record)
            record = None
        record = record or Record(number, curve, hash_name, {})
        if name not in NAMES:
            raise BadDocumentError(f"{NOT_CAVP}: the case at line {record.line} is of another kind")
        record.values[name] = value.lstrip()
    if record:
        yield _complete(record)


# CAVP states some values that no operation of ours gives. These judges compute them.


def _public_coordinate(judgement: Judgement, private: bytes, which: bytes) -> Steps[bytes]:
    curve = judgement.curve
    point = yield mul_base(read_private_key(judgement, private))
    return curve.x_bytes(point) if which == b"x" else curve.y_bytes(point)


def _is_public_key(judgement: Judgement, public: bytes) -> Steps[bool]:
    yield from read_weierstrass_key(judgement, public, "key-outside-subgroup")
    return True


def _r_or_s(
    judgement: Judgement, private: bytes, k: bytes, digest: bytes, which: bytes
) -> Steps[bytes]:
    """Of the signature with the nonce k (SEC 1 §4.1.3)."""
    curve, n = judgement.curve, judgement.curve.order
    nonce = read_private_key(judgement, k)
    point = yield mul_base(nonce)
    r = int.from_bytes(curve.x_bytes(point)) % n
    e = leftmost_bits(curve, digest)
    s = inverse(nonce, n) * (e + r * int.from_bytes(private)) % n
    return (r if which == b"R" else s).to_bytes(curve.scalar_size)


def _key_pair_claims(record: Record, curve: Curve, private: str, public: str) -> Iterator[Claim]:
    for which in ("x", "y"):
        name = public + which
        inputs = {"private": record.scalar(private, curve), "which": which.encode()}
        stated = record.number(name, curve.field.size)
        yield Claim(record.id, Terms(curve, _public_coordinate, name), inputs, "valid", stated)


def _exchange_claim(record: Record, curve: Curve) -> Claim:
    inputs = {"private": record.scalar("dIUT", curve), "public": record.point("QCAVS", curve)}
    stated = record.number("ZIUT", curve.field.size)
    return Claim(record.id, Terms(curve, ecdh.judge_weierstrass, "ZIUT"), inputs, "valid", stated)


def _signing_claims(record: Record, curve: Curve, digest: bytes) -> Iterator[Claim]:
    secrets = {"private": record.scalar("d", curve), "k": record.scalar("k", curve)}
    for name in ("R", "S"):
        inputs = {**secrets, "digest": digest, "which": name.encode()}
        stated = record.number(name, curve.scalar_size)
        yield Claim(record.id, Terms(curve, _r_or_s, name), inputs, "valid", stated)


def _verification_claim(record: Record, curve: Curve, digest: bytes) -> Claim:
    sig = record.number("R", curve.scalar_size) + record.number("S", curve.scalar_size)
    inputs = {"public": record.point("Q", curve), "digest": digest, "sig": sig}
    return Claim(record.id, Terms(curve, ecdsa_verify.judge_digest), inputs, record.verdict())


def _claims(record: Record, is_prehashed: bool) -> list[Claim]:
    curve, _ = curve_for(record.curve, "ecdsa_verify")
    values = record.values
    if "ZIUT" in values:
        return [*_key_pair_claims(record, curve, "dIUT", "QIUT"), _exchange_claim(record, curve)]
    if "Msg" in values:
        msg = BYTES.from_text("Msg", values["Msg"])
        digest = msg if is_prehashed else digest_for(record.hash, msg)
        if "k" not in values:
            return [_verification_claim(record, curve, digest)]
        return [*_key_pair_claims(record, curve, "d", "Q"), *_signing_claims(record, curve, digest)]
    if "d" in values:
        return list(_key_pair_claims(record, curve, "d", "Q"))
    inputs = {"public": record.point("Q", curve)}
    return [Claim(record.id, Terms(curve, _is_public_key), inputs, record.verdict())]


class CavpReader:
    def __init__(self, utf8: bytes) -> None:
        line_ends = utf8.count(b"\n") + utf8.count(b"\r") - utf8.count(b"\r\n")
        if line_ends > MAX_LINES:
            raise PastLimitError(f"the file has more than {MAX_LINES} lines, which is the limit")
        self._utf8 = utf8
        self.case_count = 0
        for _ in _records(utf8):
            self.case_count += 1
            check_count(self.case_count)
        # In the files for signing as a component, Msg is the digest.
        self._is_prehashed = bool(re.search(rb"(?im)^#.{0,200}component", utf8[:2000]))

    def batches(self) -> Iterator[Batch]:
        return batches_of(self._read())

    def _read(self) -> Iterator[Claim | Finding]:
        for record in _records(self._utf8):
            try:
                yield from _claims(record, self._is_prehashed)
            except UnsupportedError as error:
                yield Unsupported(id=record.id, reason=str(error))
            except BadDocumentError as error:
                raise type(error)(f"the case at line {record.line}: {error}") from None
