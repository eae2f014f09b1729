"""Finds the trigger of some failures: a trait of the catalogue, or a condition on their values."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from curveproof.conformance.diagnosis.evidence import Analysed, Observation, Question
from curveproof.conformance.diagnosis.patterns import TraitFit, best_trait
from curveproof.conformance.diagnosis.traits import Trait
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.confirming import (
    Test,
    test_by_rebuilding,
    test_condition,
)
from curveproof.conformance.diagnosis.triggers.fitting import (
    BITS_FOR_A_CLAUSE,
    Fit,
    Rows,
    bits_saved,
)

NEARLY_ALL, MOST = 0.9, 0.8
CONDITIONS_TRIED = 6
TRAITS_TRIED = 2
BITS_FOR_A_TRAIT = 7  # to say which of about a hundred it is
# With no experiment, a condition must score this much: chance gives that once in a million.
CONVINCING_SCORE = 20


@dataclass(frozen=True)
class Trigger:
    """Something that the failing cases have, and how well that has been shown."""

    rule: Trait | Condition
    test: Test | None = None  # None if the suite's own cases are all the evidence
    is_confirmed: bool = False
    slug: str = ""  # of the condition as it was first found, perhaps in another operation

    @property
    def is_aim(self) -> bool:
        """Whether it says only what some cases were built to find, so that few need to fail."""
        return isinstance(self.rule, Trait) and self.rule.aimed

    def holds(self, case: Analysed) -> bool:
        if isinstance(self.rule, Trait):
            return self.rule in case.traits
        return self.rule.holds(case.values)

    def among(self, observations: Iterable[Observation]) -> list[Observation]:
        return [each for each in observations if self.holds(each.analysed)]


def already_found(question: Question, known: Iterable[Trigger]) -> Trigger | None:
    """A trigger from an earlier suite that fits this one too, and so needs no experiment."""
    subjects = list(dict.fromkeys(s for f in question.failures for s in f.analysed.values))
    for trigger in known:
        rule = trigger.rule
        here = rule.for_subjects(subjects) if isinstance(rule, Condition) else rule
        if here is None:
            continue
        candidate = Trigger(here, slug=trigger.slug)
        hits = len(candidate.among(question.failures))
        misses = len(candidate.among(question.passing()))
        if candidate.is_aim and hits >= NEARLY_ALL * len(question.failures):
            return candidate
        if hits and hits >= NEARLY_ALL * (hits + misses):
            return candidate
    return None


def find_trigger(question: Question, is_first: bool) -> Trigger | None:
    """`is_first` is false once another trigger has explained some of the failures."""
    if not question.passing():
        return None
    trait = best_trait(question, is_first, ruled_out=set())
    if not question.evidence.cases_left:
        return _without_experiments(question, trait)

    tried: set[Trait] = set()
    by_trait = None
    if trait and _is_exact(trait, question):
        tried.add(trait.trait)
        by_trait = _test_trait(question, trait)
        if by_trait and by_trait.is_confirmed:
            return by_trait
        trait = trait if by_trait else None

    by_condition = _find_condition(question, to_beat=_score(trait))
    if by_condition and by_condition.is_confirmed:
        # A condition may just pin down a value of which the catalogue knows more, such as n - 2.
        if trait and trait.trait.aimed and _is_shared_by_all(trait.trait, question):
            return Trigger(trait.trait, by_condition.test)
        return by_condition
    if by_condition and _is_whole_story(by_condition, question):
        return by_condition
    while not by_trait and len(tried) < TRAITS_TRIED:
        if not (trait := best_trait(question, is_first, tried)):
            break
        tried.add(trait.trait)
        by_trait = _test_trait(question, trait)
    return by_trait or by_condition


def _is_exact(fit: TraitFit, question: Question) -> bool:
    return not fit.trait.aimed and fit.hits == fit.size == len(question.failing())


def _is_whole_story(trigger: Trigger, question: Question) -> bool:
    failing = question.failing()
    return len(trigger.among(failing)) == len(failing) and not trigger.among(question.passing())


def _is_shared_by_all(trait: Trait, question: Question) -> bool:
    return all(trait in each.analysed.traits for each in question.failing())


def _slug(condition: Condition, question: Question) -> str:
    """A clause that nearly every case meets has many equivalents, so it would make ids vary."""
    passing = [each.analysed.values for each in question.passing()]
    telling = [c for c in condition.clauses if sum(map(c.holds, passing)) < MOST * len(passing)]
    return Condition(tuple(telling) or condition.clauses).slug


def _score(fit: TraitFit | None) -> float:
    return fit.bits - BITS_FOR_A_TRAIT if fit else float("-inf")


def _best_condition(question: Question, ruled_out: Set[Condition]) -> Fit | None:
    failing = [each.row for each in question.failing()]
    passing = [each.row for each in question.passing()]
    return question.evidence.search.best(Rows(failing, passing), ruled_out)


def _without_experiments(question: Question, trait: TraitFit | None) -> Trigger | None:
    if trait and trait.is_significant and _is_exact(trait, question):
        return Trigger(trait.trait)
    failures, passes = len(question.failing()), len(question.passing())
    at_best = bits_saved(failures, failures, failures, failures + passes) - BITS_FOR_A_CLAUSE
    fit = _best_condition(question, set()) if at_best >= CONVINCING_SCORE else None
    if fit and _is_convincing(fit, question) and fit.score > _score(trait):
        return Trigger(fit.condition, slug=_slug(fit.condition, question))
    return Trigger(trait.trait) if trait and trait.is_significant else None


def _is_convincing(fit: Fit, question: Question) -> bool:
    is_pure = fit.hits >= NEARLY_ALL * fit.size
    covers = fit.hits >= NEARLY_ALL * len(question.failing())
    return fit.score >= CONVINCING_SCORE and is_pure and covers


def _confirms(test: Test, condition: Condition, fit: Fit) -> bool:
    """Inputs that are only built like the failing ones need not come near a bound."""
    has_bound = not all(clause.measure.feature.exact for clause in condition.clauses)
    return test.is_exact and (test.is_steered or (not has_bound and fit.hits == fit.size))


def _find_condition(question: Question, to_beat: float) -> Trigger | None:
    """Each experiment adds cases, so a guess that fails leads to a better one."""
    ruled_out: set[Condition] = set()
    likely = None
    for _ in range(CONDITIONS_TRIED):
        fit = _best_condition(question, ruled_out)
        if not fit or fit.score <= to_beat or not question.evidence.cases_left:
            break
        condition, test = test_condition(question, fit.condition)
        ruled_out |= {fit.condition, condition}
        is_confirmed = _confirms(test, condition, fit)
        trigger = Trigger(
            condition, test if test.asked else None, is_confirmed, _slug(condition, question)
        )
        if trigger.is_confirmed and trigger.among(question.failures):
            return trigger
        if condition.compares_lengths and not test.is_steered:
            continue  # nothing shows that the longer value matters
        is_untested = not test.asked and _is_convincing(fit, question)
        is_nearly_exact = (
            test.is_telling
            and test.failed >= NEARLY_ALL * test.asked
            and test.controls - test.controls_failed >= max(1, MOST * test.controls)
        )
        if not likely and (is_untested or is_nearly_exact) and trigger.among(question.failures):
            likely = trigger
    return likely


def _test_trait(question: Question, fit: TraitFit) -> Trigger | None:
    trigger = Trigger(fit.trait)
    test = test_by_rebuilding(question, trigger.among(question.failures), trigger.holds)
    # New inputs that are built like the failures show that those are no accident. They confirm
    # the trait only if it is a fact that every case with it fails, and not just a family's aim.
    if test.is_exact and not fit.trait.aimed and fit.hits == fit.size:
        return Trigger(fit.trait, test, is_confirmed=True)
    if test.is_telling:
        return Trigger(fit.trait, test)
    if fit.is_significant and test.failed == test.asked:
        return Trigger(fit.trait, test if test.asked else None)
    return None
