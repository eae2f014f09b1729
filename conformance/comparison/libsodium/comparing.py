"""Gives the same inputs to libsodium and to each of the engine's paths, and compares."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from timeit import repeat
from typing import NamedTuple

from curveproof.conformance.adapters.support.sodium import MissingFunctionError, Sodium
from curveproof.conformance.comparison.libsodium.model import Comparison, Disagreement, Row, Speed
from curveproof.conformance.comparison.libsodium.pairings import BASE_U, Pairing, pairings
from curveproof.conformance.comparison.libsodium.paths import EDWARDS, MONTGOMERY, x25519_paths
from curveproof.conformance.comparison.libsodium.samples import (
    Sample,
    random_samples,
    vector_samples,
)
from curveproof.conformance.stdio import SkipError
from curveproof.engine.arithmetic import engine_for
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.judging.judgement import Inputs, Judgement
from curveproof.vectors.judging.policies import DEFAULT_POLICY
from curveproof.vectors.judging.routing import Route, judge_via
from curveproof.vectors.operations import find_operation

MAX_LISTED = 100
MAX_LISTED_IN_A_ROW = 3
CHUNK = 2000  # samples in memory at once
QUICK_VECTORS = 8
# RFC 7748 §5.2, after 1,000 iterations.
ITERATED = "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"
TOP_BIT = "top bit of the scalar ignored"


class TheirAnswer(NamedTuple):
    case_id: str
    inputs: Inputs
    output: bytes | bool  # False for a refusal


def compare_with_libsodium(
    randoms: int = 4, thorough: bool = False, library: Path | None = None, seed: str = "0"
) -> Comparison:
    """Unless `thorough`, takes a sample of the vectors and iterates only the default ladder."""
    sodium = Sodium(library)
    result = Comparison(version=sodium.version)
    for pairing in pairings(sodium):
        limit = None if thorough else QUICK_VECTORS
        samples = chain(
            vector_samples(pairing.curve, pairing.op, seed, limit),
            random_samples(pairing.curve, pairing.op, seed, randoms),
        )
        try:
            _compare(result, pairing, samples)
        except MissingFunctionError:
            result.missing.append(pairing.function)
    _compare_iterated(result, sodium, None if thorough else 1)
    result.speeds = list(_speeds(sodium))
    result.compared = sum(row.agreed + row.deliberate + row.disagreed for row in result.rows)
    result.ok = not result.disagreements
    return result


def _compare(result: Comparison, pairing: Pairing, samples: Iterator[Sample]) -> None:
    rows = [Row(function=pairing.function, path=path) for path in pairing.paths]
    while chunk := list(islice(samples, CHUNK)):
        answers = _ask_libsodium(pairing, chunk)
        reasons: dict[str, str] = {}  # by case, so that each counts once however many paths it took
        for row in rows:
            reasons |= _compare_path(result, pairing, row, answers)
        for reason in reasons.values():
            by_function = result.differences.setdefault(reason, {})
            by_function[pairing.function] = by_function.get(pairing.function, 0) + 1
    result.rows += rows


def _ask_libsodium(pairing: Pairing, samples: list[Sample]) -> list[TheirAnswer]:
    """Leaves out the samples that do not fit its buffers."""
    answers = []
    for case_id, all_inputs in samples:
        inputs = {name: all_inputs[name] for name in pairing.inputs}
        with suppress(SkipError):
            answers.append(TheirAnswer(case_id, inputs, pairing.theirs(**inputs)))
    return answers


def _compare_path(
    result: Comparison, pairing: Pairing, row: Row, answers: list[TheirAnswer]
) -> dict[str, str]:
    """Counts into `row`. Returns the reason for each deliberate difference, by case."""
    cases = [answer.inputs for answer in answers]
    judgements = judge_via(pairing.paths[row.path], pairing.curve, pairing.ours, cases)
    reasons = {}
    for (case_id, inputs, theirs), judgement in zip(answers, judgements, strict=True):
        if judgement.doubt:
            continue  # the case is outside this path's domain
        ours = _our_output(judgement)
        if ours == theirs:
            row.agreed += 1
        elif ours and (reason := _deliberate_reason(pairing, judgement, theirs)):
            row.deliberate += 1
            reasons[case_id] = reason
        else:
            _note_disagreement(result, row, case_id, ours, theirs, inputs)
    return reasons


def _our_output(judgement: Judgement) -> bytes | bool:
    """False for a refusal, as libsodium's side gives."""
    if DEFAULT_POLICY.verdict(judgement.flags) == "invalid":
        return False
    return judgement.out or False


