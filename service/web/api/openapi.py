"""The API's description in OpenAPI 3.1, made from the routes and their models."""

import re
from functools import cache
from inspect import getdoc
from typing import Any

from flask import Response, jsonify, request
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from curveproof.service.web.api import ROUTES, Route, route
from curveproof.service.web.problems import MEDIA_TYPE, Problem
from curveproof.vectors.release import RELEASE

Json = dict[str, Any]
References = dict[tuple[Any, JsonSchemaMode], Json]

# Gunicorn sends this itself, so it is not a problem document.
URL_TOO_LONG = {"description": "The URL is over 8 kB.", "content": {"text/html": {}}}
PATH_EXAMPLES = {"name": "P-256", "curve": "P-256", "op": "ecdh", "run_id": "0" * 32}
PATH_PARAMETER = re.compile(r"<(\w+)>")


def _parameters(entry: Route) -> list[Json]:
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "string", "minLength": 1},
            "example": PATH_EXAMPLES[name],
        }
        for name in PATH_PARAMETER.findall(entry.rule)
    ]
    if entry.query:
        for name, schema in entry.query.model_json_schema()["properties"].items():
            parameters.append({"name": name, "in": "query", "schema": schema})
    return parameters


def _success_content(entry: Route, references: References) -> Json:
    content: Json = {}
    for reply in reversed(entry.replies):  # of two with one media type, the first is kept
        if isinstance(reply, str):
            content[reply] = {}
        else:
            content["application/json"] = {"schema": references[reply, "serialization"]}
    return content


def _operation(entry: Route, references: References) -> Json:
    summary, _, description = (getdoc(entry.view) or "").partition("\n\n")
    success = {"description": summary, "content": _success_content(entry, references)}
    problem_content = {MEDIA_TYPE: {"schema": references[Problem, "serialization"]}}
    problem = {"description": "A problem.", "content": problem_content}
    operation = {
        "operationId": entry.view.__name__,
        "summary": summary,
        "description": description,
        "parameters": _parameters(entry),
        "responses": {str(entry.status): success, "414": URL_TOO_LONG, "default": problem},
    }
    if entry.body:
        content = {"application/json": {"schema": references[entry.body, "validation"]}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _models() -> list[tuple[Any, JsonSchemaMode]]:
    """Every model that a route sends or receives, with pydantic's word for the direction."""
    models: list[tuple[Any, JsonSchemaMode]] = [(Problem, "serialization")]
    for entry in ROUTES:
        for reply in entry.replies:
            if not isinstance(reply, str):
                models.append((reply, "serialization"))
        if entry.body:
            models.append((entry.body, "validation"))
    return models


@cache
def specification() -> Json:
    references, schemas = models_json_schema(_models(), ref_template="#/components/schemas/{model}")
    paths: dict[str, Json] = {}
    for entry in sorted(ROUTES, key=lambda entry: entry.rule):
        path = PATH_PARAMETER.sub(r"{\1}", entry.rule)
        operations = paths.setdefault(path, {})
        operations[entry.method.lower()] = _operation(entry, references)
    token = {"type": "http", "scheme": "bearer", "description": "For writes and listing, if set."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "curveproof", "version": RELEASE},
        "paths": paths,
        "security": [{}, {"token": []}],  # the empty one says that the token is optional
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": token}},
    }


@route("GET /openapi.json", "application/json")
def openapi() -> Response:
    """This description of the API."""
    servers = [{"url": request.script_root or "/"}]  # a proxy may add a path prefix
    return jsonify({**specification(), "servers": servers})
