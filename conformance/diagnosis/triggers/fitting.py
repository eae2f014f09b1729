"""Searches for the condition that best tells failing cases from passing ones.

A condition is scored by the bits that it saves in saying which cases fail, less the bits that it
takes to state. By chance alone, a score of b comes about once in 2^b times.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from heapq import nlargest
from itertools import combinations, compress
from math import lgamma, log
from typing import NamedTuple

from curveproof.conformance.diagnosis.symptoms import spread
from curveproof.conformance.diagnosis.triggers.conditions import Clause, Condition, Measure, Values
from curveproof.conformance.diagnosis.triggers.features import (
    PAIR_FEATURES,
    common_features,
    positional_features,
)
from curveproof.conformance.diagnosis.triggers.values import Subject, Value

BITS_FOR_A_CLAUSE = 10  # to say which subject, which kind of feature, and roughly what level
BITS_FOR_A_SECOND_SUBJECT = 2
BITS_FOR_A_COMPUTED_SUBJECT = 0.5
MIN_FAILING_SHARE = 0.6  # of the cases that meet a condition
PURE_ENOUGH = 0.9  # a second clause would then only describe a few odd cases
FIRST_CLAUSES_TRIED = 3  # in the search for a condition with two
FAILURES_SAMPLED = 24
PASSES_SAMPLED = 48
LAST_PASSES_SAMPLED = 12
MEASURES_KEPT = 40
POSITIONAL_FEATURES_KEPT = 24
MAX_POSITIONAL_BITS = 640


class Fit(NamedTuple):
    condition: Condition
    hits: int  # the cases that meet it and fail
    size: int  # all that meet it
    score: float


def _log2_choose(total: int, chosen: int) -> float:
    return (lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)) / log(2)


def bits_saved(hits: int, size: int, failures: int, total: int) -> float:
    """Minus the logarithm of the chance that `size` cases hold just `hits` of the failures."""
    if hits * total <= size * failures:
        return 0
    inside = _log2_choose(size, hits)
    outside = _log2_choose(total - size, failures - hits)
    return _log2_choose(total, failures) - inside - outside


def _cost(measure: Measure) -> float:
    cost = BITS_FOR_A_CLAUSE + measure.feature.cost
    if len(measure.subjects) > 1 and not measure.is_pair:
        cost += BITS_FOR_A_SECOND_SUBJECT
    if not all(subject.input_name for subject in measure.subjects):
        cost += BITS_FOR_A_COMPUTED_SUBJECT
    return cost


class Rows(NamedTuple):
    """Cases, by their numbers."""

    failing: Sequence[int]
    passing: Sequence[int]

    @property
    def totals(self) -> tuple[int, int]:
        return len(self.failing), len(self.failing) + len(self.passing)

    def sample(self) -> "Rows":
        """The last passes are those of experiments, which were built to tell guesses apart."""
        passing = {*spread(self.passing, PASSES_SAMPLED), *self.passing[-LAST_PASSES_SAMPLED:]}
        return Rows(spread(self.failing, FAILURES_SAMPLED), sorted(passing))


class ConditionSearch:
    """Keeps what has been measured on a suite's cases. `values_in` gives those of a row."""

    def __init__(self, values_in: Callable[[int], Values]) -> None:
        self._values_in = values_in
        self._measured: dict[Measure, dict[int, int | None]] = defaultdict(dict)

    def best(self, rows: Rows, ruled_out: Set[Condition]) -> Fit | None:
        """Of one clause, or of two where no single one leaves the passing cases out."""
        measures = self._measures(rows.sample())
        singles = self._ranked(measures, (), rows, rows.totals)
        fits = list(singles)
        for first in [fit for fit in singles if fit.hits > 1][:FIRST_CLAUSES_TRIED]:
            if first.hits >= PURE_ENOUGH * first.size:
                break
            [clause] = first.condition.clauses
            inside = Rows(self._meeting(clause, rows.failing), self._meeting(clause, rows.passing))
            pairs = self._ranked(measures, (clause,), inside, rows.totals)
            fits += [self._without_needless_clause(pair, rows) for pair in pairs]
        usable = [
            fit
            for fit in fits
            if fit.hits >= MIN_FAILING_SHARE * fit.size and fit.condition not in ruled_out
        ]
        usable.sort(key=lambda fit: -fit.score)
        return _first_to_try(usable) if usable else None

    def _without_needless_clause(self, fit: Fit, rows: Rows) -> Fit:
        """The second clause alone, if the first holds wherever that does."""
        first, second = fit.condition.clauses
        if len(self._meeting(second, [*rows.failing, *rows.passing])) > fit.size:
            return fit
        return fit._replace(condition=Condition((second,)), score=fit.score + _cost(first.measure))

    def _ranked(
        self,
        measures: list[Measure],
        before: tuple[Clause, ...],
        rows: Rows,
        totals: tuple[int, int],
    ) -> list[Fit]:
        """The best first. Only the measures that do best on a sample are taken on every case."""
        sample = rows.sample()
        on_sample = filter(None, (self._fit(m, (), sample, sample.totals) for m in measures))
        kept = nlargest(MEASURES_KEPT, on_sample, key=_promise)
        promising = (fit.condition.clauses[0].measure for fit in kept)
        fits = filter(None, (self._fit(measure, before, rows, totals) for measure in promising))
        return sorted(fits, key=lambda fit: -fit.score)

    def _levels(self, measure: Measure, rows: Sequence[int]) -> list[int | None]:
        measured = self._measured[measure]
        for row in rows:
            if row not in measured:
                measured[row] = measure.of(self._values_in(row))
        return [measured[row] for row in rows]

    def _counts(self, measure: Measure, rows: Sequence[int]) -> Counter[int]:
        """How many of these cases have each level."""
        return Counter(level for level in self._levels(measure, rows) if level is not None)

    def _meeting(self, clause: Clause, rows: Sequence[int]) -> list[int]:
        levels = zip(rows, self._levels(clause.measure, rows), strict=True)
        return [row for row, level in levels if clause.measure.reaches(level, clause.level)]

    def _fit(
        self, measure: Measure, before: tuple[Clause, ...], rows: Rows, totals: tuple[int, int]
    ) -> Fit | None:
        """The best level of this measure, as a clause after `before`."""
        failed = self._counts(measure, rows.failing)
        if measure.feature.is_test:
            del failed[0]
        if not failed:
            return None
        passed = self._counts(measure, rows.passing)
        options = []
        hits = size = 0
        for level in sorted(failed.keys() | passed.keys(), reverse=True):
            if measure.feature.exact:
                hits = size = 0
            hits += failed[level]
            size += failed[level] + passed[level]
            if failed[level]:
                options.append((bits_saved(hits, size, *totals), level, hits, size))
        saved, level, hits, size = max(options)
        if not saved:
            return None
        clauses = (*before, Clause(measure, int(level)))
        score = saved - sum(_cost(clause.measure) for clause in clauses)
        return Fit(Condition(clauses), hits, size, score)

    def _measures(self, sample: Rows) -> list[Measure]:
        failed = list(map(self._values_in, sample.failing))
        passed = list(map(self._values_in, sample.passing))
        examples = {subject: value for values in failed for subject, value in values.items()}
        groups = list(_subjects_alike(examples))
        measures = [Measure(f, (s,)) for s in examples for f in common_features(s.sort)]
        for group in groups:
            features = [f for f in common_features("number") if f.is_test or not f.exact]
            measures += [Measure(feature, group) for feature in features]
        for pair in _comparable_pairs(examples):
            measures += [Measure(feature, pair, is_pair=True) for feature in PAIR_FEATURES]
        for measure in _promising_positions(examples, failed, passed):
            feature, [subject], _ = measure
            measures.append(measure)
            if feature.is_test:
                measures += [Measure(feature, group) for group in groups if subject in group]
        return list(dict.fromkeys(measures))


