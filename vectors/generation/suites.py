"""Builds a suite: every family's probes, built for one operation and judged by it."""

from collections.abc import Iterable, Iterator
from functools import partial

from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError, NotFoundError
from curveproof.vectors.families import all_families
from curveproof.vectors.formats import find_format
from curveproof.vectors.formats.cases import case_from
from curveproof.vectors.formats.vector_file import VectorFile
from curveproof.vectors.generation.garbage_collector import collector_paused
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy
from curveproof.vectors.operations import (
    InputBuilder,
    Operation,
    check_operation_name,
    find_operation,
    operations_on,
)
from curveproof.vectors.release import RELEASE
from curveproof.vectors.search.context import SearchCache, SearchContext, search_cache_for
from curveproof.vectors.search.probes import Probe

MIN_ORDER_BITS = 16


def select_suites(curves: Iterable[Curve], ops: Iterable[str] = ()) -> list[tuple[Curve, str]]:
    """The pairs that exist, of these curves and these operations (all, if none is given)."""
    wanted = {check_operation_name(op) for op in ops}
    return [(c, op) for c in curves for op in operations_on(c) if op in wanted or not wanted]


def _build(builder: InputBuilder, probe: Probe, ctx: SearchContext) -> Inputs | None:
    return builder.build(ctx, probe)


def _built_inputs(cache: SearchCache, op: Operation) -> Iterator[tuple[str, str, Inputs]]:
    jobs, comments = [], []
    for family in all_families():
        builders = [builder for builder in op.builders if family.gives in builder.kinds]
        for probe in cache.once(family.label, family.probes) if builders else ():
            for builder in builders:
                name = "/".join(filter(None, (family.name, probe.name, builder.suffix)))
                jobs.append((name, partial(_build, builder, probe)))
                comments.append(f"{probe.comment} {builder.remark}".rstrip())
    for (name, _), comment, inputs in zip(jobs, comments, cache.batched(jobs), strict=True):
        if inputs:
            yield f"{cache.curve.name}/{op.name}/{name}", comment, inputs


@collector_paused()
def build_suite(
    curve: Curve, op: str, seed: str = "0", policy: Policy = DEFAULT_POLICY
) -> VectorFile:
    """Suites of one curve share work, so they are quickest built one after another."""
    if curve.order.bit_length() < MIN_ORDER_BITS:
        raise CurveproofError(
            f"{curve.name} is too small for vectors: its order has {curve.order.bit_length()} bits,"
            f" and the families need {MIN_ORDER_BITS}"
        )
    operation, cache = find_operation(curve, op), search_cache_for(curve, seed)
    built = list(_built_inputs(cache, operation))
    judgements = judge_all(
        curve, operation.judge, (inputs for _, _, inputs in built), cache.answers
    )
    tests = [
        case_from(*case, judgement, policy)
        for case, judgement in zip(built, judgements, strict=True)
        if not judgement.doubt
    ]
    used = sorted({flag for case in tests for flag in case.flags})
    return VectorFile(
        format=1,
        release=RELEASE,
        op=op,
        curve=curve.params,
        seed=seed,
        policy=policy.name,
        notes={flag: FLAGS[flag].meaning for flag in used},
        tests=tests,
    )


def render_suite(
    curve: Curve,
    op: str,
    seed: str = "0",
    format_name: str = "json",
    policy: Policy = DEFAULT_POLICY,
) -> bytes:
    """The bytes that both the command line and the service give."""
    chosen = find_format(format_name)
    if not chosen.holds(curve, find_operation(curve, op).name):
        raise NotFoundError(f"the {format_name} format has no place for {op} on {curve.name}")
    return chosen.render(curve, build_suite(curve, op, seed, policy))
