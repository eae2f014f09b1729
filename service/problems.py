"""Every error as an RFC 9457 problem document, or as a page if a page was asked for."""

import logging
from http import HTTPStatus

from flask import Flask, Response, render_template, request
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException

from curveproof.engine.errors import CurveproofError, NotFoundError
from curveproof.service.errors import BusyError, ConflictError
from curveproof.vectors.encodings.documents import NotJsonError, PastLimitError, explain

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    NotFoundError: 404,
    NotJsonError: 400,
    PastLimitError: 413,
    ConflictError: 409,
    BusyError: 429,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def describe(error: Exception) -> Problem:
    if isinstance(error, HTTPException):
        status, detail = error.code or 500, error.description or ""
    elif isinstance(error, CurveproofError):
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 422)
        detail = str(error)
    elif isinstance(error, ValidationError):
        status, detail = 422, explain(error)
    elif isinstance(error, OperationalError | OSError):
        cause = error.orig if isinstance(error, OperationalError) else error.strerror
        log.error("storage failed: %s", cause)
        status, detail = 507, f"the service cannot use its storage ({cause}); is its disk full?"
    else:
        log.error("unexpected error", exc_info=error)
        status, detail = 500, "an unexpected error; the service's log has the details"
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)


def _respond(error: Exception) -> Response:
    problem = describe(error)
    for_person = request.accept_mimetypes.best == "text/html" or request.blueprint == "pages"
    if for_person and not request.path.startswith("/api/"):
        response = Response(render_template("problem.html", problem=problem), problem.status)
    else:
        response = Response(problem.model_dump_json(), problem.status, mimetype=MEDIA_TYPE)
    if isinstance(error, HTTPException):
        response.headers.update([h for h in error.get_headers() if h[0] != "Content-Type"])
    if problem.status == HTTPStatus.TOO_MANY_REQUESTS:
        response.headers["Retry-After"] = "5"
    return response


def install_problems(app: Flask) -> None:
    app.register_error_handler(Exception, _respond)
