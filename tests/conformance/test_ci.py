import json
import re
import shlex
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from curveproof.conformance.report.forms.html import report_fragment, to_html
from curveproof.conformance.report.forms.junit import to_junit
from curveproof.conformance.report.forms.markdown import to_markdown
from curveproof.conformance.report.forms.terminal import summarise
from curveproof.conformance.report.model import Report
from curveproof.conformance.run import cache
from curveproof.conformance.run.expectations import Expectations
from curveproof.conformance.run.options import load_options
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.waivers import Waiver
from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from tests.conformance import unruly
from tests.conformance.harness import (
    RANDOM,
    cases,
    check,
    command,
    endpoint,
    knowing,
    run_function,
    victim,
    without_progress,
)
from tests.support import CURVEPROOF, curveproof


def test_baseline_failures_are_known_under_any_seed_and_stay_so():
    first = run_function("wrong", cases=[RANDOM])
    second = run_function("wrong", expected=knowing(first), cases=[RANDOM], seed="other")
    third = run_function("wrong", expected=knowing(second), cases=[RANDOM])
    for report in (second, third):
        assert (report.verdict, report.counts.known) == ("pass", len(cases(RANDOM)))
        assert not report.failures and not report.causes


def test_a_new_failure_fails_and_a_fixed_one_is_pointed_out():
    expected = knowing(run_function("wrong", aimed=True))
    assert run_function("wrong", expected=expected).counts.failed == len(cases()) - 1
    mended = run_function(expected=expected)
    assert (mended.verdict, mended.fixed) == ("pass", [victim().id])
    assert victim().id in summarise(mended)


@pytest.mark.parametrize("seed", ["0", "other"])
@pytest.mark.parametrize(("how", "words"), [("skip", "new skips"), ("zero-secret", "zero-secret")])
def test_drift_fails_the_run(how, words, seed):
    expected = knowing(run_function(seed=seed))
    assert run_function(expected=expected).verdict == "pass"
    report = run_function(how, aimed=how == "skip", expected=expected)
    assert (report.verdict, report.counts.failed) == ("fail", 0)
    assert any(words in line for line in report.drift)
    assert ElementTree.fromstring(to_junit(report)).get("failures") == "1"


def test_a_dropped_suite_is_drift_unless_it_was_not_asked_for():
    baseline = run_function()
    baseline.suites.append(baseline.suites[0].model_copy(update={"curve": "curve448"}))
    [line] = run_function(expected=knowing(baseline)).drift
    assert "curve448/xdh: dropped suite" in line
    assert run_function(expected=knowing(baseline), curves=["X25519"]).verdict == "pass"


def test_a_refusal_is_put_down_to_the_right_choice():
    choices = run_function().choices
    assert (choices["zero-secret"].stance, choices["twist"].stance) == ("rejects", "accepts")
    assert run_function("zero-secret").choices["zero-secret"].stance == "accepts"


def test_a_waived_failure_is_not_made_known_by_a_baseline():
    waived = run_function("wrong", True, Expectations(None, [Waiver(id="*", reason="soon")]))
    assert waived.verdict == "pass"
    assert run_function("wrong", True, knowing(waived)).verdict == "fail"


def test_a_project_s_file_gives_options_and_waivers(tmp_path):
    text = f"""command = {json.dumps(command("wrong", aimed=True))}
        curves = ["x25519"]
        html = "out/report.html"
        waiver = [{{id = "{RANDOM}", reason = "Bug 12"}}, {{flag = "twist", reason = "Old"}}]
    """
    (tmp_path / "curveproof.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    result, report = check(tmp_path)
    assert (result.returncode, report["counts"]["known"]) == (0, 1)
    assert report["stale_waivers"] == ["flag twist"] and "flag twist" in result.stdout
    assert "Bug 12" in (tmp_path / "out/report.html").read_text()
    result, report = check(tmp_path, "--require", "zero-secret=accept", "--policy", "low-s")
    assert report["policy"] == "low-s,zero-secret=accept"
    assert report["counts"]["failed"] + report["counts"]["known"] > 1


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        ("curvs = []", {}, "curvs"),
        ("curves = [", {}, "not TOML"),
        ("[[waiver]]\nflag = 'twist'", {}, "reason"),
        ("[[waiver]]\nreason = 'x'", {}, "a flag or an id"),
        ("[[waiver]]\nflag = 'twisty'\nreason = 'x'", {}, "twisty"),
        ("[[waiver]]\ncause = 'crashes'\nreason = 'x'", {}, "crashes"),
        ("", {}, "give one of"),
        ("url = 'http://x/'", {"soak": "a while"}, "--soak.*1h30m"),
        ("url = 'http://x/'", {"timeout": "0"}, "--timeout"),
        ("url = 'http://x/'", {"jobs": 0}, "--jobs"),
        ("url = 'http://x/'", {"shard": "0/4"}, "from 1 to N"),
    ],
)
def test_bad_options_name_their_cause(tmp_path, text, given, message):
    (file := tmp_path / "curveproof.toml").write_text(text)
    with pytest.raises(CurveproofError, match=message):
        load_options(file, **given)[0].plan().suites()


