"""The sums on which addition formulas fail, and those that code mistakes for them."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from curveproof.engine.curves import Model, Point
from curveproof.engine.curves.fields import Element, Gaussian, parts
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.search.algebra import quadratic_roots
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.patterns import ones, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import point_with, quantities
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import curve_torsion, shifted

SMALL_MULTIPLES = [
    ("generator", "G", 1),
    ("minus-generator", "[-1]G", -1),
    ("twice-generator", "[2]G", 2),
]


def _pair(ctx: SearchContext, name: str, comment: str, p: Point, q: Point) -> Probe:
    return Probe(name, comment, p=p, q=q, log=ctx.log(p))


@family(Kind.POINT)
def special_point(ctx: SearchContext) -> Iterator[Probe]:
    for name, text, log in (*SMALL_MULTIPLES, ("half-generator", "[1/2]G", ctx.ratio(1, 2))):
        yield Probe(name, f"The point is {text}.", p=ctx.mul_base(log), log=log % ctx.n)
    yield Probe("infinity", "The point is the neutral element.", p=ctx.curve.neutral, order=1)


@family(Kind.RESULT)
def special_result(ctx: SearchContext) -> Iterator[Probe]:
    for name, text, log in SMALL_MULTIPLES:
        yield Probe(name, f"The result is {text}.", p=ctx.mul_base(log))


@family(Kind.PAIR)
def exceptional_sum(ctx: SearchContext) -> Iterator[Probe]:
    """With the general case, these are the branches that BCLN's Algorithms 18 and 19 mask."""
    neutral, generator = ctx.curve.neutral, ctx.curve.generator
    for suffix, p in (("", ctx.subgroup_point()), ("-again", ctx.other_point())):
        twice = ctx.add(p, p)
        for name, comment, left, right in (
            ("equal", "The two points are equal.", p, p),
            ("opposite", "The two points are opposite.", p, ctx.negate(p)),
            ("infinity-left", "The first point is the neutral element.", neutral, p),
            ("infinity-right", "The second point is the neutral element.", p, neutral),
            ("twice", "The second point is 2 times the first.", p, twice),
            ("tangent", "The second point is -2 times the first.", p, ctx.negate(twice)),
        ):
            yield _pair(ctx, name + suffix, comment, left, right)
    yield _pair(ctx, "infinity-both", "Both points are the neutral element.", neutral, neutral)
    yield _pair(ctx, "equal-generator", "Both points are G.", generator, generator)


def _others_with_same_y(ctx: SearchContext, point: Point) -> list[Point]:
    """Those in the subgroup come first."""
    curve = ctx.curve
    x, y = curve.coordinates(point)
    # Dividing X³ + aX + b - y² by X - x leaves this quadratic.
    xs = quadratic_roots(ctx.field, x, x * x + curve.a)
    others = [curve.point(other_x, y) for other_x in xs if other_x != x]
    return sorted(others, key=ctx.in_subgroup, reverse=True)


@family(Kind.PAIR, target=Target.RELATED_Y)
def shared_y(ctx: SearchContext) -> Iterator[Probe]:
    """Unified Weierstrass formulas divide by y1 + y2, and sloppy ones test only y1 - y2."""
    if ctx.curve.model is not Model.WEIERSTRASS:
        return

    def has_two_others(log: int) -> bool:
        return len(_others_with_same_y(ctx, ctx.mul_base(log))) == 2

    log = first_where(ctx.scalars(), has_two_others, 1)
    if log is None:
        return
    p = ctx.mul_base(log)
    # With a cofactor, whether q is in the subgroup is luck, and ids must not depend on it.
    known_log = log if ctx.curve.cofactor == 1 else None
    for rank, other in enumerate(_others_with_same_y(ctx, p), 1):
        for relation, q in (("equal", other), ("opposite", ctx.negate(other))):
            comment = f"The two points have {relation} y, and different x."
            yield Probe(f"{relation}-{rank}", comment, p=p, q=q, log=known_log)


