"""Writes a whole formula as one assembly function, with its kernels inlined."""

from collections import Counter
from pathlib import Path
from typing import Any

from . import packed
from .assembler import Function, Limb, Tuning, limbs_at
from .lane_steps import lane_step
from .lanes import Lanes
from .reduction import Reduction, split
from .schedule import FIRST_INPUT, FIRST_RESULT, Operation, reordered, scheduled, trace
from .sums import Formula

# The curves on which a benchmark shows a gain.
FUSED_CURVES = {
    *("curve25519", "edwards25519", "ed-256-mers", "m-256-mers", "w-256-mers"),
    *("secp256r1", "secp256k1", "brainpoolP256r1", "chs-1271", "ted1271gls"),
    *("secp384r1", "secp521r1", "curve448", "bls12-381-g1"),
}
# Above four limbs only these are fused: more would overflow the cache of decoded instructions.
LARGE_STEPS = ("longa_double", "montgomery_step")
LARGEST_LANE_STEPS = ("longa_double", "jacobian_double")  # the same, for eleven limbs in lanes
# Steps that would lengthen the build and seldom run: the affine table serves only above 256 bits.
SELDOM_UP_TO_256_BITS = ("chudnovsky_double_add_affine",)
SELDOM_ABOVE_256_BITS = ("chudnovsky_double_add", "rcb_add")
AS_WRITTEN = ("montgomery_step",)  # faster in the order of their C than in the scheduler's
# Operations by their places in the formula, from timed searches: on Zen 4 for `dual`, on Ice Lake
# for the ladder's `intel`, and on a Xeon of Sapphire Rapids or later for the rest.
SEARCHED_ORDERS = {
    "cp_curve25519_dual_montgomery_step":
        (1, 0, 2, 3, 4, 7, 5, 6, 9, 10, 8, 11, 12, 13, 14, 15, 18, 16, 17, 19),
    "cp_curve25519_intel_montgomery_step":
        (1, 0, 3, 2, 7, 5, 4, 6, 10, 8, 11, 9, 12, 13, 15, 14, 16, 17, 18, 19),
    "cp_edwards25519_intel_extended_double": (1, 3, 0, 2, 5, 4, 6, 7, 8, 10, 9, 11),
    "cp_edwards25519_intel_extended_add": (3, 0, 2, 4, 1, 6, 5, 7, 9, 8, 11, 10, 13, 12),
    "cp_secp256k1_intel_jacobian_double": (1, 0, 2, 3, 4, 6, 7, 8, 9, 5, 11, 10, 12, 13),
    "cp_secp256k1_intel_rcb_add":
        (0, 13, 8, 7, 3, 9, 11, 14, 1, 2, 18, 20, 5, 10, 12, 15, 16,
         19, 23, 21, 4, 6, 17, 22, 28, 25, 24, 27, 31, 26, 30, 32, 29),
    "cp_secp521r1_intel_longa_double": (0, 3, 2, 1, 5, 6, 7, 9, 8, 10, 11, 4, 12, 13),
}  # fmt: skip
MODELS = {"weierstrass": "ab", "edwards": "ad", "montgomery": "AB"}  # in the order of cp_model
LARGE = 2**63 - 1  # curve.h's COEFFICIENT_LARGE
MASK_REGISTERS = {"choose_1": "rcx", "choose_2": "r8"}


