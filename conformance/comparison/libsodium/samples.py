"""The inputs of a comparison: the vectors, then random ones."""

from collections.abc import Iterator

from curveproof.conformance.comparison.libsodium.paths import EDWARDS
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.plan import Plan
from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.encodings.values import EDDSA_SIGNATURE, MESSAGE, POINT, ValueType
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.operations import find_operation
from curveproof.vectors.operations.eddsa import judge_public, judge_sign
from curveproof.vectors.search.randomness import Stream

Sample = tuple[str, Inputs]


def vector_samples(curve: Curve, op: str, seed: str, limit: int | None) -> list[Sample]:
    """With `limit`, one case for each set of flags, and an even spread of that many more."""
    [cases] = CaseSource(Plan(seed=seed)).cases([(curve, op)])
    if limit is not None:
        one_of_each_kind = {tuple(case.flags): case for case in cases}.values()
        spread = cases[:: 1 + len(cases) // limit]
        cases = list({case.id: case for case in [*one_of_each_kind, *spread]}.values())
    operation = find_operation(curve, op)
    return [(case.id, read_inputs(operation, case.inputs)) for case in cases]


def _point(rng: Stream, index: int) -> bytes:
    """A point of the subgroup, except that every fourth is any 32 bytes."""
    if index % 4 == 3:
        return rng.take(32)
    [point] = engine_for(EDWARDS).run("mul_base", k=[rng.below(EDWARDS.order)])
    return encode_point(EDWARDS, point)


def _signed(rng: Stream, index: int) -> Inputs:
    """A signed message. Every fourth has one bit of its signature flipped."""
    private, msg = rng.take(32), rng.take(rng.below(200))
    public = judge_all(EDWARDS, judge_public, [{"private": private}])[0].out
    sig = judge_all(EDWARDS, judge_sign, [{"private": private, "msg": msg}])[0].out
    assert isinstance(public, bytes) and isinstance(sig, bytes)
    bit = 1 << rng.below(512)
    if index % 4 == 3:
        sig = (int.from_bytes(sig) ^ bit).to_bytes(64)
    return {"public": public, "msg": msg, "sig": sig}


def random_samples(curve: Curve, op: str, seed: str, number: int) -> Iterator[Sample]:
    rng = Stream(seed, "libsodium", op)

    def value(value_type: ValueType, index: int) -> bytes:
        if value_type is POINT:
            return _point(rng, index)
        return rng.take(rng.below(200) if value_type is MESSAGE else 32)

    operation = find_operation(curve, op)
    for index in range(number):
        if operation.input_of(EDDSA_SIGNATURE):
            inputs = _signed(rng, index)
        else:
            inputs = {name: value(its, index) for name, its in operation.inputs.items()}
        yield f"{curve.name}/{op}/random/{index}", inputs
