"""Compares an adapter's results with their cases."""

from collections.abc import Sequence

from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.protocol.messages import Message
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.documents import normal_hex
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import find_operation

KEYS = frozenset(("out", "reject", "skip", "error"))


def _keys(got: Message) -> list[str]:
    """Many encoders write the unused keys as null, or as an empty string beside the used one."""
    keys = [key for key, value in got.items() if key in KEYS and value is not None]
    return keys if len(keys) < 2 else [key for key in keys if got[key] != ""]


def _value(out: object) -> str | bool | None:
    try:
        return normal_hex(out) if isinstance(out, str) else True if out is True else None
    except ValueError:
        return None


def _first_look(case: Case, got: Message) -> Answer:
    match _keys(got):
        case ["out"] if got["out"] is not False:
            value = _value(got["out"])
            return Answer(case, got, "accepted", value, value is None or case.result == "invalid")
        case ["out"] | ["reject"]:
            return Answer(case, got, "rejected", failed=case.result == "valid")
        case ["out", "reject"] | ["reject", "out"] if got["out"] is False:
            return Answer(case, got, "rejected", failed=case.result == "valid")
        case ["skip"]:
            return Answer(case, got, "skipped")
    return Answer(case, got, "broke", failed=True)


def judge_suite(
    curve: Curve, op: str, cases: Sequence[Case], results: Sequence[Message | None]
) -> list[Answer]:
    """Cases without a result were never asked, and are left out."""
    pairs = zip(cases, results, strict=False)
    answers = [_first_look(case, got) for case, got in pairs if got is not None]
    values = [answer for answer in answers if answer.value is not None and not answer.failed]
    claims = [(answer.case, answer.value or "") for answer in values]
    for answer, fault in zip(values, find_operation(curve, op).review(curve, claims), strict=True):
        if fault:
            answer.failed, answer.fault = True, fault
    return answers
