from typing import final

@final
class Handle: ...

def open_curve(
    backend: int,
    model: int,
    degree: int,
    p: bytes,
    order: bytes,
    cofactor: bytes,
    abxy: bytes,
    psi: bytes,
    /,
) -> Handle:
    """cp_curve_open. `abxy` is the two coefficients, then the generator.

    `psi` is empty, or an endomorphism's two factors and its cp_lattice.
    """

def set_subgroup_map(curve: Handle, x_factor: bytes, y_factor: bytes, eigenvalue: bytes, /) -> None:
    """cp_curve_set_subgroup_map."""

def best_backend() -> int: ...
def backend(curve: Handle, /) -> int: ...
def algorithm(curve: Handle, index: int, /) -> tuple[str, str, str, bool, int] | None: ...
def run(
    curve: Handle,
    routine: str,
    algorithm: str | None,
    count: int,
    scalar_bits: int,
    k: bytes,
    l: bytes,
    p: bytes,
    q: bytes,
    /,
) -> bytes:
    """cp_run, without the GIL. An unused operand is empty."""

def open_field(backend: int, degree: int, p: bytes, /) -> tuple[Handle, int]:
    """cp_field_open. Also gives the back end that the field got."""

def run_in_field(field: Handle, routine: int, count: int, a: bytes, b: bytes, /) -> bytes:
    """cp_field_run. An unused operand is empty."""

def choose_products(curve: Handle, for_intel: bool, /) -> None:
    """cp_field_choose_products, so that tests run both kinds on any processor."""

def kernel(curve: Handle, name: str, a: bytes, b: bytes, /) -> bytes:
    """One kernel of F_p or F_p², by size, on raw limbs, so that tests can aim at its carries."""

def fused_step(
    curve: Handle, name: str, limbs: bytes, first: int, second: int, tuning: int = 0, /
) -> bytes | None:
    """The same for a step of fused.h: three arguments of six elements, and two masks.

    Gives the arguments back, or None if the curve has no such step.
    """

def vector_step(curve: Handle, name: str, words: bytes, mask: int, /) -> bytes | None:
    """The same for an eight-lane step, or the "packed" one: three arguments of 528 words."""

def start_counting(curve: Handle, single_formulas: bool, /) -> None:
    """Moves a curve that no other thread uses to the counting build."""

def take_counts() -> list[int]:
    """This thread's counts since it last asked, in the order of counting.h."""
