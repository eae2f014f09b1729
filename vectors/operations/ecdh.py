"""Diffie–Hellman, as SEC 1, BCLN and CHS define it. The secret is the shared point's x."""

from collections.abc import Callable

from curveproof.engine.curves import AFFINE, Curve, Point
from curveproof.engine.curves.endomorphisms import decompose_chs
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.values import (
    POINT,
    PRIVATE_KEY,
    PUBLIC_KEY_INFO,
    X_COORDINATE,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    Order,
    note_order,
    order_of,
    order_on_x_line,
    read_private_key,
    read_weierstrass_key,
    read_x,
    top_bit_masked,
)
from curveproof.vectors.judging.points import read_point
from curveproof.vectors.judging.requests import (
    Request,
    decode,
    ladder,
    ladder2,
    mul,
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

MAX_BYTES_AFTER_POINT = 4  # in a damaged SubjectPublicKeyInfo

# Takes the private key and the public one, and gives the request for the shared point.
Multiply = Callable[[int, Point], Request]


def clear_cofactor(curve: Curve, k: int) -> int:
    """BCLN §4.2: the multiplier on an Edwards curve."""
    return curve.cofactor * k


def fix_length(curve: Curve, k: int) -> int:
    """BCLN §4.3: the multiplier on a Montgomery curve, which has the same length for every key."""
    return 4 * (3 * curve.order + k)


def _shared_secret(
    judgement: Judgement, private: bytes, read_key: Steps[Point], multiply: Multiply
) -> Steps[bytes]:
    """The steps that all variants share. `read_key` validates the public key."""
    curve = judgement.curve
    key = yield from read_key
    k = read_private_key(judgement, private)
    shared = yield judgement.as_main_step(multiply(k, key))
    if shared == curve.neutral:
        raise RejectedError("neutral-secret")
    if k > curve.order and (masked := top_bit_masked(curve, k)) is not None:
        other = yield multiply(masked, key)
        if other != curve.neutral:
            judgement.also.append(curve.x_bytes(other))
    secret = curve.x_bytes(shared)
    if secret[0] == 0:
        judgement.note("leading-zero")
    return secret


def judge_weierstrass(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    read_key = read_weierstrass_key(judgement, public, "key-outside-subgroup")
    return _shared_secret(judgement, private, read_key, mul)


def _point_in_damaged_key_info(judgement: Judgement, public: bytes, fault: str) -> Steps[bytes]:
    """Lax parsers take such a key, and are right to the extent that they find its point.

    `fault` is the flag for one that holds no uncompressed point of the curve at or near its end.
    """
    size = len(judgement.curve.generator)
    for trailing in range(MAX_BYTES_AFTER_POINT + 1):
        point = public[: len(public) - trailing][-size:]
        if len(point) == size and point[0] == AFFINE and (yield decode(point)) == point:
            judgement.note("damaged-key-info")
            return point
    raise RejectedError(fault)


def _point_in_key_info(judgement: Judgement, public: bytes) -> Steps[bytes]:
    """The encoded point of a SubjectPublicKeyInfo for this curve."""
    curve = judgement.curve
    oid = curve.oid or ""
    if point := der.plain_key(public, oid, len(curve.generator)):
        return point
    try:
        info = der.read_public_key(public)
    except ValueError:
        return (yield from _point_in_damaged_key_info(judgement, public, "malformed"))
    if info.is_explicit:
        judgement.doubt = "the key has explicit curve parameters"
    elif not info.has_two_oids:
        return (yield from _point_in_damaged_key_info(judgement, public, "wrong-curve"))
    judgement.note("ber-key", info.write() != public)
    judgement.note("unused-bits", info.unused_bits > 0)
    if info._replace(unused_bits=0) != der.named_key(oid, info.key):
        raise RejectedError("wrong-curve")
    return info.key


def judge_spki(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    point = yield from _point_in_key_info(judgement, public)
    return (yield from judge_weierstrass(judgement, private, point))


def _check_order(judgement: Judgement, order: Order) -> None:
    """These variants clear the cofactor, so only a key of small order is fatal."""
    if order == "small":
        raise RejectedError("small-order-key")
    note_order(judgement, order)


def _read_edwards_key(judgement: Judgement, public: bytes) -> Steps[Point]:
    point = yield from read_point(judgement, public, "coordinate-out-of-range")
    order = yield from order_of(judgement.curve, point)
    _check_order(judgement, order)
    return point


def judge_edwards(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    def multiply(k: int, key: Point) -> Request:
        return mul(clear_cofactor(judgement.curve, k), key)

    return _shared_secret(judgement, private, _read_edwards_key(judgement, public), multiply)


def _read_x_key(judgement: Judgement, public: bytes) -> Steps[Point]:
    point = read_x(judgement, public)
    order = yield from order_on_x_line(judgement, point)
    _check_order(judgement, order)
    return point


def judge_bcln_montgomery(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    def multiply(k: int, key: Point) -> Request:
        return ladder(fix_length(judgement.curve, k), key)

    return _shared_secret(judgement, private, _read_x_key(judgement, public), multiply)


def judge_chs(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    def multiply(k: int, key: Point) -> Request:
        return ladder2(*decompose_chs(judgement.curve, k), key)

    return _shared_secret(judgement, private, _read_x_key(judgement, public), multiply)


def _in_key_info(builder: InputBuilder) -> InputBuilder:
    """The same builder, with its public key put into a SubjectPublicKeyInfo."""

    def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
        inputs = builder.build(ctx, probe)
        if inputs is None:
            return None
        return {**inputs, "public": PUBLIC_KEY_INFO.wrap(ctx.curve, inputs["public"])}

    return builder._replace(build=build)


def _from_key_info(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"private": PRIVATE_KEY.write(ctx.curve, ctx.scalar()), "public": ctx.p(probe)}


SEC_1_BUILDERS = product_builders("private", "public", POINT)

OPERATIONS = [
    Operation(
        name="ecdh",
        summary="The x of [private]public (SEC 1 §3.3.1).",
        curves=curve_sets.WEIERSTRASS,
        inputs={"private": PRIVATE_KEY, "public": POINT},
        output=X_COORDINATE,
        judge=judge_weierstrass,
        builders=SEC_1_BUILDERS,
    ),
    Operation(
        name="ecdh",
        summary="The x of [h·private]public, for the cofactor h (BCLN §4.2).",
        curves=curve_sets.PLAIN_EDWARDS,
        inputs={"private": PRIVATE_KEY, "public": POINT},
        output=X_COORDINATE,
        judge=judge_edwards,
        builders=product_builders("private", "public", POINT, clear_cofactor),
        multiplier=clear_cofactor,
    ),
    Operation(
        name="ecdh",
        summary="The x of [4(3n + private)]public (BCLN §4.3).",
        curves=curve_sets.BCLN_MONTGOMERY,
        inputs={"private": PRIVATE_KEY, "public": X_COORDINATE},
        output=X_COORDINATE,
        judge=judge_bcln_montgomery,
        builders=product_builders("private", "public", X_COORDINATE, fix_length),
        multiplier=fix_length,
    ),
    Operation(
        name="ecdh",
        summary="`ladder2` of the two halves into which CHS decompose the private key.",
        curves=curve_sets.CHS,
        inputs={"private": PRIVATE_KEY, "public": X_COORDINATE},
        output=X_COORDINATE,
        judge=judge_chs,
        builders=product_builders("private", "public", X_COORDINATE),
    ),
    Operation(
        name="ecdh_spki",
        summary="`ecdh`, with the public key as a certificate holds it.",
        curves=curve_sets.WEIERSTRASS_WITH_OID,
        inputs={"private": PRIVATE_KEY, "public": PUBLIC_KEY_INFO},
        output=X_COORDINATE,
        judge=judge_spki,
        builders=[
            *map(_in_key_info, SEC_1_BUILDERS),
            InputBuilder({Kind.KEY_INFO}, _from_key_info),
        ],
    ),
]
