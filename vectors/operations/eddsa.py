"""Ed25519 and Ed448, as in RFC 8032, with no context and no prehash."""

from hashlib import sha512, shake_256

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.points import RFC_8032_SIZES, encode_point, is_rfc_8032
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps, judge_all
from curveproof.vectors.judging.operands import order_of
from curveproof.vectors.judging.points import read_rfc_8032
from curveproof.vectors.judging.requests import mul, mul_base, mul_double, sub
from curveproof.vectors.operations import InputBuilder, Operation
from curveproof.vectors.operations.xdh import clamp
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

DOM4 = b"SigEd448\0\0"


def key_size(curve: Curve) -> int:
    return RFC_8032_SIZES[curve.name]


def _hash(curve: Curve, data: bytes) -> bytes:
    return sha512(data).digest() if key_size(curve) == 32 else shake_256(data).digest(114)


def wide_scalar(curve: Curve, *pieces: bytes) -> int:
    """A nonce or a challenge, before it is reduced modulo n."""
    domain = b"" if key_size(curve) == 32 else DOM4
    return int.from_bytes(_hash(curve, domain + b"".join(pieces)), "little")


def expand(curve: Curve, private: bytes) -> tuple[int, bytes]:
    """The secret scalar, and the prefix from which nonces are derived."""
    size, expanded = key_size(curve), _hash(curve, private)
    if len(private) != size:
        raise RejectedError("malformed")
    return clamp(curve, int.from_bytes(expanded[:size], "little")), expanded[size:]


def judge_public(judgement: Judgement, private: bytes) -> Steps[bytes]:
    curve = judgement.curve
    return encode_point(curve, (yield mul_base(expand(curve, private)[0] % curve.order)))


def judge_sign(judgement: Judgement, private: bytes, msg: bytes) -> Steps[bytes]:
    curve, n = judgement.curve, judgement.curve.order
    secret, prefix = expand(curve, private)
    public = yield from judge_public(judgement, private)
    nonce = wide_scalar(curve, prefix, msg) % n
    commitment = encode_point(curve, (yield mul_base(nonce)))
    s = (nonce + wide_scalar(curve, commitment, public, msg) * secret) % n
    return commitment + s.to_bytes(key_size(curve), "little")


def judge_verify(judgement: Judgement, public: bytes, msg: bytes, sig: bytes) -> Steps[bool]:
    curve, size = judgement.curve, key_size(judgement.curve)
    key = yield from read_rfc_8032(judgement, public, "non-canonical-signer")
    order = yield from order_of(curve, key)
    judgement.note(f"{order}-order-signer", order != "prime")
    if len(sig) != 2 * size:
        raise RejectedError("malformed-signature")
    if (s := int.from_bytes(sig[size:], "little")) >= curve.order:
        raise RejectedError("signature-out-of-range")
    commitment = yield from read_rfc_8032(judgement, sig[:size], "non-canonical-r")
    judgement.note("small-order-r", (yield mul(curve.cofactor, commitment)) == curve.neutral)
    challenge = wide_scalar(curve, sig[:size], public, msg) % curve.order
    found = yield mul_double(s, challenge, (yield sub(curve.neutral, key)))
    if found != commitment:
        if (yield mul(curve.cofactor, (yield sub(found, commitment)))) != curve.neutral:
            raise RejectedError("false-signature")
        judgement.note("cofactored-only")
    return True


def build_key(ctx: SearchContext, probe: Probe) -> Inputs:
    return probe.inputs or {"private": ctx.rng.take(key_size(ctx.curve))}


def build_message(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"private": b"", "msg": ctx.rng.take(12), **build_key(ctx, probe)}


def build_signed(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """An honest signature."""
    curve, given = ctx.curve, build_message(ctx, probe)
    public = judge_all(curve, judge_public, [{"private": given["private"]}])[0].out
    sig = judge_all(curve, judge_sign, [given])[0].out
    if not isinstance(public, bytes) or not isinstance(sig, bytes):
        return None
    return {"public": public, "msg": given["msg"], "sig": sig}


def respond(
    ctx: SearchContext, public: bytes, secret: int, commitment: bytes, nonce: int, msg: bytes
) -> Inputs:
    """The signature of one who takes these bytes for [secret]B and [nonce]B."""
    s = (nonce + wide_scalar(ctx.curve, commitment, public, msg) * secret) % ctx.n
    sig = commitment + s.to_bytes(key_size(ctx.curve), "little")
    return {"public": public, "msg": msg, "sig": sig}


def build_for_key(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if probe.log is None and probe.data is None:
        return None
    point = ctx.other_point()
    nonce = ctx.cache.logs[point]
    return respond(ctx, ctx.p(probe), probe.log or 0, ctx.encode(point), nonce, ctx.rng.take(12))


def build_s(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if (s := ctx.k(probe)) >= ctx.n:
        return None
    return respond(ctx, ctx.encode(ctx.curve.neutral), 0, ctx.encode(ctx.mul_base(s)), s, b"")


KEYS = {Kind.RANDOM, Kind.EDDSA_KEY}
MESSAGES = {*KEYS, Kind.EDDSA_MESSAGE}
VERIFY_BUILDERS = [
    InputBuilder(MESSAGES, build_signed),
    InputBuilder({Kind.EDDSA_SIGNATURE}, build_key),
    InputBuilder({Kind.POINT, Kind.BAD_POINT}, build_for_key),
    InputBuilder(
        {Kind.SCALAR}, build_s, remark="It is S, which only the neutral key lets us choose."
    ),
]

OPERATIONS = [
    Operation("eddsa_public", is_rfc_8032, judge_public, [InputBuilder(KEYS, build_key)]),
    Operation("eddsa_sign", is_rfc_8032, judge_sign, [InputBuilder(MESSAGES, build_message)]),
    Operation("eddsa_verify", is_rfc_8032, judge_verify, VERIFY_BUILDERS),
]
