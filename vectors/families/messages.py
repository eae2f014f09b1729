"""Messages and digests at which hashing, truncation and reduction go wrong."""

from collections.abc import Callable, Iterator

from curveproof.vectors.encodings.digests import HASHES, digest_of, leftmost_bits, usual_hash
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import counted
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.patterns import Depth, ones, patterns
from curveproof.vectors.search.probes import Kind, Message, Probe
from curveproof.vectors.search.targets import Target

# Found by hashing 8-byte counters: one 32-bit word of the SHA-256 is all zeros or all ones.
SPECIAL_WORDS = {
    (0, "zeros"): 0x5F71E065,
    (0, "ones"): 0x03C25D75,
    (1, "zeros"): 0x40CC7B49,
    (3, "zeros"): 0x10A1EEDF,
    (6, "ones"): 0x588843D0,
    (7, "ones"): 0x31459131,
}
# An event rarer than one in 2^this is not searched for.
SEARCH_BITS = 12


def out_of_range_bits(ctx: SearchContext) -> int:
    """A number with as many bits as n is n or more about one time in 2^this."""
    top = 1 << ctx.n.bit_length()
    return (top // (top - ctx.n)).bit_length()


def _message_whose_digest(
    ctx: SearchContext, hash_name: str, wanted: Callable[[bytes], bool], bits: int
) -> Message | None:
    return first_where(ctx.messages(hash_name), lambda message: wanted(message.digest), bits)


def _starts_with_zero(digest: bytes) -> bool:
    return digest[0] == 0


def _real_messages(ctx: SearchContext) -> Iterator[tuple[str, str, Message | None]]:
    def is_unreduced(digest: bytes) -> bool:
        return leftmost_bits(ctx.curve, digest) >= ctx.n

    rarity = out_of_range_bits(ctx)
    for name in HASHES:
        label = name.lower()
        yield label, f"The hash is {name}.", ctx.message(name)
        short = _message_whose_digest(ctx, name, _starts_with_zero, 8)
        yield f"{label}/leading-zero", f"The {name} digest starts with a zero byte.", short
        long_enough = 8 * len(digest_of(name, b"")) >= ctx.n.bit_length()
        if long_enough and rarity <= SEARCH_BITS:
            high = _message_whose_digest(ctx, name, is_unreduced, rarity)
            yield f"{label}/above-n", f"The {name} digest gives an e of n or more.", high
    for size in (0, 1, 55, 56, 64, 111, 112, 128, 1000):
        yield f"length-{size}", f"The message has {counted(size, 'byte')}.", ctx.message(size=size)
    for (word, fill), counter in SPECIAL_WORDS.items():
        msg = counter.to_bytes(8)
        comment = f"Bytes {4 * word} to {4 * word + 3} of the digest are all {fill}."
        message = Message("SHA-256", digest_of("SHA-256", msg), msg)
        yield f"sha-256/word-{word}-{fill}", comment, message


def _digests_by_value(ctx: SearchContext) -> Iterator[tuple[str, str, Message]]:
    n, bits = ctx.n, ctx.n.bit_length()
    subject = "The number e that the digest gives"
    for name, text, e in (
        ("1", "1", 1),
        ("n", "n", n),
        ("n-plus-1", "n + 1", n + 1),
        ("all-ones", f"2^{bits} - 1", ones(bits)),
        ("above-n", "random, and n or more", n + ctx.rng.below(2**bits - n)),
    ):
        yield f"e/{name}", f"{subject} is {text}.", forging.chosen_digest(ctx, e)
    for pattern in patterns(n, Depth.CORE):
        digest = forging.chosen_digest(ctx, pattern.draw(ctx.rng, 0) % n)
        yield f"e/{pattern.name}", f"{subject} {pattern.comment}.", digest


def _digests_by_length(ctx: SearchContext) -> Iterator[tuple[str, str, bytes]]:
    """The first byte that is not meant to be zero is fixed, and has its top bit set."""
    size = ctx.curve.scalar_size
    for length in sorted(
        {0, 1, 16, 19, 20, 21, 28, 32, 48, 63, 64, 65, 128, size - 1, size, size + 1}
    ):
        digest = (b"\x9c" + ctx.rng.take(max(length - 1, 0)))[:length]
        yield f"bytes-{length}", f"The digest has {counted(length, 'byte')}.", digest
    for length in sorted({20, 32, 64, size, size + 1}):
        name, start = f"bytes-{length}", f"The digest has {length} bytes"
        yield f"{name}/zeros", f"{start}, and is all zeros.", bytes(length)
        yield f"{name}/ones", f"{start}, and is all ones.", b"\xff" * length
        for zeros in (1, 2, 8):
            if zeros < length:
                digest = bytes(zeros) + b"\xc5" + ctx.rng.take(length - zeros - 1)
                comment = f"{start}, and starts with {counted(zeros, 'zero byte')}."
                yield f"{name}/leading-zeros-{zeros}", comment, digest


def _messages(ctx: SearchContext) -> list[Probe]:
    found = [*_real_messages(ctx), *_digests_by_value(ctx)]
    for name, comment, digest in _digests_by_length(ctx):
        found.append((name, comment, Message(usual_hash(ctx.curve), digest)))
    return [Probe(name, comment, message=message) for name, comment, message in found if message]


@family(Kind.SIGNING, "digest", target=Target.DIGEST)
def digest_to_sign(ctx: SearchContext) -> Iterator[Probe]:
    yield from ctx.cache.once("messages", _messages)


@family(Kind.SIGNATURE, "digest", target=Target.DIGEST)
def signed_digest(ctx: SearchContext) -> Iterator[Probe]:
    for probe in ctx.cache.once("messages", _messages):
        yield Probe(probe.name, probe.comment, signed=forging.ordinary(ctx, probe.message))


def _misreadings(ctx: SearchContext, digest: bytes) -> Iterator[tuple[str, str, int]]:
    """What a faulty verifier might do to the digest, and the e that it would get."""
    curve, bits, size = ctx.curve, ctx.n.bit_length(), ctx.curve.scalar_size
    e, whole = leftmost_bits(curve, digest), int.from_bytes(digest)
    first_bit = 1 << (min(bits, 8 * len(digest)) - 1)
    spare_bits = 8 * len(digest) - bits
    yield "zero", "is taken for zero", 0
    yield "last-bit", "has the last bit that counts flipped", e ^ 1
    yield "first-bit", "has its first bit flipped", e ^ first_bit
    yield "negated", "is negated modulo n", -e
    yield "reversed", "has its bytes reversed", leftmost_bits(curve, digest[::-1])
    if spare_bits > 0:
        yield "whole", "is not truncated", whole
        yield "rightmost", "is cut to its rightmost bits", whole & ones(bits)
        excess = max(whole.bit_length() - bits, 0)
        yield "own-length", "loses its leading zero bits before truncation", whole >> excess
        stripped = leftmost_bits(curve, digest.lstrip(b"\0"))
        yield "zeros-stripped", "loses its leading zero bytes before truncation", stripped
        yield "whole-bytes", f"is cut to {size} whole bytes", int.from_bytes(digest[:size])
        fewer = bits // 8
        yield "fewer-bytes", f"is cut to {fewer} whole bytes", int.from_bytes(digest[:fewer])
    if spare_bits < 0:
        yield "left-aligned", f"is padded on the right to {bits} bits", whole << -spare_bits
        padded = int.from_bytes(digest.ljust(size, b"\0"))
        yield "right-padded", f"is padded on the right to {size} bytes", padded
    if len(digest) > 64:
        yield "first-64-bytes", "is cut to 64 bytes", leftmost_bits(curve, digest[:64])


def _messages_to_misread(ctx: SearchContext) -> dict[str, Message]:
    """Digests of several lengths: one with its first bit set, and one with a zero byte first."""
    messages: dict[str, Message | None] = {}
    for name in ("SHA-1", "SHA-256", "SHA-512"):
        label = name.lower()
        messages[label] = _message_whose_digest(ctx, name, lambda digest: digest[0] >= 0x80, 1)
        messages[f"{label}-leading-zero"] = _message_whose_digest(ctx, name, _starts_with_zero, 8)
    for size in sorted({16, ctx.curve.scalar_size, ctx.curve.scalar_size + 1, 80}):
        for suffix, start in (("", b"\xd3"), ("-leading-zero", b"\0\xd3")):
            digest = start + ctx.rng.take(size - len(start))
            messages[f"bytes-{size}{suffix}"] = Message(usual_hash(ctx.curve), digest)
    return {label: message for label, message in messages.items() if message}


@family(Kind.SIGNATURE, target=Target.DIGEST)
def wrong_digest(ctx: SearchContext) -> Iterator[Probe]:
    """False signatures that are true for a verifier that reads the digest wrongly.

    A verifier may reject a true signature on a digest of unusual length, so only these show
    how it reads one.
    """
    for label, message in _messages_to_misread(ctx).items():
        for name, mistake, wrong_e in _misreadings(ctx, message.digest):
            if wrong_e % ctx.n == forging.e_of(ctx, message):
                continue
            signed = forging.ordinary(ctx, forging.chosen_digest(ctx, wrong_e % ctx.n))
            comment = f"The signature is false, but holds if the digest {mistake}."
            yield Probe(f"{label}/{name}", comment, signed=signed._replace(message=message))
