"""Keeps generated suites on disk. Nothing here fails a run: at worst a suite is built again."""

import json
import os
import zlib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_hex

from platformdirs import user_cache_path

from curveproof import engine, vectors
from curveproof.engine import _native

MAX_BYTES = 512 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("CURVEPROOF_CACHE") or user_cache_path("curveproof")).absolute()


def _code_digest() -> str:
    """Of everything that has a say in a suite, so that no change can be served an old one."""
    digest = sha256(Path(_native.__file__).read_bytes())
    for package in (engine, vectors):
        folder = Path(str(package.__file__)).parent
        for file in sorted(folder.rglob("*")):
            if file.suffix in (".py", ".json") and file.is_file():
                name = file.relative_to(folder).as_posix()
                digest.update(sha256(name.encode() + file.read_bytes()).digest())
    return digest.hexdigest()


# Taken at import: a server must not file old code's suites under an upgrade's digest.
CODE_DIGEST = _code_digest()


def entry_for(*key: object) -> Path:
    name = sha256(json.dumps([CODE_DIGEST, *key]).encode()).hexdigest()
    return cache_folder() / "suites" / f"{name}.suite"


def read(entry: Path) -> bytes | None:
    try:
        data = zlib.decompress(entry.read_bytes())  # whose checksum shows any damage
    except (OSError, zlib.error):
        return None
    with suppress(OSError):
        entry.touch()
    return data


def write(entry: Path, data: bytes) -> None:
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft = entry.with_stem(token_hex())
        draft.write_bytes(zlib.compress(data, 1))
        draft.replace(entry)
        _evict(entry.parent)


def _evict(folder: Path) -> None:
    """Keeps the most recently used suites that fit, and deletes the others."""
    entries = [(file.stat(), file) for file in folder.glob("*.suite")]
    room = MAX_BYTES
    for status, file in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        room -= status.st_size
        if room < 0:
            file.unlink(missing_ok=True)
