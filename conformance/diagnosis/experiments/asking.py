"""The experiments' way to the implementation. Their cases are never counted in a report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from curveproof.conformance.protocol.answers import Answer, NoReply
from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.protocol.messages import MAX_BATCH, Message, in_batches
from curveproof.engine.curves import Curve
from curveproof.vectors.formats.vector_file import Case

# A request that hangs costs a whole timeout, so it is charged as this many cases.
COST_OF_A_HANG = 100


class LiveImplementation(Protocol):
    """One copy of the implementation, lent to diagnosis."""

    @property
    def can_restart(self) -> bool: ...

    @property
    def is_gone(self) -> bool: ...

    def restart(self) -> None:
        """The next request goes to a fresh process, if there can be one."""

    def request(self, curve: Curve, op: str, cases: Sequence[Case]) -> list[Message] | NoReply:
        """Sends exactly one request."""

    def ask(self, curve: Curve, op: str, cases: Sequence[Case]) -> list[Message | None]:
        """Asks as a run does, case by case if need be. None is for a case that was given up."""


class Budget:
    """How many more cases the experiments of a run may send."""

    def __init__(self, cases: int) -> None:
        self.left = cases

    @contextmanager
    def only(self, cases: int) -> Iterator[None]:
        """Keeps the rest back for later."""
        kept_back = max(self.left - cases, 0)
        self.left -= kept_back
        try:
            yield
        finally:
            self.left += kept_back


class Experiments:
    """Asks cases of one suite."""

    def __init__(
        self, implementation: LiveImplementation, budget: Budget, curve: Curve, op: str
    ) -> None:
        self.can_restart = implementation.can_restart
        self.curve = curve
        self.op = op
        self.always_restart = False  # for an implementation that is known to keep state
        self._implementation = implementation
        self._budget = budget

    @property
    def left(self) -> int:
        return 0 if self._implementation.is_gone else max(self._budget.left, 0)

    def for_suite(self, curve: Curve, op: str) -> "Experiments":
        return Experiments(self._implementation, self._budget, curve, op)

    def restart(self) -> None:
        self._implementation.restart()

    def ask(self, cases: Sequence[Case], singly: bool = False) -> list[Answer]:
        """The answers to the first of `cases`, as many as the budget allows.

        Ask `singly` if they are likely to crash or hang, which would lose a whole batch.
        """
        answers: list[Answer] = []
        for whole_batch in in_batches(cases, 1 if singly else MAX_BATCH):
            batch = whole_batch[: self.left]
            if not batch:
                break
            if self.always_restart:
                self.restart()
            results = self.send(batch)
            if not isinstance(results, NoReply):
                answers += self.judge(batch, results)
            elif len(batch) == 1:
                answers += self.judge(batch, [results])
            else:
                answers += self.ask(batch, singly=True)
        return answers

    def ask_within(self, cases: Sequence[Case], room: int, batch_size: int) -> list[Answer]:
        """As `ask`, but spends only `room` of the budget."""
        with self._budget.only(room):
            starts = range(0, len(cases), batch_size)
            return [a for start in starts for a in self.ask(cases[start : start + batch_size])]

    def ask_unbudgeted(self, cases: Sequence[Case]) -> list[Message | None]:
        """For the suite's own cases."""
        return self._implementation.ask(self.curve, self.op, cases)

    def send(self, cases: Sequence[Case]) -> list[Message] | NoReply:
        """One request. The caller sees to it that the budget has room."""
        self._budget.left -= len(cases)
        results = self._implementation.request(self.curve, self.op, cases)
        if isinstance(results, NoReply) and results.cause == "hang":
            self._budget.left -= COST_OF_A_HANG
        return results

    def judge(self, cases: Sequence[Case], results: Sequence[Message]) -> list[Answer]:
        return judge_suite(self.curve, self.op, cases, results)
