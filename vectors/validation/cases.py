"""Judges the cases that were read, and compares each judgement with what the file claims."""

from collections.abc import Iterator

from curveproof.vectors.formats.cases import outcome
from curveproof.vectors.formats.claims import (
    Batch,
    Block,
    Details,
    Finding,
    Mismatch,
    Note,
    Unsupported,
    shortened,
)
from curveproof.vectors.judging.judgement import Judgement, Output, judge_columns
from curveproof.vectors.validation.generators import as_in_miracl, miracl_explanation

MAX_SHOWN_ITEMS = 8

# A field's name, what the file says, and what it should say.
Difference = tuple[str, object, object]


def _as_text(out: Output) -> str | bool | None:
    return out.hex() if isinstance(out, bytes) else out


def _shown(items: list[str]) -> list[str]:
    more = ["..."] if len(items) > MAX_SHOWN_ITEMS else []
    return [*map(shortened, items[:MAX_SHOWN_ITEMS]), *more]


def _outside_differences(block: Block, index: int, judgement: Judgement) -> Iterator[Difference]:
    """Other projects draw their own line, so `acceptable`, on either side, matches anything."""
    result, out, _ = outcome(judgement, block.terms.policy)
    stated_result, stated_out = block.results[index], _as_text(block.outs[index])
    if result != stated_result and "acceptable" not in (stated_result, result):
        yield "result", stated_result, result
    has_output = block.terms.output_name and "invalid" not in (stated_result, result)
    if has_output and stated_out != out:
        yield block.terms.output_name, stated_out, out


def _own_differences(
    block: Block, index: int, details: Details, judgement: Judgement
) -> Iterator[Difference]:
    """What merely follows from a wrong verdict, such as a missing `out`, is not named again."""
    result, out, also = outcome(judgement, block.terms.policy)
    stated_result, stated_out = block.results[index], _as_text(block.outs[index])
    same_result = stated_result == result
    if not same_result:
        yield "result", stated_result, result
    if stated_out != out and (same_result or "invalid" not in (stated_result, result)):
        yield "out", stated_out, out
    stated_also = [other.hex() for other in details.also]
    has_extra = not set(stated_also) <= set(also)
    if has_extra or (same_result and set(stated_also) != set(also)):
        yield "also", _shown(stated_also), also
    if set(details.flags) != judgement.flags:
        yield "flags", _shown(list(details.flags)), sorted(judgement.flags)


def _is_plainly_right(block: Block, index: int, judgement: Judgement) -> bool:
    """A shortcut for most cases of a correct file, which spares turning their values into text."""
    if judgement.doubt or judgement.also or judgement.equally_right:
        return False
    if block.details:
        details = block.details[index]
        if details.also or set(details.flags) != judgement.flags:
            return False
    result = block.terms.policy.verdict(judgement.flags) if judgement.flags else "valid"
    has_output = block.terms.output_name and result != "invalid"
    out = judgement.out if has_output else None
    return block.results[index] == result and block.outs[index] == out


def _differences(block: Block, index: int, judgement: Judgement) -> Iterator[Difference]:
    if block.details:
        return _own_differences(block, index, block.details[index], judgement)
    return _outside_differences(block, index, judgement)


def _is_right_for_miracl(block: Block, index: int) -> bool:
    curve = as_in_miracl(block.terms.curve)
    if not curve:
        return False
    inputs = {name: [column[index]] for name, column in block.inputs.items()}
    [judgement] = judge_columns(curve, block.terms.judge, inputs, 1)
    return not any(_differences(block, index, judgement))


def _findings(block: Block, index: int, judgement: Judgement) -> Iterator[Finding]:
    case_id = block.ids[index]
    if judgement.doubt:
        yield Unsupported(id=case_id, reason=judgement.doubt)
        return
    differences = list(_differences(block, index, judgement))
    for field, found, expected in differences:
        yield Mismatch(id=case_id, field=field, found=found, expected=expected)
    if differences and _is_right_for_miracl(block, index):
        yield Note(id=case_id, text=miracl_explanation(block.terms.curve))
    verdict = block.terms.policy.verdict(judgement.flags)
    if not block.details and block.results[index] == "acceptable" != verdict:
        yield Note(id=case_id, text=f"acceptable in the file, and {verdict} to us")


def judge_batch(batch: Batch) -> list[Finding]:
    findings = list(batch.findings)
    for block in batch.blocks:
        terms = block.terms
        judgements = judge_columns(terms.curve, terms.judge, block.inputs, len(block.ids))
        for index, judgement in enumerate(judgements):
            if terms.optional_flags and block.details:
                judgement.flags -= terms.optional_flags.difference(block.details[index].flags)
            if not _is_plainly_right(block, index, judgement):
                findings += _findings(block, index, judgement)
    return findings
