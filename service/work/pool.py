"""The one pool of processes that computes for waiting requests, and how it is shared."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from threading import BoundedSemaphore
from typing import Any, TypeVar

from curveproof.service.errors import BusyError
from curveproof.service.work.child import PROCESSORS, as_parent, become_child
from curveproof.vectors.workers import WorkerDiedError, WorkerPool

T = TypeVar("T")

# Enough to keep the processors busy, but bounded, because each worker takes memory.
WORKERS_PER_QUEUE = min(len(PROCESSORS) or os.cpu_count() or 1, 4)


def create_pool() -> WorkerPool:
    """It has one worker more than a queue may use, so no kind of work can hold up the others."""
    return WorkerPool(WORKERS_PER_QUEUE + 1, prepare=partial(become_child, as_parent()))


class RequestLimit:
    """Bounds the requests of one kind that are under way, so that others still find a thread."""

    def __init__(self, count: int, waiting_for: str) -> None:
        self._free = BoundedSemaphore(count)
        self._refusal = f"{count} requests are already waiting for {waiting_for}"

    @contextmanager
    def admit(self) -> Iterator[None]:
        """Counts the caller as under way, or raises BusyError at once."""
        if not self._free.acquire(blocking=False):
            raise BusyError(self._refusal)
        try:
            yield
        finally:
            self._free.release()


class WorkQueue:
    """One kind of work's share of the pool."""

    def __init__(self, pool: WorkerPool) -> None:
        self._pool = pool
        self._workers = BoundedSemaphore(WORKERS_PER_QUEUE)

    def compute(self, function: Callable[..., T], *args: Any, timeout: float | None = None) -> T:
        """Waits for a worker, and calls `function` in it. The wait is no part of `timeout`."""
        with self._workers:
            try:
                return self._pool.submit(function, *args, timeout=timeout).result()
            except (WorkerDiedError, CancelledError) as error:
                raise BusyError("a worker process was stopped while it had this request") from error
