"""Validates uploaded vector files in worker processes, under a deadline."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile

from curveproof.engine.errors import CurveproofError, NotFoundError
from curveproof.service.work.pool import RequestLimit, WorkQueue
from curveproof.vectors.encodings.documents import PastLimitError
from curveproof.vectors.validation import Validation, validate
from curveproof.vectors.workers import WorkerPool, WorkerTimeoutError

# A larger upload waits in a file, which the worker reads, so the web process holds no copy of it.
MAX_BYTES_IN_MEMORY = 1 << 20


def _validate(upload: bytes | Path) -> Validation:
    """This runs in a worker process."""
    return validate(upload.read_bytes() if isinstance(upload, Path) else upload)


class Uploads:
    def __init__(self, folder: Path, timeout: float, pool: WorkerPool) -> None:
        self._folder = folder
        self._timeout = timeout
        self._workers = WorkQueue(pool)
        self._requests = RequestLimit(24, "validation")

    def validate(self, chunks: Iterator[bytes]) -> Validation:
        """Reads no chunk unless the request is admitted."""
        with self._requests.admit():
            start = bytearray()
            for chunk in chunks:
                start += chunk
                if len(start) > MAX_BYTES_IN_MEMORY:
                    return self._validate_from_disk(start, chunks)
            return self._validate_in_worker(bytes(start))

    def _validate_from_disk(self, start: bytearray, rest: Iterator[bytes]) -> Validation:
        self._folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._folder) as file:
            file.write(start)
            file.writelines(rest)
            file.flush()
            return self._validate_in_worker(Path(file.name))

    def _validate_in_worker(self, upload: bytes | Path) -> Validation:
        try:
            return self._workers.compute(_validate, upload, timeout=self._timeout)
        except WorkerTimeoutError as error:
            raise PastLimitError(
                f"validating the file took over the limit of {self._timeout:g} s; "
                "split it, or run `curveproof validate` on your own machine"
            ) from error
        except NotFoundError as error:
            # An unknown name in the file is a fault of the request (422), not a missing URL (404).
            raise CurveproofError(error) from error
