"""A block's cases with only what it takes to ask and judge them."""

from msgspec import Struct

from curveproof.vectors.formats.cases import outcome, write_inputs
from curveproof.vectors.generation.soak.blocks import Block
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.policies import Policy


class BriefCase(Struct, gc=False, array_like=True):
    """A `Case` would take five times as long to read."""

    id: str
    result: Verdict
    inputs: dict[str, str]
    out: str | bool | None
    also: list[str] | None = None


def brief_cases(block: Block, policy: Policy, undefined_flags: frozenset[str]) -> list[BriefCase]:
    """In the order of `Block.cases`, without those that have an undefined flag."""
    operation = block.operation
    cases = []
    for each in block.judged(policy):
        if undefined_flags.isdisjoint(each.judgement.flags):
            result, out, also = outcome(each.judgement, policy)
            inputs = write_inputs(operation, each.inputs)
            cases.append(BriefCase(each.id, result, inputs, out, also or None))
    return cases
