"""A suite's cases: from the cache, or generated here or in worker processes."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import groupby
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from curveproof.conformance.run import cache
from curveproof.conformance.run.plan import Plan, Suite
from curveproof.vectors.files import Case
from curveproof.vectors.suites import build_suite

T = TypeVar("T")
R = TypeVar("R")

CASES = TypeAdapter(list[Case])


def in_order(pool: Pool, work: Callable[[T], R], items: Iterable[T], ahead: int) -> Iterator[R]:
    """Like `Pool.imap`, but takes items in this thread, and only a few ahead of its results."""
    pending: deque[AsyncResult[R]] = deque()
    for item in items:
        pending.append(pool.apply_async(work, (item,)))
        while pending and (len(pending) > ahead or pending[0].ready()):
            yield pending.popleft().get()
    while pending:
        yield pending.popleft().get()


class Supply:
    """Without `keep`, as for the throw-away seeds of a soak, nothing new is cached."""

    def __init__(self, plan: Plan, keep: bool = True) -> None:
        self._plan = plan
        self._keep = keep

    def _entry(self, suite: Suite) -> Path:
        curve, op = suite
        plan = self._plan
        return cache.entry_for(curve.params, op, plan.seed, plan.rules().name)

    def _json(self, suite: Suite) -> bytes:
        entry = self._entry(suite)
        if (data := cache.read(entry)) is None:
            cases = build_suite(*suite, self._plan.seed, self._plan.rules()).tests
            data = CASES.dump_json(cases, exclude_none=True)
            if self._keep:
                cache.write(entry, data)
        return data

    def _jsons(self, suites: Sequence[Suite]) -> list[bytes]:
        """Suites of one curve share work, so they go to one worker."""
        return [self._json(suite) for suite in suites]

    def cases(self, suites: Sequence[Suite], jobs: int = 1) -> Generator[list[Case], None, None]:
        workers = min(jobs, multiprocessing.cpu_count())
        if workers == 1 or len({s[0] for s in suites if not self._entry(s).exists()}) < 2:
            yield from map(CASES.validate_json, map(self._json, suites))
            return
        # Generating is Python's work, so threads would not help. Ctrl-C is the parent's to handle.
        context = multiprocessing.get_context("spawn")
        with context.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            groups = (list(group) for _, group in groupby(suites, lambda suite: suite[0]))
            for files in in_order(pool, self._jsons, groups, workers):
                yield from map(CASES.validate_json, files)
