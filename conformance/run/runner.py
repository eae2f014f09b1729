"""A conformance run, from the handshake to the report."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from hashlib import sha256
from secrets import token_hex
from time import monotonic

from curveproof.conformance.diagnosis.case_traits import target_of
from curveproof.conformance.diagnosis.diagnosing import Diagnosis
from curveproof.conformance.protocol.messages import MAX_BATCH, Hello, Transport, handshake
from curveproof.conformance.report.builder import ReportBuilder
from curveproof.conformance.report.model import Implementation, Report
from curveproof.conformance.run.asking import LentSession, SuiteInProgress
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.expectations import Expectations, SuiteReporter
from curveproof.conformance.run.plan import Plan, Suite, suite_name
from curveproof.conformance.run.results import SuiteAnswers
from curveproof.conformance.run.samples import sample_for
from curveproof.conformance.run.sessions import Batch, Sessions
from curveproof.conformance.run.shards import parse_shard
from curveproof.conformance.run.soak.soaking import Soak, SoakProgress
from curveproof.conformance.run.soak.supply import start_workers
from curveproof.conformance.run.undefined import combine, problems_in
from curveproof.conformance.run.vector_files import Assignment, assign, read_files
from curveproof.conformance.text import counted, plain
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import first_valid_case
from curveproof.vectors.operations import find_operation, operation_names
from curveproof.vectors.search.targets import Target

__all__ = ["Plan", "Progress", "Run", "run_check"]

# Called with the suites done and their total. An exception from it ends the run and propagates.
Progress = Callable[[int, int], None]

CONTROLS = 3  # ordinary cases that show whether a crashing implementation works at all
SOAK_ENDED_EARLY = "the soak ended early, because no kind of new case was answered rightly"


def no_progress(*_: object) -> None:
    """For a caller that shows none."""


class Run:
    """Each transport is one job. Raises a CurveproofError for a wrong plan or no handshake.

    `replay_target` ends the replay commands, if the first transport's own `target` should not.
    """

    def __init__(
        self,
        transports: Sequence[Transport],
        plan: Plan,
        expected: Expectations | None = None,
        progress: Progress = no_progress,
        replay_target: str | None = None,
    ) -> None:
        wanted = plan.suites()
        hello = handshake(transports[0])
        supported = hello.offers(wanted, plan.spelled_out_curves())
        self.supported_suites = list(map(suite_name, supported))
        self._from_files = _cases_of_files(plan, wanted, supported) if plan.vectors else None
        if self._from_files:
            supported = [suite for suite in supported if suite in self._from_files.cases]
        self._shard = parse_shard(plan.shard)
        self._splits_suites = self._shard.splits_suites(supported)
        self._suites = self._shard.suites(supported)

        self._reporter = SuiteReporter(
            plan,
            expected or Expectations(),
            Implementation(name=plain(hello.name, 200), version=plain(hello.version, 200)),
            replay_target or transports[0].target,
        )
        heading = self._reporter.heading(self.supported_suites)
        heading.warnings += plan.warnings()
        heading.warnings += self._from_files.warnings if self._from_files else []
        heading.warnings += hello.unknown_curves(wanted)
        heading.warnings += _unknown_operations(hello)
        heading.warnings += _unsupported_names(plan, supported)
        heading.warnings += problems_in(hello.undefined or {})
        self._undefined = combine([hello.undefined or {}, plan.undefined], plan.rules())
        heading.undefined = self._undefined.by_operation
        if plan.shard:
            heading.suites_digest = _digest(supported)
        self._builder = ReportBuilder(heading)

        self._progress = progress
        self._suites_done = 0
        self._sessions = Sessions(transports, self._show_progress)
        self._answered_suites: list[SuiteInProgress] = []  # without their cases
        self._diagnosis = Diagnosis(plan.experiments, len(self._suites))
        self._can_experiment = plan.experiments > 0 and transports[0].takes_new_cases
        self._unreported: SuiteInProgress | None = None

    def execute(self, deadline: float = float("inf"), keep: bool = True) -> None:
        """Every suite once, or as many as start before `deadline`. `keep` caches their cases."""
        self._suites_done = 0
        self._show_progress()
        with closing(self._sessions.ask_all(self._batches(deadline, keep))) as replies:
            for (suite, _), results in replies:
                self._unreported = suite
                suite.results += results
                if len(suite.results) == len(suite.to_ask) + len(suite.sample):
                    self._report_suite(experiment=self._can_experiment)
                    self._show_progress()
        self._suites_done = len(self._suites)
        self._show_progress()

    def soak(self, seconds: float, progress: SoakProgress = no_progress) -> None:
        """Every suite once, then new cases until the time is up or something is wrong."""
        deadline = monotonic() + seconds
        plan = self._reporter.plan
        if plan.cases:
            self.execute()
            self._repeat_under_fresh_seeds(deadline)
            return
        with start_workers(len(self._sessions.all)) as pool:
            self.execute()
            if self.report().verdict != "pass":
                return
            soak = Soak(self._answered_suites, plan.rules(), self._sessions, pool)
            self._builder.heading.soak = soak.result
            soak.run(deadline, self._report_soak_block, progress)
        if monotonic() < deadline and self.report().verdict == "pass":
            self._builder.warn([SOAK_ENDED_EARLY])

    def _repeat_under_fresh_seeds(self, deadline: float) -> None:
        """Where cases are chosen by their ids, another seed is the only way to new inputs."""
        while monotonic() < deadline and self.report().verdict == "pass":
            # A sample in every round would add up to a false alarm in the end.
            changes = {"seed": token_hex(8), "samples": 0}
            self._reporter.plan = self._reporter.plan.model_copy(update=changes)
            self._builder.heading.seeds += 1
            self.execute(deadline, keep=False)

    def report(self, error: str | None = None) -> Report:
        """So far. With `error`, which says why the run is cut short, it cannot pass."""
        self._report_suite(experiment=False)
        stderr = None
        for session in self._sessions.all:
            self._builder.warn(session.warnings)
            if session.given_up and not error:
                error, stderr = session.given_up["error"], session.given_up.stderr
        return self._builder.report(error, stderr)

    def _show_progress(self) -> None:
        self._progress(self._suites_done, len(self._suites))

    def _batches(self, deadline: float, keep: bool) -> Generator[Batch[Case], None, None]:
        if files := self._from_files:
            source = (files.cases[suite] for suite in self._suites)
        else:
            source = CaseSource(self._reporter.plan, keep).cases(
                self._suites, len(self._sessions.all)
            )
        with closing(source):
            for (curve, op), all_cases in zip(self._suites, source, strict=True):
                suite = self._start_suite((curve, op), all_cases)
                if not (suite.to_count or suite.sample):
                    self._suites_done += 1
                elif find_operation(curve, op).compares_cases:
                    yield suite, [*suite.to_ask, *suite.sample]  # one job asks them all, in order
                elif not suite.to_ask:
                    yield suite, []  # so that its undefined cases are counted
                else:
                    for start in range(0, len(suite.to_ask), MAX_BATCH):
                        yield suite, suite.to_ask[start : start + MAX_BATCH]
                self._show_progress()
                if monotonic() > deadline or self._sessions.any_given_up:
                    return

    def _start_suite(self, suite: Suite, all_cases: list[Case]) -> SuiteInProgress:
        chosen = self._reporter.plan.choose(all_cases)
        share = self._shard.share(chosen) if self._splits_suites else chosen
        # A check across cases must give the same verdict however the run is split. So each shard
        # asks them all, although it counts only its share.
        needs_all = find_operation(*suite).compares_cases
        needs_all |= self._reporter.expected.compare_cases(suite_name(suite))
        undefined = self._undefined.flags_in(suite[1])
        ordinary = (case for case in all_cases if target_of(case) is Target.NOTHING)
        controls = [case for case in ordinary if undefined.isdisjoint(case.flags)][:CONTROLS]
        if self._from_files and not controls:
            controls = [first_valid_case(*suite)]
        needed = chosen if needs_all else share
        has_sample = self._shard.number == 1 or not self._splits_suites
        sample = sample_for(self._reporter.plan, suite) if has_sample else []
        sample = [case for case in sample if undefined.isdisjoint(case.flags)]
        return SuiteInProgress(*suite, all_cases, needed, share, controls, undefined, sample)

    def _judge(self, suite: SuiteInProgress, experiment: bool) -> SuiteAnswers:
        plan, is_excused = self._reporter.plan, self._reporter.expected.excuses_by_itself
        judge = partial(SuiteAnswers, suite, plan, self._diagnosis, is_excused=is_excused)
        if not experiment or suite.abandoned:
            return judge(None)
        with self._sessions.idle_one() as session:
            return judge(LentSession(session))

    def _report_suite(self, experiment: bool) -> None:
        """Judges the suite that is being asked, as far as it has come, and reports it."""
        suite, self._unreported = self._unreported, None
        if not suite:
            return
        try:
            answers = self._judge(suite, experiment)
        except KeyboardInterrupt:
            self._unreported = suite  # so that the partial report has its failures
            raise
        if suite.is_soak_block:
            self._builder.add(self._part_of_soak_block(suite, answers))
            return
        plan = self._reporter.plan
        part = self._reporter.part(answers.among(suite.to_count))
        if part.suites[0].counts.answered and not plan.cases:
            controls, undefined = suite.controls, suite.undefined_flags
            bare = SuiteInProgress(suite.curve, suite.op, [], [], [], controls, undefined)
            self._answered_suites.append(bare)
        part.tested_patterns = list(filter(answers.any_answered, plan.cases))
        if len(suite.chosen) > len(suite.to_count):
            whole = self._reporter.part(answers.among(suite.chosen))
            part.drift = whole.drift
            if others := len(whole.failures) - len(part.failures):
                part.warnings.append(
                    f"{whole.suites[0].name}: shard {self._shard} also saw"
                    f" {counted(others, 'failure')} among the cases that other shards count"
                )
        self._builder.add(part)
        self._suites_done += 1

    def _report_soak_block(self, block: SuiteInProgress) -> bool:
        """Returns whether its failures are all known or waived."""
        # Diagnosis compares a failure with other kinds of case, as it will in the replay.
        [fixed] = CaseSource(self._reporter.plan).cases([(block.curve, block.op)])
        self._unreported = replace(block, all_cases=[*fixed, *block.chosen], is_soak_block=True)
        self._report_suite(experiment=self._can_experiment)
        return self.report().verdict == "pass"

    def _part_of_soak_block(self, block: SuiteInProgress, answers: SuiteAnswers) -> Report:
        """Only the failures, so that the coverage floor and baselines stay about fixed cases."""
        failed_ids = {failure.id for failure in answers.among(block.chosen).failures}
        failed = [case for case in block.chosen if case.id in failed_ids]
        part = self._reporter.part(answers.among(failed))
        part.drift = []
        return part


def _cases_of_files(plan: Plan, wanted: Sequence[Suite], supported: Sequence[Suite]) -> Assignment:
    """Like a curve that is named, a file must be tested, unless the run is narrowed."""
    assignment = assign(read_files(plan.vectors), supported, wanted, plan.rules())
    is_narrowed = plan.curves or plan.ops or plan.cases
    if assignment.unused_files and plan.min_tested and not is_narrowed:
        raise CurveproofError(f"{assignment.unused_files[0]} (--min-tested 0 allows this)")
    if not plan.cases:
        assignment.warnings.extend(assignment.unused_files)
    return assignment


def _digest(suites: Sequence[Suite]) -> str:
    # The order counts too: it decides which shard gets which suite.
    names = " ".join(map(suite_name, suites))
    return sha256(names.encode()).hexdigest()[:16]


def _unknown_operations(hello: Hello) -> list[str]:
    claimed = {op for ops in hello.supports.values() for op in ops}
    unknown = sorted(claimed - set(operation_names()))
    return [plain(f"supports: unknown operation {op!r}", 100) for op in unknown[:10]]


def _unsupported_names(plan: Plan, supported: Sequence[Suite]) -> list[str]:
    """Warnings, for the runs in which the coverage floor does not say it."""
    if plan.min_tested and not plan.shard:
        return []
    known = {name for curve, op in supported for name in (curve.name, op)}
    named = [*plan.named_curves(), *plan.ops]
    return [f"{name} was asked for, but is not supported" for name in named if name not in known]


def run_check(transport: Transport, plan: Plan, progress: Progress = no_progress) -> Report:
    """Raises a CurveproofError if the plan is wrong or there is no handshake."""
    run = Run([transport], plan, progress=progress)
    run.execute()
    return run.report()
