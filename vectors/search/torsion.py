"""Points of small order, on a curve and on its twist.

The engine adds neither on a twist nor at an Edwards curve's points at infinity, so this works on
the cubic scale y² = x³ + a2 x² + a4 x + a6, to which every model maps.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from math import gcd, prod
from typing import NamedTuple

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.curves.fields import Element, Field, Gaussian, divide_up, parts
from curveproof.engine.curves.primes import is_prime, small_factors
from curveproof.vectors.encodings.decaf import is_rfc_9496
from curveproof.vectors.judging.twists import small_primes
from curveproof.vectors.search.algebra import divide, quadratic_roots, sqrt
from curveproof.vectors.search.context import SearchContext

Affine = tuple[Element, Element] | None  # None is the neutral element

EVERY_POINT_UP_TO = 16
EVERY_BLS12_ORDER_UP_TO = 33
MAX_SAMPLES = 4
MAX_DRAWS = 64
MAX_GROUP = 256
TRIAL_BOUND = 1 << 14
# The factors of its cofactor that are above that bound.
BN254_G2_PRIMES = (5864401, 1875725156269, 197620364512881247228717050342013327560683201906968909)


@dataclass(frozen=True)
class Cubic:
    """The curve scale y² = x³ + a2 x² + a4 x + a6, with its affine group law."""

    field: Field
    scale: Element
    a2: Element
    a4: Element
    a6: Element

    def lift(self, x: Element) -> Affine:
        right_side = ((x + self.a2) * x + self.a4) * x + self.a6
        y = sqrt(self.field, divide(self.field, right_side, self.scale))
        return None if y is None else (x, y)

    def add(self, first: Affine, second: Affine) -> Affine:
        if not first or not second:
            return first or second
        (x1, y1), (x2, y2) = first, second
        p = self.field.p
        if (x1 - x2) % p:
            slope = divide(self.field, y2 - y1, x2 - x1)
        elif (y1 + y2) % p:
            slope = divide(self.field, (3 * x1 + 2 * self.a2) * x1 + self.a4, 2 * self.scale * y1)
        else:
            return None
        x3 = (self.scale * slope * slope - self.a2 - x1 - x2) % p
        return x3, (slope * (x1 - x3) - y1) % p

    def mul(self, k: int, point: Affine) -> Affine:
        total = None
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def small_order(self, point: Affine) -> int | None:
        """The point's order, if that is at most EVERY_POINT_UP_TO."""
        multiple = None
        for order in range(1, EVERY_POINT_UP_TO + 1):
            multiple = self.add(multiple, point)
            if multiple is None:
                return order
        return None


def cubic_of(curve: Curve) -> Cubic:
    """The curve as a cubic. For an Edwards curve, that is its Montgomery form."""
    field, a, b = curve.field, curve.a, curve.b
    if curve.model is Model.WEIERSTRASS:
        return Cubic(field, 1, 0, a, b)
    if curve.model is Model.MONTGOMERY:
        return Cubic(field, b, a, 1, 0)
    return Cubic(field, divide(field, 4, a - b), divide(field, 2 * (a + b), a - b), 1, 0)


def twist_of(curve: Curve) -> Cubic:
    """The quadratic twist: the cubic scaled by a non-square, which is -1 if that is one."""
    field, cubic = curve.field, cubic_of(curve)
    candidates = (-c if field.degree == 1 else Gaussian(c, 1) for c in count(1))
    non_square = next(c for c in candidates if sqrt(field, c) is None)
    return replace(cubic, scale=cubic.scale * non_square)


def to_cubic(curve: Curve, point: Point) -> Affine:
    """Maps a point of odd order to the curve's cubic."""
    x, y = curve.coordinates(point)
    if curve.model is Model.WEIERSTRASS:
        return x, y
    if curve.model is Model.MONTGOMERY:
        return cubic_of(curve).lift(x)
    u = divide(curve.field, 1 + y, 1 - y)
    return u, divide(curve.field, u, x)


def from_cubic(curve: Curve, point: Affine) -> Point | None:
    """Maps a point of the cubic back. None for a point at infinity of an Edwards curve."""
    if point is None:
        return curve.neutral
    u, v = point
    if curve.model is Model.WEIERSTRASS:
        return curve.point(u, v)
    if curve.model is Model.MONTGOMERY:
        return curve.point(u)
    field = curve.field
    divides_by_zero = not v or not (u + 1) % field.p
    if u and divides_by_zero:  # (0, 0) maps to (0, -1), since 0/0 gives 0
        return None
    return curve.point(divide(field, u, v), divide(field, u - 1, u + 1))


