"""Answers a repeated download from memory, since routing it costs more than sending it."""

from collections.abc import Callable, Iterable
from threading import Lock
from time import perf_counter
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request

KEPT = 8
REPEATABLE = "curveproof.repeatable"
LINE = ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "wsgi.url_scheme")

# Takes a request's method, route, status and seconds.
Recorder = Callable[[str, str, int, float], None]


class _Answer(NamedTuple):
    route: str
    headers: list[tuple[str, str]]
    body: bytes


def repeatable(response: Response) -> Response:
    """Marks a response that depends on the request alone, and counts against no limit."""
    request.environ[REPEATABLE] = str(request.url_rule), response
    return response


class Repeats:
    """Only a request with every header the same is a repeat, so the guards' verdict still holds."""

    def __init__(self, app: WSGIApplication, record: Recorder) -> None:
        self._app, self._record = app, record
        self._answers: dict[object, _Answer] = {}
        self._lock = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        key = tuple(item for item in environ.items() if item[0][:5] == "HTTP_" or item[0] in LINE)
        if answer := self._answers.get(key):
            start_response("200 OK", answer.headers)
            self._record("GET", answer.route, 200, perf_counter() - started)
            return [answer.body]
        body = self._app(environ, start_response)
        route, response = environ.pop(REPEATABLE, ("", None))
        if response and response.status_code == 200 and environ["REQUEST_METHOD"] == "GET":
            del response.headers["Date"]  # the server adds the present one
            with self._lock:
                self._answers[key] = _Answer(route, list(response.headers), response.data)
                if len(self._answers) > KEPT:
                    del self._answers[next(iter(self._answers))]
        return body
