"""For devices that cannot be reached: a file of requests out, a file of replies back.

Both hold the lines of the stdio protocol, so `adapter < requests > responses` is enough.
"""

import json
import shlex
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from curveproof.conformance.protocol.messages import (
    HELLO,
    BadReplyError,
    Message,
    batch_request,
    in_batches,
    parse_results,
)
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.plan import MAX_SAMPLES, Plan
from curveproof.conformance.run.samples import sample_for
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError, parse_document
from curveproof.vectors.release import RELEASE

M = TypeVar("M", bound=BaseModel)


class RecordedRun(BaseModel):
    """A hello that also records how to make the same cases again."""

    release: str
    plan: Plan
    samples: int = 0  # apart from the plan, since a file of release 1.0.0 has none


class Request(BaseModel):
    op: str
    curve: str
    cases: list[dict[str, str]]


def request_lines(plan: Plan, batch_size: int) -> Iterator[str]:
    if not (suites := plan.suites()):
        raise CurveproofError("nothing to ask: no chosen curve has a chosen operation or case")
    recorded = RecordedRun(release=RELEASE, plan=plan, samples=plan.samples)
    yield json.dumps(HELLO | recorded.model_dump(exclude_defaults=True))
    for suite, everything in zip(suites, CaseSource(plan).cases(suites), strict=True):
        for batch in in_batches(plan.choose(everything) + sample_for(plan, suite), batch_size):
            yield json.dumps(batch_request(*suite, batch))


def _lines(file: Path) -> list[bytes]:
    data = file.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")
    if not (lines := [line for line in text.encode().splitlines() if line.strip()]):
        raise CurveproofError(f"{file} is empty")
    return lines


def _key(curve: str, op: str, inputs: dict[str, str]) -> str:
    return json.dumps([curve, op, inputs], sort_keys=True)


class RecordedTransport:
    """Answers from a response file. A missing or broken line fails the cases of its request."""

    can_restart = False
    takes_new_cases = False

    def __init__(self, requests: Path, responses: Path) -> None:
        self.target = shlex.join(["--requests", str(requests), "--responses", str(responses)])
        self._file = requests
        first_request, *asked = _lines(requests)
        self._hello, *replies = _lines(responses)
        self._recorded = self._parse(RecordedRun, first_request)
        if len(replies) > len(asked):
            found = f"{len(replies) + 1} lines, but {requests} has only {len(asked) + 1}"
            raise CurveproofError(f"{responses} has {found}")
        self._results: dict[str, deque[Message]] = defaultdict(deque)
        for number, (line, reply) in enumerate(zip_longest(asked, replies), 2):
            request = self._parse(Request, line)
            try:
                if reply is None:
                    raise BadReplyError("the file ends before it")
                results = parse_results(reply, len(request.cases))
            except BadReplyError as error:
                results = [{"error": f"reply {number}: {error}"}] * len(request.cases)
            for inputs, result in zip(request.cases, results, strict=True):
                self._results[_key(request.curve, request.op, inputs)].append(result)

    def plan_under(self, chosen: Plan, seed: str | None) -> Plan:
        """The plan that made the requests, narrowed and judged as `chosen` says."""
        recorded = self._recorded.plan
        if seed not in (None, recorded.seed):
            raise CurveproofError(
                f"{self._file} was made with the seed {recorded.seed!r}, not {seed!r}:"
                " leave the seed out, or make the requests again"
            )
        changes = chosen.model_dump(exclude={"seed"}, exclude_defaults=True)
        changes["samples"] = min(changes.get("samples", MAX_SAMPLES), self._recorded.samples)
        return recorded.narrowed(changes)

    def _parse(self, model: type[M], line: bytes) -> M:
        try:
            return parse_document(model, line, "a file from `curveproof requests`")
        except BadDocumentError as error:
            raise CurveproofError(f"{self._file}: {error}") from error

    def exchange(self, request: Message) -> bytes:
        if request["op"] == "hello":
            return self._hello
        keys = (_key(request["curve"], request["op"], inputs) for inputs in request["cases"])
        try:
            return json.dumps({"results": [self._results[key].popleft() for key in keys]}).encode()
        except IndexError:
            raise CurveproofError(
                f"{self._file} lacks cases of {request['curve']}/{request['op']}: it is cut short "
                f"or edited, or needs the release that wrote it ({self._recorded.release!r})"
            ) from None

    def reset(self) -> str:
        return ""

    def close(self) -> None:
        """The files are already closed."""
