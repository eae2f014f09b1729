"""Our vector file, format 1. vector_file_reader.py repeats these shapes, and says why."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from curveproof.vectors.encodings.documents import Hex, InputText, Value
from curveproof.vectors.formats.operation_schemas import DIALECT, operation_rules
from curveproof.vectors.judging.flags import Verdict


class Case(BaseModel):
    """One input, and what an implementation must do with it."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str
    comment: str = ""
    flags: list[str] = Field(default=[], fail_fast=True)
    result: Verdict
    inputs: dict[str, InputText] = Field(validation_alias="in", serialization_alias="in")
    out: Value | None = None
    also: list[Hex] | None = Field(default=None, fail_fast=True)


class VectorFile(BaseModel):
    """The cases of one operation on one curve."""

    format: Literal[1]
    release: str
    op: str
    curve: dict[str, Any]
    seed: str
    policy: str
    notes: dict[str, str]
    tests: list[Case] = Field(fail_fast=True)

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1, exclude_none=True).encode() + b"\n"


def json_schema() -> bytes:
    schema = {"$schema": DIALECT} | VectorFile.model_json_schema() | {"allOf": operation_rules()}
    return json.dumps(schema, indent=1).encode() + b"\n"
