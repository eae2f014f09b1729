"""Recomputes every case of a vector file: ours, Wycheproof's or NIST's."""

import json
import re

from curveproof.vectors.encodings.documents import NotJsonError, PastLimitError, text_of
from curveproof.vectors.generation.garbage_collector import collector_paused
from curveproof.vectors.validation import cavp, own, wycheproof
from curveproof.vectors.validation.claims import Mismatch, Unsupported, Validation, check

__all__ = ["MAX_FILE_BYTES", "Mismatch", "Unsupported", "Validation", "validate"]

MAX_FILE_BYTES = 64 << 20
WHAT = "a vector file"


@collector_paused()
def validate(data: bytes) -> Validation:
    if len(data) > MAX_FILE_BYTES:
        raise PastLimitError(
            f"the file is larger than {MAX_FILE_BYTES >> 20} MB, which is the limit"
        )
    # As text, a file with one "≥" in it would take several times the memory.
    utf8 = data if json.detect_encoding(data) == "utf-8" else text_of(data, WHAT).encode()
    if re.match(rb"\s*\{", utf8):
        theirs = b'"testGroups"' in utf8 and re.search(rb'"testGroups"\s*:', utf8)
        return check((wycheproof if theirs else own).read(utf8))
    text = text_of(data, WHAT)
    if cavp.SECTION.search(text):
        return check(cavp.read(text))
    cause = "neither a JSON object nor NIST's CAVP text" if text.strip() else "empty"
    raise NotJsonError(f"not {WHAT}: it is {cause}")
