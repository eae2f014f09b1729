"""Primes R - c for a c of up to half the limbs, as P-384 and Goldilocks. Values stay below R."""

from . import products
from .assembler import Function, Limb
from .pseudo_mersenne import PseudoMersenne
from .reduction import limbs_for, split


class Solinas(PseudoMersenne):
    family = "Solinas"

    def suits(self) -> bool:
        whole = self.prime.bit_length() == 64 * self.count
        return whole and self.count > 4 and self.fold.bit_length() <= 32 * self.count + 1

    def reduce(self, f: Function, product: list[Limb]) -> list[Limb]:
        return self._fold_upper(f, product, 2 ** (64 * self.count) - 1)

    def _fold_upper(self, f: Function, limbs: list[Limb], bound: int) -> list[Limb]:
        """Reduces a number whose limbs above the first `count` are at most `bound`.

        It adds the fold times those limbs to the lower ones, and repeats until the sum fits.
        """
        lower, upper = limbs[: self.count], limbs[self.count :]
        bound *= self.fold
        total = self._times_fold(f, upper, lower[::-1], limbs_for(bound))
        radix = 2 ** (64 * self.count)
        last = bound + self.fold < radix
        size = self.count if last else limbs_for(bound + radix - 1)
        for index in range(len(total)):
            if not total[index].in_register:
                total[index] = f.copy(total[index], lower)
        f.chain("add", "adc", total, lower)
        f.release(*lower[: len(total)])
        for index in range(len(total), size):
            total += f.owned([lower[index]]) if index < len(lower) else [f.copy(0)]
            f.emit("adc", total[-1], 0)
        if not last:
            return self._fold_upper(f, total, (bound + radix - 1) // radix)
        # If this sum wrapped, what is left is below `bound`, so the next fold stops early.
        self._fold_flag(f, "add", "adc", total[: limbs_for(bound + self.fold)])
        return total

    def _times_fold(
        self, f: Function, upper: list[Limb], idle: list[Limb], size: int
    ) -> list[Limb]:
        """upper * fold in `size` limbs, as one row for each word of the fold. Releases `upper`."""
        if len(upper) > 3:
            upper = f.owned(upper)
            slots = f.slots(len(upper))
            f.store(upper, slots)
            f.release(*upper)
            upper = slots
        total: list[Limb] = []
        for index, word in enumerate(split(self.fold, limbs_for(self.fold))):
            if word == 0:
                continue
            spillable = [*idle, *total[:index]]
            if word > 1:
                f.emit("mov", "rdx", word)
            if not total and word == 1:
                total = [f.copy(limb, spillable) for limb in upper]
            elif len(total) <= index:
                total += [f.copy(0, spillable) for _ in range(index - len(total))]
                total += products.first_row(f, upper, spillable)
            else:
                total += [f.copy(0, spillable) for _ in range(index + len(upper) - len(total))]
                if word > 1:
                    total.append(products.add_row(f, total[index:], upper, spillable))
                else:
                    if len(total) < size:
                        total.append(f.copy(0, spillable))
                    f.chain("add", "adc", total[index:], upper)
        f.release(*upper, *total[size:])
        return total[:size]

    def _fold_flag(self, f: Function, first: str, rest: str, limbs: list[Limb]) -> None:
        """Adds the fold to `limbs`, or takes it off, if the carry flag is set."""
        words = split(self.fold, limbs_for(self.fold))
        masked = [f.copy(0) if word else None for word in words]
        for limb, word in zip(masked, words, strict=True):
            if limb:
                f.emit("cmovc", limb, f.constant(word))
        f.chain(first, rest, limbs, [limb or 0 for limb in masked])
        f.release(*filter(None, masked))

    def _fold_twice(self, f: Function, first: str, rest: str, limbs: list[Limb]) -> None:
        self._fold_flag(f, first, rest, limbs)
        self._fold_flag(f, first, rest, limbs[: limbs_for(2 * self.fold)])

    def _multiply_by_word(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        return self._fold_upper(f, products.first_row(f, a), 2**31)


class Goldilocks(Solinas):
    """p = t^2 - t - 1 for t = 2^224, so t^2 = t + 1.

    A product's upper half h = u + v t is therefore worth h + (v + u t) + v t. That is h itself,
    h rotated by half its length, and h with its lower half cleared.
    """

    family = "Goldilocks"

    def suits(self) -> bool:
        return bool(self.prime == 2**448 - 2**224 - 1)

    def reduce(self, f: Function, product: list[Limb]) -> list[Limb]:
        lower = product[: self.count]
        total = f.owned(product[self.count :], lower)
        upper = f.slots(self.count)
        f.store(total, upper)
        f.chain("add", "adc", total, lower)
        f.release(*lower)
        top = f.copy(0)
        f.emit("adc", top, 0)
        # mulx by 2^32 splits a limb in two and lea joins two halves, and neither touches a flag.
        f.emit("mov", "rdx", 2**32)
        middle, carried, high, low = (f.take() for _ in range(4))
        f.emit("mulx", carried, low, upper[3])
        f.emit("mulx", high, middle, carried)
        f.emit("xor", low, low)
        for index, limb in enumerate(total):
            f.emit("mulx", high, low, upper[(index + 4) % self.count])
            f.emit("lea", low, f"[{low}+{carried}]")
            f.emit("adcx", limb, low)
            if index >= 3:
                f.emit("adox", limb, middle if index == 3 else upper[index])
            carried, high = high, carried
        f.emit("mov", low, 0)
        f.emit("adox", top, low)
        f.emit("adcx", top, low)
        f.release(middle, carried, high, low)
        return self._fold_upper(f, [*total, top], 3)
