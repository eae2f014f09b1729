"""Submitting endpoints and reading reports, against a running service."""

import json
from random import Random
from xml.etree import ElementTree

import pytest
from nacl.bindings import crypto_scalarmult_base
from prometheus_client.parser import text_string_to_metric_families

from tests.service.harness import free_port, right, wrong
from tests.support import curveproof


@pytest.mark.parametrize(("answer", "verdict", "status"), [(right, "pass", 0), (wrong, "fail", 1)])
def test_a_run_from_submission_to_report(shared, serve, answer, verdict, status):
    url = serve(answer).url
    run = shared.ended(shared.submit(url, curves=["X25519"], seed="7"))
    report = run["report"]
    assert (run["status"], report["verdict"], report["seed"]) == ("done", verdict, "7")
    assert run["progress"]["done"] == run["progress"]["total"] > 0
    assert bool(report["failures"]) == bool(status)

    base = f"/api/v1/runs/{run['id']}"
    assert shared.http.get(f"{base}/report.json").json() == report
    junit = ElementTree.fromstring(shared.http.get(f"{base}/junit.xml").content)
    assert bool(junit.findall(".//failure")) == bool(status)
    badge = ElementTree.fromstring(shared.http.get(f"{base}/badge.svg").content)
    assert verdict in badge.itertext()
    assert curveproof("check", "--experiments=0", url).returncode == status
    assert curveproof("check", url, "--server", shared.url).returncode == status


def test_a_submission_sets_the_sample_and_what_is_undefined(shared, serve):
    random = Random(0)

    def short_keys(request):
        if request["op"] == "hello":
            return {"name": "short", "supports": {"X25519": ["xdh", "keygen"]}}
        if request["op"] == "xdh":
            return right(request)
        keys = [random.randbytes(30) + bytes(2) for _ in request["cases"]]
        return {"results": [{"out": (key + crypto_scalarmult_base(key)).hex()} for key in keys]}

    run = shared.submit(serve(short_keys).url, samples=50, undefined={"xdh": ["twist"]})
    report = shared.ended(run)["report"]
    [cause] = report["causes"]
    assert cause["id"] == "key-bias" and "zero in all 50 keys" in cause["example"]["diagnosis"]
    assert report["undefined"] == {"xdh": ["twist"]} and report["counts"]["undefined"]


def test_an_unreachable_endpoint_is_an_error_with_a_cause(shared):
    run = shared.ended(shared.submit(f"http://127.0.0.1:{free_port()}/"))
    assert run["status"] == "error"
    assert "handshake" in run["error"]
    assert shared.http.get(f"/api/v1/runs/{run['id']}/junit.xml").status_code == 409


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"endpoint": "ftp://127.0.0.1/"}, "URL"),
        ({"endpoint": "sh -c true"}, "URL"),
        ({"endpoint": "http://me:secret@127.0.0.1/"}, "headers"),
        ({"curves": ["P-265"]}, "unknown curve"),
        ({"curves": ["P-256"], "ops": ["xdh"]}, "applies"),
        ({"policy": "lax"}, "policy"),
        ({"command": ["true"]}, "command"),
        ({"headers": {"X-Key": "a\r\nb: c"}}, "one line"),
        ({"headers": {"Host": "elsewhere"}}, "itself"),
    ],
)
def test_a_bad_submission_is_refused_at_once(shared, serve, change, cause):
    reply = shared.http.post("/api/v1/runs", json={"endpoint": serve(right).url, **change})
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_listing_cancelling_and_deleting(start, paused):
    service = start(max_queue=3, parallel_runs=1)
    ids = [service.submit(paused.url) for _ in range(3)]
    full = service.http.post("/api/v1/runs", json={"endpoint": paused.url})
    assert full.status_code == 429
    assert "Retry-After" in full.headers

    first = service.http.get("/api/v1/runs?limit=2").json()
    second = service.http.get(f"/api/v1/runs?limit=2&before={first['next']}").json()
    assert [run["id"] for run in first["runs"] + second["runs"]] == ids[::-1]
    assert second["next"] is None

    assert paused.got_a_batch.wait(60)
    assert service.http.post(f"/api/v1/runs/{ids[0]}/cancel").json()["status"] == "cancelled"
    assert service.http.delete(f"/api/v1/runs/{ids[1]}").status_code == 204
    paused.resumed.set()
    assert service.ended(ids[2])["status"] == "done"
    assert service.run(ids[0])["status"] == "cancelled"
    assert service.http.get(f"/api/v1/runs/{ids[1]}").status_code == 404
    assert service.http.post(f"/api/v1/runs/{ids[2]}/cancel").status_code == 409

    families = text_string_to_metric_families(service.http.get("/metrics").text)
    [runs] = [family for family in families if family.name == "curveproof_runs"]
    counts = {sample.labels["status"]: sample.value for sample in runs.samples if sample.value}
    assert counts == {"done": 1, "cancelled": 1}
    lines = [json.loads(line) for line in service.log_file.read_text().splitlines()]
    assert any(line.get("status") == 429 for line in lines)


@pytest.mark.slow
def test_a_stuck_endpoint_does_not_hold_up_others(start, serve, paused):
    service = start(parallel_runs=4, reply_timeout=300)
    spellings = ["", "#0", "?n=1", "path", "./"]
    stuck = [service.submit(paused.url + spelling) for spelling in spellings]
    assert service.ended(service.submit(serve(right).url))["verdict"] == "pass"
    assert [service.run(run_id)["status"] for run_id in stuck] == ["running"] + 4 * ["queued"]


def test_a_run_has_a_deadline(start, paused):
    service = start(run_timeout=1)
    assert "took over 1 s" in service.ended(service.submit(paused.url))["error"]


@pytest.mark.slow
def test_the_coverage_floor_holds_in_the_service(shared, serve):
    def skipping_most(request):
        reply = right(request)
        if "results" in reply:
            reply["results"][1:] = [{"skip": "lazy"}] * (len(request["cases"]) - 1)
        return reply

    url = serve(skipping_most).url
    run = shared.ended(shared.submit(url))
    assert (run["status"], run["verdict"]) == ("error", "error") and "under 50%" in run["error"]
    assert shared.ended(shared.submit(url, min_tested=0))["verdict"] == "pass"
    assert curveproof("check", url, "--server", shared.url).returncode == 2
    assert curveproof("check", url, "--server", shared.url, "--min-tested", 0).returncode == 0


def test_a_header_whose_value_is_a_word_of_the_report_changes_nothing(shared, serve):
    run = shared.ended(shared.submit(serve(wrong).url, headers={"Priority": "critical medium"}))
    assert [cause["severity"] for cause in run["report"]["causes"]] == ["medium"]
