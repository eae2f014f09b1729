"""The queue of runs that wait for a process.

A claim is a lease: unless it is renewed, it ends, and the run can be claimed again. That is how a
run survives a crash. Each claim has an attempt number, and only the latest may write to the run.
"""

import json
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from curveproof.conformance.report.model import Report
from curveproof.conformance.run.runner import Plan
from curveproof.service.addresses import server_of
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
    def __init__(self, database: Database, per_server: int) -> None:
        self._database = database
        self._per_server = per_server

    def claim(self) -> Claim | None:
        """Takes the oldest run that nobody holds, passing over servers that have their share."""
        now = time.time()
        with self._database.write() as connection:
            run_id = self._next_run(connection, now)
            if run_id is None:
                return None
            this_run = runs.c.id == run_id
            lease = {"attempt": runs.c.attempt + 1, "lease_until": now + LEASE_SECONDS}
            connection.execute(runs.update().where(this_run).values(status="running", **lease))
            row = connection.execute(runs.select().where(this_run)).one()
        plan = Plan.model_validate_json(row.plan)
        return Claim(row.id, row.attempt, row.endpoint, plan, json.loads(row.headers))

    def _next_run(self, connection: Connection, now: float) -> str | None:
        query = select(runs.c.id, runs.c.endpoint, runs.c.lease_until).where(UNFINISHED)
        unfinished = connection.execute(query.order_by(runs.c.number)).all()
        held = Counter(server_of(run.endpoint) for run in unfinished if run.lease_until > now)
        for run in unfinished:
            if run.lease_until <= now and held[server_of(run.endpoint)] < self._per_server:
                return str(run.id)
        return None

    def renew(self, claim: Claim, done: int, total: int) -> bool:
        """Extends the lease. False if the run was cancelled, deleted or claimed again."""
        return self._update(claim, done=done, total=total, lease_until=time.time() + LEASE_SECONDS)

    def release(self, claim: Claim) -> None:
        """Puts the run back in the queue. An attempt that stops in good order is not counted."""
        self._update(claim, status="queued", done=0, lease_until=0, attempt=claim.attempt - 1)

    def finish(self, claim: Claim, report: Report, total: int) -> None:
        document = report.to_json()
        self._database.require_room_for(len(document))
        self._update(
            claim,
            **ended("error" if report.verdict == "error" else "done"),
            verdict=report.verdict,
            error=report.error,
            done=total,
            total=total,
            report=document.decode(),
        )
        self._database.empty_log()

    def fail(self, claim: Claim, error: str) -> None:
        self._update(claim, **ended("error"), verdict="error", error=error)
        self._database.empty_log()

    def _update(self, claim: Claim, **values: Any) -> bool:
        """Writes the values if the claim still holds the run, and returns whether it did."""
        held = (runs.c.id == claim.id, runs.c.attempt == claim.attempt, runs.c.status == "running")
        with self._database.write() as connection:
            result = connection.execute(runs.update().where(*held).values(values))
            return result.rowcount == 1
