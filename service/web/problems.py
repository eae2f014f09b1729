"""Turns every error into an RFC 9457 problem document, or into a page for a browser."""

import logging
from http import HTTPStatus

from flask import Flask, Response, render_template, request
from gunicorn.http.errors import ParseException
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import DBAPIError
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
    status, detail = _status_and_detail(error)
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)


def _status_and_detail(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or ""
    if isinstance(error, ParseException):
        return 400, "the body is not valid chunked encoding"
    if isinstance(error, ValidationError):
        return 422, explain(error)
    if isinstance(error, CurveproofError):
        for kind, status in STATUSES.items():
            if isinstance(error, kind):
                return status, str(error)
        return 422, str(error)
    if isinstance(error, DBAPIError | OSError):
        return _storage_failure(error)
    log.error("unexpected error", exc_info=error)
    return 500, "an unexpected error; the service's log has the details"


def _storage_failure(error: DBAPIError | OSError) -> tuple[int, str]:
    if isinstance(error, OSError):
        cause = str(error.strerror)
        may_be_full = True
    else:
        cause = str(error.orig)
        code = getattr(error.orig, "sqlite_errorname", "")
        may_be_full = code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN"))
    log.error("storage failed: %s", cause)
    if may_be_full:
        return 507, f"the service cannot use its storage ({cause}); is its disk full?"
    return 503, f"the service cannot use its database: {cause}"


def _wants_a_page() -> bool:
    if request.path.startswith("/api/"):
        return False
    return request.blueprint == "pages" or request.accept_mimetypes.best == "text/html"


def _respond(error: Exception) -> Response:
    problem = describe(error)
    if _wants_a_page():
        response = Response(render_template("problem.html", problem=problem), problem.status)
    else:
        response = Response(problem.model_dump_json(), problem.status, mimetype=MEDIA_TYPE)
    if isinstance(error, HTTPException):
        for name, value in error.get_headers():  # such as Allow and WWW-Authenticate
            if name != "Content-Type":
                response.headers[name] = value
    if problem.status == HTTPStatus.TOO_MANY_REQUESTS:
        response.headers["Retry-After"] = "5"
    return response


def install_problems(app: Flask) -> None:
    app.register_error_handler(Exception, _respond)
