"""Who may ask what, how often, and at what size."""

import hmac
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from flask import Flask, Response, request
from gunicorn.http.errors import ParseException
from limits import RateLimitItemPerMinute
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import RequestEntityTooLarge, Unauthorized
from werkzeug.http import parse_date

from curveproof.service.errors import BusyError
from curveproof.service.web.guards.origins import SAFE_METHODS, refuse_other_sites
from curveproof.service.web.state import service

CHUNK_BYTES = 64 << 10
MAX_DISCARDED_BYTES = 256 << 20
DATE_HEADERS = ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_UNMODIFIED_SINCE", "HTTP_IF_RANGE")
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # whoever knows a run's URL can read the run
}


def require_token() -> None:
    """If the service has a token, the Authorization header or a page's form must give it."""
    token = service().settings.token
    if not token:
        return
    given = None
    if request.authorization and request.authorization.type == "bearer":
        given = request.authorization.token
    if given is None and request.blueprint == "pages":
        given = request.form.get("token")
    if not hmac.compare_digest((given or "").encode(), token.get_secret_value().encode()):
        raise Unauthorized(
            "this needs the service's token: send `Authorization: Bearer TOKEN`",
            www_authenticate=WWWAuthenticate("bearer"),
        )


def count_against_rate_limit() -> None:
    """Raises BusyError if this client has asked for too many costly things in this minute."""
    rate = service().settings.rate_per_minute
    if not service().rate_limiter.hit(RateLimitItemPerMinute(rate), request.remote_addr or ""):
        raise BusyError(f"over {rate} writes and fresh seeds or policies a minute from one address")


def drop_client_if_it_stalls() -> None:
    """Ends this request if a single read or write waits too long for the client."""
    if connection := request.environ.get("gunicorn.socket"):
        connection.settimeout(service().settings.stall_timeout)


def body_chunks(limit: int) -> Iterator[bytes]:
    """The request's body, piece by piece. One that declares over `limit` bytes is not read."""
    too_large = RequestEntityTooLarge(f"the body is over the limit of {limit} bytes")
    if (request.content_length or 0) > limit:
        raise too_large
    # One byte more, because Werkzeug cuts a chunked body at the limit without an error.
    request.max_content_length = limit + 1
    size = 0
    while chunk := request.stream.read(CHUNK_BYTES):
        size += len(chunk)
        if size > limit:
            raise too_large
        yield chunk


def _ignore_impossible_dates() -> None:
    """RFC 9110 §13.1.3 has an invalid date ignored. Werkzeug's parser overflows on some."""
    for name in DATE_HEADERS:
        try:
            parse_date(request.environ.get(name))
        except OverflowError:
            del request.environ[name]


def _check_request() -> None:
    refuse_other_sites(service().settings)
    _ignore_impossible_dates()
    if request.method not in SAFE_METHODS:
        drop_client_if_it_stalls()
        count_against_rate_limit()
        if request.url_rule:  # otherwise the answer is 404 or 405
            require_token()


def _discard(body: IO[bytes]) -> None:
    """Reads the rest of a refused body, or its sender would see a reset and not the refusal."""
    with suppress(OSError, ParseException):
        for _ in range(MAX_DISCARDED_BYTES // CHUNK_BYTES):
            if not body.read(CHUNK_BYTES):
                return


def _finish_response(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    if response.status_code >= 400:
        drop_client_if_it_stalls()
        response.call_on_close(partial(_discard, request.environ["wsgi.input"]))
    return response


def install_guards(app: Flask) -> None:
    app.before_request(_check_request)
    app.after_request(_finish_response)
