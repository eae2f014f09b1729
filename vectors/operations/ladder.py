"""x([k]P) from x alone, and CHS's x([k]P + [l]ψ(P))."""

from collections.abc import Callable

from curveproof.engine.curves import Curve, Model
from curveproof.engine.endomorphisms import decompose_chs
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    is_on_twist,
    order_of,
    order_on_x_line,
    read_scalar,
    read_x,
    top_bit_masked,
)
from curveproof.vectors.judging.requests import Request, ladder, ladder2
from curveproof.vectors.judging.twists import has_weak_twist
from curveproof.vectors.operations import InputBuilder, Operation, is_chs, is_prime_weierstrass
from curveproof.vectors.operations.products import product_builders
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

HALF_SIZE = 16


def _on_x_line(judgement: Judgement, x: bytes, times: Callable[[bytes], Request]) -> Steps[bytes]:
    point = read_x(judgement, x)
    order = yield from order_on_x_line(judgement, point)
    judgement.note(f"{order}-order", order != "prime")
    result = yield times(point)
    judgement.note("infinity-result", result == judgement.curve.infinity)
    return judgement.curve.x_bytes(result)


def judge_montgomery(judgement: Judgement, k: bytes, x: bytes) -> Steps[bytes]:
    scalar = read_scalar(judgement, k)
    out = yield from _on_x_line(judgement, x, lambda point: ladder(scalar, point))
    if (masked := top_bit_masked(judgement.curve, scalar)) is not None:
        judgement.also.append(judgement.curve.x_bytes((yield ladder(masked, read_x(judgement, x)))))
    return out


def judge_weierstrass(judgement: Judgement, k: bytes, x: bytes) -> Steps[bytes]:
    curve = judgement.curve
    scalar, point = read_scalar(judgement, k), read_x(judgement, x)
    if (yield from is_on_twist(point)):
        judgement.note("weak-twist" if (weak := has_weak_twist(curve)) else "safe-twist")
        if weak is None:
            judgement.doubt = "x is on the twist, whose order has not been factored"
    else:
        order = yield from order_of(curve, point, x_only=True)
        judgement.note(f"{order}-order", order != "prime")
    result = yield ladder(scalar, point)
    if result == curve.infinity:
        raise RejectedError("no-encoding")
    masked = top_bit_masked(curve, scalar)
    if masked is not None and (other := (yield ladder(masked, point))) != curve.infinity:
        judgement.also.append(curve.x_bytes(other))
    return curve.x_bytes(result)


def judge_ladder2(judgement: Judgement, k: bytes, l: bytes, x: bytes) -> Steps[bytes]:
    if any(len(half) != HALF_SIZE or half[0] < 0x80 for half in (k, l)):
        raise RejectedError("malformed")
    a, b = int.from_bytes(k), int.from_bytes(l)
    return (yield from _on_x_line(judgement, x, lambda point: ladder2(a, b, point)))


def _halves(k: int, l: int, x: bytes) -> Inputs:
    return {"k": k.to_bytes(HALF_SIZE), "l": l.to_bytes(HALF_SIZE), "x": x}


def decomposed(builder: InputBuilder) -> InputBuilder:
    def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
        whole = builder.build(ctx, probe)
        return whole and _halves(*decompose_chs(ctx.curve, int.from_bytes(whole["k"])), whole["x"])

    return builder._replace(build=build)


def build_halves(ctx: SearchContext, probe: Probe) -> Inputs:
    return _halves(
        probe.k or 0, probe.l or 0, probe.data or ctx.curve.x_bytes(ctx.subgroup_point())
    )


def is_montgomery(curve: Curve) -> bool:
    return curve.model is Model.MONTGOMERY


BUILDERS = product_builders(("k", "x"), "x")

OPERATIONS = [
    Operation("ladder", is_montgomery, judge_montgomery, BUILDERS),
    Operation("ladder", is_prime_weierstrass, judge_weierstrass, BUILDERS),
    Operation(
        "ladder2",
        is_chs,
        judge_ladder2,
        [*map(decomposed, BUILDERS), InputBuilder({Kind.HALVES}, build_halves)],
    ),
]
