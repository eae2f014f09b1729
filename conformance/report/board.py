"""What a results board shows: many reports side by side."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from curveproof.conformance.report.model import Cause, Counts, Report, SuiteResult
from curveproof.conformance.text import plain

# From the worst. "partial" has no failure, but too little was tested to call it a pass.
State = Literal["failed", "known", "partial", "passed"]
STATES: tuple[State, ...] = ("failed", "known", "partial", "passed")
LONGEST_LABEL = 32


class Cell(NamedTuple):
    state: State
    counts: Counts


class SuiteCause(NamedTuple):
    cause: Cause
    count_here: int
    replay: str | None  # of a case in this suite


@dataclass(frozen=True)
class Entry:
    """One report on the board."""

    report: Report
    label: str  # no other entry has it
    slug: str  # likewise; it is safe as a file's name

    @cached_property
    def suites(self) -> dict[str, dict[str, SuiteResult]]:
        """By curve and operation."""
        found: dict[str, dict[str, SuiteResult]] = {}
        for suite in self.report.suites:
            found.setdefault(suite.curve, {})[suite.op] = suite
        return found

    def gaps_in(self, suite: SuiteResult) -> list[str]:
        """Why the suite's lack of failures would not be a pass."""
        report = self.report
        gaps = [gap for gap in report.coverage_gaps if gap.startswith(f"{suite.name} ")]
        if report.shard or report.cases:
            gaps.append("the run was of a shard, or of chosen cases")
        if suite.untested:
            gaps.append("the implementation kept dying, so cases are untested")
        # These hold even for a run that turned its own floor off.
        if suite.counts.answered <= suite.counts.skipped:
            gaps.append("no more than half of its cases were answered")
        elif suite.coverage and not gaps:
            kinds = {name: kind for name, kind in suite.coverage if kind.all_skipped}
            gaps += [f"every {name.replace('_', '-')} case was skipped" for name in kinds]
        return gaps

    def _state(self, suite: SuiteResult) -> State:
        if suite.counts.failed:
            return "failed"
        if suite.counts.known:
            return "known"
        return "partial" if self.gaps_in(suite) else "passed"

    def cell(self, curve: str, op: str | None = None) -> Cell | None:
        """Without `op`, for all of the curve's operations. None if nothing of it was run."""
        suites = [s for s in self.suites.get(curve, {}).values() if op in (None, s.op)]
        if not suites:
            return None
        worst = min(map(self._state, suites), key=STATES.index)
        return Cell(worst, sum((suite.counts for suite in suites), Counts()))

    def causes_in(self, suite: SuiteResult) -> list[SuiteCause]:
        """Of its new failures, the worst first."""
        return [
            SuiteCause(cause, suite.causes[cause.id], suite.replays.get(cause.id))
            for cause in self.report.causes
            if suite.name in cause.suites and cause.id in suite.causes
        ]

    def known_in(self, suite: SuiteResult) -> dict[str, int]:
        """How many of the failures that a baseline or a waiver covers have each cause."""
        known = (f for f in self.report.known if (f.curve, f.op) == (suite.curve, suite.op))
        return Counter(failure.title or failure.cause for failure in known)


def _numbered_if_repeated(names: Iterable[str], form: str) -> list[str]:
    distinct: list[str] = []
    for name in names:
        candidate, number = name, 1
        while candidate in distinct:
            number += 1
            candidate = form.format(name, number)
        distinct.append(candidate)
    return distinct


def _labels(reports: Sequence[Report]) -> list[str]:
    """A library's name, with its version only where that is needed to tell two apart."""
    uses = Counter(report.implementation.name for report in reports)
    libraries = (report.implementation for report in reports)
    names = (str(each) if uses[each.name] > 1 else each.name for each in libraries)
    return _numbered_if_repeated((plain(name, LONGEST_LABEL) for name in names), "{} ({})")


def _slug(label: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", label.lower())) or "library"


class Board:
    def __init__(self, reports: Sequence[Report]) -> None:
        """`entries` are in the order of `reports`."""
        labels = _labels(reports)
        slugs = _numbered_if_repeated(map(_slug, labels), "{}-{}")
        self.entries = list(map(Entry, reports, labels, slugs))

    @property
    def by_label(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: entry.label.casefold())

    @property
    def curves(self) -> list[str]:
        """Those that most libraries have come first."""
        uses = Counter(curve for entry in self.entries for curve in entry.suites)
        return [curve for curve, _ in uses.most_common()]

    def having(self, curve: str) -> list[Entry]:
        return [entry for entry in self.by_label if curve in entry.suites]

    def ops_on(self, curve: str) -> list[str]:
        return sorted({op for entry in self.having(curve) for op in entry.suites[curve]})

    @property
    def flags(self) -> list[str]:
        """Those on which any library made a choice."""
        return sorted({flag for entry in self.entries for flag in entry.report.choices})
