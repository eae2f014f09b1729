"""Some roots of a polynomial, quickly: by radicals up to degree 4, which takes only a few powers.

A search can try another right side, so these give up on the cases that would take longer.
"""

from gmpy2 import jacobi, lucasv_mod

from curveproof.engine.curves.fields import Field, parts
from curveproof.vectors.search.algebra import inverse, prime_root, quadratic_roots
from curveproof.vectors.search.polynomials import Polynomial, few_roots


def _quadratic(p: int, b: int, c: int) -> list[int]:
    return [parts(root)[0] for root in quadratic_roots(Field(p, 1), b, c)]


def _cubic(p: int, a2: int, a1: int, a0: int) -> list[int]:
    """Cardano's formula, for a cubic that has exactly one root. Half of all cubics do."""
    third = inverse(3, p)
    shift = a2 * third % p
    # With x = t - shift, it is t³ + a t + b, and t = u + v where uv = -a/3 and u³ + v³ = -b.
    a = (a1 - a2 * shift) % p
    b = ((2 * shift * shift - a1) * shift + a0) % p
    uv = -a * third % p
    if not uv:
        root = prime_root(-b, 3, p)
        return [] if root is None else [(root - shift) % p]
    norm = pow(uv, 3, p)
    discriminant = (b * b - 4 * norm) % p
    if jacobi(-3 * discriminant, p) != -1:
        return []
    if p % 3 == 1:
        # u³ and v³ are conjugates in F_p², and a Lucas sequence adds their powers.
        t = int(lucasv_mod(p - b, norm, (p + 2) // 3, p)) * inverse(uv, p)
    else:
        cube = ((prime_root(discriminant, 2, p) or 0) - b) * inverse(2, p)
        u = prime_root(cube, 3, p) or 0
        t = u + uv * inverse(u, p)
    return [(t - shift) % p]


def _quartic(p: int, a3: int, a2: int, a1: int, a0: int) -> list[int]:
    """Ferrari's method, which splits it into two quadratics."""
    half = inverse(2, p)
    shift = a3 * half * half % p
    # With x = t - shift, it is t⁴ + a t² + b t + c.
    a = (a2 - 6 * shift**2) % p
    b = (a1 - 2 * a2 * shift + 8 * shift**3) % p
    c = (a0 - a1 * shift + a2 * shift**2 - 3 * shift**4) % p
    # That is (t² + s t + m - e)(t² - s t + m + e), where s² is a root of this cubic.
    for square in _cubic(p, 2 * a, a * a - 4 * c, -b * b):
        if s := prime_root(square, 2, p):
            m = (a + square) * half
            e = b * inverse(2 * s, p)
            roots = _quadratic(p, s, m - e) + _quadratic(p, -s, m + e)
            return [(t - shift) % p for t in roots]
    return []


def some_roots(f: Polynomial) -> list[int]:
    """For a prime above 3. It may find none although there are some."""
    p = f.p
    if f.degree < 1:
        return []
    if f.degree > 2 and not any(f.coefficients[1::2]):
        squares = some_roots(Polynomial(p, f.coefficients[::2]))
        return [root for square in squares for root in _quadratic(p, 0, -square)]
    if f.degree > 3 and not any(f.coefficients[1::3] + f.coefficients[2::3]):
        cubes = some_roots(Polynomial(p, f.coefficients[::3]))
        return [root for cube in cubes if (root := prime_root(cube, 3, p)) is not None]
    if f.degree > 4:
        return few_roots(f)
    scale = inverse(f.coefficients[-1], p)
    monic = [c * scale % p for c in reversed(f.coefficients[:-1])]
    if f.degree == 1:
        return [-monic[0] % p]
    if f.degree == 2:
        return _quadratic(p, *monic)
    return _cubic(p, *monic) if f.degree == 3 else _quartic(p, *monic)


def more_roots(f: Polynomial) -> list[int]:
    """Slower, for a search that cannot as well try another right side."""
    return some_roots(f) or (few_roots(f) if f.degree in (3, 4) else [])
