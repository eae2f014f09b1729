"""The HTTP API. `route` both serves a function and describes it for /openapi.json."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_origin

from flask import Blueprint, Response, request
from pydantic import BaseModel

from curveproof.service.web.guards import body_chunks
from curveproof.vectors.encodings.documents import parse_document

M = TypeVar("M", bound=BaseModel)
View = Callable[..., BaseModel | Response]
# A model, sent as JSON, or a media type.
Content = type[BaseModel] | str

MAX_REQUEST_BYTES = 1 << 18

blueprint = Blueprint("api", __name__)


@dataclass(frozen=True)
class Route:
    method: str
    rule: str
    view: View
    gives: Sequence[Content]
    query: type[BaseModel] | None
    body: type[BaseModel] | None
    status: int


ROUTES: list[Route] = []


def route(
    line: str,
    *gives: Content,
    query: type[BaseModel] | None = None,
    body: type[BaseModel] | None = None,
    status: int = 200,
) -> Callable[[View], View]:
    """`line` is like "GET /path/<name>". The view's docstring is the route's description."""
    method, rule = line.split()

    def register(view: View) -> View:
        def respond(**arguments: Any) -> Response:
            if query:
                arguments["query"] = read_query(query)
            result = view(**arguments)
            return result if isinstance(result, Response) else as_json(result, status)

        blueprint.add_url_rule(rule, view.__name__, respond, methods=[method])
        ROUTES.append(Route(method, rule, view, gives, query, body, status))
        return view

    return register


def as_json(document: BaseModel, status: int = 200) -> Response:
    return Response(document.model_dump_json(), status, mimetype="application/json")


def read_query(model: type[M]) -> M:
    """A list may be repeated or joined by commas. An empty value is the same as none."""
    values: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if given := [value for value in request.args.getlist(name) if value]:
            many = get_origin(field.annotation) is list
            values[name] = ",".join(given).split(",") if many else given[-1]
    return model.model_validate(values)


def read_json(model: type[M], what: str) -> M:
    return parse_document(model, b"".join(body_chunks(MAX_REQUEST_BYTES)), what)
