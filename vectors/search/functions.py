"""Values of formulas as functions of the input, so that an input can be solved for from a value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from curveproof.vectors.search.algebra import inverse, prime_root
from curveproof.vectors.search.polynomials import Polynomial

FindRoots = Callable[[Polynomial], list[int]]


@dataclass(frozen=True)
class Function:
    """even(u) + odd(u)·w, on the curve w² = radicand(u)."""

    even: Polynomial
    odd: Polynomial
    radicand: Polynomial

    def constant(self, value: int) -> "Function":
        return Function(self.even.constant(value), self.even.constant(0), self.radicand)

    def at(self, u: int, w: int) -> int:
        return (self.even.at(u) + self.odd.at(u) * w) % self.even.p

    def _like(self, other: "Function | int") -> "Function":
        return other if isinstance(other, Function) else self.constant(other)

    def __add__(self, other: "Function | int") -> "Function":
        other = self._like(other)
        return Function(self.even + other.even, self.odd + other.odd, self.radicand)

    def __sub__(self, other: "Function | int") -> "Function":
        return self + other * -1

    def __mul__(self, other: "Function | int") -> "Function":
        other = self._like(other)
        even = self.even * other.even + self.odd * other.odd * self.radicand
        return Function(even, self.even * other.odd + self.odd * other.even, self.radicand)

    __rmul__ = __mul__

    def solutions(self, value: int, find_roots: FindRoots) -> Iterator[tuple[int, int]]:
        """Some of the points (u, w) at which it has this value."""
        p, rest = self.even.p, self.even.constant(value) - self.even
        if not self.odd.coefficients:
            for u in find_roots(rest):
                if w := prime_root(self.radicand.at(u), 2, p):
                    yield u, w if value & 2 else p - w  # so that both signs turn up
            return
        for u in find_roots(rest * rest - self.odd * self.odd * self.radicand):
            if odd := self.odd.at(u):
                yield u, rest.at(u) * inverse(odd, p) % p


def coordinates_on(radicand: Polynomial) -> tuple[Function, Function]:
    """The functions u and w."""
    zero, one = radicand.constant(0), radicand.constant(1)
    return Function(Polynomial(radicand.p, [0, 1]), zero, radicand), Function(zero, one, radicand)
