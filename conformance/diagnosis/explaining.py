"""Explains the failures of one suite that repeat, a group with one symptom at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from curveproof.conformance.diagnosis.acceptance import explain_acceptance, reasons_to_refuse
from curveproof.conformance.diagnosis.adapter_mistakes import find_input_mistake
from curveproof.conformance.diagnosis.case_traits import target_of
from curveproof.conformance.diagnosis.causes import CAUSES, Finding
from curveproof.conformance.diagnosis.evidence import Analysed, Evidence, Observation, Question
from curveproof.conformance.diagnosis.naming import describe_trigger
from curveproof.conformance.diagnosis.symptoms import (
    Symptom,
    describe_symptom,
    grouped_by_symptom,
    symptom_of,
    unexplained,
)
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.confirming import Test, test_by_rebuilding
from curveproof.conformance.diagnosis.triggers.finding import (
    Trigger,
    already_found,
    find_trigger,
)
from curveproof.conformance.diagnosis.triggers.fitting import bits_saved
from curveproof.conformance.diagnosis.triggers.joining import Explained, join_parts
from curveproof.conformance.diagnosis.triggers.shrinking import shrink
from curveproof.conformance.diagnosis.wrong_outputs import explain_by_output
from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.report.model import case_size
from curveproof.vectors.search.targets import Target

NEARLY_ALL = 0.9
MAX_TRIGGERS = 4  # for one symptom in one suite
# Failures that were picked at random would bunch up this much under one flag once in 250 runs.
SIGNIFICANT_BITS = 8


@dataclass
class Known:
    """What earlier suites of the run have shown about each symptom."""

    triggers: dict[Symptom, list[Trigger]] = field(default_factory=lambda: defaultdict(list))
    findings: dict[Symptom, Finding] = field(default_factory=dict)  # the first, by its stderr
    parts: dict[str, Finding] = field(default_factory=dict)  # see `join_parts`


def _is_computed(answer: Answer) -> bool:
    """Refusing an acceptable case says nothing about what would have been computed."""
    return answer.case.result != "invalid" and (answer.failed or answer.action == "accepted")


def _nearly_all_fail(question: Question) -> bool:
    failures = len(question.failures)
    return failures > NEARLY_ALL * (failures + len(question.passing()))


def _is_ordinary(answer: Answer) -> bool:
    return answer.case.result == "valid" and target_of(answer.case) is Target.NOTHING


class SuiteExplainer:
    """Only the failures in `wanted` are worth experiments; the other answers are evidence."""

    def __init__(self, evidence: Evidence, wanted: Set[str], known: Known) -> None:
        self._evidence = evidence
        self._wanted = wanted
        self._known = known
        self._suite = list(evidence.by_id.values())
        self._findings: dict[str, Finding] = {}

    def explain(self) -> dict[str, Finding]:
        """By case id. A failure that nothing explains gets the plain facts."""
        failed = [each.answer for each in self._suite if each.answer.failed]
        if mistake := self._input_mistake():
            return {answer.case.id: mistake for answer in failed}
        for answers in grouped_by_symptom(failed):
            group = [self._evidence.by_id[answer.case.id] for answer in answers]
            if not self._any_wanted(group):
                continue
            match symptom_of(answers[0]).kind:
                case "accepted":
                    self._explain_accepted(group)
                case "answer":
                    self._explain_wrong_answers(group)
                case "batch" | "aliasing":
                    pass
                case _:
                    self._explain_breakdowns(group)
        return {a.case.id: self._findings.get(a.case.id) or unexplained(a) for a in failed}

    def _input_mistake(self) -> Finding | None:
        """It accounts for every failure, since the library never saw the cases' real inputs."""
        ordinary = [each for each in self._suite if _is_ordinary(each.answer)]
        if not (ordinary and self._evidence.cases_left):
            return None
        if not all(each.answer.failed and each.answer.outcome != "hang" for each in ordinary):
            return None
        return find_input_mistake(self._evidence, [each.analysed for each in ordinary])

    def _any_wanted(self, group: Sequence[Observation]) -> bool:
        return any(each.answer.case.id in self._wanted for each in group)

    def _question(
        self, failures: Sequence[Observation], is_comparable: Callable[[Answer], bool]
    ) -> Question:
        symptom = symptom_of(failures[0].answer)

        def shows_fault(answer: Answer) -> bool:
            return symptom_of(answer) == symptom

        return Question(self._evidence, list(failures), shows_fault, is_comparable)

    def _by_cause(self, findings: dict[str, Finding]) -> list[list[Observation]]:
        groups = defaultdict(list)
        for case_id, finding in findings.items():
            groups[finding.cause].append(self._evidence.by_id[case_id])
        return [group for group in groups.values() if self._any_wanted(group)]

    # Wrong outputs, and valid inputs that are refused.

    def _explain_wrong_answers(self, group: list[Observation]) -> None:
        computed = [each.answer for each in self._suite if _is_computed(each.answer)]
        has_random = any(target_of(answer.case) is Target.NOTHING for answer in computed)
        if has_random and len(computed) > 1 and all(a.action == "rejected" for a in computed):
            sentence = "Every valid input is refused: look at how the adapter passes them on."
            finding = Finding(
                "refuses-everything", sentence, confidence="likely", is_adapter_mistake=True
            )
            self._findings |= {answer.case.id: finding for answer in computed}
            return

        wrong = [each for each in group if isinstance(each.answer.value, str)]
        findings = explain_by_output(self._evidence, wrong)
        for alike in self._by_cause(findings):
            self._keep_relation(alike, findings)
        rest = [each for each in group if each.answer.case.id not in findings]
        if rest:
            self._explain_by_triggers(self._question(rest, _is_computed))

    def _keep_relation(self, group: list[Observation], findings: dict[str, Finding]) -> None:
        """An output that is exactly what a known mistake gives needs no more proof to be likely."""
        cause = findings[group[0].answer.case.id].cause
        question = self._question(group, _is_computed)
        test, trigger = None, None
        if cause not in ("nonce-reuse", "key-reuse") and self._evidence.cases_left:
            before = len(self._evidence.observations)
            test = test_by_rebuilding(question, group, lambda case: _is_like(case, group))
            fresh = [each for each in self._evidence.observations[before:] if question.fails(each)]
            again = explain_by_output(self._evidence, [each for each in fresh if each.answer.value])
            if sum(finding.cause == cause for finding in again.values()) < test.failed:
                test = None  # they failed, but not by this mistake
            if not (test and test.is_exact) and question.passing():
                trigger = self._confirmed_trigger(question)
        self._keep_named(question, findings, test, trigger)

    # Invalid inputs that are accepted.

    def _explain_accepted(self, group: list[Observation]) -> None:
        invalid = [each.answer for each in self._suite if each.answer.case.result == "invalid"]
        decided = [
            answer for answer in invalid if not answer.failed or answer.outcome == "accepted"
        ]
        # Only the first few outputs are examined, so those that will be reported go first.
        decided.sort(key=lambda answer: answer.case.id not in self._wanted)
        findings = explain_acceptance(self._evidence.curve, self._evidence.operation, decided)
        for alike in self._by_cause(findings):
            flags = {flag for each in alike for flag in reasons_to_refuse(each.answer.case)}

            def has_flag(answer: Answer, flags: Set[str] = flags) -> bool:
                return answer.case.result == "invalid" and not flags.isdisjoint(answer.case.flags)

            question = self._question(alike, has_flag)
            if findings[alike[0].answer.case.id].cause == "false-signature":
                # A false signature gets through for a reason that only its trigger can give.
                self._explain_by_triggers(question)
            if question.failures:
                self._keep_missing_check(question, findings)

    def _keep_missing_check(self, question: Question, findings: dict[str, Finding]) -> None:
        """Names the check only if more than chance lets these inputs through."""
        group = question.failures
        test = test_by_rebuilding(question, group, lambda case: _is_like(case, group))
        trigger = None
        if question.passing() and self._evidence.cases_left and not test.is_exact:
            trigger = self._confirmed_trigger(question)
        refused = sum(not each.is_fresh for each in question.passing())
        failures = sum(each.answer.failed for each in self._suite)
        bits = bits_saved(len(group), len(group) + refused, failures, len(self._suite))
        is_plain = bits >= SIGNIFICANT_BITS or failures == len(self._suite)
        if trigger or test.is_telling or (is_plain and (test.failed or not test.asked)):
            self._keep_named(question, findings, test, trigger)

    def _confirmed_trigger(self, question: Question) -> Trigger | None:
        trigger = find_trigger(question, is_first=True)
        return trigger if trigger and trigger.is_confirmed else None

    def _keep_named(
        self,
        question: Question,
        findings: dict[str, Finding],
        test: Test | None,
        trigger: Trigger | None,
    ) -> None:
        """Keeps the catalogue's findings for these failures, with what the experiments add."""
        group = question.failures
        note = f"Built like the failing cases, {test}." if test and test.failed else ""
        is_confirmed = bool(test and test.is_exact)
        if trigger and (hits := trigger.among(group)):
            note, is_confirmed = describe_trigger(question, trigger, hits).sentence, True
        shrunk = self._shrunk(question, group, trigger) if is_confirmed else None
        for each in group:
            finding = findings[each.answer.case.id]
            self._findings[each.answer.case.id] = finding._replace(
                sentence=f"{finding.sentence} {note}".strip(),
                confidence="confirmed" if is_confirmed else "likely",
                shrunk=shrunk,
            )

    # Crashes, hangs, errors and bad replies.

    def _explain_breakdowns(self, group: list[Observation]) -> None:
        symptom = symptom_of(group[0].answer)
        has_invalid = any(each.answer.case.result == "invalid" for each in group)

        def is_comparable(answer: Answer) -> bool:
            """An input that was refused may never have reached the code that breaks."""
            return has_invalid if answer.case.result == "invalid" else answer.action == "accepted"

        question = self._question(group, is_comparable)
        self._explain_by_triggers(question)
        for each in group:
            case_id = each.answer.case.id
            if finding := self._findings.get(case_id):
                sentence = f"{describe_symptom(each.answer)} {finding.sentence}"
                self._findings[case_id] = finding._replace(sentence=sentence)
                if symptom.stderr:
                    self._known.findings.setdefault(symptom, finding)
        # The same last words are the same fault, unless an experiment shows another.
        if same := self._known.findings.get(symptom):
            remark = "Its stderr is that of this cause, whose trigger it was not shown to have."
            for each in question.failures:
                sentence = unexplained(each.answer, remark).sentence
                self._findings[each.answer.case.id] = Finding(
                    same.cause, sentence, title=same.title
                )

    # Any symptom.

    def _explain_by_triggers(self, question: Question) -> None:
        """Takes the failures that a trigger explains out of the question."""
        symptom = symptom_of(question.failures[0].answer)
        found = list(self._triggers(question, symptom))
        for each, finding in zip(found, join_parts(found, self._known.parts), strict=True):
            if finding.cause in CAUSES and symptom.kind == "answer":
                title = CAUSES[finding.cause][1]
                finding = finding._replace(sentence=f"{title}. {finding.sentence}")
            self._findings |= {hit.answer.case.id: finding for hit in each.hits}

    def _triggers(self, question: Question, symptom: Symptom) -> Iterator[Explained]:
        """One after another, each for failures that those before it left."""
        known = self._known.triggers[symptom]
        total = len(question.failures)
        for number in range(MAX_TRIGGERS):
            if not self._any_wanted(question.failures):
                return
            trigger = already_found(question, known)
            is_known = trigger is not None
            if not trigger and (self._evidence.cases_left or not _nearly_all_fail(question)):
                trigger = find_trigger(question, is_first=number == 0)
            if not trigger or not (hits := trigger.among(question.failures)):
                return
            # One message is one fault, so it is split only on the word of an experiment.
            is_part = len(hits) < NEARLY_ALL * total
            has_message = symptom.kind not in ("answer", "accepted")
            if has_message and is_part and not (trigger.is_confirmed or is_known):
                return
            finding = describe_trigger(question, trigger, hits)
            if trigger.is_confirmed:
                finding = finding._replace(shrunk=self._shrunk(question, hits, trigger))
            if trigger.is_confirmed or (trigger.is_aim and trigger.test):
                known.append(trigger)
            yield Explained(trigger, hits, finding)
            question.failures = [each for each in question.failures if each not in hits]
            question.explained.append(trigger.holds)

    def _shrunk(
        self, question: Question, hits: Sequence[Observation], trigger: Trigger | None
    ) -> Answer | None:
        if hits[0].answer.outcome == "hang":
            return None  # each step would cost a timeout
        start = min(hits, key=lambda each: case_size(each.answer.case))
        if trigger is None:
            return shrink(question, start, lambda case: _is_like(case, hits), None)
        condition = trigger.rule if isinstance(trigger.rule, Condition) else None
        return shrink(question, start, trigger.holds, condition)


def _is_like(case: Analysed, group: Sequence[Observation]) -> bool:
    """Whether a case has the verdict, flags and aim of one of the group."""

    def kind(of: Analysed) -> tuple[object, ...]:
        return of.case.result, reasons_to_refuse(of.case), target_of(of.case)

    return any(kind(case) == kind(each.analysed) for each in group)
