"""Diffie–Hellman as SEC 1, BCLN and CHS define it."""

from collections.abc import Callable

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.endomorphisms import decompose_chs
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    order_of,
    order_on_x_line,
    read_private_key,
    read_weierstrass_key,
    read_x,
    top_bit_masked,
)
from curveproof.vectors.judging.points import read_point
from curveproof.vectors.judging.requests import Request, ladder, ladder2, mul
from curveproof.vectors.operations import InputBuilder, Operation, is_chs
from curveproof.vectors.operations.products import product_builders
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

Times = Callable[[int, Point], Request]


def _secret(judgement: Judgement, private: bytes, key: Steps[Point], times: Times) -> Steps[bytes]:
    curve, point = judgement.curve, (yield from key)
    k = read_private_key(judgement, private)
    shared = yield times(k, point)
    if shared == curve.neutral:
        raise RejectedError("neutral-secret")
    masked = top_bit_masked(curve, k) if k > curve.order else None
    if masked is not None and (other := (yield times(masked, point))) != curve.neutral:
        judgement.also.append(curve.x_bytes(other))
    if shared[1] == 0:
        judgement.note("leading-zero")
    return curve.x_bytes(shared)


def judge_weierstrass(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    return _secret(
        judgement, private, read_weierstrass_key(judgement, public, "key-outside-subgroup"), mul
    )


def _parsed_key(judgement: Judgement, public: bytes) -> bytes:
    try:
        info = der.read_public_key(public)
    except ValueError:
        raise RejectedError("malformed") from None
    judgement.note("ber-key", info.write() != public)
    if info.is_explicit:
        judgement.doubt = "the key has explicit curve parameters"
    if info != der.named_key(judgement.curve.oid or "", info.key):
        raise RejectedError("wrong-curve")
    return info.key


def judge_spki(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    key = der.plain_key(public, judgement.curve.oid or "", len(judgement.curve.generator))
    return (yield from judge_weierstrass(judgement, private, key or _parsed_key(judgement, public)))


def _check_order(judgement: Judgement, order: str) -> None:
    if order == "small":
        raise RejectedError("small-order-key")
    judgement.note("mixed-order", order == "mixed")


def clear_cofactor(curve: Curve, k: int) -> int:
    """BCLN §4.2."""
    return curve.cofactor * k


def _edwards_key(judgement: Judgement, public: bytes) -> Steps[Point]:
    point = yield from read_point(judgement, public, "coordinate-out-of-range")
    _check_order(judgement, (yield from order_of(judgement.curve, point)))
    return point


def judge_edwards(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    key = _edwards_key(judgement, public)
    return _secret(judgement, private, key, lambda k, p: mul(clear_cofactor(judgement.curve, k), p))


def fix_length(curve: Curve, k: int) -> int:
    """BCLN §4.3."""
    return 4 * (3 * curve.order + k)


def _x_line_key(judgement: Judgement, public: bytes) -> Steps[Point]:
    point = read_x(judgement, public)
    _check_order(judgement, (yield from order_on_x_line(judgement, point)))
    return point


def judge_x_line(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    curve = judgement.curve

    def times(k: int, p: Point) -> Request:
        if is_chs(curve):
            return ladder2(*decompose_chs(curve, k), p)
        return ladder(fix_length(curve, k), p)

    return _secret(judgement, private, _x_line_key(judgement, public), times)


def wrapped(builder: InputBuilder) -> InputBuilder:
    def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
        bare = builder.build(ctx, probe)
        oid = ctx.curve.oid or ""
        return bare and {**bare, "public": der.named_key(oid, bare["public"]).write()}

    return builder._replace(build=build)


def build_key_info(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"private": ctx.scalar_bytes(ctx.scalar()), "public": ctx.p(probe)}


def is_weierstrass(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS


def has_named_keys(curve: Curve) -> bool:
    return is_weierstrass(curve) and curve.oid is not None


def is_plain_edwards(curve: Curve) -> bool:
    return curve.model is Model.EDWARDS and not is_rfc_8032(curve)


def is_bcln_montgomery(curve: Curve) -> bool:
    return curve.family == "bcln-montgomery"


KEYS = ("private", "public")
SEC_1_BUILDERS = product_builders(KEYS, "point")
EDWARDS_BUILDERS = product_builders(KEYS, "point", clear_cofactor)
BCLN_BUILDERS = product_builders(KEYS, "x", fix_length)
SPKI_BUILDERS = [*map(wrapped, SEC_1_BUILDERS), InputBuilder({Kind.KEY_INFO}, build_key_info)]

OPERATIONS = [
    Operation("ecdh", is_weierstrass, judge_weierstrass, SEC_1_BUILDERS),
    Operation("ecdh", is_plain_edwards, judge_edwards, EDWARDS_BUILDERS, multiplier=clear_cofactor),
    Operation("ecdh", is_bcln_montgomery, judge_x_line, BCLN_BUILDERS, multiplier=fix_length),
    Operation("ecdh", is_chs, judge_x_line, product_builders(KEYS, "x")),
    Operation("ecdh_spki", has_named_keys, judge_spki, SPKI_BUILDERS),
]
