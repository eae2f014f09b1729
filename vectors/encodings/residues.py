"""The types of the operands of bare field and scalar arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import Field
from curveproof.vectors.encodings.values import MAX_SCALAR_BYTES, Number, ValueType


def base_field(curve: Curve) -> Field:
    return curve.field


def scalar_field(curve: Curve) -> Field:
    return curve.scalar_field


@dataclass(frozen=True)
class Residue(ValueType):
    """An element of one of a curve's two fields. It is big-endian, and need not be reduced."""

    max_size: int = MAX_SCALAR_BYTES
    field: Callable[[Curve], Field] = base_field
    halves: int = 1  # 2 for a number of twice an element's size

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        field = self.field(curve)
        if len(data) != self.halves * field.size:
            return []
        middle = len(data) // 2
        parts = {"": data}
        if field.degree == 2:
            parts = {"c0": data[:middle], "c1": data[middle:]}
        elif self.halves == 2:
            parts = {"high half": data[:middle], "low half": data[middle:]}
        return [Number(name, int.from_bytes(part), field.p, part) for name, part in parts.items()]


FIELD_ELEMENT = Residue(
    "field element",
    "Big-endian on every curve, of as many bytes as p. In F_p², c0 + c1·i is c0‖c1.",
)
SCALAR_RESIDUE = Residue(
    "residue mod n", "Big-endian on every curve, of exactly as many bytes as n.", field=scalar_field
)
WIDE_SCALAR = Residue(
    "wide scalar",
    "Big-endian on every curve, of exactly twice as many bytes as n.",
    field=scalar_field,
    halves=2,
)
