"""Explains wrong outputs by the known mistake that gives exactly them."""

from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.computation import Computation, Step, trace
from curveproof.conformance.diagnosis.evidence import Evidence, Observation
from curveproof.conformance.diagnosis.signatures import explain_signature
from curveproof.conformance.diagnosis.wrong_arithmetic import explain_arithmetic
from curveproof.conformance.diagnosis.wrong_forms import explain_form
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve
from curveproof.vectors.operations import Operation

# Trying every mistake costs about a millisecond an output, so it stops after this many in vain.
MAX_UNEXPLAINED_OUTPUTS = 100
# A match with one of these is no coincidence, whatever the case.
SELF_EVIDENT_CAUSES = ("unreduced-output", "leading-zero", "output-form", "key-mismatch")
# A case with one of these flags has few possible results, so many mistakes give the same one.
FEW_RESULTS_FLAGS = {"small-order", "infinity-input", "infinity-result", "zero-secret"}


def _mistakes_giving(
    curve: Curve, operation: Operation, answer: Answer, computation: Computation
) -> list[Finding]:
    """Every known mistake that gives exactly this wrong output, of the simplest kind that does."""
    if answer.evident_cause:
        return [Finding(answer.evident_cause, answer.fault, answer.repeats, "likely")]
    got = bytes.fromhex(str(answer.value))
    if isinstance(answer.case.out, str):
        right = bytes.fromhex(answer.case.out)
        if found := list(explain_form(curve, operation.output, right, got, computation.step)):
            return found
        if found := list(explain_arithmetic(curve, operation, right, got, computation)):
            return found
    finding = explain_signature(curve, operation, answer, got, computation.inputs)
    return [finding] if finding else []


def explain_random_output(curve: Curve, operation: Operation, answer: Answer) -> Finding | None:
    """A mistake that shows only for some random values does not repeat, but is no less certain."""
    if not (operation.random_value and isinstance(answer.value, str)):
        return None
    [computation] = trace(curve, operation, [answer.case])
    found = _mistakes_giving(curve, operation, answer, computation)
    return found[0]._replace(confidence="likely") if found else None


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


def explain_by_output(evidence: Evidence, wrong: Sequence[Observation]) -> dict[str, Finding]:
    """Findings, by case id, for the wrong outputs that a known mistake gives."""
    matches: dict[str, list[Finding]] = {}
    support: Counter[str] = Counter()  # for each cause, the outputs that truly point to it
    curve, operation = evidence.curve, evidence.operation
    for each in wrong:
        answer, computation = each.answer, each.analysed.computation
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
