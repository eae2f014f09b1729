"""Asks a suite again of an implementation that a request can leave in a bad state.

After every case comes a canary: a case that a fresh process gets right. When the canary fails, the
implementation is restarted. So each case is answered in a good state. These are the suite's own
cases, and not experiments, so the budget does not limit them.
"""

from collections.abc import Sequence

from curveproof.conformance.diagnosis.experiments.asking import Experiments
from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.protocol.messages import Message
from curveproof.vectors.formats.vector_file import Case

MAX_CASES_AT_ONCE = 64
MAX_RESTARTS = 1000  # in a suite; the cases after that keep their first answers


def _is_right(experiments: Experiments, canary: Case, result: Message | None) -> bool:
    """A refusal proves nothing: an implementation that is stuck may refuse everything."""
    if result is None:
        return False
    [answer] = experiments.judge([canary], [result])
    return answer.action == "accepted" and not answer.failed


def find_canary(experiments: Experiments, candidates: Sequence[Case]) -> Case | None:
    """The first that a fresh process gets right twice in a row."""
    for case in candidates:
        experiments.restart()
        results = experiments.ask_unbudgeted([case, case])
        if all(_is_right(experiments, case, result) for result in results):
            return case
    return None


def ask_afresh(experiments: Experiments, answers: Sequence[Answer], canary: Case) -> list[Answer]:
    """New answers in place of these."""
    cases = [answer.case for answer in answers]
    results: list[Message] = []
    size, restarts = 1, 0
    while len(results) < len(cases) and restarts < MAX_RESTARTS:
        batch = cases[len(results) : len(results) + size]
        replies = experiments.ask_unbudgeted([each for case in batch for each in (case, canary)])
        size = min(2 * size, MAX_CASES_AT_ONCE)
        for result, canary_result in zip(replies[::2], replies[1::2], strict=True):
            if result is None:  # the implementation keeps dying
                restarts = MAX_RESTARTS
                break
            results.append(result)
            if not _is_right(experiments, canary, canary_result):
                experiments.restart()
                size, restarts = 1, restarts + 1
                break
    results += [answer.got for answer in answers[len(results) :]]
    return experiments.judge(cases, results)
