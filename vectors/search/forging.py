"""Makes ECDSA signatures whose verification meets chosen values, by solving for the key.

Verification computes R = [u1]G + [u2]Q, with u1 = e/s and u2 = r/s. A real message fixes e, so
R and one of s, u1 and u2 can be chosen. With a chosen digest, u1, u2 and Q can all be.
"""

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.digests import USUAL_SIZES, leftmost_bits, usual_hash
from curveproof.vectors.judging.requests import mul_double
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.probes import Message, Signed


def e_of(ctx: SearchContext, message: Message) -> int:
    """The number that ECDSA signs (SEC 1 §4.1.3, step 5), modulo n."""
    return leftmost_bits(ctx.curve, message.digest) % ctx.n


def r_of(ctx: SearchContext, point: Point) -> int:
    """The r of a signature whose R is this point. Infinity gives zero."""
    return ctx.x(point) % ctx.n


def chosen_digest(ctx: SearchContext, e: int) -> Message:
    """A digest whose leftmost bits are e, followed by random ones up to a usual length."""
    needed = ctx.curve.scalar_size
    size = next((usual for usual in USUAL_SIZES if usual >= needed), needed)
    spare_bits = 8 * size - ctx.n.bit_length()
    digest = (e << spare_bits) | ctx.rng.bits(spare_bits)
    return Message(usual_hash(ctx.curve), digest.to_bytes(size))


def outgrows_digests(curve: Curve) -> bool:
    """There, as on P-521, a chosen digest is longer than any hash's, and may be refused."""
    return curve.scalar_size > max(USUAL_SIZES)


def with_s(
    ctx: SearchContext, result: Point, message: Message, s: int, r: int | None = None
) -> Signed:
    """A signature whose verification computes `result` as R. A wrong r makes it false."""
    if r is None:
        r = r_of(ctx, result)
    e = e_of(ctx, message)
    # Q = ([s]R - [e]G)/r, which is quicker to compute if R's logarithm is known.
    if result in ctx.cache.logs:
        key = ctx.mul_base(ctx.ratio(s * ctx.cache.logs[result] - e, r))
    else:
        key = ctx.run(mul_double(ctx.ratio(-e, r), ctx.ratio(s, r), result))
    return Signed(ctx.encode(key), message, r, s)


def is_low(ctx: SearchContext, s: int) -> bool:
    return 2 * s < ctx.n


def lowered(ctx: SearchContext, signed: Signed) -> Signed:
    """The signature with a low s. Some systems refuse a high one before they compute anything."""
    return signed._replace(s=min(signed.s, ctx.n - signed.s))


def _message_for(ctx: SearchContext, u1: int) -> tuple[Message, int]:
    """A message and an s that give this u1. The s is low, except perhaps in a toy group."""

    def s_for(message: Message) -> int:
        return ctx.ratio(e_of(ctx, message), u1)

    message = first_where(ctx.messages(), lambda drawn: is_low(ctx, s_for(drawn)), 1)
    message = message or ctx.message()
    return message, s_for(message)


def with_u1(ctx: SearchContext, result: Point, u1: int) -> Signed:
    """A true signature whose verification has this R and this u1."""
    message, s = _message_for(ctx, u1)
    return with_s(ctx, result, message, s)


def with_u2(ctx: SearchContext, u2: int) -> Signed:
    """A true signature whose verification has this u2, with a low s if some R gives one."""

    def s_for(result: Point) -> int:
        return ctx.ratio(r_of(ctx, result), u2)

    pool = ctx.cache.pool
    result = next((point for point in pool if is_low(ctx, s_for(point))), pool[0])
    return with_s(ctx, result, ctx.message(), s_for(result))


def with_key(
    ctx: SearchContext, private: int, message: Message, result: Point | None = None
) -> Signed:
    """Signs as SEC 1 §4.1.3 does, with the logarithm of `result` as the nonce."""
    result = result or ctx.subgroup_point()
    r = r_of(ctx, result)
    s = ctx.ratio(e_of(ctx, message) + r * private, ctx.cache.logs[result])
    return lowered(ctx, Signed(ctx.encode(ctx.mul_base(private)), message, r, s))


def ordinary(ctx: SearchContext, message: Message | None = None) -> Signed:
    """A true signature under a random key."""
    private = ctx.cache.logs[ctx.other_point()]
    return with_key(ctx, private, message or ctx.message())


def with_terms(ctx: SearchContext, u1: int, second: Point) -> Signed:
    """A signature whose verification adds [u1]G to `second`, a point of the subgroup.

    If the sum is infinity, r is that of [u1]G.
    """
    term = ctx.mul_base(u1)
    message, s = _message_for(ctx, u1)
    r = r_of(ctx, ctx.add(term, second)) or r_of(ctx, term)
    key = ctx.divide(second, ctx.ratio(r, s))
    return Signed(ctx.encode(key), message, r, s)


def with_sum(ctx: SearchContext, u1: int, u2: int, key: Point) -> Signed:
    """A signature of a chosen digest, whose verification computes [u1]G + [u2]key.

    If the sum is infinity, r is that of G.
    """
    result = ctx.run(mul_double(u1, u2, key))
    r = r_of(ctx, result) or r_of(ctx, ctx.curve.generator)
    s = ctx.ratio(r, u2)
    return Signed(ctx.encode(key), chosen_digest(ctx, u1 * s % ctx.n), r, s)
