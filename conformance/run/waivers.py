"""Waivers: rules, each with a reason, for the failures that a project accepts."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from curveproof.conformance.diagnosis.causes import CAUSES, TRIGGER_MARK, is_cause
from curveproof.conformance.protocol.answers import ABORTS
from curveproof.conformance.report.model import Failure
from curveproof.conformance.run.plan import id_matches
from curveproof.vectors.judging.flags import FLAGS


class Waiver(BaseModel):
    """A failure must match each of `flag`, `id` and `cause` that is given."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    flag: str | None = None
    id: str | None = None
    cause: str | None = None
    reason: str = Field(min_length=1)

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.flag or self.id or self.cause):
            raise ValueError("a waiver needs a flag or an id or a cause")
        if self.flag and self.flag not in FLAGS:
            raise ValueError(f"unknown flag {self.flag!r}; `curveproof flags` lists them")
        if self.cause and not is_cause(self.cause):
            raise ValueError(f"unknown cause {self.cause!r}; there are {', '.join(sorted(CAUSES))}")
        return self

    @property
    def rule(self) -> str:
        """How a report names the waiver, such as "flag twist, id */xdh/*"."""
        return ", ".join(f"{key} {value}" for key, value in self if value and key != "reason")

    def covers(self, failure: Failure) -> bool:
        if self.flag and self.flag not in failure.flags:
            return False
        if self.id and not id_matches(failure.id, self.id):
            return False
        if self.cause:
            # "crash" also covers a crash whose trigger was found, such as "crash-when-infinity".
            return failure.cause == self.cause or failure.cause.startswith(
                f"{self.cause}-{TRIGGER_MARK}"
            )
        # Whoever waived a kind of input did not mean to hide a crash on it.
        return failure.outcome not in ABORTS or self.id == failure.id
