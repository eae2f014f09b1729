"""The service on a small file system that really fills up. Only the test's processes see it."""

import errno
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from curveproof.service.storage.database import FILE_NAME
from tests.service.harness import right, wait_for
from tests.support import ROOT, needs

pytestmark = needs("unshare", "nsenter")

DISK_BYTES = 48 << 20
MOUNT = f'mount -t tmpfs -o size={DISK_BYTES} tmpfs "$0" && echo mounted && exec cat'
REPORT_BYTES = 10 << 20  # more than the service's reserve


class SmallDisk:
    def __init__(self, holder, mount_point):
        self.folder = Path(f"/proc/{holder.pid}/root{mount_point}")
        self.launcher = ["nsenter", f"--target={holder.pid}", "-U", "-m", "--preserve-credentials"]

    def free_bytes(self):
        return shutil.disk_usage(self.folder).free

    def fill(self):
        # Never the machine's own disk, which is what the path names if the mount is not seen.
        assert shutil.disk_usage(self.folder).total == DISK_BYTES
        with (
            (self.folder / "filler").open("ab", buffering=0) as file,
            pytest.raises(OSError) as full,
        ):
            while True:
                file.write(bytes(4096))
        assert full.value.errno == errno.ENOSPC


@pytest.fixture
def disk(tmp_path):
    mount_point = tmp_path / "data"
    mount_point.mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, mount_point]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs a user namespace in which to mount a small file system")
        yield SmallDisk(holder, mount_point)


@pytest.fixture
def run_ids(disk, tmp_path):
    """Puts the first release's database on the disk. Its first run gets a large report."""
    path = shutil.copy(ROOT / "tests/released/1.0.0" / FILE_NAME, tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        ids = [
            run_id for [run_id] in database.execute("SELECT id FROM runs ORDER BY report IS NULL")
        ]
        pad = "UPDATE runs SET report = report || ? WHERE id = ?"
        database.execute(pad, [" " * REPORT_BYTES, ids[0]])
    shutil.copy(path, disk.folder)
    return ids


@pytest.mark.slow
@pytest.mark.parametrize(
    "restart",
    [
        "after SIGTERM",
        pytest.param("after SIGKILL", marks=pytest.mark.slow),
        pytest.param("none", marks=pytest.mark.slow),
    ],
)
def test_deleting_runs_frees_a_full_disk(disk, run_ids, start, serve, restart):
    large, small, *kept = run_ids
    service = start(launcher=disk.launcher)
    if restart == "after SIGTERM":
        service.process.terminate()
        service.process.wait()
    elif restart == "after SIGKILL":
        service.kill()
    disk.fill()
    if restart != "none":
        service.start()
        disk.fill()

    body = {"endpoint": serve(right).url, "headers": {"X-Padding": "x" * 50_000}}
    assert service.http.post("/api/v1/runs", json=body).status_code == 507
    assert service.healthy()
    assert service.run(large)["report"]
    assert service.http.get("/api/v1/vectors/P-256/double").is_success

    assert service.http.delete(f"/api/v1/runs/{small}").status_code == 204
    disk.fill()
    assert service.http.delete(f"/api/v1/runs/{large}").status_code == 204
    assert disk.free_bytes() > 0.9 * REPORT_BYTES
    assert {run["id"] for run in service.http.get("/api/v1/runs").json()["runs"]} == set(kept)
    assert service.ended(service.submit(body["endpoint"]))["verdict"] == "pass"


def test_a_run_can_be_cancelled_on_a_full_disk(disk, start, paused):
    service = start(launcher=disk.launcher)
    run_id = service.submit(paused.url)
    assert paused.got_a_batch.wait(60)
    disk.fill()
    assert service.http.post(f"/api/v1/runs/{run_id}/cancel").json()["status"] == "cancelled"


@pytest.mark.slow
def test_a_run_that_met_a_full_disk_finishes_when_there_is_room(disk, start, paused):
    service = start(launcher=disk.launcher)
    run_id = service.submit(paused.url)
    assert paused.got_a_batch.wait(60)
    disk.fill()
    paused.resumed.set()
    wait_for(lambda: "will start again" in service.log_file.read_text())
    (disk.folder / "filler").unlink()
    assert service.ended(run_id)["verdict"] == "pass"
