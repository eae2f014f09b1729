"""Names the cause of each failure, from the values that came back and from which cases fail."""

from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis.acceptance import explain_acceptance
from curveproof.conformance.diagnosis.anatomy import Work, dissect
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.patterns import explain_pattern
from curveproof.conformance.diagnosis.signatures import explain_signature
from curveproof.conformance.diagnosis.traits import (
    RECODING,
    REFUSALS,
    computed_traits,
    stated_traits,
    tail,
)
from curveproof.conformance.diagnosis.values import explain_value
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.text import plain
from curveproof.engine.curves import Curve
from curveproof.vectors.judging.flags import FLAGS

# Trying every mistake costs about a millisecond a value, so it stops after this many in vain.
FRUITLESS_VALUES = 100
MOST = 0.9
SELF_EVIDENT = ("unreduced-output", "leading-zero", "output-form")


def _symptom(answer: Answer) -> Finding:
    if isinstance(got := answer.got, NoReply):
        return Finding(got.cause, f"No result: {got['error']}.")
    if answer.action == "broke":
        if got.get("error") is not None:
            return Finding("error", f"The implementation failed: {plain(str(got['error']), 300)}.")
        return Finding("bad-reply", "A result needs exactly one of out, reject, skip and error.")
    if answer.action == "rejected":
        return Finding("unknown", "A valid input is rejected, for an unknown reason.")
    if answer.value is None:
        return Finding("bad-reply", "An output must be true, false or hex of whole bytes.")
    return Finding("unknown", f"{answer.fault} The cause is unknown.".strip())


def _is_telling(curve: Curve, answer: Answer, work: Work) -> bool:
    """Many mistakes give a point of small order, or the input back; that alone proves nothing."""
    few_values = {"small-order", "infinity-input", "infinity-result", "zero-secret"}
    echo = work.scalars and any(curve.x_bytes(p) == curve.x_bytes(work.result) for p in work.points)
    varied = len(set(str(answer.value))) > 4
    return varied and not echo and not few_values.intersection(answer.case.flags)


def _by_value(curve: Curve, op: str, wrong: Sequence[Answer]) -> dict[str, Finding]:
    matches: dict[str, list[Finding]] = {}
    support: Counter[str] = Counter()
    for answer, work in zip(wrong, dissect(curve, op, [a.case for a in wrong]), strict=True):
        got, found = bytes.fromhex(str(answer.value)), []
        if isinstance(answer.case.out, str):
            found = explain_value(curve, op, answer.case, got, work)
        if not found and op.startswith("ecdsa_sign"):
            found = list(filter(None, [explain_signature(curve, op, answer, got)]))
        matches[answer.case.id] = found
        telling = _is_telling(curve, answer, work)
        support.update({f.cause for f in found if telling or f.cause in SELF_EVIDENT})
        if len(matches) > FRUITLESS_VALUES and not support:
            break
    # Where two mistakes give the same value, the one that explains more of the others wins.
    best = {c: max(found, key=lambda f: support[f.cause]) for c, found in matches.items() if found}
    return {case: finding for case, finding in best.items() if support[finding.cause]}


def _by_pattern(curve: Curve, op: str, answers: Sequence[Answer]) -> dict[str, Finding]:
    """`answers` are passes and unexplained failures that can be compared with each other."""
    failed = {answer.case.id for answer in answers if answer.failed}
    if not failed or len(failed) > MOST * len(answers):
        return {}
    cases = [answer.case for answer in answers]
    works: list[Work] = dissect(curve, op, cases)
    traits = {
        case.id: {*stated_traits(case), *computed_traits(curve, op, case, work)}
        for case, work in zip(cases, works, strict=True)
    }
    # A scalar that doubles an addition does so in whichever family it turns up.
    made = [(c, w) for c, w in zip(cases, works, strict=True) if len(w.scalars) == 1]
    exceptional = {work.scalars for case, work in made if RECODING in traits[case.id]}
    for case, work in made:
        if work.scalars in exceptional:
            # n - 2 is near the end of the range, but what it is known for is the doubling.
            near_n = curve.order // 2 < work.scalars[0] < curve.order - 1
            kept = {t for t in traits[case.id] if not (near_n and t.cause == "scalar-edge")}
            traits[case.id] = kept | {RECODING}
    if any(answer.failed and answer.action != "rejected" for answer in answers):
        traits = {case: its - REFUSALS for case, its in traits.items()}
    # A fault that random inputs meet is not one of the rare kinds at which families aim.
    if any(answer.failed and tail(answer.case).startswith("random/") for answer in answers):
        traits = {case: {t for t in its if not t.aimed} for case, its in traits.items()}
    return explain_pattern(traits, failed)


def _of_invalid(curve: Curve, op: str, answers: Sequence[Answer]) -> dict[str, Finding]:
    invalid = [a for a in answers if a.case.result == "invalid"]
    findings = explain_acceptance(
        curve, op, [a for a in invalid if a.value is not None or not a.failed]
    )
    # A false signature gets through for a reason that only the pattern can give.
    false = [a for a in invalid if "false-signature" in a.case.flags]
    return findings | _by_pattern(curve, op, false)


def _of_valid(curve: Curve, op: str, answers: Sequence[Answer]) -> dict[str, Finding]:
    # Refusing an acceptable case says nothing about what would have been computed.
    tried = [
        a for a in answers if a.case.result != "invalid" and (a.failed or a.action == "accepted")
    ]
    if len(tried) > 1 and all(answer.action == "rejected" for answer in tried):
        if any(tail(answer.case).startswith("random/") for answer in tried):
            sentence = "Every valid input is refused: look at how the adapter passes them on."
            return {a.case.id: Finding("refuses-everything", sentence) for a in tried}
        return {}
    findings = _by_value(curve, op, [a for a in tried if a.failed and isinstance(a.value, str)])
    return findings | _by_pattern(curve, op, [a for a in tried if a.case.id not in findings])


def _with_symptom(answer: Answer, finding: Finding | None) -> Finding:
    symptom = _symptom(answer)
    if finding is None:
        flags = [flag for flag in answer.case.flags if FLAGS[flag].verdict == "invalid"]
        hint = f" The input is invalid ({', '.join(flags)}), and must be rejected." if flags else ""
        return symptom._replace(sentence=symptom.sentence + hint)
    if symptom.cause == "unknown":
        return finding
    # An exception is how some languages divide by zero, but a crash is a fault of its own.
    cause = finding.cause if symptom.cause == "error" else symptom.cause
    return Finding(cause, f"{symptom.sentence} {finding.sentence}")


def diagnose(curve: Curve, op: str, answers: Sequence[Answer]) -> list[Finding]:
    """One finding for each answer that failed."""
    asked = [answer for answer in answers if answer.action != "skipped"]
    findings = _of_invalid(curve, op, asked) | _of_valid(curve, op, asked)
    failed = [answer for answer in answers if answer.failed]
    named = [_with_symptom(answer, findings.get(answer.case.id)) for answer in failed]
    [(usual, number)] = Counter(finding.cause for finding in named).most_common(1)
    if usual == "unknown" or number < MOST * len(named):
        return named
    aside = f" It may be the same fault as most failures of this suite, which are {usual}."
    return [f._replace(sentence=f.sentence + aside * (f.cause == "unknown")) for f in named]
