"""The values inside a ladder's first doubling on a Montgomery curve, as functions of x."""

from collections.abc import Iterator

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import parts
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.carry_patterns import in_draws
from curveproof.vectors.search.formula_values import Goal, Role, Value, solver
from curveproof.vectors.search.functions import Function, coordinates_on
from curveproof.vectors.search.limb_products import multiples_fall_short
from curveproof.vectors.search.polynomials import Polynomial
from curveproof.vectors.search.quantities import Solve, squared

LIMB_DRAWS = 2  # the limb below must also carry enough


def _x(curve: Curve) -> Function:
    a, b = parts(curve.a)[0], parts(curve.b)[0]
    x, _ = coordinates_on(Polynomial(curve.field.p, [0, b, a * b, b]))
    return x


def _of(function: Function) -> Solve:
    return solver(function, lambda curve, x, _: [curve.point(x)])


def doubling_values(curve: Curve) -> list[Value]:
    """Code multiplies 4x by (A - 2)/4 or by (A + 2)/4."""
    a, x = parts(curve.a)[0], _x(curve)
    quadratic = x * x + a * x + 1

    total, product, factor, root = Role.SUM, Role.PRODUCT, Role.FACTOR, Role.ROOT
    return [
        Value("a", "x + 1", total | root, _of(x + 1)),
        Value("b", "x - 1", total | root, _of(x - 1)),
        Value("a24-e", "(A - 2)x", Role.MULTIPLE | total | factor, _of((a - 2) * x)),
        Value("a24-plus-1-e", "(A + 2)x", Role.MULTIPLE | total | factor, _of((a + 2) * x)),
        Value("f", "x² + Ax + 1", total | factor, _of(quadratic)),
        Value("x2", "(x² - 1)²", product, squared(_of(x * x - 1))),
        Value("z2", "4x(x² + Ax + 1)", product, _of(4 * x * quadratic)),
    ]


def small_multiple_goals(curve: Curve) -> Iterator[Goal]:
    """For that product, in which code takes the constant without its sign."""
    p, a = curve.field.p, parts(curve.a)[0]
    e = Value("e", "4x", Role.FACTOR, _of(4 * _x(curve)))
    for constant in ((a - 2) * inverse(4, p) % p, (a + 2) * inverse(4, p) % p):
        patterns = multiples_fall_short(p, min(constant, p - constant))
        yield from ((e, pattern) for pattern in in_draws(patterns, LIMB_DRAWS))
