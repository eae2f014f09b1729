"""What a file claims, in any format, and how that is checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from pydantic import BaseModel

from curveproof.engine.curves import Curve
from curveproof.vectors.cases import outcome
from curveproof.vectors.documents import PastLimitError
from curveproof.vectors.flags import Verdict
from curveproof.vectors.policies import DEFAULT_POLICY, Policy
from curveproof.vectors.trial import CASES_AT_ONCE, Inputs, Judge, Output, Trial, judge_all

MAX_CASES = 100_000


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
    also: list[bytes] | None = None
    policy: Policy = DEFAULT_POLICY
    ours: bool = False  # in an outside file, any verdict matches one that we judge acceptable
    excuse: str = ""  # if set, a case that we would call invalid is unsupported instead


Finding = Claim | Mismatch | Unsupported


def _compared(claim: Claim, trial: Trial) -> Iterator[Mismatch]:
    result, out, also = outcome(trial, claim.policy)
    if claim.result != result and (claim.ours or result != "acceptable"):
        yield Mismatch(id=claim.id, field="result", found=claim.result, expected=result)
    stated = claim.out.hex() if isinstance(claim.out, bytes) else claim.out
    computed = "invalid" not in (claim.result, result)
    if claim.field and stated != out and (computed or (claim.ours and claim.result == result)):
        yield Mismatch(id=claim.id, field=claim.field, found=stated, expected=out)
    if claim.also and not set(others := [other.hex() for other in claim.also]) <= set(also):
        yield Mismatch(id=claim.id, field="also", found=others, expected=also)


def _questionable(claims: list[Claim]) -> Iterator[tuple[Claim, Trial]]:
    """Judges claims of one curve and judge, and drops those that hold to the letter."""
    for start in range(0, len(claims), CASES_AT_ONCE):
        part = claims[start : start + CASES_AT_ONCE]
        trials = judge_all(part[0].curve, part[0].judge, [claim.inputs for claim in part])
        for claim, trial in zip(part, trials, strict=True):
            result = claim.policy.verdict(trial.flags)
            out = None if result == "invalid" else trial.out
            same = result == claim.result and (out == claim.out or not claim.field)
            if not same or claim.also or claim.excuse or trial.doubt:
                yield claim, trial


def check(findings: Iterable[Finding]) -> Validation:
    """Everything is read before anything is computed, so that a bad file is refused quickly."""
    mismatches, unsupported, checked = [], [], 0
    groups: dict[tuple[Curve, Judge], list[Claim]] = defaultdict(list)
    last_id = None
    for finding in findings:
        if isinstance(finding, Claim):
            groups[finding.curve, finding.judge].append(finding)
            if finding.ours or finding.id != last_id:
                checked, last_id = checked + 1, finding.id
        elif isinstance(finding, Mismatch):
            mismatches.append(finding)
        else:
            unsupported.append(finding)
        if checked + len(unsupported) > MAX_CASES:
            raise PastLimitError(f"the file has more than {MAX_CASES} cases, which is the limit")
    for claims in groups.values():
        for claim, trial in _questionable(claims):
            if reason := trial.doubt or (trial.out is None and claim.excuse):
                unsupported.append(Unsupported(id=claim.id, reason=reason))
                checked -= 1
            else:
                mismatches += _compared(claim, trial)
    ok = checked > 0 and not mismatches
    return Validation(ok=ok, checked=checked, mismatches=mismatches, unsupported=unsupported)
