"""SQLite, set up so that concurrent writers lose nothing, and deleting gives space back."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Delete, create_engine, event

from curveproof.service.storage.reserve import DiskReserve

FILE_NAME = "curveproof.sqlite3"
# The write-ahead log is kept to about this many pages of 4 kB, so that it fits in the reserve.
LOG_PAGES = 64
PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "secure_delete=ON",  # overwrites a run's headers when they are erased
    f"wal_autocheckpoint={LOG_PAGES}",
)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _pragma(connection: Connection, name: str) -> int:
    return int(connection.exec_driver_sql(f"PRAGMA {name}").scalar_one())


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.reserve = DiskReserve(path.parent)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": 30},
            max_overflow=-1,
            hide_parameters=True,  # an error's text must not carry a run's headers
        )
        event.listen(self._engine, "connect", _configure)

    def read(self) -> Connection:
        return self._engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction. It takes the write lock first, so that what it reads stays true."""
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def require_room_for(self, size: int) -> None:
        """Raises OSError unless the disk can hold `size` bytes in both the log and the database.

        A large write that fitted only in the log would stay there, and use up the reserve.
        """
        if shutil.disk_usage(self.path.parent).free < 2 * size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def delete(self, statement: Delete) -> int:
        """Deletes rows and gives their space back, even on a full disk. Returns their number."""
        with self.reserve.borrowed():
            with self.write() as connection:
                # Zeroing a report's pages would take as much room in the log as the report has.
                # `_shrink` overwrites them or cuts them off anyway.
                connection.exec_driver_sql("PRAGMA secure_delete=FAST")
                try:
                    count = connection.execute(statement).rowcount
                finally:
                    connection.exec_driver_sql("PRAGMA secure_delete=ON")
            self._shrink()
        return count

    def _shrink(self) -> None:
        """Cuts the unused pages off the file, a few at a time, so that the log stays small."""
        with self.read() as connection:
            steps = _pragma(connection, "freelist_count") // LOG_PAGES + 1
        for _ in range(steps):
            with self.write() as connection:
                # Python's driver runs one step of a statement without rows, which frees one page.
                for _ in range(LOG_PAGES):
                    connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
        self.empty_log()

    def enable_shrinking(self) -> None:
        """Rewrites a database that cannot shrink yet. Without room for that, it stays as it is."""
        with self.read() as connection:
            free = shutil.disk_usage(self.path.parent).free
            if not _pragma(connection, "auto_vacuum") and free > 3 * self.path.stat().st_size:
                connection.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")
                connection.exec_driver_sql("VACUUM")

    def empty_log(self) -> None:
        """Empties the write-ahead log, which still holds the old content of erased rows."""
        with self.read() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()
