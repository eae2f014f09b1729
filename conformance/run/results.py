"""Turns one suite's answers into counts, choices and diagnosed failures."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from curveproof.conformance.diagnosis import diagnose
from curveproof.conformance.diagnosis.causes import CAUSES, Finding
from curveproof.conformance.diagnosis.policies import policies_explaining
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.protocol.messages import Message
from curveproof.conformance.report.builder import commonest_reasons
from curveproof.conformance.report.choices import choices_by_flag, choices_by_flag_set
from curveproof.conformance.report.model import Counts, Coverage, Failure, SuiteResult
from curveproof.conformance.run.asking import SuiteInProgress
from curveproof.conformance.run.judging import judge_suite
from curveproof.conformance.run.plan import Plan, id_matches
from curveproof.conformance.text import plain, shorten
from curveproof.vectors.formats.vector_file import Case

MAX_KEPT_CHARACTERS = 1000  # of one value in a result; the longest right one has 266
MAX_KEPT_KEYS = 4
NO_FLAG = "no flag"
# A library whose functions take buffers of a fixed size cannot be given these in another.
SIZED_INPUTS = ("public", "sig")


@dataclass
class JudgedSuite:
    """What an implementation did with a suite, before any baseline or waiver is applied."""

    result: SuiteResult
    failures: list[Failure]
    passed: list[Case]
    all_cases: Sequence[Case]  # whether asked or not
    not_asked: list[Case]
    warnings: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return not (self.not_asked or self.result.untested)


class SuiteAnswers:
    """The judged and diagnosed answers to all that was asked of a suite."""

    def __init__(self, suite: SuiteInProgress, plan: Plan) -> None:
        self._suite = suite
        self._answers = judge_suite(suite.curve, suite.op, suite.to_ask, suite.results)
        self._warnings: list[str] = []
        self._failures = self._explained_failures(plan)

    def among(self, cases: Sequence[Case]) -> JudgedSuite:
        """The outcome of these cases."""
        suite = self._suite
        ids = {case.id for case in cases}
        answers = [answer for answer in self._answers if answer.case.id in ids]
        failures = [failure for failure in self._failures if failure.id in ids]
        skipped = [answer for answer in answers if answer.action == "skipped"]
        passed = [a.case for a in answers if not a.failed and a.action != "skipped"]
        by_flag_set = choices_by_flag_set(answers)
        result = SuiteResult(
            curve=suite.curve.name,
            op=suite.op,
            counts=Counts(passed=len(passed), failed=len(failures), skipped=len(skipped)),
            untested=len(cases) - len(answers),
            choices=choices_by_flag(by_flag_set),
            choices_by_flag_set=by_flag_set,
            skips=Counter(flag for answer in skipped for flag in answer.case.flags or [NO_FLAG]),
            skip_reasons=commonest_reasons(Counter(map(_skip_reason, skipped))),
            coverage=_coverage(answers, suite.all_cases),
        )
        not_asked = [case for case in suite.all_cases if case.id not in ids]
        return JudgedSuite(result, failures, passed, suite.all_cases, not_asked, self._warnings)

    def any_answered(self, pattern: str) -> bool:
        """Whether a case that `pattern` matches got a result other than a skip."""
        return any(
            answer.action != "skipped" and id_matches(answer.case.id, pattern)
            for answer in self._answers
        )

    def _explained_failures(self, plan: Plan) -> list[Failure]:
        failed = [answer for answer in self._answers if answer.failed]
        if not failed:
            return []
        curve, op = self._suite.curve, self._suite.op
        try:
            findings = diagnose(curve, op, self._answers)
            policies = policies_explaining(self._answers, plan.rules())
        except Exception as error:
            # The failures are real whatever went wrong in explaining them.
            self._warnings.append(
                plain(f"{curve.name}/{op}: curveproof's diagnosis failed: {error!r}", 300)
            )
            findings = [_symptom_alone(answer) for answer in failed]
            policies = {}
        failures = []
        for answer, finding in zip(failed, findings, strict=True):
            failure = Failure(
                **dict(answer.case),
                curve=curve.name,
                op=op,
                got=_bounded(answer.got),
                diagnosis=finding.sentence,
                cause=finding.cause,
                outcome=answer.outcome,
                seed=plan.seed,
                policies=policies.get(answer.case.id),
                together_with=finding.together_with,
            )
            if isinstance(answer.got, NoReply):
                failure.stderr = answer.got.stderr or None
                failure.together_with = answer.got.together_with
            failures.append(failure)
        return failures


def _symptom_alone(answer: Answer) -> Finding:
    cause = answer.outcome if answer.outcome in CAUSES else "unknown"
    return Finding(cause, "The case failed, but its cause could not be looked for.")


def _skip_reason(answer: Answer) -> str:
    return plain(str(answer.got["skip"]), 200).strip() or "(no reason given)"


def _coverage(answers: Sequence[Answer], all_cases: Sequence[Case]) -> Coverage:
    right_sizes = {
        size for case in all_cases if case.result == "valid" for size in _input_sizes(case)
    }
    coverage = Coverage()
    for answer in answers:
        case = answer.case
        kinds = []
        if case.result == "valid":
            kinds.append(coverage.valid)
        elif case.result == "invalid":
            sizes = _input_sizes(case)
            if sizes and right_sizes.issuperset(sizes):
                kinds.append(coverage.invalid)
                if "off-curve" in case.flags:
                    kinds.append(coverage.off_curve)
        for kind in kinds:
            if answer.action == "skipped":
                kind.skipped += 1
            else:
                kind.answered += 1
    return coverage


def _input_sizes(case: Case) -> list[tuple[str, int]]:
    return [(name, len(case.inputs[name])) for name in SIZED_INPUTS if name in case.inputs]


def _bounded(got: Message) -> Message:
    """As much of a result as a report keeps."""
    kept = list(got.items())[:MAX_KEPT_KEYS]
    return {shorten(key, 40): _bounded_value(value) for key, value in kept}


def _bounded_value(value: object) -> object:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return shorten(value, MAX_KEPT_CHARACTERS)
    if isinstance(value, int) and abs(value) < 2**53:  # which any JSON reader keeps exact
        return value
    return shorten(json.dumps(value), 200)
