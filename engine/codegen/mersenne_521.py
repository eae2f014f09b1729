"""2^521 - 1. Values stay below 2^530, which leaves the top limb room for every carry."""

from itertools import pairwise

from . import products
from .assembler import Function, Limb, Tuning
from .pseudo_mersenne import PseudoMersenne

TOP_BITS = 9  # the bits of p in its top limb


def _take_above(f: Function, limb: Limb, bits: int, shift: str, spillable: list[Limb]) -> Limb:
    """Cuts `limb` down to its lowest `bits`, and returns the part above in a new register."""
    above = f.copy(limb, spillable)
    f.emit(shift, above, bits)
    f.emit("and", limb, 2**bits - 1)
    return above


class Mersenne521(PseudoMersenne):
    family = "Mersenne"
    tuned_for_intel = ("mul", "sqr")

    @property
    def products_below_2p(self) -> bool:
        return True

    def suits(self) -> bool:
        return bool(self.prime == 2**521 - 1)

    def reduce(self, f: Function, product: list[Limb]) -> list[Limb]:
        """The product's three pieces of 521 bits add up to less than 2^523: one pass will do."""
        lower, (*upper, zero) = product[: self.count], product[self.count :]
        f.release(zero)
        carried = _take_above(f, lower[-1], TOP_BITS, "shr", lower)
        last = _take_above(f, upper[-1], 2 * TOP_BITS, "shr", lower)
        f.emit("add", carried, last)
        f.release(last)
        return self.add_folded(f, lower, upper, carried)

    def product(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        if f.tuning == Tuning.INTEL:
            return self._product_by_shifts(f, a, b)
        return super().product(f, a, b)

    def _product_by_shifts(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        """A product for Intel's processors, which have few ports for carries. shrd needs none.

        The third piece of 521 bits is estimated first, from the operands' top limbs, and is added
        during the multiplication. That leaves one carry chain, to add the second piece.
        """
        third, in_place = f.slots(2)
        top = f.copy(a[-1])
        f.emit("imul", top, b[-1])
        f.emit("and", top, -(2 ** (2 * TOP_BITS)))
        f.emit("mov", in_place, top)
        f.emit("shr", top, 2 * TOP_BITS)
        f.emit("mov", third, top)
        f.release(top)
        product = products.unreduced(f, a, b, third)
        lower, (*upper, zero) = product[: self.count], product[self.count :]
        f.release(zero)
        upper = [f.copy(lower[-1], lower), *f.owned(upper, lower)]
        f.emit("sub", upper[-1], in_place)  # which leaves less than 2^20
        for limb, above in pairwise(upper):
            f.emit("shrd", limb, above, TOP_BITS)
        f.emit("shr", upper[-1], TOP_BITS)
        f.emit("and", lower[-1], 2**TOP_BITS - 1)
        f.chain("add", "adc", upper, lower)
        f.release(*lower)
        return upper

    def after_add(self, f: Function, total: list[Limb]) -> None:
        above = _take_above(f, total[-1], TOP_BITS, "shr", [])
        f.chain("add", "adc", total, [above])
        f.release(above)

    def after_sub(self, f: Function, difference: list[Limb]) -> None:
        """The part above bit 521 may be negative, so p is added too."""
        above = _take_above(f, difference[-1], TOP_BITS, "sar", [])
        f.emit("or", difference[-1], 2**TOP_BITS)
        f.emit("dec", above)
        sign = f.copy(above)
        f.emit("sar", sign, 63)
        f.chain("add", "adc", difference, [above, *[sign] * self.count])
        f.release(above, sign)

    def _sub_twice(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        difference = f.owned(a)
        f.chain("sub", "sbb", difference, b)
        return self._sub(f, difference, b)

    def _half(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        """The bit that is shifted out is worth 2^520."""
        limbs = f.owned(a)
        low_bit = f.copy(limbs[0])
        f.emit("and", low_bit, 1)
        for limb, above in pairwise(limbs):
            f.emit("shrd", limb, above, 1)
        f.emit("shl", low_bit, TOP_BITS)
        f.emit("add", limbs[-1], low_bit)
        f.emit("shr", limbs[-1], 1)
        f.release(low_bit)
        return limbs

    def _multiply_by_word(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        *limbs, _zero = products.first_row(f, a)
        self.after_add(f, limbs)
        return limbs
