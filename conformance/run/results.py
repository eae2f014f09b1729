"""Turns one suite's answers into counts, choices and failures."""

import json
from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis import diagnose
from curveproof.conformance.diagnosis.policies import policies_explaining
from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.protocol.messages import Message
from curveproof.conformance.report.model import Choice, Counts, Failure, SuiteResult
from curveproof.conformance.run.asking import Sitting
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.text import shorten
from curveproof.vectors.judging.flags import FLAGS

MAX_KEPT_CHARACTERS = 1000  # of one value in a result; the longest right one has 266
PLAIN = "no flag"


def _choices(answers: Sequence[Answer]) -> dict[str, Choice]:
    """A case may be refused for any of its flags, so a refusal goes to the likeliest."""
    seen = Counter(
        (answer.action, frozenset(f for f in answer.case.flags if FLAGS[f].verdict != "valid"))
        for answer in answers
        if answer.case.result == "acceptable" and answer.action != "skipped" and not answer.failed
    )
    choices: dict[str, Choice] = {}
    for (action, flags), number in seen.items():
        if action == "accepted":
            for flag in flags:
                choices.setdefault(flag, Choice()).accepted += number
    tolerated = set(choices)
    refusals = [(flags, number) for (action, flags), number in seen.items() if action == "rejected"]
    certain = {flag for flags, _ in refusals if len(flags) == 1 for flag in flags}
    for flags, number in refusals:
        suspects = flags - tolerated or flags
        for flag in suspects & certain or suspects:
            choices.setdefault(flag, Choice()).rejected += number
    return dict(sorted(choices.items()))


def _bounded(got: Message) -> Message:
    def bound(value: object) -> object:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return shorten(value, MAX_KEPT_CHARACTERS)
        text = json.dumps(value)
        return value if isinstance(value, int) and len(text) < 19 else shorten(text, 200)

    return {shorten(key, 40): bound(value) for key, value in list(got.items())[:4]}


def tally(
    sitting: Sitting, answers: Sequence[Answer], plan: Plan
) -> tuple[SuiteResult, list[Failure]]:
    curve, op = sitting.curve, sitting.op
    failed = [answer for answer in answers if answer.failed]
    skipped = [answer for answer in answers if answer.action == "skipped"]
    passed = len(answers) - len(failed) - len(skipped)
    suite = SuiteResult(
        curve=curve.name,
        op=op,
        counts=Counts(passed=passed, failed=len(failed), skipped=len(skipped)),
        untested=len(sitting.cases) - len(answers),
        choices=_choices(answers),
        skips=Counter(flag for answer in skipped for flag in answer.case.flags or [PLAIN]),
    )
    if not failed:
        return suite, []
    findings = diagnose(curve, op, answers)
    policies = policies_explaining(answers, plan.rules())
    return suite, [
        Failure(
            **dict(answer.case),
            curve=curve.name,
            op=op,
            got=_bounded(answer.got),
            diagnosis=finding.sentence,
            cause=finding.cause,
            seed=plan.seed,
            policies=policies.get(answer.case.id),
            together_with=finding.together_with,
            stderr=(isinstance(answer.got, NoReply) and answer.got.stderr) or None,
        )
        for answer, finding in zip(failed, findings, strict=True)
    ]
