"""Reads what one of our own vector files claims.

The shapes here repeat those of vector_file.py, and a test holds the two together. Those are
pydantic's, because the published schema and the service's OpenAPI document are made from them.
These are msgspec's, because pydantic cannot leave a part of a file undecoded, which bounds the
memory here, and because its models would cost a third of the arithmetic.
"""

from binascii import unhexlify
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Raw, Struct, field

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.curves.custom import BadCurveError, checked_curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.encodings.terms import Concatenation
from curveproof.vectors.encodings.values import BYTES
from curveproof.vectors.formats.cases import read_inputs, wrongly_derived
from curveproof.vectors.formats.claims import (
    Batch,
    Block,
    Details,
    Finding,
    Mismatch,
    Question,
    Terms,
    check_count,
    in_batches,
    is_our_random_case,
    shortened,
)
from curveproof.vectors.formats.json_parts import (
    FEW,
    MAX_PART_BYTES,
    CaseOutline,
    Text,
    read_items,
    read_outline,
    read_part,
)
from curveproof.vectors.judging.flags import LATER_FLAGS, Verdict
from curveproof.vectors.judging.judgement import Columns, Output
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.operations import find_operation, operation_names

NOT_OURS = "not a vector file"

GivenInputs = Annotated[dict[str, str], FEW]  # each value's type has its own limit


class Case(Struct, kw_only=True):
    id: str
    comment: str = ""
    flags: Annotated[tuple[str, ...], FEW] = ()
    result: Verdict
    inputs: GivenInputs = field(name="in", default_factory=dict)
    by_name: GivenInputs | None = field(name="inputs", default=None)  # the model takes either key
    out: Text | bool | None = None
    also: Annotated[list[Text], FEW] | None = None


class Outline(Struct):
    format: Raw
    release: Raw
    op: Raw
    curve: Raw
    seed: Raw
    policy: Raw
    notes: Raw
    tests: list[CaseOutline]


class RawCases(Struct):
    tests: list[Raw]


def _find_or_check(params: dict[str, Any]) -> Curve:
    with suppress(NotFoundError):
        known = find_curve(str(params.get("name")))
        # A user's curve may have had the name before the catalogue did.
        if not known.is_later_addition or params.get("family") == known.family:
            return known
    try:
        return checked_curve(params)
    except BadCurveError as error:
        raise type(error)(f"curve: {error}") from None


