"""RFC 9496 for the second judge: by the groups' definitions, and not by the RFC's routines."""

import hashlib

from tests.vectors.textbook_encodings import NoResultError, require, square_root
from tests.vectors.textbook_hashing import expand_message

HASHES = {"ristretto255": (hashlib.sha512, 128), "decaf448": (hashlib.shake_256, 224)}


class Decaf:
    """Methods of `Judge`. They stand before those for curves, and pass other curves on."""

    @property
    def is_quotient(self):
        return self.params.get("family") == "rfc9496"

    def even_root(self, square):
        root = square_root(square.re, self.p)
        return None if root is None else self.number(-root if root % 2 else root)

    def point_of(self, s):
        """Through the Jacobi quartic."""
        one, ss = self.number(1), s * s
        if self.width == 56:
            root = self.even_root((ss + 1) * (ss + 1) - self.d * ss * 4)
            require(root is not None, "off-curve")
            if (s * 2 * self.even_root(-self.d) / root).re % 2:
                root = -root
            return s * 2 / (ss + 1), (one - ss) / root
        require(ss != -1, "off-curve")
        y = (one - ss) / (one + ss)
        x = self.even_root((y * y - 1) / (self.d * y * y + 1))
        require(x is not None, "off-curve")
        require((x * y).re % 2 == 0 and y != 0, "negative-element")
        return x, y

    def without_torsion(self, point):
        return self.times(self.h * pow(self.h, -1, self.n), point)

    def point(self, data, unreduced="non-canonical"):
        if not self.is_quotient:
            return super().point(data, unreduced)
        require(len(data) == self.width, "malformed")
        s = int.from_bytes(data, "little")
        require(s < self.p, "unreduced-element")
        require(s % 2 == 0, "negative-element")
        return self.without_torsion(self.point_of(self.number(s)))

    def encode(self, point):
        """Tries each s that could give a point of the class."""
        if not self.is_quotient:
            return super().encode(point)
        if point == self.neutral:
            return bytes(self.width)
        (x, y), one = point, self.number(1)
        if self.width == 56:
            root = self.even_root(one - x * x)
            points, squares = [(x, y), (-x, -y)], [(one + root) / (one - root)]
        else:
            i = self.even_root(-one)
            points = [(x, y), (-x, -y), (y * i, x * i), (-y * i, -x * i)]
            squares = [(one - v) / (one + v) for v in (y, x * i)]
        for square in (*squares, *(one / square for square in squares)):
            try:
                if (s := self.even_root(square)) is not None and self.point_of(s) in points:
                    return s.re.to_bytes(self.width, "little")
            except NoResultError:
                continue
        raise AssertionError("the point is in no class")

    def elligator(self, t):
        """To a point (s, t) of the Jacobi quartic, and then through its isogeny."""
        one, d = self.number(1), self.d
        if self.width == 32:
            r = self.even_root(-one) * t * t
            top, bottom, factor = (r + 1) * (one - d * d), (-r * d - 1) * (r + d), (d - 1) * (d - 1)
        else:
            r = -t * t
            top, factor = (r + 1) * (one - d * 2), (one - d * 2) * (one - d * 2)
            bottom = (d * (r - 1) + 1) * (d * (r - 1) - r)
        if bottom == 0 or top == 0:
            return self.neutral
        ratio = factor * (r - 1) / bottom
        is_square = self.is_square(top / bottom)
        s = self.even_root(top / bottom * (1 if is_square else r))
        if self.width == 56:
            jacobi = ratio + 1 if is_square else ratio * r - 1
            return s * 2 / (s * s + 1), (s * s - 1) / jacobi
        s, jacobi = (s, -ratio - 1) if is_square else (-s, ratio * r - 1)
        return s * 2 / (jacobi * -self.even_root(-d - 1)), (one - s * s) / (one + s * s)

    def op_from_uniform(self, bytes):
        require(len(bytes) == 2 * self.width, "malformed")
        halves = divmod(int.from_bytes(bytes, "little"), 256**self.width)
        first, second = (self.elligator(self.number(t % 2 ** self.p.bit_length())) for t in halves)
        return self.raw_result(self.without_torsion(self.add(first, second)))

    def op_hash_to_curve(self, msg, dst):
        if not self.is_quotient:
            return super().op_hash_to_curve(msg, dst)
        self.flag("empty-dst", len(dst) == 0)
        self.flag("long-dst", len(dst) > 255)
        function, k = HASHES[self.params["name"]]
        return self.op_from_uniform(expand_message(function, k, msg, dst, 2 * self.width))
