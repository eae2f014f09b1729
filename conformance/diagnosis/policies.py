"""Finds the policies under which a suite's failures would have passed."""

from collections.abc import Sequence

from curveproof.conformance.protocol.answers import Answer
from curveproof.vectors.judging.policies import POLICY_NAMES, Policy, parse_policy


def _allows(policy: Policy, answer: Answer) -> bool:
    """Whether the answer would pass under this policy."""
    verdict = policy.verdict(answer.case.flags)
    if answer.action == "rejected":
        return verdict != "valid"
    # An invalid case has no stored output, so only a verification can be known to be right.
    said_true = answer.value is True and answer.case.result == "invalid"
    output_is_right = said_true or not answer.failed
    return output_is_right and verdict != "invalid"


def policies_explaining(answers: Sequence[Answer], current: Policy) -> dict[str, list[str]]:
    """For each failure's id, the policies that would let it pass.

    A policy counts only if it turns no pass of this suite into a failure.
    """
    decided = [answer for answer in answers if answer.action in ("accepted", "rejected")]
    # A verdict that a vector file has set is not one that the run's policy explains.
    failures = [a for a in decided if a.failed and a.case.result == current.verdict(a.case.flags)]
    # Whether a policy allows a pass depends only on the action and the flags: keep one of each.
    passes = {(a.action, *a.case.flags): a for a in decided if not a.failed}.values()
    explained: dict[str, list[str]] = {}
    for name in POLICY_NAMES:
        policy = parse_policy([current.name, name])
        if policy == current or not all(_allows(policy, answer) for answer in passes):
            continue
        for answer in failures:
            if _allows(policy, answer):
                explained.setdefault(answer.case.id, []).append(policy.name)
    return explained
