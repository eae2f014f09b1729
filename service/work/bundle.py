"""Packs many files into a tar.gz as it is sent. The same files always give the same bytes."""

import tarfile
from collections.abc import Iterable, Iterator
from gzip import GzipFile
from io import BytesIO

from curveproof.service.work.downloads import Download

MANIFEST = "SHA256SUMS"
CHUNK_BYTES = 64 << 10  # small, so that a slow reader sends each one within the stall time-out


def _add(archive: tarfile.TarFile, name: str, body: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size = len(body)
    archive.addfile(member, BytesIO(body))


def _drain(buffer: BytesIO) -> Iterator[bytes]:
    """Yields what the buffer holds, and empties it."""
    buffer.seek(0)
    while chunk := buffer.read(CHUNK_BYTES):
        yield chunk
    buffer.seek(0)
    buffer.truncate()


def bundle(files: Iterable[tuple[str, Download]]) -> Iterator[bytes]:
    """The archive of these named files, in chunks. Its last file lists their hashes."""
    unsent = BytesIO()
    manifest = []
    with (
        GzipFile(fileobj=unsent, mode="wb", compresslevel=4, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w|") as archive,
    ):
        for name, download in files:
            _add(archive, name, download.body)
            manifest.append(f"{download.sha256}  {name}\n")
            yield from _drain(unsent)
        _add(archive, MANIFEST, "".join(manifest).encode())
    yield from _drain(unsent)