class FusedCurve:
    """A curve of the catalogue. A field element is a list of its parts: one, or two in F_p^2."""

    def __init__(self, entry: dict[str, Any], reduction: Reduction, tracer: Path) -> None:
        self.model = list(MODELS).index(entry["model"])
        self.reduction = reduction
        self.degree: int = entry["field"]["degree"]
        self.emitters = reduction.emitters() if self.degree == 1 else reduction.quadratic()
        self.count = reduction.count * self.degree  # limbs in an element
        a, b = (self._parsed(entry[letter]) for letter in MODELS[entry["model"]])
        p = reduction.prime
        a_plus_2 = [a[0] + 2, *a[1:]]
        a24 = [part * pow(4, -1, p) % p for part in a_plus_2]
        b3 = [3 * part % p for part in b]
        self.coefficients = [a, b, b3 if entry["model"] == "weierstrass" else a24]
        traced = trace(tracer, self.model, self.degree, *map(self._small, self.coefficients))
        seldom = SELDOM_UP_TO_256_BITS if self.count <= 4 else SELDOM_ABOVE_256_BITS
        self._programs = {step: program for step, program in traced.items() if step not in seldom}

    def _parsed(self, element: Any) -> list[int]:
        parts = [element] if self.degree == 1 else element
        return [int(part, 16) for part in parts]

    def residue_limbs(self, parts: list[int]) -> list[int]:
        return [limb for part in parts for limb in split(part, self.reduction.count)]

    def _small(self, parts: list[int]) -> int:
        """The coefficient's `small`, as curve.h defines it."""
        value = min(parts[0], parts[0] - self.reduction.prime, key=abs)
        return value if abs(value) < 2**31 and not any(parts[1:]) else LARGE

    def kernels(self, prefix: str) -> list[dict[str, Function]]:
        """For each tuning, its steps by name."""
        programs = self._programs
        steps = [step for step in programs if self.count <= 4 or step in LARGE_STEPS]
        tunings = []
        for tuning in Tuning:
            functions = {}
            for step in steps:
                writer = _StepWriter(self, f"{prefix}_{tuning}_{step}", programs[step], tuning)
                functions[step] = writer.write()
            tunings.append(functions)
        return tunings

    def lane_kernels(self, prefix: str) -> dict[str, Function]:
        """Its steps for eight cases at once, by name."""
        if self.degree == 2:
            return {}
        form = Lanes(self.reduction.prime)
        steps = [step for step in self._programs if form.count < 11 or step in LARGEST_LANE_STEPS]
        return {
            step: lane_step(f"{prefix}_lanes_{step}", self._formula(step), form) for step in steps
        }

    def packed_kernel(self, prefix: str) -> Function | None:
        """Its ladder step for one case across the lanes, if it has one."""
        form = packed.FORMS.get(self.reduction.prime)
        if not form or "montgomery_step" not in self._programs:
            return None
        return packed.packed_step(f"{prefix}_packed_step", self._formula("montgomery_step"), form)

    def _formula(self, step: str) -> Formula:
        coefficients = [residue for [residue] in self.coefficients]
        return Formula(step, scheduled(self._programs[step]), coefficients)


