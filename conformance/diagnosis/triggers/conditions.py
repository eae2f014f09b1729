"""A condition is one or two clauses on a case's values, such as "the key's y is below 2^192"."""

from collections.abc import Mapping
from typing import NamedTuple

from curveproof.conformance.diagnosis.triggers.features import Feature
from curveproof.conformance.diagnosis.triggers.values import Subject, Value

Values = Mapping[Subject, Value]


class Measure(NamedTuple):
    """A feature of some subjects: of a pair together, or else of whichever has most of it."""

    feature: Feature
    subjects: tuple[Subject, ...]
    is_pair: bool = False

    def of(self, values: Values) -> int | None:
        """None if the case lacks the subjects."""
        if len(self.subjects) == 1:
            value = values.get(self.subjects[0])
            return None if value is None else self.feature.measure(value)
        present = [values[subject] for subject in self.subjects if subject in values]
        if self.is_pair:
            return self.feature.measure(*present) if len(present) == 2 else None
        return max(map(self.feature.measure, present), default=None)

    def reaches(self, measured: int | None, level: int) -> bool:
        if measured is None:
            return False
        return measured == level if self.feature.exact else measured >= level


class Clause(NamedTuple):
    measure: Measure
    level: int

    def holds(self, values: Values) -> bool:
        return self.measure.reaches(self.measure.of(values), self.level)

    def describe(self, example: Values) -> str:
        feature, subjects, is_pair = self.measure
        value = next(example[subject] for subject in subjects if subject in example)
        phrase = feature.phrase(self.level, value)
        if is_pair:
            return f"{subjects[0].label} {phrase.format(subjects[1].label)}"
        return f"{' or '.join(subject.label for subject in subjects)} {phrase}"

    @property
    def roles(self) -> list[str]:
        return sorted({subject.role for subject in self.measure.subjects})

    @property
    def slug(self) -> str:
        """Without the level, which may differ from one curve to the next."""
        return "-".join([*self.roles, self.measure.feature.kind])


class Condition(NamedTuple):
    clauses: tuple[Clause, ...]

    @property
    def compares_lengths(self) -> bool:
        return any(clause.measure.feature.kind in ("shorter", "longer") for clause in self.clauses)

    def holds(self, values: Values) -> bool:
        return all(clause.holds(values) for clause in self.clauses)

    def describe(self, example: Values) -> str:
        return " and ".join(clause.describe(example) for clause in self.clauses)

    @property
    def slug(self) -> str:
        return "-and-".join(sorted({clause.slug for clause in self.clauses}))

    def for_subjects(self, subjects: list[Subject]) -> "Condition | None":
        """The same condition in another operation, if that has subjects in the same roles."""
        clauses = []
        for clause in self.clauses:
            measure = clause.measure
            if not set(measure.subjects) <= set(subjects):
                sort = measure.subjects[0].sort
                alike = [s for s in subjects if s.role in clause.roles and s.sort == sort]
                if measure.is_pair or not alike:
                    return None
                measure = measure._replace(subjects=tuple(alike))
            clauses.append(clause._replace(measure=measure))
        return Condition(tuple(clauses))
