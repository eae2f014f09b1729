"""Writes one case's ladder step for X25519 or X448, with four of its products side by side.

The state is a vector for each limb: that limb of p.x, p.z, q.x and q.z. The radix leaves IFMA a
spare bit, so all the limbs of a factor can be carried at once. Products are not carried at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

from .assembler import Function
from .lanes import MASK, RADIX
from .registers import assemble
from .sums import Choice, Constant, Formula, Place, Product, Sum, Term, alone
from .vectors import Vector, VectorCode

LANES = 4
STATE = (Place(0, 0), Place(0, 1), Place(1, 0), Place(1, 1))  # by lane
STATE_BOUND = 2**60  # of each limb, before and after
DIFFERENCE = Place(2, 0)  # one word for each limb, fully carried

Number = tuple[Vector, ...]


class Form(NamedTuple):
    """How an element is held. formulas/packed_ladder.h has the same limbs and radix."""

    limbs: int
    radix: int
    fold: dict[int, int]  # what a carry out of the top limb adds to each limb, modulo p
    column_order: tuple[int, ...]  # those with the most work after them come first

    @property
    def multiple_of_p(self) -> list[int]:
        """Its limbs, which are all nearly full."""
        limbs = [2**self.radix, *[2**self.radix - 1] * (self.limbs - 1)]
        return [limb - self.fold.get(index, 0) for index, limb in enumerate(limbs)]


FORMS = {
    2**255 - 19: Form(5, 51, {0: 19}, (5, 6, 4, 7, 8, 9, 3, 2, 1, 0)),
    2**448 - 2**224 - 1: Form(10, 45, {0: 4, 5: 2}, tuple(reversed(range(20)))),
}


class _Pick(NamedTuple):
    """One lane of a number, to add or to take off. The step's mask chooses between two lanes."""

    number: Number
    sign: int
    if_clear: int
    if_set: int


def _factors(product: Product) -> tuple[Sum, Sum]:
    if isinstance(product.right, int):
        return product.left, alone(Constant(product.right))
    return product.left, product.right


def _layers(formula: Formula) -> Iterator[list[Product]]:
    """The products by depth, each in its lane. One that is an output has that output's lane."""
    waiting = list(formula.products)
    while waiting:
        ready = [p for p in waiting if not any(t in waiting for f in _factors(p) for t in f)]
        assert len(ready) <= LANES
        waiting = [product for product in waiting if product not in ready]
        outputs = [next(iter(formula.outputs[place])) for place in STATE]
        others = iter([product for product in ready if product not in outputs])
        # A lane with nothing to do repeats another's product.
        yield [
            output if isinstance(output, Product) and output in ready else next(others, ready[0])
            for output in outputs
        ]


