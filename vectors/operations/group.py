"""The raw group operations of Weierstrass and Edwards curves, which take any point of the curve."""

from collections.abc import Callable
from itertools import product

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.points import (
    compress_point,
    encode_point,
    has_encoding,
)
from curveproof.vectors.encodings.values import (
    COMPRESSED_POINT,
    POINT,
    SCALAR,
    TRUE,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    raw_result,
    read_raw_point,
    read_scalar,
    top_bit_masked,
)
from curveproof.vectors.judging.requests import (
    Request,
    add,
    decode,
    double,
    mul,
    mul_base,
    mul_double,
    sub,
)
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import (
    InputBuilder,
    Operation,
)
from curveproof.vectors.operations.products import (
    product_builders,
)
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def _read_only_point(
    judgement: Judgement, data: bytes, out_of_range: str = "non-canonical"
) -> Steps[Point]:
    """Reads the input of an operation whose main work is to decode it."""
    point = yield from read_raw_point(judgement, data, out_of_range)
    judgement.as_main_step(decode(point))
    return point


def judge_decode(judgement: Judgement, p: bytes) -> Steps[bytes]:
    point = yield from _read_only_point(judgement, p, "coordinate-out-of-range")
    return raw_result(judgement, point)


def judge_compress(judgement: Judgement, p: bytes) -> Steps[bytes]:
    point = yield from _read_only_point(judgement, p)
    judgement.note("infinity-result", point == judgement.curve.neutral)
    return compress_point(judgement.curve, point)


def judge_in_subgroup(judgement: Judgement, p: bytes) -> Steps[bool]:
    yield from _read_only_point(judgement, p)
    if judgement.flags & {"small-order", "mixed-order"}:
        raise RejectedError("not-in-subgroup")
    return True


def judge_add(judgement: Judgement, p: bytes, q: bytes) -> Steps[bytes]:
    left = yield from read_raw_point(judgement, p)
    right = yield from read_raw_point(judgement, q)
    judgement.note("equal-points", left == right)
    result = yield judgement.as_main_step(add(left, right))
    return raw_result(judgement, result)


def judge_sub(judgement: Judgement, p: bytes, q: bytes) -> Steps[bytes]:
    left = yield from read_raw_point(judgement, p)
    right = yield from read_raw_point(judgement, q)
    minus_right = yield sub(judgement.curve.neutral, right)
    judgement.note("equal-points", left == minus_right)
    result = yield judgement.as_main_step(sub(left, right))
    return raw_result(judgement, result)


def judge_double(judgement: Judgement, p: bytes) -> Steps[bytes]:
    point = yield from read_raw_point(judgement, p)
    result = yield judgement.as_main_step(double(point))
    return raw_result(judgement, result)


def _masked_variants(curve: Curve, scalars: list[int]) -> list[tuple[int, ...]]:
    """The other ways to read the scalars: with the spare top bit of one or more of them masked."""
    readings = []
    for k in scalars:
        masked = top_bit_masked(curve, k)
        readings.append([k] if masked is None else [k, masked])
    _as_given, *variants = product(*readings)
    return variants


def _multiple(
    judgement: Judgement, multiply: Callable[..., Request], *encoded_scalars: bytes
) -> Steps[bytes]:
    """The output of a multiplication. `multiply` takes the scalars and gives its request."""
    curve = judgement.curve
    scalars = [read_scalar(judgement, data) for data in encoded_scalars]
    result = yield judgement.as_main_step(multiply(*scalars))
    out = raw_result(judgement, result)
    for variant in _masked_variants(curve, scalars):
        other = yield multiply(*variant)
        if has_encoding(curve, other):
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


# The inputs of operations on one point.

POINT_KINDS = {Kind.RANDOM, Kind.POINT, Kind.ENCODING}


def _from_point(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"p": ctx.p(probe)}


