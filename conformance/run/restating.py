"""Applies the baseline, waivers and coverage floor to a report that a server made without them."""

from collections.abc import Sequence

from curveproof.conformance.report.builder import ReportBuilder
from curveproof.conformance.report.coverage import NOTHING_TESTED, TOO_LITTLE_TESTED
from curveproof.conformance.report.model import Failure, Report, SuiteResult
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.expectations import Expectations, SuiteReporter
from curveproof.conformance.run.plan import Plan, suite_name
from curveproof.conformance.run.results import JudgedSuite
from curveproof.conformance.run.shards import parse_shard
from curveproof.vectors.formats.vector_file import Case

NO_DETAILS = "The server's report had no room for the details of this failure."


def needs_unsplit_run(report: Report, plan: Plan, expected: Expectations) -> bool:
    """Whether the shard had only a share of some suite whose cases must all be compared."""
    is_compared = any(expected.compare_cases(suite.name) for suite in report.suites)
    return is_compared and _splits_suites(report, plan)


def restate(
    report: Report,
    plan: Plan,
    expected: Expectations,
    replay_target: str,
    unsplit: Report | None = None,
) -> Report:
    """Drift and causes are taken from `unsplit`, the same run without its shard, if it is given."""
    reporter = SuiteReporter(plan, expected, report.implementation, replay_target, report.release)
    error = _cut_short(report) or _cut_short(unsplit or report)
    heading = reporter.heading(_supported(report))
    heading.warnings += report.warnings
    heading.undefined = report.undefined
    heading.suites_digest = report.suites_digest
    heading.tested_patterns = report.tested_patterns
    if error:
        heading.drift = []  # a suite that was never reached has not been dropped
    builder = ReportBuilder(heading)
    whole_results = {result.name: result for result in unsplit.suites} if unsplit else {}
    for result in report.suites:
        suite = _judged_suite(report, result, plan, expected)
        if unsplit and result.name in whole_results:
            unsharded = plan.model_copy(update={"shard": None})
            whole = _judged_suite(unsplit, whole_results[result.name], unsharded, expected)
            builder.add(_part_of_whole(reporter, suite, whole))
        else:
            builder.add(reporter.part(suite))
    return builder.report(error, report.stderr)


def _cut_short(report: Report) -> str | None:
    """The report's error, unless it is about the coverage, which is judged again here."""
    is_about_coverage = (report.error or "").startswith((TOO_LITTLE_TESTED, NOTHING_TESTED))
    return None if is_about_coverage else report.error


def _supported(report: Report) -> list[str]:
    return report.supported_suites or [suite.name for suite in report.suites]


def _splits_suites(report: Report, plan: Plan) -> bool:
    return bool(plan.shard) and parse_shard(plan.shard).splits_suites(_supported(report))


def _part_of_whole(reporter: SuiteReporter, share: JudgedSuite, whole: JudgedSuite) -> Report:
    """Counts the share, so that the verdict does not depend on the split."""
    diagnosed = {(failure.id, failure.outcome): failure for failure in whole.failures}
    share.failures = [diagnosed.get((each.id, each.outcome), each) for each in share.failures]
    part = reporter.part(share)
    part.drift = reporter.part(whole).drift
    return part


def _local_cases(
    report: Report, result: SuiteResult, plan: Plan, expected: Expectations
) -> Sequence[Case]:
    """The suite's cases, generated here, if the report's own list of failures is not enough."""
    before = expected.for_suite(result.name)
    may_be_fixed = before and (before.failures or before.unlisted)
    may_be_partial = before and (plan.cases or plan.shard)
    needs_details = result.counts.failed and (report.unlisted or expected.recorder)
    if not (may_be_fixed or may_be_partial or needs_details):
        return []
    suites = [suite for suite in plan.suites() if suite_name(suite) == result.name]
    return next(CaseSource(plan).cases(suites), [])


def _judged_suite(
    report: Report, result: SuiteResult, plan: Plan, expected: Expectations
) -> JudgedSuite:
    cases = _local_cases(report, result, plan, expected)
    asked: Sequence[Case] = plan.choose(cases)
    if _splits_suites(report, plan):
        asked = parse_shard(plan.shard).share(asked)
    asked_ids = {case.id for case in asked}
    not_asked = [case for case in cases if case.id not in asked_ids]

    failures = [f for f in report.failures if (f.curve, f.op) == (result.curve, result.op)]
    failures += _unlisted_failures(report, result, cases)
    failed_ids = {failure.id for failure in failures}
    # Which cases passed is known only if all the others are.
    all_listed = len(failures) == result.counts.failed and not result.untested
    passed = [case for case in asked if case.id not in failed_ids] if all_listed else []
    return JudgedSuite(result, failures, passed, cases, not_asked)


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
