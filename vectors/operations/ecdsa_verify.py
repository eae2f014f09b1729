"""ECDSA verification, as in SEC 1 §4.1.4."""

from collections.abc import Callable
from itertools import count

from curveproof.vectors.encodings.digests import USUAL_SIZES, usual_hash
from curveproof.vectors.encodings.values import (
    DER_SIGNATURE,
    DIGEST,
    HASH_NAME,
    MESSAGE,
    MESSAGE_DIGEST,
    POINT,
    RAW_SIGNATURE,
    TRUE,
    EcdsaSignature,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    read_digest,
    read_weierstrass_key,
)
from curveproof.vectors.judging.requests import (
    mul_double,
)
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import (
    InputBuilder,
    Operation,
)
from curveproof.vectors.search import forging
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.context import SearchContext, first, first_where
from curveproof.vectors.search.formula_values import starting_with_one
from curveproof.vectors.search.probes import Kind, Message, Probe, Signed

# Makes a signature whose verification meets the probe, if there is one.
Forge = Callable[[SearchContext, Probe], Signed | None]

ZERO_DIGEST = "The number e that the digest gives is 0."
# Signing under a key of small order tries about twice as many messages as that order.
MAX_SMALL_ORDER = 64


def _verify(judgement: Judgement, public: bytes, digest: bytes, r: int, s: int) -> Steps[bool]:
    curve, n = judgement.curve, judgement.curve.order
    key = yield from read_weierstrass_key(judgement, public, "signer-outside-subgroup")
    if not (0 < r < n and 0 < s < n):
        raise RejectedError("signature-out-of-range")
    judgement.note("high-s", 2 * s > n)

    e = read_digest(judgement, digest)
    s_inverse = inverse(s, n)
    u1 = e * s_inverse % n
    u2 = r * s_inverse % n
    result = yield judgement.as_main_step(mul_double(u1, u2, key))
    judgement.name(s_inverse=s_inverse, u1=u1, u2=u2, R=result)

    x = int.from_bytes(curve.x_bytes(result))
    if result == curve.infinity or x % n != r:
        raise RejectedError("false-signature")
    judgement.note("wrapped-r", x >= n)
    return True


