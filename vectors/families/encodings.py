"""Other spellings of good points, and spellings of nothing."""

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
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import Depth, ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


def spelled(
    ctx: SearchContext, name: str, comment: str, point: Point, data: bytes, order: int = 0
) -> Probe:
    return Probe(name, comment, p=point, log=ctx.log(point), data=data, order=order)


def _has_compression(ctx: SearchContext) -> bool:
    return ctx.field.degree == 1 and not is_rfc_8032(ctx.curve)


@family(Kind.ENCODING)
def form(ctx: SearchContext) -> Iterator[Probe]:
    curve, point = ctx.curve, ctx.subgroup_point()
    if origin_is_infinity(curve):
        comment = "(0, 0) is off the curve, or means infinity."
        yield Probe("origin", comment, p=curve.infinity, data=curve.origin)
    if not is_rfc_8032(curve):
        yield spelled(ctx, "bare", "x‖y with no prefix.", point, point[1:])
    if not _has_compression(ctx):
        return
    both = [(ctx.cache.logs[point], point), (ctx.n - ctx.cache.logs[point], ctx.negate(point))]
    both.sort(key=lambda choice: compress_point(curve, choice[1]))
    for name, (log, p) in zip(("even", "odd"), both, strict=True):
        data = compress_point(curve, p)
        yield Probe(f"compressed-{name}", "A compressed point.", p=p, log=log, data=data)
        comment, other = "A compressed point, with the other sign.", bytes([data[0] ^ 1]) + data[1:]
        yield Probe(f"compressed-{name}-flipped", comment, p=p, log=log, data=other)
        if curve.model is Model.WEIERSTRASS:
            data = bytes([HYBRID[p[-1] & 1]]) + p[1:]
            yield Probe(f"hybrid-{name}", "A hybrid point.", p=p, log=log, data=data)


@family(Kind.ENCODING, target=Target.FIELD_EDGE)
def compressed_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Decompression takes a square root, and reads the parity of a fully reduced value."""
    if not _has_compression(ctx):
        return
    for probe in edges(ctx, {"x": Depth.ENDS, "y": Depth.ENDS, "yy": Depth.ENDS}, "Compressed"):
        point = probe.p or ctx.curve.generator
        for name, p in ((probe.name, point), (f"{probe.name}-negated", ctx.negate(point))):
            yield Probe(name, probe.comment, p=p, data=compress_point(ctx.curve, p))
    for torsion, p in small_points(ctx):
        comment, data = "A compressed point of small order.", compress_point(ctx.curve, p)
        yield Probe(torsion.name, comment, p=p, data=data, order=torsion.order)


def _raised(ctx: SearchContext, value: Element) -> list[Element]:
    """The ways to write it with p added, that fit."""
    (c0, c1), p = parts(value), ctx.field.p
    ways = [c0 + p] if ctx.field.degree == 1 else [Gaussian(c0 + p, c1), Gaussian(c0, c1 + p)]
    # RFC 8032 keeps the bits above p's for other uses.
    bits = ctx.field.p.bit_length() if is_rfc_8032(ctx.curve) else 8 * byte_length(ctx.field.p)
    return [way for way in ways if not max(parts(way)) >> bits]


def _unreduced(ctx: SearchContext, label: str, point: Point, order: int = 0) -> Iterator[Probe]:
    curve, (x, y) = ctx.curve, ctx.curve.coordinates(point)
    forms = {f"y{i or ''}": curve.point(x, v) for i, v in enumerate(_raised(ctx, y))}
    if not is_rfc_8032(curve):
        forms |= {f"x{i or ''}": curve.point(v, y) for i, v in enumerate(_raised(ctx, x))}
    for name, record in forms.items():
        comment = f"A point of the curve, with p added to {name[0]}."
        title = f"{label}/{name}-plus-p"
        yield spelled(ctx, title, comment, point, ctx.encode(record), order)
        if _has_compression(ctx) and (name == "y") == (curve.model is Model.EDWARDS):
            data = compress_point(curve, record)
            yield spelled(ctx, f"{title}-compressed", comment, point, data, order)


@family(Kind.ENCODING)
def non_canonical(ctx: SearchContext) -> Iterator[Probe]:
    """LG's incomplete reduction keeps values between p and 2^256; an encoding may not."""
    curve, p = ctx.curve, ctx.field.p
    for probe in edges(ctx, {"x": Depth.CORE, "y": Depth.CORE}, ""):
        if probe.p and probe.name[2:] in ("lowest", "under-gap"):
            own = f"/{probe.name[0]}"  # the other coordinate fits only by luck
            found = _unreduced(ctx, probe.name.replace("/", "-"), probe.p)
            yield from (raised for raised in found if own in raised.name)
    if 2 * p <= 256 ** byte_length(p) and not is_rfc_8032(curve):
        yield from _unreduced(ctx, "random", ctx.subgroup_point())
    neutral = [("neutral", curve.neutral, 1)] if curve.model is Model.EDWARDS else []
    for name, point, order in (*neutral, *((t.name, q, t.order) for t, q in small_points(ctx))):
        if order <= 16:
            yield from _unreduced(ctx, name, point, order)
        if is_rfc_8032(curve) and not ctx.x(point):
            data = ctx.encode(curve.point(1, curve.coordinates(point)[1]))
            yield Probe(
                f"{name}/negative-zero", "x is 0, and the sign bit set.", p=point, data=data
            )
            for y in _raised(ctx, curve.coordinates(point)[1]):
                comment, data = "x is -0, and y has p added.", ctx.encode(curve.point(1, y))
                yield Probe(f"{name}/negative-zero-y-plus-p", comment, p=point, data=data)


