"""Writes a file so that a failed write leaves the old one whole."""

import errno
import os
import shutil
from pathlib import Path
from secrets import token_hex

from curveproof.engine.errors import CurveproofError

# These hold names for files that are already open, such as /dev/stdout.
OPEN_FILE_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
# The file may be writable although it cannot be replaced, as when it is mounted in a container.
NOT_REPLACEABLE = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS)


def prepare_to_save(path: Path) -> None:
    """Call this before long work, so that a path that cannot be used does not waste it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        raise CurveproofError(f"{path} is a folder; give a file's name")


def is_same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def save(path: Path, data: bytes) -> None:
    try:
        if not _replaced(path, data):
            path.write_bytes(data)
    except OSError as error:
        raise CurveproofError(f"cannot write {path}: {error.strerror}") from error


def _replaced(path: Path, data: bytes) -> bool:
    """False if the path can only be written in place."""
    if path.parent in OPEN_FILE_FOLDERS:
        return False
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        return False
    target = path.resolve()  # a symbolic link stays one
    draft = target.with_name(f".{token_hex(8)}.part")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno in NOT_REPLACEABLE:
            return False
        raise
    finally:
        if draft.exists():
            draft.unlink()
    return True
