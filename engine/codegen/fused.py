"""A whole formula as one function: its kernels inlined, with no calls and no saved registers."""

from collections import Counter
from pathlib import Path
from typing import Any

from .assembler import Function, Limb, Tuning, limbs_at
from .reduction import Reduction, split
from .schedule import FIRST_INPUT, FIRST_RESULT, Operation, reordered, scheduled, trace

# Where a benchmark shows a gain.
FUSED_CURVES = {
    *("curve25519", "edwards25519", "ed-256-mers", "m-256-mers", "w-256-mers"),
    *("secp256r1", "secp256k1", "brainpoolP256r1", "chs-1271", "ted1271gls"),
    *("secp384r1", "secp521r1", "curve448"),
}
# Above four limbs, no more than this fits the processor's cache of decoded instructions.
LARGE_STEPS = ("longa_double", "montgomery_step")
AS_WRITTEN = ("montgomery_step",)  # whose own order beats the scheduler's
# Operations by their places in the formula, from a timed search on Zen 4 and on Ice Lake.
SEARCHED_ORDERS = {
    "cp_curve25519_dual_montgomery_step":
        (1, 0, 2, 3, 4, 7, 5, 6, 9, 10, 8, 11, 12, 13, 14, 15, 18, 16, 17, 19),
    "cp_curve25519_intel_montgomery_step":
        (1, 0, 3, 2, 7, 5, 4, 6, 10, 8, 11, 9, 12, 13, 15, 14, 16, 17, 18, 19),
}  # fmt: skip
MODELS = {"weierstrass": "ab", "edwards": "ad", "montgomery": "AB"}  # in the order of cp_model
LARGE = 2**63 - 1
MASK_REGISTERS = {"choose_1": "rcx", "choose_2": "r8"}


class FusedCurve:
    def __init__(self, entry: dict[str, Any], reduction: Reduction) -> None:
        self.model = list(MODELS).index(entry["model"])
        self._reduction = reduction
        self.degree: int = entry["field"]["degree"]
        self._emitters = reduction.emitters() if self.degree == 1 else reduction.quadratic()
        self._count = reduction.count * self.degree
        a, b = (
            [int(part, 16) for part in ([entry[key]] if self.degree == 1 else entry[key])]
            for key in MODELS[entry["model"]]
        )
        p = reduction.prime
        a24 = [part * pow(4, -1, p) % p for part in (a[0] + 2, *a[1:])]
        self.coefficients = [a, b, a24]

    def residue_limbs(self, parts: list[int]) -> list[int]:
        return [limb for part in parts for limb in split(part, self._reduction.count)]

    def _small(self, parts: list[int]) -> int:
        value = min(parts[0], parts[0] - self._reduction.prime, key=abs)
        return value if abs(value) < 2**31 and not any(parts[1:]) else LARGE

    def kernels(self, tracer: Path, prefix: str) -> list[dict[str, Function]]:
        """The steps of each tuning."""
        programs = trace(tracer, self.model, self.degree, *map(self._small, self.coefficients))
        steps = [step for step in programs if self._count <= 4 or step in LARGE_STEPS]
        return [
            {s: self._function(f"{prefix}_{tuning}_{s}", programs[s], tuning) for s in steps}
            for tuning in Tuning
        ]

    def _constant(self, f: Function, parts: list[int]) -> list[Limb]:
        field = self._reduction
        scale = 1 << 64 * field.count * field.montgomery_form
        padded = [part * scale % field.prime for part in (*parts, 0)[: self.degree]]
        return [f.constant(limb) for limb in self.residue_limbs(padded)]

    def _function(self, name: str, program: list[Operation], tuning: Tuning) -> Function:
        f = Function(name, "arguments in rdi, rsi and rdx; masks in rcx and r8")
        f.tuning = tuning
        program = _ordered(name, program)
        reads = Counter(name for operation in program for name in operation.reads)
        homes = {op.a: op.result for op in program if op.kernel == "out"}
        places: dict[int, list[Limb]] = {}
        masks = {}
        for kernel, register in MASK_REGISTERS.items():
            if any(op.kernel == kernel for op in program):
                f.store([Limb(register)], slot := f.slots(1))
                masks[kernel] = slot[0]

        def place(name: int) -> list[Limb]:
            if name in places:
                return places[name]
            if name < FIRST_INPUT:
                return self._constant(f, [[0], *self.coefficients][name])
            argument, element = divmod(name - FIRST_INPUT, FIRST_INPUT)
            pointer = ("rdi", "rsi", "rdx")[argument]
            return limbs_at(f"{pointer}+{8 * self._count * element}", self._count)

        if reads[third := 3 * FIRST_INPUT]:  # one element, and mulx needs rdx
            places[third] = _move(f, place(third), f.slots(self._count))

        # A ladder's running points are products, or residues as they were loaded.
        tight = set(range(FIRST_INPUT, FIRST_RESULT) if name.endswith("montgomery_step") else ())
        kept: list[Limb] = []  # the last result, if this operation takes it in registers
        for op, following in zip(program, [*program[1:], None], strict=True):
            if op.kernel == "out":
                assert op.a >= FIRST_RESULT, "moving an input could overwrite another"
                assert op.a in tight or op.result not in tight
                if place(op.a) != place(op.result):
                    _move(f, place(op.a), place(op.result))
                continue
            a = kept or place(op.a)
            if op.kernel in masks:
                limbs = _choose(f, a, place(op.b), masks[op.kernel])
            elif op.kernel == "mul_word":
                limbs = self._multiply_by_word(f, a, op.b)
            elif op.kernel == "mul" and (
                by := op.b < FIRST_INPUT and self._reduction.scaler(self.coefficients[op.b - 1])
            ):
                limbs = by(f, a, [])
            else:
                lazy = self._reduction.lazy(op.kernel, op.a in tight, op.b in tight)
                limbs = (lazy or self._emitters[op.kernel])(f, a, place(op.b))
            if op.kernel in ("mul", "sqr", "mul_word"):
                tight.add(op.result)
            reads.subtract(op.reads)
            passed_on = following is not None and _takes_in_registers(following, op.result)
            if reads[op.result] > passed_on:
                # Straight to the argument, unless what is there now has yet to be read.
                home = homes.get(op.result)
                free = home is not None and not reads[home]
                places[op.result] = place(home) if home and free else f.slots(self._count)
                f.store(limbs, places[op.result])
            f.keep_only(*(kept := limbs if passed_on else []))
        return f

    def _multiply_by_word(self, f: Function, a: list[Limb], word: int) -> list[Limb]:
        if "mul_word" not in self._emitters:
            return self._emitters["mul"](f, a, self._constant(f, [word]))
        f.emit("mov", "edx", word)
        return self._emitters["mul_word"](f, a, [])


def _ordered(name: str, program: list[Operation]) -> list[Operation]:
    if name in SEARCHED_ORDERS:
        return reordered(program, SEARCHED_ORDERS[name])
    return program if name.endswith(AS_WRITTEN) else scheduled(program)


def _move(f: Function, source: list[Limb], target: list[Limb]) -> list[Limb]:
    f.store(limbs := f.owned(source), target)
    f.release(*limbs)
    return target


def _choose(f: Function, a: list[Limb], b: list[Limb], mask: Limb) -> list[Limb]:
    limbs = f.owned(a)
    f.emit("cmp", mask, 0)
    for limb, other in zip(limbs, b, strict=True):
        f.emit("cmovne", limb, other)
    return limbs


def _takes_in_registers(op: Operation, name: int) -> bool:
    return op.kernel in ("add", "sub", "sub_twice", *MASK_REGISTERS) and op.a == name != op.b