class VectorFileReader:
    """`curve` is the catalogue's, or else the user's own once checked. `params` are as stated."""

    title = ""

    def __init__(self, utf8: bytes) -> None:
        outline = read_outline(Outline, utf8, NOT_OURS)
        self.case_count = len(outline.tests)
        check_count(self.case_count)
        read_part(Literal[1], outline.format, f"{NOT_OURS}: format")  # type: ignore[arg-type]
        self.release = read_part(str, outline.release, "release")
        self.seed = read_part(str, outline.seed, "seed")
        self.notes = read_part(dict[str, str], outline.notes, "notes")
        self.params = read_part(dict[str, Any], outline.curve, "curve")
        self.curve = _find_or_check(self.params)
        self.op = find_operation(self.curve, read_part(str, outline.op, "op"))
        self.policy = parse_policy([read_part(str, outline.policy, "policy")])
        self._raw_cases = read_outline(RawCases, utf8, NOT_OURS).tests

    def batches(self) -> Iterator[Batch]:
        return map(self._batch, self._case_lists())

    def questions(self) -> Iterator[Question]:
        for cases in self._case_lists():
            columns = self._read_each(cases, findings=[]).inputs
            for index, case in enumerate(cases):
                inputs = {name: column[index] for name, column in columns.items()}
                question = Question(case.id, self.curve, self.op.name, inputs, None, self.policy)
                question.comment = case.comment
                question.is_ordinary = is_our_random_case(case.id)
                yield question

    def _case_lists(self) -> Iterator[list[Case]]:
        lists = [its for its in self.op.inputs.values() if isinstance(its, Concatenation)]
        limit = MAX_PART_BYTES + sum(2 * its.max_size for its in lists)
        start = 0
        for parts in in_batches(self._raw_cases, len):
            yield read_items(Case, parts, "tests", start, limit)
            start += len(parts)

    def _batch(self, cases: list[Case]) -> Batch:
        findings: list[Finding] = list(self._foreign_ids(cases))
        block = self._read_plain_hex(cases) or self._read_each(cases, findings)
        return Batch([block], findings)

    def _foreign_ids(self, cases: list[Case]) -> Iterator[Mismatch]:
        """Ids that have our form, CURVE/OP/NAME, but name another curve or operation."""
        prefix = f"{self.curve.name}/{self.op.name}/"
        for case in cases:
            if case.id.startswith(prefix):
                continue
            match case.id.split("/", 2):
                case [curve, op, name] if op in operation_names():
                    is_ours = curve in (self.curve.name, *self.curve.aliases)
                    if not is_ours or op != self.op.name:
                        expected = shortened(prefix + name)
                        yield Mismatch(id=case.id, field="id", found=case.id, expected=expected)

    def _block(
        self, cases: list[Case], inputs: Columns, outs: list[Output], alsos: list[list[bytes]]
    ) -> Block:
        # The notes explain every flag that a file uses, so they show whether it knows a later one.
        unknown = LATER_FLAGS.get(self.op.name, frozenset()).difference(self.notes)
        return Block(
            Terms(self.curve, self.op.judge, "out", self.policy, optional_flags=unknown),
            ids=[case.id for case in cases],
            inputs=inputs,
            results=[case.result for case in cases],
            outs=outs,
            details=[Details(case.flags, also) for case, also in zip(cases, alsos, strict=True)],
        )

    def _read_plain_hex(self, cases: list[Case]) -> Block | None:
        """The quick way, a column at a time. None unless all is bare hex, as we write it."""
        names = list(self.op.inputs)
        if self.op.derived_inputs or any(its.is_text for its in self.op.inputs.values()):
            return None
        if any(len(case.inputs) != len(names) for case in cases):
            return None
        try:
            inputs = {name: [unhexlify(case.inputs[name]) for case in cases] for name in names}
            outs = [unhexlify(c.out) if isinstance(c.out, str) else c.out for c in cases]
            alsos = [list(map(unhexlify, case.also)) if case.also else [] for case in cases]
        except (KeyError, ValueError):
            return None
        if any(
            max(map(len, column)) > self.op.inputs[name].max_size for name, column in inputs.items()
        ):
            return None
        return self._block(cases, inputs, outs, alsos)

    def _read_each(self, cases: list[Case], findings: list[Finding]) -> Block:
        """Adds to `findings` the inputs that contradict the operation or one another."""
        rows, outs, alsos = [], [], []
        for case in cases:
            given = case.inputs or case.by_name or {}
            try:
                row = read_inputs(self.op, given)
                wrong_inputs = wrongly_derived(self.op, given, row)
                out = case.out
                outs.append(BYTES.from_text("out", out) if isinstance(out, str) else out)
                alsos.append([BYTES.from_text("also", other) for other in case.also or ()])
            except BadDocumentError as error:
                raise type(error)(f"case {case.id[:200]!r}: {error}") from None
            rows.append(row)
            for name in wrong_inputs:
                found, right = given[name], self.op.inputs[name].to_text(row[name])
                findings.append(Mismatch(id=case.id, field=name, found=found, expected=right))
            if not given.keys() <= row.keys():
                found, right = ", ".join(given), ", ".join(self.op.inputs)
                findings.append(Mismatch(id=case.id, field="in", found=found, expected=right))
        inputs = {name: [row[name] for row in rows] for name in self.op.inputs}
        return self._block(cases, inputs, outs, alsos)
