"""Has a curveproof service make the run."""

import os
from contextlib import suppress
from time import sleep
from typing import Any
from urllib.parse import quote

import httpx2
from pydantic import BaseModel

from curveproof.conformance.report.model import Report
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.runner import Progress
from curveproof.conformance.text import plain
from curveproof.conformance.transports.http import check_headers, parse_endpoint
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError, parse_document

LONGEST_PAUSE = 2.0
RETRIES = 15  # of a poll, so that a run outlives a restart of the server


class RunState(BaseModel):
    id: str
    status: str
    progress: Any = None
    error: Any = None
    report: Report | None = None


class Problem(BaseModel):
    detail: str


class UnavailableError(CurveproofError):
    """Asking again may help."""


def _call(client: httpx2.Client, method: str, path: str, body: object = None) -> RunState:
    try:
        response = client.request(method, path, json=body)
    except httpx2.HTTPError as error:
        raise UnavailableError(f"cannot reach the server: {plain(str(error), 200)}") from error
    if response.is_success:
        return parse_document(RunState, response.content, "a reply of a curveproof service")
    message = f"the server replied {response.status_code}"
    with suppress(BadDocumentError):
        message += f": {plain(parse_document(Problem, response.content, '').detail, 500)}"
    if response.status_code == 401:
        message += " (the token comes from CURVEPROOF_TOKEN)"
    if response.is_server_error or response.status_code == 429:
        raise UnavailableError(message)
    raise CurveproofError(message)


def _await(client: httpx2.Client, state: RunState, path: str, progress: Progress) -> RunState:
    """Polls until the run ends."""
    pause = 0.1
    misses = 0
    while state.status in ("queued", "running"):
        pause = min(1.5 * pause, LONGEST_PAUSE)
        sleep(pause)
        try:
            state = _call(client, "GET", path)
            misses = 0
        except UnavailableError:
            misses += 1
            if misses > RETRIES:
                raise
        match state.progress:
            case {"done": int(done), "total": int(total)}:
                progress(done, total)
    return state


def run_remotely(
    server: str, endpoint: str, headers: dict[str, str], plan: Plan, progress: Progress
) -> Report:
    token = os.environ.get("CURVEPROOF_TOKEN", "").strip()
    # The coverage floor is applied to the report here, which works with a server of any release.
    fields = {"curves", "own_curve", "ops", "cases", "shard", "seed", "policy"}
    fields |= {"experiments", "samples", "undefined"}
    body = plan.model_dump(include=fields, exclude_defaults=True)
    body["endpoint"] = endpoint
    if headers:
        body["headers"] = headers
    with httpx2.Client(
        base_url=parse_endpoint(server, "the server"),
        headers=check_headers({"Authorization": f"Bearer {token}"} if token else {}),
        timeout=60,
    ) as client:
        state = _call(client, "POST", "api/v1/runs", body)
        path = f"api/v1/runs/{quote(state.id, safe='')}"
        try:
            state = _await(client, state, path, progress)
        except KeyboardInterrupt:
            with suppress(CurveproofError):
                _call(client, "POST", f"{path}/cancel")
            raise
    if not state.report:
        raise CurveproofError(plain(f"the server's run ended: {state.error or state.status}", 500))
    return state.report
