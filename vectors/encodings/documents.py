"""Reading JSON that people bring, and the types of the values in it."""

import json
from binascii import unhexlify
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    StrictBool,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
)

from curveproof.engine.errors import CurveproofError

M = TypeVar("M", bound=BaseModel)

MAX_VALUE_DIGITS = 1 << 17
MAX_LIST_BYTES = 1 << 20  # of an input that holds many values, as those of `msm` do


class BadDocumentError(CurveproofError):
    """A document is not what it should be."""


class NotJsonError(BadDocumentError):
    """A document is not JSON at all."""


class PastLimitError(BadDocumentError):
    """A document, or a value in it, is larger than the stated limit."""


def hex_bytes(text: str) -> bytes:
    try:
        return unhexlify(text)
    except ValueError:  # as people type it: after 0x, or with spaces
        return bytes.fromhex(text[2:] if text.startswith(("0x", "0X")) else text)


def normal_hex(text: str) -> str:
    return hex_bytes(text).hex()


Text = Annotated[str, StringConstraints(max_length=MAX_VALUE_DIGITS)]
HEX_SCHEMA = {"type": "string", "pattern": "^(0[xX])?([0-9a-fA-F]{2})*$"}
InputText = Annotated[str, StringConstraints(max_length=2 * MAX_LIST_BYTES)]
Hex = Annotated[Text, AfterValidator(normal_hex), WithJsonSchema(HEX_SCHEMA)]
Value = Hex | StrictBool


def explain(error: ValidationError) -> str:
    """The first fault, and the field that has it."""
    first = error.errors(include_input=False)[0]
    path = ".".join(map(str, first["loc"]))
    return f"{path}: {first['msg']}" if path else first["msg"]


def text_of(data: bytes, what: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise NotJsonError(f"not {what}: it is not text ({error.reason})") from error


def parse_document(model: type[M], data: bytes | str, what: str) -> M:
    """`what` finishes the sentence "this is not ...": "a vector file"."""
    try:
        return model.model_validate_json(data if isinstance(data, str) else text_of(data, what))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        kinds = {"json_invalid": NotJsonError, "string_too_long": PastLimitError}
        cut = ", so it seems to be truncated" if "EOF while parsing" in fault["msg"] else ""
        kind = kinds.get(fault["type"], BadDocumentError)
        raise kind(f"not {what}: {explain(error)}{cut}") from error
