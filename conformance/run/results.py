"""Turns one suite's answers into counts, choices and diagnosed failures."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.diagnosing import AnsweredSuite, Diagnosis
from curveproof.conformance.diagnosis.experiments.asking import LiveImplementation
from curveproof.conformance.diagnosis.policies import policies_explaining
from curveproof.conformance.diagnosis.symptoms import unexplained
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.protocol.messages import Message
from curveproof.conformance.report.builder import commonest_reasons
from curveproof.conformance.report.choices import choices_by_flag, choices_by_flag_set
from curveproof.conformance.report.model import Counts, Coverage, Failure, SuiteResult
from curveproof.conformance.run.asking import SuiteInProgress
from curveproof.conformance.run.plan import Plan, id_matches
from curveproof.conformance.run.samples import judge_sample, names_sample
from curveproof.conformance.text import describe_error, plain, shorten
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

    def __init__(
        self,
        suite: SuiteInProgress,
        plan: Plan,
        diagnosis: Diagnosis,
        implementation: LiveImplementation | None,
        is_excused: Callable[[Failure], bool],
    ) -> None:
        """Experiments go to `implementation`, unless every failure `is_excused` anyway."""
        self._suite = suite
        self._plan = plan
        self._answers: Sequence[Answer]
        self._answers = judge_suite(suite.curve, suite.op, suite.to_ask, suite.results)
        self._sample = None
        if suite.sample:
            results = suite.results[len(suite.to_ask) :]
            self._sample = judge_sample((suite.curve, suite.op), plan.seed, suite.sample, results)
            self._answers = [*self._answers, *self._sample.failed_calls]
        self._warnings: list[str] = []
        failed = (answer for answer in self._answers if answer.failed)
        if all(is_excused(self._failure(answer, unexplained(answer))) for answer in failed):
            implementation = None
        self._failures = self._explained_failures(diagnosis, implementation)

    def among(self, cases: Sequence[Case]) -> JudgedSuite:
        """The outcome of these cases, and of the suite's sample."""
        suite = self._suite
        cases = [*cases, *self._failed_calls()]
        ids = {case.id for case in cases}
        answers = [answer for answer in self._answers if answer.case.id in ids]
        failures = [failure for failure in self._failures if failure.id in ids]
        skipped = [answer for answer in answers if answer.action == "skipped"]
        passed = [a.case for a in answers if not a.failed and a.action != "skipped"]
        undefined = list(filter(suite.is_undefined, cases))
        counts = Counts(
            passed=len(passed), failed=len(failures), skipped=len(skipped), undefined=len(undefined)
        )
        by_flag_set = choices_by_flag_set(answers)
        result = SuiteResult(
            curve=suite.curve.name,
            op=suite.op,
            counts=counts,
            untested=len(cases) - len(answers) - len(undefined),
            choices=choices_by_flag(by_flag_set),
            choices_by_flag_set=by_flag_set,
            skips=Counter(flag for answer in skipped for flag in answer.case.flags or [NO_FLAG]),
            skip_reasons=commonest_reasons(Counter(map(_skip_reason, skipped))),
            coverage=_coverage(answers, undefined, suite.all_cases),
        )
        if sample := self._sample:
            result.sample = sample.result
            if sample.weakness:
                failures.append(sample.weakness)
                result.counts.failed += 1
            elif sample.result.power and not cases:
                result.counts.passed += 1  # a replay of the sample alone has tested something
        not_asked = [case for case in suite.all_cases if case.id not in ids]
        return JudgedSuite(result, failures, passed, suite.all_cases, not_asked, self._warnings)

    def any_answered(self, pattern: str) -> bool:
        """Whether a case that `pattern` matches got a result other than a skip."""
        is_sampled = self._sample and self._sample.result.power
        if is_sampled and names_sample(pattern, (self._suite.curve, self._suite.op)):
            return True
        return any(
            answer.action != "skipped" and id_matches(answer.case.id, pattern)
            for answer in self._answers
        )

    def _failed_calls(self) -> list[Case]:
        return [answer.case for answer in self._sample.failed_calls] if self._sample else []

    def _explained_failures(
        self, diagnosis: Diagnosis, implementation: LiveImplementation | None
    ) -> list[Failure]:
        suite, rules = self._suite, self._plan.rules()
        defined = [case for case in suite.all_cases if not suite.is_undefined(case)]
        defined += self._failed_calls()
        answered = AnsweredSuite(
            suite.curve,
            suite.op,
            self._plan.seed,
            rules,
            self._answers,
            defined,
            suite.undefined_flags,
        )
        findings: dict[str, Finding] = {}
        policies: dict[str, list[str]] = {}
        try:
            self._answers, findings = diagnosis.diagnose(answered, implementation)
            if findings:
                policies = policies_explaining(self._answers, rules)
        except Exception as error:
            # The failures are real whatever went wrong in explaining them.
            name = f"{suite.curve.name}/{suite.op}"
            self._warnings.append(f"{name}: the diagnosis failed: {describe_error(error)}")

        failures = []
        for answer in self._answers:
            if answer.failed:
                finding = findings.get(answer.case.id) or unexplained(answer)
                failures.append(self._failure(answer, finding))
                failures[-1].policies = policies.get(answer.case.id)
        self._add_shrunk_cases(failures, findings)
        return failures

    def _add_shrunk_cases(self, failures: list[Failure], findings: dict[str, Finding]) -> None:
        """Each goes with just one failure of its cause, the one that will be its example."""
        causes_done = set()
        for failure in sorted(failures, key=lambda failure: failure.rank_as_example):
            finding = findings.get(failure.id)
            if finding and finding.shrunk and failure.cause not in causes_done:
                causes_done.add(failure.cause)
                failure.shrunk = self._failure(finding.shrunk, finding)

    def _failure(self, answer: Answer, finding: Finding) -> Failure:
        failure = Failure(
            **dict(answer.case),
            curve=self._suite.curve.name,
            op=self._suite.op,
            got=_bounded(answer.got),
            diagnosis=finding.sentence,
            cause=finding.cause,
            confidence=finding.confidence,
            title=finding.title,
            adapter_mistake=finding.is_adapter_mistake or None,
            outcome=answer.outcome,
            seed=self._plan.seed,
            together_with=finding.together_with,
        )
        if isinstance(answer.got, NoReply):
            failure.stderr = answer.got.stderr or None
            failure.together_with = finding.together_with or answer.got.together_with
        return failure


def _skip_reason(answer: Answer) -> str:
    return plain(str(answer.got["skip"]), 200).strip() or "(no reason given)"


def _coverage(
    answers: Sequence[Answer], undefined: Sequence[Case], all_cases: Sequence[Case]
) -> Coverage:
    """Undefined cases count as skipped, or a declaration would be a way round the floor."""
    right_sizes = {
        size for case in all_cases if case.result == "valid" for size in _input_sizes(case)
    }
    coverage = Coverage()
    fates = [(answer.case, answer.action != "skipped") for answer in answers]
    fates += [(case, False) for case in undefined]
    for case, is_answered in fates:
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
            if is_answered:
                kind.answered += 1
            else:
                kind.skipped += 1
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
