"""Sets a suite's failures against what the project expects, and groups the new ones by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from curveproof.conformance.diagnosis.causes import CAUSES
from curveproof.conformance.report.builder import ReportBuilder
from curveproof.conformance.report.model import (
    Cause,
    Failure,
    Implementation,
    Report,
    SuiteResult,
    WaiverUse,
)
from curveproof.conformance.run.plan import Plan, Suite
from curveproof.conformance.run.waivers import Expectations


@dataclass
class Accounts:
    plan: Plan
    expected: Expectations
    target: str  # ends a replay command
    implementation: Implementation

    def _blank(self) -> Report:
        return Report(implementation=self.implementation, **self.plan.settings())

    def opening(self, offered: Iterable[str], wanted: Sequence[Suite]) -> Report:
        """What is known before any case: the waivers, and the baseline's suites that are gone."""
        report = self._blank()
        report.waivers = [WaiverUse(rule=w.rule, reason=w.reason) for w in self.expected.waivers]
        absent = {f"{curve.name}/{op}" for curve, op in wanted}.difference(offered)
        report.drift = [
            f"{name}: dropped suite: the baseline tests it, and it is no longer supported"
            for name in self.expected.suites
            if name in absent
        ]
        return report

    def settle(
        self, suite: SuiteResult, failures: Sequence[Failure], passed: Iterable[str], whole: bool
    ) -> Report:
        """The suite's part of the report. Changes `suite` and `failures`."""
        part = self._blank()
        for failure in failures:
            if failure.id in self.expected.known:
                part.known.append(failure)
            if waiver := self.expected.waiver_for(failure):
                part.waivers.append(WaiverUse(rule=waiver.rule, reason=waiver.reason, waived=1))
                if failure.id not in self.expected.known:
                    failure.waiver = waiver.reason
                    part.known.append(failure)
            elif failure.id not in self.expected.known:
                part.failures.append(failure)
        suite.counts.failed -= len(part.known)
        suite.counts.known += len(part.known)
        suite.causes = dict(Counter(failure.cause for failure in part.failures))
        part.suites = [suite]
        part.causes = list(self._causes(suite, part.failures))
        part.policy_hints = Counter(name for f in part.failures for name in f.policies or ())
        part.drift = list(self.expected.drift(suite, part, whole))
        part.fixed = sorted(self.expected.known.intersection(passed)) if self.expected.known else []
        return part

    def _causes(self, suite: SuiteResult, failures: Sequence[Failure]) -> Iterator[Cause]:
        groups = defaultdict(list)
        for failure in failures:
            groups[failure.cause].append(failure)
        for name, group in groups.items():
            example = min(group, key=lambda failure: failure.size)
            ids = filter(None, (example.together_with, example.id))
            # A server of a later release may name a cause that is not known here.
            severity, title = CAUSES.get(name, ("high", name))
            yield Cause(
                id=name,
                title=title,
                severity=severity,
                count=len(group),
                suites=[suite.name],
                example=example,
                replay=self.plan.replay(ids, self.target),
            )

    def restate(self, report: Report) -> Report:
        """Applies the baseline and waivers to a report that was made without them."""
        opening = self.opening((suite.name for suite in report.suites), self.plan.suites())
        opening.release, opening.warnings = report.release, report.warnings
        opening.unlisted = report.unlisted
        if report.error:
            opening.drift = []  # a suite that was never reached has not been dropped
        ledger = ReportBuilder(opening)
        failing = {*(failure.id for failure in report.failures), *report.unlisted}
        for suite in report.suites:
            failures = [f for f in report.failures if (f.curve, f.op) == (suite.curve, suite.op)]
            whole = not suite.untested
            gone = self.expected.known - failing if whole else ()
            passed = (case for case in gone if case.startswith(f"{suite.name}/"))
            ledger.add(self.settle(suite, failures, passed, whole))
        return ledger.report(report.error, report.stderr)
