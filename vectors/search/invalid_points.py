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
    """Kubert's b and c, for which (0, 0) has this order on y² + (1 - c)xy - by = x³ - bx²."""
    if order in MODULAR_CURVES:
        if not (ys := quadratic_roots(field, *MODULAR_CURVES[order](t))):
            return None
        r, s = (divide(field, *fraction) for fraction in R_AND_S[order](t, ys[0]))
        return r * s * (r - 1) % field.p, s * (r - 1) % field.p
    if order in (4, 5):
        return t, t if order == 5 else 0
    m = divide(field, 3 * t - 3 * t * t - 1, t - 1)
    f, d = {
        6: (1, t + 1),
        7: (t, t),
        8: (divide(field, 2 * t - 1, t), t),
        9: (t, t * t - t + 1),
        10: (t, divide(field, t * t, t - (t - 1) * (t - 1))),
        12: (divide(field, m, 1 - t), m + t),
    }[order]
    return f * (d - 1) * d % field.p, f * (d - 1) % field.p


def _candidate(formulas: Cubic, order: int, t: Element) -> Affine:
    field, a = formulas.field, formulas.a4
    if order == 2:
        return t, 0
    if order == 3:  # the tangent's slope squared is 3x
        slope = sqrt(field, 3 * t)
        return (t, divide(field, 3 * t * t + a, 2 * slope)) if slope else None
    if not a:
        return 2 * t * t % field.p, 3 * t * t * t % field.p
    if order in DOUBLED_ORDERS:
        if not (odd := _candidate(formulas, order // 2, t)):
            return None
        x, y = odd
        roots = cubic_roots(field, 0, a, y * y - (x * x + a) * x)
        return formulas.add(odd, (roots[0], 0)) if roots else None
    if not (tate := _tate_form(field, order, t)):
        return None
    b, c = tate
    b2 = (1 - c) * (1 - c) - 4 * b
    short_a = -27 * (b2 * b2 + 24 * b * (1 - c))
    for square in square_roots(field, divide(field, a, short_a)):
        if u := sqrt(field, square):
            return 3 * b2 * square % field.p, -108 * b * square * u % field.p
    return None


def _has_order(formulas: Cubic, point: Affine, order: int) -> bool:
    lower = (order // q for q in SMALL_PRIMES if order % q == 0)
    return not formulas.mul(order, point) and all(formulas.mul(m, point) for m in lower)


def _sextic_twists(curve: Curve) -> Iterator[tuple[int, Iterator[Affine]]]:
    """For a = 0: the size of each other group that some b′ gives, and a few of its points."""
    field, rng = curve.field, Stream("sextic twists")  # no seed, so that none changes the ids
    q = field.p**field.degree
    t = curve.twist_order - q - 1
    if q % 3 == 2 or t * t == 4 * q:  # supersingular
        return

    def element() -> Element:
        c0, c1 = rng.below(field.p), rng.below(field.p)
        return c0 if field.degree == 1 else Gaussian(c0, c1)

    def points(b: Element) -> Iterator[Affine]:
        lifted = map(Cubic(field, 1, 0, 0, b).lift, iter(element, None))
        return islice(filter(None, lifted), DRAWS_ON_A_TWIST)

    # Frobenius is (t + v√-3)/2, and b g^i multiplies it by a sixth root of unity, to the i.
    v = isqrt((4 * q - t * t) // 3)
    powers = ((g, field.power(g, (q - 1) // 6)) for g in iter(element, None))
    g = next(g for g, root in powers if not (root * root - root + 1) % field.p)
    first_trace = (t + 3 * v) // 2
    if Cubic(field, 1, 0, 0, 0).mul(q + 1 - first_trace, next(points(curve.b * g))):
        first_trace = t - first_trace
    b, before, trace = curve.b, t, first_trace
    for _ in range(5):
        b = b * g % field.p
        yield q + 1 - trace, points(b)
        before, trace = trace, trace - before


def _on_sextic_twists(curve: Curve, formulas: Cubic, known: set[int]) -> dict[int, Pair]:
    found: dict[int, Pair] = {}
    for size, points in _sextic_twists(curve):
        primes = [q for q in SMALL_PRIMES if size % q == 0]
        smooth = gcd(size, prod(primes) ** size.bit_length())
        large = [q for q in primes if q > EVERY_POINT_UP_TO][:MAX_SAMPLES]
        wanted = {m for m in (*range(2, EVERY_POINT_UP_TO + 1), *large) if size % m == 0} - known
        while (wanted := wanted - set(found)) and (drawn := next(points, None)):
            point, order = formulas.mul(size // smooth, drawn), smooth
            for q in primes:
                while order % q == 0 and not formulas.mul(order // q, point):
                    order //= q
            for m in (m for m in wanted if order % m == 0):
                if (low := formulas.mul(order // m, point)) and _has_order(formulas, low, m):
                    found[m] = low
    return found


def invalid_points(ctx: SearchContext) -> dict[int, Pair]:
    """One for each order that can be had. Each order is confirmed by multiplying."""
    curve, p, found = ctx.curve, ctx.field.p, {}
    formulas = Cubic(ctx.field, 1, 0, curve.a, 0)
    every = (*range(2, EVERY_POINT_UP_TO + 1), *(DOUBLED_ORDERS if ctx.field.degree == 1 else ()))

    def usable(point: Affine, order: int) -> Affine:
        if not point or not _has_order(formulas, point, order):
            return None
        x, y = point
        return point if (y * y - (x * x + curve.a) * x - curve.b) % p else None

    for order in every if curve.a else (2, 3, 6):
        drawn = (_candidate(formulas, order, t) for t in ctx.elements())
        if point := first((usable(point, order) for point in drawn), 6):
            found[order] = point
    if not curve.a:
        for order, (x, y) in sorted(_on_sextic_twists(curve, formulas, set(found)).items()):
            u = next(filter(None, ctx.elements()))
            if point := usable((x * u * u % p, y * u * u * u % p), order):
                found[order] = point
    return dict(sorted(found.items()))
