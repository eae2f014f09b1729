"""`check --server` with chosen cases, shards and a user's own curve agrees with a local run."""

import json

import pytest

from curveproof.conformance.adapters import engine
from curveproof.conformance.check import check
from curveproof.conformance.report.merging import merge
from curveproof.conformance.run.options import load_options
from curveproof.conformance.run.runner import no_progress
from tests.vectors.small_curves import SMALL_ENTRIES

pytestmark = pytest.mark.slow

OWN = SMALL_ENTRIES[1]
NAME = OWN["name"]


def library(ops=("double", "mul_base"), wrong=False, skips=()):
    """The engine. If `wrong`, it refuses the points of `double` whose x ends in a zero digit."""

    def answer(request):
        if request["op"] == "hello":
            return {"name": "mock", "supports": {"weierstrass": ops}}
        results = engine.answer(request)["results"]
        for index, case in enumerate(request["cases"]):
            if wrong and case.get("p", "")[9:10] == "0":
                results[index] = {"reject": "no"}
            if case.get("p", "")[9:10] in skips:
                results[index] = {"skip": "no"}
        return {"results": results}

    return answer


@pytest.fixture
def run(shared, serve, tmp_path):
    """Makes a run here and on the server, requires the same report of both, and returns it."""
    (tmp_path / "own.json").write_text(json.dumps(OWN))

    def run(answer, also_remotely=True, **options):
        options |= {"url": serve(answer).url, "curve_file": tmp_path / "own.json", "experiments": 0}
        local = check(*load_options(None, **options), no_progress)
        if also_remotely:
            remote = check(*load_options(None, server=shared.url, **options), no_progress)
            assert remote.model_dump() == local.model_dump()
        return local

    return run


def test_chosen_cases_of_an_own_curve(run, shared):
    report = run(library(), cases=[f"{NAME}/double/random/*", "*/no-such-case"])
    assert [suite.name for suite in report.suites] == [f"{NAME}/double"]
    assert report.counts.passed and "*/no-such-case" in report.error
    [latest] = shared.http.get("/api/v1/runs?limit=1").json()["runs"]
    assert NAME in shared.http.get(f"/runs/{latest['id']}").text


@pytest.mark.parametrize(
    "ops",
    [["double"], pytest.param(["double", "mul_base"], marks=pytest.mark.thorough)],
    ids=["a split suite", "whole suites"],
)
def test_shards_merge_to_the_verdict_of_the_whole_run(run, tmp_path, ops):
    baseline = tmp_path / "baseline.json"
    before = run(library(ops, wrong=True, skips=["1", "2"]), False, write_baseline=baseline)
    # No one shard of a split suite skips more than the baseline's whole suite does.
    now = library(ops, wrong=True, skips=["1", "2", "3"])
    report = merge([run(now, shard=shard, baseline=baseline) for shard in ("1/2", "2/2")])
    assert (report.verdict, report.counts.failed) == ("fail", 0)
    assert report.counts.known == before.counts.failed > 0
    assert report.drift[0].startswith(f"{NAME}/double: new skips")


def test_a_suite_without_a_chosen_case_is_not_a_dropped_one(run, tmp_path):
    baseline = tmp_path / "baseline.json"
    run(library(wrong=True), False, write_baseline=baseline)
    options = {"cases": ["*/double/random/*"], "baseline": baseline}
    assert run(library(wrong=True), **options).verdict == "pass"
    assert "dropped suite" in run(library(ops=["double"], wrong=True), **options).drift[0]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"own_curve": OWN | {"b": "0x1"}}, "own_curve: the curve"),
        ({"own_curve": {}}, "own_curve: model"),
        ({"shard": "3/2"}, "a shard is I/N"),
        ({"cases": ["no-such-curve/*"]}, "no chosen suite"),
    ],
)
def test_a_run_that_cannot_work_is_refused_at_once(shared, serve, fields, words):
    reply = shared.http.post("/api/v1/runs", json={"endpoint": serve(library()).url, **fields})
    assert (reply.status_code, words in reply.json()["detail"]) == (422, True), reply.text
