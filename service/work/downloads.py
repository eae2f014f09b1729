"""Vector files, generated and compressed once, then served from a bounded cache on disk."""

import gzip
import logging
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from weakref import WeakValueDictionary

from curveproof.engine.catalogue import find_curve
from curveproof.service.work.pool import Seats, compute
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.judging.policies import parse_policy

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    curve: str
    op: str
    seed: str = "0"
    format: str = "json"
    policy: str = "default"

    @property
    def fresh(self) -> bool:
        return (self.seed, self.policy) != ("0", "default")


class Download(NamedTuple):
    body: bytes
    sha256: str  # of the uncompressed file


def _generate(wanted: Wanted) -> tuple[bytes, bytes]:
    curve, policy = find_curve(wanted.curve), parse_policy([wanted.policy])
    plain = render_suite(curve, wanted.op, wanted.seed, wanted.format, policy)
    return plain, gzip.compress(plain, 6, mtime=0)


class Shelf:
    """Files under a size limit; the one used longest ago goes first."""

    def __init__(self, folder: Path, limit: int, seats: Seats) -> None:
        self.seats = seats
        self._folder, self._limit = folder, limit
        self._entries: dict[Wanted, tuple[str, int]] = {}
        self._size = 0
        self._lock = Lock()

    def _path(self, wanted: Wanted, compressed: bool) -> Path:
        return self._folder / (sha256(ascii(wanted).encode()).hexdigest() + ".gz" * compressed)

    def get(self, wanted: Wanted, compressed: bool) -> Download | None:
        with suppress(KeyError, OSError):
            with self._lock:
                digest, _ = self._entries[wanted] = self._entries.pop(wanted)
            return Download(self._path(wanted, compressed).read_bytes(), digest)
        return None

    def put(self, wanted: Wanted, digest: str, plain: bytes, packed: bytes) -> None:
        size = len(plain) + len(packed)
        with self._lock:
            self._drop(wanted)
            while self._entries and self._size + size > self._limit:
                self._drop(next(iter(self._entries)))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # The cache must never take the room that reports need.
            if size > self._limit or shutil.disk_usage(self._folder).free < self._limit // 4:
                return
            self._path(wanted, False).write_bytes(plain)
            self._path(wanted, True).write_bytes(packed)
        except OSError as error:
            log.warning("cannot cache a vector file: %s", error)
            self._drop(wanted)
            return
        with self._lock:
            self._entries[wanted] = digest, size
            self._size += size

    def _drop(self, wanted: Wanted) -> None:
        self._size -= self._entries.pop(wanted, ("", 0))[1]
        for compressed in (False, True):
            with suppress(OSError):
                self._path(wanted, compressed).unlink()


class Downloads:
    """Fresh seeds have a shelf and seats of their own, so they cannot crowd the usual files out."""

    def __init__(self, folder: Path, limit: int) -> None:
        # Starting empty means that no file of another release is ever served.
        shutil.rmtree(folder, ignore_errors=True)
        self._usual = Shelf(folder / "usual", limit * 3 // 4, Seats(64, "vector files"))
        self._fresh = Shelf(folder / "fresh", limit // 4, Seats(12, "fresh seeds"))
        self._under_way: WeakValueDictionary[Wanted, Lock] = WeakValueDictionary()
        self._lock = Lock()

    def shelf(self, wanted: Wanted) -> Shelf:
        return self._fresh if wanted.fresh else self._usual

    def get(self, wanted: Wanted, compressed: bool = False) -> Download:
        shelf = self.shelf(wanted)
        if cached := shelf.get(wanted, compressed):
            return cached
        with shelf.seats.taken():
            return self.get_seated(wanted, compressed)

    def get_seated(self, wanted: Wanted, compressed: bool = False) -> Download:
        """For a caller that holds a seat. Those who want one file wait for one generation."""
        shelf = self.shelf(wanted)
        with self._lock:
            turn = self._under_way.setdefault(wanted, Lock())
        with turn:
            if cached := shelf.get(wanted, compressed):
                return cached
            plain, packed = compute(_generate, wanted)
            digest = sha256(plain).hexdigest()
            shelf.put(wanted, digest, plain, packed)
        return Download(packed if compressed else plain, digest)
