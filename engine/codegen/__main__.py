"""`python -m codegen CATALOGUE TRACER FOLDER` writes kernels.S and kernel_table.c."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import lazy_quadratic
from .assembler import Function
from .fused import FUSED_CURVES, FusedCurve
from .lanes import Lanes
from .mersenne_127 import Mersenne127
from .mersenne_521 import Mersenne521
from .montgomery import Montgomery, MontgomeryFriendly
from .pseudo_mersenne import PseudoMersenne
from .reduction import Reduction, split
from .solinas import Goldilocks, Solinas

# Fastest first.
FAMILIES = (
    Mersenne127,
    Mersenne521,
    PseudoMersenne,
    Goldilocks,
    Solinas,
    MontgomeryFriendly,
    Montgomery,
)


def reduction_for(prime: int) -> Reduction:
    reductions = (family(prime) for family in FAMILIES)
    return next(reduction for reduction in reductions if reduction.suits())


def braces(items: Iterable[object]) -> str:
    """A C initialiser. C11 has no empty one, so that is written as {0}."""
    members = ", ".join(map(str, items)) or "0"
    return "{" + members + "}"


def array(limbs: Iterable[int]) -> str:
    return braces(f"{limb:#x}u" for limb in limbs)


class Output:
    """Collects the assembly, and the C tables that point to it."""

    def __init__(self) -> None:
        self.assembly = [".intel_syntax noprefix"]
        self.table = ['#include "curve.h"']
        self._steps: dict[str, str] = {}  # names, by their code

    def define(self, kernel: Function, c_type: str) -> str:
        """Adds a function and its declaration, and returns its name."""
        self.assembly.append(kernel.text())
        self.table.append(f"{c_type} {kernel.name};")
        return kernel.name

    def field_kernels(self, kernels: dict[str, Function]) -> str:
        return braces(f".{name} = {self.define(f, f'field_{name}')}" for name, f in kernels.items())

    def fused_steps(self, kernels: dict[str, Function]) -> str:
        return braces(f".{name} = {self._step(f)}" for name, f in kernels.items())

    def _step(self, step: Function) -> str:
        """Defines a step, unless another tuning has already defined the same code."""
        code = step.text().replace(step.name, "")
        if code not in self._steps:
            self._steps[code] = self.define(step, "fused_step")
        return self._steps[code]

    def list_of(self, c_type: str, rows: list[str]) -> None:
        self.table += [f"const {c_type} cp_{c_type}s[] = {{", *(f"    {r}," for r in rows), "};"]
        self.table.append(f"const size_t cp_{c_type}_count = {len(rows)};\n")

    def write(self, folder: Path) -> None:
        self.assembly.append('.section .note.GNU-stack,"",@progbits\n')
        (folder / "kernels.S").write_text("\n".join(self.assembly))
        (folder / "kernel_table.c").write_text("\n".join(self.table))


def lane_field(out: Output, prime: int, prefix: str) -> str:
    """Defines a prime's eight-lane kernels, and returns the initialiser of its `lane_field`."""
    lanes = Lanes(prime)
    kernels = lanes.kernels(prefix)
    own = kernels.pop("montgomery_mul", None)
    montgomery_mul = out.define(own, "field_mul") if own else kernels["mul"].name
    arrays = (f".{name} = {array(limbs)}" for name, limbs in lanes.constants().items())
    return braces([out.field_kernels(kernels), montgomery_mul, lanes.count, *arrays])


def quadratic_kernels(reduction: Reduction, prefix: str) -> dict[str, Function]:
    if lazy_quadratic.suits(reduction):
        return lazy_quadratic.kernels(reduction, prefix)
    return reduction.kernels(prefix, 2)


def generated_field(out: Output, prime: int, prefix: str, degrees: set[int]) -> str:
    """Defines a prime's kernels, and returns the initialiser of its `generated_field`.

    `degrees` are those of the curves over it. A prime that is only a group's order has none.
    """
    reduction = reduction_for(prime)
    return braces(
        [
            array(split(prime, reduction.count)),
            int(reduction.montgomery_form),
            int(reduction.products_below_2p),
            out.field_kernels(reduction.kernels(prefix, 1)),
            out.field_kernels(reduction.intel_kernels(prefix)),
            out.field_kernels(quadratic_kernels(reduction, prefix) if 2 in degrees else {}),
            lane_field(out, prime, prefix) if degrees else "{.limbs = 0}",
        ]
    )


def fused_curve(out: Output, entry: dict[str, Any], tracer: Path) -> str:
    """Defines a curve's fused steps, and returns the initialiser of its `fused_curve`."""
    reduction = reduction_for(int(entry["field"]["p"], 16))
    curve = FusedCurve(entry, reduction, tracer)
    prefix = f"cp_{entry['name'].replace('-', '_')}"
    steps = braces(map(out.fused_steps, curve.kernels(prefix)))
    lane_steps = out.fused_steps(curve.lane_kernels(prefix))
    packed = curve.packed_kernel(prefix)
    packed_step = out.define(packed, "fused_step") if packed else "NULL"
    a, b, _ = curve.coefficients
    numbers = [array(curve.residue_limbs(parts)) for parts in ([reduction.prime], a, b)]
    return braces([*numbers, curve.model, curve.degree, steps, lane_steps, packed_step])


def main(catalogue: Path, tracer: Path, folder: Path) -> None:
    entries = json.loads(catalogue.read_bytes())
    degrees = defaultdict(set)  # by prime
    for entry in entries:
        degrees[int(entry["field"]["p"], 16)].add(entry["field"]["degree"])
    primes = sorted(degrees)
    orders = sorted({int(entry["order"], 16) for entry in entries}.difference(primes))
    out = Output()
    rows = [
        generated_field(out, p, f"cp_p{p.bit_length()}_{i}", degrees[p])
        for i, p in enumerate(primes + orders)
    ]
    out.list_of("generated_field", rows)
    fused = [fused_curve(out, entry, tracer) for entry in entries if entry["name"] in FUSED_CURVES]
    out.list_of("fused_curve", fused)
    out.write(folder)


main(*map(Path, sys.argv[1:]))