@pytest.mark.slow
def test_jobs_give_the_same_report(tmp_path, monkeypatch):
    monkeypatch.setenv("CURVEPROOF_CACHE", str(tmp_path))
    arguments = ["--adapter", "libsodium", "--op", "xdh", "--op", "eddsa_public"]
    (result, first), (_, second) = (check(tmp_path, "--jobs", n, *arguments) for n in (3, 1))
    assert first == second and len(first["suites"]) == 2
    assert without_progress(result.stderr) == ""


def test_a_soak_of_chosen_cases_takes_fresh_seeds_and_stops_at_a_failure(tmp_path):
    keys = {case.inputs["private"] for case in cases(RANDOM)}

    def fitted_to_seed_0(handler, request):
        seen = all(case["private"] in keys for case in request.get("cases", ()))
        return unruly.answer(request, "" if seen else "wrong")

    with endpoint(fitted_to_seed_0) as url:
        result, report = check(tmp_path, "--soak", "2m", "--case", RANDOM, url)
    assert (result.returncode, report["seeds"]) == (1, 2)
    assert f"--seed {report['failures'][0]['seed']}" in report["causes"][0]["replay"]
    assert check(tmp_path, "--soak", "0.1s", "--", *command())[0].returncode == 0


@pytest.mark.slow
def test_offline_mode(tmp_path):
    requests, responses = tmp_path / "requests.jsonl", tmp_path / "responses.jsonl"
    curveproof("requests", "--curve", "X25519", "--op", "xdh", "--batch", 10, "-o", requests)
    assert not re.search('"(out|flags|result)"', requests.read_text())
    replies = subprocess.check_output(command("wrong", True), input=requests.read_text(), text=True)
    responses.write_text(replies + "\n", "utf-16", newline="\r\n")
    files = ["--requests", requests, "--responses", responses]
    result, report = check(tmp_path, *files)
    assert result.returncode == 1 and [f["id"] for f in report["failures"]] == [victim().id]
    assert report["counts"]["passed"] == len(cases()) - 1
    assert check(tmp_path, *shlex.split(report["causes"][0]["replay"])[2:])[0].returncode == 1
    result, _ = check(tmp_path, "--seed", "1", *files)
    assert result.returncode == 2 and "made with the seed '0', not '1'" in result.stderr
    responses.write_text("\n".join(replies.splitlines()[:2]))
    assert check(tmp_path, *files)[1]["counts"]["failed"] >= len(cases()) - 10
    requests.write_text("\n".join(requests.read_text().splitlines()[:2]))
    result, _ = check(tmp_path, *files)
    assert result.returncode == 2 and "cut short" in result.stderr


def test_narrowing_a_recorded_run_forgets_the_names_that_it_leaves_out():
    recorded = Plan(curves=["X25519", "P-256"], ops=["xdh", "ecdh"])
    assert recorded.narrowed({"policy": "strict"}).curves == ["X25519", "P-256"]
    assert recorded.narrowed({"cases": [RANDOM]}) == Plan(
        curves=["X25519"], ops=["xdh"], cases=[RANDOM]
    )


