"""The values inside [2]P and [2]P + P on a Weierstrass curve, as functions of P."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.search.algebra import divide, inverse, prime_root
from curveproof.vectors.search.carry_patterns import WORD_BITS, named
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.formula_values import Goal, Role, Value, solver
from curveproof.vectors.search.functions import FindRoots, Function, coordinates_on
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import in_montgomery_form
from curveproof.vectors.search.polynomials import Polynomial
from curveproof.vectors.search.quantities import Solve, squared, undoing
from curveproof.vectors.search.radicals import some_roots

JACOBIAN = "In Jacobian coordinates, [2]P is (X, Y, 2y)."
DIFFERENCES = "H is 4xy² - X, and S is 8y⁴ - Y."


class Doubling(NamedTuple):
    """P, and the values with which its doubling starts."""

    x: Function
    y: Function
    slope: Function  # 3x² + a
    s: Function  # 4xy²
    x_2: Function  # X
    h: Function  # H


def _doubling(curve: Curve) -> Doubling:
    a, b = parts(curve.a)[0], parts(curve.b)[0]
    x, y = coordinates_on(Polynomial(curve.field.p, [b, a, 0, 1]))
    slope = 3 * x * x + a
    s = 4 * x * y * y
    x_2 = slope * slope - 2 * s
    return Doubling(x, y, slope, s, x_2, s - x_2)


def definitions(label: str) -> list[str]:
    """The sentences that explain the capital letters of a value's label."""
    if set(label) & set("HS"):
        return [JACOBIAN, DIFFERENCES]
    return [JACOBIAN] if set(label) & set("XY") else []


def _on_weierstrass(function: Function, find_roots: FindRoots = some_roots) -> Solve:
    return solver(function, lambda curve, x, y: [curve.point(x, y)], find_roots)


def _scaled(solve: Solve, factor: int) -> Solve:
    """The solver for a multiple of a value."""
    return undoing(solve, lambda ctx, t: divide(ctx.field, t, factor))


def _less_one(solve: Solve) -> Solve:
    return undoing(solve, lambda ctx, t: t + 1)


def _cubed(solve: Solve) -> Solve:
    def solve_cube(ctx: SearchContext, value: Element) -> Iterable[Point]:
        root = prime_root(parts(value)[0], 3, ctx.field.p)
        return solve(ctx, root) if root else []

    return solve_cube


def doubling_values(curve: Curve, find_roots: FindRoots = some_roots) -> list[Value]:
    """Those that radicals can solve for. Formulas differ in their signs and small factors."""
    x, y, slope, s, x_2, h = _doubling(curve)
    yy = y * y
    third = inverse(3, curve.field.p)

    of = partial(_on_weierstrass, find_roots=find_roots)
    total, product, factor, root = Role.SUM, Role.PRODUCT, Role.FACTOR, Role.ROOT
    return [
        Value("y", "y", factor | root, of(y)),
        Value("2y", "2y", total | factor | root, of(2 * y)),
        Value("y-plus-1", "y + 1", total | root, of(y + 1)),
        Value("y-plus-1-squared", "(y + 1)²", product, squared(of(y + 1))),
        Value("yy-plus-2y", "y² + 2y", total, _less_one(squared(of(y + 1)))),
        Value("2yy", "2y²", product | factor, of(2 * yy)),
        Value("x-plus-1", "x + 1", total | factor, of(x + 1)),
        Value("x-minus-1", "x - 1", total | factor, of(x - 1)),
        Value("m", "3x² + a", total | factor | root, of(slope)),
        Value("m-third", "(3x² + a)/3", product | factor | root, of(third * slope)),
        Value("mm", "(3x² + a)²", product, squared(of(slope))),
        Value("mm-ninth", "(3x² + a)²/9", product | factor, squared(of(third * slope))),
        Value("yy", "y²", product | factor | root, of(yy)),
        Value("4yy", "4y²", product | factor | root, of(4 * yy)),
        Value("xyy", "xy²", product | factor, of(x * yy)),
        Value("4xyy", "4xy²", product | total, of(s)),
        Value("yyyy", "y⁴", product, squared(of(yy))),
        Value("8yyyy", "8y⁴", product | total, _scaled(squared(of(yy)), 8)),
        Value("16yyyy", "16y⁴", product, squared(of(4 * yy))),
        Value("8yyy", "8y³", product | factor, _cubed(of(2 * y))),
        Value("x2", "X", total | factor | Role.COMBINATION, of(x_2)),
        Value("x2-plus-zz", "X + 4y²", total, of(x_2 + 4 * yy)),
        Value("x2-minus-zz", "X - 4y²", total, of(x_2 - 4 * yy)),
        Value("h", "4xy² - X", total | factor | root | Role.COMBINATION, of(h)),
        Value("h-negated", "X - 4xy²", total | factor | root, of(-1 * h)),
        Value("hh", "(4xy² - X)²", product | factor, squared(of(h))),
        Value("hhh", "(4xy² - X)³", product | factor, _cubed(of(h))),
    ]


