"""Names the cause of each failure in a suite.

An invalid case that was accepted points to a missing check (`acceptance`). A wrong output may be
exactly what a known mistake gives (`wrong_forms`, `wrong_arithmetic`, `signatures`). The failures
that are left are compared with the passes, for a trait that tells them apart (`patterns`).

All that is known of an operation comes from its declaration and its judge (`computation`).
"""

from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis.acceptance import explain_acceptance
from curveproof.conformance.diagnosis.case_traits import case_traits, recoding_of, target_of
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.computation import Computation, Step, trace
from curveproof.conformance.diagnosis.patterns import explain_pattern
from curveproof.conformance.diagnosis.signatures import explain_signature
from curveproof.conformance.diagnosis.traits import ONLY_FOR_REFUSALS, RECODING, Trait
from curveproof.conformance.diagnosis.value_traits import value_traits
from curveproof.conformance.diagnosis.wrong_arithmetic import explain_arithmetic
from curveproof.conformance.diagnosis.wrong_forms import explain_form
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.text import plain
from curveproof.engine.curves import Curve
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.operations import Operation, find_operation
from curveproof.vectors.search.targets import Target

# Trying every mistake costs about a millisecond an output, so it stops after this many in vain.
MAX_UNEXPLAINED_OUTPUTS = 100
NEARLY_ALL = 0.9
# A match with one of these is no coincidence, whatever the case.
SELF_EVIDENT_CAUSES = ("unreduced-output", "leading-zero", "output-form")
# A case with one of these flags has few possible results, so many mistakes give the same one.
FEW_RESULTS_FLAGS = {"small-order", "infinity-input", "infinity-result", "zero-secret"}


def _mistakes_giving(
    curve: Curve, operation: Operation, answer: Answer, computation: Computation
) -> list[Finding]:
    """Every known mistake that gives exactly this wrong output, of the simplest kind that does."""
    got = bytes.fromhex(str(answer.value))
    if isinstance(answer.case.out, str):
        right = bytes.fromhex(answer.case.out)
        if found := list(explain_form(curve, operation.output, right, got, computation.step)):
            return found
        if found := list(explain_arithmetic(curve, operation, right, got, computation)):
            return found
    finding = explain_signature(curve, operation, answer, got, computation.inputs)
    return [finding] if finding else []


def _is_telling(curve: Curve, answer: Answer, step: Step | None) -> bool:
    """Whether a mistake that gives this output is unlikely to do so by chance."""
    if FEW_RESULTS_FLAGS.intersection(answer.case.flags):
        return False
    if step and step.scalars:
        # A scalar of ±1 gives the input back, and so do many mistakes.
        input_xs = [curve.x_bytes(point) for point in step.points]
        if curve.x_bytes(step.result) in input_xs:
            return False
    distinct_digits = set(str(answer.value))
    return len(distinct_digits) > 4


def _explain_by_output(
    curve: Curve, operation: Operation, wrong: Sequence[Answer]
) -> dict[str, Finding]:
    """Findings, by case id, for the wrong outputs that a known mistake gives."""
    matches: dict[str, list[Finding]] = {}
    support: Counter[str] = Counter()  # for each cause, the outputs that truly point to it
    computations = trace(curve, operation, [answer.case for answer in wrong])
    for answer, computation in zip(wrong, computations, strict=True):
        found = _mistakes_giving(curve, operation, answer, computation)
        matches[answer.case.id] = found
        causes = {finding.cause for finding in found}
        if not _is_telling(curve, answer, computation.step):
            causes = causes.intersection(SELF_EVIDENT_CAUSES)
        support.update(causes)
        if len(matches) > MAX_UNEXPLAINED_OUTPUTS and not support:
            break

    findings = {}
    for case_id, found in matches.items():
        # Where two mistakes give the same output, the one that explains more of the others wins.
        best = max(found, key=lambda finding: support[finding.cause], default=None)
        if best and support[best.cause]:
            findings[case_id] = best
    return findings


def _spread_recoding(curve: Curve, traits: dict[str, set[Trait]], scalars: dict[str, int]) -> None:
    """A scalar that was made to double an addition does so in whichever family it turns up."""
    exceptional = {k for case_id, k in scalars.items() if RECODING in traits[case_id]}
    for case_id, k in scalars.items():
        if k not in exceptional:
            continue
        traits[case_id].add(RECODING)
        # n - 2 is near the end of the range, but what it is known for is the doubling.
        if curve.order // 2 < k < curve.order - 1:
            traits[case_id] = {trait for trait in traits[case_id] if trait.cause != "scalar-edge"}


