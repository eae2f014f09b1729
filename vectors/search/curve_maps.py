"""RFC 9380 §6: the maps from an element u of a prime field to a point, and back from an x.

Each map makes two candidates x1 and x2 on a curve of its own, takes the first that is a point's,
and carries that point to the target curve. The candidates depend only on t = Z u².
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import parts
from curveproof.vectors.search.algebra import inverse, is_square, prime_root, quadratic_roots


class Candidate(NamedTuple):
    """The x that a map takes."""

    number: int  # 1 or 2
    x: int


def _root_with_sign(square: int, sign: int, p: int) -> int:
    """The square root whose sgn0 (§4.1) is `sign`, unless it is zero."""
    root = prime_root(square, 2, p)
    assert root is not None
    return root if root % 2 == sign else -root % p


@dataclass(frozen=True)
class CurveMap(ABC):
    z: int

    @abstractmethod
    def denominator(self, t: int) -> int:
        """What the map inverts. Its zeros are the map's exceptional cases."""

    @abstractmethod
    def solve_denominator(self, curve: Curve, value: int) -> list[int]:
        """The values of t at which the denominator is `value`."""

    @abstractmethod
    def _candidates(self, curve: Curve, t: int) -> tuple[int, int]:
        """x1 and x2."""

    @abstractmethod
    def _right_side(self, curve: Curve, x: int) -> int:
        """g(x), which is y² on the map's own curve."""

    @abstractmethod
    def _solve(self, curve: Curve, candidate: Candidate) -> list[int]:
        """The values of t for which that candidate may be that x."""

    @abstractmethod
    def _sign(self, u: int, number: int) -> int:
        """sgn0(y), where the candidate of this number is taken."""

    @abstractmethod
    def _to_target(self, curve: Curve, x: int, y: int) -> Point:
        """Carries a point of the map's own curve to the target curve."""

    def choose(self, curve: Curve, u: int) -> Candidate:
        p = curve.field.p
        x1, x2 = self._candidates(curve, self.z * u * u % p)
        if is_square(curve.field, self._right_side(curve, x1) % p):
            return Candidate(1, x1 % p)
        return Candidate(2, x2 % p)

    def point(self, curve: Curve, u: int) -> Point:
        """map_to_curve, for a reduced u. The cofactor is not cleared."""
        number, x = self.choose(curve, u)
        y = _root_with_sign(self._right_side(curve, x), self._sign(u, number), curve.field.p)
        return self._to_target(curve, x, y)

    def input_with_t(self, curve: Curve, t: int) -> int | None:
        """One of the two u for which Z u² is t, if there are any."""
        p = curve.field.p
        return prime_root(t * inverse(self.z, p) % p, 2, p)

    def input_choosing(self, curve: Curve, candidate: Candidate) -> int | None:
        """A u for which the map takes this candidate, if there is one."""
        for t in self._solve(curve, candidate):
            u = self.input_with_t(curve, t)
            if u is not None and self.choose(curve, u) == candidate:
                return u
        return None


class SimplifiedSwu(CurveMap):
    """§6.6.2, on y² = x³ + A x + B."""

    def _coefficients(self, curve: Curve) -> tuple[int, int]:
        return parts(curve.a)[0], parts(curve.b)[0]

    def denominator(self, t: int) -> int:
        return t * t + t

    def solve_denominator(self, curve: Curve, value: int) -> list[int]:
        return [parts(t)[0] for t in quadratic_roots(curve.field, 1, -value)]

    def _candidates(self, curve: Curve, t: int) -> tuple[int, int]:
        p, (a, b) = curve.field.p, self._coefficients(curve)
        if reciprocal := inverse(self.denominator(t), p):
            x1 = -b * inverse(a, p) * (1 + reciprocal) % p
        else:
            x1 = b * inverse(self.z * a, p) % p
        return x1, t * x1

    def _right_side(self, curve: Curve, x: int) -> int:
        a, b = self._coefficients(curve)
        return (x * x + a) * x + b

    def _solve(self, curve: Curve, candidate: Candidate) -> list[int]:
        """With w = -A x/B: x1 has w = 1 + 1/(t² + t), and x2 has w = t + 1/(t + 1)."""
        field, (a, b) = curve.field, self._coefficients(curve)
        w = -a * candidate.x * inverse(b, field.p) % field.p
        if candidate.number == 1:
            roots = quadratic_roots(field, 1, -inverse(w - 1, field.p))
        else:
            roots = quadratic_roots(field, 1 - w, 1 - w)
        return [parts(root)[0] for root in roots]

    def _sign(self, u: int, number: int) -> int:
        return u % 2

    def _to_target(self, curve: Curve, x: int, y: int) -> Point:
        return curve.point(x, y)


