"""Unusual encodings of points, and byte strings that encode no point."""

from collections.abc import Iterator

from curveproof.engine.curves import ODD, Model, Point
from curveproof.engine.curves.fields import Element, Gaussian, byte_length, parts
from curveproof.vectors.encodings.points import (
    HYBRID,
    compress_point,
    is_rfc_8032,
    origin_is_infinity,
)
from curveproof.vectors.families import family
from curveproof.vectors.families.field_edges import edges
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.families.wording import plus
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import Depth, ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import EVERY_POINT_UP_TO

Spelling = tuple[str, str, bytes]  # a name, a comment and the bytes


def _spelled(
    ctx: SearchContext, name: str, comment: str, point: Point, data: bytes, order: int = 0
) -> Probe:
    """A probe whose bytes stand for this point, or nearly do."""
    return Probe(name, comment, p=point, log=ctx.log(point), data=data, order=order)


def _has_compression(ctx: SearchContext) -> bool:
    return ctx.field.degree == 1 and not is_rfc_8032(ctx.curve)


@family(Kind.ENCODING)
def form(ctx: SearchContext) -> Iterator[Probe]:
    """The forms of SEC 1 and X9.62, and two that only some libraries use."""
    curve, point = ctx.curve, ctx.subgroup_point()
    if origin_is_infinity(curve):
        comment = "The point is (0, 0), which is off the curve or stands for infinity."
        yield Probe("origin", comment, p=curve.infinity, data=curve.origin)
    if not is_rfc_8032(curve):
        yield _spelled(ctx, "bare", "The point is x‖y with no prefix.", point, point[1:])
    if not _has_compression(ctx):
        return
    logs = {point: ctx.cache.logs[point], ctx.negate(point): ctx.n - ctx.cache.logs[point]}
    even_first = sorted(logs, key=lambda p: compress_point(curve, p))
    for parity, p in zip(("even", "odd"), even_first, strict=True):
        log, data = logs[p], compress_point(curve, p)
        comment = f"The point is compressed, with the prefix {data[0]:02x}."
        yield Probe(f"compressed-{parity}", comment, p=p, log=log, data=data)
        flipped = bytes([data[0] ^ 1]) + data[1:]
        comment = (
            f"A compressed point has its prefix changed to {flipped[0]:02x}, which negates it."
        )
        yield Probe(f"compressed-{parity}-flipped", comment, p=p, log=log, data=flipped)
        if curve.model is Model.WEIERSTRASS:
            hybrid = bytes([HYBRID[p[-1] % 2]]) + p[1:]
            comment = f"The point is in hybrid form, with the prefix {hybrid[0]:02x}."
            yield Probe(f"hybrid-{parity}", comment, p=p, log=log, data=hybrid)


@family(Kind.ENCODING, target=Target.FIELD_EDGE)
def compressed_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Decompression takes a square root, and reads the parity of a fully reduced value."""
    if not _has_compression(ctx):
        return
    curve = ctx.curve
    for name, claim, point in edges(ctx, {"x": Depth.ENDS, "y": Depth.ENDS, "yy": Depth.ENDS}):
        comment = f"The point is compressed. At the input, {claim}."
        yield Probe(name, comment, p=point, data=compress_point(curve, point))
        negative = ctx.negate(point)
        comment = f"The point is compressed. At its negative, {claim}."
        yield Probe(f"{name}-negated", comment, p=negative, data=compress_point(curve, negative))
    for (name, order, _), point in small_points(ctx):
        comment = f"The point has order {order}. It is compressed."
        yield Probe(name, comment, p=point, data=compress_point(curve, point), order=order)


def _with_p_added(ctx: SearchContext, value: Element) -> list[Element]:
    """The forms of a coordinate that have p added to one part, and still fit its bytes."""
    p = ctx.field.p
    c0, c1 = parts(value)
    forms = [c0 + p] if ctx.field.degree == 1 else [Gaussian(c0 + p, c1), Gaussian(c0, c1 + p)]
    # RFC 8032 keeps the bits above p's for other uses.
    bits = p.bit_length() if is_rfc_8032(ctx.curve) else 8 * byte_length(p)
    return [form for form in forms if max(parts(form)) < 2**bits]


def _unreduced(
    ctx: SearchContext, label: str, point: Point, order: int = 0, axes: str = "yx"
) -> Iterator[Probe]:
    """The point with p added to each of the coordinates that `axes` names."""
    curve = ctx.curve
    x, y = curve.coordinates(point)
    kept_by_compression = "y" if curve.model is Model.EDWARDS else "x"
    for axis in axes:
        if axis == "x" and is_rfc_8032(curve):  # which writes only the sign of x
            continue
        for index, raised in enumerate(_with_p_added(ctx, x if axis == "x" else y)):
            record = curve.point(raised, y) if axis == "x" else curve.point(x, raised)
            name = f"{label}/{axis}{index or ''}-plus-p"
            comment = f"A point of the curve has p added to its {axis}."
            yield _spelled(ctx, name, comment, point, ctx.encode(record), order)
            if _has_compression(ctx) and axis == kept_by_compression:
                comment += " It is compressed."
                data = compress_point(curve, record)
                yield _spelled(ctx, f"{name}-compressed", comment, point, data, order)


def _negative_zero(ctx: SearchContext, label: str, point: Point) -> Iterator[Probe]:
    """RFC 8032's bytes for a point whose x is 0, with the sign bit set."""
    _, y = ctx.curve.coordinates(point)
    odd_x = 1  # only its parity is written
    comment = "The point's x is 0, but its sign bit is set."
    data = ctx.encode(ctx.curve.point(odd_x, y))
    yield Probe(f"{label}/negative-zero", comment, p=point, data=data)
    for raised in _with_p_added(ctx, y):
        data = ctx.encode(ctx.curve.point(odd_x, raised))
        name = f"{label}/negative-zero-y-plus-p"
        yield Probe(name, f"{comment} Its y has p added.", p=point, data=data)


