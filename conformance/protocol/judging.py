"""Compares an adapter's results with their cases."""

from collections.abc import Sequence
from contextlib import suppress

from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.protocol.messages import Message
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.documents import normal_hex
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import find_operation

KEYS = frozenset(("out", "reject", "skip", "error"))


def judge_suite(
    curve: Curve, op: str, cases: Sequence[Case], results: Sequence[Message | None]
) -> list[Answer]:
    """Cases without a result were never asked, and are left out."""
    pairs = zip(cases, results, strict=False)
    answers = [_judge_action(case, got) for case, got in pairs if got is not None]
    # Only the operation knows whether a value is right: a signature, for one, has many forms.
    with_values = [answer for answer in answers if answer.value is not None and not answer.failed]
    claims = [(answer.case, answer.value or "") for answer in with_values]
    faults = find_operation(curve, op).review(curve, claims)
    for answer, fault in zip(with_values, faults, strict=True):
        if fault:
            answer.failed = True
            answer.fault, answer.repeats, answer.evident_cause = fault
    return answers


def _judge_action(case: Case, got: Message) -> Answer:
    """Whether the case may be accepted or rejected, leaving the value aside."""
    keys = _keys_in_use(got)
    says_false = got.get("out") is False and keys <= {"out", "reject"}
    if says_false or keys == {"reject"}:
        return Answer(case, got, "rejected", failed=case.result == "valid")
    if keys == {"out"}:
        value = _value(got["out"])
        failed = value is None or case.result == "invalid"
        return Answer(case, got, "accepted", value, failed)
    if keys == {"skip"}:
        return Answer(case, got, "skipped")
    return Answer(case, got, "broke", failed=True)


def _keys_in_use(got: Message) -> set[str]:
    """Many encoders write the unused keys as null, or as an empty string beside the used one."""
    keys = {key for key, value in got.items() if key in KEYS and value is not None}
    if len(keys) > 1:
        return {key for key in keys if got[key] != ""}
    return keys


def _value(out: object) -> str | bool | None:
    """True, or normal hex, or None for anything else."""
    if out is True:
        return True
    if isinstance(out, str):
        with suppress(ValueError):
            return normal_hex(out)
    return None
