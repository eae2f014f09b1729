"""The coverage floor: how much must be tested before a run may pass (docs/ci.md)."""

from collections.abc import Iterator

from curveproof.conformance.report.model import Report, SuiteResult
from curveproof.conformance.text import counted

# How a report's `error` starts. `merge` reads these in the reports of every release.
NOTHING_TESTED = "nothing was tested"
TOO_LITTLE_TESTED = "too little was tested"


def coverage_gaps(report: Report) -> list[str]:
    """A sentence for each place where the run is below the floor."""
    if not report.min_tested:
        return []
    gaps = list(_too_few_answers(report))
    # A shard has only part of the run, so the other rules are left to `merge`.
    if not report.shard:
        gaps += _names_not_tested(report)
        for suite in report.suites:
            gaps += _kinds_skipped(suite)
    return gaps


def why_not_enough(report: Report) -> str | None:
    """Why a run that reached its end cannot pass, whatever its answers were."""
    if not report.counts.answered:
        return f"{NOTHING_TESTED}: {_why_nothing(report)}"
    if abandoned := [suite.name for suite in report.suites if suite.untested]:
        return f"the implementation kept dying, so cases are untested in {', '.join(abandoned[:5])}"
    if gaps := report.coverage_gaps:
        others = f", and {len(gaps) - 1} more" if len(gaps) > 1 else ""
        return f"{TOO_LITTLE_TESTED}: {gaps[0]}{others}"
    return None


def _why_nothing(report: Report) -> str:
    if report.counts.skipped:
        return "the implementation skipped every case"
    if report.counts.undefined:
        return "every chosen case is declared undefined"
    if report.cases:
        return f"no supported case matches {' or '.join(report.cases)}"
    return "the implementation supports no chosen curve and operation"


def _too_few_answers(report: Report) -> Iterator[str]:
    counts = report.counts
    if 100 * counts.answered < report.min_tested * counts.total:
        yield (
            f"the implementation answered {counts.answered:,} of {counted(counts.total, 'case')},"
            f" which is under {report.min_tested:g}% (--min-tested)"
        )


def _kinds_skipped(suite: SuiteResult) -> Iterator[str]:
    if suite.coverage is None:
        return
    valid, invalid = suite.coverage.valid, suite.coverage.invalid
    off_curve = suite.coverage.off_curve
    left_out = "skipped, or declared undefined," if suite.counts.undefined else "skipped"
    if valid.all_skipped and suite.counts.answered:
        yield f"{suite.name} {left_out} every valid case ({valid.skipped:,})"
    elif valid.answered and invalid.all_skipped:
        yield f"{suite.name} {left_out} every invalid case of the right size ({invalid.skipped:,})"
    elif valid.answered and off_curve.all_skipped:
        yield f"{suite.name} {left_out} every off-curve point ({off_curve.skipped:,})"


def _names_not_tested(report: Report) -> Iterator[str]:
    for curve in report.curves:
        yield from _not_tested(f"the curve {curve}", [s for s in report.suites if s.curve == curve])
    for op in report.ops:
        yield from _not_tested(f"the operation {op}", [s for s in report.suites if s.op == op])
    if is_coverage_recorded(report):
        for pattern in report.cases:
            if pattern not in report.tested_patterns:
                yield f"no case that was answered matches {pattern}"


def _not_tested(what: str, suites: list[SuiteResult]) -> Iterator[str]:
    if not suites:
        yield f"{what} was asked for, but the implementation supports no chosen case of it"
    elif not any(suite.counts.answered for suite in suites):
        is_declared = any(suite.counts.undefined for suite in suites)
        fate = "skipped or declared undefined" if is_declared else "skipped"
        yield f"{what} was asked for, but every case of it was {fate}"


def is_coverage_recorded(report: Report) -> bool:
    """False for a report of release 1.0.0, to which not every rule can be applied."""
    return all(suite.coverage is not None for suite in report.suites)