class Isogeny(NamedTuple):
    """From y² = x³ + a x + b. Each polynomial's coefficients start with the constant one."""

    a: int
    b: int
    x_numerator: tuple[int, ...]
    x_denominator: tuple[int, ...]
    y_numerator: tuple[int, ...]
    y_denominator: tuple[int, ...]
    kernel: tuple[int, ...] = ()  # the x of each point over F_p that it takes to infinity


def _evaluate(coefficients: tuple[int, ...], x: int, p: int) -> int:
    value = 0
    for coefficient in reversed(coefficients):
        value = (value * x + coefficient) % p
    return value


@dataclass(frozen=True)
class IsogenousSwu(SimplifiedSwu):
    """§6.6.3, for a curve whose A or B is zero."""

    isogeny: Isogeny

    def _coefficients(self, curve: Curve) -> tuple[int, int]:
        return self.isogeny.a, self.isogeny.b

    def _to_target(self, curve: Curve, x: int, y: int) -> Point:
        p, isogeny = curve.field.p, self.isogeny
        x_top, x_bottom = (
            _evaluate(isogeny.x_numerator, x, p),
            _evaluate(isogeny.x_denominator, x, p),
        )
        y_top, y_bottom = (
            _evaluate(isogeny.y_numerator, x, p),
            _evaluate(isogeny.y_denominator, x, p),
        )
        return _quotients(curve, (x_top, x_bottom), (y * y_top, y_bottom))


def _quotients(curve: Curve, x: tuple[int, int], y: tuple[int, int]) -> Point:
    """The point with these two fractions as coordinates. A zero denominator makes it neutral."""
    p = curve.field.p
    (x_top, x_bottom), (y_top, y_bottom) = x, y
    if x_bottom * y_bottom % p == 0:
        return curve.neutral
    return curve.point(x_top * inverse(x_bottom, p) % p, y_top * inverse(y_bottom, p) % p)


@dataclass(frozen=True)
class Elligator2(CurveMap):
    """§6.7.1, on y² = x³ + J x² + x."""

    j: int

    def denominator(self, t: int) -> int:
        return 1 + t

    def solve_denominator(self, curve: Curve, value: int) -> list[int]:
        return [value - 1]

    def _candidates(self, curve: Curve, t: int) -> tuple[int, int]:
        x1 = -self.j * (inverse(self.denominator(t), curve.field.p) or 1)
        return x1, -x1 - self.j

    def _right_side(self, curve: Curve, x: int) -> int:
        return ((x + self.j) * x + 1) * x

    def _solve(self, curve: Curve, candidate: Candidate) -> list[int]:
        x1 = candidate.x if candidate.number == 1 else -candidate.x - self.j
        return [-self.j * inverse(x1, curve.field.p) - 1]

    def _sign(self, u: int, number: int) -> int:
        return 1 if number == 1 else 0


class Elligator25519(Elligator2):
    """Then RFC 7748 §4.1's birational map, with the sign of RFC 9380's Appendix G.2.2."""

    def _to_target(self, curve: Curve, x: int, y: int) -> Point:
        scale = _root_with_sign(-(self.j + 2), 0, curve.field.p)
        return _quotients(curve, (scale * x, y), (x - 1, x + 1))


class Elligator448(Elligator2):
    """Then RFC 7748 §4.2's isogeny of degree 4."""

    def _to_target(self, curve: Curve, x: int, y: int) -> Point:
        xx, yy = x * x, y * y
        shared = x * (xx - 1) ** 2
        edwards_x = 4 * y * (xx - 1), (xx - 1) ** 2 + 4 * yy
        edwards_y = 4 * x * yy - shared, shared - 2 * yy * (xx + 1)
        return _quotients(curve, edwards_x, edwards_y)
