"""Ed25519ctx, Ed448 with a context, Ed25519ph and Ed448ph, as in RFC 8032 §5.1 and §5.2.

Each is the plain scheme with another prefix to its hashes. The last two sign the message's hash.
"""

from collections.abc import Sequence
from functools import partial
from hashlib import sha512, shake_256

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import (
    EDDSA_KEY,
    EDDSA_SIGNATURE,
    MESSAGE,
    POINT,
    TRUE,
    ValueType,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.operations import curve_sets, eddsa
from curveproof.vectors.operations.declaration import HiddenSecret, InputBuilder, Operation
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

MAX_CONTEXT_SIZE = 255
CONTEXT_SIZE = 8  # of a context with nothing special about it
LABELS = {"edwards25519": b"SigEd25519 no Ed25519 collisions", "edwards448": b"SigEd448"}


class Sha512Prehash(ValueType):
    derived_from = (MESSAGE,)

    def derive(self, *sources: bytes) -> bytes:
        return sha512(*sources).digest()


class Shake256Prehash(ValueType):
    derived_from = (MESSAGE,)

    def derive(self, *sources: bytes) -> bytes:
        return shake_256(*sources).digest(64)


CONTEXT = ValueType("context", "Up to 255 bytes that tell one use of a key from another.")
PREHASHES = {
    "edwards25519": Sha512Prehash("SHA-512 prehash", "The SHA-512 of the message."),
    "edwards448": Shake256Prehash("SHAKE256 prehash", "64 bytes of the message's SHAKE256."),
}


def dom(curve: Curve, prehashed: bool, context: bytes) -> bytes:
    """§2: dom2 or dom4. A context that is too long gets the low byte of its length."""
    return LABELS[curve.name] + bytes([prehashed, len(context) % 256]) + context


def _read_context(judgement: Judgement, prehashed: bool, context: bytes) -> bytes:
    """The prefix of the hashes."""
    if len(context) > MAX_CONTEXT_SIZE:
        raise RejectedError("long-context")
    is_ed25519ctx = judgement.curve.name == "edwards25519" and not prehashed
    judgement.note("empty-context", is_ed25519ctx and not context)
    return dom(judgement.curve, prehashed, context)


def judge_sign_ctx(
    judgement: Judgement, private: bytes, msg: bytes, context: bytes
) -> Steps[bytes]:
    domain = _read_context(judgement, False, context)
    if "empty-context" in judgement.flags:
        plain = yield from eddsa.judge_sign(Judgement(judgement.curve), private, msg)
        judgement.also.append(plain)
    return (yield from eddsa.sign(judgement, private, msg, domain))


def judge_verify_ctx(
    judgement: Judgement, public: bytes, msg: bytes, context: bytes, sig: bytes
) -> Steps[bool]:
    domain = _read_context(judgement, False, context)
    try:
        return (yield from eddsa.verify(judgement, public, msg, sig, domain))
    except RejectedError:
        if "empty-context" not in judgement.flags:
            raise
    yield from eddsa.judge_verify(judgement, public, msg, sig)
    judgement.note("plain-signature")
    return True


# These two ignore the message, since reading a case derives the digest from it.
def judge_sign_ph(
    judgement: Judgement, private: bytes, msg: bytes, context: bytes, digest: bytes
) -> Steps[bytes]:
    domain = _read_context(judgement, True, context)
    return (yield from eddsa.sign(judgement, private, digest, domain))


def judge_verify_ph(
    judgement: Judgement, public: bytes, msg: bytes, context: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    domain = _read_context(judgement, True, context)
    return (yield from eddsa.verify(judgement, public, digest, sig, domain))


def signed_bytes(message: Inputs) -> bytes:
    """What the scheme signs: the digest if it has one, and else the message."""
    return message.get("digest", message["msg"])


def domain_of(curve: Curve, message: Inputs) -> bytes:
    return dom(curve, "digest" in message, message["context"])


def _nonce(curve: Curve, inputs: Inputs) -> int:
    _, prefix = eddsa.expand(curve, inputs["private"])
    domain = domain_of(curve, inputs)
    return eddsa.wide_scalar(curve, prefix, signed_bytes(inputs), domain=domain) % curve.order


def derive_nonces(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """§5.1.6: the r of each call."""
    return [_nonce(curve, inputs) for inputs, _ in calls]


def message_inputs(ctx: SearchContext, prehashed: bool, given: Inputs | None = None) -> Inputs:
    """`msg`, `context` and perhaps `digest`. What is not given has nothing special about it.

    The usual context of a prehashed scheme is empty, as some libraries take no other.
    """
    given = given or {}
    msg = given.get("msg", ctx.rng.take(eddsa.MESSAGE_SIZE))
    context = given.get("context", b"" if prehashed else ctx.rng.take(CONTEXT_SIZE))
    if not prehashed:
        return {"msg": msg, "context": context}
    return {"msg": msg, "context": context, "digest": PREHASHES[ctx.curve.name].derive(msg)}


def respond(
    ctx: SearchContext, public: bytes, secret: int, nonce: int, message: Inputs
) -> dict[str, bytes]:
    """The inputs of verification, signed as if `public` were [secret]B."""
    commitment = ctx.encode(ctx.mul_base(nonce))
    domain = domain_of(ctx.curve, message)
    signed = eddsa.respond(ctx, public, secret, commitment, nonce, signed_bytes(message), domain)
    return {"public": public, **message, "sig": signed["sig"]}


def _to_sign(prehashed: bool, ctx: SearchContext, probe: Probe) -> Inputs:
    private = (probe.inputs or {}).get("private", ctx.rng.take(eddsa.key_size(ctx.curve)))
    return {"private": private, **message_inputs(ctx, prehashed, probe.inputs)}


def _to_verify(prehashed: bool, ctx: SearchContext, probe: Probe) -> Inputs:
    """A true signature. For a bad key, one as if its logarithm were zero."""
    key, commitment = ctx.subgroup_point(), ctx.other_point()
    public, secret = ctx.encode(key), ctx.cache.logs[key]
    if probe.data is not None:
        public, secret = probe.data, probe.log or 0
    message = message_inputs(ctx, prehashed, probe.inputs)
    return respond(ctx, public, secret, ctx.cache.logs[commitment], message)


def _signing_builders(prehashed: bool) -> list[InputBuilder]:
    kinds = {Kind.RANDOM, Kind.EDDSA_KEY, Kind.EDDSA_CONTEXT}
    return [InputBuilder(kinds, partial(_to_sign, prehashed))]


def _verifying_builders(prehashed: bool) -> list[InputBuilder]:
    kinds = {Kind.RANDOM, Kind.BAD_POINT, Kind.EDDSA_CONTEXT}
    signatures = Kind.EDDSA_PH_SIGNATURE if prehashed else Kind.EDDSA_CTX_SIGNATURE
    return [
        InputBuilder(kinds, partial(_to_verify, prehashed)),
        InputBuilder({signatures}, lambda ctx, probe: probe.inputs),
    ]


def _prehashed_operations(curve_name: str, scheme: str, section: str) -> list[Operation]:
    curves = curve_sets.CurveSet(curve_name, lambda curve: curve.name == curve_name)
    message = {"msg": MESSAGE, "context": CONTEXT, "digest": PREHASHES[curve_name]}
    return [
        Operation(
            name="eddsa_sign_ph",
            summary=f"The signature of {scheme} (RFC 8032 §{section}.6).",
            curves=curves,
            inputs={"private": EDDSA_KEY, **message},
            output=EDDSA_SIGNATURE,
            judge=judge_sign_ph,
            hidden_secret=HiddenSecret("nonce", derive_nonces),
            builders=_signing_builders(prehashed=True),
        ),
        Operation(
            name="eddsa_verify_ph",
            summary=f"Whether the signature of {scheme} holds (RFC 8032 §{section}.7).",
            curves=curves,
            inputs={"public": POINT, **message, "sig": EDDSA_SIGNATURE},
            output=TRUE,
            judge=judge_verify_ph,
            builders=_verifying_builders(prehashed=True),
        ),
    ]


OPERATIONS = [
    Operation(
        name="eddsa_sign_ctx",
        summary="The signature of Ed25519ctx, or Ed448's in a context (RFC 8032 §5.1.6, §5.2.6).",
        curves=curve_sets.RFC_8032,
        inputs={"private": EDDSA_KEY, "msg": MESSAGE, "context": CONTEXT},
        output=EDDSA_SIGNATURE,
        judge=judge_sign_ctx,
        hidden_secret=HiddenSecret("nonce", derive_nonces),
        builders=_signing_builders(prehashed=False),
    ),
    Operation(
        name="eddsa_verify_ctx",
        summary="Whether the signature holds under the context (RFC 8032 §5.1.7, §5.2.7).",
        curves=curve_sets.RFC_8032,
        inputs={"public": POINT, "msg": MESSAGE, "context": CONTEXT, "sig": EDDSA_SIGNATURE},
        output=TRUE,
        judge=judge_verify_ctx,
        builders=_verifying_builders(prehashed=False),
    ),
    *_prehashed_operations("edwards25519", "Ed25519ph", "5.1"),
    *_prehashed_operations("edwards448", "Ed448ph", "5.2"),
]
