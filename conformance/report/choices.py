"""Works out what an implementation does with each flag that leaves it a choice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.report.model import Choice
from curveproof.vectors.judging.flags import FLAGS


def choices_by_flag_set(answers: Iterable[Answer]) -> dict[str, Choice]:
    """Counts the acceptable cases that passed. A key is a case's flags, joined by spaces."""
    choices: dict[str, Choice] = defaultdict(Choice)
    for answer in answers:
        if answer.case.result != "acceptable" or answer.failed or answer.action == "skipped":
            continue
        flags = sorted(flag for flag in answer.case.flags if FLAGS[flag].verdict != "valid")
        choice = choices[" ".join(flags)]
        if answer.action == "accepted":
            choice.accepted += 1
        else:
            choice.rejected += 1
    return dict(choices)


def choices_by_flag(by_flag_set: Mapping[str, Choice]) -> dict[str, Choice]:
    """A case may be refused for any of its flags, so a refusal is put down to the likeliest."""
    counted = [(set(key.split()), choice) for key, choice in by_flag_set.items()]
    ever_accepted: set[str] = set()
    refused_alone: set[str] = set()
    for flags, choice in counted:
        if choice.accepted:
            ever_accepted |= flags
        if choice.rejected and len(flags) == 1:
            refused_alone |= flags

    choices: dict[str, Choice] = defaultdict(Choice)
    for flags, choice in counted:
        if choice.accepted:
            for flag in flags:
                choices[flag].accepted += choice.accepted
        if choice.rejected:
            suspects = (flags - ever_accepted) or flags
            suspects = (suspects & refused_alone) or suspects
            for flag in suspects:
                choices[flag].rejected += choice.rejected
    return dict(sorted(choices.items()))