class Torsion(NamedTuple):
    """A point of small order on a cubic."""

    name: str
    order: int
    point: tuple[Element, Element]


def _power_in(number: int, prime: int) -> int:
    """The highest power of the prime that divides the number."""
    return gcd(number, int(prime ** number.bit_length()))


def _draws(ctx: SearchContext, cubic: Cubic, group_order: int, prime: int) -> Iterator[Affine]:
    """Random points whose order is a power of the prime."""
    other_part = group_order // _power_in(group_order, prime)
    lifted = filter(None, map(cubic.lift, islice(ctx.elements(), 4 * MAX_DRAWS)))
    return (cubic.mul(other_part, point) for point in islice(lifted, MAX_DRAWS))


def _lowered(cubic: Cubic, point: Affine, prime: int, order: int) -> Affine:
    """Multiplies the point by the prime until its order divides `order`."""
    while cubic.mul(order, point):
        point = cubic.mul(prime, point)
    return point


def _extended(cubic: Cubic, group: set[Affine], point: Affine) -> set[Affine]:
    """The group that this one and the point generate."""
    coset = group
    while True:
        coset = {cubic.add(member, point) for member in coset}
        if coset <= group:
            return group
        group = group | coset


def _prime_part(ctx: SearchContext, cubic: Cubic, group_order: int, prime: int) -> set[Affine]:
    """The points whose order is a power of the prime. If they are many, those of low order."""
    size = _power_in(group_order, prime)
    highest_order = max(prime**e for e in range(5) if prime**e <= EVERY_POINT_UP_TO)
    group: set[Affine] = {None}
    for drawn in _draws(ctx, cubic, group_order, prime):
        point = drawn if size <= MAX_GROUP else _lowered(cubic, drawn, prime, highest_order)
        group = _extended(cubic, group, point)
        if len(group) == size:
            break
    return group


def _torsion(
    ctx: SearchContext, cubic: Cubic, group_order: int, primes: list[int]
) -> list[Torsion]:
    """Every point up to order EVERY_POINT_UP_TO, and one for each of a few larger primes.

    They are named by order and then by the rank of their coordinates, which no seed changes.
    """
    low_primes = [prime for prime in primes if prime <= EVERY_POINT_UP_TO]
    high_primes = [prime for prime in primes if prime > EVERY_POINT_UP_TO]
    orders: dict[Affine, int] = {None: 1}
    for prime in low_primes:
        part = {q: cubic.small_order(q) for q in _prime_part(ctx, cubic, group_order, prime)}
        # The order of a sum of points of coprime orders is their product.
        orders = {
            cubic.add(p, q): p_order * q_order
            for p, p_order in orders.items()
            for q, q_order in part.items()
            if q_order and p_order * q_order <= EVERY_POINT_UP_TO
        }
    by_order: dict[int, list[tuple[Element, Element]]] = {}
    for point in sorted(filter(None, orders), key=lambda xy: tuple(map(parts, xy))):
        by_order.setdefault(orders[point], []).append(point)
    found = [
        Torsion(f"order-{order}-{rank}", order, point)
        for order in sorted(by_order)
        for rank, point in enumerate(by_order[order], 1)
    ]
    for prime in high_primes[:MAX_SAMPLES]:
        if sample := point_of_order(ctx, cubic, group_order, prime):
            found.append(Torsion(f"order-{prime}", prime, sample))
    return found


def _cube_roots_of_unity(prime: int) -> list[int]:
    """Those other than 1, modulo a prime above 3."""
    return sorted(parts(root)[0] for root in quadratic_roots(Field(prime, 1), 1, 1))


def large_primes(curve: Curve) -> tuple[int, ...]:
    """The prime factors of a pairing curve's cofactor that `curve_torsion` leaves out."""
    if curve.name == "bn254-g2":
        return BN254_G2_PRIMES
    if curve.family != "bls12":
        return ()
    largest = small_factors(curve.cofactor).rest
    return (largest,) if largest > curve.order else ()


