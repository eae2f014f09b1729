"""The sums on which addition formulas fail, and those that code mistakes for them."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from curveproof.engine.curves import Model, Point
from curveproof.engine.curves.fields import Gaussian, parts
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.search.algebra import quadratic_roots
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import point_with, quantities
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import curve_torsion, shifted


def pair(ctx: SearchContext, name: str, comment: str, p: Point, q: Point) -> Probe:
    return Probe(name, comment, p=p, q=q, log=ctx.log(p))


@family(Kind.POINT)
def special_point(ctx: SearchContext) -> Iterator[Probe]:
    multiples = {"generator": 1, "minus-generator": -1, "twice-generator": 2}
    for name, log in {**multiples, "half-generator": ctx.ratio(1, 2)}.items():
        yield Probe(name, f"The point is {name}.", p=ctx.mul_base(log), log=log % ctx.n)
    yield Probe("infinity", "The point is the neutral element.", p=ctx.curve.neutral, order=1)


@family(Kind.RESULT)
def special_result(ctx: SearchContext) -> Iterator[Probe]:
    for name, log in {"generator": 1, "minus-generator": -1, "twice-generator": 2}.items():
        yield Probe(name, f"The result is {name}.", p=ctx.mul_base(log))


@family(Kind.PAIR)
def exceptional_sum(ctx: SearchContext) -> Iterator[Probe]:
    """With the general case, these are the branches that BCLN's Algorithms 18 and 19 mask."""
    neutral = ctx.curve.neutral
    for suffix, p in (("", ctx.subgroup_point()), ("-again", ctx.other_point())):
        twice = ctx.add(p, p)
        yield pair(ctx, f"equal{suffix}", "P + P: the chord's slope is 0/0.", p, p)
        yield pair(ctx, f"opposite{suffix}", "P + (-P) is neutral.", p, ctx.negate(p))
        yield pair(ctx, f"infinity-left{suffix}", "O + P is P.", neutral, p)
        yield pair(ctx, f"infinity-right{suffix}", "P + O is P.", p, neutral)
        yield pair(ctx, f"twice{suffix}", "P + 2P: the second is the first's double.", p, twice)
        yield pair(
            ctx, f"tangent{suffix}", "P + (-2P): the chord is a tangent.", p, ctx.negate(twice)
        )
    yield pair(ctx, "infinity-both", "O + O is O.", neutral, neutral)
    generator = ctx.curve.generator
    yield pair(ctx, "equal-generator", "G + G.", generator, generator)


@family(Kind.PAIR, target=Target.RELATED_Y)
def shared_y(ctx: SearchContext) -> Iterator[Probe]:
    """Unified Weierstrass formulas divide by y1 + y2, and sloppy ones test only y1 - y2."""
    curve = ctx.curve

    def attempt(log: int) -> tuple[int, list[Point]] | None:
        x, y = curve.coordinates(ctx.mul_base(log))
        others = [
            curve.point(r, y) for r in quadratic_roots(ctx.field, x, x * x + curve.a) if r != x
        ]
        others = sorted(others, key=ctx.in_subgroup, reverse=True)
        return (log, others) if len(others) == 2 else None

    if curve.model is Model.WEIERSTRASS and (found := first(map(attempt, ctx.scalars()), 1)):
        log, others = found
        for rank, q in enumerate(others, 1):
            # With a cofactor, whether q is in the subgroup is luck, and ids must not depend on it.
            known, p = log if curve.cofactor == 1 else None, ctx.mul_base(log)
            comment = "The two points have {} y, and different x."
            yield Probe(f"equal-{rank}", comment.format("equal"), p=p, q=q, log=known)
            q = ctx.negate(q)
            yield Probe(f"opposite-{rank}", comment.format("opposite"), p=p, q=q, log=known)


def _word_masks(bits: int) -> Iterator[tuple[str, str, int]]:
    """The bits in which two coordinates may differ."""
    for low in range(0, bits - 16, 64):
        for half in (0, 32) if low + 48 < bits else (0,):
            name = f"differ-from-bit-{low + half}"
            yield name, f"differ only in the 32 bits from bit {low + half}", ones(32) << low + half
    yield "agree-in-low-word", "agree only in their lowest 64 bits", ~ones(64)
    yield "agree-in-high-word", "agree only in their highest 64 bits", ones(bits - 64)
    yield "differ-in-top-bits", "differ only in their highest 16 bits", ~ones(bits - 16)


@family(Kind.PAIR, target=Target.NEARLY_EQUAL_POINTS)
def nearly_equal(ctx: SearchContext) -> Iterator[Probe]:
    """A comparison that skips a word takes these for a doubling, or for opposite points."""
    curve, p, solvers = ctx.curve, ctx.field.p, quantities(ctx.curve)
    bits = p.bit_length()
    forms = {"": 1, "montgomery-": pow(2, -(-bits // 64) * 64, p)}
    for index, name in enumerate(name for name in "xy" if name in solvers and bits > 96):
        for form, scale in forms.items() if name == "x" else [("", 1)]:
            for label, how, mask in _word_masks(bits):
                point, unit = ctx.subgroup_point(), pow(scale, -1, p)
                c0, c1 = parts(curve.coordinates(point)[index])
                old = c0 * scale % p
                drawn = (old & ~mask | u & mask for u in iter(lambda: ctx.rng.bits(bits), None))
                new = (value * unit % p for value in drawn if old != value < p)
                wanted = (c if ctx.field.degree == 1 else Gaussian(c, c1) for c in new)
                if q := point_with(ctx, solvers[name].solve, wanted):
                    comment = f"The two points' {name} {how}{form and ', in Montgomery form'}."
                    yield pair(ctx, f"{name}/{form}{label}", comment, point, q)


@family(Kind.OPERANDS, target=Target.SMALL_ORDER_DIFFERENCE)
def torsion_sum(ctx: SearchContext) -> Iterator[Probe]:
    """RCB's formulas fail on a difference of order 2, and an incomplete Edwards law where the
    sum or the difference is at infinity."""
    for torsion in curve_torsion(ctx):
        name, order, p = torsion.name, torsion.order, ctx.subgroup_point()
        plus, minus = (shifted(ctx, point, torsion) for point in (p, ctx.negate(p)))
        other = shifted(ctx, ctx.other_point(), torsion)
        if plus and minus and other:
            differ = f"The two points differ by one of order {order}."
            yield Probe(f"difference-{name}", differ, p=p, q=plus)
            yield Probe(f"difference-{name}-reversed", differ, p=plus, q=p)
            yield Probe(f"sum-{name}", f"The sum has order {order}.", p=p, q=minus)
            yield Probe(f"equal-{name}", "A point of mixed order, doubled.", p=plus, q=plus)
            comment = "Two points of mixed order, whose sum is in the subgroup."
            yield Probe(f"cancel-{name}", comment, p=plus, q=ctx.negate(other))
    for (a, p), (b, q) in combinations_with_replacement(list(small_points(ctx))[:12], 2):
        yield Probe(f"small/{a.name}/{b.name}", "Both points have small order.", p=p, q=q)
