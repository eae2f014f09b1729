"""RFC 9380, for the second judge in textbook_judge.py.

The isogenies to secp256k1 and BLS12-381 come from Vélu's formulas here, and not from the RFC's
tables. The one to edwards448 follows the straight-line code of its Appendix G.2.4, and not
RFC 7748's formula. G2's cofactor is cleared by Appendix G.3's endomorphism, and not by h_eff.
"""

import hashlib
from functools import cached_property
from itertools import count, islice

from tests.textbook import Cubic
from tests.vectors.textbook_arithmetic import power
from tests.vectors.textbook_encodings import require

# §8: the hash, the security level k, and Z.
SUITES = {
    "secp256r1": (hashlib.sha256, 128, -10),
    "secp384r1": (hashlib.sha384, 192, -12),
    "secp521r1": (hashlib.sha512, 256, -4),
    "secp256k1": (hashlib.sha256, 128, -11),
    "edwards25519": (hashlib.sha512, 128, 2),
    "edwards448": (hashlib.shake_256, 224, -1),
    "bls12-381-g1": (hashlib.sha256, 128, 11),
    "bls12-381-g2": (hashlib.sha256, 128, (-2, -1)),
}
MONTGOMERY_A = {"edwards25519": 486662, "edwards448": 156326}
ISOGENOUS_A = 0x3F8731ABDD661ADCA08A5558F0F5D272E953D363CB6F0E5D405447C01A444533
ISOGENOUS_B = 1771
# Appendix E.1's k_(2,1). The isogeny's x_den is (x - x0)², where x0 is the x of its kernel.
X_DEN_LINEAR = 0xEDADC6F64383DC1DF7C4B2D51B54225406D36B641F5E41BBC52A56612A8C6D14
BLS_A = int(
    "00144698a3b8e9433d693a02c96d4982b0ea985383ee66a8"  # §8.8.1
    "d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d",
    16,
)
BLS_B = int(
    "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070"  # §8.8.1
    "a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0",
    16,
)
BLS_H_EFF = 0xD201000000010001
BLS_PARAMETER = -0xD201000000010000


