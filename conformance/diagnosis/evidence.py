"""All that is known of one suite: each case's values and answer, and those of experiments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curveproof.conformance.diagnosis.case_traits import case_traits
from curveproof.conformance.diagnosis.computation import Computation, trace
from curveproof.conformance.diagnosis.experiments.asking import Experiments
from curveproof.conformance.diagnosis.traits import RECODING, Trait
from curveproof.conformance.diagnosis.triggers.conditions import Values
from curveproof.conformance.diagnosis.triggers.fitting import ConditionSearch
from curveproof.conformance.diagnosis.triggers.values import values_of
from curveproof.conformance.diagnosis.value_traits import value_traits
from curveproof.conformance.protocol.answers import Answer
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.fresh import FreshCases
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.judging.judgement import Inputs

# Random cases to pick from, for a trigger that cannot be steered, such as one on a hash.
RANDOM_CASES_AT_ONCE = 512


@dataclass(eq=False)
class Analysed:
    """A case, with what its right computation shows."""

    evidence: "Evidence"
    case: Case
    computation: Computation

    @cached_property
    def values(self) -> Values:
        return values_of(self.evidence.curve, self.evidence.operation, self.case, self.computation)

    @cached_property
    def own_traits(self) -> set[Trait]:
        curve, operation = self.evidence.curve, self.evidence.operation
        return {
            *case_traits(curve, self.case, self.computation.step),
            *value_traits(curve, operation, self.case, self.computation),
        }

    @property
    def scalar(self) -> int | None:
        """That of the main step, if it has just one."""
        step = self.computation.step
        return step.scalars[0] if step and len(step.scalars) == 1 else None

    @cached_property
    def traits(self) -> set[Trait]:
        """A scalar that was made to double an addition does so in whichever family it turns up."""
        k, n = self.scalar, self.evidence.curve.order
        if k is None or k not in self.evidence.exceptional_scalars:
            return self.own_traits
        traits = self.own_traits | {RECODING}
        # n - 2 is near the end of the range, but what it is known for is the doubling.
        if n // 2 < k < n - 1:
            traits = {trait for trait in traits if trait.cause != "scalar-edge"}
        return traits


@dataclass(eq=False)
class Observation:
    """A case that the implementation has answered."""

    analysed: Analysed
    answer: Answer
    row: int  # its number in the search for conditions
    is_fresh: bool  # built for an experiment, and so not in the suite
    is_duplicate: bool  # an earlier case has the same inputs, so this one adds no evidence


def _key(inputs: Inputs) -> tuple[bytes, ...]:
    return tuple(inputs[name] for name in sorted(inputs))


class Evidence:
    """Without `experiments`, nothing more can be asked."""

    def __init__(
        self,
        fresh: FreshCases,
        answers: Sequence[Answer],
        experiments: Experiments | None,
        undefined_flags: frozenset[str],
    ) -> None:
        self.curve = fresh.curve
        self.operation = fresh.operation
        self.fresh = fresh
        self.experiments = experiments
        self._undefined_flags = undefined_flags
        self.search = ConditionSearch(lambda row: self.observations[row].analysed.values)
        self.observations: list[Observation] = []
        self._seen: set[tuple[bytes, ...]] = set()
        self._random: list[Analysed] = []
        analysed = self.analyse([answer.case for answer in answers])
        self._suite = self._record(analysed, answers, is_fresh=False)
        self.by_id = {each.answer.case.id: each for each in self._suite}

    @property
    def cases_left(self) -> int:
        """In the run's budget for experiments."""
        return self.experiments.left if self.experiments else 0

    @cached_property
    def exceptional_scalars(self) -> set[int | None]:
        analysed = (each.analysed for each in self._suite)
        return {each.scalar for each in analysed if RECODING in each.own_traits}

    def is_new(self, inputs: Inputs) -> bool:
        return _key(inputs) not in self._seen

    def analyse(self, cases: Sequence[Case]) -> list[Analysed]:
        computations = trace(self.curve, self.operation, cases)
        return [Analysed(self, *pair) for pair in zip(cases, computations, strict=True)]

    def like(self, observations: Sequence[Observation], number: int) -> list[Analysed]:
        """New cases, built as these of the suite were."""
        ids = [each.answer.case.id for each in observations if not each.is_fresh]
        return self.analyse(self.fresh.like(ids, number, self.is_new))

    def ordinary(self, number: int) -> list[Analysed]:
        return self.analyse(self.fresh.ordinary(number))

    def random_cases(self, rounds: int) -> list[Analysed]:
        """Many, which every search of this suite shares."""
        while len(self._random) < rounds * RANDOM_CASES_AT_ONCE:
            more = self.ordinary(RANDOM_CASES_AT_ONCE)
            if not more:
                break
            self._random += more
        return self._random[: rounds * RANDOM_CASES_AT_ONCE]

    def ask(self, candidates: Iterable[Analysed], singly: bool) -> list[Observation]:
        """Asks those that are new and not undefined, as far as the budget goes."""
        by_inputs = {_key(each.computation.inputs): each for each in candidates}
        new = [each for key, each in by_inputs.items() if key not in self._seen]
        new = [each for each in new if self._undefined_flags.isdisjoint(each.case.flags)]
        if not (self.experiments and new):
            return []
        answers = self.experiments.ask([each.case for each in new], singly)
        return self._record(new[: len(answers)], answers, is_fresh=True)

    def _record(
        self, analysed: Sequence[Analysed], answers: Sequence[Answer], is_fresh: bool
    ) -> list[Observation]:
        start = len(self.observations)
        for each, answer in zip(analysed, answers, strict=True):
            key = _key(each.computation.inputs)
            row = len(self.observations)
            self.observations.append(Observation(each, answer, row, is_fresh, key in self._seen))
            self._seen.add(key)
        return self.observations[start:]


