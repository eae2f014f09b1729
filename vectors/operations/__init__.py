"""The operations, one module for each scheme: what each takes and gives, and its right answers.

A module here lists its `Operation`s in `OPERATIONS`, and nothing else needs to know of it.
"""

from functools import cache

from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.discovery import import_all
from curveproof.vectors.operations.declaration import Operation

__all__ = [
    "Operation",
    "all_operations",
    "check_operation_name",
    "find_operation",
    "operation_names",
    "operations_on",
]


@cache
def all_operations() -> list[Operation]:
    modules = import_all(__name__)
    return [operation for module in modules for operation in getattr(module, "OPERATIONS", ())]


def operation_names() -> list[str]:
    return sorted({operation.name for operation in all_operations()})


def operations_on(curve: Curve) -> dict[str, Operation]:
    """The operations that apply to the curve, by name."""
    return {op.name: op for op in all_operations() if op.curves.contains(curve)}


def check_operation_name(name: str) -> str:
    """Returns the name, if some operation has it."""
    if name not in operation_names():
        known = ", ".join(operation_names())
        raise NotFoundError(f"unknown operation {name[:80]!r}; there are {known}")
    return name


def find_operation(curve: Curve, name: str) -> Operation:
    available = operations_on(curve)
    if check_operation_name(name) not in available:
        raise NotFoundError(f"{name} does not apply to {curve.name}; it has {', '.join(available)}")
    return available[name]
