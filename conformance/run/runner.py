"""A conformance run, from the handshake to the report."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from secrets import token_hex
from time import monotonic

from curveproof.conformance.protocol.messages import MAX_BATCH, Hello, Message, Transport
from curveproof.conformance.report.builder import ReportBuilder
from curveproof.conformance.report.model import Implementation, Report
from curveproof.conformance.run.asking import Interview, Sitting, handshake
from curveproof.conformance.run.cases import CaseSource, in_order
from curveproof.conformance.run.expectations import Accounts
from curveproof.conformance.run.judging import judge_suite
from curveproof.conformance.run.plan import Plan, Suite, parse_shard
from curveproof.conformance.run.results import tally
from curveproof.conformance.run.waivers import Expectations
from curveproof.conformance.text import plain
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import operation_names

__all__ = ["Plan", "Progress", "Run", "run_check"]

# Called with the suites done and their total. An exception from it ends the run and propagates.
Progress = Callable[[int, int], None]
Batch = tuple[Sitting, Sequence[Case]]
Answered = tuple[Sitting, list[Message | None]]


def no_progress(done: int, total: int) -> None:
    """For a caller that shows none."""


class Run:
    """Each transport is one job. Raises a CurveproofError for a wrong plan or no handshake."""

    def __init__(
        self,
        transports: Sequence[Transport],
        plan: Plan,
        expected: Expectations | None = None,
        progress: Progress = no_progress,
    ) -> None:
        wanted = plan.suites()
        hello = handshake(transports[0])
        who = Implementation(name=plain(hello.name, 200), version=plain(hello.version, 200))
        self._accounts = Accounts(plan, expected or Expectations(), transports[0].target, who)
        offered = hello.offers(wanted)
        self._shard = parse_shard(plan.shard)
        self._split = self._shard.splits_suites(offered)
        self._suites = self._shard.suites(offered)
        opening = self._accounts.opening((f"{c.name}/{op}" for c, op in offered), wanted)
        opening.warnings = hello.unknown_curves(wanted) + _oversights(plan, hello, wanted, offered)
        self._ledger = ReportBuilder(opening)
        self._done = 0
        self._progress = progress
        self._interviews = [Interview(transport, self._tick) for transport in transports]
        self._current: Sitting | None = None

    def execute(self, deadline: float = float("inf"), keep: bool = True) -> None:
        """Every suite once, or as many as start before `deadline`."""
        self._done = 0
        self._tick()
        with closing(self._answered(self._batches(deadline, keep))) as answered:
            for sitting, results in answered:
                self._current = sitting
                sitting.results += results
                if len(sitting.results) == len(sitting.cases):
                    self._settle()
                    self._tick()
        self._done = len(self._suites)
        self._tick()

    def soak(self, seconds: float) -> None:
        """The plan's seed in full, then fresh seeds until the time is up or something is wrong."""
        deadline = monotonic() + seconds
        self.execute()
        while monotonic() < deadline and self.report().verdict == "pass":
            self._accounts.plan = self._accounts.plan.model_copy(update={"seed": token_hex(8)})
            self._ledger.heading.seeds += 1
            self.execute(deadline, keep=False)

    def report(self, error: str | None = None) -> Report:
        """So far. With `error`, which says why the run is cut short, it cannot pass."""
        self._settle()
        for interview in self._interviews:
            if (last := interview.given_up) and not error:
                return self._ledger.report(last["error"], last.stderr)
        return self._ledger.report(error)

    def _tick(self) -> None:
        self._progress(self._done, len(self._suites))

    def _batches(self, deadline: float, keep: bool) -> Generator[Batch, None, None]:
        supply = CaseSource(self._accounts.plan, keep).cases(self._suites, len(self._interviews))
        with closing(supply):
            for suite, everything in zip(self._suites, supply, strict=True):
                sitting = self._sitting(suite, everything)
                for start in range(0, len(sitting.cases), MAX_BATCH):
                    yield sitting, sitting.cases[start : start + MAX_BATCH]
                self._done += not sitting.cases
                self._tick()
                if monotonic() > deadline or any(i.given_up for i in self._interviews):
                    return

    def _sitting(self, suite: Suite, everything: list[Case]) -> Sitting:
        cases = self._accounts.plan.choose(everything)
        if self._split:
            cases = cases[self._shard.number - 1 :: self._shard.of]
        controls = [case for case in everything if "/random/" in case.id][:3]
        return Sitting(*suite, cases, controls, whole=len(cases) == len(everything))

    def _answered(self, batches: Generator[Batch, None, None]) -> Generator[Answered, None, None]:
        idle: SimpleQueue[Interview] = SimpleQueue()
        for interview in self._interviews:
            idle.put(interview)

        def ask(batch: Batch) -> Answered:
            interview = idle.get()
            try:
                return batch[0], interview.ask(*batch)
            finally:
                idle.put(interview)

        with closing(batches):
            if (jobs := len(self._interviews)) == 1:
                yield from map(ask, batches)
            else:
                pool = ThreadPoolExecutor(jobs)
                try:
                    yield from in_order(partial(pool.submit, ask), batches, 2 * jobs)
                finally:
                    pool.shutdown(wait=False, cancel_futures=True)

    def _settle(self) -> None:
        sitting, self._current = self._current, None
        if not sitting:
            return
        answers = judge_suite(sitting.curve, sitting.op, sitting.cases, sitting.results)
        suite, failures = tally(sitting, answers, self._accounts.plan)
        passed = (a.case.id for a in answers if not a.failed and a.action != "skipped")
        whole = sitting.whole and not suite.untested
        self._ledger.add(self._accounts.settle(suite, failures, passed, whole))
        self._done += 1


def _oversights(plan: Plan, hello: Hello, wanted: list[Suite], offered: list[Suite]) -> list[str]:
    """Names that would otherwise be passed over in silence."""
    unknown = sorted({op for ops in hello.supports.values() for op in ops} - set(operation_names()))
    notes = [plain(f"supports: unknown operation {op!r}", 100) for op in unknown[:10]]
    if plan.curves or plan.own_curve:
        lacking = {curve.name for curve, _ in wanted} - {curve.name for curve, _ in offered}
        notes += [f"{name} was asked for, but is not supported" for name in sorted(lacking)]
    lacking = set(plan.ops) - {op for _, op in offered}
    return notes + [f"{op} was asked for, but is not supported" for op in sorted(lacking)]


def run_check(transport: Transport, plan: Plan, progress: Progress = no_progress) -> Report:
    """Raises a CurveproofError if the plan is wrong or there is no handshake."""
    run = Run([transport], plan, progress=progress)
    run.execute()
    return run.report()
