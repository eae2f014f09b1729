"""Answers a repeated download from memory, before Flask sees the request.

This is not another cache of files like work/downloads.py. It keeps a few whole responses, because
routing a request and checking it take longer than sending the file.
"""

from collections.abc import Callable, Iterable
from threading import Lock
from time import perf_counter
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request

MAX_RESPONSES = 8
ENVIRON_KEY = "curveproof.repeatable"
URL_AND_METHOD = ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "wsgi.url_scheme")

# Logs and counts a request, given its method, route, status and seconds.
Recorder = Callable[[str, str, int, float], None]
RequestKey = tuple[tuple[str, str], ...]


class _StoredResponse(NamedTuple):
    route: str
    headers: list[tuple[str, str]]
    body: bytes


def repeatable(response: Response) -> Response:
    """Marks a response that depends on the request alone, and counts against no limit."""
    request.environ[ENVIRON_KEY] = (str(request.url_rule), response)
    return response


def _request_key(environ: WSGIEnvironment) -> RequestKey:
    """It has every header, so the guards would judge a repeat as they judged the first request."""
    return tuple(
        (name, value)
        for name, value in environ.items()
        if name.startswith("HTTP_") or name in URL_AND_METHOD
    )


class Repeats:
    """WSGI middleware that keeps the latest responses marked `repeatable`, and sends them again."""

    def __init__(self, app: WSGIApplication, record: Recorder) -> None:
        self._app = app
        self._record = record
        self._responses: dict[RequestKey, _StoredResponse] = {}
        self._lock = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        key = _request_key(environ)
        if stored := self._responses.get(key):
            start_response("200 OK", stored.headers)
            self._record("GET", stored.route, 200, perf_counter() - started)
            return [stored.body]
        body = self._app(environ, start_response)
        if ENVIRON_KEY in environ:
            route, response = environ.pop(ENVIRON_KEY)
            if environ["REQUEST_METHOD"] == "GET" and response.status_code == 200:
                self._store(key, route, response)
        return body

    def _store(self, key: RequestKey, route: str, response: Response) -> None:
        del response.headers["Date"]  # the server adds the current one
        with self._lock:
            self._responses[key] = _StoredResponse(route, list(response.headers), response.data)
            if len(self._responses) > MAX_RESPONSES:
                oldest = next(iter(self._responses))
                del self._responses[oldest]
