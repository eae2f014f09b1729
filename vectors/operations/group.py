"""The raw operations of Weierstrass and Edwards curves."""

from collections.abc import Callable
from itertools import product

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.points import compress_point, encode_point, is_rfc_8032
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    has_encoding,
    raw_result,
    read_raw_point,
    read_scalar,
    top_bit_masked,
)
from curveproof.vectors.judging.requests import Request, add, double, mul, mul_base, mul_double, sub
from curveproof.vectors.operations import InputBuilder, Operation, has_group_law
from curveproof.vectors.operations.products import product_builders
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def judge_decode(judgement: Judgement, p: bytes) -> Steps[bytes]:
    return raw_result(
        judgement, (yield from read_raw_point(judgement, p, "coordinate-out-of-range"))
    )


def judge_compress(judgement: Judgement, p: bytes) -> Steps[bytes]:
    return compress_point(judgement.curve, (yield from read_raw_point(judgement, p)))


def judge_in_subgroup(judgement: Judgement, p: bytes) -> Steps[bool]:
    yield from read_raw_point(judgement, p)
    if judgement.flags & {"small-order", "mixed-order"}:
        raise RejectedError("not-in-subgroup")
    return True


def judge_add(judgement: Judgement, p: bytes, q: bytes) -> Steps[bytes]:
    first, second = (
        (yield from read_raw_point(judgement, p)),
        (yield from read_raw_point(judgement, q)),
    )
    judgement.note("equal-points", first == second)
    return raw_result(judgement, (yield add(first, second)))


def judge_sub(judgement: Judgement, p: bytes, q: bytes) -> Steps[bytes]:
    first, second = (
        (yield from read_raw_point(judgement, p)),
        (yield from read_raw_point(judgement, q)),
    )
    return raw_result(judgement, (yield sub(first, second)))


def judge_double(judgement: Judgement, p: bytes) -> Steps[bytes]:
    return raw_result(judgement, (yield double((yield from read_raw_point(judgement, p)))))


def _multiple(judgement: Judgement, times: Callable[..., Request], *given: bytes) -> Steps[bytes]:
    curve = judgement.curve
    scalars = [read_scalar(judgement, data) for data in given]
    out = raw_result(judgement, (yield times(*scalars)))
    readings = ([k] if (m := top_bit_masked(curve, k)) is None else [k, m] for k in scalars)
    for masked in list(product(*readings))[1:]:
        if has_encoding(curve, other := (yield times(*masked))):
            judgement.also.append(encode_point(curve, other))
    return out


def judge_mul(judgement: Judgement, k: bytes, p: bytes) -> Steps[bytes]:
    point = yield from read_raw_point(judgement, p)
    return (yield from _multiple(judgement, lambda scalar: mul(scalar, point), k))


def judge_mul_base(judgement: Judgement, k: bytes) -> Steps[bytes]:
    return (yield from _multiple(judgement, mul_base, k))


def judge_mul_double(judgement: Judgement, k: bytes, l: bytes, p: bytes) -> Steps[bytes]:
    point = yield from read_raw_point(judgement, p)
    return (yield from _multiple(judgement, lambda a, b: mul_double(a, b, point), k, l))


def build_point(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"p": ctx.p(probe)}