@pytest.mark.slow
def test_a_server_makes_the_run_and_the_baseline_applies_here(tmp_path, monkeypatch):
    remote, seen = run_function("wrong", aimed=True), []

    def service(handler, request):
        if handler.headers["Authorization"] != "Bearer t0ken":
            return handler.reply(401, b'{"detail": "a token is needed"}')
        seen.append((handler.path, request))
        if request or len(seen) % 3:
            return {"id": "r1", "status": "running", "progress": {"done": 0, "total": 1}}
        return {"id": "r1", "status": "done", "report": json.loads(remote.to_json())}

    (tmp_path / "old.json").write_bytes(remote.to_json())
    with endpoint(service) as url:
        arguments = ["--server", url, "--curve", "X25519", url + "adapter"]
        assert "a token is needed" in check(tmp_path, *arguments)[0].stderr
        monkeypatch.setenv("CURVEPROOF_TOKEN", "t0ken")
        assert check(tmp_path, *arguments)[0].returncode == 1
        result, report = check(tmp_path, "--baseline", "old.json", *arguments)
    assert (result.returncode, report["counts"]["known"]) == (0, 1)
    body = {"curves": ["X25519"], "experiments": 0, "samples": 0, "endpoint": url + "adapter"}
    assert seen[0] == ("/api/v1/runs", body)
    assert seen[1] == ("/api/v1/runs/r1", None)


def test_a_stdio_adapter_is_served_over_http_and_restarted(tmp_path):
    arguments = [CURVEPROOF, "serve-adapter", "--port", "0", "--", *command("crash", aimed=True)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            _, report = check(tmp_path, "--case", RANDOM, server.stdout.readline().split()[-1])
        finally:
            server.terminate()
        assert "assertion failed" in server.stdout.read()
    assert [failure["id"] for failure in report["failures"]] == [victim().id]


def test_a_user_s_own_curve_is_checked(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({
        key: value for key, value in find_curve("ssc-160").params.items() if key != "aliases"
    } | {"name": "mine"}))  # fmt: skip
    arguments = ["--adapter", "engine", "--curve-file", "mine.json", "--op", "double"]
    result, report = check(tmp_path, *arguments)
    assert result.returncode == 0 and [s["curve"] for s in report["suites"]] == ["mine"]


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *dict(attributes)])
    parser.feed(html)
    return set(found)


def test_an_implementation_s_words_stay_text():
    report = run_function("error", aimed=True)
    report.implementation.version = report.error = report.stderr = unruly.HOSTILE
    markdown = MarkdownIt().enable("table").render(to_markdown(report))
    without_own_links = to_html(report).replace('<a href="#cause-error">', "")
    for html in (without_own_links, markdown):
        assert not tags(html) & {"script", "src", "href"} and "&lt;script&gt;alert(1)" in html
    assert "style" not in tags(report_fragment(report))
    suite = ElementTree.fromstring(to_junit(report)).find("testsuite")
    assert "<script>" in suite.get("name") and victim().id in suite.find(".//failure").text
    for text in (summarise(report), to_markdown(report), to_html(report)):
        assert not re.search("[\x00\x1b\u202e]", text)
    assert not re.search(r"^\s*::", summarise(report), re.MULTILINE)


def test_a_report_with_only_the_required_fields_opens():
    failure = {"id": "a/b/c", "curve": "a", "op": "b", "flags": [], "result": "valid"}
    failure |= {"in": {"k": "01"}, "out": "02", "got": {"out": "03"}, "diagnosis": "Wrong."}
    counts = {"passed": 0, "failed": 1, "skipped": 0, "known": 0}
    report = Report.model_validate(
        {"format": 1, "release": "0", "implementation": {"name": "x", "version": "1"}, "seed": "0"}
        | {"policy": "default", "verdict": "fail", "counts": counts, "choices": {}}
        | {"suites": [{"curve": "a", "op": "b", "counts": counts}], "failures": [failure]}
    )
    assert "0<mark>3</mark>" in to_html(report) and b"Wrong." in to_junit(report)


def test_the_cache_cannot_fail_a_run_or_serve_other_code_s_suites(tmp_path, monkeypatch):
    monkeypatch.setenv("CURVEPROOF_CACHE", str(tmp_path))
    right = run_function()
    [entry] = tmp_path.glob("suites/*")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert run_function() == right
    monkeypatch.setattr(cache, "CODE_DIGEST", "another")
    monkeypatch.setattr(cache, "MAX_BYTES", entry.stat().st_size * 3 // 2)
    assert run_function() == right
    [newer] = tmp_path.glob("suites/*")
    assert newer != entry
    monkeypatch.setenv("CURVEPROOF_CACHE", str(newer / "under-a-file"))
    assert run_function() == right
