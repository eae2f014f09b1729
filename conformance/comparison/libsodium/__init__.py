"""Compares the engine's Curve25519 arithmetic with libsodium's."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from timeit import repeat

from pydantic import BaseModel

from curveproof.conformance.adapters.support.sodium import MissingFunctionError, Sodium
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
from curveproof.vectors.judging.judgement import Judgement
from curveproof.vectors.judging.policies import DEFAULT_POLICY
from curveproof.vectors.judging.routing import Route, judge_via
from curveproof.vectors.operations import find_operation

MAX_LISTED = 100
CHUNK = 2000
QUICK_VECTORS = 8
# RFC 7748 §5.2, after 1,000 iterations.
ITERATED = "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"
TOP_BIT = "top bit of the scalar ignored"


class Row(BaseModel):
    """One libsodium function against one of the engine's paths."""

    function: str
    path: str
    agreed: int = 0
    deliberate: int = 0
    disagreed: int = 0


class Disagreement(BaseModel):
    id: str
    function: str
    path: str
    inputs: dict[str, str] = {}
    engine: str
    libsodium: str


class Speed(BaseModel):
    function: str
    engine_us: float
    libsodium_us: float


class Comparison(BaseModel):
    ok: bool = False
    version: str
    compared: int = 0
    rows: list[Row] = []
    differences: dict[str, dict[str, int]] = {}  # deliberate ones: by reason, then function
    disagreements: list[Disagreement] = []  # the first few
    missing: list[str] = []  # functions that this build lacks
    speeds: list[Speed] = []

    def disagree(self, row: Row, case: str, ours: object, theirs: object, **inputs: bytes) -> None:
        row.disagreed += 1
        if row.disagreed <= 3 and len(self.disagreements) < MAX_LISTED:
            self.disagreements.append(
                Disagreement(
                    id=case,
                    function=row.function,
                    path=row.path,
                    inputs={name: value.hex() for name, value in inputs.items()},
                    engine=_shown(ours),
                    libsodium=_shown(theirs),
                )
            )


def _shown(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else "accepted" if value else "refused"


def _ours(judgement: Judgement) -> bytes | bool:
    return (DEFAULT_POLICY.verdict(judgement.flags) != "invalid" and judgement.out) or False


def _reason(pairing: Pairing, judgement: Judgement, theirs: bytes | bool) -> str | None:
    """Why libsodium differs here on purpose, if it does."""
    if theirs is not False:
        return TOP_BIT if theirs in judgement.also else None
    if encode_point(EDWARDS, EDWARDS.neutral) in judgement.also:
        return TOP_BIT
    return next((why for flag, why in pairing.deliberate.items() if flag in judgement.flags), None)


def _compare(result: Comparison, pairing: Pairing, samples: Iterable[Sample]) -> None:
    rows = [Row(function=pairing.function, path=path) for path in pairing.paths]
    remaining = iter(samples)
    while chunk := list(islice(remaining, CHUNK)):
        asked = []
        for case, given in chunk:
            inputs = {name: given[name] for name in pairing.inputs}
            with suppress(SkipError):
                asked.append((case, inputs, pairing.theirs(**inputs)))
        cases = [inputs for _, inputs, _ in asked]
        differing: dict[str, str] = {}
        for row in rows:
            judgements = judge_via(pairing.paths[row.path], pairing.curve, pairing.ours, cases)
            for (case, inputs, theirs), judgement in zip(asked, judgements, strict=True):
                if judgement.doubt:
                    continue
                if _ours(judgement) == theirs:
                    row.agreed += 1
                elif _ours(judgement) and (reason := _reason(pairing, judgement, theirs)):
                    row.deliberate += 1
                    differing[case] = reason
                else:
                    result.disagree(row, case, _ours(judgement), theirs, **inputs)
        for reason in differing.values():
            by_function = result.differences.setdefault(reason, {})
            by_function[pairing.function] = by_function.get(pairing.function, 0) + 1
    result.rows += rows


def _iterate(x25519: Callable[[bytes, bytes], object]) -> object:
    k, u = BASE_U, BASE_U
    for _ in range(1000):
        if not isinstance(out := x25519(k, u), bytes):
            return out
        k, u = out, k
    return k


def _by_path(route: Route, private: bytes, public: bytes) -> object:
    judge = find_operation(MONTGOMERY, "xdh").judge
    return judge_via(route, MONTGOMERY, judge, [{"private": private, "public": public}])[0].out


def _compare_iterated(result: Comparison, sodium: Sodium, paths: int | None) -> None:
    theirs = _iterate(partial(sodium.call, "crypto_scalarmult"))
    for path, route in islice(x25519_paths(fixed_base=False).items(), paths):
        result.rows.append(row := Row(function="crypto_scalarmult, iterated", path=path))
        if (ours := _iterate(partial(_by_path, route))) == theirs == bytes.fromhex(ITERATED):
            row.agreed += 1
        else:
            result.disagree(row, "RFC 7748, 1,000 iterations", ours, theirs)


def _speeds(sodium: Sodium) -> Iterable[Speed]:
    """Each is the best of a few single calls from Python."""
    k, base = EDWARDS.order // 3, encode_point(EDWARDS, EDWARDS.generator)
    scalar = k.to_bytes(32, "little")
    ladder, edwards = engine_for(MONTGOMERY).run, engine_for(EDWARDS).run
    races = {
        "crypto_scalarmult": (
            partial(ladder, "ladder", k=[8 * k], p=[MONTGOMERY.generator]),
            [BASE_U],
        ),
        "crypto_scalarmult_ed25519_noclamp": (
            partial(edwards, "mul", k=[k], p=[EDWARDS.generator]),
            [base],
        ),
        "crypto_scalarmult_ed25519_base_noclamp": (partial(edwards, "mul_base", k=[k]), []),
    }
    for function, (ours, points) in races.items():
        with suppress(MissingFunctionError):
            calls: list[Callable[[], object]] = [
                ours,
                partial(sodium.call, function, scalar, *points),
            ]
            first, second = (round(1e6 * min(repeat(c, number=1, repeat=50)), 1) for c in calls)
            yield Speed(function=function, engine_us=first, libsodium_us=second)


def compare_with_libsodium(
    randoms: int = 4, thorough: bool = False, library: Path | None = None, seed: str = "0"
) -> Comparison:
    """Unless `thorough`, takes a sample of the vectors and iterates only the default ladder."""
    sodium = Sodium(library)
    result = Comparison(version=sodium.version)
    for pairing in pairings(sodium):
        source = pairing.curve, pairing.op, seed
        vectors = vector_samples(*source, None if thorough else QUICK_VECTORS)
        try:
            _compare(result, pairing, chain(vectors, random_samples(*source, randoms)))
        except MissingFunctionError:
            result.missing.append(pairing.function)
    _compare_iterated(result, sodium, None if thorough else 1)
    result.speeds = list(_speeds(sodium))
    result.compared = sum(row.agreed + row.deliberate + row.disagreed for row in result.rows)
    result.ok = not result.disagreements
    return result