def build_checked_point(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """Without (0, 0), which these operations have no sum to tell from a point."""
    origin = probe.p == ctx.curve.infinity and probe.data is not None
    return None if origin else build_point(ctx, probe)


def build_half(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"p": ctx.encode(ctx.divide(probe.p or ctx.subgroup_point(), 2))}


def pair_builders(second: Callable[[SearchContext, Point], Point]) -> list[InputBuilder]:
    """`second` gives the q with which the operation adds a given point."""

    def other(ctx: SearchContext, point: Point | None) -> bytes:
        return ctx.encode(second(ctx, point or ctx.other_point()))

    def left(ctx: SearchContext, probe: Probe) -> Inputs:
        return {"p": ctx.p(probe), "q": other(ctx, probe.q)}

    def right(ctx: SearchContext, probe: Probe) -> Inputs:
        return {"p": ctx.encode(ctx.other_point()), "q": ctx.p(probe)}

    def result(ctx: SearchContext, probe: Probe) -> Inputs:
        q = ctx.other_point()
        return {"p": ctx.encode(ctx.run(sub(probe.p or q, q))), "q": other(ctx, q)}

    return [
        InputBuilder({Kind.RANDOM, Kind.PAIR, Kind.OPERANDS, Kind.POINT, Kind.ENCODING}, left),
        InputBuilder({Kind.POINT, Kind.ENCODING}, right, "as-q", "It is q."),
        InputBuilder({Kind.RESULT}, result),
    ]


def build_scalar(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"k": ctx.scalar_bytes(ctx.k(probe))}


def build_logarithm(ctx: SearchContext, probe: Probe) -> Inputs | None:
    return None if probe.log is None else {"k": ctx.scalar_bytes(probe.log)}


def _sum(ctx: SearchContext, k: int, l: int, p: bytes) -> Inputs:
    return {"k": ctx.scalar_bytes(k), "l": ctx.scalar_bytes(l), "p": p}


def build_sum(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum(ctx, ctx.k(probe), probe.l or 0, ctx.p(probe))


def build_both_scalars(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum(ctx, ctx.k(probe), ctx.k(probe), ctx.p(probe))


def build_second_term(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum(ctx, ctx.scalar(), ctx.k(probe), ctx.p(probe))


def build_terms(ctx: SearchContext, probe: Probe) -> Inputs | None:
    l = ctx.scalar()
    if probe.log is None or not probe.q or not ctx.in_subgroup(probe.q):
        return None
    return _sum(ctx, probe.log, l, ctx.encode(ctx.divide(probe.q, l)))


def build_total(ctx: SearchContext, probe: Probe) -> Inputs:
    # With l = 1/m, p is [m](result - [k]G): one double multiplication.
    k, m = ctx.scalar(), ctx.scalar()
    p = ctx.run(mul_double(-k * m % ctx.n, m, probe.p or ctx.subgroup_point()))
    return _sum(ctx, k, ctx.ratio(1, m), ctx.encode(p))


def can_compress(curve: Curve) -> bool:
    return has_group_law(curve) and curve.field.degree == 1 and not is_rfc_8032(curve)


def has_cofactor(curve: Curve) -> bool:
    return has_group_law(curve) and curve.cofactor > 1


POINTS = {Kind.RANDOM, Kind.POINT, Kind.ENCODING}
DOUBLE_BUILDERS = [InputBuilder(POINTS, build_point), InputBuilder({Kind.RESULT}, build_half)]
BASE_BUILDERS = [
    InputBuilder({Kind.RANDOM, Kind.SCALAR}, build_scalar),
    InputBuilder({Kind.RESULT}, build_logarithm),
]
SUM_BUILDERS = [
    InputBuilder({Kind.SUM}, build_sum),
    InputBuilder({Kind.SCALAR}, build_both_scalars, remark="It is both k and l."),
    InputBuilder({*POINTS, Kind.PRODUCT}, build_second_term),
    InputBuilder({Kind.PAIR}, build_terms, remark="The two are [k]G and [l]p."),
    InputBuilder({Kind.RESULT}, build_total),
]

OPERATIONS = [
    Operation(
        "decode",
        has_group_law,
        judge_decode,
        [InputBuilder({*POINTS, Kind.BAD_POINT}, build_point)],
    ),
    Operation(
        "compress", can_compress, judge_compress, [InputBuilder(POINTS, build_checked_point)]
    ),
    Operation(
        "in_subgroup", has_cofactor, judge_in_subgroup, [InputBuilder(POINTS, build_checked_point)]
    ),
    Operation("add", has_group_law, judge_add, pair_builders(lambda ctx, point: point)),
    Operation("sub", has_group_law, judge_sub, pair_builders(SearchContext.negate)),
    Operation("double", has_group_law, judge_double, DOUBLE_BUILDERS),
    Operation("mul", has_group_law, judge_mul, product_builders(("k", "p"), "point")),
    Operation("mul_base", has_group_law, judge_mul_base, BASE_BUILDERS),
    Operation("mul_double", has_group_law, judge_mul_double, SUM_BUILDERS),
]
