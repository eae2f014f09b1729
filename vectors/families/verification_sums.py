"""Exceptional additions inside ECDSA's [u1]G + [u2]Q, for real messages."""

from collections.abc import Callable, Iterator
from functools import partial

from curveproof.engine.curves.endomorphisms import reduced_lattice
from curveproof.vectors.families import family
from curveproof.vectors.families.decompositions import eigenvalues
from curveproof.vectors.families.double_multiplication import GAP, relation_target, small_relations
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Message, Probe, Signed
from curveproof.vectors.search.targets import Target

MIN_BITS = 128  # smaller groups have no room for the digits that these cases fix
OUTCOMES = {"doubling": Target.DOUBLING_PARTWAY, "infinity": Target.INFINITY_PARTWAY}


def _searched(
    ctx: SearchContext, private: int, nonce: int, wanted: Callable[[int, int], bool], bits: int
) -> Signed | None:
    """Tries messages until u1 and u2 are as wanted, as one in 2^bits is."""
    n, key = ctx.n, ctx.encode(ctx.mul_base(private))
    r = forging.r_of(ctx, ctx.mul_base(nonce))
    step = ctx.ratio(1, nonce)

    def attempt(message: Message) -> Signed | None:
        s = (forging.e_of(ctx, message) + r * private) * step % n
        u2 = ctx.ratio(r, s)
        return Signed(key, message, r, s) if wanted((nonce - u2 * private) % n, u2) else None

    return first(map(attempt, ctx.messages()), bits)


@family(Kind.SIGNATURE)
def related_key(ctx: SearchContext) -> Iterator[Probe]:
    bits = ctx.n.bit_length()
    for name, log in small_relations(ctx).items():
        comment = f"The key is [{name}]G."
        signed = forging.with_key(ctx, log, ctx.message())
        target = relation_target(ctx, log)
        yield Probe(name, comment, signed=signed, target=target)
        false = signed._replace(message=ctx.message())
        yield Probe(f"{name}-false", comment, signed=false, target=target)

    def equal_top(u1: int, u2: int) -> bool:
        """Then the first addition is a doubling, or gives infinity."""
        return u1 >> bits - 10 == u2 >> bits - 10

    for name, log in {"1": 1, "minus-1": -1}.items() if bits > MIN_BITS else ():
        for draw in range(3):
            # The nonce is u1 + u2 for the key G, and u1 - u2 for -G.
            nonce = (
                ctx.scalar() >> 12 if log < 0 else ctx.scalar() & ~ones(bits - 9) | 1 << bits - 10
            )
            if close := _searched(ctx, log, nonce, equal_top, 10):
                comment = f"The key is [{name}]G, and u1 and u2 have the same leading bits."
                target = relation_target(ctx, log, cancels=log < 0)
                yield Probe(f"{name}-equal-top-{draw}", comment, signed=close, target=target)


@family(Kind.SIGNATURE)
def related_terms(ctx: SearchContext) -> Iterator[Probe]:
    for rank, root in enumerate(eigenvalues(ctx.curve), 1):
        for name, factor in ((f"lambda-{rank}", root), (f"minus-lambda-{rank}", -root)):
            u1 = ctx.scalar()
            signed = forging.with_terms(ctx, u1, ctx.mul_base(u1 * factor))
            yield Probe(
                name, f"[u2]Q is [{name}] times [u1]G.", signed=signed, target=Target.RELATED_Y
            )
    for at in (0, 60) if ctx.n.bit_length() > MIN_BITS else ():
        high, low = ctx.scalar() >> 1 & ~ones(at + GAP), ctx.rng.bits(at - GAP)
        for order, before in (("downwards", high), ("upwards", low)):
            for outcome, sign in (("doubling", 1), ("infinity", -1)):
                second = ctx.mul_base((sign << at) - before)
                signed = forging.with_terms(ctx, high + (1 << at) + low, second)
                comment = f"Adding G's table {order} to [u2]Q, bit {at} of u1 gives {outcome}."
                if at or (order == "downwards" and sign > 0):
                    yield Probe(
                        f"table-{order}-bit-{at}/{outcome}",
                        comment,
                        signed=signed,
                        target=OUTCOMES[outcome],
                    )


def _with_low_bits(ctx: SearchContext, nonce: int, low: int, count: int) -> Signed | None:
    """The lowest `count` bits of u1 are `low`, and those of u2 are zero.

    R and the message fix u1/u2, so the higher bits of both are a nearest-vector problem.
    """
    n, result, message = ctx.n, ctx.mul_base(nonce), ctx.message()
    r = forging.r_of(ctx, result)
    slope, middle = ctx.ratio(forging.e_of(ctx, message), r), n >> count + 1
    # With u1 = low + (middle + a) 2^count and u2 = (middle - b) 2^count, u1 = slope u2 is:
    target = slope * middle - middle - ctx.ratio(low, 1 << count)
    a, b = reduced_lattice(n, slope).decompose(target % n)
    if max(abs(a), abs(b)) >= middle:
        return None
    return forging.with_s(ctx, result, message, ctx.ratio(r, middle - b << count))


def _ends_with(digit: int, u1: int, u2: int) -> bool:
    """An even u1 has no last digit in a NAF, so the order of the two additions does not matter."""
    return (u2 - digit) % 512 == 0 and u1 % 2 == 0


@family(Kind.SIGNATURE, "lone-digit")
def lone_digit_signature(ctx: SearchContext) -> Iterator[Probe]:
    """As for a chosen digest, where that can be done: R is what the sum comes to from there on."""
    bits = ctx.n.bit_length()
    for at in sorted({0, 1, 12, 36, (bits // 2 - 30) // 12 * 12}) if bits > MIN_BITS else ():
        for name, digit in (("g", 1), ("minus-g", -1), ("3g", 3)):
            below = ctx.rng.bits(at - GAP) | (at > GAP)
            for outcome, rest in (("doubling", 2 * digit << at), ("infinity", 0)):
                low = (digit << at) + below & ones(at + GAP)
                if rest + below and (signed := _with_low_bits(ctx, rest + below, low, at + GAP)):
                    comment = f"Adding u1's digit at bit {at} ({name}) gives {outcome}."
                    yield Probe(
                        f"bit-{at}/{name}/{outcome}",
                        comment,
                        signed=signed,
                        target=OUTCOMES[outcome],
                    )
    for name, digit in (("q", 1), ("minus-q", -1)) if bits > MIN_BITS else ():
        private = ctx.scalar()
        wanted = partial(_ends_with, digit)
        if signed := _searched(ctx, private, 2 * digit * private % ctx.n, wanted, 10):
            comment = f"R is twice {name}, u2's last digit: the last addition doubles."
            yield Probe(
                f"bit-0/{name}/doubling", comment, signed=signed, target=Target.DOUBLING_PARTWAY
            )
