"""Limits on processes, time and rate, against a running service."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.service.harness import wait_for
from tests.support import needs

FILE = "/api/v1/vectors/P-256/double"


@pytest.mark.slow
@needs("taskset")
def test_a_dozen_cold_downloads_share_one_small_pool(start):
    two_processors = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    service = start(launcher=["taskset", "--cpu-list", two_processors])
    seen = set()
    with ThreadPoolExecutor(12) as clients:
        replies = [clients.submit(service.http.get, f"{FILE}?seed={n}") for n in range(12)]

        def all_answered():
            seen.update(process.pid for process in service.descendants())
            return all(reply.done() for reply in replies)

        wait_for(all_answered)
    assert [reply.result().json()["seed"] for reply in replies] == [str(n) for n in range(12)]
    assert len(seen | {service.process.pid}) <= 9


def test_a_download_works_after_its_worker_is_killed(start):
    service = start()
    assert service.http.get(FILE).is_success
    [worker] = service.workers()
    worker.kill()
    assert wait_for(lambda: service.http.get(f"{FILE}?seed=1").is_success)


def test_validation_has_a_deadline(start):
    service = start(validate_timeout=0.001)
    file = service.http.get("/api/v1/vectors/P-256/ecdsa_verify").content
    reply = service.http.post("/api/v1/validate", content=file)
    assert reply.status_code == 413
    assert "took over the limit of 0.001 s" in reply.json()["detail"]
    assert service.http.get(f"{FILE}?seed=1").is_success


def test_a_large_upload_is_read_whole_and_leaves_no_file(shared):
    file = shared.http.get(FILE).json()
    padded = json.dumps(file).replace('"tests"', " " * 3_000_000 + '"tests"').encode()
    verdict = shared.http.post("/api/v1/validate", content=padded).json()
    assert (verdict["ok"], verdict["checked"]) == (True, len(file["tests"]))
    page = shared.http.post("/validate", files={"file": ("double.json", padded)}).text
    assert "double.json: right" in page
    assert list((shared.data / "cache/uploads").iterdir()) == []


@pytest.mark.parametrize("path", ["/api/v1/validate", "/validate"])
def test_an_oversize_upload_is_refused_before_it_is_sent(shared, path):
    connection, status = shared.send_raw(
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 40000000\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode()
    )
    connection.close()
    assert status == 413


def test_the_rate_limit_goes_by_what_a_request_means(start):
    http = start(rate_per_minute=1).http
    assert http.get(f"{FILE}?seed=1").status_code == 200
    for path in (
        f"{FILE}?",
        "/curves/P-256/double?",
        "/api/v1/vectors.tar.gz?curve=P-256&op=double&",
    ):
        for fresh in ("seed=0&seed=2", "seed=2&seed=", "policy=strict", "policy=high-s%3Dreject"):
            assert http.get(path + fresh).status_code == 429, path + fresh
        for usual in ("seed=2&seed=0", "seed=", "policy=default", "policy=DEFAULT,"):
            assert http.get(path + usual).status_code == 200, path + usual


def request_for(path):
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


@pytest.mark.slow
def test_stalled_readers_of_an_archive_hold_up_nobody(start, cleanup):
    service = start()
    for _ in range(12):
        connection, status = service.send_raw(
            request_for("/api/v1/vectors.tar.gz?seed=1&op=double")
        )
        cleanup.enter_context(connection)
        assert status == 200
    assert service.http.get(f"{FILE}?seed=2").status_code == 200
    assert (
        service.http.get("/api/v1/vectors.tar.gz?curve=P-256&op=double&seed=3").status_code == 200
    )


@pytest.mark.slow
def test_a_stalled_reader_is_dropped(start):
    service = start(stall_timeout=0.2)
    connection, _ = service.send_raw(request_for("/api/v1/vectors.tar.gz"))
    with closing(connection):
        assert wait_for(lambda: "timed out" in service.log_file.read_text(), seconds=600)


def test_a_stalled_upload_is_dropped(start):
    connection, status = start(stall_timeout=0.2).send_raw(
        b"POST /api/v1/validate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"
    )
    connection.close()
    assert status == 400
