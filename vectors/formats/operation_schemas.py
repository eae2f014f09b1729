"""The parts of our JSON Schemas that follow from the operations' declarations."""

from collections.abc import Iterable
from typing import Any

from curveproof.vectors.encodings.values import ValueType
from curveproof.vectors.operations import Operation, all_operations, operation_names

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def any_of(schemas: Iterable[Schema]) -> Schema:
    distinct: list[Schema] = []
    for schema in schemas:
        if schema not in distinct:
            distinct.append(schema)
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def value_schema(value_type: ValueType) -> Schema:
    return {"title": value_type.name, **value_type.json_schema()}


def inputs_schema(operation: Operation, required: Iterable[str]) -> Schema:
    return {
        "properties": {name: value_schema(its) for name, its in operation.inputs.items()},
        "required": list(required),
        "additionalProperties": False,
    }


def _case(operation: Operation) -> Schema:
    inputs = inputs_schema(operation, required=operation.free_inputs)
    out = {"anyOf": [value_schema(operation.output), {"type": "null"}]}
    return {"properties": {"in": inputs, "out": out}}


def operation_rules() -> list[Schema]:
    """For each operation: if a file is of that one, its cases have these inputs and this output."""
    rules = []
    for name in operation_names():
        case = any_of(_case(op) for op in all_operations() if op.name == name)
        rules.append(
            {
                "if": {"properties": {"op": {"const": name}}},
                "then": {"properties": {"tests": {"items": case}}},
            }
        )
    return rules
