"""Takes runs from the queue, gives each a process, and stores what the process says."""

import logging
import multiprocessing
import time
from threading import Event, Thread

from sqlalchemy.exc import DBAPIError

from curveproof.conformance.report.model import Report
from curveproof.service.settings import Settings
from curveproof.service.storage.queue import Claim, RunQueue
from curveproof.service.storage.store import RunStore
from curveproof.service.work.child import as_parent
from curveproof.service.work.run import Order, perform

log = logging.getLogger(__name__)

TICK = 0.5
MAX_ATTEMPTS = 100  # far more than restarts cause; it only ends a run that always crashes
RETENTION_PERIOD = 60


class Dispatcher:
    def __init__(self, settings: Settings, queue: RunQueue, store: RunStore) -> None:
        self._settings, self._queue, self._store = settings, queue, store
        self._wake, self._stopping = Event(), Event()
        self._attendants: dict[str, Thread] = {}
        self._thread = Thread(target=self._dispatch, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        """Puts the runs under way back in the queue."""
        self._stopping.set()
        self.wake()
        self._thread.join()
        for thread in self._attendants.values():
            thread.join()

    def _dispatch(self) -> None:
        swept = float("-inf")
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                self._start_runs()
                days = self._settings.retention_days
                if days and time.monotonic() - swept > RETENTION_PERIOD:
                    self._store.delete_older_than(days)
                    swept = time.monotonic()
            except Exception:
                log.exception("cannot dispatch runs; trying again")
            self._wake.wait(2 * TICK)

    def _start_runs(self) -> None:
        self._attendants = {key: t for key, t in self._attendants.items() if t.is_alive()}
        while len(self._attendants) < self._settings.parallel_runs:
            if not (claim := self._queue.claim()):
                return
            thread = Thread(target=self._attend, args=[claim], daemon=True)
            self._attendants[f"{claim.id}/{claim.attempt}"] = thread
            thread.start()

    def _attend(self, claim: Claim) -> None:
        try:
            outcome, total = self._follow(claim)
            if isinstance(outcome, Report):
                self._queue.finish(claim, outcome, total)
            elif outcome:
                self._queue.fail(claim, outcome)
            else:
                self._queue.release(claim)
        except (DBAPIError, OSError) as error:
            log.error("a run will start again when its lease ends: %s", error)

    def _follow(self, claim: Claim) -> tuple[Report | str | None, int]:
        """The report or the error, or None if the run was interrupted; and the work's total."""
        settings = self._settings
        if claim.attempt > MAX_ATTEMPTS:
            return f"the run was interrupted {MAX_ATTEMPTS} times, and is given up", 0
        order = Order(
            claim.endpoint,
            claim.plan,
            claim.headers,
            settings.address_rules,
            settings.reply_timeout,
            settings.proxy,
        )
        context = multiprocessing.get_context("spawn")
        listening, talking = context.Pipe(duplex=False)
        process = context.Process(target=perform, args=(order, talking, as_parent()))
        with talking:
            process.start()
        started = renewed = time.monotonic()
        done = total = 0
        try:
            while not self._stopping.is_set():
                if listening.poll(TICK):
                    message = listening.recv()
                    if not isinstance(message, tuple):
                        return message, total
                    done, total = message
                if (now := time.monotonic()) - started > settings.run_timeout:
                    return f"the run took over {settings.run_timeout:g} s; test fewer curves", total
                if now - renewed >= TICK:
                    renewed = now
                    if not self._queue.renew(claim, done, total):
                        break
        except EOFError:
            log.warning("a run's process died; the run will start again")
        finally:
            process.kill()
            process.join()
            listening.close()
        return None, total
