"""What a project already knows: a baseline, and waivers."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from curveproof.conformance.report.model import Report, SuiteResult
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.flags import FLAGS

# Another seed or release has other cases, so the share that is skipped may move this much.
SKIP_TOLERANCE = 0.05


def id_matches(case_id: str, pattern: str) -> bool:
    return case_id == pattern or fnmatchcase(case_id, pattern)


class Waiver(BaseModel):
    """With both a flag and an id pattern, a case must match both."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    flag: str | None = None
    id: str | None = None
    reason: str = Field(min_length=1)

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.flag or self.id):
            raise ValueError("a waiver needs a flag or an id")
        if self.flag and self.flag not in FLAGS:
            raise ValueError(f"unknown flag {self.flag!r}; `curveproof flags` lists them")
        return self

    @property
    def rule(self) -> str:
        return ", ".join(f"{key} {value}" for key, value in self if value and key != "reason")

    def covers(self, case: Case) -> bool:
        flagged = not self.flag or self.flag in case.flags
        return flagged and (not self.id or id_matches(case.id, self.id))


class Expectations:
    def __init__(self, baseline: Report | None = None, waivers: Sequence[Waiver] = ()) -> None:
        self.waivers = waivers
        self._baseline = baseline
        self.known: set[str] = set()
        self.suites: dict[str, SuiteResult] = {}
        if baseline:
            # A waived failure is known only for as long as its waiver stands.
            listed = (f for f in (*baseline.failures, *baseline.known) if not f.waiver)
            self.known = {*(failure.id for failure in listed), *baseline.unlisted}
            self.suites = {suite.name: suite for suite in baseline.suites}

    def waiver_for(self, case: Case) -> Waiver | None:
        return next((waiver for waiver in self.waivers if waiver.covers(case)), None)

    def drift(self, now: SuiteResult, run: Report, whole: bool) -> Iterator[str]:
        """If the suite was not run `whole`, only behaviour that is new can be told."""
        old = self._baseline
        if not old or not (before := self.suites.get(now.name)):
            return
        same_cases = (old.release, old.seed, old.seeds) == (run.release, run.seed, 1)
        same_cases &= not whole or now.counts.total == before.counts.total
        if _skips_more(before, now, same_cases, whole):
            change = f"{now.counts.skipped} skipped, where the baseline has {before.counts.skipped}"
            yield f"{now.name}: new skips: {change}"
        for flag, choice in now.choices.items():
            if (earlier := before.choices.get(flag)) and choice.stance != earlier.stance:
                reversed_ = "accepts some" not in (choice.stance, earlier.stance)
                widened = (choice + earlier).stance != earlier.stance
                if reversed_ or (same_cases and (whole or widened)):
                    change = f"now {choice.stance}, where the baseline {earlier.stance}"
                    yield f"{now.name}: changed choice on {flag}: {change}"


def _skips_more(before: SuiteResult, now: SuiteResult, same_cases: bool, whole: bool) -> bool:
    if same_cases or not before.counts.skipped:
        return now.counts.skipped > before.counts.skipped
    if not (whole and now.counts.total):
        return False
    share, earlier = (suite.counts.skipped / suite.counts.total for suite in (now, before))
    return share > earlier + SKIP_TOLERANCE