class _PackedWriter:
    def __init__(self, function: Function, form: Form) -> None:
        self._code = VectorCode(function, LANES)
        self._form = form
        state = tuple(Vector(0, STATE_BOUND - 1, self._state_limb(i)) for i in range(form.limbs))
        words = (f"qword ptr [rdx+{8 * i}]{{1to{LANES}}}" for i in range(form.limbs))
        difference = tuple(Vector(0, 2**form.radix - 1, word) for word in words)
        # Each value's number, and its lanes there.
        self._found: dict[Term, tuple[Number, list[int]]] = {
            place: (state, [lane]) for lane, place in enumerate(STATE)
        }
        self._found[DIFFERENCE] = (difference, list(range(LANES)))

    @staticmethod
    def _state_limb(index: int) -> str:
        return f"[rdi+{8 * LANES * index}]"

    def write(self, formula: Formula) -> None:
        for layer in _layers(formula):
            sides = zip(*map(_factors, layer), strict=True)
            number = self._multiply(*(self._carried(self._gather(side)) for side in sides))
            for lane, product in enumerate(layer):
                self._found.setdefault(product, (number, []))[1].append(lane)
        for index, limb in enumerate(self._gather([formula.outputs[place] for place in STATE])):
            assert limb.high < STATE_BOUND
            self._code.store(self._state_limb(index), limb)
        assemble(self._code)
        self._code.function.emit("vzeroupper")  # the caller may use SSE

    def _picks(self, terms: Sum, lane: int) -> list[_Pick]:
        """The terms other than constants, for a sum that is wanted in this lane."""
        picks = []
        for term, weight in terms.items():
            assert abs(weight) == 1
            if isinstance(term, Choice):
                both = self._picks(term.if_clear, lane), self._picks(term.if_set, lane)
                for a, b in zip(*both, strict=True):
                    assert weight == 1 and (a.number, a.sign) == (b.number, b.sign)
                    picks.append(a._replace(if_set=b.if_set))
            elif not isinstance(term, Constant):
                number, lanes = self._found[term]
                nearest = lane if lane in lanes else lanes[0]
                picks.append(_Pick(number, int(weight), nearest, nearest))
        return picks

    def _gather(self, sums: Sequence[Sum]) -> Number:
        """The number whose i-th lane is congruent to the i-th sum. No limb is negative."""
        picks = [self._picks(terms, lane) for lane, terms in enumerate(sums)]
        offsets = list(map(self._offset, sums, picks))
        rows: list[Sequence[_Pick | None]] = []  # each has one number's picks, a lane apiece
        for number in dict.fromkeys(pick.number for lane in picks for pick in lane):
            rows += zip_longest(*([p for p in lane if p.number is number] for lane in picks))
        limbs = []
        for index in range(self._form.limbs):
            # _row gives -1 - x for a pick that is taken off.
            lanes = list(zip(offsets, picks, strict=True))
            start = [offset[index] + sum(p.sign < 0 for p in lane) for offset, lane in lanes]
            parts = [self._code.constants(start)] if any(start) else []
            parts += [self._row(row, index) for row in rows]
            high = max(
                offset[index] + sum(p.number[index].high for p in lane if p.sign > 0)
                for offset, lane in lanes
            )
            limbs.append(self._code.bounded_sum(parts, high))
        return tuple(limbs)

    def _row(self, row: Sequence[_Pick | None], index: int) -> Vector:
        """One limb of each pick in its lane, inverted if it is taken off; zero in other lanes."""
        code = self._code
        limb = next(pick for pick in row if pick).number[index]
        if_clear = [pick.if_clear if pick else lane for lane, pick in enumerate(row)]
        if_set = [pick.if_set if pick else lane for lane, pick in enumerate(row)]
        if not if_clear == if_set == list(range(LANES)):
            limb = code.permute(limb, if_clear, if_set)
        kept = [-1 if pick else 0 for pick in row]
        inverted = [-1 if pick and pick.sign < 0 else 0 for pick in row]
        return limb if all(kept) and not any(inverted) else code.and_xor(limb, kept, inverted)

    def _offset(self, terms: Sum, picks: list[_Pick]) -> list[int]:
        """The sum's constant, plus a multiple of p whose every limb outweighs what is taken off."""
        constant = sum(t.residue * int(w) for t, w in terms.items() if isinstance(t, Constant))
        assert 0 <= constant < 2**self._form.radix
        taken_off = sum(max(limb.high for limb in pick.number) for pick in picks if pick.sign < 0)
        times = -(-taken_off // min(self._form.multiple_of_p))
        lowest, *rest = (times * limb for limb in self._form.multiple_of_p)
        return [lowest + constant, *rest]

    def _carried(self, number: Number) -> Number:
        """A congruent number whose limbs are at most a little above the radix."""
        code, form = self._code, self._form
        *carries, top = (code.shift_right(limb, form.radix) for limb in number)
        kept = [code.low_bits(limb, form.radix) for limb in number]
        for index, factor in form.fold.items():
            assert top.high * factor <= MASK
            kept[index] = code.add_half_product(kept[index], top, code.constant(factor), False)
        limbs = (kept[0], *map(code.add, kept[1:], carries))
        assert all(limb.low >= 0 and limb.high <= MASK for limb in limbs)
        return limbs

    def _half_products(self, a: Number, b: Number, weight: int, upper: bool) -> Vector | None:
        """The sum of the lower or upper halves of all a[i] b[j] with i + j = weight."""
        total = None
        for i in reversed(range(len(a))):
            if 0 <= weight - i < len(b):
                total = self._code.add_half_product(total, a[i], b[weight - i], upper)
        return total

    def _column(self, a: Number, b: Number, index: int) -> Vector:
        upper = self._half_products(a, b, index - 1, upper=True)
        column = self._half_products(a, b, index, upper=False)
        if upper:  # it is worth 2^52, which is more than one unit of this column
            column = self._code.add(column, self._code.shift_left(upper, RADIX - self._form.radix))
        assert column
        return column

    def _times(self, a: Vector, factor: int) -> Vector:
        """By shifts, since a column is too long for IFMA."""
        if factor == 1:
            return a
        top_bit = factor.bit_length() - 1
        rest = self._times(a, factor - 2**top_bit) if factor > 2**top_bit else None
        shifted = self._code.shift_left(a, top_bit)
        return self._code.add(shifted, rest) if rest else shifted

    def _multiply(self, a: Number, b: Number) -> Number:
        form = self._form
        columns = {}
        folded: dict[int, list[Vector]] = defaultdict(list)  # by the column that is to take them
        for index in form.column_order:
            columns[index] = self._column(a, b, index)
            if index >= form.limbs:
                column = reduce(self._code.add, folded.pop(index, []), columns[index])
                for place, factor in form.fold.items():
                    folded[index - form.limbs + place].append(self._times(column, factor))
        assert max(folded) < form.limbs, "a column was folded before all its parts were in"
        return tuple(reduce(self._code.add, folded[i], columns[i]) for i in range(form.limbs))


def packed_step(name: str, formula: Formula, form: Form) -> Function:
    function = Function(name, "one case; the state in rdi, the difference in rdx, the mask in rcx")
    _PackedWriter(function, form).write(formula)
    return function
