"""What every reduction family provides, and the kernels that follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from . import products
from .assembler import Function, Limb, Tuning, limbs_at

# Leaves a result in registers, given the operands a and b. A kernel of one operand ignores b.
Emitter = Callable[[Function, list[Limb], list[Limb]], list[Limb]]

FORMULAS = {
    "mul": "a b",
    "sqr": "a^2",
    "add": "a + b",
    "sub": "a - b",
    "mul_word": "a b for one word b < 2^31",
    "half": "a / 2",
    "triple_half": "3 a / 2",
    "sub_twice": "a - 2 b",
}


def split(value: int, count: int) -> list[int]:
    """The lowest `count` limbs of a number."""
    return [(value >> (64 * index)) % 2**64 for index in range(count)]


def limbs_for(value: int) -> int:
    """How many limbs a number needs."""
    return (value.bit_length() + 63) // 64


class Reduction(ABC):
    """Arithmetic modulo one prime. Results may alias operands, and keep the operands' bound."""

    family: str
    montgomery_form: bool
    # The kernels that gain so much from Intel's tuning that they have a second copy.
    tuned_for_intel: tuple[str, ...] = ()

    def __init__(self, prime: int) -> None:
        self.prime = prime
        self.count = limbs_for(prime)

    @property
    def products_below_2p(self) -> bool:
        """Whether a product by 1 is below 2p, so that one subtraction gives the least residue."""
        return True

    @abstractmethod
    def suits(self) -> bool:
        """Whether the prime has the shape that this reduction needs."""

    @abstractmethod
    def reduce(self, f: Function, product: list[Limb]) -> list[Limb]:
        """Brings a product of twice the limbs back within the bound."""

    @abstractmethod
    def after_add(self, f: Function, total: list[Limb]) -> None:
        """Brings `total`, with the carry flag as its top bit, back within the bound."""

    @abstractmethod
    def after_sub(self, f: Function, difference: list[Limb]) -> None:
        """Brings `difference`, negative if the carry flag is set, back within the bound."""

    def product(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        return self.reduce(f, products.unreduced(f, a, b))

    def emitters(self) -> dict[str, Emitter]:
        """The emitter of each kernel, by its name in `field_kernels`.

        The last three are LG's merged operations (section 4.3): runs of additions that stay in
        registers, with no branch and one store.
        """
        return {
            "mul": self.product,
            "sqr": lambda f, a, _: self.product(f, a, a),
            "add": self._add,
            "sub": self._sub,
            "half": self._half,
            "triple_half": lambda f, a, _: self._add(f, self._half(f, a, a), a),
            "sub_twice": self._sub_twice,
        }

    def quadratic(self) -> dict[str, Emitter]:
        """The same for F_p^2, where assembly is faster than field/quadratic.c."""
        return {}

    def lazy(self, kernel: str, a_is_tight: bool, b_is_tight: bool) -> Emitter | None:
        """A shorter kernel for these operands, if there is one.

        A value is tight if it is a product or a least residue, and so well below the usual bound.
        """
        return None

    def scaler(self, constant: list[int]) -> Emitter | None:
        """A way to multiply by this element of F_p^2, if there is one that beats a product."""
        return None

    def _add(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        total = f.owned(a)
        f.chain("add", "adc", total, b)
        f.operands_read()
        self.after_add(f, total)
        return total

    def _sub(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        difference = f.owned(a)
        f.chain("sub", "sbb", difference, b)
        self.after_sub(f, difference)
        return difference

    def _sub_twice(self, f: Function, a: list[Limb], b: list[Limb]) -> list[Limb]:
        return self._sub(f, self._sub(f, a, b), b)

    def _half(self, f: Function, a: list[Limb], _: list[Limb]) -> list[Limb]:
        """(a + p if a is odd) / 2. mulx by the low bit masks p without touching the carry flag."""
        limbs, addend, top = f.owned(a), f.take(), f.take()
        f.emit("mov", "rdx", limbs[0])
        f.emit("and", "edx", 1)
        for limb, word in zip(limbs, split(self.prime, self.count), strict=True):
            f.emit("mulx", top, addend, f.constant(word))
            f.emit("adc", limb, addend)
        f.emit("adc", top, 0)
        for limb, above in zip(limbs, [*limbs[1:], top], strict=True):
            f.emit("shrd", limb, above, 1)
        f.release(addend, top)
        return limbs

    def kernels(self, prefix: str, degree: int) -> dict[str, Function]:
        """The members of `field_kernels`, as functions of their own."""
        emitters = self.emitters() if degree == 1 else self.quadratic()
        if degree == 2:
            prefix += "_quadratic"
        return {name: self._kernel(prefix, name, degree, Tuning.PLAIN) for name in emitters}

    def intel_kernels(self, prefix: str) -> dict[str, Function]:
        names = self.tuned_for_intel
        return {name: self._kernel(f"{prefix}_intel", name, 1, Tuning.INTEL) for name in names}

    def _kernel(self, prefix: str, name: str, degree: int, tuning: Tuning) -> Function:
        field = f"mod {self.prime:#x}, {self.family}, degree {degree}"
        summary = f"r = {FORMULAS[name]} {field}; r in rdi, a in rsi, b in rdx"
        f = Function(f"{prefix}_{name}", summary)
        f.tuning = tuning
        a_pointer, b_pointer = Limb("rsi"), Limb("rdx")
        f.operand_pointers = [a_pointer]
        if name in ("mul", "sub_twice"):  # these use rdx before they have read all of b
            b_pointer = f.copy("rdx")
            f.operand_pointers.append(b_pointer)
        a = limbs_at(a_pointer, degree * self.count)
        b = limbs_at(b_pointer, degree * self.count)
        emitters = self.emitters() if degree == 1 else self.quadratic()
        f.store(emitters[name](f, a, b))
        return f
