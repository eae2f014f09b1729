"""The service's processes and memory: `python -m tests.benchmarks.service_memory`. Needs Linux."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from tests.service.harness import RunningService

CURVES = ["P-256", "P-384", "secp256k1", "brainpoolP256r1"]
OPERATIONS = ["ecdh", "ecdsa_verify", "mul"]
UPLOAD_BYTES = 31_000_000


def sample(service):
    """Processes, their resident MB, and the same with each shared page counted once."""
    processes = [psutil.Process(service.process.pid), *service.descendants()]
    usage = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            usage.append(process.memory_full_info())
    return len(usage), sum(u.rss for u in usage) / 1e6, sum(u.pss for u in usage) / 1e6


def cold_downloads(service):
    paths = [f"/api/v1/vectors/{curve}/{op}" for curve in CURVES for op in OPERATIONS]
    samples = []
    started = time.monotonic()
    with ThreadPoolExecutor(len(paths)) as clients:
        replies = [clients.submit(service.http.get, path) for path in paths]
        while not all(reply.done() for reply in replies):
            samples.append(sample(service))
            time.sleep(0.1)
    assert all(reply.result().is_success for reply in replies)
    processes, resident, proportional = map(max, zip(*samples, strict=True))
    print(
        f"{len(paths)} cold downloads in {time.monotonic() - started:.1f} s: at most {processes} "
        f"processes, {resident:.0f} MB resident, {proportional:.0f} MB with shared pages once"
    )


def peak_resident_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1e3


def uploads(service):
    """The files are padded with spaces, so that this measures the web process, not the judge."""
    file = service.http.get("/api/v1/vectors/P-256/double").content.ljust(UPLOAD_BYTES)
    web = service.descendants()[0]
    before = peak_resident_mb(web)
    with ThreadPoolExecutor(6) as clients:
        replies = clients.map(
            lambda _: service.http.post("/api/v1/validate", content=file), range(6)
        )
        assert all(reply.json()["ok"] for reply in replies)
    print(f"6 uploads of 31 MB: the web process grows by {peak_resident_mb(web) - before:.0f} MB")


def main():
    for measure in (cold_downloads, uploads):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(RunningService(Path(folder))) as service,
        ):
            measure(service)


if __name__ == "__main__":
    main()
