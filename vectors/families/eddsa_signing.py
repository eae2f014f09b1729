"""EdDSA keys and messages whose hashes, nonces and signatures are unusual."""

from collections.abc import Callable, Iterator

from curveproof.vectors.families import family
from curveproof.vectors.families.leading_zeros import short_limit
from curveproof.vectors.families.wording import counted
from curveproof.vectors.operations.eddsa import expand, key_size, wide_scalar
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

# Around the ends of SHA-512's and SHAKE256's blocks, after each prefix that EdDSA hashes.
LENGTHS = (0, 1, 11, 12, 13, 31, 32, 47, 48, 63, 64, 65, 68, 69, 70, 79, 80, 95, 96, 97, 128, 1023)


# By name: a comment, and the test that some bytes must pass for it to be true.
Searches = dict[str, tuple[str, Callable[[bytes], bool]]]


def _with_zero_bytes(ctx: SearchContext, size: int) -> Iterator[tuple[str, str, bytes]]:
    random = ctx.rng.take(size - 1)
    yield "zeros", "is all zeros", bytes(size)
    yield "ones", "is all ones", b"\xff" * size
    for zeros in (2, 4, 8, 16):
        rest = random[: size - zeros]
        yield f"first-{zeros}-zero", f"starts with {zeros} zero bytes", bytes(zeros) + rest
        yield f"last-{zeros}-zero", f"ends with {zeros} zero bytes", rest + bytes(zeros)
    yield "first-zero", "starts with a zero byte", b"\0" + random
    yield "last-zero", "ends with a zero byte", random + b"\0"


@family(Kind.EDDSA_KEY)
def private_key(ctx: SearchContext) -> Iterator[Probe]:
    curve, size = ctx.curve, key_size(ctx.curve)

    def secret(private: bytes) -> int:
        return expand(curve, private)[0]

    def highest_11_bits(private: bytes) -> int:
        return secret(private) >> (curve.field.p.bit_length() - 11)

    def public(private: bytes) -> bytes:
        return ctx.encode(ctx.mul_base(secret(private)))

    searches: Searches = {
        "scalar-lowest": (
            "The secret scalar starts with a one and ten zeros.",
            lambda private: highest_11_bits(private) == 1 << 10,
        ),
        "scalar-highest": (
            "The secret scalar starts with eleven ones.",
            lambda private: highest_11_bits(private) == ones(11),
        ),
        "scalar-round": (
            "The secret scalar is a multiple of 2^12.",
            lambda private: secret(private) % 2**12 == 0,
        ),
        "prefix-zero": (
            "The prefix from which nonces are derived starts with a zero byte.",
            lambda private: expand(curve, private)[1][0] == 0,
        ),
        "public-first-zero": (
            "The lowest byte of the public key's y is zero.",
            lambda private: public(private)[0] == 0,
        ),
        "public-last-zero": (
            "The highest byte of the public key's y is zero.",
            lambda private: public(private)[ctx.field.size - 1] == 0,
        ),
    }
    for name, (comment, wanted) in searches.items():
        if private := first_where(ctx.rng.strings(size), wanted, 10):
            yield Probe(name, comment, inputs={"private": private})
    for name, what, private in _with_zero_bytes(ctx, size):
        yield Probe(name, f"The private key {what}.", inputs={"private": private})


def _message_searches(ctx: SearchContext, private: bytes) -> Searches:
    """The values are those of RFC 8032 §5.1.6, which calls the nonce r and the challenge k."""
    curve, n = ctx.curve, ctx.n
    secret, prefix = expand(curve, private)
    public = ctx.encode(ctx.mul_base(secret))
    hash_bits = 2 * 8 * key_size(curve)
    short_nonce = short_limit(n) >> 4

    def nonce(msg: bytes) -> int:
        return wide_scalar(curve, prefix, msg) % n

    def highest_11_bits_of_hash(msg: bytes) -> int:
        return wide_scalar(curve, prefix, msg) >> (hash_bits - 11)

    def encoded_r(msg: bytes) -> bytes:
        return ctx.encode(ctx.mul_base(nonce(msg)))

    def challenge(msg: bytes) -> int:
        return wide_scalar(curve, encoded_r(msg), public, msg) % n

    def s(msg: bytes) -> int:
        return (nonce(msg) + challenge(msg) * secret) % n

    return {
        "short-nonce": (
            f"The nonce is below 2^{short_nonce.bit_length() - 1}.",
            lambda msg: nonce(msg) < short_nonce,
        ),
        "high-nonce": ("The nonce is within n/2048 of n.", lambda msg: n - nonce(msg) < n // 2048),
        "round-nonce": ("The nonce is a multiple of 2^11.", lambda msg: nonce(msg) % 2**11 == 0),
        "short-hash": (
            "The highest 11 bits of the hash that gives the nonce are zeros.",
            lambda msg: highest_11_bits_of_hash(msg) == 0,
        ),
        "high-hash": (
            "The highest 11 bits of the hash that gives the nonce are ones.",
            lambda msg: highest_11_bits_of_hash(msg) == ones(11),
        ),
        "r-first-zero": ("The lowest byte of R's y is zero.", lambda msg: encoded_r(msg)[0] == 0),
        "r-last-zero": (
            "The highest byte of R's y is zero.",
            lambda msg: encoded_r(msg)[ctx.field.size - 1] == 0,
        ),
        "short-challenge": ("The challenge is below n/256.", lambda msg: challenge(msg) < n // 256),
        "short-s": ("S is below n/256.", lambda msg: s(msg) < n // 256),
    }


@family(Kind.EDDSA_MESSAGE, target=Target.MESSAGE)
def message(ctx: SearchContext) -> Iterator[Probe]:
    private = ctx.rng.take(key_size(ctx.curve))

    def probe(name: str, comment: str, msg: bytes) -> Probe:
        return Probe(name, comment, inputs={"private": private, "msg": msg})

    for size in LENGTHS:
        comment = f"The message has {counted(size, 'byte')}."
        yield probe(f"length-{size}", comment, ctx.rng.take(size))
    yield probe("zeros", "The message is all zeros.", bytes(32))
    for name, (comment, wanted) in _message_searches(ctx, private).items():
        # Every search tries the same messages, so that they share their multiplications.
        messages = ctx.cache.context("eddsa messages").rng.strings(12)
        if msg := first_where(messages, wanted, 12):
            yield probe(name, comment, msg)
