"""Ed25519 and Ed448, as in RFC 8032 §5.1 and §5.2, with no context and no prehash."""

from collections.abc import Sequence
from hashlib import sha512, shake_256

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.points import (
    RFC_8032_SIZES,
    encode_point,
)
from curveproof.vectors.encodings.values import (
    EDDSA_KEY,
    EDDSA_SIGNATURE,
    MESSAGE,
    POINT,
    TRUE,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps, judge_all
from curveproof.vectors.judging.operands import (
    order_of,
)
from curveproof.vectors.judging.points import read_rfc_8032
from curveproof.vectors.judging.requests import (
    mul,
    mul_base,
    mul_double,
    sub,
)
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import (
    HiddenSecret,
    InputBuilder,
    Operation,
)
from curveproof.vectors.operations.xdh import clamp
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

DOM4 = b"SigEd448\0\0"  # Ed448's dom4(0, "")
MESSAGE_SIZE = 12  # of a message with nothing special about it


def key_size(curve: Curve) -> int:
    """The bytes in a private key, in a point, and in S."""
    return RFC_8032_SIZES[curve.name]


def _is_ed25519(curve: Curve) -> bool:
    return curve.name == "edwards25519"


def _hash(curve: Curve, data: bytes) -> bytes:
    if _is_ed25519(curve):
        return sha512(data).digest()
    return shake_256(data).digest(114)


def plain_domain(curve: Curve) -> bytes:
    """The prefix of the hashes, where there is no context and no prehash."""
    return b"" if _is_ed25519(curve) else DOM4


def wide_scalar(curve: Curve, *pieces: bytes, domain: bytes | None = None) -> int:
    """The hash of the pieces as a number: a nonce or a challenge, not yet reduced modulo n."""
    if domain is None:
        domain = plain_domain(curve)
    return int.from_bytes(_hash(curve, domain + b"".join(pieces)), "little")


def expand(curve: Curve, private: bytes) -> tuple[int, bytes]:
    """§5.1.5: the secret scalar, and the prefix from which nonces are derived."""
    size = key_size(curve)
    if len(private) != size:
        raise RejectedError("malformed")
    expanded = _hash(curve, private)
    secret = clamp(curve, int.from_bytes(expanded[:size], "little"))
    return secret, expanded[size:]


def judge_public(judgement: Judgement, private: bytes) -> Steps[bytes]:
    """§5.1.5."""
    curve = judgement.curve
    secret, _ = expand(curve, private)
    key = yield judgement.as_main_step(mul_base(secret % curve.order))
    return encode_point(curve, key)


def judge_sign(judgement: Judgement, private: bytes, msg: bytes) -> Steps[bytes]:
    return sign(judgement, private, msg, plain_domain(judgement.curve))


def judge_verify(judgement: Judgement, public: bytes, msg: bytes, sig: bytes) -> Steps[bool]:
    return verify(judgement, public, msg, sig, plain_domain(judgement.curve))


def sign(judgement: Judgement, private: bytes, msg: bytes, domain: bytes) -> Steps[bytes]:
    """§5.1.6, where the nonce is r and the challenge k."""
    curve, n = judgement.curve, judgement.curve.order
    secret, prefix = expand(curve, private)
    key = yield mul_base(secret % n)
    nonce = wide_scalar(curve, prefix, msg, domain=domain) % n
    commitment = yield judgement.as_main_step(mul_base(nonce))
    encoded_r = encode_point(curve, commitment)
    challenge = wide_scalar(curve, encoded_r, encode_point(curve, key), msg, domain=domain) % n
    s = (nonce + challenge * secret) % n
    judgement.name(A=key, r=nonce, R=commitment, k=challenge)
    return EDDSA_SIGNATURE.write(curve, encoded_r, s)


def verify(
    judgement: Judgement, public: bytes, msg: bytes, sig: bytes, domain: bytes
) -> Steps[bool]:
    """§5.1.7: whether [S]B - [k]A is R, exactly or after multiplying both by the cofactor."""
    curve = judgement.curve
    size = key_size(curve)

    key = yield from read_rfc_8032(judgement, public, "non-canonical-signer")
    order = yield from order_of(curve, key)
    judgement.note("small-order-signer", order == "small")
    judgement.note("mixed-order-signer", order == "mixed")

    if len(sig) != 2 * size:
        raise RejectedError("malformed-signature")
    encoded_r = sig[:size]
    s = int.from_bytes(sig[size:], "little")
    if s >= curve.order:
        raise RejectedError("signature-out-of-range")
    commitment = yield from read_rfc_8032(judgement, encoded_r, "non-canonical-r")
    cleared_commitment = yield mul(curve.cofactor, commitment)
    judgement.note("small-order-r", cleared_commitment == curve.neutral)

    challenge = wide_scalar(curve, encoded_r, public, msg, domain=domain) % curve.order
    judgement.name(R=commitment, S=s, k=challenge)
    minus_key = yield sub(curve.neutral, key)
    found = yield judgement.as_main_step(mul_double(s, challenge, minus_key))
    if found != commitment:
        difference = yield sub(found, commitment)
        if (yield mul(curve.cofactor, difference)) != curve.neutral:
            raise RejectedError("false-signature")
        judgement.note("cofactored-only")
    return True


def derive_scalars(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """§5.1.5: the secret scalar of each call."""
    return [expand(curve, inputs["private"])[0] for inputs, _ in calls]


def derive_nonces(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """§5.1.6: the r of each call."""
    nonces = []
    for inputs, _ in calls:
        _, prefix = expand(curve, inputs["private"])
        nonces.append(wide_scalar(curve, prefix, inputs["msg"]) % curve.order)
    return nonces


def respond(
    ctx: SearchContext,
    public: bytes,
    secret: int,
    commitment: bytes,
    nonce: int,
    msg: bytes,
    domain: bytes | None = None,
) -> Inputs:
    """The inputs of verification, signed as if `public` were [secret]B and `commitment` [nonce]B.

    The two need not be those points, nor points at all.
    """
    challenge = wide_scalar(ctx.curve, commitment, public, msg, domain=domain)
    s = (nonce + challenge * secret) % ctx.n
    return {"public": public, "msg": msg, "sig": EDDSA_SIGNATURE.write(ctx.curve, commitment, s)}


def _from_private_key(ctx: SearchContext, probe: Probe) -> Inputs:
    return probe.inputs or {"private": ctx.rng.take(key_size(ctx.curve))}


def _from_message(ctx: SearchContext, probe: Probe) -> Inputs:
    random_message = ctx.rng.take(MESSAGE_SIZE)
    given = _from_private_key(ctx, probe)
    return {"private": given["private"], "msg": given.get("msg", random_message)}


def _honestly_signed(ctx: SearchContext, probe: Probe) -> Inputs | None:
    given = _from_message(ctx, probe)
    [public] = judge_all(ctx.curve, judge_public, [{"private": given["private"]}])
    [signature] = judge_all(ctx.curve, judge_sign, [given])
    if not isinstance(public.out, bytes) or not isinstance(signature.out, bytes):
        return None
    return {"public": public.out, "msg": given["msg"], "sig": signature.out}


def _from_public_key(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """A true signature if the key's logarithm is known. For a bad key, one as if it were zero."""
    if probe.log is None and probe.data is None:
        return None
    commitment = ctx.other_point()
    nonce = ctx.cache.logs[commitment]
    public = ctx.p(probe)
    msg = ctx.rng.take(MESSAGE_SIZE)
    return respond(ctx, public, probe.log or 0, ctx.encode(commitment), nonce, msg)


def _from_s(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """Under the neutral key, S is the nonce, and so can be chosen."""
    s = ctx.k(probe)
    if s >= ctx.n:
        return None
    return respond(ctx, ctx.encode(ctx.curve.neutral), 0, ctx.encode(ctx.mul_base(s)), s, b"")


KEY_KINDS = {Kind.RANDOM, Kind.EDDSA_KEY}
MESSAGE_KINDS = KEY_KINDS | {Kind.EDDSA_MESSAGE}

OPERATIONS = [
    Operation(
        name="eddsa_public",
        summary="The public key (RFC 8032 §5.1.5, §5.2.5).",
        curves=curve_sets.RFC_8032,
        inputs={"private": EDDSA_KEY},
        output=POINT,
        judge=judge_public,
        hidden_secret=HiddenSecret("scalar", derive_scalars, fixed_length=True),
        builders=[InputBuilder(KEY_KINDS, _from_private_key)],
    ),
    Operation(
        name="eddsa_sign",
        summary="The signature, with no context and no prehash (RFC 8032 §5.1.6, §5.2.6).",
        curves=curve_sets.RFC_8032,
        inputs={"private": EDDSA_KEY, "msg": MESSAGE},
        output=EDDSA_SIGNATURE,
        judge=judge_sign,
        hidden_secret=HiddenSecret("nonce", derive_nonces),
        builders=[InputBuilder(MESSAGE_KINDS, _from_message)],
    ),
    Operation(
        name="eddsa_verify",
        summary="Whether the signature holds (RFC 8032 §5.1.7, §5.2.7).",
        curves=curve_sets.RFC_8032,
        inputs={"public": POINT, "msg": MESSAGE, "sig": EDDSA_SIGNATURE},
        output=TRUE,
        judge=judge_verify,
        builders=[
            InputBuilder(MESSAGE_KINDS, _honestly_signed),
            InputBuilder({Kind.EDDSA_SIGNATURE}, lambda ctx, probe: probe.inputs),
            InputBuilder({Kind.POINT, Kind.BAD_POINT}, _from_public_key),
            InputBuilder({Kind.SCALAR}, _from_s, remark="The scalar is S, and the key is neutral."),
        ],
    ),
]
