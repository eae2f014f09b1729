"""Exceptional additions inside ECDSA's [u1]G + [u2]Q, for real messages."""

from collections.abc import Callable, Iterator
from itertools import product

from curveproof.engine.curves.endomorphisms import reduced_lattice
from curveproof.vectors.families import family
from curveproof.vectors.families.double_multiplication import (
    GAP,
    OUTCOMES,
    eigenvalue_relations,
    relation_target,
    small_relations,
)
from curveproof.vectors.families.wording import signed_name
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Message, Probe, Signed
from curveproof.vectors.search.targets import Target

MIN_BITS = 128  # smaller groups have no room for the digits that these cases fix


def _searched(
    ctx: SearchContext, private: int, nonce: int, wanted: Callable[[int, int], bool], bits: int
) -> Signed | None:
    """Signs messages until verification's u1 and u2 are as wanted, as one pair in 2^bits is."""
    key = ctx.encode(ctx.mul_base(private))
    r = forging.r_of(ctx, ctx.mul_base(nonce))
    nonce_inverse = ctx.ratio(1, nonce)

    def attempt(message: Message) -> Signed | None:
        s = (forging.e_of(ctx, message) + r * private) * nonce_inverse % ctx.n
        u2 = ctx.ratio(r, s)
        u1 = (nonce - u2 * private) % ctx.n
        return Signed(key, message, r, s) if wanted(u1, u2) else None

    return first(map(attempt, ctx.messages()), bits)


def _with_equal_top_bits(ctx: SearchContext, private: int) -> Signed | None:
    """Under the key G or -G. The first addition is then a doubling, or gives infinity."""
    shift = ctx.n.bit_length() - 10
    drawn = ctx.scalar()
    # Under G the nonce is u1 + u2, so its top bits lie midway between two even numbers.
    as_sum = (drawn & ~ones(shift + 1)) | (1 << shift)
    # Under -G it is u1 - u2, so it is small.
    as_difference = drawn >> 12
    nonce = as_sum if private == 1 else as_difference
    return _searched(ctx, private, nonce, lambda u1, u2: u1 >> shift == u2 >> shift, 10)


@family(Kind.SIGNATURE)
def related_key(ctx: SearchContext) -> Iterator[Probe]:
    for relation in small_relations(ctx):
        comment = f"The key is {relation.times('G')}."
        target = relation_target(ctx, relation.log)
        signed = forging.with_key(ctx, relation.log, ctx.message())
        yield Probe(relation.name, comment, signed=signed, target=target)
        comment += " The signature is of another message."
        false = signed._replace(message=ctx.message())
        yield Probe(f"{relation.name}-false", comment, signed=false, target=target)
    if ctx.n.bit_length() <= MIN_BITS:
        return
    for private, draw in product((1, -1), range(3)):
        if close := _with_equal_top_bits(ctx, private):
            comment = f"The key is [{private}]G. u1 and u2 have the same highest 10 bits."
            target = relation_target(ctx, private, cancels=private < 0)
            name = f"{signed_name(private)}-equal-top-{draw}"
            yield Probe(name, comment, signed=close, target=target)


def _table_after_key(ctx: SearchContext, at: int) -> Iterator[Probe]:
    """For code that computes [u2]Q first, and then adds an entry of G's table for each digit."""
    high = (ctx.scalar() >> 1) & ~ones(at + GAP)
    low = ctx.rng.bits(at - GAP)
    u1 = high + (1 << at) + low
    for order, added_before in (("downwards", high), ("upwards", low)):
        for outcome, (sign, happens, target) in OUTCOMES.items():
            second = ctx.mul_base((sign << at) - added_before)
            signed = forging.with_terms(ctx, u1, second)
            # At bit 0, only this one is kept.
            if at > 0 or (order, outcome) == ("downwards", "doubling"):
                comment = (
                    f"If u1's terms are added to [u2]Q {order}, adding the one for bit {at}"
                    f" {happens}."
                )
                name = f"table-{order}-bit-{at}/{outcome}"
                yield Probe(name, comment, signed=signed, target=target)


