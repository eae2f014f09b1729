"""Has worker processes build and judge blocks of new cases, a few ahead of the implementation."""

import os
import secrets
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import count
from time import monotonic
from typing import NamedTuple

import msgspec

from curveproof.conformance.run.asking import SuiteInProgress
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.generation.garbage_collector import collector_paused
from curveproof.vectors.generation.soak.blocks import KEY_BYTES, Block
from curveproof.vectors.generation.soak.brief import BriefCase, brief_cases
from curveproof.vectors.generation.soak.exchanges import brief_exchanges, is_of_exchanges
from curveproof.vectors.generation.soak.layouts import layouts_for
from curveproof.vectors.generation.soak.recipes import recipes_for
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import find_operation
from curveproof.vectors.workers import WorkerDiedError, WorkerPool

WORKERS_FOR_A_JOB = 4  # at most; one that is not needed soon ends
BLOCKS_AHEAD = 4  # for each worker
NICENESS = 10  # so that the workers take only the time that the implementation leaves


class Source(NamedTuple):
    """One recipe in one suite."""

    suite: int  # its index
    recipe: str


class BuiltBlock(NamedTuple):
    source: Source
    block: Block
    cases: list[BriefCase]


_decode = msgspec.msgpack.Decoder(list[BriefCase]).decode


@collector_paused()
def _build(block: Block, policy: Policy, undefined_flags: frozenset[str]) -> bytes:
    """Runs in a worker."""
    build = brief_exchanges if is_of_exchanges(block) else brief_cases
    return msgspec.msgpack.encode(build(block, policy, undefined_flags))


def start_workers(jobs: int) -> WorkerPool:
    """Call it early: they take about a second to load, which can pass beside the fixed cases."""
    size = min(os.cpu_count() or 1, WORKERS_FOR_A_JOB * jobs)
    pool = WorkerPool(size, partial(os.nice, NICENESS))
    for _ in range(size):
        pool.submit(_load)
    return pool


def _load() -> None:
    """A worker imports this module in order to call it."""


class Supply:
    """The suites take turns, and so do the recipes of each."""

    def __init__(self, suites: Sequence[SuiteInProgress], policy: Policy, pool: WorkerPool) -> None:
        self._suites = suites
        self._policy = policy
        self._pool = pool
        self._dropped: set[Source] = set()

    def drop(self, source: Source) -> None:
        """For one whose cases test nothing in this implementation."""
        self._dropped.add(source)

    def blocks(self, deadline: float) -> Generator[BuiltBlock, None, None]:
        """Until the deadline, or until every source is dropped."""
        sources = self._sources()
        pending: dict[Future[bytes], tuple[Source, Block]] = {}
        while (seconds_left := deadline - monotonic()) > 0:
            while len(pending) < BLOCKS_AHEAD * self._pool.size and (source := next(sources, None)):
                block = self._new_block(source)
                undefined = self._suites[source.suite].undefined_flags
                pending[self._pool.submit(_build, block, self._policy, undefined)] = source, block
            if not pending:
                return
            done, _ = wait(pending, seconds_left, FIRST_COMPLETED)
            if oldest := next((future for future in pending if future in done), None):
                yield BuiltBlock(*pending.pop(oldest), _cases_of(oldest))

    def _new_block(self, source: Source) -> Block:
        """Its key is random, so that no job, shard or later run repeats it."""
        suite = self._suites[source.suite]
        layout = secrets.choice(layouts_for(suite.curve.field.p))
        return Block(suite.curve, suite.op, source.recipe, layout, secrets.token_hex(KEY_BYTES))

    def _sources(self) -> Iterator[Source]:
        turns = deque(map(self._sources_in_suite, range(len(self._suites))))
        while turns:
            sources = turns.popleft()
            if source := next(sources, None):
                turns.append(sources)
                yield source

    def _sources_in_suite(self, index: int) -> Iterator[Source]:
        suite = self._suites[index]
        recipes = recipes_for(suite.curve, find_operation(suite.curve, suite.op))
        periods = {Source(index, recipe.name): recipe.period for recipe in recipes}
        for round_number in count():
            if self._dropped.issuperset(periods):
                return
            # The offset spreads the slow recipes over the rounds.
            for offset, (source, period) in enumerate(periods.items()):
                if (round_number + offset) % period == 0 and source not in self._dropped:
                    yield source


def _cases_of(future: Future[bytes]) -> list[BriefCase]:
    try:
        return _decode(future.result())
    except WorkerDiedError as error:
        raise CurveproofError(f"vectors could not be generated: {error}") from error
