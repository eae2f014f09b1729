"""Builds fresh cases that meet a condition, and controls that just miss it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any

from curveproof.conformance.diagnosis.evidence import Analysed, Question
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.numbers import Goal, numbers_meeting, numbers_missing
from curveproof.conformance.diagnosis.triggers.values import Subject
from curveproof.vectors.encodings.values import Digest, Integer, ValueType
from curveproof.vectors.generation.steering import Steer, steers_for_bytes, steers_for_number
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.search.context import SearchContext

VALUES_OFFERED = 48  # to a steer; on a curve with a cofactor, few coordinates are usable
TRIES_OF_A_STEER = 4  # half of all coordinates have no point
MAX_RANDOM_ROUNDS = 6

# Makes one case, or fails to.
Source = Callable[[], Analysed | None]


def with_input(question: Question, inputs: Inputs, name: str, data: bytes) -> Inputs:
    """The inputs with one replaced, and those that follow from it computed again."""
    operation = question.evidence.operation
    changed = {**inputs, name: data}
    for derived, sources in operation.derived_inputs.items():
        changed[derived] = operation.inputs[derived].derive(*(changed[each] for each in sources))
    return changed


class Sampler:
    """`examples` are the values of failing cases that meet the condition."""

    def __init__(self, question: Question, condition: Condition, examples: list[Analysed]) -> None:
        self._question = question
        self._evidence = question.evidence
        self._condition = condition
        self._examples = examples
        self._random = Random(self._evidence.fresh.context().rng.take(16))
        self._sources: dict[bool, list[Source]] = {}
        # An edited example keeps whatever else made it fail, so then the controls must keep it too.
        self._needs_examples = False

    def meeting(self, number: int) -> list[Analysed]:
        return self._cases(number, should_hold=True)

    def missing(self, number: int) -> list[Analysed]:
        self._sources_for(should_hold=True)  # which shows whether the examples are needed
        return self._cases(number, should_hold=False)

    def _sources_for(self, should_hold: bool) -> list[Source]:
        if should_hold not in self._sources:
            self._sources[should_hold] = list(self._working_sources(should_hold))
        return self._sources[should_hold]

    def _cases(self, number: int, should_hold: bool) -> list[Analysed]:
        found: dict[str, Analysed] = {}
        sources = self._sources_for(should_hold)
        for attempt in range(2 * number if sources else 0):
            case = sources[attempt % len(sources)]()
            if case and self._fits(case, should_hold):
                found[str(case.case.inputs)] = case
            if len(found) == number:
                break
        cases = list(found.values())
        if self._needs_examples and not should_hold:
            return cases
        return cases + self._picked_at_random(number - len(cases), should_hold)

    def _fits(self, case: Analysed, should_hold: bool) -> bool:
        if should_hold and not self._question.gets_as_far(case):
            return False
        return self._condition.holds(case.values) == should_hold and self._question.admits(case)

    def _picked_at_random(self, number: int, should_hold: bool) -> list[Analysed]:
        found: list[Analysed] = []
        for rounds in range(1, MAX_RANDOM_ROUNDS + 1):
            if len(found) >= number or (rounds > 2 and not found):
                break
            pool = self._evidence.random_cases(rounds)
            found = [case for case in pool if self._fits(case, should_hold)]
        return found[:number]

    def _working_sources(self, should_hold: bool) -> Iterator[Source]:
        """For each subject of the condition, the first way to set it that works."""
        subjects = chain.from_iterable(c.measure.subjects for c in self._condition.clauses)
        only_examples = self._needs_examples and not should_hold
        for subject in dict.fromkeys(subjects):
            from_scratch = () if only_examples else self._from_scratch(subject, should_hold)
            source = next((each for each in from_scratch if self._works(each, should_hold)), None)
            if source:
                yield source
                continue
            source = partial(
                self._build, partial(self._edit_example, subject), subject, should_hold
            )
            if self._works(source, should_hold):
                self._needs_examples |= should_hold
                yield source

    def _from_scratch(self, subject: Subject, should_hold: bool) -> Iterator[Source]:
        """The ways to set the subject that start from no failing case."""
        measures = (clause.measure for clause in self._condition.clauses)
        if any(measure.is_pair and subject in measure.subjects for measure in measures):
            yield partial(self._build_pair, subject, should_hold)
        if goal := self._goal(subject):
            for steer in self._steers(subject, goal):
                yield partial(self._build, steer, subject, should_hold)

    def _works(self, source: Source, should_hold: bool) -> bool:
        trials = (source() for _ in range(TRIES_OF_A_STEER))
        return any(case and self._fits(case, should_hold) for case in trials)

    def _build_pair(self, subject: Subject, should_hold: bool) -> Analysed | None:
        """Sets the subject of an ordinary case to suit the value that it is compared with."""
        ordinary = next(iter(self._evidence.ordinary(1)), None)
        if not ordinary or subject not in ordinary.values:
            return None
        values = ordinary.values
        clauses = [c for c in self._condition.clauses if subject in c.measure.subjects]
        others = {each for clause in clauses for each in clause.measure.subjects} - {subject}
        starts = [each.values[subject].number for each in self._examples if subject in each.values]
        for other in (values[each] for each in sorted(others, key=str) if each in values):
            starts += [other.number, other.modulus - other.number]
        for start in starts:
            goal = Goal(subject, clauses, values[subject]._replace(number=start), values)
            if goal.is_met(start):
                numbers = numbers_meeting if should_hold else numbers_missing
                return self._analysed(self._edit(ordinary, subject, numbers(goal, self._random)))
        return None

    def _goal(self, subject: Subject) -> Goal | None:
        clauses = [c for c in self._condition.clauses if subject in c.measure.subjects]
        for example in self._random.sample(self._examples, len(self._examples)):
            if subject in example.values:
                goal = Goal(subject, clauses, example.values[subject], example.values)
                if goal.is_met(goal.example.number):
                    return goal
        return None

    def _steers(self, subject: Subject, goal: Goal) -> list[Steer]:
        operation = self._evidence.operation
        steers = []
        if subject.sort == "number":
            steers = steers_for_number(self._evidence.curve, operation, goal.example.modulus)
        elif subject.role in ("msg", "digest"):
            steers = steers_for_bytes(operation)
        if self._input_behind(subject).input_name in operation.free_inputs:
            steers.append(partial(self._edit_ordinary, subject))
        return steers

    def _input_behind(self, subject: Subject) -> Subject:
        """A decoded point's coordinate is set through the encoding. Others stand for themselves."""
        if subject.input_name or not subject.role.startswith("point-"):
            return subject
        subjects = (each for example in self._examples for each in example.values)
        return next((s for s in subjects if s.input_name and s.role == subject.role), subject)

    def _build(self, steer: Steer, subject: Subject, should_hold: bool) -> Analysed | None:
        values = self._values(subject, should_hold)
        first = next(values, None)
        if first is None:
            return None
        inputs = steer(self._evidence.fresh.context(), chain([first], values))
        case = self._analysed(inputs)
        # A second clause on another input is met by editing that.
        for clause in self._condition.clauses:
            other = clause.measure.subjects[0]
            if case and subject not in clause.measure.subjects and not clause.holds(case.values):
                inputs = self._edit(case, other, self._values(other, should_hold=True))
                case = self._analysed(inputs)
        return case

    def _values(self, subject: Subject, should_hold: bool) -> Iterator[Any]:
        """Numbers, or bytes if the subject is a string or its length."""
        if not (goal := self._goal(subject)):
            return
        numbers = numbers_meeting if should_hold else numbers_missing
        for number in islice(numbers(goal, self._random), VALUES_OFFERED):
            if subject.sort == "length":
                yield self._random.randbytes(number)
            elif subject.sort == "bytes":
                yield number.to_bytes(goal.example.bits // 8)
            else:
                yield number

    def _analysed(self, inputs: Inputs | None) -> Analysed | None:
        cases = self._evidence.fresh.from_inputs([inputs]) if inputs else []
        return next(iter(self._evidence.analyse(cases)), None)

    def _edit_ordinary(
        self, subject: Subject, ctx: SearchContext, values: Iterator[Any]
    ) -> Inputs | None:
        ordinary = self._evidence.ordinary(1)
        return self._edit(ordinary[0], subject, values) if ordinary else None

    def _edit_example(
        self, subject: Subject, ctx: SearchContext, values: Iterator[Any]
    ) -> Inputs | None:
        return self._edit(self._random.choice(self._examples), subject, values)

    def _edit(self, case: Analysed, subject: Subject, values: Iterator[Any]) -> Inputs | None:
        """The case's inputs, with the subject's bytes overwritten."""
        subject = self._input_behind(subject)
        name, value = subject.input_name, next(values, None)
        free_inputs = self._evidence.operation.free_inputs
        if name is None or name not in free_inputs or value is None:
            return None
        inputs = case.computation.inputs
        if subject.sort == "number":
            value = self._with_number(free_inputs[name], inputs[name], subject.part, value)
        if value is None or len(value) > free_inputs[name].max_size:
            return None
        return with_input(self._question, inputs, name, value)

    def _with_number(self, kind: ValueType, data: bytes, part: str, number: int) -> bytes | None:
        curve = self._evidence.curve
        if isinstance(kind, Integer):
            return kind.write(curve, number)
        old = next((each for each in kind.numbers(curve, data) if each.name == part), None)
        if isinstance(kind, Digest) or not old or number.bit_length() > 8 * len(old.data):
            return None
        is_big_endian = int.from_bytes(old.data) == old.value
        spelled = number.to_bytes(len(old.data), "big" if is_big_endian else "little")
        return data.replace(old.data, spelled, 1)
