"""The API's documents for conformance runs: what a user submits, and what comes back."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from curveproof.conformance.report.model import DEFAULT_MIN_TESTED, Report
from curveproof.conformance.run.plan import DEFAULT_EXPERIMENTS, DEFAULT_SAMPLES, Plan
from curveproof.conformance.transports.http import check_headers

Status = Literal["queued", "running", "done", "error", "cancelled"]
Name = Annotated[str, StringConstraints(max_length=256)]
PolicyName = Annotated[str, StringConstraints(max_length=4096)]
Flags = Annotated[list[Name], Field(max_length=128, fail_fast=True)]

# These bound the work and memory of one run.
MAX_EXPERIMENTS = 20_000
MAX_SAMPLES = 20_000
FRAMING_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "upgrade"}


class Submission(BaseModel):
    # A mistyped key would otherwise start a run that tests something else.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    endpoint: str = Field(max_length=2048, description="The URL that speaks the adapter protocol.")
    headers: dict[str, str] | None = Field(
        default=None, max_length=32, repr=False, description="Secret; erased when the run ends."
    )
    curves: list[Name] | None = Field(default=None, max_length=512, fail_fast=True)
    ops: list[Name] | None = Field(default=None, max_length=64, fail_fast=True)
    own_curve: dict[str, Any] | None = Field(
        default=None, description="A curve that the catalogue lacks, in the shape of its entries."
    )
    cases: list[Name] | None = Field(
        default=None, max_length=256, fail_fast=True, description="Ids or glob patterns."
    )
    shard: Name | None = Field(default=None, description="I/N, to run only part I of N.")
    seed: Name = "0"
    policy: PolicyName = "default"
    min_tested: float = Field(
        default=DEFAULT_MIN_TESTED,
        ge=0,
        le=100,
        description="The percentage of cases that must be answered. 0 turns the floor off.",
    )
    experiments: int = Field(
        default=DEFAULT_EXPERIMENTS,
        ge=0,
        le=MAX_EXPERIMENTS,
        description="How many extra cases diagnosis may ask. 0 turns its experiments off.",
    )
    samples: int = Field(
        default=DEFAULT_SAMPLES,
        ge=0,
        le=MAX_SAMPLES,
        description="How many signatures or keys the statistics ask for in a suite. 0 for none.",
    )
    undefined: dict[Name, Flags] = Field(
        default={},
        max_length=128,
        description='By operation, or "*" for all: the flags of inputs that are not to be sent.',
    )

    @field_validator("headers")
    @classmethod
    def _sendable(cls, headers: dict[str, str] | None) -> dict[str, str] | None:
        if framing := FRAMING_HEADERS & {name.lower() for name in headers or {}}:
            raise ValueError(f"the service sets {min(framing)} itself")
        return headers and check_headers(headers)

    def plan(self) -> Plan:
        return Plan(
            curves=self.curves or [],
            own_curve=self.own_curve,
            ops=self.ops or [],
            cases=self.cases or [],
            shard=self.shard,
            seed=self.seed,
            policy=self.policy,
            min_tested=self.min_tested,
            experiments=self.experiments,
            samples=self.samples,
            undefined=self.undefined,
        )


class Progress(BaseModel):
    done: int
    total: int


class RunSummary(BaseModel):
    id: str
    status: Status
    created: datetime
    finished: datetime | None
    progress: Progress
    verdict: Literal["pass", "fail", "error"] | None
    error: str | None


class Run(RunSummary):
    report: Report | None


class RunPage(BaseModel):
    runs: list[RunSummary]
    next: int | None = Field(description="Pass it as `before` for the next, older page.")
