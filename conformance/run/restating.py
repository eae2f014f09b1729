"""Applies the baseline, waivers and coverage floor to a report that a server made without them."""

from collections.abc import Sequence

from curveproof.conformance.report.builder import ReportBuilder
from curveproof.conformance.report.coverage import TOO_LITTLE_TESTED
from curveproof.conformance.report.model import Failure, Report, SuiteResult
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.expectations import Expectations, SuiteReporter
from curveproof.conformance.run.plan import Plan, suite_name
from curveproof.conformance.run.results import JudgedSuite
from curveproof.vectors.formats.vector_file import Case

NO_DETAILS = "The server's report had no room for the details of this failure."


def restate(report: Report, plan: Plan, expected: Expectations, replay_target: str) -> Report:
    reporter = SuiteReporter(plan, expected, report.implementation, replay_target, report.release)
    error = None if (report.error or "").startswith(TOO_LITTLE_TESTED) else report.error
    heading = reporter.heading(suite.name for suite in report.suites)
    heading.warnings += report.warnings
    heading.undefined = report.undefined
    if error:
        heading.drift = []  # a suite that was never reached has not been dropped
    builder = ReportBuilder(heading)
    for result in report.suites:
        suite = _judged_suite(report, result, _local_cases(report, result, plan, expected))
        builder.add(reporter.part(suite))
    return builder.report(error, report.stderr)


def _local_cases(
    report: Report, result: SuiteResult, plan: Plan, expected: Expectations
) -> Sequence[Case]:
    """The suite's cases, generated here, if the report's own list of failures is not enough."""
    before = expected.for_suite(result.name)
    may_be_fixed = before and (before.failures or before.unlisted)
    needs_details = result.counts.failed and (report.unlisted or expected.recorder)
    if not (may_be_fixed or needs_details):
        return []
    suites = [suite for suite in plan.suites() if suite_name(suite) == result.name]
    return next(CaseSource(plan).cases(suites), [])


def _judged_suite(report: Report, result: SuiteResult, cases: Sequence[Case]) -> JudgedSuite:
    failures = [f for f in report.failures if (f.curve, f.op) == (result.curve, result.op)]
    failures += _unlisted_failures(report, result, cases)
    failed_ids = {failure.id for failure in failures}
    # Which cases passed is known only if all the others are.
    all_listed = len(failures) == result.counts.failed and not result.untested
    passed = [case for case in cases if case.id not in failed_ids] if all_listed else []
    return JudgedSuite(result, failures, passed, cases, not_asked=[])


def _unlisted_failures(report: Report, result: SuiteResult, cases: Sequence[Case]) -> list[Failure]:
    by_id = {case.id: case for case in cases}
    return [
        Failure(
            **dict(by_id[case_id]),
            curve=result.curve,
            op=result.op,
            got={"unlisted": group.outcome},
            diagnosis=NO_DETAILS,
            cause=group.cause,
            outcome=group.outcome,
            seed=report.seed,
        )
        for group in report.unlisted_groups
        for case_id in group.ids
        if case_id in by_id
    ]
