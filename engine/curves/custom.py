"""Reads and checks a user's own curve. It may not take the name or the OID of a curve of 1.0."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BaseModel, BeforeValidator, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves.fields import Field
from curveproof.engine.curves.parameters import COEFFICIENTS, Curve, Model
from curveproof.engine.curves.primes import small_factors
from curveproof.engine.curves.soundness import field_fault, group_faults, possible_cofactors
from curveproof.engine.errors import CurveproofError

MAX_FILE_BYTES = 2**20
MAX_NUMBER_BITS = 1024


class BadCurveError(CurveproofError):
    """Parameters that cannot be used."""


class UnsoundCurveError(BadCurveError):
    """Well-formed parameters that do not describe the group that they claim to."""


def _hex_number(value: object) -> int:
    """Reads hex digits, with any white space among them."""
    if isinstance(value, str):
        with suppress(ValueError):
            return int("".join(value.split()), 16)
    raise ValueError('expected a number in hex, such as "0x1f"')


def _number(value: object) -> int:
    number = value if type(value) is int else _hex_number(value)  # a bool is not a number here
    if number.bit_length() > MAX_NUMBER_BITS:
        raise ValueError(f"the number has more than {MAX_NUMBER_BITS} bits")
    return number


Number = Annotated[int, BeforeValidator(_number)]
Positive = Annotated[Number, pydantic.Field(gt=0)]
Parts = Annotated[
    list[Number],
    pydantic.Field(max_length=2),
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
]
# A name goes into ids, file names and C source.
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, max_length=64, pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$"
    ),
]
Oid = Annotated[
    str,
    StringConstraints(
        max_length=128, pattern=r"^([01]\.[1-3]?[0-9]|2\.(0|[1-9][0-9]*))(\.(0|[1-9][0-9]*))*$"
    ),
]


class _Field(BaseModel):
    p: Positive
    degree: Literal[1, 2] = 1


class _Generator(BaseModel):
    x: Parts
    y: Parts


class _Entry(BaseModel):
    """Any other key, such as `family`, is ignored: it would claim more than is checked here."""

    name: Name = "custom"
    aliases: Annotated[list[Name], pydantic.Field(max_length=32)] = []
    oid: Oid | None = None
    model: Model
    field: _Field
    a: Parts | None = None
    b: Parts | None = None
    d: Parts | None = None
    A: Parts | None = None
    B: Parts | None = None
    order: Positive
    cofactor: Positive | None = None
    generator: _Generator


def _element(field: Field, name: str, parts: list[int] | None) -> str | list[str]:
    """Checks a field element, and writes it as the catalogue does."""
    if not parts:
        raise BadCurveError(f"the curve lacks {name}")
    if len(parts) > field.degree:
        raise BadCurveError(f"{name} has two parts, but the field has degree 1")
    if any(abs(part) >= field.p for part in parts):
        raise BadCurveError(f"{name} is not below p")
    residues = [hex(part % field.p) for part in parts]
    if field.degree == 1:
        return residues[0]
    return residues if len(residues) == 2 else [*residues, hex(0)]


def _described(fault: ErrorDetails) -> str:
    """Which field is wrong and why, without the validator's own vocabulary."""
    field = ".".join(step for step in fault["loc"] if isinstance(step, str))
    match fault["type"]:
        case "value_error":
            cause = str(fault["ctx"]["error"])
        case "model_type":
            cause = "expected a JSON object"
        case "string_pattern_mismatch" if field == "oid":
            cause = 'expected numbers joined by dots, such as "1.3.132.0.10"'
        case "string_pattern_mismatch":
            cause = "expected an ASCII letter or digit, then letters, digits, '.', '_' or '-'"
        case _:
            cause = fault["msg"]
    return f"{field}: {cause}"


