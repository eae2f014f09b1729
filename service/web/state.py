"""The parts of one running service, and the actions that its API and its pages share."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from flask import current_app
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from curveproof.conformance.comparison.libsodium import Comparison, compare_with_libsodium
from curveproof.conformance.protocol.reference import Reference, reference
from curveproof.conformance.report.model import Report
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.transports.http import parse_endpoint
from curveproof.engine.curves import Curve
from curveproof.engine.curves.audit import Finding, audit
from curveproof.engine.curves.custom import BadCurveError, checked_curve
from curveproof.engine.errors import CurveproofError, NotFoundError
from curveproof.service.addresses import UnresolvedError
from curveproof.service.runs import Run, Submission
from curveproof.service.settings import Settings
from curveproof.service.storage.database import FILE_NAME, Database
from curveproof.service.storage.health import DatabaseHealth
from curveproof.service.storage.queue import RunQueue
from curveproof.service.storage.store import RunStore
from curveproof.service.work.dispatcher import Dispatcher
from curveproof.service.work.downloads import Downloads
from curveproof.service.work.example import check_example
from curveproof.service.work.pool import RequestLimit, WorkQueue, create_pool
from curveproof.service.work.uploads import Uploads

T = TypeVar("T")


def _findings(curve: Curve) -> list[Finding]:
    """A list, because a worker process cannot send back a generator."""
    return list(audit(curve))


def _checked_params(own_curve: dict[str, Any] | None) -> dict[str, Any]:
    try:
        return checked_curve(own_curve).params
    except BadCurveError as error:
        raise CurveproofError(f"own_curve: {error}") from error


def _suite_count(plan: Plan) -> int:
    return len(plan.suites())


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.data / FILE_NAME)
        self.runs = RunStore(self.database, settings.max_queue)
        runs_per_server = max(1, settings.parallel_runs // 4)
        queue = RunQueue(self.database, runs_per_server)
        self.dispatcher = Dispatcher(settings, queue, self.runs)
        self.health = DatabaseHealth(self.database.path)
        self.rate_limiter = FixedWindowRateLimiter(MemoryStorage())

        self._pool = create_pool()
        cache = settings.cache_folder
        self.downloads = Downloads(cache, settings.cache_mb << 20, self._pool)
        self.uploads = Uploads(cache / "uploads", settings.validate_timeout, self._pool)
        self._workers = WorkQueue(self._pool)
        self._computations = RequestLimit(12, "a computation")
        self._audits: dict[Curve, list[Finding]] = {}
        self._references: dict[str, Reference] = {}

    def start(self) -> None:
        # Opening the database takes a little room, so that comes before the reserve is set aside.
        self.database.read().close()
        self.database.reserve.restore()
        self.dispatcher.start()

    def stop(self) -> None:
        self.dispatcher.stop()
        self._pool.close()

    def submit(self, submission: Submission) -> Run:
        """Queues a run, or refuses it at once if it is sure to fail."""
        url = parse_endpoint(submission.endpoint)
        if url.userinfo:
            raise CurveproofError("put credentials in `headers`, which stay secret, not in the URL")
        try:
            if submission.own_curve is not None:
                submission = self._with_checked_curve(submission)
            suites = self._count_suites(submission.plan())
        except NotFoundError as error:
            # An unknown name in the body is a fault of the request (422), not a missing URL (404).
            raise CurveproofError(error) from error
        if not suites and submission.cases:
            raise CurveproofError("no chosen suite can have these cases")
        if not suites:
            raise CurveproofError("none of these operations applies to these curves")
        # The name may resolve later. The run checks the address again before it connects.
        with suppress(UnresolvedError):
            self.settings.address_rules.resolve(url.raw_host.decode())
        run = self.runs.add(submission)
        self.dispatcher.wake()
        return run

    def _with_checked_curve(self, submission: Submission) -> Submission:
        """Only the parameters that were checked are kept, and so stored."""
        params = self._compute(_checked_params, submission.own_curve)
        return submission.model_copy(update={"own_curve": params})

    def _count_suites(self, plan: Plan) -> int:
        """This checks a user's curve, which is too slow for a web thread."""
        return self._compute(_suite_count, plan) if plan.own_curve else _suite_count(plan)

    def audit(self, curve: Curve) -> list[Finding]:
        if curve not in self._audits:
            self._audits[curve] = self._compute(_findings, curve)
        return self._audits[curve]

    def reference(self, op: str) -> Reference:
        if op not in self._references:
            self._references[op] = self._compute(reference, op)
        return self._references[op]

    @cached_property
    def example(self) -> Report:
        return self._compute(check_example)

    @cached_property
    def libsodium(self) -> Comparison:
        return self._compute(compare_with_libsodium)

    def _compute(self, function: Callable[..., T], *args: object) -> T:
        with self._computations.admit():
            return self._workers.compute(function, *args)


def service() -> Service:
    """The service that is handling the current request."""
    found: Service = current_app.extensions["curveproof"]
    return found