def _from_point_but_origin(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """Leaves out (0, 0) for infinity: with no sum, nothing shows how a library understood it."""
    is_origin = probe.p == ctx.curve.infinity and probe.data is not None
    return None if is_origin else _from_point(ctx, probe)


def _from_double(ctx: SearchContext, probe: Probe) -> Inputs:
    half = ctx.divide(probe.p or ctx.subgroup_point(), 2)
    return {"p": ctx.encode(half)}


# The inputs of `add` and `sub`.


def _pair_builders(subtracts: bool) -> list[InputBuilder]:
    """A probe names the points to be added, so `sub` gets the negative of the second."""

    def q_that_adds(ctx: SearchContext, point: Point) -> bytes:
        return ctx.encode(ctx.negate(point) if subtracts else point)

    def from_operands(ctx: SearchContext, probe: Probe) -> Inputs:
        return {"p": ctx.p(probe), "q": q_that_adds(ctx, probe.q or ctx.other_point())}

    def from_q(ctx: SearchContext, probe: Probe) -> Inputs:
        return {"p": ctx.encode(ctx.other_point()), "q": ctx.p(probe)}

    def from_result(ctx: SearchContext, probe: Probe) -> Inputs:
        added = ctx.other_point()
        p = ctx.run(sub(probe.p or added, added))
        return {"p": ctx.encode(p), "q": q_that_adds(ctx, added)}

    which = "The two points are p and -q." if subtracts else ""
    return [
        InputBuilder(POINT_KINDS, from_operands),
        InputBuilder({Kind.PAIR, Kind.OPERANDS}, from_operands, remark=which),
        InputBuilder({Kind.POINT, Kind.ENCODING}, from_q, "as-q", "The point is given as q."),
        InputBuilder({Kind.RESULT}, from_result),
    ]


# The inputs of `mul_base`.


def _from_scalar(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"k": SCALAR.write(ctx.curve, ctx.k(probe))}


def _from_logarithm(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if probe.log is None:
        return None
    return {"k": SCALAR.write(ctx.curve, probe.log)}


# The inputs of `mul_double`.


def _sum_inputs(ctx: SearchContext, k: int, l: int, p: bytes) -> Inputs:
    return {"k": SCALAR.write(ctx.curve, k), "l": SCALAR.write(ctx.curve, l), "p": p}


def _from_sum(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum_inputs(ctx, ctx.k(probe), probe.l or 0, ctx.p(probe))


def _from_both_scalars(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum_inputs(ctx, ctx.k(probe), ctx.k(probe), ctx.p(probe))


def _from_leading_term(ctx: SearchContext, probe: Probe) -> Inputs:
    """G's scalar is short, so the first doublings of a shared loop are of the point alone."""
    short = 1 + ctx.rng.bits(ctx.n.bit_length() // 2)
    return _sum_inputs(ctx, short, ctx.k(probe), ctx.p(probe))


def _from_second_term(ctx: SearchContext, probe: Probe) -> Inputs:
    return _sum_inputs(ctx, ctx.scalar(), ctx.k(probe), ctx.p(probe))


def _from_terms(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """The probe's two points become [k]G and [l]p."""
    l = ctx.scalar()
    if probe.log is None or not probe.q or not ctx.in_subgroup(probe.q):
        return None
    return _sum_inputs(ctx, probe.log, l, ctx.encode(ctx.divide(probe.q, l)))


def _from_total(ctx: SearchContext, probe: Probe) -> Inputs:
    """The probe's point becomes the result."""
    k, m = ctx.scalar(), ctx.scalar()
    result = probe.p or ctx.subgroup_point()
    # With l = 1/m, p is [m](result - [k]G), which is one double multiplication.
    p = ctx.run(mul_double(-k * m % ctx.n, m, result))
    return _sum_inputs(ctx, k, ctx.ratio(1, m), ctx.encode(p))


OPERATIONS = [
    Operation(
        name="decode",
        summary="The point, checked and written again (SEC 1 §2.3.4).",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"p": POINT},
        output=POINT,
        judge=judge_decode,
        builders=[InputBuilder(POINT_KINDS | {Kind.BAD_POINT}, _from_point)],
    ),
    Operation(
        name="compress",
        summary="The point, compressed (SEC 1 §2.3.3).",
        curves=curve_sets.WITH_COMPRESSION,
        inputs={"p": POINT},
        output=COMPRESSED_POINT,
        judge=judge_compress,
        builders=[InputBuilder(POINT_KINDS, _from_point_but_origin)],
    ),
    Operation(
        name="in_subgroup",
        summary="Whether [n]p is the neutral element.",
        curves=curve_sets.WITH_COFACTOR,
        inputs={"p": POINT},
        output=TRUE,
        judge=judge_in_subgroup,
        builders=[InputBuilder(POINT_KINDS, _from_point_but_origin)],
    ),
    Operation(
        name="add",
        summary="p + q.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"p": POINT, "q": POINT},
        output=POINT,
        judge=judge_add,
        builders=_pair_builders(subtracts=False),
    ),
    Operation(
        name="sub",
        summary="p − q.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"p": POINT, "q": POINT},
        output=POINT,
        judge=judge_sub,
        builders=_pair_builders(subtracts=True),
    ),
    Operation(
        name="double",
        summary="[2]p.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"p": POINT},
        output=POINT,
        judge=judge_double,
        builders=[
            InputBuilder(POINT_KINDS | {Kind.TO_DOUBLE, Kind.TO_TABULATE}, _from_point),
            InputBuilder({Kind.RESULT}, _from_double),
        ],
    ),
    Operation(
        name="mul",
        summary="[k]p.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"k": SCALAR, "p": POINT},
        output=POINT,
        judge=judge_mul,
        may_assume_subgroup=True,
        secrets=("k",),
        builders=product_builders("k", "p", POINT),
    ),
    Operation(
        name="mul_base",
        summary="[k]G.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"k": SCALAR},
        output=POINT,
        judge=judge_mul_base,
        secrets=("k",),
        builders=[
            InputBuilder({Kind.RANDOM, Kind.SCALAR}, _from_scalar),
            InputBuilder({Kind.RESULT}, _from_logarithm),
        ],
    ),
    Operation(
        name="mul_double",
        summary="[k]G + [l]p.",
        curves=curve_sets.WITH_GROUP_LAW,
        inputs={"k": SCALAR, "l": SCALAR, "p": POINT},
        output=POINT,
        judge=judge_mul_double,
        may_assume_subgroup=True,
        builders=[
            InputBuilder({Kind.SUM}, _from_sum),
            InputBuilder({Kind.SCALAR}, _from_both_scalars, remark="The scalar is both k and l."),
            InputBuilder(POINT_KINDS, _from_second_term),
            InputBuilder({Kind.TO_DOUBLE}, _from_leading_term),
            InputBuilder(
                {Kind.PRODUCT, Kind.TO_TABULATE}, _from_second_term, remark="The scalar is l."
            ),
            InputBuilder({Kind.PAIR}, _from_terms, remark="The two points are [k]G and [l]p."),
            InputBuilder({Kind.RESULT}, _from_total),
        ],
    ),
]
