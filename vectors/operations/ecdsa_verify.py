"""ECDSA verification, as in SEC 1 §4.1.4."""

from collections.abc import Callable

from curveproof.engine.fields import byte_length
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import read_weierstrass_key
from curveproof.vectors.judging.requests import mul_double
from curveproof.vectors.operations import InputBuilder, Operation, is_prime_weierstrass
from curveproof.vectors.search import forging
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind, Message, Probe, Signed

Forge = Callable[[SearchContext, Probe], Signed | None]
Write = Callable[[SearchContext, int, int], bytes | None]


def read_digest(judgement: Judgement, digest: bytes) -> int:
    n, e = judgement.curve.order, leftmost_bits(judgement.curve, digest)
    judgement.note("short-digest", len(digest) < 20)
    judgement.note("long-digest", len(digest) > 64)
    judgement.note("truncated-digest", 8 * len(digest) > n.bit_length())
    judgement.note("unreduced-digest", e >= n)
    return e


def _verify(judgement: Judgement, public: bytes, digest: bytes, r: int, s: int) -> Steps[bool]:
    curve, n = judgement.curve, judgement.curve.order
    key = yield from read_weierstrass_key(judgement, public, "signer-outside-subgroup")
    if not (0 < r < n and 0 < s < n):
        raise RejectedError("signature-out-of-range")
    judgement.note("high-s", 2 * s > n)
    w = inverse(s, n)
    result = yield mul_double(read_digest(judgement, digest) * w % n, r * w % n, key)
    x = int.from_bytes(curve.x_bytes(result))
    if result == curve.infinity or x % n != r:
        raise RejectedError("false-signature")
    judgement.note("wrapped-r", x >= n)
    return True


