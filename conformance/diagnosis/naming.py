"""Puts a trigger into words, and gives it a cause's id."""

from collections.abc import Sequence

from curveproof.conformance.diagnosis.case_traits import recoding_of
from curveproof.conformance.diagnosis.causes import CAUSES, TRIGGER_MARK, Finding
from curveproof.conformance.diagnosis.evidence import Observation, Question
from curveproof.conformance.diagnosis.traits import RECODING, Trait
from curveproof.conformance.diagnosis.triggers.conditions import Condition
from curveproof.conformance.diagnosis.triggers.finding import Trigger
from curveproof.conformance.protocol.answers import Outcome

MAX_RECODINGS_NAMED = 6

VERBS: dict[Outcome, str] = {
    "crash": "Aborts",
    "hang": "Hangs",
    "error": "Gives an error",
    "bad-reply": "Breaks the protocol",
    "rejected": "Rejects a valid input",
    "wrong-output": "Gives a wrong output",
    "accepted": "Accepts such an invalid input",
}
# These are faults of their own, whatever sets them off. An error is not: it is how some languages
# divide by zero.
OWN_CAUSES = ("crash", "hang", "bad-reply")

# Conditions for which the catalogue already has a cause.
CAUSE_OF_CONDITION = {
    "scalar-zero-word": "scalar-words",
    "scalar-ones-word": "scalar-words",
    "private-starts-with-zeros": "leading-zero",
    "msg-length": "message-length",
    "digest-length": "digest",
    "digest-small": "digest",
    "digest-starts-with-zeros": "digest",
    "digest-length-and-digest-starts-with-zeros": "digest",
}


def _cause_in_catalogue(condition: Condition, slug: str) -> str | None:
    is_whole_words = condition.clauses[0].level % 32 == 0
    if slug in ("scalar-low-zeros", "scalar-low-ones") and is_whole_words:
        return "scalar-words"
    return CAUSE_OF_CONDITION.get(slug)


def _verb(hits: Sequence[Observation]) -> str:
    outcomes = {hit.answer.outcome for hit in hits}
    return VERBS[outcomes.pop()] if len(outcomes) == 1 else "Fails"


def _in_the_suite(question: Question, trigger: Trigger, hits: Sequence[Observation]) -> str:
    passes = sum(not each.is_fresh for each in trigger.among(question.passing()))
    if passes:
        return f"{len(hits)} of the suite's {len(hits) + passes} such cases fail"
    if len(hits) == 1:
        return "the suite's one such case fails"
    return f"all {len(hits)} such cases of the suite fail"


def _recodings(hits: Sequence[Observation]) -> str:
    """A sentence on the methods for which the failing scalars were made."""
    recodings = [recoding for hit in hits if (recoding := recoding_of(hit.answer.case))]
    # A lengthened scalar is also some other method's, so it is named only for want of another.
    direct = [recoding for recoding in recodings if recoding.addition != "lengthened"]
    distinct = sorted(set(direct or recodings))
    names = [f"{method} ({addition} addition)" for method, addition in distinct]
    listing = ", ".join(names[:MAX_RECODINGS_NAMED])
    if len(names) > MAX_RECODINGS_NAMED:
        listing += f" and {len(names) - MAX_RECODINGS_NAMED} more"
    return f" They fit these recodings and widths: {listing}." if names else ""


def describe_trigger(question: Question, trigger: Trigger, hits: Sequence[Observation]) -> Finding:
    """`hits` are the suite's failures that have the trigger."""
    rule = trigger.rule
    if isinstance(rule, Trait):
        where, cause = rule.where, rule.cause
    else:
        where = rule.describe(hits[0].analysed.values)
        cause = _cause_in_catalogue(rule, trigger.slug) or trigger.slug
    claim = f"{_verb(hits)} when {where}"

    seen = _in_the_suite(question, trigger, hits)
    if trigger.is_confirmed:
        sentence = f"{claim}: {trigger.test}."
        if trigger.among(question.passing()):
            sentence += f" There are exceptions: {seen}."
    elif trigger.test:
        sentence = f"{claim}: {seen}. Built like them, {trigger.test}."
    else:
        sentence = f"{claim}: {seen}."
    if rule == RECODING:
        sentence += _recodings(hits)

    outcome = hits[0].answer.outcome
    if not cause:
        cause = outcome
    elif outcome in OWN_CAUSES:
        cause = f"{outcome}-{TRIGGER_MARK}{cause}"
    elif cause not in CAUSES:
        cause = f"{TRIGGER_MARK}{cause}"
    return Finding(
        cause,
        sentence,
        confidence="confirmed" if trigger.is_confirmed else "likely",
        title=None if cause in CAUSES else claim,
    )