def _first_to_try(ranked: list[Fit]) -> Fit:
    """Most values have their full length, so a short one is also "shorter than" any other, and
    no experiment would refute that. A condition on it alone can be refuted, and so goes first."""
    best = ranked[0]
    if not best.condition.compares_lengths:
        return best
    simpler = (
        fit
        for fit in ranked
        if not fit.condition.compares_lengths and fit.hits >= PURE_ENOUGH * best.hits
    )
    return next(simpler, best)


def _promise(fit: Fit) -> float:
    """A sample shows only a part of what a condition saves, so its cost counts only in part."""
    [clause] = fit.condition.clauses
    return fit.score + _cost(clause.measure) / 2


def _subjects_alike(examples: dict[Subject, Value]) -> Iterator[tuple[Subject, ...]]:
    """Groups of numbers of which any one may set a fault off, such as both coordinates."""
    numbers = [subject for subject in examples if subject.sort == "number"]
    inputs = [subject for subject in numbers if subject.input_name]
    groups = [[s for s in inputs if s.role == role] for role in {s.role for s in inputs}]
    groups += [
        [s for s in inputs if s.input_name == name] for name in {s.input_name for s in inputs}
    ]
    groups += [[s for s in inputs if s.role.startswith("point-")]]
    for ending in ("-x", "-y"):
        groups.append([s for s in numbers if s.role.endswith(ending)])
    groups.append([s for s in numbers if s.role.startswith("result-")])
    groups.append([s for s in numbers if not s.input_name and examples[s].letter == "n"])
    yield from sorted({tuple(group) for group in groups if len(group) > 1}, key=str)


def _comparable_pairs(examples: dict[Subject, Value]) -> Iterator[tuple[Subject, Subject]]:
    # A computed subject in the role of an input is mostly a copy of it.
    input_roles = {subject.role for subject in examples if subject.input_name}
    numbers = [
        subject
        for subject in examples
        if subject.sort == "number" and (subject.input_name or subject.role not in input_roles)
    ]
    for first, second in combinations(numbers, 2):
        both_inputs = first.input_name and second.input_name
        if both_inputs or examples[first].modulus == examples[second].modulus:
            yield first, second


def _promising_positions(
    examples: dict[Subject, Value], failed: list[Values], passed: list[Values]
) -> list[Measure]:
    """The positional features that best separate a sample of the cases."""
    totals = len(failed), len(failed) + len(passed)
    scored = []
    for subject, example in examples.items():
        if subject.sort == "length":
            continue
        bad = [values[subject] for values in failed if subject in values]
        good = [values[subject] for values in passed if subject in values]
        for feature in positional_features(min(example.bits, MAX_POSITIONAL_BITS)):
            levels = list(map(feature.measure, bad))
            if feature.is_test:
                levels = list(compress(levels, levels))
            if not levels:
                continue
            [(level, hits)] = Counter(levels).most_common(1)
            # Any bit is alike in half of the failures, so it must be alike in nearly all.
            needed = 0.9 if feature.kind in ("bit", "contains-byte") else 0.25
            if hits < needed * len(failed) or (feature.kind == "bit" and hits < 8):
                continue
            size = hits + sum(feature.measure(value) == level for value in good)
            scored.append((bits_saved(hits, size, *totals) - feature.cost, subject, feature))
    scored.sort(key=lambda entry: -entry[0])
    return [
        Measure(feature, (subject,)) for _, subject, feature in scored[:POSITIONAL_FEATURES_KEPT]
    ]
