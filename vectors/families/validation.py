"""Points that are not on the curve, and x-coordinates of its twist."""

from collections.abc import Iterator
from itertools import islice, product

from curveproof.engine.curves import EVEN, ODD, Model, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import signed_name
from curveproof.vectors.search.algebra import divide, sqrt
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


@family(Kind.BAD_POINT)
def off_curve(ctx: SearchContext) -> Iterator[Probe]:
    curve, p = ctx.curve, ctx.field.p
    if is_rfc_8032(curve):
        return
    good = ctx.subgroup_point()
    x, y = curve.coordinates(good)

    def near(name: str, change: str, data: Point) -> Probe:
        comment = f"A point of the curve has {change}."
        return Probe(name, comment, p=good, log=ctx.cache.logs[good], data=data)

    far = curve.point(ctx.element(), ctx.element())
    yield Probe("far", "The point's coordinates are random.", data=far)
    yield near("y-plus-1", "1 added to its y", curve.point(x, (y + 1) % p))
    yield near("x-plus-1", "1 added to its x", curve.point((x + 1) % p, y))
    yield near("y-zero", "its y replaced by 0", curve.point(x, 0))
    yield near("x-zero", "its x replaced by 0", curve.point(0, y))
    yield near("swapped", "its x and y exchanged", curve.point(y, x))
    for bit in range(64, p.bit_length() - 8, 64):
        step = 1 << bit
        yield near(f"x-bit-{bit}", f"2^{bit} added to its x", curve.point((x + step) % p, y))
        yield near(f"y-bit-{bit}", f"2^{bit} added to its y", curve.point(x, (y + step) % p))
    for small_x, small_y in product((0, 1, -1), repeat=2):
        if (small_x, small_y) == (0, 0) and curve.model is not Model.EDWARDS:
            continue  # it may stand for infinity, and the family `form` has it
        name = f"at-{signed_name(small_x)}-{signed_name(small_y)}"
        data = curve.point(small_x % p, small_y % p)
        yield Probe(name, f"The point is ({small_x}, {small_y}).", data=data)


def _missing_by(ctx: SearchContext, error: int) -> Point | None:
    """A point at which the two sides of the curve's equation differ by `error`."""
    curve = ctx.curve
    for x in islice(ctx.elements(), 64):
        if curve.model is Model.WEIERSTRASS:
            y_squared = (x * x + curve.a) * x + curve.b + error
        else:
            y_squared = divide(ctx.field, 1 + error - curve.a * x * x, 1 - curve.b * x * x)
        if y := sqrt(ctx.field, y_squared):
            return curve.point(x, y)
    return None


@family(Kind.BAD_POINT)
def nearly_on_curve(ctx: SearchContext) -> Iterator[Probe]:
    """Points that pass a check which compares only some words of the equation's two sides."""
    if is_rfc_8032(ctx.curve):
        return
    p, width = ctx.field.p, width_in_limbs(ctx.field.p)
    forms = [
        ("plain", "", 1),
        ("montgomery", f", in Montgomery form with R = 2^{width}", pow(2, -width, p)),
    ]
    for bit in (*range(0, p.bit_length() - 8, 32), p.bit_length() - 6):
        for form, form_text, scale in forms:
            if point := _missing_by(ctx, (scale << bit) % p):
                comment = f"The two sides of the curve's equation differ by 2^{bit}{form_text}."
                yield Probe(f"{form}-bit-{bit}", comment, data=point)


def _rootless_values(ctx: SearchContext) -> Iterator[tuple[str, Element]]:
    """Values that no point has as its x, or on an Edwards curve as its y."""
    for draw in range(4):
        if (u := ctx.rootless()) is not None:
            yield f"draw-{draw}", u
    p = ctx.field.p
    ends = {"lowest": range(p)[:256], "highest": range(p - 1, 0, -1)[:256]}
    for name, values in ends.items():
        if (u := next((u for u in values if not ctx.lift(u)), None)) is not None:
            yield name, u


@family(Kind.BAD_POINT, target=Target.TWIST)
def no_root(ctx: SearchContext) -> Iterator[Probe]:
    """Compressed points for which decompression finds no square root."""
    curve, p = ctx.curve, ctx.field.p
    axis = "y" if curve.model is Model.EDWARDS else "x"
    comment = f"No point of the curve has this {axis}."
    for index, (name, u) in enumerate(_rootless_values(ctx)):
        parity = index % 2
        if is_rfc_8032(curve):
            yield Probe(name, comment, data=ctx.encode(curve.point(parity, u)))
        elif ctx.field.degree == 1:
            prefix = ODD if parity else EVEN
            yield Probe(name, comment, data=bytes([prefix]) + ctx.field.to_bytes(u))
        if curve.model is Model.WEIERSTRASS and index < 2:
            # For p = 3 mod 4, this is what a square root gives if it is not checked.
            right_side = (u * u + curve.a) * u + curve.b
            y = pow(parts(right_side)[0], (p + 1) // 4, p)
            yield Probe(f"{name}-with-y", comment, data=curve.point(u, y))


@family(Kind.X, target=Target.TWIST)
def twist(ctx: SearchContext) -> Iterator[Probe]:
    for name, x in _rootless_values(ctx):
        yield Probe(name, "x belongs to a point of the twist.", data=ctx.field.to_bytes(x))