def _traits_by_case(
    curve: Curve, operation: Operation, answers: Sequence[Answer]
) -> dict[str, set[Trait]]:
    cases = [answer.case for answer in answers]
    traits, single_scalars = {}, {}
    for case, computation in zip(cases, trace(curve, operation, cases), strict=True):
        step = computation.step
        traits[case.id] = {
            *case_traits(curve, case, step),
            *value_traits(curve, operation, case, computation),
        }
        if step and len(step.scalars) == 1:
            single_scalars[case.id] = step.scalars[0]
    _spread_recoding(curve, traits, single_scalars)
    return traits


def _is_random(answer: Answer) -> bool:
    return target_of(answer.case) is Target.NOTHING


def _explain_by_pattern(
    curve: Curve, operation: Operation, answers: Sequence[Answer]
) -> dict[str, Finding]:
    """`answers` are passes and unexplained failures that can be compared with each other."""
    failed = [answer for answer in answers if answer.failed]
    if not failed or len(failed) > NEARLY_ALL * len(answers):
        return {}
    traits = _traits_by_case(curve, operation, answers)
    if any(answer.action != "rejected" for answer in failed):
        traits = {case_id: its - ONLY_FOR_REFUSALS for case_id, its in traits.items()}
    # A fault that random inputs meet is not one of the rare kinds at which families aim.
    if any(map(_is_random, failed)):
        for case_id, its in traits.items():
            traits[case_id] = {trait for trait in its if not trait.aimed}
    recodings = {a.case.id: recoding for a in failed if (recoding := recoding_of(a.case))}
    return explain_pattern(traits, {answer.case.id for answer in failed}, recodings)


def _explain_invalid_cases(
    curve: Curve, operation: Operation, answers: Sequence[Answer]
) -> dict[str, Finding]:
    invalid = [answer for answer in answers if answer.case.result == "invalid"]
    decided = [answer for answer in invalid if answer.value is not None or not answer.failed]
    findings = explain_acceptance(curve, operation, decided)
    # A false signature gets through for a reason that only the pattern can give.
    false = [answer for answer in invalid if "false-signature" in answer.case.flags]
    return findings | _explain_by_pattern(curve, operation, false)


def _explain_other_cases(
    curve: Curve, operation: Operation, answers: Sequence[Answer]
) -> dict[str, Finding]:
    # Refusing an acceptable case says nothing about what would have been computed.
    telling = [
        answer
        for answer in answers
        if answer.case.result != "invalid" and (answer.failed or answer.action == "accepted")
    ]
    if len(telling) > 1 and all(answer.action == "rejected" for answer in telling):
        if not any(map(_is_random, telling)):
            return {}
        sentence = "Every valid input is refused: look at how the adapter passes them on."
        return {answer.case.id: Finding("refuses-everything", sentence) for answer in telling}

    wrong = [answer for answer in telling if answer.failed and isinstance(answer.value, str)]
    findings = _explain_by_output(curve, operation, wrong)
    others = [answer for answer in telling if answer.case.id not in findings]
    return findings | _explain_by_pattern(curve, operation, others)


def _symptom(answer: Answer) -> Finding:
    """What was seen, with no guess at why."""
    got = answer.got
    if isinstance(got, NoReply):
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


def _with_symptom(answer: Answer, explanation: Finding | None) -> Finding:
    """Joins what was seen and what explains it, if anything does."""
    symptom = _symptom(answer)
    if explanation is None:
        flags = [flag for flag in answer.case.flags if FLAGS[flag].verdict == "invalid"]
        if not flags:
            return symptom
        hint = f"The input is invalid ({', '.join(flags)}), and must be rejected."
        return Finding(symptom.cause, f"{symptom.sentence} {hint}")
    if symptom.cause == "unknown":
        return explanation
    # An exception is how some languages divide by zero, but a crash is a fault of its own.
    cause = explanation.cause if symptom.cause == "error" else symptom.cause
    return Finding(cause, f"{symptom.sentence} {explanation.sentence}")


def _with_hint_at_usual_cause(findings: list[Finding]) -> list[Finding]:
    """Where nearly all failures have one cause, the few unknown ones probably have it too."""
    [(usual, count)] = Counter(finding.cause for finding in findings).most_common(1)
    if usual == "unknown" or count < NEARLY_ALL * len(findings):
        return findings
    hint = f"It may be the same fault as most failures of this suite, which are {usual}."
    return [
        Finding("unknown", f"{finding.sentence} {hint}") if finding.cause == "unknown" else finding
        for finding in findings
    ]


def diagnose(curve: Curve, op: str, answers: Sequence[Answer]) -> list[Finding]:
    """One finding for each answer that failed, in their order."""
    failed = [answer for answer in answers if answer.failed]
    if not failed:
        return []
    operation = find_operation(curve, op)
    asked = [answer for answer in answers if answer.action != "skipped"]
    explanations = _explain_invalid_cases(curve, operation, asked)
    explanations |= _explain_other_cases(curve, operation, asked)
    findings = [_with_symptom(answer, explanations.get(answer.case.id)) for answer in failed]
    return _with_hint_at_usual_cause(findings)
