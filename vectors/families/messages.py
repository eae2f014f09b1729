"""Messages and digests at which hashing, truncation and reduction go wrong."""

from collections.abc import Callable, Iterator

from curveproof.vectors.encodings.digests import HASHES, digest_of, leftmost_bits, usual_hash
from curveproof.vectors.families import family
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.patterns import Depth, ones, patterns
from curveproof.vectors.search.probes import Kind, Message, Probe
from curveproof.vectors.search.targets import Target

# Found by hashing 8-byte counters: one 32-bit word of the SHA-256 is all zeros or all ones.
SPECIAL_WORDS = {
    "word-0-zeros": 0x5F71E065,
    "word-0-ones": 0x03C25D75,
    "word-1-zeros": 0x40CC7B49,
    "word-3-zeros": 0x10A1EEDF,
    "word-6-ones": 0x588843D0,
    "word-7-ones": 0x31459131,
}
# An event rarer than one in 2^this is not searched for.
SEARCH_BITS = 12


def out_of_range_bits(ctx: SearchContext) -> int:
    """A number with as many bits as n is n or more about one time in 2^this."""
    top = 1 << ctx.n.bit_length()
    return (top // (top - ctx.n)).bit_length()


def _found(
    ctx: SearchContext, hash_name: str, wanted: Callable[[bytes], bool], bits: int
) -> Message | None:
    return first((m if wanted(m.digest) else None for m in ctx.messages(hash_name)), bits)


def _real(ctx: SearchContext) -> Iterator[tuple[str, str, Message | None]]:
    for name in HASHES:
        label = name.lower()
        yield label, f"The hash is {name}.", ctx.message(name)
        short = _found(ctx, name, lambda digest: digest[0] == 0, 8)
        yield f"{label}/leading-zero", f"The {name} digest starts with a zero byte.", short
        long_enough = 8 * len(digest_of(name, b"")) >= ctx.n.bit_length()
        if long_enough and (bits := out_of_range_bits(ctx)) <= SEARCH_BITS:
            high = _found(ctx, name, lambda d: leftmost_bits(ctx.curve, d) >= ctx.n, bits)
            yield f"{label}/above-n", f"The {name} digest is n or more.", high
    for size in (0, 1, 55, 56, 64, 111, 112, 128, 1000):
        yield f"length-{size}", f"The message has {size} bytes.", ctx.message(size=size)
    for name, counter in SPECIAL_WORDS.items():
        msg = counter.to_bytes(8)
        message = Message("SHA-256", digest_of("SHA-256", msg), msg)
        yield f"sha-256/{name}", f"The digest has {name}, in words of 32 bits.", message


def _chosen(ctx: SearchContext) -> Iterator[tuple[str, str, Message]]:
    n, size, hash_name = ctx.n, ctx.curve.scalar_size, usual_hash(ctx.curve)
    numbers = {"1": 1, "n": n, "n-plus-1": n + 1, "all-ones": ones(n.bit_length())}
    numbers |= {"above-n": n + ctx.rng.below((1 << n.bit_length()) - n)}
    for name, e in numbers.items():
        yield f"e/{name}", f"As a number, the digest is {name}.", forging.chosen_digest(ctx, e)
    for pattern in patterns(n, Depth.CORE):
        digest = forging.chosen_digest(ctx, pattern.draw(ctx.rng, 0) % n)
        yield f"e/{pattern.name}", f"As a number, the digest {pattern.comment}.", digest
    lengths = {0, 1, 16, 19, 20, 21, 28, 32, 48, 63, 64, 65, 128, size - 1, size, size + 1}
    for length in sorted(lengths):
        digest_bytes = b"\x9c"[:length] + ctx.rng.take(max(length - 1, 0))
        yield f"bytes-{length}", f"The digest has {length} bytes.", Message(hash_name, digest_bytes)
    for length in sorted({20, 32, 64, size, size + 1}):
        shapes = {"zeros": bytes(length), "ones": b"\xff" * length}
        for zeros in (z for z in (1, 2, 8) if z < length):
            shapes[f"leading-zeros-{zeros}"] = (
                bytes(zeros) + b"\xc5" + ctx.rng.take(length - zeros - 1)
            )
        for name, data in shapes.items():
            comment = f"The digest has {length} bytes: {name}."
            yield f"bytes-{length}/{name}", comment, Message(hash_name, data)


def _messages(ctx: SearchContext) -> list[Probe]:
    found = (*_real(ctx), *_chosen(ctx))
    return [Probe(name, comment, message=message) for name, comment, message in found if message]


@family(Kind.SIGNING, "digest", target=Target.DIGEST)
def digest_to_sign(ctx: SearchContext) -> Iterator[Probe]:
    yield from ctx.cache.once("messages", _messages)


@family(Kind.SIGNATURE, "digest", target=Target.DIGEST)
def signed_digest(ctx: SearchContext) -> Iterator[Probe]:
    for probe in ctx.cache.once("messages", _messages):
        yield Probe(probe.name, probe.comment, signed=forging.ordinary(ctx, probe.message))


def _wrong_readings(ctx: SearchContext, digest: bytes) -> dict[str, int]:
    bits, size = ctx.n.bit_length(), ctx.curve.scalar_size
    whole, e, spare = (
        int.from_bytes(digest),
        leftmost_bits(ctx.curve, digest),
        8 * len(digest) - bits,
    )
    readings = {"zero": 0, "last-bit": e ^ 1, "first-bit": e ^ 1 << min(bits, bits + spare) - 1}
    readings |= {"negated": -e, "reversed": leftmost_bits(ctx.curve, digest[::-1])}
    if spare > 0:
        readings |= {"whole": whole, "rightmost": whole & ones(bits)}
        readings |= {"own-length": whole >> max(whole.bit_length() - bits, 0)}
        readings |= {"zeros-stripped": leftmost_bits(ctx.curve, digest.lstrip(b"\0"))}
        readings |= {"whole-bytes": int.from_bytes(digest[:size])}
        readings |= {"fewer-bytes": int.from_bytes(digest[: bits // 8])}
    if spare < 0:
        readings |= {"left-aligned": whole << -spare}
        readings |= {"right-padded": int.from_bytes(digest.ljust(size, b"\0"))}
    if len(digest) > 64:
        readings |= {"first-64-bytes": leftmost_bits(ctx.curve, digest[:64])}
    return {name: wrong % ctx.n for name, wrong in readings.items() if (wrong - e) % ctx.n}


@family(Kind.SIGNATURE, target=Target.DIGEST)
def wrong_digest(ctx: SearchContext) -> Iterator[Probe]:
    """False signatures, that are true for a verifier that reads the digest wrongly.

    Rejecting a true one may be allowed, so only these show such a rule on an unusual length.
    """
    messages: dict[str, Message | None] = {}
    for name in ("SHA-1", "SHA-256", "SHA-512"):
        messages[name.lower()] = _found(ctx, name, lambda digest: digest[0] > 127, 1)
        messages[f"{name.lower()}-leading-zero"] = _found(ctx, name, lambda d: not d[0], 8)
    for size in sorted({16, ctx.curve.scalar_size, ctx.curve.scalar_size + 1, 80}):
        for suffix, start in (("", b"\xd3"), ("-leading-zero", b"\0\xd3")):
            digest = start + ctx.rng.take(size - len(start))
            messages[f"bytes-{size}{suffix}"] = Message(usual_hash(ctx.curve), digest)
    for label, message in messages.items():
        for name, wrong in _wrong_readings(ctx, message.digest).items() if message else ():
            signed = forging.ordinary(ctx, forging.chosen_digest(ctx, wrong))
            comment = f"Signed for another reading of the digest: {name}."
            signed = signed._replace(message=message or signed.message)
            yield Probe(f"{label}/{name}", comment, signed=signed)
