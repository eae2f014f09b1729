"""A true ECDSA signature, written wrongly."""

from collections.abc import Iterator

from curveproof.engine.curves.fields import byte_length
from curveproof.vectors.encodings.der import INTEGER, NULL, SEQUENCE, element, integer, signed_bytes
from curveproof.vectors.families import family
from curveproof.vectors.families.signature_ranges import point_from, reaching
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.forging import r_of
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.targets import Target

Spelling = tuple[str, str, bytes]  # a name, what a comment says of the element, and its bytes
CONSTRUCTED, APPLICATION, CONTEXT, LONG_TAG = 0x20, 0x40, 0x80, 0x1F  # in a tag (X.690 §8.1.2)
OCTET_STRING = 0x04
INDEFINITE, END_OF_CONTENTS = b"\x80", bytes(2)


def _long_length(length: int, size: int) -> bytes:
    """X.690 §8.1.3.5: a byte that counts the length's bytes, and then those."""
    return bytes([0x80 | size]) + length.to_bytes(size)


def ber_lengths(tag: int, contents: bytes) -> Iterator[Spelling]:
    """The same element, in forms that BER allows and DER does not."""
    length, head = len(contents), bytes([tag])
    fewest = byte_length(length)
    # From 128 on DER has the long form itself, and so it takes one more byte to be wrong.
    long_form = fewest if length < 128 else fewest + 1
    for name, size in {"long-form": long_form, "padded-length": fewest + 2, "length-8": 8}.items():
        data = head + _long_length(length, size) + contents
        yield name, f"has its length in {size + 1} bytes", data
    if tag == SEQUENCE:
        data = head + INDEFINITE + contents + END_OF_CONTENTS
        yield "indefinite", "has an indefinite length", data


def wrong_headers(tag: int, contents: bytes) -> Iterator[Spelling]:
    length, head = len(contents), bytes([tag])
    yield from ber_lengths(tag, contents)
    for name, what, stated in (
        ("plus-1", "that is too large by 1", length + 1),
        ("minus-1", "that is too small by 1", length - 1),
        ("zero", "of 0", 0),
        ("2e32", "that is too large by 2^32", length + 2**32),
        ("2e64", "that is too large by 2^64", length + 2**64),
        ("max-int", "of 2^31 - 1", ones(31)),
        ("max", "of 2^64 - 1", ones(64)),
    ):
        field = bytes([stated]) if stated < 128 else _long_length(stated, byte_length(stated))
        yield f"length-{name}", f"states a length {what}", head + field + contents
    yield "length-ff", "has the reserved length ff", head + b"\xff" + contents
    yield "unterminated", "has an indefinite length and no end", head + INDEFINITE + contents
    yield "empty", "is empty", element(tag, b"")
    yield "no-header", "lacks its tag and length", contents
    after_tag = element(tag, contents)[1:]
    yield (
        "long-tag",
        "has its tag in two bytes",
        bytes([tag | LONG_TAG, tag & LONG_TAG]) + after_tag,
    )
    wrong_tags = {
        "other-form": tag ^ CONSTRUCTED,
        "context": tag | CONTEXT,
        "application": tag | APPLICATION,
        "next": tag + 1,
        "octets": OCTET_STRING,
        "zero": 0,
    }
    for name, wrong in wrong_tags.items():
        yield f"tag-{name}", f"has the tag {wrong:02x}", bytes([wrong]) + after_tag


def _wrong_integers(number: int) -> Iterator[Spelling]:
    contents = signed_bytes(number)
    yield from wrong_headers(INTEGER, contents)
    for name, what, wrong in (
        ("leading-zero", "has one more zero byte in front", b"\0" + contents),
        ("leading-zeros", "has eight more zero bytes in front", bytes(8) + contents),
        ("leading-ff", "has the byte ff in front", b"\xff" + contents),
        ("trailing-zero", "has a zero byte added at its end", contents + b"\0"),
        ("unsigned", "is written with no zero byte for its sign", contents.removeprefix(b"\0")),
    ):
        yield name, what, element(INTEGER, wrong)
    indefinite = bytes([INTEGER]) + INDEFINITE + contents + END_OF_CONTENTS
    yield "indefinite", "has an indefinite length", indefinite
    yield "nested", "is inside a SEQUENCE of its own", element(SEQUENCE, integer(number))


def _wrong_sequences(r: bytes, s: bytes) -> Iterator[Spelling]:
    whole = element(SEQUENCE, r + s)
    yield from wrong_headers(SEQUENCE, r + s)
    for name, what, extra in (
        ("null", "a NULL", element(NULL, b"")),
        ("zero-byte", "a zero byte", b"\0"),
        ("end-marker", "an end-of-contents marker", END_OF_CONTENTS),
        ("integer", "another INTEGER", integer(1)),
    ):
        yield f"extra-{name}", f"holds {what} after s", element(SEQUENCE, r + s + extra)
        yield f"between-{name}", f"holds {what} between r and s", element(SEQUENCE, r + extra + s)
        yield f"leading-{name}", f"follows {what}", extra + whole
        yield f"trailing-{name}", f"is followed by {what}", whole + extra
    yield "only-r", "holds only r", element(SEQUENCE, r)
    yield "s-outside", "ends before s", element(SEQUENCE, r) + s
    yield "nested", "is inside another", element(SEQUENCE, whole)
    yield "twice", "is given twice", whole + whole
    yield "trailing-256", "is followed by 256 bytes", whole + bytes(256)
    for name, where, end in (
        ("0", "before its first byte", 0),
        ("1", "after its first byte", 1),
        ("2", "after its second byte", 2),
        ("r", "after r", -len(s)),
        ("s-tag", "after the tag of s", 1 - len(s)),
        ("last", "before its last byte", -1),
    ):
        yield f"cut-at-{name}", f"is cut off {where}", whole[:end]


