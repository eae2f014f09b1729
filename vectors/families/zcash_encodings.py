"""Points in ZCash's form with a wrong flag, a wrong length or a wrong coordinate."""

from collections.abc import Iterator
from functools import partial

from curveproof.engine.curves import Point
from curveproof.engine.curves.fields import Element, Gaussian
from curveproof.vectors.encodings import zcash
from curveproof.vectors.encodings.terms import split
from curveproof.vectors.encodings.zcash import (
    AT_INFINITY,
    COMPRESSED,
    HIGHER_Y,
    with_flags,
    write_elements,
)
from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

BITS_OF_FLAGS = 3


@family(Kind.ZCASH)
def zcash_flags(ctx: SearchContext) -> Iterator[Probe]:
    point, size = ctx.subgroup_point(), ctx.field.size
    x, y = ctx.curve.coordinates(point)
    bodies = {
        "x": ("the x of a point", write_elements(ctx.field, x)),
        "xy": ("the x and y of a point", write_elements(ctx.field, x, y)),
        "short-zeros": (f"{size} bytes of zeros", bytes(size)),
        "long-zeros": (f"{2 * size} bytes of zeros", bytes(2 * size)),
    }
    for name, (text, body) in bodies.items():
        for bits in range(2**BITS_OF_FLAGS):
            comment = f"The flags are {bits:03b}, on {text}."
            yield Probe(f"{name}/{bits:03b}", comment, data=with_flags(bits << 5, body))


@family(Kind.ZCASH)
def zcash_infinity(ctx: SearchContext) -> Iterator[Probe]:
    size = ctx.field.size
    width = size // ctx.field.degree
    for form, flags, length in (("short", COMPRESSED, size), ("long", 0, 2 * size)):
        for place in sorted({1, 8, *range(0, length, width), *range(width - 1, length, width)}):
            body = bytearray(length)
            body[place] = 1
            comment = f"The flag says infinity, but byte {place} has its lowest bit set."
            data = with_flags(flags | AT_INFINITY, bytes(body))
            yield Probe(f"{form}/byte-{place}", comment, data=data)
        comment = "The flag says infinity, but x is p."
        body_of_p = write_elements(ctx.field, ctx.field.p).ljust(length, b"\0")
        yield Probe(f"{form}/p", comment, data=with_flags(flags | AT_INFINITY, body_of_p))


@family(Kind.ZCASH)
def zcash_length(ctx: SearchContext) -> Iterator[Probe]:
    yield Probe("empty", "The input is empty.", data=b"")
    point = ctx.subgroup_point()
    for form, write in (("short", zcash.write_compressed), ("long", zcash.write_uncompressed)):
        data = write(ctx.curve, point)
        yield Probe(f"{form}/cut", "A point lacks its last byte.", data=data[:-1])
        yield Probe(f"{form}/extended", "A zero byte follows a point.", data=data + b"\0")


def _with_room_for_p(ctx: SearchContext) -> Point:
    """A point of the subgroup each of whose numbers stays clear of the flags with p added."""
    width = ctx.field.size // ctx.field.degree
    room = (2 ** (8 * width - BITS_OF_FLAGS) - ctx.field.p).to_bytes(width)
    points = map(ctx.mul_base, ctx.scalars())
    return next(point for point in points if max(split(point[1:], width)) < room)


def _parts(ctx: SearchContext, axis: str) -> list[tuple[str, str, Element]]:
    """A coordinate's numbers in ZCash's order: a name, words, and the element that is 1 in it."""
    if ctx.field.degree == 1:
        return [(axis, axis, 1)]
    return [(f"{axis}-c1", f"{axis}'s c1", Gaussian(0, 1)), (f"{axis}-c0", f"{axis}'s c0", 1)]


@family(Kind.ZCASH)
def zcash_coordinate(ctx: SearchContext) -> Iterator[Probe]:
    curve, p, write = ctx.curve, ctx.field.p, partial(write_elements, ctx.field)
    point = _with_room_for_p(ctx)
    x, y = curve.coordinates(point)
    flags = COMPRESSED | (HIGHER_Y if zcash.has_higher_y(curve, point) else 0)
    claim = "The point is in the subgroup, but"
    for name, words, one in _parts(ctx, "x"):
        comment = f"{claim} {words} has p added."
        yield Probe(f"short/{name}-plus-p", comment, data=with_flags(flags, write(x + p * one)))
        yield Probe(f"long/{name}-plus-p", comment, data=write(x + p * one, y))
    for name, words, one in _parts(ctx, "y"):
        comment = f"{claim} {words} has p added."
        yield Probe(f"long/{name}-plus-p", comment, data=write(x, y + p * one))

    to_first_byte = 256 ** (ctx.field.size // ctx.field.degree - 1)
    for height, bit in (("high", COMPRESSED), ("middle", AT_INFINITY), ("low", HIGHER_Y)):
        for name, words, one in _parts(ctx, "x")[1:]:
            comment = f"{claim} {words} has a flag's bit set."
            marked = x + bit * to_first_byte * one
            yield Probe(
                f"short/{height}-flag-in-{name}", comment, data=with_flags(flags, write(marked))
            )
            yield Probe(f"long/{height}-flag-in-{name}", comment, data=write(marked, y))
        for name, words, one in _parts(ctx, "y"):
            comment = f"{claim} {words} has a flag's bit set."
            data = write(x, y + bit * to_first_byte * one)
            yield Probe(f"long/{height}-flag-in-{name}", comment, data=data)
    if ctx.field.degree == 2:
        yield Probe("long/c0-first", f"{claim} each c0 is before its c1.", data=point[1:])

    for draw in range(4):
        data = with_flags(COMPRESSED, write(ctx.rootless() or 0))
        yield Probe(f"short/no-root-{draw}", "No point has this x.", data=data)
    comment = "The point is off the curve, since y is 1 too large."
    yield Probe("long/off-curve", comment, data=write(x, (y + 1) % p))
    # The formulas never use b, so such a point passes any check of the order that trusts it.
    for u in (2, 3):
        comment = f"The point has order n on the isomorphic curve whose b is {u**6} times ours."
        data = write(u**2 * x % p, u**3 * y % p)
        yield Probe(f"long/isomorphic-{u}", comment, data=data)
