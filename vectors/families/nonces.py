"""Keys and messages for which RFC 6979 gives an unusual nonce, r or s."""

from collections.abc import Callable, Iterator
from itertools import islice

from curveproof.vectors.encodings.digests import digest_of, nonce_candidates, usual_hash
from curveproof.vectors.families import family
from curveproof.vectors.families.leading_zeros import short_limit
from curveproof.vectors.families.messages import SEARCH_BITS, out_of_range_bits
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.forging import e_of, r_of
from curveproof.vectors.search.probes import Kind, Message, Probe

# Too rare to search for at each run. They were found by counting in decimal under this key and
# the usual hash, and are used only where they prove to have their property.
FOUND_KEY = int.from_bytes(b"curveproof")
SHORT_NONCES = {  # by the bits in n
    160: 37013,
    192: 49348,
    224: 88925,
    225: 314886,
    239: 239651,
    253: 8880,
    254: 3632,
    255: 93745,
    256: 152632,
    288: 22253,
    320: 372968,
    382: 8221,
    383: 112856,
    384: 58544,
    385: 443159,
    446: 31666,
    510: 110955,
    511: 81344,
    512: 26491,
    521: 480597,
}
SHORT_R_AND_S = {
    "secp224r1": (60688, 11602),
    "secp256r1": (37995, 636),
    "secp256k1": (47131, 97402),
    "secp384r1": (25039, 48172),
}
# RFC 6979's P-256 key, and the message that C2SP's CCTV found for it: the first nonce is above n.
RETRY_KEY = 0xC9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721
RETRY_MESSAGE = b"wv[vnX"

Test = Callable[[int, Message], bool]
MAX_CANDIDATES = 256


def _candidates(ctx: SearchContext, private: int, message: Message) -> Iterator[int]:
    drawn = nonce_candidates(ctx.curve, private, message.digest, message.hash)
    return islice(drawn, MAX_CANDIDATES)


def _nonce(ctx: SearchContext, private: int, message: Message) -> int:
    return next((k for k in _candidates(ctx, private, message) if 0 < k < ctx.n), 1)


def _signature(ctx: SearchContext, private: int, message: Message) -> tuple[int, int]:
    k = _nonce(ctx, private, message)
    r = r_of(ctx, ctx.mul_base(k))
    return r, ctx.ratio(e_of(ctx, message) + r * private, k)


def _refused(ctx: SearchContext, times: int) -> Test:
    return lambda d, m: all(k >= ctx.n for k in islice(_candidates(ctx, d, m), times))


def _short(ctx: SearchContext, zero_bytes: int) -> dict[str, Test]:
    limit = short_limit(ctx.n, zero_bytes)
    return {
        "nonce": lambda d, m: _nonce(ctx, d, m) < limit,
        "r": lambda d, m: _signature(ctx, d, m)[0] < limit,
        "s": lambda d, m: _signature(ctx, d, m)[1] < limit,
    }


@family(Kind.SIGNING)
def nonce(ctx: SearchContext) -> Iterator[Probe]:
    usual = usual_hash(ctx.curve)
    searches = [
        (f"short-{what}", f"The {what} starts with a zero byte.", usual, test, 11)
        for what, test in _short(ctx, 1).items()
        if ctx.n > 2**64
    ]
    comment = "The nonce ends with a zero byte."
    searches.append(("round-nonce", comment, usual, lambda d, m: _nonce(ctx, d, m) % 256 == 0, 8))
    for name in sorted({usual, "SHA-1", "SHA-512"}):
        for times in (t for t in (1, 2, 3) if t * (out_of_range_bits(ctx) - 1) < SEARCH_BITS):
            comment = f"The first {times} of RFC 6979's nonces are n or more."
            label, bits = f"{name.lower()}/retry-{times}", times * out_of_range_bits(ctx)
            searches.append((label, comment, name, _refused(ctx, times), min(bits, SEARCH_BITS)))
    for name, comment, hash_name, test, bits in searches if ctx.n > 256 else ():
        private, drawn = ctx.scalar(), ctx.messages(hash_name)
        if message := first((m if test(private, m) else None for m in drawn), bits):
            yield Probe(name, comment, private, message=message)


@family(Kind.SIGNING)
def rare_nonce(ctx: SearchContext) -> Iterator[Probe]:
    counters = (SHORT_NONCES.get(ctx.n.bit_length()), *SHORT_R_AND_S.get(ctx.curve.name, ()))
    found = [
        (f"short-{what}", f"The {what} starts with two zero bytes.", FOUND_KEY, b"%d" % count, test)
        for (what, test), count in zip(_short(ctx, 2).items(), counters, strict=False)
        if count
    ]
    comment = "RFC 6979's first nonce is n or more."
    found.append(("retry", comment, RETRY_KEY, RETRY_MESSAGE, _refused(ctx, 1)))
    for name, comment, private, msg, test in found:
        message = Message(usual := usual_hash(ctx.curve), digest_of(usual, msg), msg)
        if private < ctx.n and test(private, message):
            yield Probe(name, comment, private, message=message)


@family(Kind.SIGNING)
def repeated_input(ctx: SearchContext) -> Iterator[Probe]:
    """A nonce that leaves out the key, or the message, repeats here."""
    private, message = ctx.scalar(), ctx.message()
    for draw in range(4):
        yield Probe(f"key-{draw}", "One key signs several messages.", private)
        yield Probe(f"message-{draw}", "Several keys sign one message.", message=message)