def judge_digest(judgement: Judgement, public: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    pair = RAW_SIGNATURE.read(judgement.curve, sig)
    if pair is None:
        raise RejectedError("malformed-signature")
    return (yield from _verify(judgement, public, digest, *pair))


def judge_der_digest(judgement: Judgement, public: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    pair = DER_SIGNATURE.read(judgement.curve, sig)
    if pair is None:
        raise RejectedError("malformed-signature")
    judgement.note("ber-signature", DER_SIGNATURE.write(judgement.curve, *pair) != sig)
    return (yield from _verify(judgement, public, digest, *pair))


# These two ignore the message and the hash, since reading a case derives the digest from them.
def judge_p1363(
    judgement: Judgement, public: bytes, msg: bytes, hash: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    return judge_digest(judgement, public, digest, sig)


def judge_der(
    judgement: Judgement, public: bytes, msg: bytes, hash: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    return judge_der_digest(judgement, public, digest, sig)


def _usable(ctx: SearchContext, k: int | None) -> int | None:
    """k, if it is in [1, n - 1]. Verification multiplies by nothing else."""
    return k if k and k < ctx.n else None


def _forge_ordinary(ctx: SearchContext, probe: Probe) -> Signed:
    private = ctx.scalar()
    message = ctx.message()
    nonce = ctx.scalar()
    return forging.with_key(ctx, private, message, ctx.mul_base(nonce))


def _forge_u1(ctx: SearchContext, probe: Probe) -> Signed | None:
    u1 = _usable(ctx, probe.k)
    return forging.with_u1(ctx, ctx.subgroup_point(), u1) if u1 else None


def _forge_u2(ctx: SearchContext, probe: Probe) -> Signed | None:
    u2 = _usable(ctx, probe.k)
    return forging.with_u2(ctx, u2) if u2 else None


def _forge_u1_and_u2(ctx: SearchContext, probe: Probe) -> Signed | None:
    u = _usable(ctx, probe.k)
    return forging.with_sum(ctx, u, u, ctx.subgroup_point()) if u else None


def _forge_result(ctx: SearchContext, probe: Probe) -> Signed | None:
    """The probe's point becomes R."""
    if not probe.p or forging.r_of(ctx, probe.p) == 0:
        return None
    message = ctx.message()
    low_s = (ctx.scalar() + 1) // 2
    return forging.with_s(ctx, probe.p, message, low_s)


def _forge_terms(ctx: SearchContext, probe: Probe) -> Signed | None:
    """The probe's two points become [u1]G and [u2]Q."""
    if not probe.log or not probe.q:
        return None
    if probe.q == ctx.curve.infinity or not ctx.in_subgroup(probe.q):
        return None
    return forging.with_terms(ctx, probe.log, probe.q)


def _forge_sum(ctx: SearchContext, probe: Probe) -> Signed | None:
    """The probe's k, l and p become u1, u2 and the key. u1 may be zero."""
    u1, u2 = probe.k, _usable(ctx, probe.l)
    if u1 is None or u1 >= ctx.n or u2 is None or not probe.p:
        return None
    return forging.with_sum(ctx, u1, u2, probe.p)


def _forge_without_key(ctx: SearchContext, public: bytes, order: int) -> Signed | None:
    """A signature in which R is [u1]G, and u2 a multiple of `order`.

    It holds for a key of that order, and for any verifier in which [u2]Q comes to nothing.
    """
    result = ctx.subgroup_point()
    r = forging.r_of(ctx, result)
    u1 = ctx.cache.logs[result]

    def attempt(message: Message) -> Signed | None:
        s = ctx.ratio(forging.e_of(ctx, message), u1)
        u2 = ctx.ratio(r, s)
        if u2 % order != 0 or not forging.is_low(ctx, s):
            return None
        return Signed(public, message, r, s)

    return first(map(attempt, ctx.messages()), order.bit_length() + 1)


def _forge_for_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    """Signs a real message under the probe's point. That needs its logarithm, or a small order."""
    public = ctx.p(probe)
    is_infinity = probe.p == ctx.curve.infinity
    if probe.log is not None and not is_infinity:
        return forging.with_key(ctx, probe.log, ctx.message())._replace(public=public)
    if 0 < probe.order <= MAX_SMALL_ORDER or is_infinity:
        return _forge_without_key(ctx, public, probe.order or 1)
    return None


def _forge_for_bad_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    """The signature that a verifier is likeliest to accept if it does not check the key."""
    return _forge_for_key(ctx, probe) or _forge_without_key(ctx, ctx.p(probe), 1)


def _forge_for_any_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    """Signs under the probe's point, and chooses the digest if no real message will do."""
    if probe.log is not None or probe.order or not probe.p or probe.p == ctx.curve.infinity:
        return _forge_for_key(ctx, probe)
    u1, u2 = ctx.scalar(), ctx.scalar()
    signed = forging.lowered(ctx, forging.with_sum(ctx, u1, u2, probe.p))
    return signed._replace(public=ctx.p(probe))


def _forge_leading_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    """u1 is short, so the first doublings of a shared loop are of the key alone.

    Where other digests may be refused, it is zero: a refusal must count as a failure.
    """
    key = probe.p or ctx.subgroup_point()

    def attempt(u2: int) -> Signed:
        if forging.outgrows_digests(ctx.curve):
            zeros = Message(usual_hash(ctx.curve), bytes(max(USUAL_SIZES)))
            return forging.with_sum(ctx, 0, u2, key)._replace(message=zeros)
        return forging.with_sum(ctx, 1 + ctx.rng.bits(ctx.n.bit_length() // 2), u2, key)

    # To lower a high s would be to negate u1 and u2.
    attempts = (attempt(starting_with_one(ctx)) for _ in count())
    return first_where(attempts, lambda signed: forging.is_low(ctx, signed.s), 1)


def _builders(form: EcdsaSignature, needs_message: bool) -> list[InputBuilder]:
    """For signatures in this form: of a real message, or of any digest."""

    def builder(kinds: set[Kind], forge: Forge, suffix: str = "", remark: str = "") -> InputBuilder:
        def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
            signed = forge(ctx, probe)
            if signed is None:
                return None
            if probe.signed and probe.data is not None:  # the probe spells the signature itself
                sig: bytes | None = probe.data
            else:
                sig = form.write(ctx.curve, signed.r, signed.s)
            if sig is None:
                return None
            hash_name, digest, msg = signed.message
            if not needs_message:
                return {"public": signed.public, "digest": digest, "sig": sig}
            if msg is None:
                return None
            message = {"msg": msg, "hash": hash_name.encode(), "digest": digest}
            return {"public": signed.public, **message, "sig": sig}

        return InputBuilder(kinds, build, suffix, remark)

    misspellings = Kind.DER if form is DER_SIGNATURE else Kind.P1363
    builders = [
        builder({Kind.RANDOM}, _forge_ordinary),
        builder({Kind.SIGNATURE, misspellings}, lambda ctx, probe: probe.signed),
        builder({Kind.RESULT}, _forge_result, remark="The result is R."),
        builder({Kind.PAIR}, _forge_terms, remark="The two points are [u1]G and [u2]Q."),
        builder({Kind.BAD_POINT}, _forge_for_bad_key),
    ]
    if needs_message:
        return [
            *builders,
            builder({Kind.SCALAR}, _forge_u1, "as-u1", "The scalar is u1, which multiplies G."),
            builder(
                {Kind.SCALAR}, _forge_u2, "as-u2", "The scalar is u2, which multiplies the key."
            ),
            builder({Kind.POINT, Kind.ENCODING}, _forge_for_key),
        ]
    zero_digest = builder({Kind.TO_DOUBLE}, _forge_leading_key, "zero-digest", ZERO_DIGEST)
    return [
        *builders,
        builder({Kind.SCALAR}, _forge_u1_and_u2, remark="The scalar is both u1 and u2."),
        builder({Kind.POINT, Kind.TO_DOUBLE, Kind.ENCODING}, _forge_for_any_key),
        builder({Kind.TO_TABULATE}, _forge_leading_key),
        zero_digest._replace(curves=curve_sets.BEYOND_DIGESTS),
        builder({Kind.SUM}, _forge_sum, remark="k is u1, and l is u2."),
    ]


HASHED_MESSAGE = {"msg": MESSAGE, "hash": HASH_NAME, "digest": MESSAGE_DIGEST}

OPERATIONS = [
    Operation(
        name="ecdsa_verify",
        summary="Whether the signature of the message holds (SEC 1 §4.1.4).",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"public": POINT, **HASHED_MESSAGE, "sig": RAW_SIGNATURE},
        output=TRUE,
        judge=judge_p1363,
        builders=_builders(RAW_SIGNATURE, needs_message=True),
    ),
    Operation(
        name="ecdsa_verify_der",
        summary="`ecdsa_verify`, with the signature in DER.",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"public": POINT, **HASHED_MESSAGE, "sig": DER_SIGNATURE},
        output=TRUE,
        judge=judge_der,
        builders=_builders(DER_SIGNATURE, needs_message=True),
    ),
    Operation(
        name="ecdsa_verify_digest",
        summary="`ecdsa_verify`, for a digest that need not be any message's.",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"public": POINT, "digest": DIGEST, "sig": RAW_SIGNATURE},
        output=TRUE,
        judge=judge_digest,
        builders=_builders(RAW_SIGNATURE, needs_message=False),
    ),
]
