"""Stores, reads, cancels and deletes runs, on behalf of users."""

import json
import secrets
import time
from typing import Any

from sqlalchemy import RowMapping, func, select

from curveproof.conformance.report.model import Report
from curveproof.engine.errors import NotFoundError
from curveproof.service.errors import BusyError, ConflictError
from curveproof.service.runs import Run, RunPage, RunSummary, Status, Submission
from curveproof.service.storage.database import Database
from curveproof.service.storage.schema import runs

UNFINISHED = runs.c.status.in_(["queued", "running"])
SECONDS_PER_DAY = 24 * 60 * 60


def ended(status: Status) -> dict[str, Any]:
    """The columns to write when a run ends, in any way. Its secret headers are erased."""
    return {"status": status, "finished": time.time(), "headers": None}


def _fields(row: RowMapping) -> dict[str, Any]:
    """A row in the shape of the API's models."""
    return {**row, "progress": {"done": row["done"], "total": row["total"]}}


class RunStore:
    def __init__(self, database: Database, max_queue: int) -> None:
        self._database = database
        self._max_queue = max_queue

    def add(self, submission: Submission) -> Run:
        run_id = secrets.token_hex(16)
        with self._database.write() as connection:
            waiting = connection.execute(select(func.count()).where(UNFINISHED)).scalar_one()
            if waiting >= self._max_queue:
                raise BusyError(f"the queue is full: {self._max_queue} runs are unfinished")
            connection.execute(
                runs.insert().values(
                    id=run_id,
                    status="queued",
                    created=time.time(),
                    endpoint=submission.endpoint,
                    plan=submission.plan().model_dump_json(),
                    headers=json.dumps(submission.headers or {}),
                    attempt=0,
                    lease_until=0,
                    done=0,
                    total=0,
                )
            )
        return self.get(run_id)

    def get(self, run_id: str) -> Run:
        with self._database.read() as connection:
            row = connection.execute(runs.select().where(runs.c.id == run_id)).mappings().first()
        if row is None:
            raise NotFoundError("there is no run with this id")
        report = json.loads(row["report"]) if row["report"] else None
        return Run.model_validate({**_fields(row), "report": report})

    def page(self, before: int | None, limit: int) -> RunPage:
        """Up to `limit` runs whose numbers are under `before`, newest first, without reports."""
        columns = [column for column in runs.c if column is not runs.c.report]
        # One row more than is shown tells whether there is a next page.
        query = select(*columns).order_by(runs.c.number.desc()).limit(limit + 1)
        if before is not None:
            query = query.where(runs.c.number < before)
        with self._database.read() as connection:
            rows = connection.execute(query).mappings().all()
        shown = rows[:limit]
        return RunPage(
            runs=[RunSummary.model_validate(_fields(row)) for row in shown],
            next=shown[-1]["number"] if len(rows) > limit else None,
        )

    def latest_reports(self, among: int, limit: int) -> dict[str, Report]:
        """By run id, the newest report of each implementation under each plan, newest first.

        Only the last `among` reports are looked at. Their lists of failures are left out.
        """
        recent = (
            select(runs.c.number)
            .where(runs.c.report.is_not(None))
            .order_by(runs.c.number.desc())
            .limit(among)
        )
        implementation = func.json_extract(runs.c.report, "$.implementation")
        newest = (
            select(func.max(runs.c.number))
            .where(runs.c.number.in_(recent))
            .group_by(implementation, func.json_remove(runs.c.plan, "$.seed"))
        )
        long_lists = ("$.failures", "$.unlisted", "$.unlisted_groups")
        query = (
            select(runs.c.id, func.json_remove(runs.c.report, *long_lists))
            .where(runs.c.number.in_(newest))
            .order_by(runs.c.number.desc())
            .limit(limit)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        return {run_id: Report.model_validate(json.loads(text)) for run_id, text in rows}

    def counts(self) -> dict[str, int]:
        """How many runs have each status."""
        with self._database.read() as connection:
            rows = connection.execute(select(runs.c.status, func.count()).group_by(runs.c.status))
            return dict(rows.tuples().all())

    def cancel(self, run_id: str) -> Run:
        update = runs.update().where(runs.c.id == run_id, UNFINISHED).values(ended("cancelled"))
        with self._database.reserve.borrowed():
            with self._database.write() as connection:
                connection.execute(update)
            self._database.empty_log()
        run = self.get(run_id)
        if run.status != "cancelled":
            raise ConflictError(f"the run has already ended, with the status {run.status}")
        return run

    def delete(self, run_id: str) -> None:
        if not self._database.delete(runs.delete().where(runs.c.id == run_id)):
            raise NotFoundError("there is no run with this id")

    def delete_older_than(self, days: float) -> None:
        cutoff = time.time() - days * SECONDS_PER_DAY
        self._database.delete(runs.delete().where(runs.c.finished < cutoff))