def _word_masks(bits: int) -> Iterator[tuple[str, str, int]]:
    """The bits in which two coordinates may differ."""
    for low in range(0, bits - 16, 32):
        yield f"differ-from-bit-{low}", f"only in the 32 bits from bit {low}", ones(32) << low
    yield "agree-in-low-word", "only above their lowest 64 bits", ~ones(64)
    yield "agree-in-high-word", "only below their highest 64 bits", ones(bits - 64)
    yield "differ-in-top-bits", "only in their highest 16 bits", ~ones(bits - 16)


def _near_values(ctx: SearchContext, value: Element, mask: int, scale: int) -> Iterator[Element]:
    """Other values that differ from this one only within the mask, once both are scaled."""
    p = ctx.field.p
    c0, c1 = parts(value)
    scaled, unscale = c0 * scale % p, pow(scale, -1, p)
    while True:
        changed = (scaled & ~mask) | (ctx.rng.bits(p.bit_length()) & mask)
        if changed != scaled and changed < p:
            near = changed * unscale % p
            yield near if ctx.field.degree == 1 else Gaussian(near, c1)


@family(Kind.PAIR, target=Target.NEARLY_EQUAL_POINTS)
def nearly_equal(ctx: SearchContext) -> Iterator[Probe]:
    """A comparison that skips a word takes these for a doubling, or for opposite points."""
    curve, p, solvers = ctx.curve, ctx.field.p, quantities(ctx.curve)
    if p.bit_length() <= 96:
        return
    width = width_in_limbs(p)
    plain = "", "", 1
    montgomery = "montgomery-", f", in Montgomery form with R = 2^{width}", pow(2, width, p)
    for index, axis in enumerate(axis for axis in "xy" if axis in solvers):
        forms = [plain, montgomery] if axis == "x" else [plain]
        for form_name, form_text, scale in forms:
            for name, where, mask in _word_masks(p.bit_length()):
                point = ctx.subgroup_point()
                wanted = _near_values(ctx, curve.coordinates(point)[index], mask, scale)
                if q := point_with(ctx, solvers[axis].solve, wanted):
                    comment = f"The two points' {axis} differ {where}{form_text}."
                    yield _pair(ctx, f"{axis}/{form_name}{name}", comment, point, q)


@family(Kind.OPERANDS, target=Target.SMALL_ORDER_DIFFERENCE)
def torsion_sum(ctx: SearchContext) -> Iterator[Probe]:
    """Sums on which formulas fail that are complete only on the subgroup.

    RCB's fail on a difference of order 2, and an incomplete Edwards law fails where the sum or
    the difference is at infinity.
    """
    for torsion in curve_torsion(ctx):
        name, order = torsion.name, torsion.order
        p = ctx.subgroup_point()
        mixed = shifted(ctx, p, torsion)
        mixed_opposite = shifted(ctx, ctx.negate(p), torsion)
        other_mixed = shifted(ctx, ctx.other_point(), torsion)
        if not (mixed and mixed_opposite and other_mixed):
            continue
        comment = f"The two points differ by one of order {order}."
        yield Probe(f"difference-{name}", comment, p=p, q=mixed)
        yield Probe(f"difference-{name}-reversed", comment, p=mixed, q=p)
        comment = f"The sum of the two points has order {order}."
        yield Probe(f"sum-{name}", comment, p=p, q=mixed_opposite)
        comment = f"The two points are equal, and have order {order}n."
        yield Probe(f"equal-{name}", comment, p=mixed, q=mixed)
        comment = f"The two points have order {order}n, and their sum is in the subgroup."
        yield Probe(f"cancel-{name}", comment, p=mixed, q=ctx.negate(other_mixed))
    for (a, p), (b, q) in combinations_with_replacement(list(small_points(ctx))[:12], 2):
        comment = f"The two points have the orders {a.order} and {b.order}."
        yield Probe(f"small/{a.name}/{b.name}", comment, p=p, q=q)
