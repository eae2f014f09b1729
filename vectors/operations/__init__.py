"""The one table of operations. Each module here lists its own in `OPERATIONS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Protocol

from curveproof.engine.curves import Curve, Model
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.discovery import import_all
from curveproof.vectors.judging.judgement import Inputs, Judge, inputs_of
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


class Case(Protocol):
    """What a review needs to know of a case."""

    id: str
    inputs: dict[str, str]
    out: str | bool | None
    also: list[str] | None


# A case that is not `invalid`, and what an implementation gave for it, in lower-case hex.
Answer = tuple[Case, str | bool]
# What is wrong with each answer, or None. It gets all of a suite's answers at once.
Review = Callable[[Curve, Sequence[Answer]], list[str | None]]

# What an operation really multiplies by, given k.
Multiplier = Callable[[Curve, int], int]

WRONG_OUTPUT = "The output is wrong."


def as_given(curve: Curve, k: int) -> int:
    return k


def compare(curve: Curve, answers: Sequence[Answer]) -> list[str | None]:
    return [
        None if got == case.out or got in (case.also or ()) else WRONG_OUTPUT
        for case, got in answers
    ]


class InputBuilder(NamedTuple):
    """How probes of some kinds become inputs. `build` gives None for one that it cannot put."""

    kinds: set[Kind]
    build: Callable[[SearchContext, Probe], Inputs | None]
    suffix: str = ""  # of the id
    remark: str = ""  # added to the comment


@dataclass(frozen=True)
class Operation:
    """One name may have several entries, for curves on which it means different things."""

    name: str
    applies: Callable[[Curve], bool]
    judge: Judge  # derives flags and output from the inputs, which are its parameters
    builders: Sequence[InputBuilder]
    review: Review = compare
    multiplier: Multiplier = as_given
    compares_cases: bool = False  # the review needs a whole suite's answers from one process

    @cached_property
    def inputs(self) -> list[str]:
        return list(inputs_of(self.judge))

    @cached_property
    def free_inputs(self) -> list[str]:
        """Without a digest that follows from the others."""
        hashed = "msg" in self.inputs and "hash" in self.inputs
        return [name for name in self.inputs if not (hashed and name == "digest")]


def has_group_law(curve: Curve) -> bool:
    return curve.model is not Model.MONTGOMERY


def is_prime_weierstrass(curve: Curve) -> bool:
    return curve.model is Model.WEIERSTRASS and curve.field.degree == 1


def is_chs(curve: Curve) -> bool:
    return curve.family == "costello-hisil-smith"


@cache
def all_operations() -> list[Operation]:
    modules = import_all(__name__)
    return [operation for module in modules for operation in getattr(module, "OPERATIONS", ())]


def operation_names() -> list[str]:
    return sorted({operation.name for operation in all_operations()})


def operations_on(curve: Curve) -> dict[str, Operation]:
    return {op.name: op for op in all_operations() if op.applies(curve)}


def check_operation_name(name: str) -> str:
    if name not in operation_names():
        known = ", ".join(operation_names())
        raise NotFoundError(f"unknown operation {name[:80]!r}; there are {known}")
    return name


def find_operation(curve: Curve, name: str) -> Operation:
    available = operations_on(curve)
    if check_operation_name(name) not in available:
        raise NotFoundError(f"{name} does not apply to {curve.name}; it has {', '.join(available)}")
    return available[name]