@family(Kind.SIGNATURE)
def related_terms(ctx: SearchContext) -> Iterator[Probe]:
    for positive in eigenvalue_relations(ctx):
        for relation in (positive, positive.negated()):
            u1 = ctx.scalar()
            signed = forging.with_terms(ctx, u1, ctx.mul_base(u1 * relation.log))
            comment = f"[u2]Q is {relation.times('[u1]G')}."
            yield Probe(relation.name, comment, signed=signed, target=Target.RELATED_Y)
    if ctx.n.bit_length() > MIN_BITS:
        yield from _table_after_key(ctx, 0)
        yield from _table_after_key(ctx, 60)


def _with_low_bits(ctx: SearchContext, nonce: int, low: int, count: int) -> Signed | None:
    """A signature in which the lowest `count` bits of u1 are `low`, and those of u2 are zero.

    R and the message fix u1/u2, so the higher bits of both are a nearest-vector problem.
    """
    n, result, message = ctx.n, ctx.mul_base(nonce), ctx.message()
    r = forging.r_of(ctx, result)
    slope = ctx.ratio(forging.e_of(ctx, message), r)
    middle = n >> (count + 1)
    # Put u1 = low + (middle + a) 2^count and u2 = (middle - b) 2^count.
    # Then u1 = slope u2 means that a + b slope is this:
    target = slope * middle - middle - ctx.ratio(low, 1 << count)
    a, b = reduced_lattice(n, slope).decompose(target % n)
    if max(abs(a), abs(b)) >= middle:
        return None
    u2 = (middle - b) << count
    return forging.with_s(ctx, result, message, ctx.ratio(r, u2))


def _lone_digit_of_u1(ctx: SearchContext, at: int) -> Iterator[Probe]:
    """The exceptional addition fixes the running sum, and only u1's lower bits follow it.

    So R is known, and can be chosen as the nonce's multiple.
    """
    for name, digit in (("g", 1), ("minus-g", -1), ("3g", 3)):
        lower_bits = ctx.rng.bits(at - GAP)
        if at > GAP:
            lower_bits |= 1
        term = digit << at
        low = (term + lower_bits) & ones(at + GAP)
        for outcome, (sign, happens, target) in OUTCOMES.items():
            nonce = sign * term + term + lower_bits
            if nonce != 0 and (signed := _with_low_bits(ctx, nonce, low, at + GAP)):
                comment = f"At bit {at}, u1 has the digit {digit}. Adding its term {happens}."
                yield Probe(f"bit-{at}/{name}/{outcome}", comment, signed=signed, target=target)


def _last_digit_of_u2(ctx: SearchContext, name: str, digit: int) -> Iterator[Probe]:
    def is_wanted(u1: int, u2: int) -> bool:
        # An even u1 has no last digit in a NAF, so the order of the two additions is no matter.
        return (u2 - digit) % 2**9 == 0 and u1 % 2 == 0

    private = ctx.scalar()
    nonce = 2 * digit * private % ctx.n
    if signed := _searched(ctx, private, nonce, is_wanted, 10):
        comment = f"At bit 0, u2 has the digit {digit}. Adding its term is a doubling."
        yield Probe(
            f"bit-0/{name}/doubling", comment, signed=signed, target=Target.DOUBLING_PARTWAY
        )


@family(Kind.SIGNATURE, "lone-digit")
def lone_digit_signature(ctx: SearchContext) -> Iterator[Probe]:
    """The cases of `double_multiplication.lone_digit` that can be had with a real message."""
    bits = ctx.n.bit_length()
    if bits <= MIN_BITS:
        return
    highest = (bits // 2 - 30) // 12 * 12  # the lattice can fix fewer than half of the bits
    for at in sorted({0, 1, 12, 36, highest}):
        yield from _lone_digit_of_u1(ctx, at)
    yield from _last_digit_of_u2(ctx, "q", 1)
    yield from _last_digit_of_u2(ctx, "minus-q", -1)
