"""Gives one cause to several triggers that are parts of one fault.

A wrong carry fails when any of many values has some pattern. The patterns in the inputs and the
result are found as conditions, and the others only as what their cases aimed at.
"""

from collections.abc import Sequence
from typing import NamedTuple

from curveproof.conformance.diagnosis.case_traits import CARRY
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.evidence import Observation
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.finding import Trigger

MIN_SHARE_WITH_THE_AIM = 0.6  # of a trigger's failures


class Explained(NamedTuple):
    trigger: Trigger
    hits: list[Observation]  # the suite's failures that have it
    finding: Finding


def _is_part_of(aim: Trigger, trigger: Trigger, hits: Sequence[Observation]) -> bool:
    if aim.rule == CARRY and isinstance(trigger.rule, Condition):
        roles = [role for clause in trigger.rule.clauses for role in clause.roles]
        if all(role.endswith(("-x", "-y")) for role in roles):
            return True
    return len(aim.among(hits)) >= MIN_SHARE_WITH_THE_AIM * len(hits)


def join_parts(found: Sequence[Explained], wholes: dict[str, Finding]) -> list[Finding]:
    """A finding for each. `wholes` has, by a part's own cause, what it has been joined to."""
    aims = [each for each in found if each.trigger.is_aim]
    findings = []
    for trigger, hits, finding in found:
        for aim in aims:
            if not trigger.is_aim and _is_part_of(aim.trigger, trigger, hits):
                wholes.setdefault(finding.cause, aim.finding)
        if whole := wholes.get(finding.cause):
            finding = finding._replace(cause=whole.cause, title=whole.title)
        findings.append(finding)
    return findings
