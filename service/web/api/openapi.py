"""The API's description in OpenAPI 3.1, made from the routes and their models."""

import re
from functools import cache
from inspect import getdoc
from typing import Any

from flask import Response, jsonify, request
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from curveproof.service.web.api import ROUTES, Content, Route, route
from curveproof.service.web.problems import MEDIA_TYPE, Problem
from curveproof.vectors.release import RELEASE

Json = dict[str, Any]
References = dict[tuple[Any, JsonSchemaMode], Json]

# The server refuses this before the application sees it.
URL_TOO_LONG = {"description": "The URL is over 8 kB.", "content": {"text/html": {}}}
PATH_EXAMPLES = {"name": "P-256", "curve": "P-256", "op": "ecdh", "run_id": "0" * 32}


def _parameters(entry: Route) -> list[Json]:
    in_path = [
        {"name": name, "in": "path", "required": True}
        | {"schema": {"type": "string", "minLength": 1}, "example": PATH_EXAMPLES[name]}
        for name in re.findall(r"<(\w+)>", entry.rule)
    ]
    properties = entry.query.model_json_schema()["properties"] if entry.query else {}
    return in_path + [{"name": n, "in": "query", "schema": s} for n, s in properties.items()]


def _operation(entry: Route, references: References) -> Json:
    def media(content: Content) -> tuple[str, Json]:
        if isinstance(content, str):
            return content, {}
        return "application/json", {"schema": references[content, "serialization"]}

    summary, _, description = (getdoc(entry.view) or "").partition("\n\n")
    problem = {"description": "A problem.", "content": {MEDIA_TYPE: media(Problem)[1]}}
    success = {"description": summary, "content": dict(map(media, reversed(entry.gives)))}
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


@cache
def specification() -> Json:
    results = [Problem, *(c for entry in ROUTES for c in entry.gives if not isinstance(c, str))]
    models: list[tuple[Any, JsonSchemaMode]] = [(m, "serialization") for m in results]
    models += [(entry.body, "validation") for entry in ROUTES if entry.body]
    references, schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")
    paths: dict[str, Json] = {}
    for entry in sorted(ROUTES, key=lambda entry: entry.rule):
        path = re.sub(r"<(\w+)>", r"{\1}", entry.rule)
        paths.setdefault(path, {})[entry.method.lower()] = _operation(entry, references)
    token = {"type": "http", "scheme": "bearer", "description": "For writes and listing, if set."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "curveproof", "version": RELEASE},
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": token}},
    }


@route("GET /openapi.json", "application/json")
def openapi() -> Response:
    """This description of the API."""
    servers = [{"url": request.script_root or "/"}]  # a proxy may add a path prefix
    return jsonify({**specification(), "servers": servers})
