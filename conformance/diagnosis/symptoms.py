"""What was seen of a failure, with no guess at why."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.text import plain
from curveproof.vectors.judging.flags import FLAGS

T = TypeVar("T")

# Addresses, process ids and the case's own values differ between two reports of one fault.
VARYING_NUMBER = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{8,}\b|(?<![:\w])\d+", re.IGNORECASE)
STDERR_LINES = 3
ALIASING_PREFIX = "aliasing:"  # of the error by which an adapter reports that fault


class Symptom(NamedTuple):
    """Failures with the same symptom are explained together."""

    kind: str  # an outcome, "aliasing", or "answer" for a wrong output or a refusal
    text: str = ""  # of the error, or how the process ended
    stderr: str = ""


def symptom_of(answer: Answer) -> Symptom:
    got = answer.got
    if isinstance(got, NoReply):
        last_lines = "\n".join(got.stderr.splitlines()[-STDERR_LINES:])
        text = got["error"] if got.cause == "crash" else ""
        return Symptom(got.cause, text, VARYING_NUMBER.sub("#", last_lines))
    if answer.outcome == "error" and str(got["error"]).startswith(ALIASING_PREFIX):
        return Symptom("aliasing")
    if answer.outcome == "error":
        return Symptom("error", VARYING_NUMBER.sub("#", str(got["error"])[:300]))
    if answer.outcome in ("wrong-output", "rejected"):
        # One slip in arithmetic gives a wrong result in one case, and fails a check in the next.
        return Symptom("answer")
    return Symptom(answer.outcome)


def grouped_by_symptom(failed: Sequence[Answer]) -> list[list[Answer]]:
    """The largest group comes first."""
    groups: dict[Symptom, list[Answer]] = {}
    for answer in failed:
        groups.setdefault(symptom_of(answer), []).append(answer)
    return sorted(groups.values(), key=len, reverse=True)


def describe_symptom(answer: Answer) -> str:
    got = answer.got
    if isinstance(got, NoReply):
        return f"No result: {got['error']}."
    match answer.outcome:
        case "error":
            return f"The implementation failed: {plain(str(got['error']), 300)}."
        case "bad-reply" if answer.action == "broke":
            return "A result needs exactly one of out, reject, skip and error."
        case "bad-reply":
            return "An output must be true, false or hex of whole bytes."
        case "rejected":
            return "A valid input is rejected."
        case "accepted":
            return "An invalid input is accepted."
    return answer.fault


def unexplained(answer: Answer, remark: str = "") -> Finding:
    """The plain facts. A crash, a hang and the like are their own cause."""
    sentences = [describe_symptom(answer)]
    if flags := [flag for flag in answer.case.flags if FLAGS[flag].verdict == "invalid"]:
        sentences.append(f"The input is invalid ({', '.join(flags)}), and must be rejected.")
    cause = "aliasing" if symptom_of(answer).kind == "aliasing" else str(answer.outcome)
    if cause in ("accepted", "rejected", "wrong-output"):
        cause = "unknown"
        sentences.append("The cause is unknown.")
    return Finding(cause, " ".join([*sentences, remark]).strip())


def spread(items: Sequence[T], number: int) -> list[T]:
    """At most `number` of the items, evenly spaced, with the first and the last."""
    if len(items) <= number:
        return list(items)
    if number < 2:
        return list(items[:number])
    return [items[index * (len(items) - 1) // (number - 1)] for index in range(number)]
