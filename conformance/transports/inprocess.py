"""A Python function from a request to its reply."""

import json
from collections.abc import Callable

from curveproof.conformance.protocol.messages import Message, TransportError
from curveproof.conformance.text import plain


class InProcessTransport:
    """Nothing here can stop a function that hangs."""

    can_restart = False
    takes_new_cases = True

    def __init__(self, answer: Callable[[Message], Message], target: str = "-- COMMAND") -> None:
        self.target = target
        self._answer = answer

    def exchange(self, request: Message) -> bytes:
        try:
            # The function gets a copy, which it may change.
            return json.dumps(self._answer(json.loads(json.dumps(request)))).encode()
        except Exception as error:
            raise TransportError(plain(f"the adapter raised {error!r}", 300)) from error

    def reset(self) -> str:
        return ""

    def close(self) -> None:
        """There is nothing to release."""
