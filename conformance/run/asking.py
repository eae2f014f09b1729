"""Gets one result for each case out of an implementation, however it behaves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic, sleep

from curveproof.conformance.protocol.answers import NoReply
from curveproof.conformance.protocol.messages import (
    HELLO,
    MAX_BATCH,
    DeadlineError,
    Hello,
    Message,
    OverloadError,
    Transport,
    TransportError,
    batch_request,
    parse_reply,
    parse_results,
)
from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case

DEATHS_BEFORE_CONTROL = 3  # in a row, before asking whether an ordinary case still works
DEAD_SUITES = 3  # in a row, and with no case ever answered, end the run
DEAD_SUITES_LATER = 12  # end it in any event
MAX_SECONDS_LOST = 600  # to crashes and hangs in one suite
RESTART_PAUSES = (0, 0.2, 1, 3)  # an endpoint's supervisor gets these seconds to bring it back


@dataclass
class Sitting:
    """One suite's cases, and how putting them to the implementation is going."""

    curve: Curve
    op: str
    cases: Sequence[Case]
    controls: Sequence[Case]  # ordinary cases, which anything alive can answer
    whole: bool = True
    results: list[Message | None] = field(default_factory=list)  # None: never asked
    alive: bool = False
    abandoned: bool = False
    seconds_lost: float = 0


def handshake(transport: Transport) -> Hello:
    try:
        return parse_reply(Hello, transport.exchange(HELLO))
    except TransportError as error:
        stderr = "".join(f"\n  | {line}" for line in transport.reset().splitlines())
        raise CurveproofError(f"no handshake: {error}{stderr}") from error


class Interview:
    """Talks to one transport. `tick` is called before each exchange."""

    def __init__(self, transport: Transport, tick: Callable[[], None]) -> None:
        self.transport = transport
        self.given_up: NoReply | None = None
        self.batch_size = MAX_BATCH
        self._tick = tick
        self._dead_suites = 0
        self._ever_answered = False

    def ask(self, sitting: Sitting, cases: Sequence[Case]) -> list[Message | None]:
        results: list[Message | None] = []
        while len(results) < len(cases) and not (sitting.abandoned or self.given_up):
            # After a suite that answered nothing, a whole batch would only cost a deadline more.
            size = 1 if self._dead_suites else self.batch_size
            results += self._ask_batch(sitting, cases[len(results) :][:size])
        return results + [None] * (len(cases) - len(results))

    def _ask_batch(self, sitting: Sitting, cases: Sequence[Case]) -> list[Message]:
        """A failed batch is asked again case by case, so a hang costs just one more deadline."""
        results: list[Message] = []
        whole = self._try(sitting, cases) if len(cases) > 1 else None
        if isinstance(whole, list):
            return whole
        deaths = 0
        for case in cases:
            if sitting.abandoned or self.given_up:
                break
            alone = self._try(sitting, [case])
            if isinstance(alone, list):
                deaths = 0
                results += alone
                continue
            results.append(alone[1])
            deaths += 1
            if deaths % DEATHS_BEFORE_CONTROL == 0 or not sitting.alive:
                self._check_for_life(sitting, alone[1])
        if whole and not any(isinstance(result, NoReply) for result in results):
            error, breakdown = whole
            if isinstance(error, OverloadError) and results:
                self.batch_size = max(1, len(cases) // 4)
            else:
                message = f"{error}, in a batch of {len(cases)} cases that starts with this one"
                results[:1] = [NoReply("batch", message, breakdown.stderr)]
        return results

    def _try(
        self, sitting: Sitting, cases: Sequence[Case]
    ) -> list[Message] | tuple[TransportError, NoReply]:
        self._tick()
        start = monotonic()
        try:
            reply = self.transport.exchange(batch_request(sitting.curve, sitting.op, cases))
            results = parse_results(reply, len(cases))
        except TransportError as error:
            breakdown = NoReply(error.cause, str(error), self.transport.reset())
            self._revive(breakdown)
            sitting.seconds_lost += monotonic() - start
            sitting.abandoned |= sitting.seconds_lost > MAX_SECONDS_LOST
            return error, breakdown
        sitting.alive = self._ever_answered = True
        self._dead_suites = 0
        return results

    def _revive(self, last: NoReply) -> None:
        """So that the next case is not blamed for an implementation that is simply gone."""
        for pause in RESTART_PAUSES:
            sleep(pause)
            self._tick()
            try:
                parse_reply(Hello, self.transport.exchange(HELLO))
            except TransportError as error:
                stderr = self.transport.reset() or last.stderr
                gone = NoReply("crash", f"the implementation did not come back: {error}", stderr)
                if isinstance(error, DeadlineError):
                    break
            else:
                return
        self.given_up = gone

    def _check_for_life(self, sitting: Sitting, last: NoReply) -> None:
        for control in sitting.controls:
            if self.given_up or isinstance(answer := self._try(sitting, [control]), list):
                return
            if isinstance(answer[0], DeadlineError):
                break
        sitting.abandoned = True
        self._dead_suites += 1
        if self._dead_suites >= (DEAD_SUITES_LATER if self._ever_answered else DEAD_SUITES):
            message = f"the implementation fails on every case: {last['error']}"
            self.given_up = NoReply(last.cause, message, last.stderr)
