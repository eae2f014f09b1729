"""The endomorphisms that halve a scalar's length, and the lattices that split scalars for them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import isqrt

from curveproof.engine.curves.fields import Element, Field, Gaussian, conjugate, parts
from curveproof.engine.curves.parameters import Curve, Model, Point

Vector = tuple[int, int]
Run = Callable[..., list[Point]]  # Engine.run


@dataclass(frozen=True)
class Lattice:
    """Pairs (a, b) for which a + b ψ is zero on the points. `offset` is one of them."""

    first: Vector
    second: Vector
    offset: Vector = (0, 0)

    @property
    def determinant(self) -> int:
        """Positive: the basis is given in that order."""
        return self.first[0] * self.second[1] - self.first[1] * self.second[0]

    @property
    def bits(self) -> int:
        """Of the magnitude of a half, at most."""
        columns = zip(self.first, self.second, self.offset, strict=True)
        return max((abs(a) + abs(b) + 1) // 2 + abs(shift) for a, b, shift in columns).bit_length()

    def _axes(self) -> list[tuple[Vector, int]]:
        """Each basis vector, with the numerator of (1, 0)'s coordinate on it."""
        return [(self.first, self.second[1]), (self.second, -self.first[1])]

    def decompose(self, m: int) -> Vector:
        """Babai's rounding: (m, 0) + offset, less the lattice vector near (m, 0)."""
        a, b = m + self.offset[0], self.offset[1]
        for (x, y), share in self._axes():
            times = (2 * m * share + self.determinant) // (2 * self.determinant)
            a, b = a - times * x, b - times * y
        return a, b

    def to_bytes(self) -> bytes:
        """As a cp_lattice."""
        basis = [c if share >= 0 else -c for vector, share in self._axes() for c in vector]
        rounding = [(abs(share) << 512) // self.determinant for _, share in self._axes()]
        return b"".join(
            [
                *(number.to_bytes(24, signed=True) for number in (*basis, *self.offset)),
                *(number.to_bytes(64) for number in rounding),
                self.determinant.to_bytes(32),
                self.bits.to_bytes(1),
            ]
        )


@dataclass(frozen=True)
class Endomorphism:
    """As a cp_endomorphism."""

    x_factor: Element
    y_factor: Element
    lattice: Lattice

    def to_bytes(self, field: Field) -> bytes:
        factors = (field.to_bytes(factor % field.p) for factor in (self.x_factor, self.y_factor))
        return b"".join(factors) + self.lattice.to_bytes()


def chs_lattice(curve: Curve) -> Lattice:
    """CHS Proposition 2, with the offset 3 (e1 + e2) that makes both halves 128 bits long."""
    u, v = (int(curve.params["endomorphism"][name], 16) for name in "uv")
    return Lattice((v, u), (-2 * u, v), (3 * (v - 2 * u), 3 * (u + v)))


def decompose_chs(curve: Curve, m: int) -> Vector:
    """CHS Theorem 3, rounded to nearest: m = a + b λ mod n, with 2^127 < a, b < 2^128."""
    return chs_lattice(curve).decompose(m)


def _chs(curve: Curve) -> Endomorphism:
    """The constants of CHS §3's explicit ψ, with √-2 = 2^64 i."""
    field, a = curve.field, curve.a
    ratio = a * field.power(conjugate(a), -1)
    twist = field.power(12 * field.power(a, -1), field.p // 2)
    y_factor = ratio * twist * field.power(Gaussian(0, 2**64), -1)
    return Endomorphism(ratio * field.power(-2, -1), y_factor, chs_lattice(curve))


def _root_of_unit(field: Field, unit: Element) -> Element:
    """A square root of an element of norm 1: (1 + unit)² = unit (2 + its trace)."""
    real, _ = parts(unit)
    scale = (2 + 2 * real) % field.p
    if scale == 0:
        return Gaussian(0, 1)
    root = pow(scale, (field.p + 1) // 4, field.p)  # of scale or of -scale
    turn = Gaussian(1, 0) if root**2 % field.p == scale else Gaussian(0, 1)
    return (1 + unit) * turn * field.power(root, -1) % field.p


def _gls_factors(curve: Curve) -> tuple[Element, Element] | None:
    """Those of an isomorphism from the conjugate curve back to this one, if there is one."""
    field, a, b = curve.field, curve.a, curve.b
    if not (a and b):
        return None
    a_ratio, b_ratio = (c * field.power(conjugate(c), -1) % field.p for c in (a, b))
    if curve.model is Model.EDWARDS:
        return (_root_of_unit(field, conjugate(a_ratio)), 1) if a_ratio == b_ratio else None
    square = b_ratio * conjugate(a_ratio) % field.p
    if square * square % field.p != a_ratio:
        return None
    return square, square * _root_of_unit(field, square)


def _gls(curve: Curve, run: Run) -> Endomorphism | None:
    """Galbraith, Lin and Scott's ψ, on a twist of a curve over F_p with trace t.

    ψ² = -1 and ψ² - t ψ + p = 0, so p - 1 - t ψ kills every point, in the subgroup or not.
    """
    p, size = curve.field.p, curve.order * curve.cofactor
    t = isqrt(max(size - (p - 1) ** 2, 0))
    factors = _gls_factors(curve)
    if not factors or t == 0 or t * t + (p - 1) ** 2 != size or size >> 256:
        return None
    x, y = (
        conjugate(c) * f % p
        for c, f in zip(curve.coordinates(curve.generator), factors, strict=True)
    )
    image = curve.point(x, y)
    for trace in (t, -t):
        if run("mul_double", k=[p - 1], l=[-trace % size], p=[image]) == [curve.neutral]:
            return Endomorphism(*factors, Lattice((p - 1, -trace), (trace, p - 1)))
    return None


def _cube_root_of_one(modulus: int) -> int:
    return next(r for g in count(2) if (r := pow(g, modulus // 3, modulus)) != 1)


def _reduced_basis(first: Vector, second: Vector) -> Lattice:
    """Lagrange's reduction, which keeps the determinant's sign."""
    while True:
        length = first[0] ** 2 + first[1] ** 2
        times = (2 * (first[0] * second[0] + first[1] * second[1]) + length) // (2 * length)
        second = (second[0] - times * first[0], second[1] - times * first[1])
        if second[0] ** 2 + second[1] ** 2 >= length:
            return Lattice(first, second)
        first, second = second, (-first[0], -first[1])


def _glv(curve: Curve, run: Run) -> Endomorphism | None:
    """Gallant, Lambert and Vanstone's (x, y) → (βx, y), where a = 0 and the order is prime."""
    p, n = curve.field.p, curve.order
    suits = curve.model is Model.WEIERSTRASS and not curve.a and curve.cofactor == 1
    if not suits or p % 3 != 1 or n % 3 != 1 or not 16 <= n.bit_length() <= 256:
        return None
    eigenvalue = _cube_root_of_one(n)
    [image] = run("mul", k=[eigenvalue], p=[curve.generator])
    beta = curve.coordinates(image)[0] * curve.field.power(
        curve.coordinates(curve.generator)[0], -1
    )
    return Endomorphism(beta, 1, _reduced_basis((n, 0), (-eigenvalue, 1)))


def find_endomorphism(curve: Curve, run: Run) -> Endomorphism | None:
    """`run` is an engine's for this curve, opened without one."""
    if curve.field.degree == 1:
        return _glv(curve, run)
    if curve.model is Model.MONTGOMERY:
        return _chs(curve) if "endomorphism" in curve.params else None
    return _gls(curve, run)
