"""Keys and messages for which RFC 6979 gives an unusual nonce, r or s."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from curveproof.vectors.encodings.digests import digest_of, nonce_candidates, usual_hash
from curveproof.vectors.families import family
from curveproof.vectors.families.leading_zeros import short_limit
from curveproof.vectors.families.messages import SEARCH_BITS, out_of_range_bits
from curveproof.vectors.families.wording import counted
from curveproof.vectors.search.context import SearchContext, first_where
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

Test = Callable[[int, Message], bool]  # takes the private key
MAX_CANDIDATES = 256


def _candidates(ctx: SearchContext, private: int, message: Message) -> Iterator[int]:
    drawn = nonce_candidates(ctx.curve, private, message.digest, message.hash)
    return islice(drawn, MAX_CANDIDATES)


def _signing_value(ctx: SearchContext, private: int, message: Message, wanted: str) -> int:
    """The "nonce", the "r" or the "s" of RFC 6979's signature."""
    k = next((k for k in _candidates(ctx, private, message) if 0 < k < ctx.n), 1)
    if wanted == "nonce":
        return k
    r = r_of(ctx, ctx.mul_base(k))
    if wanted == "r":
        return r
    return ctx.ratio(e_of(ctx, message) + r * private, k)


def _is_short(ctx: SearchContext, value: str, zero_bytes: int) -> tuple[str, Test]:
    """A comment and its test."""
    limit = short_limit(ctx.n, zero_bytes)
    comment = f"RFC 6979's {value} starts with {counted(zero_bytes, 'zero byte')}."
    return comment, lambda private, message: _signing_value(ctx, private, message, value) < limit


def _is_retried(ctx: SearchContext, times: int) -> tuple[str, Test]:
    """A comment and its test."""

    def test(private: int, message: Message) -> bool:
        return all(k >= ctx.n for k in islice(_candidates(ctx, private, message), times))

    subject = (
        "candidate for the nonce is" if times == 1 else f"{times} candidates for the nonce are"
    )
    return f"RFC 6979's first {subject} n or more.", test


@family(Kind.SIGNING)
def nonce(ctx: SearchContext) -> Iterator[Probe]:
    usual = usual_hash(ctx.curve)

    def search(name: str, comment: str, test: Test, hash_name: str, bits: int) -> Iterator[Probe]:
        private = ctx.scalar()
        if message := first_where(ctx.messages(hash_name), partial(test, private), bits):
            yield Probe(name, comment, private, message=message)

    def is_round(private: int, message: Message) -> bool:
        return _signing_value(ctx, private, message, "nonce") % 256 == 0

    if ctx.n > 2**64:
        for value in ("nonce", "r", "s"):
            yield from search(f"short-{value}", *_is_short(ctx, value, 1), usual, 11)
    yield from search("round-nonce", "RFC 6979's nonce ends with a zero byte.", is_round, usual, 8)
    rarity = out_of_range_bits(ctx)
    for hash_name in sorted({usual, "SHA-1", "SHA-512"}):
        for times in (1, 2, 3):
            if times * (rarity - 1) < SEARCH_BITS:
                name = f"{hash_name.lower()}/retry-{times}"
                bits = min(times * rarity, SEARCH_BITS)
                yield from search(name, *_is_retried(ctx, times), hash_name, bits)


@family(Kind.SIGNING)
def rare_nonce(ctx: SearchContext) -> Iterator[Probe]:
    """The stored keys and messages, on each curve where they have their property."""
    usual = usual_hash(ctx.curve)

    def checked(name: str, comment: str, test: Test, private: int, msg: bytes) -> Iterator[Probe]:
        message = Message(usual, digest_of(usual, msg), msg)
        if private < ctx.n and test(private, message):
            yield Probe(name, comment, private, message=message)

    for_r, for_s = SHORT_R_AND_S.get(ctx.curve.name, (None, None))
    counters = {"nonce": SHORT_NONCES.get(ctx.n.bit_length()), "r": for_r, "s": for_s}
    for value, counter in counters.items():
        if counter is not None:
            msg = str(counter).encode()
            yield from checked(f"short-{value}", *_is_short(ctx, value, 2), FOUND_KEY, msg)
    yield from checked("retry", *_is_retried(ctx, 1), RETRY_KEY, RETRY_MESSAGE)


@family(Kind.SIGNING)
def repeated_input(ctx: SearchContext) -> Iterator[Probe]:
    """A nonce that does not depend on both the key and the message repeats here."""
    private, message = ctx.scalar(), ctx.message()
    for draw in range(4):
        yield Probe(f"key-{draw}", "This key signs several messages in the suite.", private)
        comment = "Several keys sign this message in the suite."
        yield Probe(f"message-{draw}", comment, message=message)
