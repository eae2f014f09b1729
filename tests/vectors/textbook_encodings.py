"""Points and ASN.1, read a second time on the textbook model. Shares no code with the product.

The sources are SEC 1 §2.3.4, RFC 8032 §5.1.3 and §5.2.3, X.690, and the flags in docs/vectors.md.
"""

from itertools import count

from tests.textbook import Textbook


class NoResultError(Exception):
    """The case has no result. The arguments are the flags that say why."""


def require(condition, flag):
    if not condition:
        raise NoResultError(flag)


def square_root(value, p):
    """By Cipolla's algorithm, which the engine does not use. None if there is no root."""
    if value == 0:
        return 0
    if pow(value, (p - 1) // 2, p) != 1:
        return None
    t = next(t for t in count() if pow(t * t - value, (p - 1) // 2, p) == p - 1)
    w = t * t - value
    # a + b√w runs through the powers of t + √w.
    a, b = 1, 0
    for bit in bin((p + 1) // 2)[2:]:
        a, b = (a * a + b * b * w) % p, 2 * a * b % p
        if bit == "1":
            a, b = (a * t + b * w) % p, (a + b * t) % p
    return a


def read_ber(data, fault):
    """The tag, the contents, the rest, and whether the header is DER. `fault` is a flag."""
    require(len(data) >= 2, fault)
    tag, first = data[:2]
    if first == 0x80:  # an indefinite length, which only a constructed value may have
        require(tag & 0x20, fault)
        rest = data[2:]
        while rest[:2] != b"\0\0":
            rest = read_ber(rest, fault)[2]
        return tag, data[2 : len(data) - len(rest)], rest[2:], False
    length_bytes = first - 0x80 if first > 0x80 else 0
    start = 2 + length_bytes
    size = int.from_bytes(data[2:start]) if length_bytes else first
    require(len(data) >= start + size, fault)
    is_shortest = not length_bytes or (size > 127 and data[2] != 0)
    return tag, data[start : start + size], data[start + size :], is_shortest


def read_members(contents, fault):
    """Each member's tag and contents, and whether all their headers are DER."""
    members, all_der = [], True
    while contents:
        tag, member, contents, is_der = read_ber(contents, fault)
        members.append((tag, member))
        all_der = all_der and is_der
    return members, all_der


def read_pair(data, tags, fault):
    """The contents of a SEQUENCE's two members, and whether it is DER with nothing after it."""
    tag, contents, trailing, outer_is_der = read_ber(data, fault)
    require(tag == 0x30, fault)
    members, inner_is_der = read_members(contents, fault)
    require([tag for tag, _ in members] == list(tags), fault)
    return members[0][1], members[1][1], outer_is_der and inner_is_der and not trailing


def has_whole_arcs(contents):
    """X.690 §8.19.2."""
    firsts = [
        byte for before, byte in zip(b"\0" + contents, contents, strict=False) if before < 128
    ]
    return bool(contents) and contents[-1] < 128 and 128 not in firsts


def oid_contents(dotted):
    first, second, *others = map(int, dotted.split("."))
    contents = b""
    for arc in (40 * first + second, *others):
        digits = [arc % 128]
        while arc := arc // 128:
            digits.insert(0, 128 + arc % 128)
        contents += bytes(digits)
    return contents


class Encodings(Textbook):
    """Reads and writes points, and gathers in `flags` what it finds out about them."""

    def __init__(self, params):
        super().__init__(params)
        self.params = params
        self.flags = set()
        self.size = self.width * self.degree
        self.rfc_8032_size = {"edwards25519": 32, "edwards448": 57}.get(params["name"])
        self.edwards = self.model == "edwards"
        self.origin_is_off_curve = self.model == "weierstrass" and self.cubic.a6 != 0

    def flag(self, name, holds=True):
        if holds:
            self.flags.add(name)

    def is_reduced(self, data):
        starts = range(0, len(data), self.width)
        return all(int.from_bytes(data[at : at + self.width]) < self.p for at in starts)

    def decompress(self, kept, sign):
        """The point, and whether the sign asks for an odd zero."""
        if self.edwards:
            denominator = self.d * kept * kept - self.a
            require(denominator != 0, "off-curve")
            square = (kept * kept - 1) / denominator
        else:
            square = self.cubic.right_side(kept)
        root = square_root(square.re, self.p)
        require(root is not None, "off-curve")
        found = self.number(root if root % 2 == sign else -root)
        point = (found, kept) if self.edwards else (kept, found)
        return point, sign == 1 and root == 0

    def rfc_8032_point(self, data, non_canonical):
        require(len(data) == self.rfc_8032_size, "malformed")
        sign, y = divmod(int.from_bytes(data, "little"), 2 ** (8 * len(data) - 1))
        require(y < 2 ** self.p.bit_length(), "malformed")
        self.flag(non_canonical, y >= self.p)
        point, negative_zero = self.decompress(self.number(y), sign)
        self.flag(non_canonical, negative_zero)
        return point

    def coordinates_of(self, data):
        """The bytes of an encoding's one or two coordinates."""
        if len(data) == 2 * self.size:
            self.flag("bare-coordinates")
            return data
        if len(data) == 1 + self.size:
            require(data[0] in (2, 3) and self.degree == 1, "malformed")
            self.flag("compressed")
            return data[1:]
        require(len(data) == 1 + 2 * self.size, "malformed")
        if data[0] != 4:
            has_hybrid_form = self.degree == 1 and not self.edwards
            require(has_hybrid_form and data[0] == 6 + data[-1] % 2, "malformed")
            self.flag("hybrid")
        return data[1:]

    def point(self, data, unreduced="non-canonical"):
        """`unreduced` is the flag for a coordinate of p or more."""
        if self.rfc_8032_size:
            return self.rfc_8032_point(data, "non-canonical")
        if data == b"\0" and not self.edwards:
            return None
        coordinates = self.coordinates_of(data)
        self.flag(unreduced, not self.is_reduced(coordinates))
        if len(coordinates) == self.size:
            point, negative_zero = self.decompress(self.from_bytes(coordinates), data[0] % 2)
            self.flag("negative-zero", negative_zero)
            return point
        if self.origin_is_off_curve and not any(coordinates):
            self.flag("infinity-as-origin")
            return None
        x, y = coordinates[: self.size], coordinates[self.size :]
        point = self.from_bytes(x), self.from_bytes(y)
        require(self.contains(point), "off-curve")
        return point

    def encode(self, point):
        if point is None:
            require(not self.edwards, "no-encoding")
            return b"\0"
        if self.rfc_8032_size:
            x, y = point
            sign_bit = (x.re % 2) << (8 * self.rfc_8032_size - 1)
            return (sign_bit | y.re).to_bytes(self.rfc_8032_size, "little")
        return self.record(point)
