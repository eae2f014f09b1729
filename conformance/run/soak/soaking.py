"""Asks a soak's blocks, counts the right answers, and hands on a block that has a wrong one."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from time import monotonic
from typing import cast

import msgspec

from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.report.model import SoakResult
from curveproof.conformance.run.asking import SuiteInProgress
from curveproof.conformance.run.sessions import Batch, Results, Sessions
from curveproof.conformance.run.soak.supply import BuiltBlock, Source, Supply
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.soak.brief import BriefCase
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.workers import WorkerPool

SoakProgress = Callable[[SoakResult], None]
# Takes a block's cases and results, as a suite, and says whether the soak may go on.
ReportFailures = Callable[[SuiteInProgress], bool]

USELESS_BLOCKS = 3  # in a row, after which their source is dropped


class Soak:
    """`suites` give each suite's controls and undefined flags. `result` is kept up to date."""

    def __init__(
        self,
        suites: Sequence[SuiteInProgress],
        policy: Policy,
        sessions: Sessions,
        pool: WorkerPool,
    ) -> None:
        self.result = SoakResult()
        self._suites = suites
        self._policy = policy
        self._sessions = sessions
        self._supply = Supply(suites, policy, pool)
        self._being_asked: deque[BuiltBlock] = deque()
        self._useless_blocks: Counter[Source] = Counter()

    def run(self, deadline: float, report_failures: ReportFailures, progress: SoakProgress) -> None:
        start = monotonic()
        with closing(self._sessions.ask_all_in_threads(self._batches(deadline))) as replies:
            for (suite, _), results in replies:
                built = self._being_asked.popleft()
                any_failed = self._count(built, results)
                self.result.seconds = round(monotonic() - start, 3)
                progress(self.result)
                if any_failed and not report_failures(self._as_suite(suite, built, results)):
                    return

    def _batches(self, deadline: float) -> Generator[Batch[BriefCase], None, None]:
        with closing(self._supply.blocks(deadline)) as blocks:
            for built in blocks:
                if self._sessions.any_given_up:
                    return
                self._being_asked.append(built)
                yield replace(self._suites[built.source.suite], results=[]), built.cases

    def _count(self, built: BuiltBlock, results: Results) -> bool:
        """Returns whether any case failed."""
        passed, failed, skipped = len(results), 0, 0
        if not _are_just_as_expected(built.cases, results):
            cases = cast("list[Case]", built.cases)  # they have all that judging reads
            answers = judge_suite(built.block.curve, built.block.op, cases, results)
            failed = sum(answer.failed for answer in answers)
            skipped = sum(answer.action == "skipped" for answer in answers)
            passed = len(answers) - failed - skipped
        self.result.passed += passed
        self.result.skipped += skipped
        self._useless_blocks[built.source] += 1
        if passed:
            del self._useless_blocks[built.source]
        elif self._useless_blocks[built.source] >= USELESS_BLOCKS:
            self._supply.drop(built.source)
        return failed > 0

    def _as_suite(
        self, suite: SuiteInProgress, built: BuiltBlock, results: Results
    ) -> SuiteInProgress:
        """Builds the block again, with the comments and flags that a report needs."""
        cases = built.block.cases(self._policy)
        return replace(suite, all_cases=cases, chosen=cases, to_count=cases, results=results)


def _are_just_as_expected(cases: Sequence[BriefCase], results: Results) -> bool:
    """A short cut for the usual block. JSON is compared because to Python, 1 equals true."""
    expected = [{"out": case.out} for case in cases if case.out is not None]
    return msgspec.json.encode(results) == msgspec.json.encode(expected)
