"""Squares and products with a chosen residue, from large operands as well as from small ones.

A reduction folds a product's high half onto its low half, twice. Whether the second fold carries
depends on the product before it is reduced, so the two roots of one square behave differently.
It can carry only if the residue is a little over the constant that the fold multiplies by.
"""

from collections.abc import Callable, Iterator
from itertools import count, islice

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.families import family
from curveproof.vectors.search.algebra import inverse, prime_root
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import Depth, Pattern, patterns, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import Solve, point_with, points_with, quantities, values
from curveproof.vectors.search.targets import Target

SIZES = {"large": "over", "small": "under"}  # half of p
SQUARES_PER_ROOT = 4
# What the ladder's first step squares, with the x for which that is a given root.
LADDER_SQUARES: dict[str, tuple[str, Callable[[int, int], int]]] = {
    "xx": ("x", lambda root, p: root),
    "aa": ("x + 1", lambda root, p: root - 1),
    "bb": ("x - 1", lambda root, p: root + 1),
    "twice": ("2x", lambda root, p: root * inverse(2, p)),
}


def _size_of(value: Element, p: int) -> str:
    return "large" if 2 * parts(value)[0] > p else "small"


def _over_fold(p: int) -> Pattern:
    width = width_in_limbs(p)
    comment = f"is congruent to 2^{width} or just over"
    return Pattern("over-fold", comment, Depth.ENDS, lambda rng, attempt: 2**width + attempt)


@family(Kind.X, "second-fold", seeded=False, target=Target.FIELD_EDGE)
def second_fold_in_ladder(ctx: SearchContext) -> Iterator[Probe]:
    """The first few squares over the fold's constant, whether the curve or its twist has them."""
    if ctx.curve.model is not Model.MONTGOMERY or ctx.field.degree != 1:
        return
    p = ctx.field.p
    width = width_in_limbs(p)
    squares = ((excess, prime_root((2**width + excess) % p, 2, p)) for excess in count())
    for excess, root in islice(((e, root) for e, root in squares if root), SQUARES_PER_ROOT):
        for name, (squared, solve) in LADDER_SQUARES.items():
            for signed in sorted((root, p - root)):
                size = _size_of(signed, p)
                comment = (
                    f"Modulo p, {squared} is {SIZES[size]} p/2, and its square is"
                    f" 2^{width} + {excess}."
                )
                data = ctx.field.to_bytes(solve(signed, p) % p)
                yield Probe(f"{name}/{excess}/{size}", comment, data=data)


def _with_size(curve: Curve, solve: Solve, axes: str, size: str) -> Solve:
    """Keeps the solver's points whose coordinates on these axes all have the size."""

    def fits(point: Point) -> bool:
        coordinates = dict(zip("xy", curve.coordinates(point), strict=True))
        return all(_size_of(coordinates[axis], curve.field.p) == size for axis in axes)

    return lambda ctx, value: filter(fits, solve(ctx, value))


@family(Kind.POINT, target=Target.FIELD_EDGE)
def second_fold(ctx: SearchContext) -> Iterator[Probe]:
    curve, p, solvers = ctx.curve, ctx.field.p, quantities(ctx.curve)
    if ctx.field.degree != 1 or p <= 2**64 or curve.model is Model.MONTGOMERY:
        return
    # With a cofactor, each search on a Weierstrass curve takes many slow multiplications.
    is_slow = curve.model is Model.WEIERSTRASS and curve.cofactor > 1
    residues = [_over_fold(p), *(() if is_slow else patterns(p, Depth.ENDS))]
    searches, descriptions = [], []
    for quantity in filter(solvers.__contains__, ("xx", "yy", "xy")):
        axes = "".join(dict.fromkeys(quantity))
        for pattern in residues:
            for size, side in SIZES.items():
                solve = _with_size(curve, solvers[quantity].solve, axes, size)
                searches.append((solve, values(ctx, pattern)))
                comment = (
                    f"At the input, {solvers[quantity].label} {pattern.comment}."
                    f" Its {'factors are' if axes == 'xy' else 'root is'} {side} p/2."
                )
                descriptions.append((f"{quantity}/{pattern.name}/{size}", comment))
    for (name, comment), point in zip(descriptions, points_with(ctx, searches), strict=True):
        if point:
            yield Probe(name, comment, p=point)


@family(Kind.OPERANDS, "second-fold", target=Target.FIELD_EDGE)
def second_fold_in_sum(ctx: SearchContext) -> Iterator[Probe]:
    """Addition formulas multiply the two points' coordinates."""
    curve, p, solvers = ctx.curve, ctx.field.p, quantities(ctx.curve)
    if ctx.field.degree != 1 or p <= 2**64 or curve.model is Model.MONTGOMERY:
        return
    pattern = _over_fold(p)
    for index, axis in enumerate("xy"):
        for size, side in SIZES.items():
            solve = _with_size(curve, solvers[axis].solve, axis, size)
            if not (first := point_with(ctx, solve, ctx.elements())):
                continue
            reciprocal = inverse(parts(curve.coordinates(first)[index])[0], p)
            if second := point_with(ctx, solve, (t * reciprocal % p for t in values(ctx, pattern))):
                comment = (
                    f"Of the two points, the second's {axis} times the first's {pattern.comment}."
                    f" Both factors are {side} p/2."
                )
                yield Probe(f"{axis}-product/{size}", comment, p=first, q=second)