def _deliberate_reason(pairing: Pairing, judgement: Judgement, theirs: bytes | bool) -> str | None:
    """Why libsodium differs here on purpose, if it does."""
    # `also` holds what comes out when the scalar's top bit is ignored.
    if theirs is not False:
        return TOP_BIT if theirs in judgement.also else None
    if encode_point(EDWARDS, EDWARDS.neutral) in judgement.also:
        return TOP_BIT  # and then it refuses the neutral result
    for flag, reason in pairing.deliberate.items():
        if flag in judgement.flags:
            return reason
    return None


def _note_disagreement(
    result: Comparison, row: Row, case_id: str, ours: object, theirs: object, inputs: Inputs
) -> None:
    row.disagreed += 1
    if row.disagreed > MAX_LISTED_IN_A_ROW or len(result.disagreements) >= MAX_LISTED:
        return
    disagreement = Disagreement(
        id=case_id,
        function=row.function,
        path=row.path,
        inputs={name: value.hex() for name, value in inputs.items()},
        engine=_shown(ours),
        libsodium=_shown(theirs),
    )
    result.disagreements.append(disagreement)


def _shown(output: object) -> str:
    if isinstance(output, bytes):
        return output.hex()
    return "accepted" if output else "refused"


def _compare_iterated(result: Comparison, sodium: Sodium, max_paths: int | None) -> None:
    theirs = _iterate(partial(sodium.call, "crypto_scalarmult"))
    for path, route in islice(x25519_paths(fixed_base=False).items(), max_paths):
        row = Row(function="crypto_scalarmult, iterated", path=path)
        result.rows.append(row)
        ours = _iterate(partial(_x25519_by, route))
        if ours == theirs == bytes.fromhex(ITERATED):
            row.agreed += 1
        else:
            _note_disagreement(result, row, "RFC 7748, 1,000 iterations", ours, theirs, {})


def _iterate(x25519: Callable[[bytes, bytes], object]) -> object:
    """RFC 7748 §5.2: each output is the next scalar, and the old scalar the next point."""
    k, u = BASE_U, BASE_U
    for _ in range(1000):
        out = x25519(k, u)
        if not isinstance(out, bytes):
            return out
        k, u = out, k
    return k


def _x25519_by(route: Route, private: bytes, public: bytes) -> object:
    judge = find_operation(MONTGOMERY, "xdh").judge
    [judgement] = judge_via(route, MONTGOMERY, judge, [{"private": private, "public": public}])
    return judgement.out


def _speeds(sodium: Sodium) -> Iterator[Speed]:
    k = EDWARDS.order // 3  # any scalar of full length
    scalar = k.to_bytes(32, "little")
    base = encode_point(EDWARDS, EDWARDS.generator)
    ladder = partial(engine_for(MONTGOMERY).run, "ladder", k=[8 * k], p=[MONTGOMERY.generator])
    mul = partial(engine_for(EDWARDS).run, "mul", k=[k], p=[EDWARDS.generator])
    mul_base = partial(engine_for(EDWARDS).run, "mul_base", k=[k])
    for function, arguments, ours in [
        ("crypto_scalarmult", [scalar, BASE_U], ladder),
        ("crypto_scalarmult_ed25519_noclamp", [scalar, base], mul),
        ("crypto_scalarmult_ed25519_base_noclamp", [scalar], mul_base),
    ]:
        with suppress(MissingFunctionError):
            yield Speed(
                function=function,
                engine_us=_best_microseconds(ours),
                libsodium_us=_best_microseconds(partial(sodium.call, function, *arguments)),
            )


def _best_microseconds(call: Callable[[], object]) -> float:
    """The best of a few single calls from Python."""
    return round(1e6 * min(repeat(call, number=1, repeat=50)), 1)
