"""Checks each request before its route runs, and adds security headers to each response."""

from functools import partial

from flask import Flask, Response, request
from werkzeug.http import parse_date

from curveproof.service.web.guards.limits import (
    count_against_rate_limit,
    discard_body,
    drop_client_if_it_stalls,
)
from curveproof.service.web.guards.origins import SAFE_METHODS, refuse_other_sites
from curveproof.service.web.guards.token import require_token
from curveproof.service.web.state import service

DATE_HEADERS = ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_UNMODIFIED_SINCE", "HTTP_IF_RANGE")
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # whoever knows a run's URL can read the run
}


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


def _finish_response(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    if response.status_code >= 400:
        drop_client_if_it_stalls()
        response.call_on_close(partial(discard_body, request.environ["wsgi.input"]))
    return response


def install_guards(app: Flask) -> None:
    app.before_request(_check_request)
    app.after_request(_finish_response)
