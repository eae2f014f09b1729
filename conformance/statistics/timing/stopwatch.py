"""Puts cases to an implementation, and gives each one's output and time."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import ClassVar, Literal, NamedTuple

from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.protocol.messages import (
    Message,
    Transport,
    batch_request,
    parse_results,
)
from curveproof.conformance.text import plain
from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case

Clock = Callable[[], int]  # in nanoseconds
Method = Literal["ns", "round-trips"]

MAX_NS = 1 << 53
# A round trip includes reading and writing hex, which takes longer for some digits than others.
PARSING_NS_PER_BYTE = 25


class CannotTimeError(CurveproofError):
    """The implementation's replies are of no use for timing."""


class Reading(NamedTuple):
    ns: int
    out: str | bool


class Stopwatch:
    """Uses the adapter's own `ns`."""

    method: ClassVar[Method] = "ns"

    def __init__(self, transport: Transport, curve: Curve, op: str, clock: Clock) -> None:
        self._transport = transport
        self._curve = curve
        self._op = op
        self._clock = clock

    @property
    def allowance(self) -> int:
        """A difference of up to this many nanoseconds need not be the library's."""
        return 0

    def read(self, cases: Sequence[Case]) -> list[Reading]:
        """Runs the cases in order. The time of a refusal or a wrong answer would mean nothing."""
        results, times = self._ask(cases)
        readings = []
        for answer, ns in zip(
            judge_suite(self._curve, self._op, cases, results), times, strict=True
        ):
            if answer.failed or answer.value is None:
                raise CannotTimeError(_describe_bad_answer(answer.case, answer.got, answer.fault))
            if not isinstance(ns, int) or isinstance(ns, bool) or not 0 <= ns < MAX_NS:
                raise CannotTimeError(
                    f"hello has `timing`, but a result's `ns` is {plain(repr(ns), 40)}"
                    " and not a whole number of nanoseconds"
                )
            readings.append(Reading(ns, answer.value))
        return readings

    def call_time(self, case: Case, times: Sequence[int]) -> float:
        """The nanoseconds that one call takes, given an ordinary case and the times of others."""
        return median(times) if times else 0

    def _ask(self, cases: Sequence[Case]) -> tuple[list[Message], list[object]]:
        request = batch_request(self._curve, self._op, cases) | {"timed": True}
        results = parse_results(self._transport.exchange(request), len(cases))
        return results, [result.get("ns") for result in results]


class RoundTripStopwatch(Stopwatch):
    """For an adapter that gives no `ns`: sends each case alone, and times the reply."""

    method = "round-trips"

    @property
    def allowance(self) -> int:
        return PARSING_NS_PER_BYTE * self._curve.scalar_size

    def call_time(self, case: Case, times: Sequence[int]) -> float:
        """What one more case adds to a request. A slow network must not count as the call."""
        one, extra = [case], 4
        longer = [
            self._round_trip(one * (1 + extra))[1] - self._round_trip(one)[1] for _ in range(7)
        ]
        return max(median(longer) / extra, 0)

    def _ask(self, cases: Sequence[Case]) -> tuple[list[Message], list[object]]:
        trips = [self._round_trip([case]) for case in cases]
        return [parse_results(reply, 1)[0] for reply, _ in trips], [ns for _, ns in trips]

    def _round_trip(self, cases: Sequence[Case]) -> tuple[bytes, int]:
        request = batch_request(self._curve, self._op, cases)
        started = self._clock()
        reply = self._transport.exchange(request)
        return reply, self._clock() - started


def _describe_bad_answer(case: Case, got: Message, fault: str) -> str:
    inputs = " ".join(f"{name}={text}" for name, text in case.inputs.items())
    shown = {key: value for key, value in got.items() if key != "ns"}
    what = f"{plain(str(shown), 200)}. {fault}".rstrip()
    return f"a valid input got {what} Run `curveproof check` first. The input: {inputs}"