@family(Kind.ENCODING)
def non_canonical(ctx: SearchContext) -> Iterator[Probe]:
    """Coordinates of p or more, which lazy reduction keeps and an encoding may not have."""
    curve, p = ctx.curve, ctx.field.p
    for name, _, point in edges(ctx, {"x": Depth.CORE, "y": Depth.CORE}):
        axis, pattern = name.split("/")
        if pattern in ("lowest", "under-gap"):
            # The other coordinate fits with p added only by luck.
            yield from _unreduced(ctx, f"{axis}-{pattern}", point, axes=axis)
    always_fits = 2 * p <= 256 ** byte_length(p)
    if always_fits and not is_rfc_8032(curve):
        yield from _unreduced(ctx, "random", ctx.subgroup_point())
    small = [(torsion.name, torsion.order, point) for torsion, point in small_points(ctx)]
    if curve.model is Model.EDWARDS:
        small.insert(0, ("neutral", 1, curve.neutral))
    for name, order, point in small:
        if order <= EVERY_POINT_UP_TO:
            yield from _unreduced(ctx, name, point, order)
        if is_rfc_8032(curve) and ctx.x(point) == 0:
            yield from _negative_zero(ctx, name, point)


@family(Kind.X, "non-canonical")
def non_canonical_x(ctx: SearchContext) -> Iterator[Probe]:
    """An x of p or more. A Montgomery x never has a spare bit set, which only RFC 7748 masks."""
    field, p = ctx.field, ctx.field.p
    bits = p.bit_length() if ctx.curve.model is Model.MONTGOMERY else 8 * byte_length(p)
    for excess in range(20):
        if p + excess < 2**bits:
            comment = f"x is written as {plus('p', excess)}."
            yield Probe(f"p-plus-{excess}", comment, data=field.to_bytes(p + excess))
    yield Probe("all-ones", f"x is written as 2^{bits} - 1.", data=field.to_bytes(ones(bits)))
    if field.degree == 2:
        data = field.to_bytes(Gaussian(2, p))
        yield Probe("second-part-p", "x is 2, with its second part written as p.", data=data)


