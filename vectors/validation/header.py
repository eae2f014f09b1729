"""Checks what one of our files says outside its cases: the curve's parameters, and the notes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import COEFFICIENTS, Curve
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import Mismatch, Note
from curveproof.vectors.formats.vector_file_reader import VectorFileReader
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.release import RELEASE
from curveproof.vectors.validation.generators import as_in_miracl, miracl_explanation

# These tell of the catalogue or of a value's origin, and are no facts about the group.
DESCRIPTIVE = {
    *("name", "aliases", "ambiguous_names", "family", "generator_source", "p_expr"),
    *("isogenous_to", "isomorphic_to"),
}
# A user's curve has been checked itself. What remains is what we derive from it.
DERIVED = ("twist_order", "twist_small_factors", "twist_rest", "twist_rest_is_prime")
TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


def _hex_number(stated: Any, path: str) -> int:
    try:
        return int(stated, 16)
    except (TypeError, ValueError):
        raise BadDocumentError(f'{path}: expected a number in hex, such as "0x1f"') from None


def _is_same(stated: Any, known: Any, path: str) -> bool:
    """Whether a parameter has the known value. One of another type is an error that names it."""
    if isinstance(known, str) and known.startswith("0x"):
        return _hex_number(stated, path) == int(known, 16)
    if type(stated) is not type(known):
        raise BadDocumentError(f"{path}: expected {TYPE_NAMES[type(known)]}")
    if isinstance(known, list):
        if len(stated) != len(known):
            return False
        return all(_is_same(*pair, path) for pair in zip(stated, known, strict=True))
    if isinstance(known, dict):
        return _has_same_members(stated, known, path)
    return bool(stated == known)


def _has_same_members(stated: dict[str, Any], known: dict[str, Any], path: str) -> bool:
    stated = {"degree": 1} | stated  # a field's degree may be left out if it is 1
    keys = [key for key in known if key not in DESCRIPTIVE]
    for key in keys:
        if key not in stated:
            raise BadDocumentError(f"{path}.{key} is missing")
    return all(_is_same(stated[key], known[key], f"{path}.{key}") for key in keys)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _keys_to_compare(params: dict[str, Any], curve: Curve) -> list[str]:
    if curve.family == "custom":
        return [key for key in DERIVED if key in params]
    for key in ("model", "field", *COEFFICIENTS[curve.model], "order", "cofactor", "generator"):
        if key not in params:
            raise BadDocumentError(f"curve.{key} is missing")
    facts = {key for known in all_curves() for key in known.params} - DESCRIPTIVE
    return [key for key in params if key in facts]


def _wrong_parameters(params: dict[str, Any], curve: Curve) -> Iterator[Mismatch]:
    for key in _keys_to_compare(params, curve):
        stated, known = params[key], curve.params.get(key)
        if known is None:
            if stated is not None:
                yield Mismatch(id="curve", field=key, found=_shown(stated), expected=None)
        elif not _is_same(stated, known, f"curve.{key}"):
            yield Mismatch(id="curve", field=key, found=_shown(stated), expected=_shown(known))


def _words(text: str) -> list[str]:
    """An editor may have changed the quotation marks or the spaces."""
    return re.findall(r"\w+", text)


def _wrong_notes(notes: dict[str, str], release: str) -> Iterator[Mismatch]:
    """Another release may have other flags, or other words for them."""
    if release != RELEASE:
        return
    for flag, note in notes.items():
        meaning = FLAGS[flag].meaning if flag in FLAGS else None
        if meaning is None or _words(note) != _words(meaning):
            yield Mismatch(id="notes", field=flag[:80], found=note, expected=meaning)


def header_findings(file: VectorFileReader) -> Iterator[Mismatch | Note]:
    yield from _wrong_parameters(file.params, file.curve)
    theirs = as_in_miracl(file.curve)
    if theirs and _is_same(file.params["generator"], theirs.params["generator"], "curve.generator"):
        yield Note(id="curve", text=miracl_explanation(file.curve))
    yield from _wrong_notes(file.notes, file.release)
