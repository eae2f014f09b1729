"""The second judge's part for ZCash's form of BLS12-381's points."""

from tests.vectors.textbook_encodings import require, square_root


class Zcash:
    """Methods of `Judge`."""

    def op_decode_zcash(self, p):
        bits = "".join(f"{byte:08b}" for byte in p)
        short_flags, long_flags = ("100", "101", "110"), ("000", "010")
        flags = bits[:3]
        require(flags in {48: short_flags, 96: long_flags}.get(len(p), ()), "malformed")
        if flags[1] == "1":
            require("1" not in bits[3:], "malformed")
            self.flag("zcash-infinity")
            self.also.add(b"\4" + bytes(96))
            return b"\0"
        x, y = int(bits[3:384], 2), int(bits[384:] or "0", 2)
        self.flag("coordinate-out-of-range", max(x, y) >= self.p)
        if len(p) == 48:
            root = square_root((x**3 + 4) % self.p, self.p)
            require(root is not None, "off-curve")
            y = sorted((root, self.p - root))[int(flags[2])]
        point = self.number(x), self.number(y)
        require(self.contains(point), "off-curve")
        if not self.in_subgroup(point):
            self.flag("small-order" if self.has_small_order(point) else "mixed-order")
        require(self.in_subgroup(point), "not-in-subgroup")
        return self.record(point)

    def op_encode_zcash(self, p):
        point = self.raw_point(p)
        if point is None:
            return (0b110 << 381).to_bytes(48)
        x, y = point
        flags = 0b101 if y.re > (-y).re else 0b100
        return (flags << 381 | x.re).to_bytes(48)
