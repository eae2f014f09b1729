"""The contract's encodings and ASN.1, read a second time. Shares no code with the product."""

from itertools import count

from tests.textbook import Textbook


class InvalidError(Exception):
    pass


def require(condition):
    if not condition:
        raise InvalidError


def cipolla(value, p):
    """A square root modulo p, or None."""
    if pow(value, (p - 1) // 2, p) != 1:
        return None if value else 0
    t = next(t for t in count() if pow(t * t - value, (p - 1) // 2, p) == p - 1)
    a, b, w = 1, 0, t * t - value
    for bit in bin((p + 1) // 2)[2:]:
        a, b = (a * a + b * b * w) % p, 2 * a * b % p
        if bit == "1":
            a, b = (a * t + b * w) % p, (a + b * t) % p
    return a


def read_ber(data):
    """The tag, the contents, the rest, and whether the header is DER."""
    require(len(data) >= 2)
    tag, first = data[:2]
    if first == 0x80:
        require(tag & 0x20)
        rest = data[2:]
        while rest[:2] != b"\0\0":
            rest = read_ber(rest)[2]
        return tag, data[2 : len(data) - len(rest)], rest[2:], False
    extra = first & 0x7F if first & 0x80 else 0
    size = int.from_bytes(data[2 : 2 + extra]) if extra else first
    require(len(data) >= 2 + extra + size)
    shortest = not extra or (size > 127 and data[2] != 0)
    return tag, data[2 + extra : 2 + extra + size], data[2 + extra + size :], shortest


def read_two(data, tags):
    """The contents of a SEQUENCE's two members, and whether all three headers are DER."""
    tag, body, trailing, outer = read_ber(data)
    tag_1, first, rest, der_1 = read_ber(body)
    tag_2, second, rest, der_2 = read_ber(rest)
    require((tag, tag_1, tag_2) == (0x30, *tags) and not rest)
    return first, second, outer and der_1 and der_2 and not trailing


def dotted(contents):
    arcs, arc = [], 0
    for byte in contents:
        arc = arc << 7 | byte & 0x7F
        if byte < 0x80:
            arcs, arc = [*arcs, arc], 0
    return ".".join(map(str, [*divmod(arcs[0], 40), *arcs[1:]]))


class Encodings(Textbook):
    """`optional` becomes true when a case meets a choice that the contract leaves open."""

    def __init__(self, params):
        super().__init__(params)
        self.params, self.optional = params, False
        self.size = self.width * self.degree
        self.rfc = {"edwards25519": 32, "edwards448": 57}.get(params["name"])
        self.edwards = self.model == "edwards"
        self.origin = self.model == "weierstrass" and self.cubic.a6 != 0

    def choice(self, condition=True):
        self.optional |= bool(condition)

    def reduced(self, data):
        starts = range(0, len(data), self.width)
        return all(int.from_bytes(data[at : at + self.width]) < self.p for at in starts)

    def decompress(self, u, sign):
        """The point, and whether the sign names -0."""
        if self.edwards:
            require(self.d * u * u != self.a)
        square = (
            (u * u - 1) / (self.d * u * u - self.a) if self.edwards else self.cubic.right_side(u)
        )
        root = cipolla(square.re, self.p)
        require(root is not None)
        other = self.number(root if root & 1 == sign else -root)
        return (other, u) if self.edwards else (u, other), sign and not root

    def rfc_point(self, data):
        """The point, and whether it is canonical."""
        sign, y = divmod(int.from_bytes(data, "little"), 2 ** (8 * self.rfc - 1))
        require(len(data) == self.rfc and y < 2 ** self.p.bit_length())
        point, minus_zero = self.decompress(self.number(y), sign)
        return point, y < self.p and not minus_zero

    def point(self, data, in_range=False):
        size = self.size
        if self.rfc:
            point, canonical = self.rfc_point(data)
            self.choice(not canonical)
            return point
        if data == b"\0" and not self.edwards:
            return None
        body = data if len(data) == 2 * size else data[1:]
        require(self.reduced(body) or not in_range)
        self.choice(not self.reduced(body) or body == data or data[0] != 4)
        if len(body) == size:
            require(data[0] in (2, 3) and self.degree == 1)
            point, minus_zero = self.decompress(self.from_bytes(body), data[0] & 1)
            require(not minus_zero)
            return point
        require(len(body) == 2 * size)
        hybrid = data[0] == 6 + body[-1] % 2 and self.degree == 1 and not self.edwards
        require(body == data or data[0] == 4 or hybrid)
        if self.origin and not any(body):
            return None
        point = self.from_bytes(body[:size]), self.from_bytes(body[size:])
        require(self.contains(point))
        return point

    def encode(self, point):
        if point is None:
            require(not self.edwards)
            return b"\0"
        if self.rfc:
            number = point[1].re | (point[0].re & 1) << 8 * self.rfc - 1
            return number.to_bytes(self.rfc, "little")
        return self.record(point)
