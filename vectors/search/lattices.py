"""The pairs (a, b) with a + b λ = 0 modulo n, and a short basis for them."""

from curveproof.engine.curves.endomorphisms import Lattice, Vector


def _dot(a: Vector, b: Vector) -> int:
    return a[0] * b[0] + a[1] * b[1]


def reduced_lattice(n: int, eigenvalue: int) -> Lattice:
    """By Gauss's reduction."""
    long, short = (n, 0), (-eigenvalue % n, 1)
    while True:
        times = (2 * _dot(long, short) + _dot(short, short)) // (2 * _dot(short, short))
        long = long[0] - times * short[0], long[1] - times * short[1]
        if _dot(long, long) >= _dot(short, short):
            lattice = Lattice(short, long)
            return lattice if lattice.determinant > 0 else Lattice(long, short)
        long, short = short, long
