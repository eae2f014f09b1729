"""Disk space that is set aside, because SQLite needs some room even to delete or to open."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

RESERVE_BYTES = 4 << 20
# Left free beside the reserve, so that a new run can be stored as soon as an old one is deleted.
WORKING_BYTES = 256 << 10


class DiskReserve:
    """A file whose only purpose is to be removed when its space is needed."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "reserve"
        self._lock = Lock()

    def release(self) -> None:
        self._file.unlink(missing_ok=True)

    def restore(self) -> None:
        """Sets aside the whole reserve, or as large a part of it as the disk has room for."""
        with suppress(OSError):
            self.release()
            free = self._free_bytes()
            size = min(RESERVE_BYTES, max(free - WORKING_BYTES, free // 2))
            self._file.write_bytes(os.urandom(size))  # a file system could compress zeros away

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Frees the reserve for a while, if the disk is short of room."""
        if self._file.exists() and self._free_bytes() > 2 * RESERVE_BYTES:
            yield
            return
        with self._lock:
            self.release()
            try:
                yield
            finally:
                self.restore()

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._file.parent).free
