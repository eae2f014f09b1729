"""Recomputes every case of a vector file: ours, Wycheproof's or NIST's."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

from pydantic import BaseModel

from curveproof.engine.arithmetic import THREADS
from curveproof.vectors.encodings.documents import NotJsonError, PastLimitError
from curveproof.vectors.formats.cavp_reader import CavpReader, is_cavp
from curveproof.vectors.formats.claims import Batch, Finding, Mismatch, Reader, Unsupported
from curveproof.vectors.formats.json_parts import as_utf8
from curveproof.vectors.formats.vector_file_reader import VectorFileReader
from curveproof.vectors.formats.wycheproof_reader import WycheproofReader
from curveproof.vectors.generation.garbage_collector import collector_paused
from curveproof.vectors.validation.cases import judge_batch
from curveproof.vectors.validation.header import header_mismatches

__all__ = ["MAX_FILE_BYTES", "Mismatch", "Unsupported", "Validation", "validate"]

MAX_FILE_BYTES = 64 << 20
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


def _open(data: bytes) -> Reader:
    utf8 = as_utf8(data)
    if re.match(rb"\s*\{", utf8):
        is_wycheproof = re.search(rb'"testGroups"\s*:', utf8)
        return WycheproofReader(utf8) if is_wycheproof else VectorFileReader(utf8)
    if is_cavp(utf8):
        return CavpReader(utf8)
    if not utf8.strip():
        cause = "empty"
    elif "\N{REPLACEMENT CHARACTER}" in utf8[:100].decode(errors="replace")[:20]:
        cause = "not text"
    else:
        cause = "neither a JSON object nor NIST's CAVP text"
    raise NotJsonError(f"not a vector file: it is {cause}")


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
    mismatches: list[Mismatch] = []
    unsupported: list[Unsupported] = []
    mismatch_count = unsupported_count = 0
    for finding in findings:
        if isinstance(finding, Mismatch):
            mismatch_count += 1
            if mismatch_count <= MAX_LISTED:
                mismatches.append(finding)
        else:
            unsupported_count += 1
            if unsupported_count <= MAX_LISTED:
                unsupported.append(finding)
    checked = case_count - unsupported_count
    return Validation(
        ok=checked > 0 and mismatch_count == 0,
        checked=checked,
        mismatches=mismatches,
        unsupported=unsupported,
        mismatch_count=mismatch_count,
        unsupported_count=unsupported_count,
    )


@collector_paused()
def validate(data: bytes) -> Validation:
    if len(data) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES >> 20} MB"
        raise PastLimitError(f"the file is larger than {limit}, which is the limit")
    file = _open(data)
    if file.case_count > FEW_CASES:
        # Read it through once, so that a bad last case is refused before minutes of arithmetic.
        for _ in file.batches():
            pass
    header = header_mismatches(file) if isinstance(file, VectorFileReader) else ()
    return _summary(file.case_count, chain(header, _judge_all(file.batches())))
