"""Makes ECDSA signatures whose verification meets chosen values, by solving for the key.

Verification computes R = [u1]G + [u2]Q, with u1 = e/s and u2 = r/s. A real message fixes e, so
R and one of s, u1 and u2 can be chosen. With a chosen digest, u1, u2 and Q can all be.
"""

from curveproof.engine.curves import Point
from curveproof.vectors.encodings.digests import USUAL_SIZES, leftmost_bits, usual_hash
from curveproof.vectors.judging.requests import mul_double
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Message, Signed


def e_of(ctx: SearchContext, message: Message) -> int:
    return leftmost_bits(ctx.curve, message.digest) % ctx.n


def r_of(ctx: SearchContext, point: Point) -> int:
    return ctx.x(point) % ctx.n


def chosen_digest(ctx: SearchContext, e: int) -> Message:
    """Of a usual length if one is long enough, with random bits after those that count."""
    size = next((s for s in USUAL_SIZES if s >= ctx.curve.scalar_size), ctx.curve.scalar_size)
    spare = 8 * size - ctx.n.bit_length()
    return Message(usual_hash(ctx.curve), (e << spare | ctx.rng.bits(spare)).to_bytes(size))


def with_s(
    ctx: SearchContext, result: Point, message: Message, s: int, r: int | None = None
) -> Signed:
    """The key is the one with which verification reaches `result`."""
    r, e = r_of(ctx, result) if r is None else r, e_of(ctx, message)
    if result in ctx.cache.logs:  # a shortcut to the same key
        key = ctx.mul_base(ctx.ratio(s * ctx.cache.logs[result] - e, r))
    else:
        key = ctx.run(mul_double(ctx.ratio(-e, r), ctx.ratio(s, r), result))
    return Signed(ctx.encode(key), message, r, s)


def is_low(ctx: SearchContext, s: int) -> bool:
    return 2 * s < ctx.n


def lowered(ctx: SearchContext, signed: Signed) -> Signed:
    """Some systems refuse a high s, and would never reach what such a case is about."""
    return signed._replace(s=min(signed.s, ctx.n - signed.s))


def _message_for(ctx: SearchContext, u1: int) -> tuple[Message, int]:
    """And the s that gives this u1: a low one, in any but a toy group."""
    drawn = ((m, ctx.ratio(e_of(ctx, m), u1)) for m in ctx.messages())
    return first((pair if is_low(ctx, pair[1]) else None for pair in drawn), 1) or next(drawn)


def with_u1(ctx: SearchContext, result: Point, u1: int) -> Signed:
    return with_s(ctx, result, *_message_for(ctx, u1))


def with_u2(ctx: SearchContext, u2: int) -> Signed:
    choices = ((result, ctx.ratio(r_of(ctx, result), u2)) for result in ctx.cache.pool)
    result, s = min(choices, key=lambda choice: not is_low(ctx, choice[1]))
    return with_s(ctx, result, ctx.message(), s)


def with_key(
    ctx: SearchContext, private: int, message: Message, result: Point | None = None
) -> Signed:
    """An honest signature, but for its nonce: the logarithm of `result`."""
    result = result or ctx.subgroup_point()
    r = r_of(ctx, result)
    s = ctx.ratio(e_of(ctx, message) + r * private, ctx.cache.logs[result])
    return lowered(ctx, Signed(ctx.encode(ctx.mul_base(private)), message, r, s))


def ordinary(ctx: SearchContext, message: Message | None = None) -> Signed:
    return with_key(ctx, ctx.cache.logs[ctx.other_point()], message or ctx.message())


def with_terms(ctx: SearchContext, u1: int, second: Point) -> Signed:
    """[u2]Q is `second`, a point of the subgroup. If the sum is infinity, r is that of [u1]G."""
    term, (message, s) = ctx.mul_base(u1), _message_for(ctx, u1)
    r = r_of(ctx, ctx.add(term, second)) or r_of(ctx, term)
    return Signed(ctx.encode(ctx.divide(second, ctx.ratio(r, s))), message, r, s)


def with_sum(ctx: SearchContext, u1: int, u2: int, key: Point) -> Signed:
    """For a chosen digest. If the sum is infinity, r is that of G."""
    r = r_of(ctx, ctx.run(mul_double(u1, u2, key))) or r_of(ctx, ctx.curve.generator)
    s = ctx.ratio(r, u2)
    return Signed(ctx.encode(key), chosen_digest(ctx, u1 * s % ctx.n), r, s)
