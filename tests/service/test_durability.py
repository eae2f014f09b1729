"""Runs survive killed processes and restarts, and a failing database is reported."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import event

from curveproof.service.runs import Submission
from curveproof.service.settings import Settings
from curveproof.service.storage.database import FILE_NAME
from curveproof.service.storage.migration import migrate
from curveproof.service.storage.queue import RunQueue
from curveproof.service.web.app import create_app
from curveproof.service.web.state import Service
from tests.service.harness import free_port, gone, right, wait_for
from tests.support import curveproof

SUBMISSION = Submission(endpoint="http://127.0.0.1:9/")  # stored, and never called


@pytest.fixture
def unstarted(tmp_path):
    """A service in this process. Its runs stay queued until the test calls `start`."""
    migrate(tmp_path / FILE_NAME)
    service = Service(Settings(data=tmp_path))
    yield service
    service.database.close()


@pytest.mark.slow
@pytest.mark.parametrize("killed", ["everything", "supervisor", "web process", "run's process"])
def test_a_run_finishes_after_kill_9(start, paused, killed):
    service = start()
    run_id = service.submit(paused.url)
    assert paused.got_a_batch.wait(60)
    web, *children = service.descendants()
    if killed == "everything":
        service.kill()
    elif killed == "supervisor":
        service.process.kill()
        service.process.wait()
    elif killed == "web process":
        web.kill()
    else:
        for process in children:
            process.kill()
    gone(children)
    if killed in ("everything", "supervisor"):
        gone([web])
        service.start()
    paused.resumed.set()
    wait_for(service.healthy)
    assert service.ended(run_id)["verdict"] == "pass"


@pytest.mark.slow
def test_a_run_that_keeps_crashing_ends_as_an_error(start, paused):
    service = start()
    run_id = service.submit(paused.url)
    for _ in range(3):
        assert paused.got_a_batch.wait(60)
        paused.got_a_batch.clear()
        [process] = service.workers()
        process.kill()
    run = service.ended(run_id)
    assert (run["status"], run["verdict"]) == ("error", "error")
    assert "crashed 3 times; its last process was killed by signal 9" in run["error"]


def test_a_run_that_keeps_crashing_the_service_is_given_up(unstarted, monkeypatch):
    queue = RunQueue(unstarted.database, per_server=1)
    run = unstarted.runs.add(SUBMISSION)
    for _ in range(50):
        queue.release(queue.claim())  # as on SIGTERM, which does not count
    monkeypatch.setattr("curveproof.service.storage.queue.LEASE_SECONDS", 0)
    assert [queue.claim().attempt for _ in range(20)] == list(range(1, 21))
    unstarted.start()
    error = wait_for(lambda: unstarted.runs.get(run.id).error)
    unstarted.stop()
    assert "interrupted 20 times" in error


@pytest.mark.parametrize("damage", ["header", "last page", "emptied", "removed"])
def test_the_health_check_sees_a_damaged_database(unstarted, damage, monkeypatch):
    # Otherwise one check that a busy machine slows down would put off the next for minutes.
    monkeypatch.setattr("curveproof.service.storage.health.PAUSE_PER_SECOND_CHECKED", 0)
    padded = SUBMISSION.model_copy(update={"headers": {"X-Padding": "x" * 1000}})
    for _ in range(20):
        unstarted.runs.add(padded)
    unstarted.database.close()
    client = create_app(unstarted).test_client()
    assert client.get("/healthz").status_code == 200

    path = unstarted.database.path
    sound = path.read_bytes()
    if damage == "removed":
        path.unlink()
    else:
        junk = b"\xff" * 4096
        damaged = {"header": junk + sound[4096:], "last page": sound[:-4096] + junk, "emptied": b""}
        path.write_bytes(damaged[damage])
    assert client.get("/healthz").status_code == 503
    assert "cannot read its database" in client.get("/healthz").json["detail"]
    assert client.get("/api/v1/runs").status_code == 503


@pytest.mark.slow
def test_sigterm_ends_cleanly_and_keeps_everything(start, serve, paused):
    service = start()
    finished = service.ended(service.submit(serve(right).url))
    assert service.http.get("/api/v1/vectors/P-256/double").is_success
    interrupted = service.submit(paused.url)
    assert paused.got_a_batch.wait(60)
    processes = service.descendants()
    service.process.terminate()
    assert service.process.wait(60) == 0
    gone(processes)
    assert "Traceback" not in service.log_file.read_text()
    with closing(sqlite3.connect(service.data / FILE_NAME)) as database:
        statuses = database.execute("SELECT status FROM runs ORDER BY number").fetchall()
    assert statuses == [("done",), ("queued",)]
    paused.resumed.set()
    service.start()
    assert service.run(finished["id"]) == finished
    assert service.ended(interrupted)["verdict"] == "pass"


@pytest.mark.thorough
def test_sigterm_puts_runs_back_while_a_request_uses_up_the_grace_period(start, paused, cleanup):
    service = start()
    service.submit(paused.url)
    assert paused.got_a_batch.wait(60)
    download = b"GET /api/v1/vectors.tar.gz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    never_read, _ = service.send_raw(download)
    cleanup.enter_context(never_read)
    service.process.terminate()
    service.process.wait(60)
    with closing(sqlite3.connect(service.data / FILE_NAME)) as database:
        assert database.execute("SELECT status, attempt FROM runs").fetchall() == [("queued", 0)]


def test_an_attempt_that_outlived_its_lease_cannot_write(unstarted, monkeypatch):
    queue = RunQueue(unstarted.database, per_server=1)
    run = unstarted.runs.add(SUBMISSION)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    stale = queue.claim()
    assert queue.claim() is None
    monkeypatch.setattr(time, "time", lambda: now + 60)
    current = queue.claim()
    assert not queue.renew(stale, 1, 2)
    queue.fail(stale, "stale")
    queue.fail(current, "current")
    assert unstarted.runs.get(run.id).error == "current"


def test_a_full_disk_is_explained_and_harms_nothing(unstarted, serve):
    kept = unstarted.runs.add(SUBMISSION)

    def forbid_growth(connection, *_):
        connection.execute("PRAGMA max_page_count=1")  # gives the same error as a full disk

    with unstarted.database.read() as connection:
        event.listen(connection.engine, "checkout", forbid_growth)
    client = create_app(unstarted).test_client()
    body = {"endpoint": serve(right).url, "headers": {"X-Padding": "x" * 50_000}}
    reply = client.post("/api/v1/runs", json=body)
    assert reply.status_code == 507
    assert "disk is full" in reply.json["detail"]
    assert [run.id for run in unstarted.runs.page(before=None, limit=9).runs] == [kept.id]


def test_retention_takes_only_old_finished_runs(unstarted, monkeypatch):
    old, unfinished, recent = (unstarted.runs.add(SUBMISSION).id for _ in range(3))
    unstarted.runs.cancel(old)
    later = time.time() + 3 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    unstarted.runs.cancel(recent)
    unstarted.runs.delete_older_than(2)
    assert [run.id for run in unstarted.runs.page(before=None, limit=9).runs] == [
        recent,
        unfinished,
    ]


@pytest.mark.slow
def test_retention_is_off_unless_set(start, serve):
    service = start()
    run_id = service.ended(service.submit(serve(right).url))["id"]
    service.kill()
    service.start()
    assert service.run(run_id)["status"] == "done"
    service.kill()
    service.environment["CURVEPROOF_RETENTION_DAYS"] = "0.000001"
    service.start()
    assert wait_for(lambda: service.run(run_id)["status"] == 404)


@pytest.mark.parametrize("cause", ["newer release", "not a database"])
def test_a_database_that_cannot_be_used_is_refused_untouched(tmp_path, cause):
    path = tmp_path / FILE_NAME
    if cause == "newer release":
        migrate(path)
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE alembic_version SET version_num = '999'")
    else:
        shutil.copy(__file__, path)
    before = path.read_bytes()
    result = curveproof("serve", "--port", free_port(), "--data", tmp_path)
    assert (result.returncode, path.read_bytes()) == (2, before)
    assert cause in result.stderr


def test_a_port_in_use_is_explained(shared, tmp_path):
    result = curveproof("serve", "--port", shared.port, "--data", tmp_path)
    assert result.returncode == 2
    assert "cannot listen" in result.stderr
