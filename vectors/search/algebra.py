"""Inverses and roots, with which families solve for their inputs."""

from functools import cache
from itertools import count

from gmpy2 import invert, jacobi, powmod

from curveproof.engine.curves.fields import Element, Field, Gaussian, parts


def inverse(value: int, prime: int) -> int:
    """Zero for zero."""
    return int(invert(value, prime)) if value % prime else 0


def divide(field: Field, top: Element, bottom: Element) -> Element:
    """Zero if `bottom` is."""
    if isinstance(bottom, int):
        return top * inverse(bottom, field.p) % field.p
    c0, c1 = parts(bottom)
    return top * Gaussian(c0, -c1) * inverse(c0 * c0 + c1 * c1, field.p) % field.p


@cache
def _sylow(p: int, degree: int) -> tuple[int, int, int]:
    """e, m and g: p - 1 = degree^e m, and g has order degree^e."""
    e = next(e for e in count() if (p - 1) % degree ** (e + 1))
    m = (p - 1) // degree**e
    non_power = next(g for g in count(2) if not e or powmod(g, (p - 1) // degree, p) != 1)
    return e, m, int(powmod(non_power, m, p))


def _logarithm(value: int, g: int, degree: int, e: int, p: int) -> int:
    """To the base g, of order degree^e. Halving keeps P-224, where e is 96, quick."""
    if e <= 1:
        return next(j for j in range(degree) if powmod(g, j, p) == value)
    step, rest = degree ** (e // 2), degree ** (e - e // 2)
    low = _logarithm(powmod(value, rest, p), powmod(g, rest, p), degree, e // 2, p)
    high = _logarithm(value * powmod(g, -low, p) % p, powmod(g, step, p), degree, e - e // 2, p)
    return int(low + step * high)


def prime_root(value: int, degree: int, p: int) -> int | None:
    """A square or cube root modulo p, by Tonelli and Shanks."""
    if value % p == 0:
        return 0
    if degree == 2 and jacobi(value, p) != 1:
        return None
    e, m, g = _sylow(p, degree)
    root = powmod(value, invert(degree, m) or 1, p)
    if degree == 2 and e == 1:
        return int(root)
    error, left = divmod(_logarithm(root**degree * invert(value, p) % p, g, degree, e, p), degree)
    return None if left else int(root * powmod(g, -error, p) % p)


def is_square(field: Field, value: Element) -> bool:
    """Far quicker than taking the root."""
    c0, c1 = parts(value)
    return bool(jacobi(c0 if field.degree == 1 else c0 * c0 + c1 * c1, field.p) >= 0)


def sqrt(field: Field, value: Element) -> Element | None:
    p, (c0, c1) = field.p, parts(value % field.p)
    if field.degree == 1:
        return prime_root(c0, 2, p)
    if not c1:
        real = prime_root(c0, 2, p)
        return Gaussian(0, prime_root(-c0, 2, p) or 0) if real is None else Gaussian(real, 0)
    if (size := prime_root(c0 * c0 + c1 * c1, 2, p)) is None:
        return None
    half = (p + 1) // 2
    real = prime_root((c0 + size) * half, 2, p) or prime_root((c0 - size) * half, 2, p) or 0
    return Gaussian(real, c1 * inverse(2 * real, p) % p)


def square_roots(field: Field, value: Element) -> list[Element]:
    root = sqrt(field, value)
    return [] if root is None else [root, -root % field.p]


def quadratic_roots(field: Field, b: Element, c: Element) -> list[Element]:
    """Of x² + b x + c."""
    return [divide(field, root - b, 2) for root in square_roots(field, b * b - 4 * c)]


def cubic_roots(field: Field, a2: Element, a4: Element, a6: Element) -> list[Element]:
    """A root of x³ + a2 x² + a4 x + a6, if Cardano's formula finds one within a prime field."""
    if field.degree == 2:
        return []
    p, shift = field.p, divide(field, a2, 3)
    a, b = a4 - a2 * shift, (2 * shift * shift - a4) * shift + a6
    cubes = [cube for cube in quadratic_roots(field, b, divide(field, -a * a * a, 27)) if cube]
    u = prime_root(parts(cubes[0])[0], 3, p) if cubes else None
    return [(u - divide(field, a, 3 * u) - shift) % p] if u else []
