"""The report of a run, format 1. A new field needs a default, so that old reports still open."""

import shlex
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from curveproof.conformance.text import counted
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError, parse_document
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.release import RELEASE

Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("critical", "high", "medium", "low")


class Counts(BaseModel):
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    known: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: number + getattr(other, name) for name, number in self})

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped + self.known

    def __str__(self) -> str:
        shown = (f"{n:,} {name}" for name, n in self if n or name in ("passed", "failed"))
        return ", ".join(shown)


class Implementation(BaseModel):
    name: str
    version: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()


class Choice(BaseModel):
    """What was done with the acceptable cases that carry one flag."""

    accepted: int = 0
    rejected: int = 0

    def __add__(self, other: "Choice") -> "Choice":
        accepted, rejected = self.accepted + other.accepted, self.rejected + other.rejected
        return Choice(accepted=accepted, rejected=rejected)

    @property
    def stance(self) -> str:
        if self.accepted and self.rejected:
            return "accepts some"
        return "accepts" if self.accepted else "rejects"


class SuiteResult(BaseModel):
    curve: str
    op: str
    counts: Counts
    untested: int = 0  # cases never asked, because the implementation kept dying
    causes: dict[str, int] = {}
    choices: dict[str, Choice] = {}
    skips: dict[str, int] = {}

    @property
    def name(self) -> str:
        return f"{self.curve}/{self.op}"

    @property
    def state(self) -> str:
        states = ("failed", "known", "passed")
        return next((state for state in states if getattr(self.counts, state)), "skipped")


class Failure(Case):
    curve: str
    op: str
    got: dict[str, Any]
    diagnosis: str
    cause: str = "unknown"
    seed: str | None = None
    policies: list[str] | None = None  # under which it would pass
    together_with: str | None = None  # a case without which this one does not fail
    stderr: str | None = None
    waiver: str | None = None  # its reason

    @property
    def expected(self) -> str:
        if self.result == "invalid":
            return "a rejection"
        value = "true" if self.out is True else str(self.out or "a signature that verifies")
        return f"{value} or a rejection" if self.result == "acceptable" else value

    @property
    def received(self) -> str:
        if list(self.got) == ["out"] and isinstance(out := self.got["out"], str | bool):
            return (out or "(empty)") if isinstance(out, str) else str(out).lower()
        return "; ".join(f"{key}: {value}" for key, value in self.got.items()) or "an empty result"

    @property
    def size(self) -> tuple[int, int]:
        """Cases with few flags and small numbers are the easiest to follow in a debugger."""
        return len(self.flags), sum(len(value.strip("0")) for value in self.inputs.values())


class Cause(BaseModel):
    """The new failures that have one explanation."""

    id: str
    title: str
    severity: Severity
    count: int
    suites: list[str]
    example: Failure  # the smallest
    replay: str

    @property
    def extent(self) -> str:
        more = f" and {len(self.suites) - 3} more" if len(self.suites) > 3 else ""
        return f"{counted(self.count, 'case')} in {', '.join(self.suites[:3])}{more}"


class WaiverUse(BaseModel):
    rule: str
    reason: str
    waived: int = 0


class Report(BaseModel):
    format: Literal[1] = 1
    release: str = RELEASE
    implementation: Implementation
    seed: str
    policy: str
    cases: list[str] = []  # the patterns that narrowed the run
    shard: str | None = None
    seeds: int = 1  # how many a soak used
    verdict: Literal["pass", "fail", "error"] = "error"
    error: str | None = None  # why the run is not whole
    stderr: str | None = None
    warnings: list[str] = []
    counts: Counts = Counts()
    causes: list[Cause] = Field(default=[], fail_fast=True)  # worst first
    policy_hints: dict[str, int] = {}  # how many failures each policy would explain
    drift: list[str] = []
    fixed: list[str] = []
    waivers: list[WaiverUse] = []
    stale_waivers: list[str] = []
    suites: list[SuiteResult] = Field(default=[], fail_fast=True)
    choices: dict[str, Choice] = {}
    skips: dict[str, int] = {}
    failures: list[Failure] = Field(default=[], fail_fast=True)
    known: list[Failure] = Field(default=[], fail_fast=True)  # in the baseline, or waived
    unlisted: list[str] = []  # ids of failures of either kind that the lists had no room for

    @property
    def exit_status(self) -> int:
        return ("pass", "fail", "error").index(self.verdict)

    @property
    def headline(self) -> str:
        return f"{self.counts} in {counted(len(self.suites), 'suite')}"

    @property
    def settings(self) -> str:
        parts = [f"seed {self.seed}", f"policy {self.policy}"]
        parts += [f"{self.seeds} seeds in all"] * (self.seeds > 1)
        return ", ".join(parts + [f"shard {self.shard}"] * bool(self.shard))

    def stances(self) -> dict[str, list[str]]:
        """The flags of `choices`, under "accepts", "accepts some" and "rejects"."""
        flags: dict[str, list[str]] = {}
        for flag, choice in sorted(self.choices.items()):
            flags.setdefault(choice.stance, []).append(flag)
        return dict(sorted(flags.items()))

    def notices(self) -> dict[str, list[str]]:
        """What a reader should know besides the failures, by heading."""
        sections = {
            "Drift from the baseline": self.drift,
            "Policies that would explain failures": [
                f"--policy {shlex.quote(policy)} explains {counted(number, 'failure')}"
                for policy, number in self.policy_hints.items()
            ],
            "Fixed since the baseline": self.fixed,
            "Waived": [
                f"{use.rule}: {counted(use.waived, 'failure')} ({use.reason})"
                for use in self.waivers
                if use.waived
            ],
            "Stale waivers, which matched no failure": self.stale_waivers,
            "Warnings": self.warnings,
        }
        return {
            heading: lines if len(lines) <= 20 else [*lines[:20], f"and {len(lines) - 20} more"]
            for heading, lines in sections.items()
            if lines
        }

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1, exclude_none=True).encode() + b"\n"


def read_report(file: Path) -> Report:
    try:
        return parse_document(Report, file.read_bytes(), "a report of `curveproof check --json`")
    except BadDocumentError as error:
        raise CurveproofError(f"{file}: {error}") from error
