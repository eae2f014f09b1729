"""Diffie–Hellman as SEC 1, BCLN and CHS define it."""

from collections.abc import Callable

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.endomorphisms import decompose_chs
from curveproof.vectors import der
from curveproof.vectors.kit import Kit
from curveproof.vectors.operands import (
    order_of,
    order_on_x_line,
    read_private_key,
    read_weierstrass_key,
    read_x,
    top_bit_masked,
)
from curveproof.vectors.operations import Operation, Way, is_chs
from curveproof.vectors.points import is_rfc_8032, read_point
from curveproof.vectors.probes import Kind, Probe
from curveproof.vectors.products import product_ways
from curveproof.vectors.trial import (
    Inputs,
    RejectedError,
    Request,
    Steps,
    Trial,
    ladder,
    ladder2,
    mul,
)

Times = Callable[[int, Point], Request]


def _secret(trial: Trial, private: bytes, key: Steps[Point], times: Times) -> Steps[bytes]:
    curve, point = trial.curve, (yield from key)
    k = read_private_key(trial, private)
    shared = yield times(k, point)
    if shared == curve.neutral:
        raise RejectedError("neutral-secret")
    masked = top_bit_masked(curve, k) if k > curve.order else None
    if masked is not None and (other := (yield times(masked, point))) != curve.neutral:
        trial.also.append(curve.x_bytes(other))
    if shared[1] == 0:
        trial.note("leading-zero")
    return curve.x_bytes(shared)


def judge_weierstrass(trial: Trial, private: bytes, public: bytes) -> Steps[bytes]:
    return _secret(trial, private, read_weierstrass_key(trial, public, "key-outside-subgroup"), mul)


def _parsed_key(trial: Trial, public: bytes) -> bytes:
    try:
        info = der.read_public_key(public)
    except ValueError:
        raise RejectedError("malformed") from None
    trial.note("ber-key", info.write() != public)
    if info.is_explicit:
        trial.doubt = "the key has explicit curve parameters"
    if info != der.named_key(trial.curve.oid or "", info.key):
        raise RejectedError("wrong-curve")
    return info.key


def judge_spki(trial: Trial, private: bytes, public: bytes) -> Steps[bytes]:
    key = der.plain_key(public, trial.curve.oid or "", len(trial.curve.generator))
    return (yield from judge_weierstrass(trial, private, key or _parsed_key(trial, public)))


def _check_order(trial: Trial, order: str) -> None:
    if order == "small":
        raise RejectedError("small-order-key")
    trial.note("mixed-order", order == "mixed")


def clear_cofactor(curve: Curve, k: int) -> int:
    """BCLN §4.2."""
    return curve.cofactor * k


def _edwards_key(trial: Trial, public: bytes) -> Steps[Point]:
    point = yield from read_point(trial, public, "coordinate-out-of-range")
    _check_order(trial, (yield from order_of(trial.curve, point)))
    return point


def judge_edwards(trial: Trial, private: bytes, public: bytes) -> Steps[bytes]:
    key = _edwards_key(trial, public)
    return _secret(trial, private, key, lambda k, p: mul(clear_cofactor(trial.curve, k), p))


def fix_length(curve: Curve, k: int) -> int:
    """BCLN §4.3."""
    return 4 * (3 * curve.order + k)


def _x_line_key(trial: Trial, public: bytes) -> Steps[Point]:
    point = read_x(trial, public)
    _check_order(trial, (yield from order_on_x_line(trial, point)))
    return point


def judge_x_line(trial: Trial, private: bytes, public: bytes) -> Steps[bytes]:
    curve = trial.curve

    def times(k: int, p: Point) -> Request:
        if is_chs(curve):
            return ladder2(*decompose_chs(curve, k), p)
        return ladder(fix_length(curve, k), p)

    return _secret(trial, private, _x_line_key(trial, public), times)


def wrapped(way: Way) -> Way:
    def pose(kit: Kit, probe: Probe) -> Inputs | None:
        bare = way.pose(kit, probe)
        oid = kit.curve.oid or ""
        return bare and {**bare, "public": der.named_key(oid, bare["public"]).write()}

    return way._replace(pose=pose)


def pose_key_info(kit: Kit, probe: Probe) -> Inputs:
    return {"private": kit.scalar_bytes(kit.scalar()), "public": kit.p(probe)}


def is_weierstrass(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS


def has_named_keys(curve: Curve) -> bool:
    return is_weierstrass(curve) and curve.oid is not None


def is_plain_edwards(curve: Curve) -> bool:
    return curve.model is Model.EDWARDS and not is_rfc_8032(curve)


def is_bcln_montgomery(curve: Curve) -> bool:
    return curve.family == "bcln-montgomery"


KEYS = ("private", "public")
SEC_1_WAYS = product_ways(KEYS, "point")
EDWARDS_WAYS = product_ways(KEYS, "point", clear_cofactor)
BCLN_WAYS = product_ways(KEYS, "x", fix_length)
SPKI_WAYS = [*map(wrapped, SEC_1_WAYS), Way({Kind.KEY_INFO}, pose_key_info)]

OPERATIONS = [
    Operation("ecdh", is_weierstrass, judge_weierstrass, SEC_1_WAYS),
    Operation("ecdh", is_plain_edwards, judge_edwards, EDWARDS_WAYS, multiplier=clear_cofactor),
    Operation("ecdh", is_bcln_montgomery, judge_x_line, BCLN_WAYS, multiplier=fix_length),
    Operation("ecdh", is_chs, judge_x_line, product_ways(KEYS, "x")),
    Operation("ecdh_spki", has_named_keys, judge_spki, SPKI_WAYS),
]
