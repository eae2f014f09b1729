"""The part of the vector file's JSON Schema that follows from the operations' declarations."""

from collections.abc import Iterable
from typing import Any

from curveproof.vectors.encodings.values import ValueType
from curveproof.vectors.operations import Operation, all_operations, operation_names

Schema = dict[str, Any]


def _any_of(schemas: Iterable[Schema]) -> Schema:
    distinct: list[Schema] = []
    for schema in schemas:
        if schema not in distinct:
            distinct.append(schema)
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _value(value_type: ValueType) -> Schema:
    return {"title": value_type.name, **value_type.json_schema()}


def _case(operation: Operation) -> Schema:
    inputs = {
        "properties": {name: _value(its) for name, its in operation.inputs.items()},
        "required": list(operation.free_inputs),
        "additionalProperties": False,
    }
    out = {"anyOf": [_value(operation.output), {"type": "null"}]}
    return {"properties": {"in": inputs, "out": out}}


def operation_rules() -> list[Schema]:
    """For each operation: if a file is of that one, its cases have these inputs and this output."""
    rules = []
    for name in operation_names():
        case = _any_of(_case(op) for op in all_operations() if op.name == name)
        rules.append(
            {
                "if": {"properties": {"op": {"const": name}}},
                "then": {"properties": {"tests": {"items": case}}},
            }
        )
    return rules
