"""Makes the short baseline that accepts a run's failures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from curveproof.conformance.protocol.answers import Outcome
from curveproof.conformance.report.model import Failure
from curveproof.conformance.run.baseline.model import (
    Baseline,
    FailureGroup,
    SuiteBaseline,
    name_in_suite,
)
from curveproof.conformance.run.results import JudgedSuite
from curveproof.vectors.judging.flags import Verdict

# A plain list is easier to review, so a pattern is used only where it saves this many lines.
LINES_WORTH_A_PATTERN = 8


class BaselineRecorder:
    """What the run does not test is carried over from the `earlier` baseline."""

    def __init__(self, earlier: Baseline | None) -> None:
        self._earlier = earlier
        self._carried = dict(earlier.suites) if earlier else {}
        self._suites: dict[str, SuiteBaseline] = {}

    def drop(self, suite_names: Iterable[str]) -> None:
        for name in suite_names:
            self._carried.pop(name, None)

    def add(self, suite: JudgedSuite, failures: Sequence[Failure]) -> None:
        """`failures` are those of the suite that no waiver covers."""
        name = suite.result.name
        before = self._carried.pop(name, None)
        now = SuiteBaseline.without_failures(suite.result)
        if before and not suite.is_whole and before.cases > now.cases:
            # Part of a suite says little about the skips and choices of the whole.
            now = SuiteBaseline(before.cases, before.skipped, before.stances)
        now.failures = _failure_groups(suite, failures, before)
        self._suites[name] = now

    def baseline(self, release: str, seed: str) -> Baseline:
        suites = self._carried | self._suites
        earlier = self._earlier
        is_mixed = earlier and self._carried and (earlier.release, earlier.seed) != (release, seed)
        return Baseline(release, None if is_mixed else seed, suites)


def _failure_groups(
    suite: JudgedSuite, failures: Sequence[Failure], before: SuiteBaseline | None
) -> list[FailureGroup]:
    failing: dict[tuple[Verdict, Outcome], set[str]] = defaultdict(set)
    causes: dict[tuple[Verdict, Outcome], set[str]] = defaultdict(set)
    for failure in failures:
        failing[failure.result, failure.outcome].add(name_in_suite(failure.id))
        causes[failure.result, failure.outcome].add(failure.cause)
    for earlier_group in before.failures if before else ():
        for case in filter(earlier_group.includes, suite.not_asked):
            failing[case.result, earlier_group.outcome].add(name_in_suite(case.id))
            causes[case.result, earlier_group.outcome].update(earlier_group.causes.split())

    groups = []
    for (verdict, outcome), names in sorted(failing.items()):
        alike = {name_in_suite(case.id) for case in suite.all_cases if case.result == verdict}
        cases, exceptions = _shortest_description(names, alike - names, folder="")
        group = FailureGroup(
            expected=verdict,
            outcome=outcome,
            causes=" ".join(sorted(causes[verdict, outcome])),
            count=len(names),
            cases=sorted(cases),
            exceptions=sorted(exceptions),
        )
        groups.append(group)
    return groups


def _shortest_description(
    wanted: Set[str], others: Set[str], folder: str
) -> tuple[list[str], list[str]]:
    """Entries and exceptions that match all `wanted` names and no `others`, all below `folder`."""
    cases: list[str] = []
    exceptions: list[str] = []
    others_below = _by_next_part(others, folder)
    for part, names in _by_next_part(wanted, folder).items():
        if part.endswith("/"):
            more_cases, more_exceptions = _shortest_description(names, others_below[part], part)
            cases += more_cases
            exceptions += more_exceptions
        else:
            cases.append(part)

    exceptions_to_all = _exact_description(others, wanted, folder)
    if len(exceptions_to_all) + LINES_WORTH_A_PATTERN < len(cases) + len(exceptions):
        return [f"{folder}*"], exceptions_to_all
    return cases, exceptions


def _exact_description(wanted: Set[str], others: Set[str], folder: str) -> list[str]:
    """The same, with no exceptions."""
    entries: list[str] = []
    others_below = _by_next_part(others, folder)
    for part, names in _by_next_part(wanted, folder).items():
        if len(names) == 1:
            entries += names
        elif others_below[part]:
            entries += _exact_description(names, others_below[part], part)
        else:
            entries.append(f"{part}*")
    return entries


def _by_next_part(names: Set[str], folder: str) -> dict[str, set[str]]:
    """Below the folder "a/", the name "a/b/c" goes under "a/b/", and "a/d" under itself."""
    groups: dict[str, set[str]] = defaultdict(set)
    for name in names:
        part, slash, _ = name.removeprefix(folder).partition("/")
        groups[folder + part + slash].add(name)
    return groups
