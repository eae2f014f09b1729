"""Reads NIST CAVP's files for ECC CDH, KAS validity, key pairs, PKV, SigGen and SigVer."""

import re
from collections.abc import Iterator
from functools import partial

from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import check_count
from curveproof.vectors.formats.outside.agreement import NO_MQV, Key, Secret, agreement
from curveproof.vectors.formats.outside.cases import (
    Item,
    OutsideCase,
    OutsideReader,
    hashed,
    read_case,
)
from curveproof.vectors.formats.outside.cavp_records import (
    NOT_CAVP,
    Record,
    check_length,
    of_another_kind,
    records,
)
from curveproof.vectors.formats.outside.names import UnsupportedError, curve_for, hash_named
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Inputs

# The names that a record of each kind has.
KINDS = [
    {"QCAVSx", "QCAVSy", "dIUT", "QIUTx", "QIUTy", "ZIUT"},  # ECC CDH
    {"d", "Qx", "Qy"},  # KeyPair
    {"Qx", "Qy", "Result"},  # PKV
    {"Msg", "Qx", "Qy", "R", "S"},  # SigGen, as a response
    {"Msg", "Qx", "Qy", "R", "S", "Result"},  # SigVer
    {"Msg", "d", "Qx", "Qy", "R", "S"},  # SigGen, with its key
    {"Msg", "d", "Qx", "Qy", "k", "R", "S"},  # SigGen, with its secrets
]
# A record of KAS has some of these keys, and other names that depend on the scheme.
KAS_IUT, KAS_TESTER = (
    [Key(f"d{kind}{party}", f"Q{kind}{party}x", f"Q{kind}{party}y") for kind in "es"]
    for party in ("IUT", "CAVS")
)
HEADER_BYTES = 2000
# In a file with this title, Msg is the digest.
COMPONENT_TITLE = re.compile(
    rb"(?i)(?<![^\r\n])#\W{0,20}Sig(?:Gen|Ver|nature Generation)[ _-]?Component"
)
# These faults lie in what is derived from Z, so the keys and Z itself are right.
FAULT_BEYOND_Z = re.compile(r"(?i)\b(?:DKM|OI|MACData|Tag) changed")


def _is_kas(record: Record) -> bool:
    return any(key.x in record.values for key in KAS_TESTER)


def _check_complete(record: Record) -> None:
    names = set(record.values)
    kinds = [names | {"Z", "Result"}] if _is_kas(record) else KINDS
    if names in kinds:
        return
    larger_kinds = [kind for kind in kinds if names < kind]
    if not larger_kinds:
        raise of_another_kind(record)
    missing = ", ".join(sorted(min(larger_kinds, key=len) - names))
    raise BadDocumentError(
        f"{NOT_CAVP}: the case at line {record.line} lacks {missing};"
        " is the file truncated, or a request without its answers?"
    )


def _verdict(record: Record) -> Verdict:
    letter = record.values.get("Result", "P")[:1].upper()
    if letter not in ("P", "F"):
        raise BadDocumentError("Result is neither P nor F")
    return "valid" if letter == "P" else "invalid"


def _key_agreement(case: OutsideCase, record: Record) -> list[Item]:
    values = Values(record.values)
    result = "valid" if FAULT_BEYOND_Z.search(values.text("Result")) else _verdict(record)
    check = partial(agreement, case, values, KAS_IUT, KAS_TESTER, result=result)
    if not values.has("CAVSHashZZ"):
        return check(Secret("Z"))
    # The hash is what a party is given. Z is only for reference, and is right if all else is.
    items = check(Secret("CAVSHashZZ", hash_named(record.hash)))
    return [*items, check(Secret("Z"))[-1]] if result == "valid" else items


class CavpReader(OutsideReader):
    def __init__(self, utf8: bytes) -> None:
        check_length(utf8)
        self._utf8 = utf8
        self.case_count = 0
        for record in records(utf8):
            _check_complete(record)
            self.case_count += 1
            check_count(self.case_count)
        self._is_prehashed = bool(COMPONENT_TITLE.search(utf8[:HEADER_BYTES]))
        self._is_mqv = bool(re.search(rb"(?i)(?:Full|OnePass) ?MQV", utf8[:HEADER_BYTES]))

    def _read(self) -> Iterator[Item]:
        for record in records(self._utf8):
            case_id = f"{record.curve[:40]} line {record.line}"
            read = partial(self._items, case_id, record)
            yield from read_case(case_id, f"the case at line {record.line}", read)

    def _message(self, record: Record) -> Inputs:
        msg = Values(record.values).data("Msg")
        if self._is_prehashed:
            return {"digest": msg}
        return hashed(hash_named(record.hash or "SHA-1"), msg)  # FIPS 186-2 had no other hash

    def _items(self, case_id: str, record: Record) -> list[Item]:
        curve, _ = curve_for(record.curve, "ecdsa_verify")
        case = OutsideCase(case_id, curve, record.values.get("Result", ""))
        values = Values(record.values)
        if _is_kas(record):
            if self._is_mqv:
                raise UnsupportedError(NO_MQV)
            return _key_agreement(case, record)
        if values.has("ZIUT"):
            iut, tester = Key("dIUT", "QIUTx", "QIUTy"), Key("dCAVS", "QCAVSx", "QCAVSy")
            return agreement(case, values, [iut], [tester], Secret("ZIUT"), "valid")
        if not values.has("Msg") and values.has("d"):
            return case.generated_key(values, "d", "Qx", "Qy")
        public = values.point("Qx", "Qy", curve)
        if not values.has("Msg"):
            return case.public_key(public, _verdict(record))
        message, sig = self._message(record), values.signature("R", "S", curve)
        claim, question = case.verification(public, message, sig, _verdict(record))
        key_pair = case.key_pair(values, "d", "Qx", "Qy") if values.has("d") else []
        if not values.has("k"):
            return [*key_pair, claim, question]
        return [*key_pair, *case.signing(values, message, "R", "S"), question]
