"""Serves a stdio adapter as an HTTP endpoint."""

import json
import threading
from typing import Any

from werkzeug.exceptions import BadRequest, MethodNotAllowed
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

from curveproof.conformance.protocol.messages import (
    MAX_REQUEST_BYTES,
    DeadlineError,
    Transport,
    TransportError,
    handshake,
    parse_results,
)
from curveproof.conformance.text import plain_lines


class _QuietHandler(WSGIRequestHandler):
    timeout = 60
    disable_nagle_algorithm = True

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A run makes thousands of requests."""


def _forward(transport: Transport, message: dict[str, Any]) -> Response:
    try:
        reply = transport.exchange(message)
        if isinstance(cases := message.get("cases"), list):
            # A stray line would put every later reply out of step.
            parse_results(reply, len(cases))
    except TransportError as error:
        status = 504 if isinstance(error, DeadlineError) else 502
        print(plain_lines(f"curveproof: {error}\n{transport.reset()}"), flush=True)
        return Response(str(error), status)
    return Response(reply, mimetype="application/json")


def make_adapter_server(transport: Transport, host: str, port: int) -> BaseWSGIServer:
    """Raises a CurveproofError if the adapter does not answer hello."""
    handshake(transport)
    turn = threading.Lock()

    @Request.application
    def application(request: Request) -> Response:
        if request.method != "POST":
            raise MethodNotAllowed(["POST"])
        request.max_content_length = MAX_REQUEST_BYTES
        try:
            message = json.loads(request.get_data())
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict) or "op" not in message:
            raise BadRequest("The body must be one request of the adapter protocol.")
        with turn:
            return _forward(transport, message)

    return make_server(host, port, application, threaded=True, request_handler=_QuietHandler)
