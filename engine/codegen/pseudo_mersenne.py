"""Primes 2^k - c (BCLN section 2). Values stay anywhere below R = 2^(64 limbs)."""

from . import products
from .assembler import Function, Limb
from .reduction import Emitter, Reduction


class PseudoMersenne(Reduction):
    family = "pseudo-Mersenne"
    montgomery_form = False

    @property
    def fold(self) -> int:
        """What a carry out of the top limb is worth: R mod p."""
        return pow(2, 64 * self.count, self.prime)

    @property
    def _spare_bits(self) -> int:
        """The top limb's bits above p. They count only if the fold is small enough to use them."""
        if self.fold >= 2**30:
            return 0
        return 64 * self.count - self.prime.bit_length()

    @property
    def products_below_2p(self) -> bool:
        return self.prime.bit_length() == 64 * self.count or self._spare_bits == 1

    def suits(self) -> bool:
        return self.fold < 2**62

    def reduce(self, f: Function, product: list[Limb]) -> list[Limb]:
        lower, upper = product[: self.count], product[self.count :]
        if self._spare_bits == 1:
            return self._reduce_from_top(f, lower, upper)
        *limbs, top = self.add_folded(f, lower, upper)
        self._fold_top(f, limbs, top, self.fold)
        return limbs

    def _reduce_from_top(self, f: Function, lower: list[Limb], upper: list[Limb]) -> list[Limb]:
        """Folds the product's top limb first, so that one pass over the rest is enough.

        The result is tight: its top limb is at most 2^63 + fold.
        """
        lower[-1:] = f.owned(lower[-1:])
        top = upper[-1]
        low = f.take(lower[:-1])
        f.emit("mov", "edx", self.fold)
        f.emit("mulx", top, low, top)
        f.chain("add", "adc", [lower[-1], top], [low])
        f.release(low)
        self._fold_from_bit_k(f, lower[-1], top)
        return self.add_folded(f, lower, upper[:-1], top)

    def _fold_from_bit_k(self, f: Function, limb: Limb, top: Limb) -> None:
        """Clears the top bit of `limb`, and sets `top` to what that bit and `top` are modulo p."""
        f.emit("btr", limb, 63)
        f.emit("adc", top, top)
        f.emit("imul", top, top, self.fold // 2)

    def add_folded(
        self, f: Function, lower: list[Limb], upper: list[Limb], carried: Limb | None = None
    ) -> list[Limb]:
        """lower + fold upper + carried, in one limb more than `upper` has."""
        waiting = lower[::-1]
        f.emit("mov", "rdx", self.fold)
        zero = f.take(waiting)
        f.emit("xor", zero, zero)
        result = []
        for low, high in zip(lower, upper, strict=False):
            limb = f.take(waiting)
            above = high if high.in_register else f.take(waiting)
            f.emit("mulx", above, limb, high)
            f.emit("adcx", limb, low)
            if carried:
                f.emit("adox", limb, carried)
                f.release(carried)
            f.release(waiting.pop())
            result.append(limb)
            carried = above
        f.emit("adox", above, zero)
        f.emit("adcx", above, waiting[0] if waiting else zero)
        f.release(zero, *waiting)
        return [*result, above]

    def _fold_top(self, f: Function, limbs: list[Limb], top: Limb, bound: int) -> None:
        """limbs += top * fold, for top <= bound and rdx = fold."""
        if self._spare_bits == 1:
            self._fold_from_bit_k(f, limbs[-1], top)  # so the sum is tight, and cannot wrap
            f.chain("add", "adc", limbs, [top])
            f.release(top)
            return
        # If this sum wraps, what is left is below bound * fold, so the next fold stops early.
        if (bound + 1) * self.fold < 2**64:
            f.emit("imul", top, "rdx")
            addend = [top]
        else:
            addend = [f.take(), top]
            f.emit("mulx", top, addend[0], top)
        f.chain("add", "adc", limbs, addend)
        self._fold_carry(f, "add", "adc", limbs[: len(addend)], top)
        f.release(*addend)

    def _fold_carry(
        self, f: Function, first: str, rest: str, limbs: list[Limb], mask: Limb
    ) -> None:
        """Adds the fold to `limbs`, or subtracts it, if the carry flag is set."""
        f.emit("sbb", mask, mask)
        f.emit("and", mask, self.fold if self.fold < 2**31 else f.constant(self.fold))
        f.chain(first, rest, limbs, [mask])

    def _fold_twice(self, f: Function, first: str, rest: str, limbs: list[Limb]) -> None:
        # After a second wrap the value is within `fold` of 0 or R, so one limb takes the last fold.
        mask = f.take()
        self._fold_carry(f, first, rest, limbs, mask)
        self._fold_carry(f, first, rest, limbs[:1], mask)
        f.release(mask)

    def after_add(self, f: Function, total: list[Limb]) -> None:
        self._fold_twice(f, "add", "adc", total)

    def after_sub(self, f: Function, difference: list[Limb]) -> None:
        self._fold_twice(f, "sub", "sbb", difference)

    def lazy(self, kernel: str, a_is_tight: bool, b_is_tight: bool) -> Emitter | None:
        """One fold is enough for a + b if both are tight, and for a - b if b is."""

        def fold_once(f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
            chain = ("add", "adc") if kernel == "add" else ("sub", "sbb")
            limbs = f.owned(a)
            f.chain(*chain, limbs, b)
            self._fold_carry(f, *chain, limbs, f.take())
            return limbs

        suits = b_is_tight and (kernel == "sub" or (kernel == "add" and a_is_tight))
        return fold_once if suits and self._spare_bits == 1 else None

    def _multiply_by_word(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        """The word is in rdx."""
        *limbs, top = products.first_row(f, a)
        f.emit("mov", "rdx", self.fold)
        self._fold_top(f, limbs, top, 2**31)
        return limbs

    def emitters(self) -> dict[str, Emitter]:
        return {**super().emitters(), "mul_word": self._multiply_by_word}