def small_cofactor_primes(curve: Curve) -> dict[int, int]:
    """The other prime factors of a BLS12 curve's cofactor, in order, with their exponents."""
    factors = small_factors(curve.cofactor // prod(large_primes(curve)))
    exponents = Counter(dict(factors.small)) + Counter([factors.rest])
    return dict(sorted(exponents.items()))


def point_of_order(ctx: SearchContext, cubic: Cubic, group_order: int, prime: int) -> Affine:
    """A random point of this prime order."""
    drawn = next(filter(None, _draws(ctx, cubic, group_order, prime)), None)
    return _lowered(cubic, drawn, prime, prime)


def _on_bls12(ctx: SearchContext) -> list[Torsion]:
    """Two points of each small order, of each prime order, and of the highest orders below n.

    The points whose order is a power of one prime have rank two if its square divides h, and the
    two are then independent. That makes too many small points to list. The endomorphism
    φ(x, y) = (βx, y) gives the second point from the first. Fast checks of the subgroup rely on it,
    or in G2 on a ψ that commutes with it, so its eigenvectors are included too.
    """
    curve, cubic, p = ctx.curve, cubic_of(ctx.curve), ctx.field.p
    exponents = small_cofactor_primes(curve)
    primes = list(exponents)
    of_rank_two = prod(prime ** (exponent // 2) for prime, exponent in exponents.items())
    m = prod(prime ** divide_up(exponent, 2) for prime, exponent in exponents.items())
    beta, _ = _cube_roots_of_unity(p)

    def phi(point: Affine) -> Affine:
        return point and (beta * point[0] % p, point[1])

    def eigenvectors(point: Affine, prime: int) -> list[Affine]:
        """φ(P) - λP, for each eigenvalue λ modulo the prime, which is P's order."""
        eigenvalues = _cube_roots_of_unity(prime) if prime > 3 and exponents[prime] > 1 else []
        return [cubic.add(phi(point), cubic.mul(prime - value, point)) for value in eigenvalues]

    def is_general(point: Affine) -> bool:
        """Whether it has order m, and its multiples are eigenvectors only where all are."""
        lowest = {prime: cubic.mul(m // prime, point) for prime in primes}
        return all(low and all(eigenvectors(low, prime)) for prime, low in lowest.items())

    lifted = filter(None, map(cubic.lift, ctx.elements()))
    others = ctx.n * prod(large_primes(curve))
    general = next(filter(is_general, (cubic.mul(others, point) for point in lifted)))
    small = (order for order in range(2, EVERY_BLS12_ORDER_UP_TO + 1) if m % order == 0)
    found = []
    for order in sorted({*small, *primes, _power_in(m, 2), of_rank_two, m} - {1}):
        first = cubic.mul(m // order, general)
        points = {"1": first, "2": phi(first)}
        if order == 2:
            points["3"] = phi(phi(first))
        elif order == 3:  # φ fixes these two, which are opposite
            points["2"] = cubic.add(first, first)
        elif order in primes:
            points |= zip(("eigen-1", "eigen-2"), eigenvectors(first, order), strict=False)
        found += [Torsion(f"order-{order}-{name}", order, q) for name, q in points.items() if q]
    return found


def _on_curve(ctx: SearchContext) -> list[Torsion]:
    curve, h = ctx.curve, ctx.curve.cofactor
    if is_rfc_9496(curve):  # its groups have prime order
        return []
    if curve.family == "bls12":
        return _on_bls12(ctx)
    primes = [q for q in range(2, min(h + 1, TRIAL_BOUND)) if h % q == 0 and is_prime(q)]
    return _torsion(ctx, cubic_of(curve), h * ctx.n, [q for q in primes if q != ctx.n])


def _on_twist(ctx: SearchContext) -> list[Torsion]:
    curve = ctx.curve
    found = _torsion(ctx, twist_of(curve), curve.twist_order, small_primes(curve))
    return [torsion for torsion in found if torsion.order > 2]  # the curve has the others too


def curve_torsion(ctx: SearchContext) -> list[Torsion]:
    return ctx.cache.once("torsion", _on_curve)


def twist_torsion(ctx: SearchContext) -> list[Torsion]:
    return ctx.cache.once("twist torsion", _on_twist)


def shifted(ctx: SearchContext, point: Point, torsion: Torsion) -> Point | None:
    """A point of the subgroup, plus one of small order."""
    curve = ctx.curve
    return from_cubic(curve, cubic_of(curve).add(to_cubic(curve, point), torsion.point))


def distinct_x(found: list[Torsion]) -> list[Torsion]:
    """One of each pair of opposite points, for code that sees only x."""
    first_with_x = {torsion.point[0]: torsion for torsion in reversed(found)}
    return list(reversed(first_with_x.values()))
