"""Splits NIST CAVP's text into records: runs of NAME = VALUE lines, under [sections]."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from curveproof.vectors.encodings.documents import BadDocumentError, NotJsonError, PastLimitError

MAX_LINES = 2_000_000
MAX_LINE_CHARACTERS = 1 << 18
MAX_VALUES = 40  # in a record

# [P-256] or [P-256,SHA-256]
SECTION = re.compile(r"\[([A-Za-z][\w-]*+)(?:, *+([\w/-]++))?\]")
SECTION_LINE = re.compile(
    rb"(?<![^\r\n])[ \t]*+" + SECTION.pattern.encode() + rb"[ \t]*+(?![^\r\n])"
)
# Files of key agreement give each parameter set, such as [EA], a curve, and later use the set.
CURVE_OF_SET = re.compile(r"\[Curve selected: *+([\w-]++) *+\]")
SET_AND_HASH = re.compile(r"\[(E[A-E]) *+- *+([\w/-]++) *+\]")
PARAMETER_SETS = ("EA", "EB", "EC", "ED", "EE")
COUNTERS = ("COUNT", "N")
NOT_CAVP = "not CAVP's ECC CDH, KAS validity, KeyPair, PKV, SigGen or SigVer"


class Record(NamedTuple):
    """One case: the line at which it starts, its section's curve and hash, and its values."""

    line: int
    curve: str
    hash: str
    values: dict[str, str]


class _Sections:
    """The curve and the hash that the headings so far have set."""

    def __init__(self) -> None:
        self.curve = ""
        self.hash = ""
        self._curves_of_sets: dict[str, str] = {}

    def read(self, heading: str) -> None:
        if found := SECTION.fullmatch(heading):
            self.curve, self.hash = found[1], found[2] or ""
        elif (found := CURVE_OF_SET.fullmatch(heading)) and self.curve in PARAMETER_SETS:
            self._curves_of_sets[self.curve] = found[1]
        elif found := SET_AND_HASH.fullmatch(heading):
            self.curve, self.hash = self._curves_of_sets.get(found[1], found[1]), found[2]


def is_cavp(utf8: bytes) -> bool:
    return SECTION_LINE.search(utf8) is not None


def check_length(utf8: bytes) -> None:
    line_ends = utf8.count(b"\n") + utf8.count(b"\r") - utf8.count(b"\r\n")
    if line_ends > MAX_LINES:
        raise PastLimitError(f"the file has more than {MAX_LINES} lines, which is the limit")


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


def of_another_kind(record: Record) -> BadDocumentError:
    names = ", ".join(name[:20] for name in list(record.values)[:8])
    return BadDocumentError(
        f"{NOT_CAVP}: the case at line {record.line} is of another kind, with {names}"
    )


def records(utf8: bytes) -> Iterator[Record]:
    """A record ends at a blank line, a section, or a name that it already has."""
    sections = _Sections()
    record = None
    for number, line in _lines(utf8):
        if not line or line.startswith("["):
            if record:
                yield record
                record = None
            sections.read(line)
            continue
        name, equals, value = line.partition("=")
        name = name.rstrip()
        if not equals:
            raise BadDocumentError(f"line {number} is not NAME = VALUE; is the file truncated?")
        if name in COUNTERS:
            continue
        if record and name in record.values:
            yield record
            record = None
        record = record or Record(number, sections.curve, sections.hash, {})
        record.values[name] = value.lstrip()
        if len(record.values) > MAX_VALUES:
            raise of_another_kind(record)
    if record:
        yield record
