"""Finds out whether an adapter reads its inputs in another form than the protocol gives them.

That is suspected when even ordinary cases fail. They are then sent again in each other form: if
one of those is answered rightly, the library works, and the adapter lacks a conversion.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.computation import Computation
from curveproof.conformance.diagnosis.evidence import Analysed, Evidence
from curveproof.conformance.diagnosis.triggers.values import USUAL_NAMES
from curveproof.conformance.diagnosis.wrong_forms import explain_form
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import (
    DER_SIGNATURE,
    POINT,
    PUBLIC_KEY_INFO,
    RAW_SIGNATURE,
    Digest,
    ValueType,
)

CASES_FOR_A_FORM = 5
# Gives a value of this type in another form, or None if the form does not apply to it.
Rewrite = Callable[[Curve, ValueType, bytes], bytes | None]


class OtherForm(NamedTuple):
    cause: str
    phrase: str  # finishes "The answers are right if the signature is sent ..."
    rewrite: Rewrite


def _reversed_numbers(curve: Curve, kind: ValueType, data: bytes) -> bytes | None:
    if kind in (DER_SIGNATURE, PUBLIC_KEY_INFO) or isinstance(kind, Digest):
        return None
    pieces = [number.data for number in kind.numbers(curve, data)]
    if not pieces:
        return None
    prefix = data.removesuffix(b"".join(pieces))
    return prefix + b"".join(piece[::-1] for piece in pieces)


def _as_der(curve: Curve, kind: ValueType, data: bytes) -> bytes | None:
    pair = RAW_SIGNATURE.read(curve, data) if kind is RAW_SIGNATURE else None
    return DER_SIGNATURE.write(curve, *pair) if pair else None


def _as_raw(curve: Curve, kind: ValueType, data: bytes) -> bytes | None:
    pair = DER_SIGNATURE.read(curve, data) if kind is DER_SIGNATURE else None
    return RAW_SIGNATURE.write(curve, *pair) if pair else None


def _without_prefix(curve: Curve, kind: ValueType, data: bytes) -> bytes | None:
    return data[1:] if kind is POINT and len(data) == 1 + 2 * curve.field.size else None


def _in_key_info(curve: Curve, kind: ValueType, data: bytes) -> bytes | None:
    return PUBLIC_KEY_INFO.wrap(curve, data) if kind is POINT and curve.oid else None


OTHER_FORMS = [
    OtherForm("input-form", "in DER, and not as r‖s", _as_der),
    OtherForm("input-form", "as r‖s, and not in DER", _as_raw),
    OtherForm("input-form", "as x‖y, without its prefix 04", _without_prefix),
    OtherForm("input-form", "inside a SubjectPublicKeyInfo", _in_key_info),
    OtherForm("byte-order", "with the bytes of each number reversed", _reversed_numbers),
]


def _guesses(evidence: Evidence, example: Computation) -> Iterator[tuple[OtherForm, list[str]]]:
    """Each form, with the inputs to which it is applied: all that it suits, and then each alone."""
    for form in OTHER_FORMS:
        names = [
            name
            for name, kind in evidence.operation.free_inputs.items()
            if form.rewrite(evidence.curve, kind, example.inputs[name])
        ]
        if names:
            yield form, names
        if len(names) > 1:
            yield from ((form, [name]) for name in names)


def _ask_in_form(
    evidence: Evidence, cases: Sequence[Analysed], form: OtherForm, names: list[str]
) -> list[Answer]:
    """The answers are judged by what is right for the cases as they were."""
    assert evidence.experiments
    rewritten = []
    for each in cases:
        inputs = dict(each.case.inputs)
        for name in names:
            kind, data = evidence.operation.inputs[name], each.computation.inputs[name]
            inputs[name] = (form.rewrite(evidence.curve, kind, data) or data).hex()
        rewritten.append(each.case.model_copy(update={"inputs": inputs}))
    results = [answer.got for answer in evidence.experiments.ask(rewritten)]
    return evidence.experiments.judge([each.case for each in cases], results)


def _is_right_value(evidence: Evidence, case: Analysed, answer: Answer) -> bool:
    """An adapter that misreads its inputs may well miswrite its output too."""
    if answer.action != "accepted" or not answer.failed:
        return answer.action == "accepted"
    if not (isinstance(answer.value, str) and isinstance(case.case.out, str)):
        return False
    right, got = bytes.fromhex(case.case.out), bytes.fromhex(answer.value)
    output = evidence.operation.output
    return any(explain_form(evidence.curve, output, right, got, case.computation.step))


def find_input_mistake(evidence: Evidence, ordinary: Sequence[Analysed]) -> Finding | None:
    """`ordinary` are valid cases with nothing special about them, all of which have failed."""
    cases = ordinary[:CASES_FOR_A_FORM]

    def works(some: Sequence[Analysed], form: OtherForm, names: list[str]) -> bool:
        answers = _ask_in_form(evidence, some, form, names)
        pairs = zip(some, answers, strict=False)
        return sum(_is_right_value(evidence, *pair) for pair in pairs) == len(some)

    for form, names in _guesses(evidence, cases[0].computation):
        if works(cases[:1], form, names) and works(cases[1:], form, names):
            labels = " and ".join(USUAL_NAMES.get(name, name) for name in names)
            verb = "is" if len(names) == 1 else "are"
            sentence = (
                f"The right value comes back if {labels} {verb} sent {form.phrase}:"
                f" in {len(cases)} of {len(cases)} ordinary cases, which all fail as they are."
            )
            return Finding(form.cause, sentence, confidence="confirmed", is_adapter_mistake=True)
    return None
