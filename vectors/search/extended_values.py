"""The values inside [2]P and [2]P + P on an Edwards curve, as functions of P."""

from collections.abc import Iterator
from typing import NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.search.algebra import inverse, square_roots
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.formula_values import Role, Value, solver
from curveproof.vectors.search.functions import Function, coordinates_on
from curveproof.vectors.search.polynomials import Polynomial
from curveproof.vectors.search.quantities import Solve

EXTENDED = "In extended coordinates, [2]P is (X, Y, Z, T), with Z = (ax² + y²)(ax² + y² - 2)."


class Squares(NamedTuple):
    """The products of P's coordinates. They are functions on a quartic, unlike x and y."""

    xx: Function
    xy: Function
    yy: Function

    def product(self, first: "Linear", second: "Linear") -> Function:
        mixed = first.of_x * second.of_y + first.of_y * second.of_x
        pure = first.of_x * second.of_x * self.xx + first.of_y * second.of_y * self.yy
        return pure + mixed * self.xy


class Linear(NamedTuple):
    """A multiple of x plus one of y."""

    of_x: Function
    of_y: Function

    def times(self, factor: Function) -> "Linear":
        return Linear(self.of_x * factor, self.of_y * factor)


def _squares(curve: Curve) -> Squares:
    p, a, d = curve.field.p, parts(curve.a)[0], parts(curve.b)[0]
    # With t = xy, the curve makes ax² + y² equal to 1 + dt², and so (ax² - y²)² a quartic in t.
    t, difference = coordinates_on(Polynomial(p, [1, 0, 2 * d - 4 * a, 0, d * d]))
    total = d * t * t + 1
    xx = (total + difference) * inverse(2 * a, p)
    yy = (total - difference) * inverse(2, p)
    return Squares(xx, t, yy)


def _points(curve: Curve, xy: int, difference: int) -> list[Point]:
    """Those with this xy and this ax² - y²."""
    p, d = curve.field.p, parts(curve.b)[0]
    yy = (1 + d * xy * xy - difference) * inverse(2, p)
    ys = (parts(y)[0] for y in square_roots(curve.field, yy % p) if y)
    return [curve.point(xy * inverse(y, p) % p, y) for y in ys]


def _of(function: Function) -> Solve:
    return solver(function, _points)


def _of_linear(squares: Squares, linear: Linear) -> Solve:
    """It solves for the square, and leaves out the points that have the value's negative."""
    solve_square = _of(squares.product(linear, linear))

    def solve(ctx: SearchContext, value: Element) -> Iterator[Point]:
        p, a = ctx.field.p, parts(ctx.curve.a)[0]
        for point in solve_square(ctx, value * value % p):
            x, y = (parts(each)[0] for each in ctx.curve.coordinates(point))
            of_x, of_y = (factor.at(x * y, a * x * x - y * y) for factor in linear)
            if not (of_x * x + of_y * y - value) % p:
                yield point

    return solve


def definitions(label: str) -> list[str]:
    """The sentences that explain the capital letters of a value's label."""
    return [EXTENDED] if set(label) & set("XYZT") else []


def doubling_values(curve: Curve) -> list[Value]:
    """A doubling in extended coordinates, and the sums with which an addition starts."""
    a, d = parts(curve.a)[0], parts(curve.b)[0]
    xx, t, yy = squares = _squares(curve)
    one = t.constant(1)
    e, g, h = 2 * t, a * xx + yy, yy - a * xx
    f = 2 * one - g

    total, product, factor, root = Role.SUM, Role.PRODUCT, Role.FACTOR, Role.ROOT
    return [
        Value("sum", "y + x", total | factor | root, _of_linear(squares, Linear(one, one))),
        Value("difference", "y - x", total | factor, _of_linear(squares, Linear(-1 * one, one))),
        Value("sum-squared", "(y + x)²", product, _of(xx + e + yy)),
        Value("e", "2xy", total | factor, _of(e)),
        Value("2dt", "2dxy", product | factor, _of(d * e)),
        Value("f", "2 - ax² - y²", total | factor, _of(f)),
        Value("g", "ax² + y²", total | factor, _of(g)),
        Value("h", "y² - ax²", total | factor, _of(h)),
        Value("ef", "2xy(2 - ax² - y²)", product, _of(e * f)),
        Value("fg", "(ax² + y²)(2 - ax² - y²)", product, _of(f * g)),
        Value("gh", "(ax² + y²)(y² - ax²)", product, _of(g * h)),
        Value("eh", "2xy(y² - ax²)", product, _of(e * h)),
    ]


def addition_values(curve: Curve) -> list[Value]:
    """The end of the doubling, and the addition of P. Their degrees reach 36.

    The formulas are Hisil, Wong, Carter and Dawson's. Where a is -1, their addition saves a
    product, and its sums are twice as large.
    """
    p, a, d = curve.field.p, parts(curve.a)[0], parts(curve.b)[0]
    xx, t, yy = squares = _squares(curve)
    total_of_squares, difference = a * xx + yy, a * xx - yy
    x_2, t_2 = 2 * t * (total_of_squares - 2), 2 * t * difference
    y_2, z_2 = total_of_squares * difference, total_of_squares * (total_of_squares - 2)

    def linear(of_x: Function, of_y: Function) -> Solve:
        return _of_linear(squares, Linear(of_x, of_y))

    total, product, factor = Role.SUM, Role.PRODUCT, Role.FACTOR
    plus, minus = y_2 + x_2, y_2 - x_2
    found = [
        Value("x2", "X", product, _of(x_2)),
        Value("y2", "Y", product, _of(y_2)),
        Value("z2", "Z", product | factor, _of(z_2)),
        Value("t2", "T", product | factor, _of(t_2)),
        Value("sum", "Y + X", total | factor, _of(plus)),
        Value("sums", "(Y + X)(y + x)", product, linear(plus, plus)),
        Value("tt", "Txy", product | factor, _of(t_2 * t)),
    ]
    if (a + 1) % p:
        scale, times = 1, ""
        found += [
            Value("xx", "Xx", product, linear(x_2, t.constant(0))),
            Value("yy", "Yy", product, linear(t.constant(0), y_2)),
        ]
    else:
        scale, times = 2, "2"
        found += [
            Value("difference", "Y - X", total | factor, _of(minus)),
            Value("differences", "(Y - X)(y - x)", product, linear(-1 * minus, minus)),
            Value("2z", "2Z", total | product, _of(2 * z_2)),
        ]

    c = scale * d * t_2 * t
    e, h = Linear(scale * y_2, scale * x_2), Linear(-a * scale * x_2, scale * y_2)
    f, g = scale * z_2 - c, scale * z_2 + c
    e_is, h_is = f"{times}(Xy + Yx)", f"{times}(Yy - aXx)"
    f_is, g_is = f"{times}(Z - dTxy)", f"{times}(Z + dTxy)"
    return [
        *found,
        Value("c", f"{times}dTxy", product, _of(c)),
        Value("e", e_is, total | factor, linear(*e)),
        Value("f", f_is, total | factor, _of(f)),
        Value("g", g_is, total | factor, _of(g)),
        Value("h", h_is, total | factor, linear(*h)),
        Value("x3", f"{e_is}*{f_is}", product, linear(*e.times(f))),
        Value("y3", f"{g_is}*{h_is}", product, linear(*h.times(g))),
        Value("z3", f"{f_is}*{g_is}", product, _of(f * g)),
        Value("t3", f"{e_is}*{h_is}", product, _of(squares.product(e, h))),
    ]
