"""Which suites of a run are sampled, and what their samples show (docs/randomness.md)."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.protocol.messages import Message
from curveproof.conformance.report.model import Failure, SampleResult
from curveproof.conformance.run.plan import Plan, Suite, id_matches, suite_name
from curveproof.conformance.statistics.randomness import assessing
from curveproof.conformance.statistics.randomness.sample import Kind, Sample, Weakness
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.values import PRIVATE_KEY
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.samples import FOLDER, sample_cases
from curveproof.vectors.operations import find_operation
from curveproof.vectors.operations.declaration import RandomValue

MAX_FAILED_CALLS = 10  # that are reported; the others would say the same


class JudgedSample(NamedTuple):
    result: SampleResult
    weakness: Failure | None
    failed_calls: list[Answer]  # these are failures like any other case's


def names_sample(pattern: str, suite: Suite) -> bool:
    """Whether a case pattern asks for the suite's sample, which is only ever asked whole."""
    random_value = find_operation(*suite).random_value
    if not random_value:
        return False
    folder = f"{suite_name(suite)}/{FOLDER}"
    ids = [f"{folder}/{random_value.name}-{kind}" for kind in get_args(Kind)]
    return pattern.startswith(f"{folder}/") or any(id_matches(each, pattern) for each in ids)


def sample_for(plan: Plan, suite: Suite) -> list[Case]:
    """Empty if the run takes none of this suite."""
    curve, operation = suite[0], find_operation(*suite)
    if plan.vectors:
        return []
    if not operation.random_value or curve.order.bit_length() < assessing.MIN_BITS:
        return []
    if plan.cases and not any(names_sample(pattern, suite) for pattern in plan.cases):
        return []
    return sample_cases(curve, operation, plan.seed, plan.rules(), plan.samples)


def judge_sample(
    suite: Suite, seed: str, cases: Sequence[Case], results: Sequence[Message | None]
) -> JudgedSample:
    curve, op = suite
    random_value = find_operation(curve, op).random_value
    assert random_value
    answers = judge_suite(curve, op, cases, results)
    # A repeated value is for the statistics to describe.
    failed = [answer for answer in answers if answer.failed and not answer.repeats]
    usable = [a for a in answers if a.action == "accepted" and (a.repeats or not a.failed)]
    result = SampleResult(of=f"{random_value.name}s", asked=len(cases), used=len(usable))
    failure = None
    if len(usable) >= assessing.MIN_VALUES:
        sample = _sample_of(curve, random_value, usable)
        result.power = assessing.power(sample)
        if weakness := assessing.find_weakness(sample):
            result.weakness = f"{random_value.name}-{weakness.kind}"
            failure = _failure(suite, seed, result, sample, weakness)
    return JudgedSample(result, failure, failed[:MAX_FAILED_CALLS])


def _sample_of(curve: Curve, random_value: RandomValue, answers: Sequence[Answer]) -> Sample:
    values, keys, digests = [], [], []
    for answer in answers:
        inputs = {
            name: bytes.fromhex(t) for name, t in answer.case.inputs.items() if name != "hash"
        }
        values.append(random_value.read(curve, inputs, bytes.fromhex(str(answer.value))))
        if inputs:
            keys.append(PRIVATE_KEY.read(inputs["private"]))
            digests.append(leftmost_bits(curve, inputs["digest"]))
    limit, lowest_bit = random_value.limit(curve), random_value.lowest_bit(curve)
    return Sample(f"{random_value.name}s", values, limit, lowest_bit, keys, digests)


def _failure(
    suite: Suite, seed: str, result: SampleResult, sample: Sample, weakness: Weakness
) -> Failure:
    assert result.weakness
    shares = assessing.shares_of_ones(sample, weakness)
    return Failure(
        id=f"{suite_name(suite)}/{FOLDER}/{result.weakness}",
        result="valid",
        inputs={},
        curve=suite[0].name,
        op=suite[1],
        got={},
        diagnosis=f"{weakness.seen} {assessing.advice(sample, weakness)}",
        cause=result.weakness,
        confidence="likely",
        outcome="wrong-output",
        seed=seed,
        sample=result.model_copy(
            update={"shares_of_ones": shares, "lowest_bit": sample.lowest_bit}
        ),
    )
