"""EdDSA keys and messages whose hashes, nonces and signatures are unusual."""

from collections.abc import Callable, Iterator

from curveproof.vectors.families import family
from curveproof.vectors.families.leading_zeros import short_limit
from curveproof.vectors.operations.eddsa import expand, key_size, wide_scalar
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

# Around the ends of SHA-512's and SHAKE256's blocks, after each prefix that EdDSA hashes.
LENGTHS = (0, 1, 11, 12, 13, 31, 32, 47, 48, 63, 64, 65, 68, 69, 70, 79, 80, 95, 96, 97, 128, 1023)


def _drawn(ctx: SearchContext, size: int, wanted: Callable[[bytes], bool], bits: int) -> bytes:
    return (
        first(
            (data if wanted(data) else None for data in iter(lambda: ctx.rng.take(size), None)),
            bits,
        )
        or b""
    )


@family(Kind.EDDSA_KEY)
def private_key(ctx: SearchContext) -> Iterator[Probe]:
    curve, size = ctx.curve, key_size(ctx.curve)
    top = curve.field.p.bit_length()

    def secret(private: bytes) -> int:
        return expand(curve, private)[0]

    def public(private: bytes) -> bytes:
        return ctx.encode(ctx.mul_base(secret(private)))

    searches: dict[str, tuple[str, Callable[[bytes], bool]]] = {
        "scalar-lowest": ("scalar starts 1000…", lambda d: secret(d) >> top - 11 == 1 << 10),
        "scalar-highest": ("scalar starts 1111…", lambda d: secret(d) >> top - 11 == 2**11 - 1),
        "scalar-round": ("scalar ends with zeros", lambda d: secret(d) % 4096 == 0),
        "prefix-zero": (
            "nonce prefix starts with a zero byte",
            lambda d: not expand(curve, d)[1][0],
        ),
        "public-first-zero": ("public key's first byte is zero", lambda d: not public(d)[0]),
        "public-last-zero": ("public y is short", lambda d: not public(d)[ctx.field.size - 1]),
    }
    for name, (comment, wanted) in searches.items():
        yield Probe(name, f"The {comment}.", inputs={"private": _drawn(ctx, size, wanted, 10)})
    random = ctx.rng.take(size - 1)
    fixed = {"zeros": bytes(size), "ones": b"\xff" * size}
    for zeros in (2, 4, 8, 16):
        fixed[f"first-{zeros}-zero"] = random[: size - zeros].rjust(size, b"\0")
        fixed[f"last-{zeros}-zero"] = random[: size - zeros].ljust(size, b"\0")
    for name, private in {
        **fixed,
        "first-zero": b"\0" + random,
        "last-zero": random + b"\0",
    }.items():
        yield Probe(
            name, f"The private key's bytes are special: {name}.", inputs={"private": private}
        )


@family(Kind.EDDSA_MESSAGE, target=Target.MESSAGE)
def message(ctx: SearchContext) -> Iterator[Probe]:
    curve, n, size = ctx.curve, ctx.n, key_size(ctx.curve)
    private = ctx.rng.take(size)
    secret, prefix = expand(curve, private)
    public, short, wide_bits = ctx.encode(ctx.mul_base(secret)), short_limit(n), 16 * size

    def nonce(msg: bytes) -> int:
        return wide_scalar(curve, prefix, msg)

    def commitment(msg: bytes) -> bytes:
        return ctx.encode(ctx.mul_base(nonce(msg)))

    def challenge(msg: bytes) -> int:
        return wide_scalar(curve, commitment(msg), public, msg)

    searches: dict[str, tuple[str, Callable[[bytes], bool]]] = {
        "short-nonce": ("nonce has a leading zero", lambda m: nonce(m) % n < short >> 4),
        "high-nonce": ("nonce is just under n", lambda m: -nonce(m) % n < n >> 11),
        "round-nonce": ("nonce ends with zeros", lambda m: nonce(m) % n % 2048 == 0),
        "short-hash": ("nonce's hash has a leading zero", lambda m: not nonce(m) >> wide_bits - 11),
        "high-hash": (
            "nonce's hash has leading ones",
            lambda m: ~nonce(m) >> wide_bits - 11 == -2048,
        ),
        "r-first-zero": ("first byte of R is zero", lambda m: not commitment(m)[0]),
        "r-last-zero": ("y of R is short", lambda m: not commitment(m)[ctx.field.size - 1]),
        "short-challenge": ("challenge has a leading zero", lambda m: challenge(m) % n < n >> 8),
        "short-s": (
            "S has a leading zero",
            lambda m: (nonce(m) + challenge(m) * secret) % n < n >> 8,
        ),
    }
    messages = {
        f"length-{size}": (f"message has {size} bytes", ctx.rng.take(size)) for size in LENGTHS
    }
    messages["zeros"] = "message is all zeros", bytes(32)
    # One stream serves every search, so that they share their multiplications.
    for name, (comment, wanted) in searches.items():
        messages[name] = comment, _drawn(ctx.cache.context("eddsa messages"), 12, wanted, 12)
    for name, (comment, msg) in messages.items():
        yield Probe(name, f"The {comment}.", inputs={"private": private, "msg": msg})
