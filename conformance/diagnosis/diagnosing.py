"""The steps of a diagnosis, from repeating a failure to explaining it."""

from collections.abc import Sequence
from typing import NamedTuple

from curveproof.conformance.diagnosis.case_traits import target_of
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.evidence import Evidence
from curveproof.conformance.diagnosis.experiments.afresh import ask_afresh, find_canary
from curveproof.conformance.diagnosis.experiments.asking import (
    Budget,
    Experiments,
    LiveImplementation,
)
from curveproof.conformance.diagnosis.experiments.repeating import (
    Repeats,
    RunState,
    can_be_repeated,
    check_repeats,
    not_repeating,
    passing_now,
)
from curveproof.conformance.diagnosis.explaining import Known, SuiteExplainer
from curveproof.conformance.diagnosis.symptoms import spread
from curveproof.conformance.diagnosis.wrong_outputs import explain_random_output
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.protocol.messages import MAX_BATCH
from curveproof.engine.curves import Curve
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.fresh import FreshCases
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import find_operation
from curveproof.vectors.search.targets import Target

# Of the budget that is left, for the cases that a narrowed run did not ask.
SHARE_FOR_OTHER_CASES = 0.7
OTHER_CASES_IF_SLOW = 60  # for a hang, where any of them may cost a timeout
NEIGHBOURS = 30  # on each side of a failing case; they are of its family
UNEXPLAINED_ASKED_AGAIN = 20
CANARIES_TRIED = 3
BATCH_THAT_MAY_CRASH = 8  # if it does, its cases are asked again one by one
MIN_SHARE_OF_A_SUITE = 300  # cases: about what it takes to confirm one trigger


class AnsweredSuite(NamedTuple):
    curve: Curve
    op: str
    seed: str
    policy: Policy
    answers: Sequence[Answer]
    all_cases: Sequence[Case]  # whether asked or not
    undefined_flags: frozenset[str] = frozenset()  # no experiment may have one of these


class Diagnosed(NamedTuple):
    answers: Sequence[Answer]  # other than those given, if the suite had to be asked afresh
    findings: dict[str, Finding]  # for each that failed, by case id


