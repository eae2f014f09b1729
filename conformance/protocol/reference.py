"""What an adapter's author needs to know of each operation. It all follows from the declarations.

`curveproof ops` prints this, and docs/operations.md is written from it.
"""

from pydantic import BaseModel

from curveproof.conformance.protocol.messages import Message
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import ByteOrder, ValueType
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import first_valid_case
from curveproof.vectors.operations import (
    Operation,
    all_operations,
    check_operation_name,
    find_operation,
    operations_on,
)

# An example is on the first of these to which the operation applies, if there is one.
FAMILIAR_CURVES = ("secp256r1", "edwards25519", "curve25519", "secp256k1")


class Value(BaseModel):
    """An input or the output, with its size and byte order in the example."""

    name: str
    type: str
    form: str
    size: int | None = None  # in bytes; None for text, for `true`, and if the example has no value
    byte_order: ByteOrder | None = None  # None unless it holds numbers

    @property
    def layout(self) -> str:
        """Such as "32 bytes, big-endian"."""
        size = [] if self.size is None else [f"{self.size} byte{'' if self.size == 1 else 's'}"]
        order = [f"{self.byte_order}-endian"] if self.byte_order else []
        return ", ".join(size + order)


class Example(BaseModel):
    id: str  # of the case in the suite
    curve: str
    case: Message  # an entry of a request's `cases`
    result: Message | None  # its entry in the reply's `results`; None if many are right


class Entry(BaseModel):
    """One operation on one set of curves."""

    name: str
    summary: str
    curves: str
    inputs: list[Value]
    output: Value
    example: Example


class Reference(BaseModel):
    operations: list[Entry]


def _value(name: str, value_type: ValueType, curve: Curve, text: str | bool | None) -> Value:
    value = Value(name=name, type=value_type.name, form=value_type.description)
    if isinstance(text, str) and not value_type.is_text:
        data = bytes.fromhex(text)
        value.size = len(data)
        if value_type.numbers(curve, data):
            value.byte_order = value_type.byte_order_on(curve)
    return value


def _example(curve: Curve, case: Case) -> Example:
    result = None if case.out is None else {"out": case.out}
    return Example(id=case.id, curve=curve.name, case=case.inputs, result=result)


def _entry(operation: Operation, curve: Curve | None) -> Entry:
    if curve is None:
        candidates = (*map(find_curve, FAMILIAR_CURVES), *all_curves())
        curve = next(filter(operation.curves.contains, candidates))
    case = first_valid_case(curve, operation.name)
    return Entry(
        name=operation.name,
        summary=operation.summary,
        curves=operation.curves.description,
        inputs=[
            _value(name, its, curve, case.inputs[name]) for name, its in operation.inputs.items()
        ],
        output=_value("out", operation.output, curve, case.out),
        example=_example(curve, case),
    )


def reference(name: str | None = None, curve: Curve | None = None) -> Reference:
    """Of the operations with this name, and those on this curve. Either may be left out."""
    if name and curve:
        operations = [find_operation(curve, name)]
    elif name:
        check_operation_name(name)
        operations = [operation for operation in all_operations() if operation.name == name]
    else:
        operations = list(operations_on(curve).values()) if curve else all_operations()
    by_name = sorted(operations, key=lambda operation: operation.name)
    return Reference(operations=[_entry(operation, curve) for operation in by_name])