def _stated_curve(params: object) -> Curve:
    """Parses the parameters. Their form and the field are checked, but not yet the group."""
    if not isinstance(params, Mapping):
        raise BadCurveError("a curve must be a JSON object")
    try:
        entry = _Entry.model_validate(params)
    except ValidationError as error:
        faults = map(_described, error.errors()[:8])
        raise BadCurveError("; ".join(faults)) from None
    field = Field(entry.field.p, entry.field.degree)
    if fault := field_fault(field):
        raise UnsoundCurveError(fault)
    entry.B = entry.B or [1]
    cofactor = entry.cofactor or max(possible_cofactors(field, entry.order).start, 1)
    stated: dict[str, Any] = {"name": entry.name, "aliases": entry.aliases}
    if entry.oid:
        stated["oid"] = entry.oid
    stated["family"] = "custom"
    stated["model"] = entry.model.value
    stated["field"] = {"p": hex(field.p), "degree": field.degree}
    for letter in COEFFICIENTS[entry.model]:
        stated[letter] = _element(field, letter, getattr(entry, letter))
    stated["order"] = hex(entry.order)
    stated["cofactor"] = hex(cofactor)
    stated["generator"] = {
        "x": _element(field, "generator.x", entry.generator.x),
        "y": _element(field, "generator.y", entry.generator.y),
    }
    return Curve(stated)


def _group(curve: Curve) -> tuple[object, ...]:
    return curve.model, curve.field, curve.a, curve.b, curve.order, curve.cofactor, curve.generator


def _names(curve: Curve) -> set[str]:
    return {name.lower() for name in (curve.name, *curve.aliases)}


def checked_curve(params: object) -> Curve:
    """Checks the parameters, and returns them as a curve.

    If both the name and the numbers are those of a curve in the catalogue, it returns that one.
    A later addition must have its family too: without that, the user may have had the curve first.
    """
    curve = _stated_curve(params)
    stated_family = params.get("family") if isinstance(params, Mapping) else None
    same_group = [known for known in all_curves() if _group(known) == _group(curve)]
    for known in same_group:
        is_meant = not known.is_later_addition or stated_family == known.family
        if is_meant and curve.name.lower() in _names(known):
            return known
    faults = group_faults(curve)
    for known in all_curves():
        if known in same_group or known.is_later_addition:
            continue
        if taken := _names(curve) & _names(known):
            faults.append(f"the name {min(taken)} belongs to {known.name}, whose parameters differ")
        if curve.oid and curve.oid == known.oid:
            faults.append(f"the oid belongs to {known.name}, whose parameters differ")
    if faults:
        raise UnsoundCurveError(f"the curve {curve.name} is unsound: {'; '.join(faults)}")
    twist = small_factors(curve.twist_order)
    curve.params |= {
        "twist_order": hex(curve.twist_order),
        "twist_small_factors": [list(power) for power in twist.small],
        "twist_rest": hex(twist.rest),
        "twist_rest_is_prime": twist.rest_is_prime,
    }
    return curve


def _namesakes(own: Curve) -> list[Curve]:
    """The later additions to the catalogue that share a name with a user's curve."""
    later = (known for known in all_curves() if known.is_later_addition and known is not own)
    return [known for known in later if _names(known) & _names(own)]


def name_warnings(own: Curve) -> list[str]:
    return [
        f"{own.name} is your own curve here, although the catalogue now has {known.name}, with"
        f" {'the same' if _group(known) == _group(own) else 'other'} parameters"
        for known in _namesakes(own)
    ]


def with_own_curve(curves: Iterable[Curve], own: Curve) -> list[Curve]:
    """The curves, and the user's own, which takes the place of a catalogue curve of its name."""
    replaced = _namesakes(own)
    return [*(curve for curve in curves if curve not in replaced), own]


def _only_entry(document: Any) -> object:
    entries = document.get("curves", [document]) if isinstance(document, dict) else document
    if not isinstance(entries, list) or len(entries) != 1:
        raise BadCurveError("the file must hold exactly one curve")
    return entries[0]


def read_curve_file(path: Path) -> Curve:
    """One entry in the catalogue's shape: bare, or as `curveproof curves NAME --json` wraps it."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise BadCurveError(f"a curve file may have {MAX_FILE_BYTES} bytes at most")
        if not data.strip():
            raise BadCurveError("the file is empty")
        try:
            document = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise BadCurveError(f"not JSON: {error}") from None
        return checked_curve(_only_entry(document))
    except BadCurveError as error:
        raise type(error)(f"{path}: {error}") from None
