"""The calls with which an operation's random values, its nonces or keys, are sampled."""

from collections.abc import Iterator
from itertools import islice, product, repeat

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import digest_of, usual_hash
from curveproof.vectors.encodings.values import PRIVATE_KEY
from curveproof.vectors.formats.cases import case_fields
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import GeneratedCase
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import Operation
from curveproof.vectors.search.randomness import Stream

FOLDER = "sample"  # in the ids, in place of a family's name
COMMENT = "One of many calls, for the statistics of random values."
MESSAGE_SIZE = 16
# In each hundred signatures; two more keys then sign the same two messages.
UNDER_ONE_KEY, OF_ONE_MESSAGE, WITH_BOTH_NEW = 50, 24, 22


def sample_cases(
    curve: Curve, operation: Operation, seed: str, policy: Policy, size: int
) -> list[Case]:
    """A smaller sample is the start of a larger one."""
    calls = _signing_calls(curve, Stream(seed, curve.name, FOLDER))
    all_inputs = list(islice(calls if operation.inputs else repeat({}), size))
    judgements = judge_all(curve, operation.judge, all_inputs)
    return [
        GeneratedCase(
            id=f"{curve.name}/{operation.name}/{FOLDER}/{number}",
            comment=COMMENT,
            **case_fields(operation, inputs, judgement, policy),
        )
        for number, (inputs, judgement) in enumerate(zip(all_inputs, judgements, strict=True))
    ]


def _signing_calls(curve: Curve, random: Stream) -> Iterator[Inputs]:
    """No two are the same, so a deterministic signer's nonces must all differ too."""
    hash_name = usual_hash(curve)

    def key() -> bytes:
        return PRIVATE_KEY.write(curve, 1 + random.below(curve.order - 1))

    def message() -> bytes:
        return random.take(MESSAGE_SIZE)

    one_key, one_message = key(), message()
    while True:
        pairs = [(one_key, message()) for _ in range(UNDER_ONE_KEY)]
        pairs += [(key(), one_message) for _ in range(OF_ONE_MESSAGE)]
        pairs += [(key(), message()) for _ in range(WITH_BOTH_NEW)]
        pairs += product([key(), key()], [message(), message()])
        for private, msg in pairs:
            digest = digest_of(hash_name, msg)
            yield {"private": private, "msg": msg, "hash": hash_name.encode(), "digest": digest}
