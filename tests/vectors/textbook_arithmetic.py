"""The second judge's part for bare field and scalar arithmetic, and for sums of products."""

from itertools import product

from tests.textbook import Number
from tests.vectors.textbook_encodings import require, square_root


def power(base, exponent):
    total = Number(base.p, 1)
    for bit in bin(exponent)[2:]:
        total = total * total * (base if bit == "1" else 1)
    return total


def root_in_extension(x):
    """By Algorithm 9 of Adj and Rodríguez-Henríquez, which the engine does not use."""
    alpha = power(x, (x.p - 1) // 2)
    factor = Number(x.p, 0, 1) if alpha == -1 else power(alpha + 1, (x.p - 1) // 2)
    return factor * power(x, (x.p + 1) // 4)


class Arithmetic:
    """Methods of `Judge`."""

    def root(self, square):
        if self.degree == 2:
            return root_in_extension(square)
        return self.number(square_root(square.re, self.p))

    def residues(self, modulus, degree, data):
        """Its value; then, if a spare top bit is set, its value without that."""
        width = (modulus.bit_length() + 7) // 8
        require(len(data) == degree * width, "malformed")
        parts = [int.from_bytes(data[at : at + width]) for at in range(0, len(data), width)]
        self.flag("unreduced-operand", max(parts) >= modulus)
        top_bit = 2 ** (8 * width - 1)
        if degree == 1 and modulus < top_bit <= parts[0]:
            return [Number(modulus, parts[0]), Number(modulus, parts[0] - top_bit)]
        return [Number(modulus, *parts)]

    def in_field(self, function, *operands):
        readings = product(*(self.residues(self.p, self.degree, data) for data in operands))
        out, *others = (self.to_bytes(function(*values)) for values in readings)
        self.also.update(others)
        return out

    def in_scalars(self, function, *operands):
        readings = product(*(self.residues(self.n, 1, data) for data in operands))
        out, *others = (function(*values).re.to_bytes(self.scalar_size) for values in readings)
        self.also.update(others)
        return out

    def inverted(self, compute, a):
        out = compute(lambda x: x if x == 0 else Number(x.p, 1) / x, a)
        self.flag("inverse-of-zero", not any(out))
        return out

    def op_field_add(self, a, b):
        return self.in_field(Number.__add__, a, b)

    def op_field_sub(self, a, b):
        return self.in_field(Number.__sub__, a, b)

    def op_field_mul(self, a, b):
        return self.in_field(Number.__mul__, a, b)

    def op_field_square(self, a):
        return self.in_field(lambda x: x * x, a)

    def op_field_invert(self, a):
        return self.inverted(self.in_field, a)

    def op_field_sqrt(self, a):
        x = self.residues(self.p, self.degree, a)[0]
        require(self.is_square(x), "non-square")
        root = self.root(x)
        assert root * root == x
        self.equally_right = {self.to_bytes(root), self.to_bytes(-root)}
        return min(self.equally_right)

    def op_scalar_add(self, a, b):
        return self.in_scalars(Number.__add__, a, b)

    def op_scalar_sub(self, a, b):
        return self.in_scalars(Number.__sub__, a, b)

    def op_scalar_mul(self, a, b):
        return self.in_scalars(Number.__mul__, a, b)

    def op_scalar_invert(self, a):
        return self.inverted(self.in_scalars, a)

    def op_scalar_reduce(self, a):
        require(len(a) == 2 * self.scalar_size, "malformed")
        return (int.from_bytes(a) % self.n).to_bytes(self.scalar_size)

    def op_msm(self, scalars, points):
        width, size = self.scalar_size, self.rfc_8032_size or 1 + 2 * self.size
        size = self.width if self.is_quotient else size
        count = len(scalars) // width
        require((len(scalars), len(points)) == (count * width, count * size), "malformed")
        self.flag("empty-sum", count == 0)
        terms = []
        for index in range(count):
            k = self.scalar(scalars[index * width :][:width])
            data = points[index * size :][:size]
            with self.one_input():
                point = self.raw_point(data if any(data) or self.edwards else b"\0")
                terms.append((k, self.to_cubic(point)))
        self.inputs_read()
        # All the terms share one run of doublings.
        total = None
        for bit in reversed(range(8 * width)):
            total = self.cubic.add(total, total)
            for k, point in terms:
                if k >> bit & 1:
                    total = self.cubic.add(total, point)
        return self.raw_result(self.from_cubic(total))