def addition_values(curve: Curve) -> list[Value]:
    """The end of the doubling, and the steps that take [2]P. Their degrees reach 18."""
    _, y, slope, s, x_2, h = _doubling(curve)
    y_2 = slope * h - 8 * y * y * y * y
    r = 8 * y * y * y * y - y_2
    v = x_2 * h * h
    x_3 = r * r - s * h * h - v
    third = inverse(3, curve.field.p)

    of = _on_weierstrass
    total, product, factor, root = Role.SUM, Role.PRODUCT, Role.FACTOR, Role.ROOT
    w = "(4xy² + 2X)H² - S²"
    return [
        Value("mh", "(3x² + a)H", product, of(slope * h)),
        Value("mh-third", "(3x² + a)H/3", product, of(third * slope * h)),
        Value("y2", "Y", total | factor | Role.COMBINATION, of(y_2)),
        Value("r", "S", total | product | factor | root, of(r)),
        Value("r-negated", "-S", total | root, of(-1 * r)),
        Value("rr", "S²", product, squared(of(r))),
        Value("shh", "4xy²H²", product | Role.DOUBLED, of(s * h * h)),
        Value("xhh", "XH²", product | Role.DOUBLED, of(v)),
        Value("z3", "2yH", product | factor, of(2 * y * h)),
        Value("rr-minus-xhh", "S² - XH²", total, of(r * r - v)),
        Value("x3", "S² - (4xy² + X)H²", total | Role.COMBINATION, of(x_3)),
        Value("w", w, total | factor, of(v - x_3)),
        Value("rw", f"S({w})", product, of(r * (v - x_3))),
        Value("yhhh", "YH³", product, of(y_2 * h * h * h)),
        Value("y3", f"S({w}) - YH³", total, of(r * (v - x_3) - y_2 * h * h * h)),
        # The second doubling is the first whose Z is not 1.
        Value("z2", "2y", root, of(2 * y)),
        Value("y2-plus-z2", "Y + 2y", total | root, of(y_2 + 2 * y)),
        Value("2y2z2", "4yY", total, of(4 * y * y_2)),
        Value("y2y2-plus-2y2z2", "Y² + 4yY", total, of(y_2 * y_2 + 4 * y * y_2)),
    ]


def inversion_goals(curve: Curve) -> Iterator[Goal]:
    """To make [2]P affine, code inverts Z or Z², in or out of Montgomery's form."""
    p = curve.field.p
    z = _on_weierstrass(2 * _doubling(curve).y)
    z_inverse = undoing(z, lambda ctx, t: divide(ctx.field, 1, t))
    slow = [each for each in slow_inverses(p) if "divsteps" in each.name]
    runs = named(p, "ones-below", "zeros-above")
    for name, label, solve, plain in (
        ("z", "2y", z, slow),
        ("zz", "4y²", squared(z), slow),
        ("z-inverse", "1/(2y)", z_inverse, runs),
        ("zz-inverse", "1/(4y²)", squared(z_inverse), runs),
    ):
        montgomery = [in_montgomery_form(p, WORD_BITS, each, each.depth) for each in plain]
        yield from ((Value(name, label, Role.FACTOR, solve), each) for each in plain + montgomery)
