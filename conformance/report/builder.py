"""Adds partial reports up: the suites of a run, the shards of a matrix, the rounds of a soak."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from curveproof.conformance.report.model import (
    SEVERITIES,
    Cause,
    Choice,
    Counts,
    Failure,
    Report,
    SuiteResult,
    WaiverUse,
)
from curveproof.engine.errors import CurveproofError

# These bound a report in which everything fails. Counts and causes stay exact beyond them.
MAX_LISTED_BYTES = 4 << 20
MAX_UNLISTED = 50_000

NOTHING_TESTED = "nothing was tested"

T = TypeVar("T", int, Choice)


def _sum(first: Mapping[str, T], second: Mapping[str, T]) -> dict[str, T]:
    total = dict(first)
    for key, value in second.items():
        total[key] = total[key] + value if key in total else value
    return dict(sorted(total.items()))


def _union(first: Iterable[str], second: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))


class ReportBuilder:
    """`heading` gives the report its implementation and settings."""

    def __init__(self, heading: Report) -> None:
        self.heading = heading
        self._suites: dict[str, SuiteResult] = {}
        self._causes: dict[str, Cause] = {}
        self._waivers: dict[tuple[str, str], int] = {}
        self._hints: Counter[str] = Counter()
        self._lines: dict[str, dict[str, None]] = {"drift": {}, "fixed": {}, "warnings": {}}
        self._failures: list[Failure] = []
        self._known: list[Failure] = []
        self._unlisted: dict[str, None] = {}
        self._room = MAX_LISTED_BYTES
        self.add(heading)

    def add(self, part: Report) -> None:
        for suite in part.suites:
            self._add_suite(suite)
        for cause in part.causes:
            self._add_cause(cause)
        for use in part.waivers:
            key = use.rule, use.reason
            self._waivers[key] = self._waivers.get(key, 0) + use.waived
        for name, lines in self._lines.items():
            lines.update(dict.fromkeys(getattr(part, name)))
        self._hints.update(part.policy_hints)
        ids = list(part.unlisted)
        for listed, failures in ((self._failures, part.failures), (self._known, part.known)):
            for failure in failures:
                if self._room > 0:
                    self._room -= len(failure.model_dump_json(indent=4, exclude_none=True))
                    listed.append(failure)
                else:
                    ids.append(failure.id)
        self._unlisted.update(dict.fromkeys(ids[: MAX_UNLISTED - len(self._unlisted)]))

    def _add_suite(self, new: SuiteResult) -> None:
        if old := self._suites.get(new.name):
            new = SuiteResult(
                curve=new.curve,
                op=new.op,
                counts=old.counts + new.counts,
                untested=old.untested + new.untested,
                causes=_sum(old.causes, new.causes),
                choices=_sum(old.choices, new.choices),
                skips=_sum(old.skips, new.skips),
            )
        self._suites[new.name] = new

    def _add_cause(self, new: Cause) -> None:
        if old := self._causes.get(new.id):
            smaller = min(old, new, key=lambda cause: cause.example.size)
            totals = {"count": old.count + new.count, "suites": _union(old.suites, new.suites)}
            new = smaller.model_copy(update=totals)
        self._causes[new.id] = new

    def report(self, error: str | None = None, stderr: str | None = None) -> Report:
        """The sum so far. With `error`, it cannot pass."""
        report = self.heading.model_copy()
        report.suites = list(self._suites.values())
        report.counts = counts = sum((suite.counts for suite in report.suites), Counts())
        report.choices, report.skips = {}, {}
        for suite in report.suites:
            report.choices = _sum(report.choices, suite.choices)
            report.skips = _sum(report.skips, suite.skips)
        report.causes = sorted(
            self._causes.values(), key=lambda c: (SEVERITIES.index(c.severity), -c.count, c.id)
        )
        report.failures, report.known = list(self._failures), list(self._known)
        report.unlisted = list(self._unlisted)
        report.drift, report.fixed, report.warnings = map(list, self._lines.values())
        # In a soak, a case may pass under one seed and fail under another.
        failing = {failure.id for failure in self._known}.union(self._unlisted)
        report.fixed = [case for case in report.fixed if case not in failing]
        report.policy_hints = dict(self._hints.most_common())
        report.waivers = [
            WaiverUse(rule=rule, reason=reason, waived=waived)
            for (rule, reason), waived in self._waivers.items()
        ]
        if not (report.shard or report.cases or error):
            report.stale_waivers = [use.rule for use in report.waivers if not use.waived]
        report.error, report.stderr = error or _shortfall(report), stderr or None
        wrong = counts.failed or report.drift
        report.verdict = "fail" if wrong else "error" if report.error else "pass"
        return report


def _shortfall(report: Report) -> str | None:
    if report.counts.total == report.counts.skipped:
        if report.counts.skipped:
            return f"{NOTHING_TESTED}: the implementation skipped every case"
        if report.cases:
            return f"{NOTHING_TESTED}: no supported case matches {' or '.join(report.cases)}"
        return f"{NOTHING_TESTED}: the implementation supports no chosen curve and operation"
    if abandoned := [suite.name for suite in report.suites if suite.untested]:
        return f"the implementation kept dying, so cases are untested in {', '.join(abandoned[:5])}"
    return None


def _check_shards(reports: Sequence[Report]) -> None:
    shards = Counter(report.shard for report in reports if report.shard)
    if twice := [shard for shard, times in shards.items() if times > 1]:
        raise CurveproofError(f"shard {twice[0]} is given twice")
    if len(sizes := {shard.partition("/")[2] for shard in shards}) > 1:
        raise CurveproofError(f"the shards are of different matrices: {', '.join(shards)}")
    for size in filter(str.isdecimal, sizes):
        every = (f"{index}/{size}" for index in range(1, int(size) + 1))
        if missing := next((shard for shard in every if shard not in shards), None):
            raise CurveproofError(f"shard {missing} is missing")
    whole = Counter(s.name for report in reports if not report.shard for s in report.suites)
    if twice := [name for name, times in whole.items() if times > 1]:
        raise CurveproofError(f"{twice[0]} is in more than one report")


def merge(reports: Sequence[Report]) -> Report:
    """One report from all the shards of a run, or from runs on different suites."""
    first = reports[0]
    settings = ("implementation", "release", "seed", "policy", "cases")
    for name in settings:
        if other := next((r for r in reports if getattr(r, name) != getattr(first, name)), None):
            found = f"{getattr(first, name)} and {getattr(other, name)}"
            raise CurveproofError(f"the reports differ in their {name}: {found}")
    _check_shards(reports)
    ledger = ReportBuilder(Report(**{name: getattr(first, name) for name in settings}))
    for report in reports:
        ledger.add(report)
    cut = [r for r in reports if r.error and not r.error.startswith(NOTHING_TESTED)]
    return ledger.report(cut[0].error, cut[0].stderr) if cut else ledger.report()
