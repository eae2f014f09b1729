"""Makes a failing case simpler, one input at a time, for as long as it still fails."""

from collections.abc import Callable, Iterator

from curveproof.conformance.diagnosis.evidence import Analysed, Observation, Question
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.numbers import Goal, smallest_meeting
from curveproof.conformance.diagnosis.triggers.sampling import with_input
from curveproof.conformance.protocol.answers import Answer
from curveproof.vectors.encodings.values import MESSAGE, Integer, PointType

MAX_ASKED = 6


def shrink(
    question: Question,
    start: Observation,
    holds: Callable[[Analysed], bool],
    condition: Condition | None,
) -> Answer | None:
    """A simpler case that has the trigger and fails in the same way, if one is found."""
    evidence = question.evidence
    best = start
    asked = 0
    for name in evidence.operation.free_inputs:
        for data in _simpler_values(best.analysed, name, condition):
            inputs = best.analysed.computation.inputs
            if data == inputs[name] or asked == MAX_ASKED:
                break
            cases = evidence.fresh.from_inputs([with_input(question, inputs, name, data)])
            # With the same flags, it is not simpler by being another kind of case.
            candidates = [
                each
                for each in evidence.analyse(cases)
                if holds(each) and set(each.case.flags) <= set(start.answer.case.flags)
                if each.case.result == start.answer.case.result
            ]
            results = question.ask(candidates)
            asked += len(results)
            if results and question.fails(results[0]):
                best = results[0]
                break
    return None if best is start else best.answer


def _simpler_values(case: Analysed, name: str, condition: Condition | None) -> Iterator[bytes]:
    """The simplest first."""
    curve = case.evidence.curve
    kind = case.evidence.operation.inputs[name]
    if kind is MESSAGE:
        yield b""
        yield bytes(len(case.computation.inputs[name]))
    elif isinstance(kind, PointType):
        yield kind.write(curve, curve.generator)
    elif isinstance(kind, Integer):
        yield kind.write(curve, 1)
        yield kind.write(curve, 2)
        for subject, value in case.values.items():
            if condition and (subject.input_name, subject.sort) == (name, "number"):
                clauses = [c for c in condition.clauses if subject in c.measure.subjects]
                yield kind.write(
                    curve, smallest_meeting(Goal(subject, clauses, value, case.values))
                )
