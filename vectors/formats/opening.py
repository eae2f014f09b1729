"""Finds the reader for a file, and the two files of an ACVP vector set."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from curveproof.vectors.encodings.documents import BadDocumentError, NotJsonError, PastLimitError
from curveproof.vectors.formats.claims import Reader
from curveproof.vectors.formats.json_parts import as_utf8
from curveproof.vectors.formats.outside.acvp import AcvpReader, lacks_answers
from curveproof.vectors.formats.outside.acvp_sets import VectorSet, joined, read_sets
from curveproof.vectors.formats.outside.cavp import CavpReader
from curveproof.vectors.formats.outside.cavp_records import is_cavp
from curveproof.vectors.formats.outside.rooterberg import RooterbergReader
from curveproof.vectors.formats.outside.wycheproof import WycheproofReader
from curveproof.vectors.formats.recognising import seems_to_be
from curveproof.vectors.formats.vector_file_reader import VectorFileReader

MAX_FILE_BYTES = 64 << 20
FORMATS_READ = "we read our own JSON, and Wycheproof's, CAVP's, ACVP's and Rooterberg's files"
# As NIST's samples name the two halves of a vector set.
OTHER_HALF = {"prompt.json": "expectedResults.json", "expectedResults.json": "prompt.json"}


def read_file(path: Path) -> bytes:
    """Reads no more of a huge file than shows that it is past the limit."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _has_member(utf8: bytes, name: str, value_start: str = "") -> bool:
    return re.search(rf'"{name}"\s*:\s*{value_start}'.encode(), utf8) is not None


def _is_acvp(utf8: bytes) -> bool:
    return bool(re.match(rb"\s*(\[\s*)?\{", utf8)) and _has_member(utf8, "tgId")


def _text(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES >> 20} MB"
        raise PastLimitError(f"the file is larger than {limit}, which is the limit")
    try:
        return as_utf8(data)
    except NotJsonError:
        raise _unreadable(data) from None


def _unreadable(data: bytes) -> NotJsonError:
    if not data.strip():
        return NotJsonError("not a vector file: it is empty")
    if what := seems_to_be(data):
        cause = f"seems to be {what}"
    elif "\N{REPLACEMENT CHARACTER}" in data[:100].decode(errors="replace")[:20]:
        cause = "is not text"
    else:
        cause = "is neither a JSON object nor NIST's CAVP text"
    return NotJsonError(f"not a vector file: it {cause} ({FORMATS_READ})")


def _open_object(utf8: bytes) -> Reader:
    if _has_member(utf8, "testGroups", r"\["):
        return WycheproofReader(utf8)
    if _has_member(utf8, "testType") and _has_member(utf8, "algorithm", r"\{"):
        return RooterbergReader(utf8)
    is_like_ours = _has_member(utf8, "tests", r"\[") or _has_member(utf8, "curve", r'\{\s*"name"')
    if not is_like_ours and (what := seems_to_be(utf8)):
        raise BadDocumentError(f"not a vector file: it seems to be {what} ({FORMATS_READ})")
    try:
        return VectorFileReader(utf8)
    except BadDocumentError as error:
        if _has_member(utf8, "format") or type(error) is not BadDocumentError:
            raise
        raise BadDocumentError(
            f"not a vector file: it is JSON with no `format` or `testGroups` ({FORMATS_READ})"
        ) from error


def open_file(data: bytes, other_half: bytes | None = None) -> Reader:
    """`other_half` is for an ACVP prompt and its results."""
    utf8 = _text(data)
    if other_half is not None:
        return AcvpReader(utf8, _text(other_half))
    if _is_acvp(utf8):
        return AcvpReader(utf8)
    if re.match(rb"\s*\{", utf8):
        return _open_object(utf8)
    if is_cavp(utf8):
        return CavpReader(utf8)
    raise _unreadable(utf8)


def _unpaired_sets(path: Path) -> list[VectorSet]:
    """A file's ACVP prompts that lack answers, and results that lack a prompt."""
    # What cannot be read is reported when it is opened. A pipe can be read only then.
    with suppress(OSError, BadDocumentError):
        if path.is_file() and _is_acvp(utf8 := _text(read_file(path))):
            sets = joined(read_sets(utf8))
            return [each for each in sets if not each.has_inputs or lacks_answers(each)]
    return []


def _belong_together(first: list[VectorSet], second: list[VectorSet]) -> bool:
    return any(a.is_answered_by(b) or b.is_answered_by(a) for a in first for b in second)


def with_other_halves(paths: Sequence[Path]) -> list[list[Path]]:
    """Each file, alone or with the other half of its ACVP vector set.

    That is another of the files, from the same folder if possible, or else its neighbour on disk.
    """
    halves = {path: sets for path in paths if (sets := _unpaired_sets(path))}
    groups = []
    for path in paths:
        fitting = [each for each in halves if _belong_together(halves.get(path, []), halves[each])]
        candidates = [each for each in fitting if each.parent == path.parent] or fitting
        if not candidates and path in halves and path.name in OTHER_HALF:
            candidates = list(filter(Path.is_file, [path.with_name(OTHER_HALF[path.name])]))
        # A prompt goes with each of its responses, so that none is left unchecked.
        pairs = [[path, other] for other in candidates]
        if path in halves and not halves[path][0].has_inputs:
            pairs = [pair[::-1] for pair in pairs[:1]]
        groups += [group for group in pairs or [[path]] if group not in groups]
    return groups
