"""Reads our own vector files."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any, Literal

from msgspec import Struct, field

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.custom import checked_curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.cases import has_wrong_digest, read_input, read_inputs
from curveproof.vectors.documents import BadDocumentError
from curveproof.vectors.flags import Verdict
from curveproof.vectors.operations import find_operation
from curveproof.vectors.policies import parse_policy
from curveproof.vectors.validation.claims import Claim, Finding, Mismatch
from curveproof.vectors.validation.records import Text, parse_records


# The shapes of files.py. A test holds the two together.
class Case(Struct, kw_only=True):
    id: str
    comment: str = ""
    flags: tuple[str, ...] = ()
    result: Verdict
    inputs: dict[str, Text] = field(name="in")
    out: Text | bool | None = None
    also: list[Text] | None = None


class VectorFile(Struct):
    format: Literal[1]
    release: str
    op: str
    curve: dict[str, Any]
    seed: str
    policy: str
    notes: dict[str, str]
    tests: list[Case]


def _curve(params: dict[str, Any]) -> tuple[Curve, list[Mismatch]]:
    """A catalogue curve's parameters are compared with ours; a user's own are checked."""
    try:
        known = find_curve(str(params.get("name")))
    except NotFoundError:
        return checked_curve(params), []
    try:
        stated = Curve(params)
    except (KeyError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise BadDocumentError(f"the file's curve is incomplete or malformed: {error!r}") from error
    return known, [
        Mismatch(id="curve", field=name, found=_shown(found), expected=_shown(expected))
        for name in ("model", "field", "a", "b", "order", "cofactor", "generator")
        if (found := getattr(stated, name)) != (expected := getattr(known, name))
    ]


def _shown(value: Any) -> str:
    if isinstance(value, int | bytes):
        return hex(value) if isinstance(value, int) else value.hex()
    return value if isinstance(value, str) else " ".join(map(_shown, astuple(value)))


def read(text: str) -> Iterator[Finding]:
    file = parse_records(VectorFile, text, "a vector file")
    curve, mismatches = _curve(file.curve)
    yield from mismatches
    op, policy = find_operation(curve, file.op), parse_policy([file.policy])
    judge = op.judge
    for case in file.tests:
        try:
            inputs = read_inputs(op, case.inputs)
            wrong_digest = "digest" in inputs and has_wrong_digest(case.inputs, inputs)
            out = read_input("out", case.out) if isinstance(case.out, str) else case.out
            also = [read_input("also", other) for other in case.also] if case.also else None
        except BadDocumentError as error:
            raise type(error)(f"case {case.id[:200]!r}: {error}") from None
        if wrong_digest:
            found, expected = case.inputs["digest"], inputs["digest"].hex()
            yield Mismatch(id=case.id, field="digest", found=found, expected=expected)
        yield Claim(case.id, curve, judge, inputs, case.result, out, "out", also, policy, True)
