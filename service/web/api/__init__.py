"""The HTTP API. Its `route` decorator both serves a function and lists it for /openapi.json."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_origin

from flask import Blueprint, Response, request
from pydantic import BaseModel

from curveproof.service.web.guards.limits import body_chunks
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
    replies: Sequence[Content]
    query: type[BaseModel] | None
    body: type[BaseModel] | None
    status: int


ROUTES: list[Route] = []


def route(
    method_and_rule: str,
    *replies: Content,
    query: type[BaseModel] | None = None,
    body: type[BaseModel] | None = None,
    status: int = 200,
) -> Callable[[View], View]:
    """Declares a route such as "GET /path/<name>". The view's docstring is its description.

    `replies` are the kinds of content that it sends on success. The view gets `query`, parsed, as
    an argument. `body` only describes the request's body: the view reads that itself.
    """
    method, rule = method_and_rule.split()

    def register(view: View) -> View:
        def respond(**arguments: Any) -> Response:
            if query:
                arguments["query"] = read_query(query)
            result = view(**arguments)
            return result if isinstance(result, Response) else as_json(result, status)

        blueprint.add_url_rule(rule, view.__name__, respond, methods=[method])
        ROUTES.append(Route(method, rule, view, replies, query, body, status))
        return view

    return register


def as_json(document: BaseModel, status: int = 200) -> Response:
    return Response(document.model_dump_json(), status, mimetype="application/json")


def read_query(model: type[M]) -> M:
    """Parses the query string. An empty value counts as absent.

    A list's items may be repeated or joined by commas. Of any other field, the last value counts.
    """
    values: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        given = [value for value in request.args.getlist(name) if value]
        if not given:
            continue
        if get_origin(field.annotation) is list:
            values[name] = [item for value in given for item in value.split(",")]
        else:
            values[name] = given[-1]
    return model.model_validate(values)


def read_json(model: type[M], what: str) -> M:
    """Parses the request's body. `what` names it in an error: "a run"."""
    body = b"".join(body_chunks(MAX_REQUEST_BYTES))
    return parse_document(model, body, what)
