"""The contract's verdicts and outputs, derived a second time on the textbook model."""

import hashlib
from fractions import Fraction
from functools import cache

from ecdsa.rfc6979 import generate_k

from tests.textbook import Cubic
from tests.vectors.textbook_encodings import Encodings, InvalidError, dotted, read_two, require


def hasher(name):
    return getattr(hashlib, name.lower().replace("sha-", "sha").replace("-", "_"))


class Judge(Encodings):
    """Each operation is the method of its name."""

    def __init__(self, params):
        super().__init__(params)
        self.scalar_size = (self.n.bit_length() + 7) // 8
        self.times = cache(self.mul)
        self.x_times = cache(self.x_of_multiple)

    def verdict(self, op, given):
        self.optional = False
        inputs = {k: v if k == "hash" else bytes.fromhex(v) for k, v in given.items()}
        try:
            out = getattr(self, f"op_{op}")(**inputs)
        except InvalidError:
            return "invalid", None
        return "acceptable" if self.optional else "valid", out.hex() if type(out) is bytes else out

    def inside(self, point):
        return self.h == 1 or self.times(self.n, point) == self.neutral

    def raw(self, data, in_range=False):
        point = self.point(data, in_range)
        self.choice(point == self.neutral or not self.inside(point))
        return point

    def scalar(self, data):
        k = int.from_bytes(data)
        self.choice(not 0 < k < self.n or len(data) > self.scalar_size)
        return k

    def private(self, data):
        require(int.from_bytes(data) % self.n)
        return self.scalar(data)

    def result(self, point):
        self.choice(point == self.neutral)
        return self.encode(point)

    def op_decode(self, p):
        return self.result(self.raw(p, in_range=True))

    def op_compress(self, p):
        if not (point := self.raw(p)):
            return b"\0"
        kept, dropped = point[::-1] if self.edwards else point
        return bytes([2 + dropped.re % 2]) + self.to_bytes(kept)

    def op_in_subgroup(self, p):
        require(self.inside(self.raw(p)))
        return True

    def op_add(self, p, q):
        return self.result(self.add(self.raw(p), self.raw(q)))

    def op_sub(self, p, q):
        return self.result(self.add(self.raw(p), self.negate(self.raw(q))))

    def op_double(self, p):
        return self.op_add(p, p)

    def op_mul(self, k, p):
        return self.result(self.times(self.scalar(k), self.raw(p)))

    def op_mul_base(self, k):
        return self.result(self.times(self.scalar(k), self.generator))

    def op_mul_double(self, k, l, p):
        return self.result(self.mul_double(self.scalar(k), self.scalar(l), self.raw(p)))

    def x_input(self, data):
        require(len(data) == self.size)
        x = self.from_bytes(data)
        twist = not self.is_square(self.cubic.right_side(x) * self.cubic.scale)
        self.choice(not self.reduced(data) or twist)
        self.choice(not twist and self.h > 1 and self.x_times(self.n, x) is not None)
        return x, twist

    def x_result(self, x):
        self.choice(x is None)
        return bytes(self.size) if x is None else self.to_bytes(x)

    def op_ladder(self, k, x):
        x, twist = self.x_input(x)
        out = self.x_times(self.scalar(k), x)
        if self.model == "weierstrass":
            prime_rest, rest = (
                self.params["twist_rest_is_prime"],
                int(self.params["twist_rest"], 16),
            )
            safe = prime_rest and (rest >= 2**199 or not self.params["twist_small_factors"])
            require(out is not None and (safe or not twist))
        return self.x_result(out)

    def split(self, k, l, x):
        """x([k]P + [l]ψ(P)), from ψ's eigenvalue on the odd part and its action on the rest."""
        c, scale = self.cubic, self.cubic.right_side(x)
        twist = not self.is_square(scale)
        order = int(self.params["twist_rest"], 16) if twist else self.n
        root = int(self.params["endomorphism"]["twist_lambda" if twist else "lambda"], 16)
        if self.x_times(order, x) is None:
            return self.x_times((k + l * root) % order, x)
        # ψ² kills every point of small order, so only an l that is 0 modulo 4 hides ψ.
        if l % 4 or scale == 0:
            raise NotImplementedError
        odd = l * root * pow(8, -1, order) % order
        point = Cubic(scale, c.a2, c.a4, c.a6).mul(k + 8 * odd, (x, self.number(1)))
        return point and point[0]

    def op_ladder2(self, k, l, x):
        require(len(k) == len(l) == 16 and k[0] & l[0] & 0x80)
        return self.x_result(self.split(int.from_bytes(k), int.from_bytes(l), self.x_input(x)[0]))

    def x_line_secret(self, m, public):
        x, _ = self.x_input(public)
        require(self.x_times(8, x) is not None)
        if self.degree == 1:
            return self.x_times(4 * (3 * self.n + m), x)
        u, v = (int(self.params["endomorphism"][name], 16) for name in "uv")
        i, j = 3 - round(Fraction(v * m, self.n)), 3 - round(Fraction(-u * m, self.n))
        return self.split(m + i * v - 2 * j * u, i * u + j * v, x)

    def op_ecdh(self, private, public):
        k = self.private(private)
        if self.model == "montgomery":
            require((secret := self.x_line_secret(k, public)) is not None)
            return self.to_bytes(secret)
        point = self.point(public, in_range=True)
        require(point and (self.edwards or self.inside(point)))
        self.choice(not self.inside(point))
        shared = self.times(self.h * k if self.edwards else k, point)
        require(shared != self.neutral)
        return self.to_bytes(shared[0])

    def op_ecdh_spki(self, private, public):
        names, bits, der = read_two(public, (0x30, 3))
        kind, curve, inner = read_two(bytes([0x30, len(names)]) + names, (6, 6))
        require((dotted(kind), dotted(curve)) == ("1.2.840.10045.2.1", self.params["oid"]))
        require(bits[:1] == b"\0")
        self.choice(not (der and inner))
        return self.op_ecdh(private, bits[1:])

    def clamp(self, data):
        k = int.from_bytes(data[: self.width], "little")
        return (k & ~7 & ~(1 << 255) | 1 << 254) if self.width == 32 else (k & ~3 | 1 << 447)

    def op_xdh(self, private, public):
        require(len(private) == len(public) == self.size)
        u = int.from_bytes(public, "little")
        x = self.number(u % 2 ** self.p.bit_length())
        secret = self.x_times(self.clamp(private), x) or self.number(0)
        self.choice(u >= self.p or secret == 0 or not self.is_square(self.cubic.right_side(x)))
        return self.to_bytes(secret)[::-1]

    def e(self, digest):
        self.choice(not 20 <= len(digest) <= 64)
        bits = "".join(f"{byte:08b}" for byte in digest)
        return int(bits[: self.n.bit_length()] or "0", 2)

    def verify(self, public, digest, r, s):
        key, n = self.point(public, in_range=True), self.n
        require(key and 0 < r < n and 0 < s < n)
        self.choice(not self.inside(key))
        point = self.mul_double(self.e(digest) * pow(s, -1, n) % n, r * pow(s, -1, n) % n, key)
        require(point and point[0].re % n == r)
        return True

    def op_ecdsa_verify_digest(self, public, digest, sig):
        require(len(sig) == 2 * self.scalar_size)
        return self.verify(public, digest, *divmod(int.from_bytes(sig), 256**self.scalar_size))

    def op_ecdsa_verify(self, public, msg, hash, digest, sig):
        assert hasher(hash)(msg).digest() == digest
        return self.op_ecdsa_verify_digest(public, digest, sig)

    def op_ecdsa_verify_der(self, public, msg, hash, digest, sig):
        *numbers, der = read_two(sig, (2, 2))
        require(der and all(v and v[0] < 128 and (v[0] or v[1:2] >= b"\x80") for v in numbers))
        return self.verify(public, hasher(hash)(msg).digest(), *map(int.from_bytes, numbers))

    def op_ecdsa_sign_digest(self, private, digest, hash):
        d, e, n = self.private(private), self.e(digest), self.n
        for retry in range(9):
            k = generate_k(n, d, hasher(hash), digest or b"\0", retry)
            r = self.times(k, self.generator)[0].re % n
            if r and (s := (e + r * d) * pow(k, -1, n) % n):
                return r.to_bytes(self.scalar_size) + s.to_bytes(self.scalar_size)
        raise AssertionError

    def op_ecdsa_sign(self, private, msg, hash, digest):
        return self.op_ecdsa_sign_digest(private, hasher(hash)(msg).digest(), hash)

    def op_ecdsa_sign_random(self, private, msg, hash, digest):
        self.private(private)

    def hash(self, data):
        return (
            hashlib.sha512(data).digest() if self.rfc == 32 else hashlib.shake_256(data).digest(114)
        )

    def hashed(self, data):
        domain = b"" if self.rfc == 32 else b"SigEd448\0\0"
        return int.from_bytes(self.hash(domain + data), "little") % self.n

    def op_eddsa_public(self, private):
        return self.encode(self.times(self.clamp(self.hash(private)), self.generator))

    def op_eddsa_sign(self, private, msg):
        r = self.hashed(self.hash(private)[self.rfc :] + msg)
        first = self.encode(self.times(r, self.generator))
        s = r + self.hashed(first + self.op_eddsa_public(private) + msg) * self.clamp(
            self.hash(private)
        )
        return first + (s % self.n).to_bytes(self.rfc, "little")

    def op_eddsa_verify(self, public, msg, sig):
        key, (r, canonical) = self.raw(public), self.rfc_point(sig[: self.rfc])
        s = int.from_bytes(sig[self.rfc :], "little")
        require(len(sig) == 2 * self.rfc and canonical and s < self.n)
        right = self.add(r, self.times(self.hashed(sig[: self.rfc] + public + msg), key))
        left = self.times(s, self.generator)
        require(self.mul(self.h, left) == self.mul(self.h, right))
        self.choice(left != right or self.mul(self.h, r) == self.neutral)
        return True
