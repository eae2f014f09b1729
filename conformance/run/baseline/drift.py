"""Drift: changes from the baseline that fail a run although no single case is a new failure."""

from collections.abc import Iterator

from curveproof.conformance.run.baseline.model import SuiteBaseline
from curveproof.conformance.run.results import JudgedSuite

# Another seed or release has other cases, so the share that is skipped may move this much.
SKIP_TOLERANCE = 0.05
MIXED = "accepts some"


def suite_drift(before: SuiteBaseline, now: JudgedSuite, same_release_and_seed: bool) -> list[str]:
    """If only part of the suite was run, only behaviour that is new can be told."""
    same_cases = same_release_and_seed
    if now.is_whole and now.result.counts.with_undefined_as_skipped().total != before.cases:
        same_cases = False
    changes = [
        *_new_skips(before, now, same_cases),
        *_changed_choices(before, now, same_cases),
        *_more_failures(before, now),
    ]
    return [f"{now.result.name}: {change}" for change in changes]


def _new_skips(before: SuiteBaseline, now: JudgedSuite, same_cases: bool) -> Iterator[str]:
    counts = now.result.counts.with_undefined_as_skipped()
    if same_cases or not before.skipped:
        skips_more = counts.skipped > before.skipped
    elif now.is_whole and counts.total and before.cases:
        skips_more = counts.skipped / counts.total > before.skipped / before.cases + SKIP_TOLERANCE
    else:
        skips_more = False
    if skips_more:
        fate = "skipped or undefined" if now.result.counts.undefined else "skipped"
        yield f"new skips: {counts.skipped} {fate}, where the baseline has {before.skipped}"


def _changed_choices(before: SuiteBaseline, now: JudgedSuite, same_cases: bool) -> Iterator[str]:
    for flag, choice in now.result.choices.items():
        old, new = before.stances.get(flag), choice.stance
        if old in (None, new):
            continue
        if old == MIXED:
            # Part of a suite may hold only the cases that are accepted, or only the others.
            is_change = same_cases and now.is_whole
        elif new == MIXED:
            is_change = same_cases
        else:
            is_change = True
        if is_change:
            yield f"changed choice on {flag}: now {new}, where the baseline {old}"


def _more_failures(before: SuiteBaseline, now: JudgedSuite) -> Iterator[str]:
    """A pattern must not hide the failures of cases that a later release adds below it."""
    for group in before.failures:
        count = sum(f.outcome == group.outcome and group.includes(f) for f in now.failures)
        if count > group.count:
            yield (
                f"more failures: {count} {group.expected} cases end as {group.outcome},"
                f" where the baseline has {group.count}"
            )
