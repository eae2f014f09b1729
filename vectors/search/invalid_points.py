"""Points of a chosen order on y² = x³ + ax + b′, for a curve's own a and any b′."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import gcd, isqrt, prod

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import Element, Field, Gaussian
from curveproof.engine.curves.primes import is_prime
from curveproof.vectors.search.algebra import (
    cubic_roots,
    divide,
    quadratic_roots,
    sqrt,
    square_roots,
)
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.randomness import Stream
from curveproof.vectors.search.torsion import EVERY_POINT_UP_TO, MAX_SAMPLES, Affine, Cubic

Pair = tuple[Element, Element]

# Sutherland, "Constructing elliptic curves over finite fields with prescribed torsion" (2012).
# X1(N) is y² + f(x) y + g(x) = 0. These give f and g, and then his r and s as fractions.
MODULAR_CURVES: dict[int, Callable[[Element], Pair]] = {
    11: lambda x: (x * x + 1, x),
    13: lambda x: ((x + 1) * x * x + 1, -x * (x + 1)),
    14: lambda x: (x * (x + 1), x),
    15: lambda x: (x * (x + 1) + 1, x * x),
    16: lambda x: ((x * x + x - 1) * x + 1, x * x),
}
R_AND_S: dict[int, Callable[[Element, Element], tuple[Pair, Pair]]] = {
    11: lambda x, y: ((1 + x * y, 1), (1 - x, 1)),
    13: lambda x, y: ((1 - x * y, 1), (y + 1 - x * y, y + 1)),
    14: lambda x, y: ((y * (x + y + 1) + 1, (y + 1) * (x + y + 1)), (1 - x, y + 1)),
    15: lambda x, y: (
        ((x * x + y) * (x + y) + x * x, x * x * (x + y + 1)),
        (x * x + x + y, x * x + x),
    ),
    16: lambda x, y: ((x * x - x * y + y * y + y, x * x + x - y - 1), (x - y, x + 1)),
}
# Each is a point of half that order plus one of order 2, which takes a prime field's cube root.
DOUBLED_ORDERS = (18, 22, 26, 30)
SMALL_PRIMES = [q for q in range(2, 1 << 10) if is_prime(q)]
DRAWS_ON_A_TWIST = 5


def _tate_form(field: Field, order: int, t: Element) -> Pair | None:
    """Kubert's b and c, for which (0, 0) has this order on y² + (1 - c)xy - by = x³ - bx².

    t is the free parameter of the family of such curves.
    """
    if order == 4:
        return t, 0
    if order == 5:
        return t, t
    if order in MODULAR_CURVES:
        ys = quadratic_roots(field, *MODULAR_CURVES[order](t))
        if not ys:
            return None
        r, s = (divide(field, *fraction) for fraction in R_AND_S[order](t, ys[0]))
    else:
        m = divide(field, 3 * t - 3 * t * t - 1, t - 1)
        r, s = {
            6: (t + 1, 1),
            7: (t, t),
            8: (t, divide(field, 2 * t - 1, t)),
            9: (t * t - t + 1, t),
            10: (divide(field, t * t, t - (t - 1) * (t - 1)), t),
            12: (m + t, divide(field, m, 1 - t)),
        }[order]
    c = s * (r - 1) % field.p
    return r * c % field.p, c


def _from_tate_form(field: Field, a: Element, b: Element, c: Element) -> Affine:
    """The image of (0, 0) on a short Weierstrass form that has this a, if there is such a form."""
    b2 = (1 - c) * (1 - c) - 4 * b
    short_a = -27 * (b2 * b2 + 24 * b * (1 - c))
    # Scaling x by u² and y by u³ multiplies a by u⁴.
    for u_squared in square_roots(field, divide(field, a, short_a)):
        if u := sqrt(field, u_squared):
            return 3 * b2 * u_squared % field.p, -108 * b * u_squared * u % field.p
    return None


def _candidate(formulas: Cubic, order: int, t: Element) -> Affine:
    """A point that has this order for most values of the parameter t, or None."""
    field, a = formulas.field, formulas.a4
    if order == 2:
        return t, 0
    if order == 3:  # the tangent's slope squared is 3x
        slope = sqrt(field, 3 * t)
        return (t, divide(field, 3 * t * t + a, 2 * slope)) if slope else None
    if not a:  # the order is 6: this is (2, 3) on y² = x³ + 1, scaled by t
        return 2 * t * t % field.p, 3 * t * t * t % field.p
    if order in DOUBLED_ORDERS:
        odd_part = _candidate(formulas, order // 2, t)
        if odd_part is None:
            return None
        x, y = odd_part
        other_b = y * y - (x * x + a) * x
        roots = cubic_roots(field, 0, a, other_b)
        return formulas.add(odd_part, (roots[0], 0)) if roots else None
    tate = _tate_form(field, order, t)
    return _from_tate_form(field, a, *tate) if tate else None


def _has_order(formulas: Cubic, point: Affine, order: int) -> bool:
    if formulas.mul(order, point) is not None:
        return False
    return all(formulas.mul(order // q, point) for q in SMALL_PRIMES if order % q == 0)


def _sextic_twists(curve: Curve) -> Iterator[tuple[int, Iterator[Affine]]]:
    """For a = 0: the size of each other group that some b′ gives, and a few of its points."""
    field = curve.field
    q = field.p**field.degree
    t = curve.twist_order - q - 1  # the trace of Frobenius
    if q % 3 == 2 or t * t == 4 * q:  # supersingular
        return
    rng = Stream("sextic twists")  # no seed, so that none changes the ids

    def elements() -> Iterator[Element]:
        while True:
            c0, c1 = rng.below(field.p), rng.below(field.p)
            yield c0 if field.degree == 1 else Gaussian(c0, c1)

    def points(b: Element) -> Iterator[Affine]:
        lifted = map(Cubic(field, 1, 0, 0, b).lift, elements())
        return islice(filter(None, lifted), DRAWS_ON_A_TWIST)

    def is_neither_square_nor_cube(g: Element) -> bool:
        root = field.power(g, (q - 1) // 6)
        return not (root * root - root + 1) % field.p

    # Frobenius is (t + v√-3)/2, and b g^i multiplies it by a sixth root of unity, to the i.
    v = isqrt((4 * q - t * t) // 3)
    g = next(filter(is_neither_square_nor_cube, elements()))
    # The first twist's trace is (t ± 3v)/2, and a point of that twist shows which.
    trace = (t + 3 * v) // 2
    sample = next(points(curve.b * g))
    if Cubic(field, 1, 0, 0, 0).mul(q + 1 - trace, sample) is not None:
        trace = t - trace
    b, previous_trace = curve.b, t
    for _ in range(5):
        b = b * g % field.p
        yield q + 1 - trace, points(b)
        previous_trace, trace = trace, trace - previous_trace


def _exact_order(formulas: Cubic, point: Affine, multiple: int, primes: list[int]) -> int:
    """The point's order, from a multiple of it that has only these prime factors."""
    order = multiple
    for q in primes:
        while order % q == 0 and formulas.mul(order // q, point) is None:
            order //= q
    return order


def _on_sextic_twists(curve: Curve, formulas: Cubic, known: set[int]) -> dict[int, Pair]:
    """A point for each small order that some sextic twist has, but for the `known` orders."""
    found: dict[int, Pair] = {}
    for size, points in _sextic_twists(curve):
        primes = [q for q in SMALL_PRIMES if size % q == 0]
        smooth_part = gcd(size, prod(primes) ** size.bit_length())
        larger = [q for q in primes if q > EVERY_POINT_UP_TO][:MAX_SAMPLES]
        wanted = {m for m in (*range(2, EVERY_POINT_UP_TO + 1), *larger) if size % m == 0} - known
        while missing := wanted - set(found):
            drawn = next(points, None)
            if drawn is None:
                break
            point = formulas.mul(size // smooth_part, drawn)
            order = _exact_order(formulas, point, smooth_part, primes)
            for m in missing:
                multiple = formulas.mul(order // m, point) if order % m == 0 else None
                if multiple and _has_order(formulas, multiple, m):
                    found[m] = multiple
    return found


def _constructible_orders(curve: Curve) -> list[int]:
    """The orders that `_candidate` can give."""
    if not curve.a:
        return [2, 3, 6]
    orders = list(range(2, EVERY_POINT_UP_TO + 1))
    return [*orders, *DOUBLED_ORDERS] if curve.field.degree == 1 else orders


def invalid_points(ctx: SearchContext) -> dict[int, Pair]:
    """A point off the curve for each order that can be had. Multiplying confirms each order."""
    curve, p = ctx.curve, ctx.field.p
    formulas = Cubic(ctx.field, 1, 0, curve.a, 0)

    def if_usable(point: Affine, order: int) -> Affine:
        if point is None or not _has_order(formulas, point, order):
            return None
        x, y = point
        is_off_curve = (y * y - (x * x + curve.a) * x - curve.b) % p
        return point if is_off_curve else None

    found = {}
    for order in _constructible_orders(curve):
        attempts = (if_usable(_candidate(formulas, order, t), order) for t in ctx.elements())
        if point := first(attempts, 6):
            found[order] = point
    if not curve.a:
        for order, (x, y) in sorted(_on_sextic_twists(curve, formulas, set(found)).items()):
            # An isomorphism keeps the order, and lets the seed change the point.
            u = next(filter(None, ctx.elements()))
            if point := if_usable((x * u * u % p, y * u * u * u % p), order):
                found[order] = point
    return dict(sorted(found.items()))
