"""Tells whether the database on disk is sound."""

import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Lock
from time import monotonic

# A check reads the whole file. After one that takes longer than this, the next has to wait.
QUICK_SECONDS = 0.05
PAUSE_PER_SECOND_CHECKED = 100


def _find_damage(path: Path) -> str | None:
    # A new connection, because the open ones would answer from the pages in their memory.
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("SELECT id FROM runs LIMIT 1").fetchall()  # an empty file has no table
            [verdict] = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else "its pages are damaged"


class DatabaseHealth:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._damage: str | None = None
        self._next_check = monotonic()
        self._checking = Lock()

    def damage(self) -> str | None:
        """What is wrong, if anything. During a check, other callers get the last one's answer."""
        if self._checking.acquire(blocking=False):
            try:
                self._check_if_due()
            finally:
                self._checking.release()
        return self._damage

    def _check_if_due(self) -> None:
        started = monotonic()
        if started < self._next_check:
            return
        self._damage = _find_damage(self._path)
        seconds = monotonic() - started
        excess = max(0, seconds - QUICK_SECONDS)
        self._next_check = monotonic() + PAUSE_PER_SECOND_CHECKED * excess
