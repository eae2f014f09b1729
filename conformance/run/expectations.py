"""Sets a suite's failures against the baseline and waivers, and groups the new ones by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from curveproof.conformance.diagnosis.causes import CAUSES
from curveproof.conformance.report.model import (
    Cause,
    Failure,
    Implementation,
    Report,
    SuiteResult,
    WaiverUse,
)
from curveproof.conformance.run.baseline.drift import suite_drift
from curveproof.conformance.run.baseline.model import Baseline, SuiteBaseline
from curveproof.conformance.run.baseline.recording import BaselineRecorder
from curveproof.conformance.run.plan import Plan, suite_name
from curveproof.conformance.run.results import JudgedSuite
from curveproof.conformance.run.undefined import flags_to_suggest
from curveproof.conformance.run.waivers import Waiver
from curveproof.vectors.release import RELEASE

BARE_IDS = (
    "the baseline gives some failures by id alone, so a change in how they fail may go unseen;"
    " --write-baseline makes one that has it"
)


@dataclass(frozen=True)
class Expectations:
    """What a project already knows. With a `recorder`, the run also makes the next baseline."""

    baseline: Baseline | None = None
    waivers: Sequence[Waiver] = ()
    recorder: BaselineRecorder | None = None

    def for_suite(self, name: str) -> SuiteBaseline | None:
        return self.baseline.suites.get(name) if self.baseline else None

    def waiver_for(self, failure: Failure) -> Waiver | None:
        return next((waiver for waiver in self.waivers if waiver.covers(failure)), None)

    def excuses_by_itself(self, failure: Failure) -> bool:
        """Whether a failure is known or waived whatever its cause, and so needs no experiment."""
        if self.recorder:
            return False
        before = self.for_suite(f"{failure.curve}/{failure.op}")
        if before and before.knows(failure):
            return True
        return any(waiver.covers(failure) for waiver in self.waivers if not waiver.cause)

    def compare_cases(self, suite_name: str) -> bool:
        """Whether they need all of a suite's answers at once, as drift and causes do."""
        return bool(self.for_suite(suite_name)) or any(waiver.cause for waiver in self.waivers)


@dataclass
class SuiteReporter:
    """Makes the parts that a ReportBuilder adds up."""

    plan: Plan
    expected: Expectations
    implementation: Implementation
    replay_target: str  # the options that end a replay command
    release: str = RELEASE  # that made the cases

    def heading(self, supported_suites: Iterable[str]) -> Report:
        """What is known before any case: settings, waivers, and the baseline's lost suites."""
        report = self._blank()
        report.curves, report.ops = self.plan.named_curves(), list(dict.fromkeys(self.plan.ops))
        report.waivers = [WaiverUse(rule=w.rule, reason=w.reason) for w in self.expected.waivers]
        if not (baseline := self.expected.baseline):
            return report
        unsupported = set(map(suite_name, self.plan.suites())).difference(supported_suites)
        dropped = [name for name in baseline.suites if name in unsupported]
        report.drift = [
            f"{name}: dropped suite: the baseline tests it, and it is no longer supported"
            for name in dropped
        ]
        if self.expected.recorder:
            self.expected.recorder.drop(dropped)
        if any(suite.unlisted for suite in baseline.suites.values()):
            report.warnings.append(BARE_IDS)
        return report

    def part(self, suite: JudgedSuite) -> Report:
        """One suite's part of the report."""
        part = self._blank()
        part.warnings = list(suite.warnings)
        before = self.expected.for_suite(suite.result.name)
        not_waived = []
        for failure in suite.failures:
            waiver = self.expected.waiver_for(failure)
            if waiver:
                part.waivers.append(WaiverUse(rule=waiver.rule, reason=waiver.reason, waived=1))
            else:
                not_waived.append(failure)
            if before and before.knows(failure):
                part.known.append(failure)
            elif waiver:
                part.known.append(failure.model_copy(update={"waiver": waiver.reason}))
            else:
                part.failures.append(_with_earlier_outcome(failure, before))

        result = suite.result.model_copy(deep=True)
        result.counts.failed -= len(part.known)
        result.counts.known += len(part.known)
        part.causes = self._causes(result, part.failures)
        result.causes = {cause.id: cause.count for cause in part.causes}
        result.replays = {cause.id: cause.replay for cause in part.causes}
        part.suites = [result]
        part.policy_hints = Counter(name for f in part.failures for name in f.policies or ())
        if before and (baseline := self.expected.baseline):
            is_same = (baseline.release, baseline.seed) == (self.release, self.plan.seed)
            part.drift = suite_drift(before, suite, is_same)
            part.fixed = sorted(case.id for case in suite.passed if before.failed(case))
        if self.expected.recorder:
            self.expected.recorder.add(suite, not_waived)
        return part

    def _blank(self) -> Report:
        settings = self.plan.settings()
        return Report(release=self.release, implementation=self.implementation, **settings)

    def _causes(self, suite: SuiteResult, failures: Sequence[Failure]) -> list[Cause]:
        groups = defaultdict(list)
        for failure in failures:
            groups[failure.cause].append(failure)
        causes = []
        for cause_id, group in groups.items():
            example = min(group, key=lambda failure: failure.rank_as_example)
            ids = [example.together_with, example.id] if example.together_with else [example.id]
            # A server of a later release may name a cause that is not known here.
            severity, title = CAUSES.get(cause_id, ("high", example.title or cause_id))
            cause = Cause(
                id=cause_id,
                title=title,
                severity=severity,
                confidence=example.confidence,
                count=len(group),
                suites=[suite.name],
                example=example,
                replay=self.plan.replay(ids, self.replay_target),
                declarable_flags=flags_to_suggest(group),
            )
            causes.append(cause)
        return causes


def _with_earlier_outcome(failure: Failure, before: SuiteBaseline | None) -> Failure:
    """Says why a case that the baseline lists is a new failure all the same."""
    if not (before and (outcomes := before.outcomes_of(failure))):
        return failure
    change = f"In the baseline it fails as {outcomes[0]}, and now as {failure.outcome}."
    return failure.model_copy(update={"diagnosis": f"{failure.diagnosis} {change}"})