@family(Kind.X, "non-canonical")
def non_canonical_x(ctx: SearchContext) -> Iterator[Probe]:
    """Never with a spare bit of a Montgomery x, which RFC 7748 masks and other code may not."""
    field, p = ctx.field, ctx.field.p
    bits = p.bit_length() if ctx.curve.model is Model.MONTGOMERY else 8 * byte_length(p)
    offsets = {f"p-plus-{x}": p + x for x in range(20) if not p + x >> bits}
    for name, x in {**offsets, "all-ones": ones(bits)}.items():
        yield Probe(name, f"x is written as {name}.", data=field.to_bytes(x))
    if field.degree == 2:
        data = field.to_bytes(Gaussian(2, p))
        yield Probe("second-part-p", "x is 2, with its second part written as p.", data=data)


def _sec_1_misspellings(ctx: SearchContext, point: Point) -> Iterator[tuple[str, str, bytes]]:
    curve, body, size = ctx.curve, point[1:], ctx.field.size
    for prefix in (0x00, 0x01, 0x02, 0x03, 0x05, 0x08, 0x0C, 0x44, 0x84, 0xFF):
        comment = f"x‖y after the prefix {prefix:02x}."
        yield f"prefix-{prefix:02x}", comment, bytes([prefix]) + body
    short = compress_point(curve, point)
    # Not 05: some libraries take 05‖x on purpose, as the compact form of draft-jivsov-ecc-compact.
    for prefix in (0x00, 0x01, 0x04, 0x06, 0x07, short[0] | 0x80):
        name = f"{prefix:02x}" if prefix < 0x80 else "top-bit"
        yield (
            f"short-prefix-{name}",
            "One coordinate, after a wrong prefix.",
            bytes([prefix]) + short[1:],
        )
    yield (
        "hybrid-wrong-parity",
        "The prefix gives y's parity wrongly.",
        bytes([7 ^ body[-1] & 1]) + body,
    )
    yield "compressed-truncated", "A compressed point, a byte short.", short[:-1]
    yield "compressed-trailing-byte", "A zero byte follows a compressed point.", short + b"\0"
    yield (
        "padded",
        "Each coordinate has an extra zero byte.",
        b"\4\0" + body[:size] + b"\0" + body[size:],
    )
    for prefix in (2, 4):
        yield f"only-prefix-{prefix:02x}", "A prefix and nothing else.", bytes([prefix])
    yield "infinity-trailing-byte", "A zero byte follows infinity's 00.", bytes(2)
    if curve.model is Model.EDWARDS:
        yield "infinity-byte", "00 is not a point of an Edwards curve.", bytes(1)


@family(Kind.BAD_POINT)
def malformed(ctx: SearchContext) -> Iterator[Probe]:
    curve, point = ctx.curve, ctx.subgroup_point()
    data = ctx.encode(point)
    spellings = [
        ("empty", "The point has no bytes.", b""),
        ("truncated-1", "The last byte is missing.", data[:-1]),
        ("truncated-2", "The last two bytes are missing.", data[:-2]),
        ("trailing-byte", "A zero byte follows the point.", data + b"\0"),
        ("leading-byte", "A zero byte precedes the point.", b"\0" + data),
        ("twice", "The point is given twice.", data + data),
    ]
    if not is_rfc_8032(curve):
        spellings += _sec_1_misspellings(ctx, point)
    for bit in range(ctx.field.p.bit_length(), 8 * len(data) - 1) if is_rfc_8032(curve) else ():
        spare = (int.from_bytes(data, "little") | 1 << bit).to_bytes(len(data), "little")
        spellings.append((f"spare-bit-{bit}", f"Bit {bit}, which is unused, is set.", spare))
    for name, comment, wrong in spellings:
        yield spelled(ctx, name, comment, point, wrong)


@family(Kind.BAD_POINT)
def impossible_coordinate(ctx: SearchContext) -> Iterator[Probe]:
    curve, p, good = ctx.curve, ctx.field.p, ctx.subgroup_point()
    if is_rfc_8032(curve):
        return
    top, (x, y) = 256 ** byte_length(p) - 1, curve.coordinates(good)
    pairs = {"p-p": (p, p), "p-0": (p, 0), "0-p": (0, p), "all-ones": (top, top)}
    for name, coordinates in pairs.items():
        yield Probe(name, "A coordinate is p or more.", data=curve.point(*coordinates))
    for bit in range(p.bit_length(), top.bit_length()):
        for name, wrong in (("x", (x + (1 << bit), y)), ("y", (x, y + (1 << bit)))):
            comment = f"A good point with the unused bit {bit} of {name} set."
            yield spelled(ctx, f"{name}-bit-{bit}", comment, good, curve.point(*wrong))
    edwards = curve.model is Model.EDWARDS
    zeros = [("neutral", curve.neutral)] if edwards else []
    zeros += [(torsion.name, q) for torsion, q in small_points(ctx) if torsion.order == 2]
    for name, point in zeros if _has_compression(ctx) else ():
        data = bytes([ODD]) + compress_point(curve, point)[1:]
        yield Probe(f"negative-zero-{name}", "The sign bit names -0.", p=point, data=data, order=2)
