"""Schnorr signatures on secp256k1, as in BIP-340. Its names are used: d, P, k, R and e."""

from collections.abc import Sequence
from hashlib import sha256

from curveproof.engine.curves import EVEN, REJECTED, Curve, Point
from curveproof.vectors.encodings.values import (
    MESSAGE,
    PRIVATE_KEY,
    TRUE,
    X_COORDINATE,
    Number,
    ValueType,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps, judge_all
from curveproof.vectors.judging.operands import read_private_key
from curveproof.vectors.judging.requests import decode, mul_base, mul_double
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import HiddenSecret, InputBuilder, Operation
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

SIZE = 32  # of a key, r, s, the auxiliary data and a usual message


class SchnorrSignature(ValueType):
    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        if len(data) != 2 * SIZE:
            return []
        r, s = data[:SIZE], data[SIZE:]
        return [
            Number("r", int.from_bytes(r), curve.field.p, r),
            Number("s", int.from_bytes(s), curve.order, s),
        ]


SIGNATURE = SchnorrSignature(
    "Schnorr signature", "r‖s: R's x and a scalar, each big-endian and of 32 bytes."
)
AUXILIARY_DATA = ValueType("auxiliary data", "32 bytes that BIP-340 mixes into the nonce.")


def _tagged_hash(tag: str, data: bytes) -> int:
    tag_digest = sha256(f"BIP0340/{tag}".encode()).digest()
    return int.from_bytes(sha256(tag_digest + tag_digest + data).digest())


def has_even_y(curve: Curve, point: Point) -> bool:
    return curve.y_bytes(point)[-1] % 2 == 0


def challenge(curve: Curve, r: bytes, public: bytes, msg: bytes) -> int:
    return _tagged_hash("challenge", r + public + msg) % curve.order


def judge_sign(judgement: Judgement, private: bytes, msg: bytes, aux: bytes) -> Steps[bytes]:
    """The section "Default Signing"."""
    curve, n = judgement.curve, judgement.curve.order
    if len(aux) != SIZE:
        raise RejectedError("malformed")
    judgement.note("unusual-message-size", len(msg) != SIZE)
    d = read_private_key(judgement, private) % n
    key = yield mul_base(d)
    if not has_even_y(curve, key):
        d = n - d
    public = curve.x_bytes(key)

    masked_key = (d ^ _tagged_hash("aux", aux)).to_bytes(SIZE)
    k = _tagged_hash("nonce", masked_key + public + msg) % n
    commitment = yield judgement.as_main_step(mul_base(k))
    r = curve.x_bytes(commitment)
    e = challenge(curve, r, public, msg)
    judgement.name(P=key, k=k, R=commitment, e=e)
    if not has_even_y(curve, commitment):
        k = n - k
    s = ((k + e * d) % n).to_bytes(SIZE)
    judgement.note("leading-zero", r[0] == 0 or s[0] == 0)
    return r + s


def judge_verify(judgement: Judgement, public: bytes, msg: bytes, sig: bytes) -> Steps[bool]:
    """The section "Verification"."""
    curve, n, p = judgement.curve, judgement.curve.order, judgement.curve.field.p
    if len(public) != SIZE:
        raise RejectedError("malformed")
    x = int.from_bytes(public)
    judgement.note("coordinate-out-of-range", x >= p)
    key = yield decode(curve.point(x % p, 0, EVEN))
    if key[0] == REJECTED:
        raise RejectedError("off-curve")
    judgement.note("unusual-message-size", len(msg) != SIZE)

    if len(sig) != 2 * SIZE:
        raise RejectedError("malformed-signature")
    r, s = sig[:SIZE], int.from_bytes(sig[SIZE:])
    if int.from_bytes(r) >= p:
        raise RejectedError("r-beyond-field")
    if s >= n:
        raise RejectedError("signature-out-of-range")

    e = challenge(curve, r, public, msg)
    commitment = yield judgement.as_main_step(mul_double(s, -e % n, key))
    judgement.name(e=e, R=commitment)
    if commitment == curve.infinity or curve.x_bytes(commitment) != r:
        raise RejectedError("false-signature")
    if not has_even_y(curve, commitment):
        raise RejectedError("odd-r")
    return True


def derive_nonces(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """The k by which each call multiplies G."""
    judgements = judge_all(curve, judge_sign, [inputs for inputs, _ in calls])
    return [int((judgement.intermediates or {})["k"]) for judgement in judgements]


def with_even_y(ctx: SearchContext, log: int) -> tuple[bytes, int]:
    """The x of [log]G, and the logarithm of the point that BIP-340 takes that x for."""
    point = ctx.mul_base(log)
    sign = 1 if has_even_y(ctx.curve, point) else -1
    return ctx.curve.x_bytes(point), sign * log % ctx.n


def respond(ctx: SearchContext, public: bytes, d: int, r: bytes, k: int, msg: bytes) -> Inputs:
    """The inputs of verification, signed as if `public` stood for [d]G and `r` for [k]G."""
    s = (k + challenge(ctx.curve, r, public, msg) * d) % ctx.n
    return {"public": public, "msg": msg, "sig": r + s.to_bytes(SIZE)}


def _to_sign(ctx: SearchContext, probe: Probe) -> Inputs:
    private = PRIVATE_KEY.write(ctx.curve, ctx.k(probe))
    drawn = {"private": private, "msg": ctx.rng.take(SIZE), "aux": ctx.rng.take(SIZE)}
    return {**drawn, **(probe.inputs or {})}


def _honestly_signed(ctx: SearchContext, probe: Probe) -> Inputs | None:
    given = _to_sign(ctx, probe)
    [signed] = judge_all(ctx.curve, judge_sign, [given])
    if not isinstance(signed.out, bytes):
        return None
    public, _ = with_even_y(ctx, PRIVATE_KEY.read(given["private"]))
    return {"public": public, "msg": given["msg"], "sig": signed.out}


SECP256K1 = curve_sets.CurveSet("secp256k1", lambda curve: curve.name == "secp256k1")
SIGNING_KINDS = {Kind.RANDOM, Kind.SCHNORR_SIGNING}

OPERATIONS = [
    Operation(
        name="schnorr_sign",
        summary="The signature with BIP-340's default nonce.",
        curves=SECP256K1,
        inputs={"private": PRIVATE_KEY, "msg": MESSAGE, "aux": AUXILIARY_DATA},
        output=SIGNATURE,
        judge=judge_sign,
        hidden_secret=HiddenSecret("nonce", derive_nonces),
        builders=[
            InputBuilder(SIGNING_KINDS, _to_sign),
            InputBuilder({Kind.SCALAR}, _to_sign, remark="The scalar is the private key."),
        ],
    ),
    Operation(
        name="schnorr_verify",
        summary="Whether the signature holds (BIP-340).",
        curves=SECP256K1,
        inputs={"public": X_COORDINATE, "msg": MESSAGE, "sig": SIGNATURE},
        output=TRUE,
        judge=judge_verify,
        builders=[
            InputBuilder(SIGNING_KINDS, _honestly_signed),
            InputBuilder({Kind.SCHNORR_SIGNATURE}, lambda ctx, probe: probe.inputs),
        ],
    ),
]
