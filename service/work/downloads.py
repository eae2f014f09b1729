"""Vector files, generated and compressed once, then served from a bounded cache on disk.

The checker's cache (conformance/run/cache.py) cannot serve here. It holds cases, for any process
to read. This one holds the very bytes to send, plain and gzipped, with the hash for their ETag,
and gives fresh seeds a quota of their own.
"""

import gzip
import logging
import shutil
from collections import OrderedDict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from weakref import WeakValueDictionary

from curveproof.engine.catalogue import find_curve
from curveproof.service.work.pool import RequestLimit, WorkQueue
from curveproof.vectors.formats import find_format
from curveproof.vectors.generation.suites import export_suite
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.workers import WorkerPool

log = logging.getLogger(__name__)


class FileKey(NamedTuple):
    """Says which vector file is meant. The names are canonical, so each file has one key."""

    curve: str
    op: str
    seed: str = "0"
    format: str = "json"
    policy: str = "default"
    part: int = 0  # which of the suite's files, in a format that has several

    @property
    def fresh(self) -> bool:
        """Whether it has another seed or policy than the usual files. There is no end of those."""
        return self.seed != "0" or self.policy != "default"


class Download(NamedTuple):
    body: bytes
    sha256: str  # of the uncompressed file


class _Entry(NamedTuple):
    plain_sha256: str
    gzipped_sha256: str
    size: int  # of both files


def _generate(key: FileKey) -> dict[FileKey, tuple[bytes, bytes]]:
    """Each file of the key's suite, and the same gzipped. This runs in a worker process."""
    curve, policy = find_curve(key.curve), parse_policy([key.policy])
    files = export_suite(curve, key.op, key.seed, key.format, policy).files
    return {
        key._replace(part=part): (files[name], gzip.compress(files[name], 6, mtime=0))
        for part, name in enumerate(find_format(key.format).file_names(curve, key.op))
    }


class FileCache:
    """Files on disk, up to `max_bytes`. The least recently used is removed first."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        self._entries: OrderedDict[FileKey, _Entry] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def get(self, key: FileKey, gzipped: bool) -> Download | None:
        """None if the file was never stored, has been removed, or is damaged."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            entry = self._entries[key]
        try:
            body = self._path(key, gzipped).read_bytes()
        except OSError:
            return None
        expected = entry.gzipped_sha256 if gzipped else entry.plain_sha256
        if sha256(body).hexdigest() != expected:
            log.warning("a cached vector file is damaged, and will be generated again")
            return None
        return Download(body, entry.plain_sha256)

    def put(self, key: FileKey, plain: bytes, gzipped: bytes) -> None:
        """Stores both forms of a file, if there is room for them."""
        size = len(plain) + len(gzipped)
        if size > self._max_bytes:
            return
        entry = _Entry(sha256(plain).hexdigest(), sha256(gzipped).hexdigest(), size)
        with self._lock:
            self._remove(key)
            while self._size + size > self._max_bytes:
                least_recent = next(iter(self._entries))
                self._remove(least_recent)
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                # The cache must never take the room that reports need.
                if shutil.disk_usage(self._folder).free < size + self._max_bytes // 4:
                    return
                self._path(key, gzipped=False).write_bytes(plain)
                self._path(key, gzipped=True).write_bytes(gzipped)
            except OSError as error:
                log.warning("cannot cache a vector file: %s", error)
                self._remove(key)
                return
            self._entries[key] = entry
            self._size += size

    def _path(self, key: FileKey, gzipped: bool) -> Path:
        name = sha256(ascii(key).encode()).hexdigest()
        return self._folder / (f"{name}.gz" if gzipped else name)

    def _remove(self, key: FileKey) -> None:
        if entry := self._entries.pop(key, None):
            self._size -= entry.size
        for gzipped in (False, True):
            with suppress(OSError):
                self._path(key, gzipped).unlink()


class Quota(NamedTuple):
    """What one class of files may use: disk, workers and threads."""

    cache: FileCache
    workers: WorkQueue
    files: RequestLimit
    # Apart from `files`, because an archive is under way for as long as its reader likes.
    archives: RequestLimit


class Downloads:
    """Gives vector files. Fresh ones have their own quota, so they cannot crowd out the usual."""

    def __init__(self, folder: Path, max_bytes: int, pool: WorkerPool) -> None:
        self._usual = Quota(
            cache=FileCache(folder / "usual", max_bytes * 3 // 4),
            workers=WorkQueue(pool),
            files=RequestLimit(64, "vector files"),
            archives=RequestLimit(48, "archives"),
        )
        self._fresh = Quota(
            cache=FileCache(folder / "fresh", max_bytes // 4),
            workers=WorkQueue(pool),
            files=RequestLimit(12, "fresh seeds"),
            archives=RequestLimit(24, "archives of fresh seeds"),
        )
        self._file_locks: WeakValueDictionary[FileKey, Lock] = WeakValueDictionary()
        self._lock = Lock()

    def quota(self, key: FileKey) -> Quota:
        return self._fresh if key.fresh else self._usual

    def get(self, key: FileKey, gzipped: bool = False) -> Download:
        """Raises BusyError if the file is not cached, and too many requests wait already."""
        quota = self.quota(key)
        if cached := quota.cache.get(key, gzipped):
            return cached
        with quota.files.admit():
            return self.wait_for(key, gzipped)

    def wait_for(self, key: FileKey, gzipped: bool = False) -> Download:
        """Like `get`, for a caller that a RequestLimit has already admitted."""
        quota = self.quota(key)
        with self._lock:
            file_lock = self._file_locks.setdefault(key, Lock())
        # Of the requests for one file, the first generates it, and the others find it cached.
        with file_lock:
            if cached := quota.cache.get(key, gzipped):
                return cached
            files = quota.workers.compute(_generate, key)
            for each, forms in files.items():
                quota.cache.put(each, *forms)
        plain, compressed = files[key]
        return Download(compressed if gzipped else plain, sha256(plain).hexdigest())