class _StepWriter:
    """Emits one traced step, and keeps track of where each of its values is."""

    def __init__(
        self, curve: FusedCurve, name: str, program: list[Operation], tuning: Tuning
    ) -> None:
        self._curve = curve
        self._f = Function(name, "arguments in rdi, rsi and rdx; masks in rcx and r8")
        self._f.tuning = tuning
        self._program = _ordered(name, program)
        self._reads_left = Counter(value for op in program for value in op.reads)
        # For a result that is an output, the element of an argument that it is to replace.
        self._destinations = {op.a: op.result for op in program if op.kernel == "out"}
        self._stored: dict[int, list[Limb]] = {}
        self._masks: dict[str, Limb] = {}
        # Values with the bound of a product: see Reduction.lazy. A ladder's running points have
        # it, as they are products, or residues as they were loaded.
        self._tight: set[int] = set()
        if name.endswith("montgomery_step"):
            self._tight.update(range(FIRST_INPUT, FIRST_RESULT))

    def write(self) -> Function:
        self._save_arguments()
        in_registers: list[Limb] = []  # the last result, if this operation takes it from there
        for op, following in zip(self._program, [*self._program[1:], None], strict=True):
            if op.kernel == "out":
                self._output(op)
                continue
            limbs = self._compute(op, in_registers or self._place(op.a))
            if op.kernel in ("mul", "sqr", "mul_word"):
                self._tight.add(op.result)
            self._reads_left.subtract(op.reads)
            passed_on = following is not None and _takes_in_registers(following, op.result)
            reads_from_memory = self._reads_left[op.result] - (1 if passed_on else 0)
            if reads_from_memory > 0:
                self._store(op.result, limbs)
            in_registers = limbs if passed_on else []
            self._f.keep_only(*in_registers)
        return self._f

    def _save_arguments(self) -> None:
        """Moves to the stack what arrives in registers that the kernels overwrite."""
        f = self._f
        for kernel, register in MASK_REGISTERS.items():
            if any(op.kernel == kernel for op in self._program):
                [slot] = f.slots(1)
                f.emit("mov", slot, register)
                self._masks[kernel] = slot
        third = 3 * FIRST_INPUT  # it has one element, and its pointer is rdx, which mulx needs
        if self._reads_left[third]:
            self._stored[third] = _move(f, self._place(third), f.slots(self._curve.count))

    def _place(self, value: int) -> list[Limb]:
        """Where in memory the value with this name is."""
        if value in self._stored:
            return self._stored[value]
        if value < FIRST_INPUT:
            constants = [[0], *self._curve.coefficients]
            return self._constant(constants[value])
        argument, element = divmod(value - FIRST_INPUT, FIRST_INPUT)
        pointer = ("rdi", "rsi", "rdx")[argument]
        return limbs_at(f"{pointer}+{8 * self._curve.count * element}", self._curve.count)

    def _constant(self, parts: list[int]) -> list[Limb]:
        """A field element in read-only memory, in the form that the field holds."""
        field = self._curve.reduction
        scale = 2 ** (64 * field.count) if field.montgomery_form else 1
        padded = parts + [0] * (self._curve.degree - len(parts))
        held = [part * scale % field.prime for part in padded]
        return [self._f.constant(limb) for limb in self._curve.residue_limbs(held)]

    def _compute(self, op: Operation, a: list[Limb]) -> list[Limb]:
        """Emits one operation, and returns the registers that hold its result."""
        f, curve = self._f, self._curve
        if op.kernel in self._masks:
            return _choose(f, a, self._place(op.b), self._masks[op.kernel])
        if op.kernel == "mul_word":
            return self._multiply_by_word(a, op.b)
        by_coefficient = op.kernel == "mul" and op.b < FIRST_INPUT
        if by_coefficient and (scale := curve.reduction.scaler(curve.coefficients[op.b - 1])):
            return scale(f, a, [])
        lazy = curve.reduction.lazy(op.kernel, op.a in self._tight, op.b in self._tight)
        emit = lazy or curve.emitters[op.kernel]
        return emit(f, a, self._place(op.b))

    def _multiply_by_word(self, a: list[Limb], word: int) -> list[Limb]:
        emitters = self._curve.emitters
        if "mul_word" not in emitters:
            return emitters["mul"](self._f, a, self._constant([word]))
        self._f.emit("mov", "edx", word)
        return emitters["mul_word"](self._f, a, [])

    def _store(self, value: int, limbs: list[Limb]) -> None:
        """An output goes straight to its argument, unless what is there has yet to be read."""
        destination = self._destinations.get(value)
        if destination is not None and not self._reads_left[destination]:
            self._stored[value] = self._place(destination)
        else:
            self._stored[value] = self._f.slots(self._curve.count)
        self._f.store(limbs, self._stored[value])

    def _output(self, op: Operation) -> None:
        assert op.a >= FIRST_RESULT, "moving an input could overwrite another"
        if op.result in self._tight:
            assert op.a in self._tight, "the next step relies on this argument being tight"
        if self._place(op.a) != self._place(op.result):
            _move(self._f, self._place(op.a), self._place(op.result))


def _ordered(name: str, program: list[Operation]) -> list[Operation]:
    if name in SEARCHED_ORDERS:
        return reordered(program, SEARCHED_ORDERS[name])
    return program if name.endswith(AS_WRITTEN) else scheduled(program)


def _move(f: Function, source: list[Limb], target: list[Limb]) -> list[Limb]:
    limbs = f.owned(source)
    f.store(limbs, target)
    f.release(*limbs)
    return target


def _choose(f: Function, a: list[Limb], b: list[Limb], mask: Limb) -> list[Limb]:
    """b if the mask is set, and otherwise a."""
    limbs = f.owned(a)
    f.emit("cmp", mask, 0)
    for limb, other in zip(limbs, b, strict=True):
        f.emit("cmovne", limb, other)
    return limbs


def _takes_in_registers(op: Operation, name: int) -> bool:
    """Whether the operation can take this value from registers, which it then overwrites."""
    works_in_place = op.kernel in ("add", "sub", "sub_twice", *MASK_REGISTERS)
    return works_in_place and op.a == name and op.b != name