def _sec_1_misspellings(ctx: SearchContext, point: Point) -> Iterator[Spelling]:
    size = ctx.field.size
    coordinates, compressed = point[1:], compress_point(ctx.curve, point)
    for prefix in (0x00, 0x01, 0x02, 0x03, 0x05, 0x08, 0x0C, 0x44, 0x84, 0xFF):
        comment = f"Both coordinates follow the prefix {prefix:02x}."
        yield f"prefix-{prefix:02x}", comment, bytes([prefix]) + coordinates
    # Not 05: some libraries take 05‖x on purpose, as the compact form of draft-jivsov-ecc-compact.
    for prefix in (0x00, 0x01, 0x04, 0x06, 0x07, compressed[0] | 0x80):
        name = f"{prefix:02x}" if prefix < 0x80 else "top-bit"
        comment = f"One coordinate follows the prefix {prefix:02x}."
        yield f"short-prefix-{name}", comment, bytes([prefix]) + compressed[1:]
    wrong_hybrid = bytes([HYBRID[1 - coordinates[-1] % 2]]) + coordinates
    yield "hybrid-wrong-parity", "The hybrid prefix gives y's parity wrongly.", wrong_hybrid
    yield "compressed-truncated", "A compressed point lacks its last byte.", compressed[:-1]
    yield "compressed-trailing-byte", "A zero byte follows a compressed point.", compressed + b"\0"
    padded = b"\4\0" + coordinates[:size] + b"\0" + coordinates[size:]
    yield "padded", "Each coordinate has an extra zero byte.", padded
    for prefix in (0x02, 0x04):
        yield (
            f"only-prefix-{prefix:02x}",
            f"Nothing follows the prefix {prefix:02x}.",
            bytes([prefix]),
        )
    yield "infinity-trailing-byte", "A zero byte follows infinity's 00.", bytes(2)
    if ctx.curve.model is Model.EDWARDS:
        yield "infinity-byte", "The point is 00, which an Edwards curve does not have.", bytes(1)


def _spare_bits_set(ctx: SearchContext, data: bytes) -> Iterator[Spelling]:
    """RFC 8032's encoding has unused bits between y and the sign bit, on edwards448."""
    sign_bit = 8 * len(data) - 1
    for bit in range(ctx.field.p.bit_length(), sign_bit):
        changed = int.from_bytes(data, "little") | (1 << bit)
        comment = f"Bit {bit}, which is unused, is set."
        yield f"spare-bit-{bit}", comment, changed.to_bytes(len(data), "little")


@family(Kind.BAD_POINT)
def malformed(ctx: SearchContext) -> Iterator[Probe]:
    point = ctx.subgroup_point()
    data = ctx.encode(point)
    spellings = [
        ("empty", "The point has no bytes.", b""),
        ("truncated-1", "The point's last byte is missing.", data[:-1]),
        ("truncated-2", "The point's last two bytes are missing.", data[:-2]),
        ("trailing-byte", "A zero byte follows the point.", data + b"\0"),
        ("leading-byte", "A zero byte precedes the point.", b"\0" + data),
        ("twice", "The point is given twice.", data + data),
    ]
    if is_rfc_8032(ctx.curve):
        spellings += _spare_bits_set(ctx, data)
    else:
        spellings += _sec_1_misspellings(ctx, point)
    for name, comment, wrong in spellings:
        yield _spelled(ctx, name, comment, point, wrong)


@family(Kind.BAD_POINT)
def impossible_coordinate(ctx: SearchContext) -> Iterator[Probe]:
    curve, p = ctx.curve, ctx.field.p
    if is_rfc_8032(curve):
        return
    width = 8 * byte_length(p)
    for name, what, pair in (
        ("p-p", "(p, p)", (p, p)),
        ("p-0", "(p, 0)", (p, 0)),
        ("0-p", "(0, p)", (0, p)),
        ("all-ones", f"(2^{width} - 1, 2^{width} - 1)", (ones(width), ones(width))),
    ):
        yield Probe(name, f"The point is written as {what}.", data=curve.point(*pair))

    good = ctx.subgroup_point()
    x, y = curve.coordinates(good)
    for bit in range(p.bit_length(), width):
        for axis, wrong in (("x", (x + (1 << bit), y)), ("y", (x, y + (1 << bit)))):
            comment = f"A point of the curve has the unused bit {bit} of its {axis} set."
            yield _spelled(ctx, f"{axis}-bit-{bit}", comment, good, curve.point(*wrong))

    if not _has_compression(ctx):
        return
    # At these points, the coordinate that compression drops is zero.
    with_zero = [("neutral", curve.neutral)] if curve.model is Model.EDWARDS else []
    with_zero += [(torsion.name, q) for torsion, q in small_points(ctx) if torsion.order == 2]
    for name, point in with_zero:
        comment = "The point is compressed, and its prefix asks for an odd zero."
        data = bytes([ODD]) + compress_point(curve, point)[1:]
        yield Probe(f"negative-zero-{name}", comment, p=point, data=data, order=2)