def _with_top_bits(ctx: SearchContext) -> Signed:
    """r and s each fill their top byte, so that DER gives them a zero in front.

    Where no R can be found for a chosen x, that is so of s only.
    """
    bits = (ctx.n.bit_length() - 2) // 8 * 8
    top_bit = 1 << (bits - 1)
    result = point_from(ctx, top_bit | ctx.rng.bits(bits - 2), 1) or ctx.subgroup_point()
    return reaching(ctx, result, top_bit | ctx.rng.bits(bits - 1))


def _needless_zeros(ctx: SearchContext) -> Iterator[Probe]:
    """r and s start with the byte 01 here, so that the added zero is the only one."""
    x = 256 ** (ctx.n.bit_length() // 16)
    signed = reaching(ctx, point_from(ctx, x, 1) or ctx.other_point(), s=1)
    r, s = signed_bytes(signed.r), signed_bytes(signed.s)
    for name, members in (("r", (b"\0" + r, s)), ("s", (r, b"\0" + s))):
        data = element(SEQUENCE, b"".join(element(INTEGER, member) for member in members))
        comment = f"The INTEGER {name} has a zero byte in front that it does not need."
        yield Probe(f"{name}/needless-zero", comment, signed=signed, data=data)


@family(Kind.DER)
def der(ctx: SearchContext) -> Iterator[Probe]:
    signed = _with_top_bits(ctx)
    r, s = integer(signed.r), integer(signed.s)
    subject = "r and s each need" if signed.r.bit_length() % 8 == 0 else "s needs"
    yield Probe("sign-padding", f"In DER, {subject} a zero byte in front.", signed=signed)
    for name, what, data in _wrong_sequences(r, s):
        yield Probe(f"sequence/{name}", f"The SEQUENCE {what}.", signed=signed, data=data)
    for name, what, wrong_r in _wrong_integers(signed.r):
        data = element(SEQUENCE, wrong_r + s)
        yield Probe(f"r/{name}", f"The INTEGER r {what}.", signed=signed, data=data)
    for name, what, wrong_s in _wrong_integers(signed.s):
        data = element(SEQUENCE, r + wrong_s)
        yield Probe(f"s/{name}", f"The INTEGER s {what}.", signed=signed, data=data)
    size = ctx.curve.scalar_size
    data = signed.r.to_bytes(size) + signed.s.to_bytes(size)
    yield Probe("p1363", "The signature is r‖s, not DER.", signed=signed, data=data)
    yield from _needless_zeros(ctx)


@family(Kind.DER, target=Target.DER_SIZE)
def der_size(ctx: SearchContext) -> Iterator[Probe]:
    """True signatures, around the size at which the SEQUENCE's length takes a second byte."""
    r_bits = ctx.n.bit_length() - 10
    if r_bits <= 488:  # then r and s together are too short
        return
    result = point_from(ctx, (1 << r_bits) | ctx.rng.bits(r_bits), 1)
    if result is None:
        return
    r_size = len(integer(r_of(ctx, result)))
    for size in (126, 127, 128, 129):
        s_size = size - r_size - 2  # without its tag and length
        s_bits = 8 * s_size - 2
        s = (1 << s_bits) | ctx.rng.bits(s_bits)
        if s < ctx.n:
            comment = f"The SEQUENCE holds {size} bytes."
            yield Probe(str(size), comment, signed=reaching(ctx, result, s))


@family(Kind.P1363)
def p1363(ctx: SearchContext) -> Iterator[Probe]:
    """r and s start with a zero byte, so that dropping it loses nothing."""
    size = ctx.curve.scalar_size
    start = 256 ** max(size - 2, 0)
    signed = reaching(ctx, point_from(ctx, start, 1) or ctx.subgroup_point(), start + 1)
    r, s = signed.r.to_bytes(size), (signed.s % ctx.n).to_bytes(size)
    as_der = element(SEQUENCE, integer(signed.r) + integer(signed.s))
    spellings = {
        "empty": ("The signature has no bytes.", b""),
        "only-r": ("The signature is r alone.", r),
        "r-stripped": ("The first byte of r is dropped.", r[1:] + s),
        "s-stripped": ("The first byte of s is dropped.", r + s[1:]),
        "both-stripped": ("The first bytes of r and s are dropped.", r[1:] + s[1:]),
        "both-padded": ("A zero byte precedes each of r and s.", b"\0" + r + b"\0" + s),
        "leading-zero": ("A zero byte precedes a true signature.", b"\0" + r + s),
        "trailing-zero": ("A zero byte follows a true signature.", r + s + b"\0"),
        "trailing-zeros": ("Two zero bytes follow a true signature.", r + s + bytes(2)),
        "truncated": ("The signature's last byte is missing.", r + s[:-1]),
        "three-numbers": ("The signature is r‖s‖s.", r + s + s),
        "twice": ("The signature is given twice.", r + s + r + s),
        "little-endian": ("r and s are little-endian.", r[::-1] + s[::-1]),
        "der": ("The signature is DER, not r‖s.", as_der),
    }
    for name, (comment, data) in spellings.items():
        yield Probe(name, comment, signed=signed, data=data)
