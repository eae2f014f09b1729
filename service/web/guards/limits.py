"""Limits how often a client may ask, how much it may send, and how long it may stall."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from flask import request
from gunicorn.http.errors import ParseException
from limits import RateLimitItemPerMinute
from werkzeug.exceptions import RequestEntityTooLarge

from curveproof.service.errors import BusyError
from curveproof.service.web.state import service

CHUNK_BYTES = 64 << 10
MAX_DISCARDED_BYTES = 256 << 20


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


def discard_body(body: IO[bytes]) -> None:
    """Reads the rest of a refused body, or its sender would see a reset and not the refusal."""
    with suppress(OSError, ParseException):
        for _ in range(MAX_DISCARDED_BYTES // CHUNK_BYTES):
            if not body.read(CHUNK_BYTES):
                return
