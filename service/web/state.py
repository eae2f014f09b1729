"""The parts of one running service, and the actions that its API and its pages share."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from flask import current_app
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from curveproof.conformance.comparison.libsodium import Comparison, compare_with_libsodium
from curveproof.conformance.protocol.reference import Reference, reference
from curveproof.conformance.report.model import Report
from curveproof.conformance.transports.http import parse_endpoint
from curveproof.engine.curves import Curve
from curveproof.engine.curves.audit import Finding, audit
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
            suites = submission.plan().suites()
        except NotFoundError as error:
            # An unknown name in the body is a fault of the request (422), not a missing URL (404).
            raise CurveproofError(error) from error
        if not suites:
            raise CurveproofError("none of these operations applies to these curves")
        # The name may resolve later. The run checks the address again before it connects.
        with suppress(UnresolvedError):
            self.settings.address_rules.resolve(url.raw_host.decode())
        run = self.runs.add(submission)
        self.dispatcher.wake()
        return run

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
