"""What a baseline knows, whether it came from a report or from `--write-baseline`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from curveproof.conformance.protocol.answers import ABORTS, Outcome
from curveproof.conformance.report.model import Failure, SuiteResult
from curveproof.conformance.run.plan import id_matches
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.flags import Verdict


def name_in_suite(case_id: str) -> str:
    """An id without its curve and operation."""
    return case_id.split("/", 2)[-1]


def _folders_of(name: str) -> list[str]:
    """The patterns that match a name: for "a/b/c" they are "*", "a/*" and "a/b/*"."""
    parts = name.split("/")
    return ["/".join([*parts[:depth], "*"]) for depth in range(len(parts))]


class FailureGroup(BaseModel):
    """Cases of one suite that fail in the same way.

    An entry of `cases` or `except` is a case's name, or a pattern such as "twist/*" that stands
    for the cases below it whose verdict is `expected`.
    """

    model_config = ConfigDict(extra="forbid", validate_by_name=True, serialize_by_alias=True)

    expected: Verdict | None = None
    outcome: Outcome
    causes: str = ""  # for the reader: a cause is an inference, so it is not compared
    count: int
    cases: list[str] = Field(fail_fast=True)
    exceptions: list[str] = Field(
        default=[], validation_alias="except", serialization_alias="except", fail_fast=True
    )

    @cached_property
    def _included(self) -> set[str]:
        return set(self.cases)

    @cached_property
    def _excluded(self) -> set[str]:
        return set(self.exceptions)

    def includes(self, case: Case) -> bool:
        name = name_in_suite(case.id)
        if name in self._included:
            return True
        folders = _folders_of(name)
        if case.result != self.expected or self._included.isdisjoint(folders):
            return False
        return self._excluded.isdisjoint([name, *folders])


@dataclass
class UnlistedFailures:
    """Failures that a report of release 1.0.0 had no room for, and so gave only by id."""

    ids: set[str]
    causes: Iterable[str]  # of all the suite's new failures
    waivers: list[dict[str, str]]  # the `flag` and `id` of each that was in force

    def includes(self, failure: Failure) -> bool:
        if failure.id not in self.ids:
            return False
        if failure.outcome in ABORTS and failure.outcome not in self.causes:
            return False
        return not any(self._was_waived(failure, waiver) for waiver in self.waivers)

    @staticmethod
    def _was_waived(case: Case, waiver: dict[str, str]) -> bool:
        has_flag = "flag" not in waiver or waiver["flag"] in case.flags
        return has_flag and id_matches(case.id, waiver.get("id", "*"))


@dataclass
class SuiteBaseline:
    cases: int
    skipped: int
    stances: dict[str, str]  # by flag: "accepts", "accepts some" or "rejects"
    failures: list[FailureGroup] = field(default_factory=list)
    unlisted: UnlistedFailures | None = None

    @classmethod
    def without_failures(cls, suite: SuiteResult) -> "SuiteBaseline":
        stances = {flag: choice.stance for flag, choice in suite.choices.items()}
        counts = suite.counts.with_undefined_as_skipped()
        return cls(counts.total, counts.skipped, stances)

    def knows(self, failure: Failure) -> bool:
        """Whether the case failed before, and in the same way."""
        if self.unlisted and self.unlisted.includes(failure):
            return True
        return failure.outcome in self.outcomes_of(failure)

    def outcomes_of(self, case: Case) -> list[Outcome]:
        """How the case failed, if it did. Only a soak's report can give several."""
        return [group.outcome for group in self.failures if group.includes(case)]

    def failed(self, case: Case) -> bool:
        if self.unlisted and case.id in self.unlisted.ids:
            return True
        return bool(self.outcomes_of(case))


@dataclass
class Baseline:
    release: str
    seed: str | None  # None if it comes from runs under several
    suites: dict[str, SuiteBaseline]
