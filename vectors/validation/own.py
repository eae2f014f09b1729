"""Reads our own vector files."""

from binascii import unhexlify
from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain
from operator import itemgetter
from typing import Any, Literal

from msgspec import Struct, field

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.custom import checked_curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.cases import (
    MAX_SCALAR_BYTES,
    has_wrong_digest,
    read_input,
    read_inputs,
)
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.operations import Operation, find_operation
from curveproof.vectors.validation.claims import BLOCK_SIZE, Block, Finding, Mismatch, Terms
from curveproof.vectors.validation.records import Text, parse_records


# The shapes of files.py. A test holds the two together.
class Case(Struct, kw_only=True):
    id: str
    comment: str = ""
    flags: tuple[str, ...] = ()
    result: Verdict
    inputs: dict[str, Text] = field(name="in", default_factory=dict)
    by_name: dict[str, Text] | None = field(name="inputs", default=None)  # files.py takes either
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


def _read_as_written(op: Operation, terms: Terms, cases: list[Case]) -> Block | None:
    """A column at a time, if all is bare hex of a usual length and nothing has to be hashed."""
    given = [case.inputs for case in cases]
    try:
        inputs = {name: list(map(unhexlify, map(itemgetter(name), given))) for name in op.inputs}
        outs = [unhexlify(out) if isinstance(out := case.out, str) else out for case in cases]
        others = [list(map(unhexlify, case.also)) if case.also else None for case in cases]
    except (KeyError, ValueError):
        return None
    if "hash" in inputs or max(map(len, chain(*inputs.values()))) > MAX_SCALAR_BYTES:
        return None
    return Block(terms, [c.id for c in cases], inputs, [c.result for c in cases], outs, others)


def _read_each(op: Operation, terms: Terms, cases: list[Case]) -> Iterator[Finding]:
    rows, outs, others = [], [], []
    for case in cases:
        case.inputs = case.inputs or case.by_name or {}
        try:
            rows.append(row := read_inputs(op, case.inputs))
            wrong_digest = has_wrong_digest(case.inputs, row)
            outs.append(read_input("out", case.out) if isinstance(case.out, str) else case.out)
            others.append([read_input("also", other) for other in case.also or ()])
        except BadDocumentError as error:
            raise type(error)(f"case {case.id[:200]!r}: {error}") from None
        if wrong_digest:
            found, expected = case.inputs["digest"], row["digest"].hex()
            yield Mismatch(id=case.id, field="digest", found=found, expected=expected)
    inputs = {name: [row[name] for row in rows] for name in op.inputs}
    yield Block(terms, [c.id for c in cases], inputs, [c.result for c in cases], outs, others)


def read(text: bytes | str) -> Iterator[Finding]:
    file = parse_records(VectorFile, text, "a vector file")
    curve, mismatches = _curve(file.curve)
    yield from mismatches
    op = find_operation(curve, file.op)
    terms = Terms(curve, op.judge, "out", parse_policy([file.policy]), ours=True)
    while cases := file.tests[:BLOCK_SIZE]:
        del file.tests[:BLOCK_SIZE]  # so that the next block takes over their memory
        block = _read_as_written(op, terms, cases)
        yield from [block] if block else _read_each(op, terms, cases)
