"""Finds the policies under which a suite's failures would have passed."""

from collections.abc import Sequence

from curveproof.conformance.protocol.answers import Answer
from curveproof.vectors.judging.policies import POLICY_NAMES, Policy, parse_policy


def _allows(policy: Policy, answer: Answer) -> bool:
    verdict = policy.verdict(answer.case.flags)
    if answer.action == "rejected":
        return verdict != "valid"
    # An invalid case has no stored output, so only a verification can be known to be right.
    right = not answer.failed or (answer.value is True and answer.case.result == "invalid")
    return right and verdict != "invalid"


def policies_explaining(answers: Sequence[Answer], current: Policy) -> dict[str, list[str]]:
    """By case id. A policy counts only if it turns no pass of this suite into a failure."""
    decided = [answer for answer in answers if answer.action in ("accepted", "rejected")]
    # Whether a policy allows an answer depends on these alone.
    passes = {(a.action, *a.case.flags): a for a in decided if not a.failed}.values()
    explained: dict[str, list[str]] = {}
    for name in POLICY_NAMES:
        policy = parse_policy([current.name, name])
        if policy != current and all(_allows(policy, answer) for answer in passes):
            for answer in decided:
                if answer.failed and _allows(policy, answer):
                    explained.setdefault(answer.case.id, []).append(policy.name)
    return explained
