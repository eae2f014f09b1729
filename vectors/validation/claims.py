"""What a file claims, in any format, and how that is checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct
from pydantic import BaseModel

from curveproof.engine.arithmetic import THREADS
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.documents import PastLimitError
from curveproof.vectors.formats.cases import outcome
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import (
    Columns,
    Inputs,
    Judge,
    Judgement,
    Output,
    judge_columns,
)
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy

MAX_CASES = 100_000
BLOCK_SIZE = 512  # so that the cases being judged stay in the processor's cache


class Mismatch(BaseModel):
    id: str
    field: str
    found: Any
    expected: Any


class Unsupported(BaseModel):
    id: str
    reason: str


class Validation(BaseModel):
    """`ok` needs at least one case checked, and no mismatch."""

    ok: bool
    checked: int
    mismatches: list[Mismatch]
    unsupported: list[Unsupported]


class Claim(Struct):
    """That these inputs have this verdict and output. A case may make several."""

    id: str
    curve: Curve
    judge: Judge
    inputs: Inputs
    result: Verdict
    out: Output = None
    field: str = ""  # the file's name for `out`, if it states one
    policy: Policy = DEFAULT_POLICY
    excuse: str = ""  # if set, a case that we would call invalid is unsupported instead


class Terms(NamedTuple):
    """What the claims of a block have in common."""

    curve: Curve
    judge: Judge
    field: str
    policy: Policy
    excuse: str = ""
    ours: bool = False  # in an outside file, any verdict matches one that we judge acceptable


class Block(NamedTuple):
    """Claims as columns. An object for each would cost as much as judging it."""

    terms: Terms
    ids: Sequence[str]
    inputs: Columns
    results: Sequence[Verdict]
    outs: Sequence[Output]
    others: Sequence[list[bytes] | None]  # each one's `also`


Finding = Block | Claim | Mismatch | Unsupported


def _gathered(claims: Iterable[Claim]) -> Iterator[Block]:
    groups, terms_of = defaultdict(list), attrgetter("curve", "judge", "field", "policy", "excuse")
    for claim in claims:
        groups[terms_of(claim)].append(claim)
    for terms, group in groups.items():
        for start in range(0, len(group), BLOCK_SIZE):
            part = group[start : start + BLOCK_SIZE]
            ids, results, outs = zip(*map(attrgetter("id", "result", "out"), part), strict=True)
            inputs = {name: [claim.inputs[name] for claim in part] for name in part[0].inputs}
            yield Block(Terms(*terms), ids, inputs, results, outs, [None] * len(part))


def _compared(block: Block, index: int, trial: Judgement) -> Iterator[Mismatch | Unsupported]:
    terms, case_id = block.terms, block.ids[index]
    if reason := trial.doubt or (trial.out is None and terms.excuse):
        yield Unsupported(id=case_id, reason=reason)
        return
    result, out, also = outcome(trial, terms.policy)
    if (stated := block.results[index]) != result and (terms.ours or result != "acceptable"):
        yield Mismatch(id=case_id, field="result", found=stated, expected=result)
    found = given.hex() if isinstance(given := block.outs[index], bytes) else given
    computed = "invalid" not in (stated, result)
    if terms.field and found != out and (computed or (terms.ours and stated == result)):
        yield Mismatch(id=case_id, field=terms.field, found=found, expected=out)
    if not set(others := [other.hex() for other in block.others[index] or ()]) <= set(also):
        yield Mismatch(id=case_id, field="also", found=others, expected=also)


def _judged(block: Block) -> list[Mismatch | Unsupported]:
    curve, judge, field, policy, excuse, _ = block.terms
    trials = judge_columns(curve, judge, block.inputs)
    findings: list[Mismatch | Unsupported] = []
    rows = zip(trials, block.results, block.outs, block.others, strict=True)
    for index, (trial, result, out, also) in enumerate(rows):
        ours = policy.verdict(trial.flags) if trial.flags else "valid"
        differs = field and out != (None if ours == "invalid" else trial.out)
        if ours != result or differs or also or excuse or trial.doubt:
            findings += _compared(block, index, trial)
    return findings


def check(findings: Iterable[Finding]) -> Validation:
    """Everything is read before anything is computed, so that a bad file is refused quickly."""
    claims: list[Claim] = []
    blocks: list[Block] = []
    remarks: list[Mismatch | Unsupported] = []
    cases = 0
    for finding in findings:
        if isinstance(finding, Claim):
            cases += not claims or finding.id != claims[-1].id
            claims.append(finding)
        elif isinstance(finding, Block):
            cases += len(finding.ids)
            blocks.append(finding)
        else:
            cases += isinstance(finding, Unsupported)
            remarks.append(finding)
        if cases > MAX_CASES:
            raise PastLimitError(f"the file has more than {MAX_CASES} cases, which is the limit")
    # While the engine has one block, Python can have another.
    with ThreadPoolExecutor(THREADS) as pool:
        remarks += chain.from_iterable(pool.map(_judged, [*blocks, *_gathered(claims)]))
    mismatches = [remark for remark in remarks if isinstance(remark, Mismatch)]
    unsupported = [remark for remark in remarks if isinstance(remark, Unsupported)]
    checked = cases - len(unsupported)
    ok = checked > 0 and not mismatches
    return Validation(ok=ok, checked=checked, mismatches=mismatches, unsupported=unsupported)