class Diagnosis:
    """Diagnoses the suites of one run, in order. `experiments` is how many cases it may ask."""

    def __init__(self, experiments: int, suites: int) -> None:
        self._suites_left = suites
        self._budget = Budget(experiments)
        self._state = RunState()
        self._known = Known()

    def diagnose(
        self, suite: AnsweredSuite, implementation: LiveImplementation | None
    ) -> Diagnosed:
        """Without an `implementation`, nothing is asked, and so nothing is confirmed."""
        diagnosed = Diagnosed(suite.answers, {})
        self._suites_left -= 1
        if any(answer.failed for answer in suite.answers):
            experiments = None
            if implementation:
                experiments = Experiments(implementation, self._budget, suite.curve, suite.op)
            with self._budget.only(self._share_of_budget()):
                diagnosed = self._diagnose_failures(suite, experiments)
        self._state.remember(suite.curve, suite.op, diagnosed.answers)
        return diagnosed

    def _share_of_budget(self) -> int:
        """A later suite may have another fault, so no suite but the last may spend it all."""
        left = self._budget.left
        return max(left // 2, MIN_SHARE_OF_A_SUITE) if self._suites_left > 0 else left

    def _diagnose_failures(
        self, suite: AnsweredSuite, experiments: Experiments | None
    ) -> Diagnosed:
        answers, repeats = suite.answers, Repeats()
        if experiments:
            answers, repeats = self._repeat(suite, experiments)
        findings = dict(repeats.findings)
        evidence = [a for a in answers if a.action != "skipped" and a.case.id not in findings]
        if repeats.trusted is not None:
            trusted = {answer.case.id for answer in answers[: repeats.trusted]}
            evidence = [answer for answer in evidence if answer.case.id in trusted]
            experiments = None
        if any(answer.failed for answer in evidence):
            findings |= self._explain(suite, evidence, experiments)
        operation = find_operation(suite.curve, suite.op)
        for answer in answers:
            finding = findings.get(answer.case.id)
            if finding and finding.cause == "unstable":
                mistake = explain_random_output(suite.curve, operation, answer)
                findings[answer.case.id] = mistake or finding
        return Diagnosed(answers, findings)

    def _repeat(
        self, suite: AnsweredSuite, experiments: Experiments
    ) -> tuple[Sequence[Answer], Repeats]:
        """Repeats failures, and asks the suite afresh if an earlier request is to blame."""
        state, answers = self._state, suite.answers
        victim = None
        if not (state.state_finding and experiments.can_restart):
            repeats = check_repeats(experiments, answers, state)
            if not (repeats.victim and experiments.can_restart):
                return answers, repeats
            victim = repeats.victim

        others = [answer for answer in answers if answer is not victim]
        # The victim is known to feel the bad state, which an ordinary case may not.
        candidates = [victim.case] if victim else []
        if canary := find_canary(experiments, candidates + _ordinary_cases(suite.all_cases)):
            others = ask_afresh(experiments, others, canary)
        experiments.always_restart = True
        repeats = check_repeats(experiments, others, state)
        if victim and state.state_finding:
            others.insert(answers.index(victim), victim)
            repeats.findings[victim.case.id] = state.state_finding
        return others, repeats

    def _explain(
        self, suite: AnsweredSuite, answers: list[Answer], experiments: Experiments | None
    ) -> dict[str, Finding]:
        wanted = {answer.case.id for answer in answers if answer.failed}
        if experiments and any(map(can_be_repeated, answers)):
            answers = _with_other_cases(suite, answers, experiments)
        operation = find_operation(suite.curve, suite.op)
        fresh = FreshCases(suite.curve, operation, suite.seed, suite.policy)
        evidence = Evidence(fresh, answers, experiments, suite.undefined_flags)
        findings = SuiteExplainer(evidence, wanted, self._known).explain()
        findings = {case_id: findings[case_id] for case_id in wanted}

        # Only a sample was repeated, and a few chance failures may hide among many real ones.
        left_over = [
            answer
            for answer in answers
            if answer.case.id in wanted and findings[answer.case.id].cause == "unknown"
        ]
        if experiments and len(left_over) < len(wanted):
            for answer in passing_now(experiments, left_over[:UNEXPLAINED_ASKED_AGAIN], tries=1):
                findings[answer.case.id] = not_repeating(answer, self._state)
        return findings


def _ordinary_cases(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if target_of(case) is Target.NOTHING][:CANARIES_TRIED]


def _with_other_cases(
    suite: AnsweredSuite, answers: list[Answer], experiments: Experiments
) -> list[Answer]:
    """Adds answers to cases that the run left out, so that a replay has passes to compare with."""
    position = {case.id: index for index, case in enumerate(suite.all_cases)}
    asked = {answer.case.id for answer in suite.answers}
    others = [case for case in suite.all_cases if case.id not in asked]
    if len(others) <= len(asked):
        return answers
    failed = [answer for answer in answers if answer.failed]
    hangs = any(answer.outcome == "hang" for answer in failed)
    room = int(SHARE_FOR_OTHER_CASES * experiments.left)
    if hangs:
        room = min(room, OTHER_CASES_IF_SLOW)
    first = position[failed[0].case.id]
    near = [] if hangs else [c for c in others if abs(position[c.id] - first) <= NEIGHBOURS]
    chosen = {case.id: case for case in [*near, *spread(others, max(room - len(near), 0))][:room]}
    batch_size = MAX_BATCH
    if any(isinstance(answer.got, NoReply) for answer in failed):
        batch_size = 1 if hangs else BATCH_THAT_MAY_CRASH
    more = experiments.ask_within(list(chosen.values()), room, batch_size)
    more = [answer for answer in more if answer.action != "skipped"]
    return sorted([*answers, *more], key=lambda answer: position[answer.case.id])
