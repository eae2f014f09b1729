"""RFC 9496: the encodings of ristretto255 and decaf448, and their maps from field elements.

An element of these groups is a class of Edwards points that differ by one of small order. The
functions here take and give any point of the class. Names are the RFC's.
"""

from abc import ABC, abstractmethod
from functools import cache

from gmpy2 import powmod

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import parts

FAMILY = "rfc9496"


class NoElementError(Exception):
    """The argument says which of decoding's checks failed."""


def is_rfc_9496(curve: Curve) -> bool:
    return curve.family == FAMILY


class Group(ABC):
    """What the two groups share."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.p = curve.field.p
        self.d, _ = parts(curve.b)

    def is_negative(self, value: int) -> bool:
        return value % self.p % 2 == 1

    def absolute(self, value: int) -> int:
        return (-value if self.is_negative(value) else value) % self.p

    def _point(self, w0: int, w1: int, w2: int, w3: int) -> Point:
        """The last step of either map, in affine form."""
        return self.curve.point(
            w0 * pow(w1, -1, self.p) % self.p, w2 * pow(w3, -1, self.p) % self.p
        )

    def encode(self, point: Point) -> bytes:
        x, y = map(int.from_bytes, (self.curve.x_bytes(point), self.curve.y_bytes(point)))
        return self._s_of(x, y).to_bytes(self.curve.field.size, "little")

    def decode(self, s: int) -> Point:
        """Raises NoElementError unless s is an element's one encoding."""
        if s >= self.p:
            raise NoElementError("unreduced")
        if self.is_negative(s):
            raise NoElementError("negative")
        x, y = self._coordinates_of(s)
        return self.curve.point(x % self.p, y % self.p)

    @abstractmethod
    def sqrt_ratio(self, u: int, v: int) -> tuple[bool, int]:
        """Whether u/v is a square, and its nonnegative root; or else that of a fixed multiple."""

    @abstractmethod
    def _s_of(self, x: int, y: int) -> int: ...

    @abstractmethod
    def _coordinates_of(self, s: int) -> tuple[int, int]: ...

    @abstractmethod
    def map(self, t: int) -> Point: ...


class Ristretto255(Group):
    """§4."""

    def __init__(self, curve: Curve) -> None:
        super().__init__(curve)
        self.sqrt_m1 = pow(2, (self.p - 1) // 4, self.p)
        _, self.invsqrt_a_minus_d = self.sqrt_ratio(1, -1 - self.d)
        _, root = self.sqrt_ratio(-self.d - 1, 1)
        self.sqrt_ad_minus_one = self.p - root  # the RFC's constant is the negative root

    def sqrt_ratio(self, u: int, v: int) -> tuple[bool, int]:
        p = self.p
        r = u * v**3 * int(powmod(u * v**7, (p - 5) // 8, p)) % p
        check = v * r * r % p
        is_correct, is_flipped = check == u % p, check == -u % p
        if is_flipped or check == -u * self.sqrt_m1 % p:
            r *= self.sqrt_m1
        return is_correct or is_flipped, self.absolute(r)

    def _coordinates_of(self, s: int) -> tuple[int, int]:
        u1, u2 = (1 - s * s) % self.p, (1 + s * s) % self.p
        v = -self.d * u1 * u1 - u2 * u2
        was_square, invsqrt = self.sqrt_ratio(1, v * u2 * u2 % self.p)
        den_x = invsqrt * u2
        x = self.absolute(2 * s * den_x)
        y = u1 * invsqrt * den_x * v % self.p
        if not was_square:
            raise NoElementError("non-square")
        if self.is_negative(x * y):
            raise NoElementError("negative-xy")
        if y == 0:
            raise NoElementError("zero-y")
        return x, y

    def _s_of(self, x: int, y: int) -> int:
        u1, u2 = 1 - y * y, x * y
        _, invsqrt = self.sqrt_ratio(1, u1 * u2 * u2 % self.p)
        den1, den2 = invsqrt * u1, invsqrt * u2
        z_inv = den1 * den2 * x * y % self.p
        den_inv = den2
        if self.is_negative(x * y * z_inv):
            x, y = y * self.sqrt_m1, x * self.sqrt_m1
            den_inv = den1 * self.invsqrt_a_minus_d
        if self.is_negative(x * z_inv):
            y = -y
        return self.absolute(den_inv * (1 - y))

    def map(self, t: int) -> Point:
        d, r = self.d, self.sqrt_m1 * t * t % self.p
        u = (r + 1) * (1 - d * d) % self.p
        v = (-1 - r * d) * (r + d) % self.p
        was_square, s = self.sqrt_ratio(u, v)
        c = -1
        if not was_square:
            s, c = -self.absolute(s * t), r
        n = c * (r - 1) * (d - 1) ** 2 - v
        return self._point(2 * s * v, n * self.sqrt_ad_minus_one, 1 - s * s, 1 + s * s)


class Decaf448(Group):
    """§5."""

    def __init__(self, curve: Curve) -> None:
        super().__init__(curve)
        _, self.sqrt_minus_d = self.sqrt_ratio(-self.d, 1)
        self.invsqrt_minus_d = pow(self.sqrt_minus_d, -1, self.p)

    def sqrt_ratio(self, u: int, v: int) -> tuple[bool, int]:
        r = u * int(powmod(u * v, (self.p - 3) // 4, self.p))
        return (v * r * r - u) % self.p == 0, self.absolute(r)

    def _coordinates_of(self, s: int) -> tuple[int, int]:
        u1 = (1 + s * s) % self.p
        u2 = (u1 * u1 - 4 * self.d * s * s) % self.p
        was_square, invsqrt = self.sqrt_ratio(1, u2 * u1 * u1)
        if not was_square:
            raise NoElementError("non-square")
        u3 = self.absolute(2 * s * invsqrt * u1 * self.sqrt_minus_d)
        return u3 * invsqrt * u2 * self.invsqrt_minus_d, (1 - s * s) * invsqrt * u1

    def _s_of(self, x: int, y: int) -> int:
        t = x * y % self.p
        u1 = (x + t) * (x - t)
        _, invsqrt = self.sqrt_ratio(1, u1 * (1 - self.d) * x * x)
        ratio = self.absolute(invsqrt * u1 * self.sqrt_minus_d)
        u2 = self.invsqrt_minus_d * ratio - t
        return self.absolute((1 - self.d) * invsqrt * x * u2)

    def map(self, t: int) -> Point:
        r = -t * t % self.p
        u0 = self.d * (r - 1)
        u1 = (u0 + 1) * (u0 - r)
        was_square, v = self.sqrt_ratio(1 - 2 * self.d, (r + 1) * u1)
        v_prime, sign = (v, 1) if was_square else (t * v, -1)
        s = v_prime * (r + 1) % self.p
        w3 = v_prime * s * (r - 1) * (1 - 2 * self.d) + sign
        return self._point(2 * self.absolute(s), s * s + 1, s * s - 1, w3)


@cache
def group_of(curve: Curve) -> Group:
    return {"ristretto255": Ristretto255, "decaf448": Decaf448}[curve.name](curve)
