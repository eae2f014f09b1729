"""The second judge's part for ZCash's form of BLS12-381's points."""

from tests.vectors.textbook_encodings import require


def rank(number):
    return number.im, number.re


class Zcash:
    """Methods of `Judge`."""

    def op_decode_zcash(self, p):
        bits = "".join(f"{byte:08b}" for byte in p)
        short_flags, long_flags = ("100", "101", "110"), ("000", "010")
        flags = bits[:3]
        require(
            flags in {self.size: short_flags, 2 * self.size: long_flags}.get(len(p), ()),
            "malformed",
        )
        if flags[1] == "1":
            require("1" not in bits[3:], "malformed")
            self.flag("zcash-infinity")
            self.also.add(b"\4" + bytes(2 * self.size))
            return b"\0"
        numbers = [int(bits[max(start, 3) : start + 384], 2) for start in range(0, len(bits), 384)]
        require(max(numbers).bit_length() <= 381, "malformed")
        self.flag("coordinate-out-of-range", max(numbers) >= self.p)
        x = self.number(*reversed(numbers[: self.degree]))
        if len(p) == self.size:
            require(self.is_square(self.cubic.right_side(x)), "off-curve")
            root = self.root(self.cubic.right_side(x))
            y = sorted((root, -root), key=rank)[int(flags[2])]
        else:
            y = self.number(*reversed(numbers[self.degree :]))
        point = x, y
        require(self.contains(point), "off-curve")
        if not self.in_subgroup(point):
            self.flag("small-order" if self.has_small_order(point) else "mixed-order")
        require(self.in_subgroup(point), "not-in-subgroup")
        return self.record(point)

    def op_encode_zcash(self, p):
        point = self.raw_point(p)
        shift = 8 * self.size - 3
        if point is None:
            return (0b110 << shift).to_bytes(self.size)
        x, y = point
        flags = 0b101 if rank(y) > rank(-y) else 0b100
        return (flags << shift | x.im << 384 | x.re).to_bytes(self.size)
