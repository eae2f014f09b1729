"""Recomputes every case of a vector file: ours, Wycheproof's, NIST's or Rooterberg's."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import Any

from pydantic import BaseModel

from curveproof.engine.arithmetic import THREADS
from curveproof.vectors.formats.claims import Batch, Finding, Mismatch, Note, Reader, Unsupported
from curveproof.vectors.formats.opening import MAX_FILE_BYTES, open_file
from curveproof.vectors.formats.vector_file_reader import VectorFileReader
from curveproof.vectors.generation.garbage_collector import collector_paused
from curveproof.vectors.validation.cases import judge_batch
from curveproof.vectors.validation.header import header_findings

__all__ = [
    "MAX_FILE_BYTES",
    "Mismatch",
    "Note",
    "Unsupported",
    "Validation",
    "validate",
    "validate_opened",
]

MAX_LISTED = 10_000
FEW_CASES = 5_000  # more than any suite has
# Python judges one batch while the engine computes others. More threads would only wait for it.
JUDGING_THREADS = min(THREADS, 4)


class Validation(BaseModel):
    """`ok` needs at least one case checked, and no mismatch. Each list stops at 10,000."""

    ok: bool
    checked: int
    mismatches: list[Mismatch]
    unsupported: list[Unsupported]
    mismatch_count: int
    unsupported_count: int
    notes: list[Note] = []
    note_count: int = 0


def _judge_all(batches: Iterable[Batch]) -> Iterator[Finding]:
    """In the file's order. `Executor.map` would read every batch into memory first."""
    running: deque[Future[list[Finding]]] = deque()
    with ThreadPoolExecutor(JUDGING_THREADS) as pool:
        for batch in batches:
            running.append(pool.submit(judge_batch, batch))
            if len(running) > JUDGING_THREADS:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _summary(case_count: int, findings: Iterable[Finding]) -> Validation:
    listed: dict[type, list[Any]] = {Mismatch: [], Unsupported: [], Note: []}
    counts: Counter[type] = Counter()
    for finding in findings:
        kind = type(finding)
        counts[kind] += 1
        if counts[kind] <= MAX_LISTED:
            listed[kind].append(finding)
    checked = case_count - counts[Unsupported]
    return Validation(
        ok=checked > 0 and counts[Mismatch] == 0,
        checked=checked,
        mismatches=listed[Mismatch],
        unsupported=listed[Unsupported],
        mismatch_count=counts[Mismatch],
        unsupported_count=counts[Unsupported],
        notes=listed[Note],
        note_count=counts[Note],
    )


def validate_opened(file: Reader) -> Validation:
    if file.case_count > FEW_CASES:
        # Read it through once, so that a bad last case is refused before minutes of arithmetic.
        for _ in file.batches():
            pass
    header = header_findings(file) if isinstance(file, VectorFileReader) else ()
    return _summary(file.case_count, chain(header, _judge_all(file.batches())))


@collector_paused()
def validate(data: bytes, other_half: bytes | None = None) -> Validation:
    """`other_half` is for an ACVP prompt and its results."""
    return validate_opened(open_file(data, other_half))