@dataclass
class Question:
    """Why do these cases fail, when others that can be compared with them pass?"""

    evidence: Evidence
    failures: list[Observation]  # of the suite, and not yet explained
    shows_fault: Callable[[Answer], bool]  # whether another failure is like them
    is_comparable: Callable[[Answer], bool]  # whether a pass says something about them
    # The triggers found so far. Their cases fail for their own reasons, so they are left out.
    explained: list[Callable[[Analysed], bool]] = field(default_factory=list)

    @property
    def ask_singly(self) -> bool:
        return self.failures[0].answer.outcome in ("crash", "hang", "bad-reply")

    def is_open(self, case: Analysed) -> bool:
        return not any(holds(case) for holds in self.explained)

    def admits(self, case: Analysed) -> bool:
        """Whether a new case would be a fair test."""
        verdicts = {failure.answer.case.result for failure in self.failures}
        if "acceptable" in verdicts:
            verdicts.add("valid")
        is_new = self.evidence.is_new(case.computation.inputs)
        return is_new and case.case.result in verdicts and self.is_open(case)

    def gets_as_far(self, case: Analysed) -> bool:
        """Whether a case is not stopped by a check that every failing case gets through."""
        defects = {flag for flag in case.case.flags if FLAGS[flag].verdict == "invalid"}
        defects.discard("false-signature")  # which is found only at the end
        return all(any(d in each.answer.case.flags for each in self.failures) for d in defects)

    def failing(self) -> list[Observation]:
        fresh = [
            each
            for each in self.evidence.observations
            if each.is_fresh and self.fails(each) and self.is_open(each.analysed)
        ]
        distinct = [each for each in self.failures if not each.is_duplicate]
        return (distinct or self.failures) + fresh

    def passing(self) -> list[Observation]:
        return [
            each
            for each in self.evidence.observations
            if self.passes(each) and not each.is_duplicate and self.is_open(each.analysed)
        ]

    def fails(self, observation: Observation) -> bool:
        return observation.answer.failed and self.shows_fault(observation.answer)

    def passes(self, observation: Observation) -> bool:
        answer = observation.answer
        return not answer.failed and answer.action != "skipped" and self.is_comparable(answer)

    def ask(self, candidates: Iterable[Analysed]) -> list[Observation]:
        return self.evidence.ask(candidates, self.ask_singly)
