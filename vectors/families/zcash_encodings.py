"""Points in ZCash's form with a wrong flag, a wrong length or a wrong coordinate."""

from collections.abc import Iterator

from curveproof.engine.curves import Point
from curveproof.vectors.encodings import zcash
from curveproof.vectors.encodings.zcash import AT_INFINITY, COMPRESSED, HIGHER_Y, with_flags
from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

BITS_OF_FLAGS = 3


@family(Kind.ZCASH)
def zcash_flags(ctx: SearchContext) -> Iterator[Probe]:
    point, size = ctx.subgroup_point(), ctx.field.size
    bodies = {
        "x": ("the x of a point", ctx.curve.x_bytes(point)),
        "xy": ("the x and y of a point", point[1:]),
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
    for form, flags, length in (("short", COMPRESSED, size), ("long", 0, 2 * size)):
        for place in sorted({0, 1, 8, size - 1, length - size, length - 1}):
            body = bytearray(length)
            body[place] = 1
            comment = f"The flag says infinity, but byte {place} has its lowest bit set."
            data = with_flags(flags | AT_INFINITY, bytes(body))
            yield Probe(f"{form}/byte-{place}", comment, data=data)
        comment = "The flag says infinity, but x is p."
        body_of_p = ctx.field.to_bytes(ctx.field.p).ljust(length, b"\0")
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
    """A point of the subgroup whose x + p stays clear of the flags."""
    room = 2 ** (8 * ctx.field.size - BITS_OF_FLAGS) - ctx.field.p
    return next(point for point in map(ctx.mul_base, ctx.scalars()) if ctx.x(point) < room)


@family(Kind.ZCASH)
def zcash_coordinate(ctx: SearchContext) -> Iterator[Probe]:
    curve, p, write = ctx.curve, ctx.field.p, ctx.field.to_bytes
    point = _with_room_for_p(ctx)
    x, y = curve.coordinates(point)
    flags = COMPRESSED | (HIGHER_Y if zcash.has_higher_y(curve, point) else 0)
    claim = "The point is in the subgroup, but"
    yield Probe("short/x-plus-p", f"{claim} x has p added.", data=with_flags(flags, write(x + p)))
    yield Probe("long/x-plus-p", f"{claim} x has p added.", data=write(x + p) + write(y))
    yield Probe("long/y-plus-p", f"{claim} y has p added.", data=write(x) + write(y + p))
    for name, bit in (("high", COMPRESSED), ("middle", AT_INFINITY), ("low", HIGHER_Y)):
        data = write(x) + with_flags(bit, write(y))
        yield Probe(f"long/{name}-flag-in-y", f"{claim} y has a flag's bit set.", data=data)
    for draw in range(4):
        data = with_flags(COMPRESSED, write(ctx.rootless() or 0))
        yield Probe(f"short/no-root-{draw}", "No point has this x.", data=data)
    comment = "The point is off the curve, since y is 1 too large."
    yield Probe("long/off-curve", comment, data=write(x) + write((y + 1) % p))
    # The formulas never use b, so such a point passes any check of the order that trusts it.
    for u in (2, 3):
        comment = f"The point has order n on the isomorphic curve whose b is {u**6} times ours."
        data = write(u**2 * x % p) + write(u**3 * y % p)
        yield Probe(f"long/isomorphic-{u}", comment, data=data)
