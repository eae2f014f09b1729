"""Runs as work: claimed under a lease, and written to only by the attempt that holds it."""

import json
import time
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select

from curveproof.conformance.report.model import Report
from curveproof.conformance.run.runner import Plan
from curveproof.service.storage.database import Database
from curveproof.service.storage.schema import runs
from curveproof.service.storage.store import UNFINISHED, ended

LEASE_SECONDS = 8


@dataclass(frozen=True)
class Claim:
    id: str
    attempt: int
    endpoint: str
    plan: Plan
    headers: dict[str, str] = field(repr=False)


class RunQueue:
    def __init__(self, database: Database, per_endpoint: int) -> None:
        self._database = database
        self._per_endpoint = per_endpoint

    def claim(self) -> Claim | None:
        """The oldest run that nobody holds, passing over endpoints that have their share."""
        now = time.time()
        crowded = (
            select(runs.c.endpoint)
            .where(UNFINISHED, runs.c.lease_until > now)
            .group_by(runs.c.endpoint)
            .having(func.count() >= self._per_endpoint)
        )
        free = (UNFINISHED, runs.c.lease_until <= now, runs.c.endpoint.not_in(crowded))
        with self._database.write() as connection:
            row = connection.execute(runs.select().where(*free).order_by("number").limit(1)).first()
            if row is None:
                return None
            connection.execute(
                runs.update()
                .where(runs.c.id == row.id)
                .values(status="running", attempt=row.attempt + 1, lease_until=now + LEASE_SECONDS)
            )
        plan = Plan.model_validate_json(row.plan)
        return Claim(row.id, row.attempt + 1, row.endpoint, plan, json.loads(row.headers))

    def renew(self, claim: Claim, done: int, total: int) -> bool:
        """False if the run was cancelled, deleted or claimed again."""
        return self._update(claim, done=done, total=total, lease_until=time.time() + LEASE_SECONDS)

    def release(self, claim: Claim) -> None:
        self._update(claim, status="queued", done=0, lease_until=0)

    def finish(self, claim: Claim, report: Report, total: int) -> None:
        status = ended("error" if report.verdict == "error" else "done")
        outcome = {"verdict": report.verdict, "error": report.error, "done": total, "total": total}
        self._update(claim, **status, **outcome, report=report.to_json().decode())
        self._database.scrub()

    def fail(self, claim: Claim, error: str) -> None:
        self._update(claim, **ended("error"), verdict="error", error=error)
        self._database.scrub()

    def _update(self, claim: Claim, **values: Any) -> bool:
        held = (runs.c.id == claim.id, runs.c.attempt == claim.attempt, runs.c.status == "running")
        with self._database.write() as connection:
            return connection.execute(runs.update().where(*held).values(values)).rowcount == 1
