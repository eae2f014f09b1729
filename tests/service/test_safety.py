"""The service's guards, against mocks on loopback."""

import pytest

from tests.service.harness import right

SECRET = "correct-horse-battery-staple"


def test_a_public_service_calls_loopback_only_if_it_is_listed(start, serve):
    mock = serve(right)
    service = start(public=1, allow="localhost")
    refused = service.http.post("/api/v1/runs", json={"endpoint": mock.url})
    assert refused.status_code == 422
    assert "CURVEPROOF_ALLOW" in refused.json()["detail"]
    assert mock.seen == []
    run_id = service.submit(f"http://localhost:{mock.server_port}/")
    assert service.ended(run_id)["verdict"] == "pass"
    assert mock.seen[0]["Host"] == f"localhost:{mock.server_port}"


def test_redirects_and_proxy_variables_are_not_followed(start, serve, monkeypatch):
    elsewhere = serve(right)
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, elsewhere.url)
    service = start()
    redirecting = serve(right, 307, [("Location", elsewhere.url)])
    assert "307" in service.ended(service.submit(redirecting.url))["error"]
    assert elsewhere.seen == []


def test_a_configured_proxy_is_used(start, serve):
    proxy, target = serve(right), serve(right)
    service = start(proxy=proxy.url)
    assert service.ended(service.submit(target.url))["verdict"] == "pass"
    assert target.seen == []


def test_the_token_guards_writes_and_listing(start, serve):
    service = start(token=SECRET)
    body = {"endpoint": serve(right).url}
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert service.http.post("/api/v1/runs", json=body, headers=headers).status_code == 401
        assert service.http.get("/api/v1/runs", headers=headers).status_code == 401
    assert service.http.post("/check", data=body).status_code == 401
    assert service.http.post("/check", data={**body, "token": SECRET}).status_code == 303
    listing = service.http.get("/api/v1/runs", headers={"Authorization": f"Bearer {SECRET}"})
    [run] = listing.json()["runs"]
    assert service.http.delete(f"/api/v1/runs/{run['id']}").status_code == 401
    assert service.ended(run["id"])["verdict"] == "pass"


@pytest.mark.slow
def test_headers_are_sent_and_then_exist_nowhere(start, serve):
    def echo(request):
        if request["op"] == "hello":
            return right(request)
        return {"results": [{"error": f"bad key {SECRET}"}] * len(request["cases"])}

    service = start()
    mock = serve(echo)
    run = service.ended(service.submit(mock.url, headers={"Authorization": f"Bearer {SECRET}"}))
    assert mock.seen[0]["Authorization"] == f"Bearer {SECRET}"
    assert run["verdict"] == "fail"
    assert SECRET not in str(run)
    service.process.terminate()
    service.process.wait()
    for file in [service.log_file, *service.data.glob("*.sqlite3*")]:
        assert SECRET.encode() not in file.read_bytes()


def test_limits_on_size_and_rate(start):
    service = start(max_upload_mb=1, rate_per_minute=3)
    chunked = iter([bytes(1 << 20), b"more"])
    for body in (bytes((1 << 20) + 1), chunked):
        assert service.http.post("/api/v1/validate", content=body).status_code == 413
    statuses = [service.http.post("/api/v1/runs", json={}).status_code for _ in range(2)]
    assert statuses == [422, 429]
    assert service.http.get("/api/v1/curves").status_code == 200
