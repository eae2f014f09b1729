"""Times each suite in three stages: warming up, screening every class, and confirming suspects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from random import Random
from secrets import token_hex
from time import perf_counter_ns
from typing import NamedTuple

from curveproof.conformance.protocol.messages import MAX_BATCH, Hello, Transport, TransportError
from curveproof.conformance.statistics.timing.classes import (
    ObservedSecret,
    SecretClass,
    classes_for,
)
from curveproof.conformance.statistics.timing.pairs import Pair, PairMaker, Source
from curveproof.conformance.statistics.timing.report import ClassResult, SuiteResult
from curveproof.conformance.statistics.timing.sign_test import Estimate, Gap, estimate, order_effect
from curveproof.conformance.statistics.timing.stopwatch import (
    CannotTimeError,
    Clock,
    Reading,
    RoundTripStopwatch,
    Stopwatch,
)
from curveproof.conformance.text import plain
from curveproof.engine.curves import Curve
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import find_operation

FALSE_ALARM_RATE = 0.001  # of a whole run, however many suites and classes it has
SUSPICION_RATE = 0.01  # how often screening suspects a class that does not leak

BATCH_NS = 200_000_000  # batches grow until one takes this long
TRIES_FOR_A_CLASS = 8  # a class that gives no valid pair in so many has none


class Stage(NamedTuple):
    share: float  # of a suite's time
    reuse: float = 0  # pairs are timed again, for this many times as long as it took to make them


WARMING_UP = Stage(0.05)
# Making a pair takes longer than a fast library's two calls.
SCREENING = Stage(0.65, reuse=3)
# Here each pair counts once, so that a few slow secrets cannot stand for their class.
CONFIRMING = Stage(0.30)


@dataclass(frozen=True)
class Settings:
    seconds: float  # at most, for each suite
    suites: int = 1  # they share the run's chance of a false alarm
    seed: str = field(default_factory=token_hex)
    clock: Clock = perf_counter_ns


@dataclass(frozen=True)
class TimedPair:
    pair: Pair
    special: Reading
    control: Reading
    special_went_first: bool

    @property
    def gap(self) -> Gap:
        difference = self.special.ns - self.control.ns
        return Gap(-difference if self.special_went_first else difference, self.special_went_first)


class Experiment:
    """One operation on one curve."""

    def __init__(self, stopwatch: Stopwatch, curve: Curve, op: str, settings: Settings) -> None:
        self._stopwatch = stopwatch
        self._curve = curve
        self._operation = find_operation(curve, op)
        self._settings = settings
        self._maker = PairMaker(curve, self._operation, settings.seed)
        self._random = Random(f"{settings.seed}/{curve.name}/{op}")
        self._pairs_in_batch = 1
        self._distinct_times: set[int] = set()
        self._control_times: list[int] = []

    def run(self) -> SuiteResult:
        classes = self._classes_with_inputs()
        ordinary = self._warm_up()

        screened = self._differences(classes, SCREENING)
        call_ns = self._stopwatch.call_time(ordinary, self._control_times)
        results = {each: self._result(each, screened[each], SUSPICION_RATE) for each in classes}
        directions = {each: self._direction(screened[each], SUSPICION_RATE) for each in classes}

        # Only fresh data can find a leak, so only this stage needs the correction for many tests.
        if suspects := [each for each in classes if directions[each]]:
            error_rate = FALSE_ALARM_RATE / (self._settings.suites * len(suspects))
            fresh = self._differences(suspects, CONFIRMING)
            for each in suspects:
                results[each] = self._result(each, fresh[each], error_rate)
                results[each].retested = True
                results[each].leak = self._direction(fresh[each], error_rate) == directions[each]

        return SuiteResult.judged(
            self._curve.name, self._operation.name, round(call_ns), list(results.values())
        )

    def _classes_with_inputs(self) -> list[SecretClass]:
        classes = classes_for(self._operation)
        chosen = [each for each in classes if not isinstance(each, ObservedSecret)]
        possible = {pair.source for pair in self._maker.make(chosen * TRIES_FOR_A_CLASS)}
        return [each for each in classes if each in possible or each not in chosen]

    def _warm_up(self) -> Case:
        """Runs ordinary pairs while caches fill and compilers run. Returns one of their cases."""
        timed = [each for batch in self._batches([None], WARMING_UP) for each in batch]
        if not timed:
            raise CannotTimeError("no valid input could be made")
        return timed[0].pair.control

    def _differences(
        self, classes: Sequence[SecretClass], stage: Stage
    ) -> dict[SecretClass, list[float]]:
        """By class, how much longer each special case took than its control."""
        observed = [each for each in classes if isinstance(each, ObservedSecret)]
        sources: list[Source] = [each for each in classes if each not in observed]
        if observed:
            sources += [None] * max(len(sources), 1)  # half of all pairs, as few of them count

        gaps: dict[SecretClass, list[Gap]] = {each: [] for each in classes}
        for batch in self._batches(sources, stage):
            for timed in batch:
                self._control_times.append(timed.control.ns)
                if timed.pair.source:
                    gaps[timed.pair.source].append(timed.gap)
            ordinary = [timed for timed in batch if not timed.pair.source]
            for each, gap in self._sorted_by_hidden_secret(ordinary, observed):
                gaps[each].append(gap)
        effect = order_effect([gap for of_class in gaps.values() for gap in of_class])
        return {each: [gap.difference(effect) for gap in gaps[each]] for each in classes}

    def _sorted_by_hidden_secret(
        self, batch: Sequence[TimedPair], classes: Sequence[ObservedSecret]
    ) -> Iterator[tuple[SecretClass, Gap]]:
        hidden = self._operation.hidden_secret
        if not hidden or not batch:
            return
        calls = []
        for timed in batch:
            cases = (timed.pair.special, timed.pair.control)
            for case, reading in zip(cases, (timed.special, timed.control), strict=True):
                inputs = read_inputs(self._operation, case.inputs)
                calls.append((inputs, bytes.fromhex(str(reading.out))))
        secrets = hidden.recover(self._curve, calls)
        for timed, one, other in zip(batch, secrets[::2], secrets[1::2], strict=True):
            for each in classes:
                ranks = each.rank(one, self._curve.order), each.rank(other, self._curve.order)
                if ranks[0] != ranks[1]:
                    yield each, timed.gap if ranks[0] < ranks[1] else timed.gap.with_roles_swapped()

    def _batches(self, sources: Sequence[Source], stage: Stage) -> Iterator[list[TimedPair]]:
        """Timed pairs from all the sources, interleaved, until the stage's time is up."""
        clock = self._settings.clock
        deadline = clock() + stage.share * self._settings.seconds * 1e9
        endless = self._shuffled_again_and_again(sources)
        while True:
            started = clock()
            pairs = self._maker.make(list(islice(endless, self._pairs_in_batch)))
            made = clock()
            yield self._time(pairs)
            if clock() - started < BATCH_NS:
                self._pairs_in_batch = min(2 * self._pairs_in_batch, MAX_BATCH // 2)
            while clock() < min(made + stage.reuse * (made - started), deadline):
                yield self._time(pairs)
            if clock() >= deadline:
                return

    def _shuffled_again_and_again(self, sources: Sequence[Source]) -> Iterator[Source]:
        while True:
            yield from self._random.sample(sources, len(sources))

    def _time(self, pairs: Sequence[Pair]) -> list[TimedPair]:
        """The two cases of a pair run one after the other, and a coin says which goes first."""
        if not pairs:
            return []
        coins = [self._random.random() < 0.5 for _ in pairs]
        cases = []
        for pair, special_first in zip(pairs, coins, strict=True):
            cases += [pair.special, pair.control] if special_first else [pair.control, pair.special]
        readings = self._stopwatch.read(cases)
        self._distinct_times.update(reading.ns for reading in readings)
        return [
            TimedPair(pair, first, second, True) if coin else TimedPair(pair, second, first, False)
            for pair, coin, first, second in zip(
                pairs, coins, readings[::2], readings[1::2], strict=True
            )
        ]

    def _direction(self, differences: Sequence[float], error_rate: float) -> int:
        found = estimate(differences, error_rate)
        return found.direction(self._stopwatch.allowance) if found else 0

    def _result(
        self, secret_class: SecretClass, differences: Sequence[float], error_rate: float
    ) -> ClassResult:
        result = ClassResult(
            name=secret_class.name,
            description=secret_class.description,
            rare=isinstance(secret_class, ObservedSecret) and secret_class.rare,
            pairs=len(differences),
        )
        if found := estimate(differences, error_rate):
            result.difference_ns = found.median
            result.interval_ns = found.low, found.high
            result.visible_ns = self._visible(found)
        return result

    def _visible(self, found: Estimate) -> int:
        """A coarse clock makes most differences zero, which must not look like precision."""
        gaps = (later - earlier for earlier, later in pairwise(sorted(self._distinct_times)))
        tick = min(gaps, default=None)
        if tick is None:
            [only] = self._distinct_times
            raise CannotTimeError(f"every call took {only} ns, so the clock shows nothing")
        return round(max(found.visible, tick) + self._stopwatch.allowance)


def stopwatch_for(hello: Hello) -> type[Stopwatch]:
    return Stopwatch if hello.timing else RoundTripStopwatch


def time_suite(
    transport: Transport, hello: Hello, curve: Curve, op: str, settings: Settings
) -> SuiteResult:
    """A crash or a wrong answer makes this suite an error, and leaves the transport usable."""
    stopwatch = stopwatch_for(hello)(transport, curve, op, settings.clock)
    try:
        return Experiment(stopwatch, curve, op, settings).run()
    except CannotTimeError as error:
        reason = str(error)
    except TransportError as error:
        reason = plain(f"{error}. {transport.reset()}", 600).strip()
    return SuiteResult(curve=curve.name, op=op, verdict="error", error=reason)
