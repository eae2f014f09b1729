"""A true ECDSA signature, written wrongly."""

from collections.abc import Iterator

from curveproof.vectors.encodings.der import INTEGER, NULL, SEQUENCE, element, integer, signed_bytes
from curveproof.vectors.families import family
from curveproof.vectors.families.signature_ranges import point_from, reaching
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.forging import r_of
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.targets import Target

Spelling = tuple[str, str, bytes]


def ber_lengths(tag: int, contents: bytes) -> Iterator[Spelling]:
    """The same element, in forms that BER allows and DER does not."""
    size, head = len(contents), bytes([tag])
    shortest = (size.bit_length() + 7) // 8 or 1
    sizes = {"long-form": shortest + (size > 127), "padded-length": shortest + 2, "length-8": 8}
    for name, count in sizes.items():
        length = bytes([0x80 | count]) + size.to_bytes(count)
        yield name, f"has its length in {count + 1} bytes", head + length + contents
    if tag == SEQUENCE:
        yield "indefinite", "has an indefinite length", head + b"\x80" + contents + bytes(2)


def _broken(tag: int, contents: bytes) -> Iterator[Spelling]:
    size, head = len(contents), bytes([tag])
    yield from ber_lengths(tag, contents)
    for name, wrong in {"plus-1": size + 1, "minus-1": size - 1, "zero": 0}.items():
        header = element(tag, bytes(wrong))[: -wrong or None]
        yield f"length-{name}", f"has the wrong length: {name}", header + contents
    huge = {"2e32": size + 2**32, "2e64": size + 2**64, "max-int": ones(31), "max": ones(64)}
    for name, wrong in huge.items():
        length = wrong.to_bytes((wrong.bit_length() + 7) // 8)
        data = head + bytes([0x80 | len(length)]) + length + contents
        yield f"length-{name}", f"has a length that overflows: {name}", data
    yield "length-ff", "has the reserved length ff", head + b"\xff" + contents
    yield "unterminated", "has an indefinite length and no end", head + b"\x80" + contents
    yield "empty", "is empty", element(tag, b"")
    yield "no-header", "lacks its tag and length", contents
    yield (
        "long-tag",
        "has its tag in two bytes",
        bytes([tag | 0x1F, tag & 0x1F]) + element(tag, contents)[1:],
    )
    tags = {"other-form": tag ^ 0x20, "context": tag | 0x80, "application": tag | 0x40}
    for name, wrong in {**tags, "next": tag + 1, "octets": 4, "zero": 0}.items():
        yield f"tag-{name}", f"has the tag {wrong:02x}", bytes([wrong]) + element(tag, contents)[1:]


def _integers(number: int) -> Iterator[Spelling]:
    contents = signed_bytes(number)
    yield from _broken(INTEGER, contents)
    changed = {
        "leading-zero": b"\0" + contents,
        "leading-zeros": bytes(8) + contents,
        "leading-ff": b"\xff" + contents,
        "trailing-zero": contents + b"\0",
        "unsigned": contents.removeprefix(b"\0"),
    }
    for name, wrong in changed.items():
        yield name, f"is written wrongly: {name}", element(INTEGER, wrong)
    yield "indefinite", "has an indefinite length", bytes([INTEGER, 0x80]) + contents + bytes(2)
    yield "nested", "is inside a SEQUENCE", element(SEQUENCE, integer(number))


def _sequences(r: bytes, s: bytes) -> Iterator[Spelling]:
    whole, null = element(SEQUENCE, r + s), element(NULL, b"")
    yield from _broken(SEQUENCE, r + s)
    members = {"null": null, "zero-byte": b"\0", "end-marker": bytes(2), "integer": integer(1)}
    for name, extra in members.items():
        yield f"extra-{name}", f"has a further {name}", element(SEQUENCE, r + s + extra)
        yield f"between-{name}", f"has a {name} between r and s", element(SEQUENCE, r + extra + s)
        yield f"leading-{name}", f"follows a {name}", extra + whole
        yield f"trailing-{name}", f"is followed by a {name}", whole + extra
    yield "only-r", "has one member", element(SEQUENCE, r)
    yield "s-outside", "ends before s", element(SEQUENCE, r) + s
    yield "nested", "is inside another", element(SEQUENCE, whole)
    yield "twice", "is given twice", whole + whole
    yield "trailing-256", "is followed by 256 bytes", whole + bytes(256)
    for name, end in {
        "0": 0,
        "1": 1,
        "2": 2,
        "r": -len(s),
        "s-tag": 1 - len(s),
        "last": -1,
    }.items():
        yield f"cut-at-{name}", "is cut short", whole[:end]


def _with_top_bits(ctx: SearchContext) -> Signed:
    """r and s each fill their top byte, so that DER gives them a zero in front."""
    bits = max((ctx.n.bit_length() - 2) // 8 * 8, 1)
    result = point_from(ctx, 1 << bits - 1 | ctx.rng.bits(bits - 2), 1) or ctx.subgroup_point()
    return reaching(ctx, result, 1 << bits - 1 | ctx.rng.bits(bits - 1))


@family(Kind.DER)
def der(ctx: SearchContext) -> Iterator[Probe]:
    signed = _with_top_bits(ctx)
    r, s = integer(signed.r), integer(signed.s)
    yield Probe("sign-padding", "r and s each need a zero in front.", signed=signed)
    parts = {
        "sequence": _sequences(r, s),
        "r": ((a, b, element(SEQUENCE, wrong + s)) for a, b, wrong in _integers(signed.r)),
        "s": ((a, b, element(SEQUENCE, r + wrong)) for a, b, wrong in _integers(signed.s)),
    }
    for part, spellings in parts.items():
        for name, comment, data in spellings:
            yield Probe(f"{part}/{name}", f"The {part} {comment}.", signed=signed, data=data)
    size = ctx.curve.scalar_size
    data = signed.r.to_bytes(size) + signed.s.to_bytes(size)
    yield Probe("p1363", "The signature is r‖s, not DER.", signed=signed, data=data)
    plain = reaching(
        ctx, point_from(ctx, 1 << ctx.n.bit_length() // 16 * 8, 1) or ctx.other_point(), 1
    )
    for part, padded in (("r", (b"\0", b"")), ("s", (b"", b"\0"))):
        members = (
            element(INTEGER, z + signed_bytes(v)) for z, v in zip(padded, plain[2:], strict=True)
        )
        comment = f"The {part} has a zero in front that it does not need."
        yield Probe(
            f"{part}/needless-zero",
            comment,
            signed=plain,
            data=element(SEQUENCE, b"".join(members)),
        )


@family(Kind.DER, target=Target.DER_SIZE)
def der_size(ctx: SearchContext) -> Iterator[Probe]:
    """Good signatures, around the size at which the SEQUENCE's length takes a second byte."""
    bits = ctx.n.bit_length() - 10
    result = point_from(ctx, 1 << bits | ctx.rng.bits(bits), 1) if bits > 488 else None
    for size in (126, 127, 128, 129) if result else ():
        s_bytes = size - len(integer(r_of(ctx, result or b""))) - 2
        s = 1 << 8 * s_bytes - 2 | ctx.rng.bits(8 * s_bytes - 2)
        if result and s < ctx.n:
            yield Probe(
                str(size), f"The SEQUENCE holds {size} bytes.", signed=reaching(ctx, result, s)
            )


@family(Kind.P1363)
def p1363(ctx: SearchContext) -> Iterator[Probe]:
    size = ctx.curve.scalar_size
    start = 1 << max(8 * size - 16, 0)
    signed = reaching(ctx, point_from(ctx, start, 1) or ctx.subgroup_point(), start + 1)
    r, s = signed.r.to_bytes(size), (signed.s % ctx.n).to_bytes(size)
    spellings = {
        "empty": b"",
        "only-r": r,
        "r-stripped": r[1:] + s,
        "s-stripped": r + s[1:],
        "both-stripped": r[1:] + s[1:],
        "both-padded": b"\0" + r + b"\0" + s,
        "leading-zero": b"\0" + r + s,
        "trailing-zero": r + s + b"\0",
        "trailing-zeros": r + s + bytes(2),
        "truncated": r + s[:-1],
        "three-numbers": r + s + s,
        "twice": r + s + r + s,
        "little-endian": r[::-1] + s[::-1],
        "der": element(SEQUENCE, integer(signed.r) + integer(signed.s)),
    }
    for name, data in spellings.items():
        comment = f"r and s start with a zero byte, and are written wrongly: {name}."
        yield Probe(name, comment, signed=signed, data=data)