def expand_message(function, k, msg, dst, size):
    """§5.3."""
    oversize = function(b"H2C-OVERSIZE-DST-" + dst)
    is_xof = function is hashlib.shake_256
    if len(dst) > 255:
        dst = oversize.digest(k // 4) if is_xof else oversize.digest()
    dst += len(dst).to_bytes()
    if is_xof:
        return function(msg + size.to_bytes(2) + dst).digest(size)
    b_0 = function(bytes(function().block_size) + msg + size.to_bytes(2) + b"\0" + dst).digest()
    uniform, b_i = b"", bytes(len(b_0))
    for i in range(1, 2 + size // len(b_0)):
        mixed = bytes(x ^ y for x, y in zip(b_0, b_i, strict=True))
        b_i = function(mixed + i.to_bytes() + dst).digest()
        uniform += b_i
    return uniform[:size]


def sgn0(x):
    """§4.1, for m = 2. It is right for m = 1 too."""
    return x.re % 2 | (x.re == 0) & x.im % 2


class Hashing:
    def signed_root(self, square, sign):
        root = self.root(square)
        return root if sgn0(root) == sign else -root

    def simplified_swu(self, u, z, a, b):
        """§6.6.2."""
        g = Cubic(1, 0, a, b).right_side
        bottom = u * u * u * u * z * z + u * u * z
        x = b / (a * z) if bottom == 0 else -b / a * (self.number(1) / bottom + 1)
        if not self.is_square(g(x)):
            x = x * u * u * z
        return x, self.signed_root(g(x), sgn0(u))

    def by_degree_3(self, point, a, b, x0):
        """Vélu's isogeny whose kernel has x0, and then the scaling by 1/3 that gives our b."""
        x, y = point
        v, w = (x0 * x0 * 3 + a) * 2, Cubic(1, 0, a, b).right_side(x0) * 4
        gap = x - x0
        image = x + v / gap + w / (gap * gap)
        slope = -v / (gap * gap) - w * 2 / (gap * gap * gap) + 1
        return image / 9, y * slope / 27

    @cached_property
    def bls_kernel(self):
        """The isogenous curve, and its ten points of order 11."""
        cubic = Cubic(self.number(1), self.number(0), self.number(BLS_A), self.number(BLS_B))
        for x in map(self.number, count()):
            if self.is_square(cubic.right_side(x)):
                point = x, self.signed_root(cubic.right_side(x), 0)
                if generator := cubic.mul(self.h * self.n // 11, point):
                    return cubic, [cubic.mul(k, generator) for k in range(1, 11)]
        raise AssertionError("the search has no end")

    def to_bls12_381(self, point):
        """Vélu's isogeny of degree 11, and then the scaling by 1/11 that gives b = 4."""
        cubic, kernel = self.bls_kernel
        if point in kernel:
            return None
        x, y = point
        for member in kernel:
            moved = cubic.add(point, member)
            x, y = x + moved[0] - member[0], y + moved[1] - member[1]
        return x / 11**2, y / 11**3

    def psi(self, point):
        """Appendix G.3."""
        if point is None:
            return None
        x, y = (self.number(c.re, -c.im) for c in point)
        return x / power(self.number(1, 1), (self.p - 1) // 3), y / power(
            self.number(1, 1), (self.p - 1) // 2
        )

    def cleared_in_g2(self, point):
        """[z² - z - 1]P + [z - 1]ψ(P) + ψ²(2P), where z is negative."""
        z = BLS_PARAMETER
        first = self.mul(z * z - z - 1, point)
        second = self.mul(1 - z, self.negate(self.psi(point)))
        return self.add(self.add(first, second), self.psi(self.psi(self.add(point, point))))

    def cleared(self, point):
        if self.degree == 2:
            return self.cleared_in_g2(point)
        return self.mul(BLS_H_EFF if self.params["name"] == "bls12-381-g1" else self.h, point)

    def elligator_2(self, u, z, j):
        """§6.7.1."""
        g = Cubic(1, j, 1, 0).right_side
        bottom = u * u * z + 1
        x = -j if bottom == 0 else -j / bottom
        if self.is_square(g(x)):
            return x, self.signed_root(g(x), 1)
        return -x - j, self.signed_root(g(-x - j), 0)

    def to_edwards(self, s, t):
        """Appendices G.2.2 and G.2.4, with denominators of 1."""
        if self.rfc_8032_size == 32:
            xn, xd, yn, yd = s * self.signed_root(self.number(-486664), 0), t, s - 1, s + 1
        else:
            ss, tt = s * s, t * t
            tv2 = (ss - 2) * ss
            xn, xd = (ss - 1) * t * 4, tt * 4 + 1 + tv2
            yn, yd = (tt * 4 - 1) * s - tv2 * s, tv2 * s - (ss + 1) * tt * 2 + s
        return self.neutral if xd * yd == 0 else (xn / xd, yn / yd)

    def mapped(self, u):
        name = self.params["name"]
        z = SUITES[name][2]
        if self.edwards:
            return self.to_edwards(*self.elligator_2(u, z, self.number(MONTGOMERY_A[name])))
        if name == "bls12-381-g1":
            a, b = self.number(BLS_A), self.number(BLS_B)
            return self.to_bls12_381(self.simplified_swu(u, z, a, b))
        if name == "secp256k1":
            a, b = self.number(ISOGENOUS_A), self.number(ISOGENOUS_B)
            return self.by_degree_3(
                self.simplified_swu(u, z, a, b), a, b, self.number(-X_DEN_LINEAR) / 2
            )
        if name == "bls12-381-g2":  # §8.8.2; x_den is (x + 6 - 6i)², and the scaling is by -1/3
            a, b = self.number(0, 240), self.number(1012, 1012)
            point = self.simplified_swu(u, self.number(*z), a, b)
            return self.negate(self.by_degree_3(point, a, b, self.number(-6, 6)))
        return self.simplified_swu(u, z, self.cubic.a4, self.cubic.a6)

    def hash_to_field(self, msg, dst, count):
        """§5.2."""
        self.flag("empty-dst", len(dst) == 0)
        self.flag("long-dst", len(dst) > 255)
        function, k, _ = SUITES[self.params["name"]]
        size = (self.p.bit_length() + k + 7) // 8
        uniform = expand_message(function, k, msg, dst, count * self.degree * size)
        numbers = (int.from_bytes(uniform[i:][:size]) for i in range(0, len(uniform), size))
        return [self.number(*islice(numbers, self.degree)) for _ in range(count)]

    def op_hash_to_curve(self, msg, dst):
        first, second = map(self.mapped, self.hash_to_field(msg, dst, 2))
        return self.raw_result(self.cleared(self.add(first, second)))

    def op_encode_to_curve(self, msg, dst):
        [u] = self.hash_to_field(msg, dst, 1)
        return self.raw_result(self.cleared(self.mapped(u)))

    def op_map_to_curve(self, u):
        require(len(u) == self.size, "malformed")
        self.flag("unreduced-operand", not self.is_reduced(u))
        return self.raw_result(self.cleared(self.mapped(self.from_bytes(u))))
