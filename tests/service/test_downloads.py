"""Downloading and validating vectors, against a running service."""

import io
import json
import os
import tarfile
from hashlib import sha256

import pytest

from curveproof.service.errors import BusyError
from curveproof.service.work.downloads import Downloads, FileCache, FileKey
from curveproof.service.work.pool import create_pool
from tests.support import curveproof

FILE = "/api/v1/vectors/p-256/add"


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_download_is_what_the_command_writes(shared, encoding):
    written = curveproof("vectors", "--curve", "P-256", "--op", "add", "--seed", "ß", text=False)
    headers = {"Accept-Encoding": encoding}
    reply = shared.http.get(FILE, params={"seed": "ß"}, headers=headers)
    assert reply.content == written.stdout
    assert reply.headers.get("Content-Encoding", "identity") == encoding
    assert "secp256r1_add.json" in reply.headers["Content-Disposition"]
    headers["If-None-Match"] = reply.headers["ETag"]
    assert shared.http.get(FILE, params={"seed": "ß"}, headers=headers).status_code == 304
    assert shared.http.get(FILE, headers=headers).status_code == 200


def test_a_repeat_is_the_same_and_is_still_guarded_and_counted(start):
    http = start(rate_per_minute=2).http
    first, again = http.get(FILE), http.get(FILE)
    assert again.content == first.content
    assert {**again.headers, "date": ""} == {**first.headers, "date": ""}
    assert 'vectors/<curve>/<op>",status="200"} 2.0' in http.get("/metrics").text
    assert http.get(FILE, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    assert http.get(FILE, headers={"Origin": "http://other.example"}).status_code == 403
    assert "Content-Encoding" not in http.get(FILE, headers={"Accept-Encoding": "identity"}).headers
    assert [http.get(FILE, params={"seed": "1"}).status_code for _ in range(3)] == [200, 200, 429]


def test_work_may_use_every_processor(start):
    service = start()
    service.http.get(FILE)
    workers = service.workers()
    assert workers
    assert all(set(worker.cpu_affinity()) == os.sched_getaffinity(0) for worker in workers)


def test_validation_names_the_wrong_case(shared, tmp_path):
    file = shared.http.get(FILE).json()
    utf16 = json.dumps(file).encode("utf-16")  # as PowerShell would save it
    verdict = shared.http.post("/api/v1/validate", content=utf16).json()
    assert (verdict["ok"], verdict["checked"]) == (True, len(file["tests"]))

    file["tests"][0]["out"] = file["tests"][1]["out"]
    verdict = shared.http.post("/api/v1/validate", json=file).json()
    assert not verdict["ok"]
    [mismatch] = verdict["mismatches"]
    assert (mismatch["id"], mismatch["field"]) == (file["tests"][0]["id"], "out")
    (tmp_path / "file").write_text(json.dumps(file))
    assert curveproof("validate", tmp_path / "file").returncode == 1


def test_a_bundle_is_reproducible_and_matches_its_manifest(shared):
    url = "/api/v1/vectors.tar.gz?curve=P-256,secp256k1&op=add&op=double"
    cold, warm = shared.http.get(url), shared.http.get(url)
    assert cold.content == warm.content
    assert "Content-Length" not in cold.headers
    with tarfile.open(fileobj=io.BytesIO(cold.content)) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    manifest = [line.split() for line in files.pop("SHA256SUMS").decode().splitlines()]
    assert manifest == [[sha256(body).hexdigest(), name] for name, body in files.items()]
    assert len(files) == 4
    assert files["secp256r1_add.json"] == shared.http.get(FILE).content


def test_the_catalogue_and_the_index(shared):
    printed = json.loads(curveproof("curves", "--json").stdout)
    assert shared.http.get("/api/v1/curves").json() == printed
    assert shared.http.get("/api/v1/curves/x25519").json()["A"] == hex(486662)
    urls = [suite["url"] for suite in shared.http.get("/api/v1/vectors").json()["suites"]]
    assert "/api/v1/vectors/curve25519/xdh" in urls


def test_the_protocol_s_schema_is_what_the_command_prints(shared):
    served = shared.http.get("/api/v1/protocol.schema.json")
    assert served.text == curveproof("ops", "--schema").stdout
    assert "xdh.case" in served.json()["$defs"]


def test_computing_one_operation(shared):
    # RFC 7748, section 6.1.
    private = "0x77076D0A7318A57D3C16C17251B26645DF4C2F87EBC0992AB177FBA51DB92C2A"
    body = {"in": {"private": private, "public": "09" + "00" * 31}}
    case = shared.http.post("/api/v1/compute/X25519/xdh", json=body).json()
    assert case["out"] == "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert case["result"] == "valid"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "/api/v1/vectors/P-265/ecdh", None, 404, "unknown curve"),
        ("GET", "/api/v1/curves/numsp256t1", None, 404, "ambiguous"),
        ("GET", "/api/v1/vectors/P-256/xdh", None, 404, "does not apply"),
        ("GET", FILE + "?format=xml", None, 404, "format"),
        ("GET", FILE + "?seed=" + "x" * 300, None, 422, "seed"),
        ("GET", "/api/v1/nothing", None, 404, "not found"),
        ("PUT", "/api/v1/runs", None, 405, "not allowed"),
        ("POST", "/api/v1/validate", '{"format": ', 400, "JSON"),
        ("POST", "/api/v1/runs", "[" * 100_000, 400, "recursion"),
        ("POST", "/api/v1/runs", " " * 300_000, 413, "limit"),
        ("POST", "/api/v1/runs", "{}", 422, "endpoint"),
        ("POST", "/api/v1/compute/P-256/add", '{"in": {"p": "00"}}', 422, "q"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_errors_are_problem_documents(shared, method, path, body, status, cause):
    reply = shared.http.request(method, path, content=body)
    assert (reply.status_code, reply.json()["status"]) == (status, status)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert cause in reply.json()["detail"]


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = FileCache(tmp_path, 250)
    first, second, third = (FileKey("secp256r1", "add", seed) for seed in "abc")
    for key in (first, second, third):
        cache.put(key, bytes(90), bytes(10))
        assert cache.get(first, gzipped=False).body == bytes(90)
    assert cache.get(second, gzipped=False) is None
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) == 200


def test_fresh_seeds_cannot_take_the_place_of_usual_files(tmp_path, cleanup):
    downloads = Downloads(tmp_path, 1 << 20, cleanup.enter_context(create_pool()))
    usual = FileKey("secp256r1", "add")
    fresh = FileKey("secp256r1", "add", "fresh")
    downloads.quota(usual).cache.put(usual, b"plain", b"gzipped")
    for seed in range(12):
        downloads.quota(fresh).cache.put(fresh._replace(seed=str(seed)), bytes(1 << 17), b"")
        cleanup.enter_context(downloads.quota(fresh).files.admit())
    with pytest.raises(BusyError, match="fresh seeds"):
        downloads.get(fresh)
    assert downloads.get(usual).body == b"plain"


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("damage", [flip_a_bit, lambda data: data[:100]], ids=["flipped", "cut"])
@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_damaged_cache_file_is_generated_again(shared, damage, encoding):
    request = {"params": {"seed": "damaged"}, "headers": {"Accept-Encoding": encoding}}
    good = shared.http.get(FILE, **request).content
    files = list(shared.data.glob("cache/fresh/*"))
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert shared.http.get(FILE, **request).content == good


@pytest.mark.slow
def test_wycheproofs_conventions_give_a_file_for_each_hash(shared, tmp_path):
    options = ["--curve", "secp160r1", "--op", "ecdsa_verify_der", "--format", "wycheproof-compat"]
    curveproof("vectors", *options, "-o", tmp_path)
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    query = {"curve": "secp160r1", "op": "ecdsa_verify_der", "format": "wycheproof-compat"}
    reply = shared.http.get("/api/v1/vectors.tar.gz", params=query)
    with tarfile.open(fileobj=io.BytesIO(reply.content)) as archive:
        sent = {member.name: archive.extractfile(member).read() for member in archive}
    assert sent.pop("SHA256SUMS") and sent == written and len(written) == 7
    reply = shared.http.get("/api/v1/vectors/secp160r1/ecdsa_verify_der?format=wycheproof-compat")
    usual = "ecdsa_secp160r1_sha256_test.json"
    assert reply.content == written[usual] and usual in reply.headers["Content-Disposition"]
