"""The values in a case that a trigger may speak of: inputs, intermediates and the right output."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from curveproof.conformance.diagnosis.computation import Computation
from curveproof.engine.curves import AFFINE, Curve, Model, Point
from curveproof.vectors.encodings.terms import Concatenation
from curveproof.vectors.encodings.values import MESSAGE, Digest, Integer, PointType, ValueType
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import Operation

Sort = Literal["number", "bytes", "length"]

USUAL_NAMES = {
    "public": "the public key",
    "private": "the private key",
    "msg": "the message",
    "digest": "the digest",
    "sig": "the signature",
}


class Subject(NamedTuple):
    """A place in an operation's cases, such as the public key's y."""

    label: str  # for a sentence
    role: str  # the same in every operation, so it goes into a cause's id
    sort: Sort
    input_name: str | None = None  # of the input that holds it
    part: str = ""  # the number's name in that input


class Value(NamedTuple):
    number: int
    bits: int  # that its place has room for
    modulus: int = 0  # for a number
    letter: str = ""  # that stands for the modulus


def _number(curve: Curve, number: int, modulus: int) -> Value:
    return Value(number, modulus.bit_length(), modulus, "n" if modulus == curve.order else "p")


def _role(name: str, value_type: ValueType, part: str) -> str:
    if isinstance(value_type, PointType):
        return f"point-{part}"
    if isinstance(value_type, Integer):
        return "scalar"
    if value_type is MESSAGE:
        return "msg"
    if isinstance(value_type, Digest):
        return "digest"
    return (part or name).lower().replace("'s ", "-").replace("_", "-").replace(" ", "-")


def _input_values(
    curve: Curve, name: str, value_type: ValueType, data: bytes
) -> Iterator[tuple[Subject, Value]]:
    if isinstance(value_type, Concatenation):  # its length cannot be changed by itself
        return
    label = USUAL_NAMES.get(name, name)
    whole = "point" if isinstance(value_type, PointType) else _role(name, value_type, "")
    yield Subject(label, whole, "length", name), Value(len(data), 0)
    for number in value_type.numbers(curve, data):
        part_label = f"{label}'s {number.name}" if number.name else label
        role = _role(name, value_type, number.name)
        subject = Subject(part_label, role, "number", name, number.name)
        yield subject, _number(curve, abs(number.value), number.modulus)
    if data and (type(value_type) is ValueType or isinstance(value_type, Digest)):
        yield Subject(label, whole, "bytes", name), Value(int.from_bytes(data), 8 * len(data))


def _point_values(
    curve: Curve, label: str, role: str, point: Point
) -> Iterator[tuple[Subject, Value]]:
    if point[0] != AFFINE or curve.field.degree > 1:
        return
    coordinates = {"x": curve.x_bytes(point)}
    if curve.model is not Model.MONTGOMERY:
        coordinates["y"] = curve.y_bytes(point)
    for name, data in coordinates.items():
        subject = Subject(f"{label}'s {name}", f"{role}-{name}", "number")
        yield subject, _number(curve, int.from_bytes(data), curve.field.p)


def _computed_values(curve: Curve, computation: Computation) -> Iterator[tuple[Subject, Value]]:
    _, step, intermediates = computation
    for name, named in intermediates.items():
        if isinstance(named, int):
            role = name.lower().replace("_", "-")
            yield Subject(name, role, "number"), _number(curve, named, curve.order)
        else:
            yield from _point_values(curve, name, f"point-{name.lower()}", named)
    if not step:
        return
    # These differ from the inputs where a point is compressed, or a scalar is clamped or hashed.
    if len(step.scalars) == 1 and step.scalars[0] not in intermediates.values():
        yield (
            Subject("the multiplier", "scalar", "number"),
            _number(curve, *step.scalars, curve.order),
        )
    if len(step.points) == 1 and not step.is_x_only:
        yield from _point_values(curve, "the decoded point", "point", *step.points)
    if step.routine != "decode" and step.result not in intermediates.values():
        for subject, value in _point_values(curve, "the result", "result", step.result):
            if subject.role == "result-x" or not step.is_x_only:
                yield subject, value


def values_of(
    curve: Curve, operation: Operation, case: Case, computation: Computation
) -> dict[Subject, Value]:
    """Inputs come first, so that of two subjects that fit alike, an input is named."""
    values: dict[Subject, Value] = {}
    for name, value_type in operation.inputs.items():
        if not value_type.is_text:
            values.update(_input_values(curve, name, value_type, computation.inputs[name]))
    values.update(_computed_values(curve, computation))
    is_result = (
        isinstance(operation.output, PointType) and computation.step and curve.field.degree == 1
    )
    if isinstance(case.out, str) and not is_result:
        for number in operation.output.numbers(curve, bytes.fromhex(case.out)):
            label = f"the output's {number.name}" if number.name else "the output"
            role = _role("output", operation.output, number.name)
            values[Subject(label, role, "number")] = _number(curve, number.value, number.modulus)
    return values
