"""Finds a point at which some quantity of the usual formulas has a chosen value."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from curveproof.engine.curves import EVEN, Curve, Model, Point
from curveproof.engine.curves.fields import Element, Gaussian, parts
from curveproof.vectors.judging.requests import answer
from curveproof.vectors.search.algebra import (
    cubic_roots,
    divide,
    is_square,
    prime_root,
    quadratic_roots,
    square_roots,
)
from curveproof.vectors.search.context import PATIENCE, SearchContext
from curveproof.vectors.search.patterns import Depth, Pattern

Solve = Callable[[SearchContext, Element], Iterable[Point]]
Search = tuple[Solve, Iterable[Element]]  # and the values to try

# Past this, a point with a chosen coordinate is too seldom in the subgroup.
MAX_COFACTOR = 16


class Quantity(NamedTuple):
    label: str
    depth: Depth
    solve: Solve
    prime_field_only: bool = False


def _lifted(roots: Callable[[SearchContext, Element], Iterable[Element]]) -> Solve:
    """`roots` gives values of x; on an Edwards curve, of y."""

    def solve(ctx: SearchContext, value: Element) -> Iterator[Point]:
        tags = (EVEN | parts(value)[0] >> 1 & 1,) * 2
        return filter(None, map(ctx.lift, roots(ctx, value), tags))

    return solve


def _cubic(ctx: SearchContext, right_side: Element) -> list[Element]:
    curve = ctx.curve
    if curve.model is Model.MONTGOMERY:
        return cubic_roots(ctx.field, curve.a, 1, -right_side)
    return cubic_roots(ctx.field, 0, curve.a, curve.b - right_side)


def _weierstrass_y(ctx: SearchContext, y: Element) -> list[Point]:
    return [ctx.curve.point(x, y) for x in _cubic(ctx, y * y)]


def _edwards_x(ctx: SearchContext, x: Element) -> list[Point]:
    curve, bottom = ctx.curve, (1 - ctx.curve.b * x * x) % ctx.field.p
    square = divide(ctx.field, 1 - curve.a * x * x, bottom)
    return [curve.point(x, y) for y in square_roots(ctx.field, square) if bottom]


def _edwards_xy(ctx: SearchContext, t: Element) -> list[Point]:
    curve, field = ctx.curve, ctx.field
    squares = quadratic_roots(field, -1 - curve.b * t * t, curve.a * t * t)
    ys = (y for square in squares for y in square_roots(field, square) if y)
    return [curve.point(divide(field, t, y), y) for y in ys]


def _squared(solve: Solve) -> Solve:
    return lambda ctx, t: (p for root in square_roots(ctx.field, t) for p in solve(ctx, root))


def _moved(solve: Solve, move: Callable[[SearchContext, Element], Element]) -> Solve:
    return lambda ctx, t: solve(ctx, move(ctx, t) % ctx.field.p)


_given = _lifted(lambda ctx, u: [u])
_cubed = _lifted(lambda ctx, t: filter(None, [prime_root(parts(t)[0], 3, ctx.field.p)]))
_plus_1 = _moved(_given, lambda ctx, t: t - 1)
_minus_1 = _moved(_given, lambda ctx, t: t + 1)
_tangent = _moved(_squared(_given), lambda ctx, t: divide(ctx.field, t - ctx.curve.a, 3))
_doubled_x = _squared(_moved(_squared(_given), lambda ctx, t: t + 1))
_doubled_z = _lifted(lambda ctx, t: _cubic(ctx, divide(ctx.field, t, 4)))

QUANTITIES = {
    Model.WEIERSTRASS: {
        "x": Quantity("x", Depth.FULL, _given),
        "y": Quantity("y", Depth.FULL, _weierstrass_y, True),
        "xx": Quantity("x²", Depth.WIDE, _squared(_given)),
        "yy": Quantity("y²", Depth.WIDE, _squared(_weierstrass_y), True),
        "xxx": Quantity("x³", Depth.ENDS, _cubed, True),
        "yyyy": Quantity("y⁴", Depth.ENDS, _squared(_squared(_weierstrass_y)), True),
        "tangent": Quantity("3x² + a", Depth.CORE, _tangent),
    },
    Model.EDWARDS: {
        "x": Quantity("x", Depth.WIDE, _edwards_x),
        "y": Quantity("y", Depth.FULL, _given),
        "xx": Quantity("x²", Depth.CORE, _squared(_edwards_x)),
        "yy": Quantity("y²", Depth.WIDE, _squared(_given)),
        "xy": Quantity("xy", Depth.CORE, _edwards_xy),
    },
    # Those of the ladder's first step, with RFC 7748's names.
    Model.MONTGOMERY: {
        "x": Quantity("x", Depth.FULL, _given),
        "xx": Quantity("x²", Depth.WIDE, _squared(_given)),
        "a": Quantity("A = x + 1", Depth.CORE, _plus_1),
        "b": Quantity("B = x - 1", Depth.CORE, _minus_1),
        "aa": Quantity("AA = (x + 1)²", Depth.WIDE, _squared(_plus_1)),
        "bb": Quantity("BB = (x - 1)²", Depth.WIDE, _squared(_minus_1)),
        "e": Quantity("E = 4x", Depth.CORE, _moved(_given, lambda k, t: divide(k.field, t, 4))),
        "x2": Quantity("X of [2]P", Depth.CORE, _doubled_x),
        "z2": Quantity("Z of [2]P", Depth.CORE, _doubled_z, True),
    },
}


def quantities(curve: Curve) -> dict[str, Quantity]:
    table = QUANTITIES[curve.model].items()
    return {name: q for name, q in table if curve.field.degree == 1 or not q.prime_field_only}


def reaches_subgroup(curve: Curve) -> bool:
    return curve.cofactor <= MAX_COFACTOR


def values(ctx: SearchContext, pattern: Pattern) -> Iterator[Element]:
    """In F_p², both parts follow the pattern."""
    for attempt in count():
        c0 = pattern.draw(ctx.rng, attempt)
        value = c0 if ctx.field.degree == 1 else Gaussian(c0, pattern.draw(ctx.rng, 0))
        yield value % ctx.field.p


def _may_be_a_double(ctx: SearchContext, point: Point) -> bool:
    """By 2-descent: on the Montgomery form, B x is a square at every double."""
    curve = ctx.curve
    if curve.model is Model.WEIERSTRASS:
        return True
    x, y = curve.coordinates(point)
    edwards = curve.model is Model.EDWARDS
    return is_square(ctx.field, (1 - y * y) * (curve.a - curve.b) if edwards else x * curve.b)


def points_with(ctx: SearchContext, searches: Iterable[Search]) -> list[Point | None]:
    """For each search, the first value's point: in the subgroup, unless the cofactor is very large.

    The searches advance in step, so that the engine tests their candidates in batches.
    They need no scheduler like that of the judges, as each only repeats one request.
    """
    curve, answers = ctx.curve, ctx.cache.answers
    tested = curve.cofactor > 1 and reaches_subgroup(curve)

    def candidates(solve: Solve, wanted: Iterable[Element]) -> Iterator[Point]:
        for value in islice(wanted, PATIENCE << 6):
            for point in solve(ctx, value):
                if point != curve.neutral and (not tested or _may_be_a_double(ctx, point)):
                    yield point

    streams = [candidates(*search) for search in searches]
    found = [next(stream, None) for stream in streams]
    unsure = list(range(len(found))) if tested else []
    while requests := {i: ctx.product(ctx.n, point) for i in unsure if (point := found[i])}:
        answer(curve, requests.values(), answers)
        unsure = [i for i, request in requests.items() if answers[request] != curve.neutral]
        for i in unsure:
            found[i] = next(streams[i], None)
    return found


def point_with(ctx: SearchContext, solve: Solve, wanted: Iterable[Element]) -> Point | None:
    return points_with(ctx, [(solve, wanted)])[0]
