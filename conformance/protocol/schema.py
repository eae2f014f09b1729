"""The adapter protocol as JSON Schema, made from its models and the operations' declarations."""

import json
from typing import Any

from curveproof.conformance.protocol.messages import HELLO, MAX_BATCH, Hello
from curveproof.vectors.encodings.documents import HEX_SCHEMA
from curveproof.vectors.formats.operation_schemas import (
    DIALECT,
    Schema,
    any_of,
    inputs_schema,
    value_schema,
)
from curveproof.vectors.operations import Operation, all_operations, operation_names

MESSAGES = ("HelloRequest", "HelloReply", "BatchRequest", "BatchReply")

# A result has exactly one of these keys.
RESULT_KEYS: dict[str, Schema] = {
    "out": {
        "description": "The library's value. `false` is a rejection.",
        "anyOf": [HEX_SCHEMA, {"type": "boolean"}],
    },
    "reject": {"description": "Why the library refused the input.", "type": "string"},
    "skip": {"description": "Why the input cannot be put to the library.", "type": "string"},
    "error": {"description": "What else went wrong. This always fails.", "type": "string"},
}
UNUSED = {"enum": [None, ""]}  # as many encoders write the other keys


def _link(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(description: str, required: dict[str, Any], **optional: Schema) -> Schema:
    return {
        "description": description,
        "type": "object",
        "properties": required | optional,
        "required": list(required),
    }


def _declarations(name: str) -> list[Operation]:
    return [operation for operation in all_operations() if operation.name == name]


def _hello_request() -> Schema:
    fields = {key: {"const": value} for key, value in HELLO.items()}
    return _object("Asks what the implementation supports.", fields)


def _batch_request() -> Schema:
    fields = {
        "protocol": {"const": HELLO["protocol"]},
        "op": {"enum": operation_names()},
        "curve": {"description": "The catalogue's name of the curve.", "type": "string"},
        "params": {"description": "As `curveproof curves NAME --json` prints.", "type": "object"},
        "cases": {"type": "array", "maxItems": MAX_BATCH, "items": {"type": "object"}},
    }
    timed = {"description": "Asks for `ns`. Sent only if hello has `timing`.", "type": "boolean"}
    rules = [
        {
            "if": {"properties": {"op": {"const": name}}},
            "then": {"properties": {"cases": {"items": _link(f"{name}.case")}}},
        }
        for name in operation_names()
    ]
    return _object("Cases of one operation on one curve.", fields, timed=timed) | {"allOf": rules}


def _result() -> Schema:
    forms = [
        {"required": [key], "properties": dict.fromkeys(RESULT_KEYS, UNUSED) | {key: schema}}
        for key, schema in RESULT_KEYS.items()
    ]
    false_with_reason = {"out": {"const": False}, "reject": RESULT_KEYS["reject"]}
    forms.append(
        {"required": ["out"], "properties": dict.fromkeys(RESULT_KEYS, UNUSED) | false_with_reason}
    )
    ns = {
        "description": "If the request is `timed`: the nanoseconds that the library's call took.",
        "type": ["integer", "null"],
        "minimum": 0,
    }
    return _object("What the library did with one case.", {}, ns=ns) | {"anyOf": forms}


def _batch_reply() -> Schema:
    results = {"type": "array", "maxItems": MAX_BATCH, "items": _link("Result")}
    return _object("One result for each case, in order.", {"results": results})


def _operation_parts(name: str) -> dict[str, Schema]:
    """A request has every input, even one that follows from others."""
    operations = _declarations(name)
    return {
        f"{name}.case": any_of(inputs_schema(op, required=op.inputs) for op in operations),
        f"{name}.out": any_of(value_schema(op.output) for op in operations),
    }


def protocol_schema() -> bytes:
    """It accepts any message of the protocol. `$defs` has each kind under its own name."""
    hello_reply = Hello.model_json_schema()
    definitions = {
        **hello_reply.pop("$defs", {}),
        "HelloRequest": _hello_request(),
        "HelloReply": hello_reply,
        "BatchRequest": _batch_request(),
        "BatchReply": _batch_reply(),
        "Result": _result(),
    }
    for name in operation_names():
        definitions |= _operation_parts(name)
    schema = {
        "$schema": DIALECT,
        "title": "A message of curveproof's adapter protocol",
        "anyOf": [_link(name) for name in MESSAGES],
        "$defs": definitions,
    }
    return json.dumps(schema, indent=1).encode() + b"\n"
