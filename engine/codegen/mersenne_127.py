"""2^127 - 1 and its F_p^2, as in CHS Appendix A. Values are semi-reduced: in [0, p]."""

from .assembler import Function, Limb
from .reduction import Emitter, Reduction


def _product(f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
    """Two limbs by two. Releases b."""
    product = [f.take(), f.take(), f.take()]
    f.emit("mov", "rdx", b[0])
    f.release(b[0])
    f.emit("mulx", product[1], product[0], a[0])
    low = f.take()
    f.emit("mulx", product[2], low, a[1])
    f.emit("mov", "rdx", b[1])
    f.release(b[1])
    top, high = f.take(), f.take()
    f.emit("mulx", top, high, a[1])
    f.chain("add", "adc", [*product[1:], top], [low, high])
    f.emit("mulx", high, low, a[0])
    f.chain("add", "adc", [*product[1:], top], [low, high])
    f.release(low, high)
    return [*product, top]


def _combine(f: Function, name: str, a: list[Limb], b: list[Limb]) -> list[Limb]:
    """a + b or a - b in new registers, not reduced."""
    limbs = f.owned(a)
    f.chain(name, "adc" if name == "add" else "sbb", limbs, b)
    return limbs


class Mersenne127(Reduction):
    family = "semi-reduced Mersenne"
    montgomery_form = False

    def suits(self) -> bool:
        return bool(self.prime == 2**127 - 1)

    def after_add(self, f: Function, total: list[Limb]) -> None:
        """Algorithm 1."""
        f.emit("btr", total[1], 63)
        f.chain("adc", "adc", total, [])

    def after_sub(self, f: Function, difference: list[Limb]) -> None:
        """Algorithm 2."""
        f.emit("btr", difference[1], 63)
        f.chain("sbb", "sbb", difference, [])

    def reduce(self, f: Function, product: list[Limb], lazy: str = "") -> list[Limb]:
        """Algorithm 3 reduces one product.

        With `lazy` as "add" it is Algorithm 4, for a sum of two products. With "sub" it is
        Algorithm 5, for their difference.
        """
        low, high = product[:2], product[2:]
        f.emit("btr", low[1], 63)
        f.chain("adc", "adc", high, high)
        if lazy == "add":
            self.after_add(f, high)
        elif lazy == "sub":
            self.after_sub(f, high)
        f.chain("add", "adc", low, high)
        f.release(*high)
        self.after_add(f, low)
        return low

    def quadratic(self) -> dict[str, Emitter]:
        def by_parts(emit: Emitter) -> Emitter:
            return lambda f, a, b: emit(f, a[:2], b[:2]) + emit(f, a[2:], b[2:])

        linear = {name: by_parts(emit) for name, emit in self.emitters().items()}
        return {**linear, "mul": self._multiply, "sqr": self._square}

    def scaler(self, constant: list[int]) -> Emitter | None:
        """LG's coefficient -(2 + i) needs no product: it gives (a1 - 2 a0) - (a0 + 2 a1) i."""

        def scale(f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
            negated = self._sub(f, [f.copy(0), f.copy(0)], a[:2])
            return self._sub_twice(f, a[2:], a[:2]) + self._sub_twice(f, negated, a[2:])

        return scale if constant == [self.prime - 2, self.prime - 1] else None

    def _add(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        """Keeps the operands' pointers, which the other part of an F_p^2 element still needs."""
        total = _combine(f, "add", a, b)
        self.after_add(f, total)
        return total

    def _multiply(self, f: Function, left: list[Limb], right: list[Limb]) -> list[Limb]:
        """A.7: Karatsuba's three products, and two reductions."""
        a0, a1, b0, b1 = left[:2], left[2:], right[:2], right[2:]
        a = _combine(f, "add", a0, a1)
        imaginary = _product(f, a, _combine(f, "add", b0, b1))
        f.release(*a)
        second = _product(f, a1, b1)
        f.chain("sub", "sbb", imaginary, second)
        set_aside = f.slots(4)
        f.store(second, set_aside)
        f.release(*second)
        real = _product(f, a0, b0)
        f.chain("sub", "sbb", imaginary, real)
        f.chain("sub", "sbb", real, set_aside)
        return self.reduce(f, real, lazy="sub") + self.reduce(f, imaginary, lazy="add")

    def _square(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        """A.8: (a0 + a1)(a0 - a1) and 2 a0 a1. The sums need no reduction: see Algorithm 4."""
        a0, a1 = a[:2], a[2:]
        total, difference = _combine(f, "add", a0, a1), _combine(f, "sub", a0, a1)
        self.after_sub(f, difference)
        product = _product(f, total, difference)
        f.release(*total)
        real = self.reduce(f, product, lazy="add")
        twice_a0 = _combine(f, "add", a0, a0)
        imaginary = self.reduce(f, _product(f, a1, twice_a0), lazy="add")
        return real + imaginary
