"""What an implementation did with a case."""

from dataclasses import dataclass
from typing import Literal

from curveproof.conformance.protocol.messages import Message, RequestFault
from curveproof.vectors.formats.vector_file import Case

Action = Literal["accepted", "rejected", "skipped", "broke"]

# How a case failed. Unlike its cause, this is observed and never inferred.
Outcome = Literal["accepted", "wrong-output", "rejected", "error"] | RequestFault

# The implementation stopped working. No rule about a kind of input excuses these.
ABORTS: tuple[Outcome, ...] = ("crash", "hang", "batch")


class NoReply(dict[str, str]):
    """Stands for the result of a case that got none. An adapter cannot forge one."""

    def __init__(
        self, cause: RequestFault, message: str, stderr: str, together_with: str | None = None
    ) -> None:
        super().__init__(error=message)
        self.cause = cause
        self.stderr = stderr
        self.together_with = together_with  # the rest of a batch that fails, as an id or a glob


@dataclass(slots=True)
class Answer:
    """An implementation's result for one case, judged."""

    case: Case
    got: Message
    action: Action
    value: str | bool | None = None  # if accepted: true, or normal hex; None if neither
    failed: bool = False
    fault: str = ""  # what the operation finds wrong with the value
    repeats: str | None = None  # the id of an earlier case, if the value reuses its nonce
    evident_cause: str | None = None  # one that the value alone shows

    @property
    def outcome(self) -> Outcome:
        """How the case failed. It means nothing for a case that did not."""
        if isinstance(self.got, NoReply):
            return self.got.cause
        if self.action == "broke":
            return "bad-reply" if self.got.get("error") is None else "error"
        if self.action == "rejected":
            return "rejected"
        if self.value is None:
            return "bad-reply"
        return "accepted" if self.case.result == "invalid" else "wrong-output"
