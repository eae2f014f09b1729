"""Points that are not on the curve, and x-coordinates of its twist."""

from collections.abc import Iterator

from curveproof.engine.curves import EVEN, ODD, Model, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.families import family
from curveproof.vectors.search.algebra import divide, sqrt
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


@family(Kind.BAD_POINT)
def off_curve(ctx: SearchContext) -> Iterator[Probe]:
    curve, p = ctx.curve, ctx.field.p
    if is_rfc_8032(curve):
        return
    good = ctx.subgroup_point()
    x, y = curve.coordinates(good)

    def near(name: str, comment: str, data: Point) -> Probe:
        return Probe(name, comment, p=good, log=ctx.cache.logs[good], data=data)

    yield Probe("far", "Random coordinates.", data=curve.point(ctx.element(), ctx.element()))
    yield near("y-plus-1", "A good point with y raised by one.", curve.point(x, (y + 1) % p))
    yield near("x-plus-1", "A good point with x raised by one.", curve.point((x + 1) % p, y))
    yield near("y-zero", "A good x, with y = 0.", curve.point(x, 0))
    yield near("x-zero", "A good y, with x = 0.", curve.point(0, y))
    yield near("swapped", "A good point with x and y exchanged.", curve.point(y, x))
    for word in range(0, p.bit_length() - 8, 64):
        for name, changed in (("x", (x + (1 << word)) % p), ("y", (y + (1 << word)) % p)):
            data = curve.point(changed, y) if name == "x" else curve.point(x, changed)
            if word:
                yield near(
                    f"{name}-bit-{word}", f"A good point with 2^{word} added to {name}.", data
                )
    corners = {"0": 0, "1": 1, "minus-1": p - 1}
    for x_name, corner_x in corners.items():
        for y_name, corner_y in corners.items():
            if corner_x or corner_y or curve.model is Model.EDWARDS:
                comment = f"The coordinates are {x_name} and {y_name}."
                yield Probe(f"at-{x_name}-{y_name}", comment, data=curve.point(corner_x, corner_y))


def _missing_by(ctx: SearchContext, error: int) -> Point | None:
    """A point at which the two sides of the curve's equation differ by `error`."""
    curve = ctx.curve
    for x in (ctx.element() for _ in range(64)):
        if curve.model is Model.WEIERSTRASS:
            square = (x * x + curve.a) * x + curve.b + error
        else:
            square = divide(ctx.field, 1 + error - curve.a * x * x, 1 - curve.b * x * x)
        if y := sqrt(ctx.field, square):
            return curve.point(x, y)
    return None


@family(Kind.BAD_POINT)
def nearly_on_curve(ctx: SearchContext) -> Iterator[Probe]:
    """Passes a check that compares only some words of the equation's two sides."""
    if is_rfc_8032(ctx.curve):
        return
    p = ctx.field.p
    unit = pow(2, -64 * -(-p.bit_length() // 64), p)
    for bit in (*range(0, p.bit_length() - 8, 32), p.bit_length() - 6):
        for form, scale in (("plain", 1), ("montgomery", unit)):
            if point := _missing_by(ctx, (scale << bit) % p):
                comment = f"The equation's two sides differ by 2^{bit}, in {form} form."
                yield Probe(f"{form}-bit-{bit}", comment, data=point)


def rootless_values(ctx: SearchContext) -> Iterator[tuple[str, Element]]:
    for draw in range(4):
        if (u := ctx.rootless()) is not None:
            yield f"draw-{draw}", u
    p = ctx.field.p
    for name, values in (("lowest", range(min(p, 256))), ("highest", range(p - 1, 0, -1)[:256])):
        if (u := next((u for u in values if not ctx.lift(u)), None)) is not None:
            yield name, u


@family(Kind.BAD_POINT, target=Target.TWIST)
def no_root(ctx: SearchContext) -> Iterator[Probe]:
    curve, p = ctx.curve, ctx.field.p
    comment = "No point of the curve has this coordinate."
    for index, (name, u) in enumerate(rootless_values(ctx)):
        if is_rfc_8032(curve):
            yield Probe(name, comment, data=ctx.encode(curve.point(index % 2, u)))
        elif ctx.field.degree == 1:
            yield Probe(name, comment, data=bytes([(EVEN, ODD)[index % 2]]) + ctx.field.to_bytes(u))
        if curve.model is Model.WEIERSTRASS and index < 2:
            # What a square root that is not checked gives: y² = -(x³ + ax + b).
            y = pow(parts((u * u + curve.a) * u + curve.b)[0], (p + 1) // 4, p)
            yield Probe(f"{name}-with-y", comment, data=curve.point(u, y))


@family(Kind.X, target=Target.TWIST)
def twist(ctx: SearchContext) -> Iterator[Probe]:
    for name, x in rootless_values(ctx):
        yield Probe(name, "x belongs to a point of the twist.", data=ctx.field.to_bytes(x))
