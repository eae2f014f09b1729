"""Tests a supposed trigger: do fresh inputs that have it fail, and controls that lack it pass?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb

from curveproof.conformance.diagnosis.evidence import Analysed, Observation, Question
from curveproof.conformance.diagnosis.symptoms import spread
from curveproof.conformance.diagnosis.triggers.conditions import Clause, Condition
from curveproof.conformance.diagnosis.triggers.sampling import Sampler

FRESH_INPUTS = 20  # and as many controls
FRESH_INPUTS_THAT_HANG = 5  # each costs a timeout
FIRST_LOOK = 4  # a wrong guess is dropped after this many
FEWEST_TO_CONFIRM = 5
MAX_CHANCE = 0.005  # that fresh inputs fail as often as they did for no reason
MAX_NARROWING_STEPS = 9


@dataclass
class Test:
    """The outcome of one experiment."""

    failed: int = 0
    asked: int = 0
    controls_failed: int = 0
    controls: int = 0
    usual_rate: float = 1  # of failures in the suite
    is_steered: bool = True  # or else the inputs were only built as the suite's were

    @property
    def is_exact(self) -> bool:
        enough = min(self.asked, self.controls) >= FEWEST_TO_CONFIRM
        return enough and self.failed == self.asked and not self.controls_failed

    @property
    def is_telling(self) -> bool:
        """Whether fresh inputs fail much more often than the suite's cases and the controls."""
        rate = max(self.usual_rate, self.controls_failed / max(self.controls, 1))
        chance = sum(
            comb(self.asked, count) * rate**count * (1 - rate) ** (self.asked - count)
            for count in range(self.failed, self.asked + 1)
        )
        return self.failed > 0 and chance <= MAX_CHANCE

    def __str__(self) -> str:
        fresh = f"{self.failed} of {self.asked} new inputs failed"
        return f"{fresh}, and {self.controls_failed} of {self.controls} controls"


def _wanted(question: Question) -> int:
    hangs = question.failures[0].answer.outcome == "hang"
    return FRESH_INPUTS_THAT_HANG if hangs else FRESH_INPUTS


def _new_test(question: Question) -> Test:
    suite = [each for each in question.evidence.observations if not each.is_fresh]
    return Test(usual_rate=sum(map(question.fails, suite)) / len(suite))


def _ask_fresh(question: Question, test: Test, cases: Sequence[Analysed]) -> None:
    """A skip, a lawful refusal or another kind of failure says nothing, and is not counted."""
    for each in question.ask(cases):
        test.failed += question.fails(each)
        test.asked += question.fails(each) or question.passes(each)


def _ask_controls(question: Question, test: Test, cases: Sequence[Analysed]) -> None:
    for each in question.ask(cases):
        test.controls_failed += question.fails(each)
        test.controls += not each.answer.failed and each.answer.action != "skipped"
        test.controls += question.fails(each)


def test_by_rebuilding(
    question: Question, models: Sequence[Observation], holds: Callable[[Analysed], bool]
) -> Test:
    """The fresh inputs are built as the `models` were, and the controls as passing cases were."""
    evidence, wanted = question.evidence, _wanted(question)
    test = _new_test(question)
    test.is_steered = False
    if not evidence.cases_left:
        return test
    fresh = [case for case in evidence.like(spread(models, wanted), wanted) if holds(case)]
    _ask_fresh(question, test, fresh[: 2 * FIRST_LOOK])
    if not test.failed:
        return test
    _ask_fresh(question, test, fresh[2 * FIRST_LOOK :])

    others = [each for each in question.passing() if not each.is_fresh and not holds(each.analysed)]
    # Cases that stand side by side in a suite come from one family, and differ least.
    nearest = sorted(others, key=lambda each: abs(each.row - models[0].row))[:wanted]
    candidates = evidence.like(nearest, wanted) + evidence.ordinary(wanted)
    controls = [case for case in candidates if not holds(case) and question.is_open(case)]
    _ask_controls(question, test, controls[:wanted])
    return test


def test_condition(question: Question, condition: Condition) -> tuple[Condition, Test]:
    """Also moves the condition's level to where the implementation's own edge is."""
    test = _new_test(question)
    sampler = _sampler(question, condition)
    _ask_fresh(question, test, sampler.meeting(min(FIRST_LOOK, _wanted(question) // 2)))
    if not test.asked:
        # It cannot be steered, but inputs built like the failing ones may still meet it.
        def holds(case: Analysed) -> bool:
            return condition.holds(case.values)

        models = [each for each in question.failures if holds(each.analysed)]
        return condition, test_by_rebuilding(question, models, holds) if models else test
    if 2 * test.failed <= test.asked:
        return condition, test

    narrowed = _with_exact_levels(question, condition)
    if narrowed != condition:
        condition, sampler = narrowed, _sampler(question, narrowed)
    _ask_fresh(question, test, sampler.meeting(_wanted(question) - test.asked))
    _ask_controls(question, test, sampler.missing(_wanted(question)))
    return condition, test


def _sampler(question: Question, condition: Condition) -> Sampler:
    failing = (each.analysed for each in question.failing())
    examples = [case for case in failing if condition.holds(case.values)]
    return Sampler(question, condition, spread(examples, FRESH_INPUTS))


def _with_exact_levels(question: Question, condition: Condition) -> Condition:
    clauses = list(condition.clauses)
    for index, clause in enumerate(clauses):
        if not clause.measure.feature.exact:
            others = (*clauses[:index], *clauses[index + 1 :])
            clauses[index] = _lowest_failing_level(question, clause, others)
    return Condition(tuple(clauses))


def _lowest_failing_level(question: Question, clause: Clause, others: tuple[Clause, ...]) -> Clause:
    """Halves the gap between the level that is known to fail and the next that is known to pass."""
    measure = clause.measure
    passed = (each.analysed for each in question.passing())
    passing = (case.values for case in passed if question.gets_as_far(case))
    levels = [measure.of(values) for values in passing if Condition(others).holds(values)]
    passes_at = max((n for n in levels if n is not None and n < clause.level), default=clause.level)
    fails_at = clause.level
    for _ in range(MAX_NARROWING_STEPS):
        if fails_at - passes_at <= 1:
            break
        middle = (fails_at + passes_at) // 2
        sampler = _sampler(question, Condition((*others, Clause(measure, middle))))
        by_level = {measure.of(case.values) or 0: case for case in sampler.meeting(FIRST_LOOK)}
        level = min(by_level, default=fails_at)
        asked = question.ask([by_level[level]]) if level < fails_at else []
        if asked and question.fails(asked[0]):
            fails_at = level
        elif asked and question.passes(asked[0]):
            passes_at = level
        else:
            break
    return Clause(measure, fails_at)