def judge_digest(judgement: Judgement, public: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    size = judgement.curve.scalar_size
    if len(sig) != 2 * size:
        raise RejectedError("malformed-signature")
    r, s = int.from_bytes(sig[:size]), int.from_bytes(sig[size:])
    return (yield from _verify(judgement, public, digest, r, s))


def judge_der_digest(judgement: Judgement, public: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    try:
        r, s = der.read_signature(sig)
    except ValueError:
        raise RejectedError("malformed-signature") from None
    judgement.note("ber-signature", der.write_signature(r, s) != sig)
    return (yield from _verify(judgement, public, digest, r, s))


# Whoever reads these inputs has checked that `digest` is the `hash` of `msg`.
def judge_p1363(
    judgement: Judgement, public: bytes, msg: bytes, hash: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    return judge_digest(judgement, public, digest, sig)


def judge_der(
    judgement: Judgement, public: bytes, msg: bytes, hash: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    return judge_der_digest(judgement, public, digest, sig)


def _usable(ctx: SearchContext, k: int | None) -> int:
    """Zero for a scalar that verification cannot meet."""
    return k if k and k < ctx.n else 0


def forge_ordinary(ctx: SearchContext, probe: Probe) -> Signed:
    return forging.with_key(ctx, ctx.scalar(), ctx.message(), ctx.mul_base(ctx.scalar()))


def forge_u1(ctx: SearchContext, probe: Probe) -> Signed | None:
    u1 = _usable(ctx, probe.k)
    return forging.with_u1(ctx, ctx.subgroup_point(), u1) if u1 else None


def forge_u2(ctx: SearchContext, probe: Probe) -> Signed | None:
    u2 = _usable(ctx, probe.k)
    return forging.with_u2(ctx, u2) if u2 else None


def forge_u1_and_u2(ctx: SearchContext, probe: Probe) -> Signed | None:
    u = _usable(ctx, probe.k)
    return forging.with_sum(ctx, u, u, ctx.subgroup_point()) if u else None


def forge_result(ctx: SearchContext, probe: Probe) -> Signed | None:
    if not probe.p or not forging.r_of(ctx, probe.p):
        return None
    return forging.with_s(ctx, probe.p, ctx.message(), (ctx.scalar() + 1) // 2)


def forge_terms(ctx: SearchContext, probe: Probe) -> Signed | None:
    if (
        not probe.log
        or not probe.q
        or probe.q == ctx.curve.infinity
        or not ctx.in_subgroup(probe.q)
    ):
        return None
    return forging.with_terms(ctx, probe.log, probe.q)


def forge_sum(ctx: SearchContext, probe: Probe) -> Signed | None:
    if probe.k is None or probe.k >= ctx.n or not probe.p or not (u2 := _usable(ctx, probe.l)):
        return None
    return forging.with_sum(ctx, probe.k, u2, probe.p)


def _ignoring_the_key(ctx: SearchContext, public: bytes, order: int) -> Signed | None:
    """R is [u1]G, so this verifies wherever [u2]Q comes to nothing: `order` divides u2."""
    result = ctx.subgroup_point()
    r, u1 = forging.r_of(ctx, result), ctx.cache.logs[result]

    def attempt(message: Message) -> Signed | None:
        s = ctx.ratio(forging.e_of(ctx, message), u1)
        useful = ctx.ratio(r, s) % order == 0 and forging.is_low(ctx, s)
        return Signed(public, message, r, s) if useful else None

    return first(map(attempt, ctx.messages()), order.bit_length() + 1)


def forge_for_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    """For a real message, which needs a key of small order or a known private key."""
    public = ctx.p(probe)
    if probe.log is not None and probe.p != ctx.curve.infinity:
        return forging.with_key(ctx, probe.log, ctx.message())._replace(public=public)
    if 0 < probe.order <= 64 or probe.p == ctx.curve.infinity:
        return _ignoring_the_key(ctx, public, probe.order or 1)
    return None


def forge_for_bad_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    return forge_for_key(ctx, probe) or _ignoring_the_key(ctx, ctx.p(probe), 1)


def forge_for_any_key(ctx: SearchContext, probe: Probe) -> Signed | None:
    if probe.log is not None or probe.order or not probe.p or probe.p == ctx.curve.infinity:
        return forge_for_key(ctx, probe)
    signed = forging.with_sum(ctx, ctx.scalar(), ctx.scalar(), probe.p)
    return forging.lowered(ctx, signed)._replace(public=ctx.p(probe))


def write_p1363(ctx: SearchContext, r: int, s: int) -> bytes | None:
    size = ctx.curve.scalar_size
    fits = min(r, s) >= 0 and byte_length(max(r, s)) <= size
    return r.to_bytes(size) + s.to_bytes(size) if fits else None


def write_der(ctx: SearchContext, r: int, s: int) -> bytes:
    return der.write_signature(r, s)


def builders(write: Write, spelling: Kind, needs_message: bool) -> list[InputBuilder]:
    def builder(kinds: set[Kind], forge: Forge, suffix: str = "", remark: str = "") -> InputBuilder:
        def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
            if not (signed := forge(ctx, probe)):
                return None
            hash_name, digest, msg = signed.message
            spelled = probe.signed and probe.data is not None
            sig = probe.data if spelled else write(ctx, signed.r, signed.s)
            if sig is None or (needs_message and msg is None):
                return None
            whole = {"msg": msg or b"", "hash": hash_name.encode()} if needs_message else {}
            return {"public": signed.public, **whole, "digest": digest, "sig": sig}

        return InputBuilder(kinds, build, suffix, remark)

    for_message = [
        builder({Kind.SCALAR}, forge_u1, "as-u1", "It is u1 = e/s, which multiplies G."),
        builder({Kind.SCALAR}, forge_u2, "as-u2", "It is u2 = r/s, which multiplies the key."),
        builder({Kind.POINT, Kind.ENCODING}, forge_for_key),
    ]
    for_digest = [
        builder({Kind.SCALAR}, forge_u1_and_u2, remark="It is both u1 = e/s and u2 = r/s."),
        builder({Kind.POINT, Kind.ENCODING}, forge_for_any_key),
        builder({Kind.SUM}, forge_sum, remark="k is u1, and l is u2."),
    ]
    return [
        builder({Kind.RANDOM}, forge_ordinary),
        builder({Kind.SIGNATURE, spelling}, lambda ctx, probe: probe.signed),
        builder({Kind.RESULT}, forge_result, remark="The result is R."),
        builder({Kind.PAIR}, forge_terms, remark="The two are [u1]G and [u2]Q."),
        builder({Kind.BAD_POINT}, forge_for_bad_key),
        *(for_message if needs_message else for_digest),
    ]


P1363_BUILDERS = builders(write_p1363, Kind.P1363, needs_message=True)
DER_BUILDERS = builders(write_der, Kind.DER, needs_message=True)
DIGEST_BUILDERS = builders(write_p1363, Kind.P1363, needs_message=False)

OPERATIONS = [
    Operation("ecdsa_verify", is_prime_weierstrass, judge_p1363, P1363_BUILDERS),
    Operation("ecdsa_verify_der", is_prime_weierstrass, judge_der, DER_BUILDERS),
    Operation("ecdsa_verify_digest", is_prime_weierstrass, judge_digest, DIGEST_BUILDERS),
]
