"""What the sentences of cases' comments claim, checked on the textbook model.

Each `@claim` reads the numbers out of a sentence, so a comment that states another value fails.
"""

import re
from fractions import Fraction
from functools import cached_property

from curveproof.engine.curves.primes import small_factors
from tests.textbook import Cubic
from tests.vectors import product_claims

NUMBER = r"([-+*/^() \dnpmx]*[\dnpmx)])"  # such as "2^32 - 1" or "(n + 1)/2"
MONTGOMERY_FORM = r"(?:, in Montgomery form with R = 2\^(\d+))?"
NEAR = 1 << 12  # how far "just over" and "just under" may reach
FEW_BITS = 14
CLAIMS = []


def claim(pattern):
    """The function takes the case's `Values` and the pattern's groups, and says if it is true.

    It gives None where the case's values cannot tell.
    """

    def register(check):
        CLAIMS.append((re.compile(pattern + r"\."), check))
        return check

    return register


class Values:
    """A case's numbers and points, under the names that comments use."""

    def __init__(self, book, op, case):
        self.book, self.op, self.case, self.n, self.p = book, op, case, book.n, book.p
        self.given = {k: bytes.fromhex(v) for k, v in case.inputs.items() if k != "hash"}
        book.flags = set()  # which reading a point adds to

    def evaluate(self, text, **names):
        python = re.sub(r"(\d)([npm])", r"\1*\2", text).replace("^", "**")
        python = re.sub(r"/(\d+)", r"/Fraction(\1)", python)
        return eval(python, {"Fraction": Fraction, "n": self.n, "p": self.p, **names})

    def number(self, name):
        return int.from_bytes(self.given[name], "little" if self.op == "xdh" else "big")

    def point_from(self, data):
        """On the x-line, y is None."""
        if self.op == "xdh":
            return self.book.from_bytes(data[::-1]), None
        if self.op.startswith("ladder") or self.book.params["model"] == "montgomery":
            return self.book.from_bytes(data), None
        return self.book.point(data)

    def multiple(self, k, point):
        return self.book.mul(k % self.n, point)

    def order_of(self, point, cubic=None):
        """As a comment writes it: "4", "4n" or "n"."""
        if point and point[1] is None:  # (x, 1) lies on the curve or its twist, once scaled
            usual = self.book.cubic
            if usual.right_side(point[0]) == 0:
                return "2"
            cubic = Cubic(usual.right_side(point[0]), usual.a2, usual.a4, usual.a6)
            point = point[0], self.book.number(1)
        elif not cubic:
            cubic, point = self.book.cubic, self.book.to_cubic(point)
        if self.book.params.get("family") == "bls12":
            return self.large_order_of(point, cubic)
        for suffix, factor in (("", 1), ("n", self.n)):
            total = step = cubic.mul(factor, point)
            for order in range(1, 200 if factor == 1 else self.book.h + 1):
                if total is None:
                    return "n" if (order, suffix) == (1, "n") else f"{order}{suffix}"
                total = cubic.add(total, step)
        return None

    def large_order_of(self, point, cubic):
        """For a cofactor too large to count up to. The order that the comment states is tested."""
        order = int(re.findall(r"order (\d+)", self.case.comment)[-1])
        suffix = "n" if cubic.mul(order, point) else ""
        small = cubic.mul(self.n, point) if suffix else point
        small_primes, largest, _ = small_factors(order)
        lower = [order // prime for prime in (largest, *dict(small_primes))]
        is_exact = not cubic.mul(order, small) and all(cubic.mul(k, small) for k in lower)
        return f"{order}{suffix}" if is_exact else None

    @cached_property
    def signature(self):
        return divmod(self.number("sig"), 256 ** (len(self.given["sig"]) // 2))

    @cached_property
    def eddsa_s(self):
        return int.from_bytes(self.given["sig"][self.book.rfc_8032_size :], "little")

    @cached_property
    def e(self):
        return self.book.digest_number(self.given["digest"])

    @cached_property
    def scalars(self):
        """The scalar, or the two of a double multiplication."""
        if self.op == "eddsa_verify":
            return [self.eddsa_s]
        if self.op.startswith("ecdsa_verify"):
            r, s = self.signature
            return [top * pow(s, -1, self.n) % self.n for top in (self.e, r)]
        return [self.number(name) for name in ("private", "k", "l") if name in self.given]

    @cached_property
    def ladder_scalar(self):
        """The number that multiplies. BCLN's key exchange makes it of the private key."""
        if self.op == "xdh":
            return self.book.clamp(self.given["private"])
        return 4 * (3 * self.n + self.scalars[0]) if self.op == "ecdh" else self.scalars[0]

    @cached_property
    def a24(self):
        return (self.book.cubic.a2.re - 2) * pow(4, -1, self.p)

    @cached_property
    def point_bytes(self):
        names = ["q"] if "given as q" in self.case.comment else ["public", "p", "x"]
        return next(self.given[name] for name in names if name in self.given)

    @cached_property
    def point(self):
        return self.point_from(self.point_bytes)

    @cached_property
    def pair(self):
        if "q" not in self.given:
            k, l = self.scalars
            return self.multiple(k, self.book.generator), self.multiple(l, self.point)
        q = self.point_from(self.given["q"])
        return self.point, self.book.negate(q) if self.op == "sub" else q

    @cached_property
    def result(self):
        if self.op.startswith("ecdsa_verify"):
            return self.book.mul_double(*self.scalars, self.point)
        return self.point_from(bytes.fromhex(self.case.out))


# Numbers


@claim(rf"The scalar is {NUMBER}")
def scalar_is(v, text):
    return v.scalars["The scalar is l." in v.case.comment] == v.evaluate(text)


@claim(rf"k is {NUMBER}, and l is {NUMBER}")
def both_scalars_are(v, k, l):
    return v.scalars == [v.evaluate(k), v.evaluate(l)]


@claim(r"The scalar (?:is below 2\^(\d+)|has (\d+) bits)")
def scalar_has_length(v, most, exactly):
    length = v.scalars[0].bit_length()
    return length <= int(most) if most else length == int(exactly)


@claim(r"The scalar has (ones|zeros) in bits (\d+) to (\d+)")
def scalar_has_run(v, fill, low, high):
    return {v.scalars[0] >> bit & 1 for bit in range(int(low), int(high) + 1)} == {fill == "ones"}


@claim(r"The scalar is below n by at most 2\^(\d+)")
def scalar_is_near_n(v, bits):
    return 0 < v.n - v.scalars[0] <= 2 ** int(bits)


@claim(r"The scalar has the same lowest (\d+) bits as n")
def scalar_ends_as_n(v, bits):
    return (v.n - v.scalars[0]) % 2 ** int(bits) == 0


@claim(r"The scalar repeats the bits ([01]+) from its low end(, with 2 added .*)?")
def scalar_repeats(v, window, added):
    return (window * 600).endswith(f"{v.scalars[0] - (2 if added else 0):b}")


@claim(rf"The private key is {NUMBER}")
def private_key_is(v, text):
    order = int(v.book.params["twist_rest"], 16) if "twist's" in v.case.comment else v.n
    return v.scalars[0] == v.evaluate(text, m=order)


@claim(r"Clamping changes bit (\d+) of the private key")
def clamping_changes(v, bit):
    return v.scalars[0] ^ v.book.clamp(v.given["private"]) == 2 ** int(bit)


@claim(rf"x is (?:written as )?{NUMBER}")
def x_is(v, text):
    if v.op == "xdh":
        return v.number("public") == v.evaluate(text)
    return int.from_bytes(v.given["x"][: v.book.width]) == v.evaluate(text)


@claim(rf"u is {NUMBER}, with {NUMBER} added")
def u_is(v, text, added):
    return v.number("public") == v.evaluate(text) + v.evaluate(added)


@claim(r"The (message|digest) has (\d+) bytes?(?:, and starts with (\d+) zero bytes?)?")
def has_size(v, what, size, zeros):
    data = v.given.get("msg" if what == "message" else "digest")
    if data is None:  # the operation takes only the message's digest
        return None
    return len(data) == int(size) and data.startswith(bytes(int(zeros or 0)))


@claim(r"Bytes (\d+) to (\d+) of the digest are all (zeros|ones)")
def digest_has_word(v, low, high, fill):
    return set(v.given["digest"][int(low) : int(high) + 1]) == {0xFF if fill == "ones" else 0}


@claim(rf"The number e that the digest gives is {NUMBER}")
def e_is(v, text):
    return v.e == v.evaluate(text)


# Signatures


@claim(rf"(?:r is {NUMBER}, and )?s is {NUMBER}( modulo n)?")
def r_and_s_are(v, r_text, s_text, reduced):
    r, s = v.signature
    stated = v.evaluate(s_text) % v.n if reduced else v.evaluate(s_text)
    return s == stated and (not r_text or r == v.evaluate(r_text))


@claim(rf"R's x is {NUMBER}, and r is {NUMBER}( modulo n)?")
def x_of_r_is(v, x_text, r_text, reduced):
    x, r = v.evaluate(x_text), v.signature[0]
    stated = v.evaluate(r_text, x=x)
    return v.result[0].re == x and r == (stated % v.n if reduced else stated)


@claim(r"r is the one that R gives, with bit (\d+) flipped( and n subtracted)?")
def r_is_off_by_a_bit(v, bit, reduced):
    flipped = (v.result[0].re % v.n) ^ 2 ** int(bit)
    return v.signature[0] == flipped - (v.n if reduced else 0)


@claim(r"R is infinity, and r is .*")
def r_is_infinity(v):
    return v.result is None


@claim(r"u1 and u2 have the same highest (\d+) bits")
def same_top_bits(v, count):
    return len({u >> (v.n.bit_length() - int(count)) for u in v.scalars}) == 1


@claim(rf"S is {NUMBER}(?:, and the equation holds for the neutral key)?")
def eddsa_s_is(v, text):
    return v.eddsa_s == v.evaluate(text)


@claim(rf"{NUMBER} is added to the S of a true signature(?: whose S is below n/(\d+))?")
def added_to_s(v, text, divisor):
    return 0 <= v.eddsa_s - v.evaluate(text) < v.n // int(divisor or 1)


@claim(r"The equation holds (only with|with and without) the cofactor")
def equation_holds(v, how):
    # The flags are held to the textbook model elsewhere.
    flags = v.case.flags
    return "false-signature" not in flags and ("cofactored-only" in flags) == (how == "only with")


# Points


@claim(r"The (point|key|result) is (?:\[(-?\d+|-?1/\d|-?2\^128)\])?G")
def is_multiple_of_g(v, role, text):
    factor = Fraction(v.evaluate(text or "1"))
    log = factor.numerator * pow(factor.denominator, -1, v.n)
    point = v.result if role == "result" else v.point
    if point[1] is None:
        return point[0] == v.book.x_of_multiple(log % v.n, v.book.generator[0])
    return point == v.multiple(log, v.book.generator)


@claim(r"The point has order (\d+n?)")
def has_order(v, order):
    return v.order_of(v.point) == order


@claim(r"x belongs to a point of order (\d\d?) on the twist")
def has_order_on_twist(v, order):
    return v.book.is_on_twist(v.point[0]) and v.order_of(v.point) == order


@claim(r"The (?:point|key) is (?:one|a point) of the subgroup plus one of order (\d+)")
def has_mixed_order(v, order):
    return v.order_of(v.point) == f"{order}n"


@claim(r"The two points differ by one of order (\d+)")
def difference_has_order(v, order):
    p, q = map(v.book.to_cubic, v.pair)
    return v.order_of(v.book.cubic.add(p, (q[0], -q[1])), v.book.cubic) == order


@claim(r"The two points are (equal|opposite)")
def are_related(v, relation):
    p, q = v.pair
    return p == (q if relation == "equal" else v.book.negate(q))


@claim(r"The second point is (-?2) times the first")
def is_twice(v, factor):
    p, q = v.pair
    return q == v.multiple(int(factor), p)


@claim(rf"The two points' ([xy]) differ only in the 32 bits from bit (\d+){MONTGOMERY_FORM}")
def differ_in_a_word(v, axis, low, width):
    first, second = ((point["xy".index(axis)] * 2 ** int(width or 0)).re for point in v.pair)
    return first != second and (first ^ second) & ~(0xFFFFFFFF << int(low)) == 0


@claim(rf"The two sides of the curve's equation differ by 2\^(\d+){MONTGOMERY_FORM}")
def misses_the_curve(v, bit, width):
    book, data = v.book, v.point_bytes[1:]
    x, y = book.from_bytes(data[: book.size]), book.from_bytes(data[book.size :])
    if book.edwards:
        error = book.a * x * x + y * y - book.d * x * x * y * y - 1
    else:
        error = y * y - book.cubic.right_side(x)
    return error * 2 ** int(width or 0) == 2 ** int(bit)


@claim(r"Written big-endian, the (input|result)'s ([xy]) (starts|ends) with (\d) zero bytes?")
def has_zero_bytes(v, role, axis, verb, count):
    point = v.point if role == "input" else v.result
    if point[1] is None and axis == "y":
        return None
    data, zeros = v.book.to_bytes(point["xy".index(axis)]), bytes(int(count))
    return data.startswith(zeros) if verb == "starts" else data.endswith(zeros)


# Patterns of bits


def _has_bits(value, modulus, wanted, phrase):
    """`wanted` gives the value of each bit that the phrase speaks of."""
    wrong = [bit for bit, digit in wanted.items() if value >> bit & 1 != digit]
    if "a few low bits" in phrase:
        wrong = [bit for bit in wrong if bit >= FEW_BITS]
    if "a few high bits" in phrase:
        top = modulus.bit_length() - 2
        wrong = [bit for bit in wrong if not top - FEW_BITS <= bit < top]
    return len(wrong) <= ("as far as the modulus allows" in phrase)


def _has_edge_limbs(value, bits, radix):
    """One limb may have lost a bit, to bring the value below the modulus."""
    size = 2**radix
    edges = (0, 1, size // 2 - 1, size // 2, size - 2, size - 1)
    limbs = [
        (value >> low & size - 1, min(size, 2 ** (bits - low))) for low in range(0, bits, radix)
    ]
    return sum(limb not in {edge % room for edge in edges} for limb, room in limbs) <= 1


def follows(value, modulus, phrase):
    """Whether the value is as the phrase says. None for a phrase that states no exact values."""
    bits = modulus.bit_length()
    landmarks = {
        "0": 0,
        "1": 1,
        "256": 256,
        "the modulus": modulus,
        "half the modulus": modulus / Fraction(2),
    }
    landmarks["a third of the modulus"] = modulus / Fraction(3)
    landmarks |= {f"2^{bit}": 2**bit for bit in range(bits + 64)}
    if found := re.fullmatch(r"is (?:congruent to )?just under (.*)", phrase):
        return 0 < (landmarks[found[1]] - value) % modulus < NEAR
    if found := re.fullmatch(r"is (?:congruent to )?(?:just over (.*)|(.*) or just over)", phrase):
        return (value - landmarks[found[1] or found[2]]) % modulus < NEAR
    if found := re.fullmatch(r"is below (\d+)", phrase):
        return value < int(found[1])
    if found := re.fullmatch(r"has (\d+) bits", phrase):
        return value.bit_length() == int(found[1])
    if found := re.fullmatch(r"has (\d+) bits, with ones in all but the (\d+) low .* word", phrase):
        size, slack = map(int, found.groups())
        return value >> size == 0 and all(value >> i & 1 for i in range(size) if i % 64 >= slack)
    if found := re.fullmatch(r"takes unusually many .* steps to invert, from δ = (1|1/2)", phrase):
        return product_claims.is_slow_to_invert(value, modulus, Fraction(found[1]))
    if found := re.fullmatch(r"has a negative that (.*)", phrase):
        return follows(-value % modulus, modulus, found[1])
    if found := re.fullmatch(r"is (below|within) 2\^(\d+)(?: of the modulus)?, with (.*)", phrase):
        distance = value if found[1] == "below" else modulus - value
        return distance < 2 ** int(found[2]) and follows(value, modulus, f"has {found[3]}")
    if found := re.fullmatch(r"has limbs of (\d+) bits that are .* or nearly full", phrase):
        return _has_edge_limbs(value, bits, int(found[1]))
    if found := re.fullmatch(r"is p - (\d+) or more", phrase):
        return modulus - value <= int(found[1])
    if found := re.match(r"is a multiple of 2\^(\d+)", phrase):
        return value % 2 ** int(found[1]) == 0
    if found := re.match(r"has ones in its (even|odd) limbs of (\d+) bits", phrase):
        parity, radix = found[1] == "odd", int(found[2])
        wanted = {bit: bit // radix % 2 == parity for bit in range(bits)}
    elif found := re.match(r"has (0x\w+) in every limb of (\d+) bits", phrase):
        wanted = {bit: int(found[1], 16) >> bit % int(found[2]) & 1 for bit in range(bits)}
    elif found := re.match(r"has (ones|zeros) in (all|its \w+ half|bits (\d+) to (\d+))", phrase):
        spans = {
            "all": (0, bits),
            "its low half": (0, bits // 2),
            "its high half": (bits // 2, bits),
        }
        spans["its middle half"] = bits // 4, 3 * bits // 4
        span = spans.get(found[2]) or (int(found[3]), int(found[4]) + 1)
        wanted = dict.fromkeys(range(*span), found[1] == "ones")
    else:
        return product_claims.of_one_number(value, modulus, phrase)
    return _has_bits(value, modulus, wanted, phrase)


PATTERN = rf"((?:is|has) .*?){MONTGOMERY_FORM}"


def _parts_follow(v, element, phrase, width):
    scaled = element * 2 ** int(width or 0)
    parts = [scaled.re, scaled.im] if "each part of" in v.case.comment else [scaled.re]
    verdicts = {follows(part, v.p, phrase) for part in parts}
    return None if None in verdicts else all(verdicts)


QUANTITIES = {
    "x": lambda book, x, y: x,
    "y": lambda book, x, y: y,
    "x²": lambda book, x, y: x * x,
    "y²": lambda book, x, y: y * y,
    "x³": lambda book, x, y: x * x * x,
    "y⁴": lambda book, x, y: y * y * y * y,
    "xy": lambda book, x, y: x * y,
    "3x² + a": lambda book, x, y: x * x * 3 + book.cubic.a4,
    "A = x + 1": lambda book, x, y: x + 1,
    "B = x - 1": lambda book, x, y: x - 1,
    "AA = (x + 1)²": lambda book, x, y: (x + 1) * (x + 1),
    "BB = (x - 1)²": lambda book, x, y: (x - 1) * (x - 1),
    "E = 4x": lambda book, x, y: x * 4,
    "X of [2]P": lambda book, x, y: (x * x - 1) * (x * x - 1),
    "Z of [2]P": lambda book, x, y: book.cubic.right_side(x) * 4,
}
PLACES = {
    "the input": lambda v: v.point,
    "the result": lambda v: v.result,
    "its negative": lambda v: v.book.negate(v.point),
    "twice the input": lambda v: v.book.add(v.point, v.point),
    "the sum of the two points": lambda v: v.book.add(*v.pair),
}


@claim(rf"At ({'|'.join(PLACES)}), (?:each part of )?(.*?) {PATTERN}")
def quantity_follows(v, place, quantity, phrase, width):
    if v.op in ("ladder", "xdh") and ("y" in quantity or place == "twice the input"):
        return None  # these operations give no y
    return _parts_follow(v, QUANTITIES[quantity](v.book, *PLACES[place](v)), phrase, width)


@claim(rf"Of the two points, (?:each part of )?the second's ([xy]) (\w+) the first's {PATTERN}")
def operands_follow(v, axis, operator, phrase, width):
    first, second = (point["xy".index(axis)] for point in v.pair)
    values = {"minus": second - first, "plus": second + first, "times": second * first}
    return _parts_follow(v, values[operator], phrase, width)


@claim(rf"(s|1/s|The number e that the digest gives) {PATTERN}")
def scalar_follows(v, subject, phrase, width):
    s = v.signature[1]
    value = {"s": s, "1/s": pow(s, -1, v.n) if s % v.n else 0}.get(subject, v.e)
    return follows(value * 2 ** int(width or 0) % v.n, v.n, phrase)


@claim(rf"(u1|u2|s²|Each of r, e and 1/s) {PATTERN}")
def product_follows(v, subject, phrase, width):
    r, s = v.signature
    values = {"u1": v.scalars[:1], "u2": v.scalars[1:], "s²": [s * s]}
    numbers = values.get(subject) or [r, v.e, pow(s, -1, v.n)]
    found = {follows(number * 2 ** int(width or 0) % v.n, v.n, phrase) for number in numbers}
    return None if None in found else all(found)


@claim(r"(Its root is|Its factors are|Both factors are) (over|under) p/2")
def operands_have_size(v, subject, side):
    if subject == "Both factors are":
        operands = [point["second's y" in v.case.comment] for point in v.pair]
    else:
        operands = v.point if "factors" in subject else [v.point["y²" in v.case.comment]]
    if any(operand is None for operand in operands):  # the operation gives no y
        return None
    return all((2 * operand.re > v.p) == (side == "over") for operand in operands)


@claim(rf"Modulo p, (x|x [-+] 1|2x) is (over|under) p/2, and its square is {NUMBER}")
def ladder_square_is(v, squared, side, square):
    root = v.evaluate(squared.replace("2x", "2*x"), x=v.point[0].re) % v.p
    return (2 * root > v.p) == (side == "over") and (root**2 - v.evaluate(square)) % v.p == 0


@claim(rf"In step (\d) of RFC 7748's ladder, (.+) is {NUMBER} modulo p")
def ladder_product_is(v, step, product, value):
    p, u, k, a24 = v.p, v.point[0].re, v.ladder_scalar, v.a24
    top_bit = k.bit_length() - 1
    x_2, z_2, x_3, z_3, swap = 1, 0, u, 1, 0
    for t in range(top_bit, top_bit - int(step), -1):
        if swap != k >> t & 1:
            x_2, z_2, x_3, z_3 = x_3, z_3, x_2, z_2
        swap = k >> t & 1
        aa, bb = (x_2 + z_2) ** 2, (x_2 - z_2) ** 2
        da, cb = (x_3 - z_3) * (x_2 + z_2), (x_3 + z_3) * (x_2 - z_2)
        x_3, z_3 = (da + cb) ** 2 % p, u * (da - cb) ** 2 % p
        x_2, z_2 = aa * bb % p, (aa - bb) * (aa + a24 * (aa - bb)) % p
    products = {"AA": aa, "BB": bb, "DA": da, "CB": cb, "(DA - CB)²": (da - cb) ** 2}
    products |= {"x_2": x_2, "z_2": z_2, "x_3": x_3, "z_3": z_3}
    return (products[product] - v.evaluate(value)) % p == 0


# Values inside formulas and products


def _formula(text, **names):
    """Such as "4xy²(X - 1)/3", on the textbook's field elements."""
    powers = {"²": "**2", "³": "**3", "⁴": "**4"}
    python = re.sub(r"(?<=[\w)²³⁴])(?=[a-zA-Z(])", "*", text).translate(str.maketrans(powers))
    return eval(python, names)


@claim(rf"In the first steps from the input, (.*?) ((?:is|has|takes) .*?){MONTGOMERY_FORM}")
def first_step_follows(v, formula, phrase, width):
    book, p = v.book, v.p
    x, y = (None if each is None else each.re for each in v.point)
    if y is None and re.search("[yXYHS]", formula):
        return None  # the operation gives no y
    names = {"x": x, "y": y, "a": book.cubic.a4.re, "A": book.cubic.a2.re}
    if book.edwards:
        names |= {"a": book.a.re, "d": book.d.re}
    if "In Jacobian coordinates, [2]P is (X, Y, 2y)." in v.case.comment:
        twice_x, twice_y = book.add(v.point, v.point)
        names |= {"X": twice_x.re * (2 * y) ** 2, "Y": twice_y.re * (2 * y) ** 3}
    if "H is 4xy² - X, and S is 8y⁴ - Y." in v.case.comment:
        names |= {"H": 4 * x * y**2 - names["X"], "S": 8 * y**4 - names["Y"]}
    if "[2]P is (X, Y, Z, T), with Z = (ax² + y²)(ax² + y² - 2)." in v.case.comment:
        z = _formula("(ax² + y²)(ax² + y² - 2)", **names)
        twice_x, twice_y = (each.re for each in book.add(v.point, v.point))
        names |= {"X": twice_x * z, "Y": twice_y * z, "Z": z, "T": twice_x * twice_y * z}
    top, _, bottom = formula.partition("/")
    value = _formula(top, **names) * pow(_formula(bottom or "1", **names), -1, p)
    return follows(value * 2 ** int(width or 0) % p, p, phrase)


@claim(rf"In step 2 of a ladder whose first step only doubles, (.*?) {PATTERN}")
def second_step_follows(v, name, phrase, width):
    u, a24 = v.point[0].re, v.a24
    if not f"{v.ladder_scalar:b}".startswith("11"):
        return False  # the step would double P and not [2]P
    aa, bb = (u + 1) ** 2, (u - 1) ** 2
    x_2, z_2 = aa * bb, (aa - bb) * (aa + a24 * (aa - bb))
    names = {"A": x_2 + z_2, "B": x_2 - z_2, "C": u + 1, "D": u - 1, "u": u}
    formula = name.replace("x_3", "(DA + CB)²").replace("z_3", "u(DA - CB)²")
    return follows(_formula(formula, **names) * 2 ** int(width or 0) % v.p, v.p, phrase)


@claim(rf"The product of (a and b|e and 1/s) ((?:is|has).*?){MONTGOMERY_FORM}")
def unreduced_product_follows(v, names, phrase, width):
    modulus = v.p if v.op == "field_mul" else v.n
    if names == "a and b":
        factors = v.number("a"), v.number("b")
    else:
        factors = v.e, pow(v.signature[1], -1, v.n)
    a, b = (factor * 2 ** int(width or 0) % modulus for factor in factors)
    return product_claims.of_two_numbers(a, b, modulus, phrase)


@claim(r"Each of a and b (has \d+ bits.*)")
def factors_follow(v, phrase):
    return all(follows(v.number(name), v.p, phrase) for name in "ab")


@claim(r"Each of x and x² \+ a takes (\d+) words of 64 bits")
def factors_of_the_equation_are_short(v, words):
    x = v.point[0]
    sizes = {-(-each.re.bit_length() // 64) for each in (x, x * x + v.book.cubic.a4)}
    return sizes == {int(words)} and int(words) == (v.p.bit_length() - 1) // 64


@claim(rf"The operand (has an? .*?){MONTGOMERY_FORM}")
def operand_follows(v, phrase, width):
    return product_claims.of_one_number(v.number("a") * 2 ** int(width or 0) % v.p, v.p, phrase)


@claim(r"In splitting the scalar, its product with (\d+)/n is rounded up to a multiple of 2\^64")
def quotient_is_rounded_up(v, factor):
    quotient = Fraction(v.scalars[0] * int(factor), v.n)
    return quotient < round(quotient) and round(quotient) % 2**64 == 0


def verdicts(book, op, case):
    """For each sentence that some claim covers: the claim's name, and whether it is true."""
    values = Values(book, op, case)
    for sentence in re.split(r"(?<=\.) ", case.comment):
        for pattern, check in CLAIMS:
            found = pattern.fullmatch(sentence)
            if found and (verdict := check(values, *found.groups())) is not None:
                yield check.__name__, verdict
