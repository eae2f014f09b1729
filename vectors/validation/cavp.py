"""Reads NIST CAVP's files for ECC CDH, key pairs, PKV, SigGen and SigVer."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.cases import read_input
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Judgement, Steps
from curveproof.vectors.judging.operands import read_private_key, read_weierstrass_key
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.operations import ecdh, ecdsa_verify
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.validation.claims import Claim, Finding, Unsupported
from curveproof.vectors.validation.outside import UnsupportedError, curve_for, digest_for, padded

SECTION = re.compile(r"^[ \t]*\[([A-Za-z][\w-]*)(?:, *([\w/-]+))?\][ \t\r]*$", re.MULTILINE)
SHAPES = [
    {"QCAVSx", "QCAVSy", "dIUT", "QIUTx", "QIUTy", "ZIUT"},
    {"d", "Qx", "Qy"},
    {"Qx", "Qy", "Result"},
    {"Msg", "Qx", "Qy", "R", "S"},
    {"Msg", "Qx", "Qy", "R", "S", "Result"},
    {"Msg", "d", "Qx", "Qy", "k", "R", "S"},
]
COUNTERS = ("COUNT", "N")
_curve_for = lru_cache(maxsize=16)(curve_for)


class Record(NamedTuple):
    line: int
    curve: str
    hash: str
    values: dict[str, str]


def _records(text: str) -> Iterator[Record]:
    """A record ends at a blank line, a section, or a name that it already has."""
    section, record = ("", ""), None
    for number, line in enumerate([*map(str.strip, text.splitlines()), ""], 1):
        name, equals, value = (part.strip() for part in line.partition("="))
        if line.startswith("#"):
            continue
        if record and (not equals or line.startswith("[") or name in record.values):
            yield record
            record = None
        if line.startswith("["):
            section = (found[1], found[2] or "") if (found := SECTION.match(line)) else section
        elif line and not equals:
            raise BadDocumentError(f"line {number} is not NAME = VALUE; is the file truncated?")
        elif line and name not in COUNTERS:
            record = record or Record(number, *section, {})
            record.values[name] = value


def _coordinate(trial: Judgement, private: bytes, which: bytes) -> Steps[bytes]:
    point = yield mul_base(read_private_key(trial, private))
    return trial.curve.x_bytes(point) if which == b"x" else trial.curve.y_bytes(point)


def _public_key(trial: Judgement, public: bytes) -> Steps[bool]:
    yield from read_weierstrass_key(trial, public, "key-outside-subgroup")
    return True


def _half(trial: Judgement, private: bytes, k: bytes, digest: bytes, which: bytes) -> Steps[bytes]:
    """r or s, of the signature with this nonce."""
    curve, n, nonce = trial.curve, trial.curve.order, read_private_key(trial, k)
    r = int.from_bytes(curve.x_bytes((yield mul_base(nonce)))) % n
    s = inverse(nonce, n) * (leftmost_bits(curve, digest) + r * int.from_bytes(private)) % n
    return (r if which == b"R" else s).to_bytes(curve.scalar_size)


def _verdict(values: dict[str, str]) -> Verdict:
    if (letter := values.get("Result", "P")[:1].upper()) not in ("P", "F"):
        raise BadDocumentError("Result is neither P nor F")
    return "valid" if letter == "P" else "invalid"


def _claims(case_id: str, curve: Curve, record: Record, prehashed: bool) -> Iterator[Claim]:
    values, size = record.values, curve.field.size

    def number(name: str, width: int = curve.scalar_size) -> bytes:
        """NIST drops leading zeros, or adds some."""
        digits = values[name].lower().removeprefix("0x")
        data = read_input(name, digits.zfill(len(digits) + 1 & -2))
        return padded(int.from_bytes(data), width)

    def scalar(name: str) -> bytes:
        return read_input("private", number(name).hex())

    def point(name: str) -> bytes:
        return b"\4" + number(f"{name}x", size) + number(f"{name}y", size)

    for private, public in (("d", "Q"), ("dIUT", "QIUT")):
        for which in "xy" if private in values else "":
            inputs, name = {"private": scalar(private), "which": which.encode()}, public + which
            yield Claim(case_id, curve, _coordinate, inputs, "valid", number(name, size), name)
    if "ZIUT" in values:
        inputs, secret = {"private": scalar("dIUT"), "public": point("QCAVS")}, number("ZIUT", size)
        yield Claim(case_id, curve, ecdh.judge_weierstrass, inputs, "valid", secret, "ZIUT")
    elif "Msg" in values:
        msg = read_input("Msg", values["Msg"])
        digest = msg if prehashed else digest_for(record.hash, msg)
        for half in "RS" if "k" in values else "":
            inputs = {"private": scalar("d"), "k": scalar("k"), "digest": digest}
            inputs["which"] = half.encode()
            yield Claim(case_id, curve, _half, inputs, "valid", number(half), half)
        if "k" not in values:
            inputs = {"public": point("Q"), "digest": digest, "sig": number("R") + number("S")}
            yield Claim(case_id, curve, ecdsa_verify.judge_digest, inputs, _verdict(values))
    elif "Result" in values:
        yield Claim(case_id, curve, _public_key, {"public": point("Q")}, _verdict(values))


def read(text: str) -> Iterator[Finding]:
    # In the files for signing as a component, Msg is the digest.
    prehashed = bool(re.search(r"^#.{0,200}component", text[:2000], re.IGNORECASE | re.MULTILINE))
    for record in _records(text):
        case_id, names = f"{record.curve[:40]} line {record.line}", set(record.values)
        if names not in SHAPES:
            whole = [shape for shape in SHAPES if names < shape]
            lacks = ", ".join(sorted(min(whole, key=len) - names)) if whole else ""
            cause = f"lacks {lacks}; is the file truncated?" if whole else "is of another kind"
            raise BadDocumentError(
                f"not CAVP's ECC CDH, KeyPair, PKV, SigGen or SigVer: the case at line"
                f" {record.line} {cause}"
            )
        try:
            curve, _ = _curve_for(record.curve, "ecdsa_verify")
            yield from list(_claims(case_id, curve, record, prehashed))
        except UnsupportedError as error:
            yield Unsupported(id=case_id, reason=str(error))
        except BadDocumentError as error:
            raise type(error)(f"the case at line {record.line}: {error}") from None
