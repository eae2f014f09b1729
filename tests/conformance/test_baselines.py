"""Baselines and waivers excuse the failures that they were written for, and no others."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curveproof.conformance.report import builder
from curveproof.conformance.report.model import Failure, Report, read_report
from curveproof.conformance.run.baseline.files import baseline_to_json, read_baseline
from curveproof.conformance.run.baseline.model import FailureGroup
from curveproof.conformance.run.baseline.recording import BaselineRecorder, _shortest_description
from curveproof.conformance.run.expectations import Expectations
from curveproof.conformance.run.restating import restate
from curveproof.conformance.run.runner import Plan
from curveproof.conformance.run.waivers import Waiver
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case
from tests.conformance import p256
from tests.conformance.harness import RANDOM, check, command, knowing, run_function, victim
from tests.conformance.p256 import ECDH

BAD_POINT = "secp256r1/ecdh/invalid-curve/order-2"
WRONG = {"out": "5a" * 32}


def crash(case):
    raise SystemError


def on(case_id, behaviour):
    return lambda case: behaviour(case) if case.id == case_id else None


BEHAVIOURS = {
    "error": lambda case: {"error": "IndexError"},
    "accepted": lambda case: WRONG,
    "crash": crash,
    "bad-reply": lambda case: {"answer": 42},
}


def short_baseline(tmp_path, replace, supported, earlier=None, waivers=(), **plan):
    """Writes it, and gives the expectations of a run that reads it."""
    recorder = BaselineRecorder(earlier)
    report = p256.run(replace, supported, Expectations(earlier, waivers, recorder), **plan)
    file = tmp_path / "baseline.json"
    file.write_bytes(baseline_to_json(recorder.baseline(report.release, report.seed)))
    return Expectations(read_baseline(file))


def as_release_1_0(report):
    document = json.loads(report.to_json())
    del document["unlisted_groups"]
    for failure in document["failures"] + document["known"]:
        del failure["outcome"]
    return Report.model_validate(document)


@pytest.mark.parametrize("before", BEHAVIOURS)
def test_a_case_that_fails_in_another_way_is_a_new_failure(tmp_path, before):
    plan = {"cases": ["secp256r1/ecdh/invalid-curve/order-*", "secp256r1/ecdh/random/*"]}
    replace = on(BAD_POINT, BEHAVIOURS[before])
    report = p256.run(replace, ECDH, **plan)
    assert [failure.outcome for failure in report.failures] == [before]
    short = short_baseline(tmp_path, replace, ECDH, **plan)
    for expected in (knowing(report), knowing(as_release_1_0(report)), short):
        for now, behaviour in BEHAVIOURS.items():
            again = p256.run(on(BAD_POINT, behaviour), ECDH, expected, **plan)
            assert again.verdict == ("pass" if now == before else "fail")
            assert all(
                f"fails as {before}, and now as {now}" in f.diagnosis for f in again.failures
            )


@pytest.mark.parametrize(
    ("result", "got", "outcome"),
    [
        ("valid", {"reject": "no"}, "rejected"),
        ("valid", {"out": False}, "rejected"),
        ("valid", {"out": "", "reject": "no", "error": ""}, "rejected"),
        ("valid", {"out": ""}, "wrong-output"),
        ("acceptable", {"out": "00", "error": None}, "wrong-output"),
        ("invalid", {"out": True}, "accepted"),
        ("invalid", {"error": "NullPointerException"}, "error"),
    ],
)
def test_the_outcome_of_an_old_report_s_failure_is_derived(result, got, outcome):
    fields = {"id": "a/b/c", "curve": "a", "op": "b", "in": {}, "diagnosis": ""}
    assert Failure.model_validate(fields | {"result": result, "got": got}).outcome == outcome


@pytest.mark.parametrize(
    ("rule", "covered"),
    [
        ({"flag": "off-curve"}, {"error", "accepted", "bad-reply"}),
        ({"id": "*/invalid-curve/*"}, {"error", "accepted", "bad-reply"}),
        ({"id": BAD_POINT}, set(BEHAVIOURS)),
        ({"cause": "crash"}, {"crash"}),
        ({"cause": "unknown", "flag": "off-curve"}, {"accepted"}),
        ({"cause": "crash", "flag": "compressed"}, set()),
    ],
)
def test_a_waiver_covers_an_abort_only_by_its_cause_or_its_exact_id(rule, covered):
    expected = Expectations(waivers=[Waiver(**rule, reason="Known.")])
    cases = ["secp256r1/ecdh/invalid-curve/order-*", "secp256r1/ecdh/random/*"]
    passing = {
        name
        for name, behaviour in BEHAVIOURS.items()
        if p256.run(on(BAD_POINT, behaviour), ECDH, expected, cases=cases).verdict == "pass"
    }
    assert passing == covered


def test_a_removed_waiver_does_not_live_on_among_the_unlisted(monkeypatch):
    monkeypatch.setattr(builder, "MAX_LISTED_BYTES", 1000)
    waiver = Waiver(flag="twist", reason="Soon.")
    first = run_function("wrong", expected=Expectations(waivers=[waiver]))
    assert first.counts.known > 10 and not first.known
    for baseline in (first, as_release_1_0(first)):
        again = run_function("wrong", expected=knowing(baseline))
        assert (again.counts.failed, again.counts.known) == (
            first.counts.known,
            first.counts.failed,
        )
    assert "by id alone" in again.warnings[0]


def test_an_unlisted_failure_that_becomes_a_crash_is_new(monkeypatch):
    monkeypatch.setattr(builder, "MAX_LISTED_BYTES", 0)
    first = p256.run(on(BAD_POINT, BEHAVIOURS["error"]), ECDH)
    assert first.unlisted == [BAD_POINT]
    for baseline in (first, as_release_1_0(first)):
        assert p256.run(on(BAD_POINT, BEHAVIOURS["error"]), ECDH, knowing(baseline)).counts.known
        assert p256.run(on(BAD_POINT, crash), ECDH, knowing(baseline)).verdict == "fail"


def test_a_server_s_unlisted_failures_can_be_known_and_waived(monkeypatch):
    monkeypatch.setattr(builder, "MAX_LISTED_BYTES", 5000)
    remote = run_function("wrong")
    waived = Expectations(waivers=[Waiver(flag="twist", reason="Soon.")])
    for expected in (knowing(remote), waived):
        local = run_function("wrong", expected=expected)
        assert restate(remote, Plan(), expected, "URL").counts == local.counts


def test_a_failing_run_does_not_overwrite_its_baseline(tmp_path):
    check(tmp_path, "--json", "known.json", "--case", RANDOM, "--", *command())
    before = (tmp_path / "known.json").read_bytes()
    (tmp_path / "link.json").symlink_to("known.json")
    for output, adapter in [("./known.json", command("wrong")), ("link.json", ["false"])]:
        options = ["--baseline", "known.json", "--json", output, "--case", RANDOM]
        result, _ = check(tmp_path, *options, "--", *adapter)
        assert result.returncode != 0 and "left as it was" in result.stderr
        assert (tmp_path / "known.json").read_bytes() == before


def test_writing_a_baseline_accepts_the_failures(tmp_path):
    (tmp_path / "curveproof.toml").write_text("baseline = 'known.json'")
    file = tmp_path / "known.json"
    faulty = ["--", *command("wrong", aimed=True)]
    assert check(tmp_path, "--write-baseline", file, *faulty)[0].returncode == 0
    written = file.read_text()
    assert victim().id.removeprefix("curve25519/xdh/") in written and len(written) < 1000
    result, report = check(tmp_path, *faulty)
    assert (result.returncode, report["counts"]["known"]) == (0, 1)

    assert check(tmp_path, "--write-baseline", file, "--jobs", 2, *faulty)[0].returncode == 0
    assert check(tmp_path, "--write-baseline", file, "--", *command("skip"))[0].returncode == 2
    assert check(tmp_path, "--write-baseline", file, "--shard", "1/2", *faulty)[0].returncode == 2
    assert check(tmp_path, "--write-baseline", file, "--html", file, *faulty)[0].returncode == 2
    assert file.read_text() == written

    assert check(tmp_path, "--write-baseline", file, "--", *command())[0].returncode == 0
    assert "failures" not in file.read_text()


@pytest.mark.slow
def test_the_baseline_of_four_failing_suites_is_short_and_exact(tmp_path):
    ops = ["ecdh", "ecdh_spki", "ecdsa_verify_digest", "ecdsa_verify_der"]

    def nearly_always_wrong(case):
        if random.Random(case.id).random() > 0.05:
            return {"error": "broken"}
        return None

    expected = short_baseline(tmp_path, nearly_always_wrong, ops)
    report = p256.run(nearly_always_wrong, ops, expected)
    assert report.verdict == "pass" and report.counts.known > 4000 and not report.fixed
    assert (tmp_path / "baseline.json").stat().st_size < 40_000
    worse = p256.run(lambda case: {"error": "broken"}, ECDH, expected, ops=ECDH)
    assert worse.counts.failed == report.suites[0].counts.total - report.suites[0].counts.known > 0


NAMES = [f"{a}/{b}{c}" for a in "abc" for b in ("", "x/", "x/y/", "z/") for c in "0123456789x"]


@settings(derandomize=True, max_examples=100)
@given(st.sets(st.sampled_from(NAMES)), st.sampled_from(["", "a", "a/x", "b/x/y"]))
def test_patterns_match_exactly_the_failing_cases(flipped, folder):
    failing = {name for name in NAMES if name.startswith(folder)} ^ flipped
    cases, exceptions = _shortest_description(failing, set(NAMES) - failing, "")
    group = FailureGroup(
        expected="valid", outcome="error", count=0, cases=cases, exceptions=exceptions
    )
    matched = {n for n in NAMES if group.includes(Case(id=f"c/op/{n}", result="valid", inputs={}))}
    assert matched == failing
    assert len(cases) + len(exceptions) <= len(failing)


def test_a_pattern_does_not_hide_more_failures_than_it_was_written_for(tmp_path):
    def valid_are_wrong(case):
        return WRONG if case.result == "valid" else None

    expected = short_baseline(tmp_path, valid_are_wrong, ECDH)
    assert p256.run(valid_are_wrong, ECDH, expected, seed="other").verdict == "pass"
    [group] = expected.for_suite("secp256r1/ecdh").failures
    group.count -= 1  # as if a later release had added a case
    [line] = p256.run(valid_are_wrong, ECDH, expected).drift
    assert "more failures" in line


@pytest.mark.slow
def test_writing_from_part_of_a_run_keeps_the_rest(tmp_path):
    ops = ["ecdh", "ecdsa_verify_digest"]

    def random_cases_fail(case):
        return {"error": "broken"} if "/random/" in case.id else None

    earlier = short_baseline(tmp_path, random_cases_fail, ops).baseline
    mended = "secp256r1/ecdh/random/draw-1"
    expected = short_baseline(tmp_path, lambda case: None, ops, earlier, cases=[mended])
    report = p256.run(random_cases_fail, ops, expected)
    assert [failure.id for failure in report.failures] == [mended] and not report.drift


def test_a_short_baseline_sees_drift_and_leaves_waived_failures_out(tmp_path):
    replace = on(BAD_POINT, BEHAVIOURS["accepted"])
    expected = short_baseline(tmp_path, replace, ECDH, waivers=[Waiver(id="*", reason="Soon.")])
    assert p256.run(replace, ECDH, expected).counts.failed == 1
    [line] = p256.run(on(BAD_POINT, lambda case: {"skip": "no"}), ECDH, expected).drift
    assert "new skips" in line
    refusing = p256.run(lambda c: "compressed" in c.flags and {"reject": ""}, ECDH, expected)
    assert any("changed choice on compressed" in line for line in refusing.drift)
    assert "dropped suite" in p256.run(replace, p256.VERIFY, expected).drift[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a baseline"),
        ('{"baseline": 2}', "baseline: Input should be 1"),
        ('{"baseline": 1, "release": "1", "suites": [], "skipped": {"a/b": 1}}', "a/b"),
    ],
)
def test_a_damaged_baseline_names_its_fault(tmp_path, text, words):
    (file := tmp_path / "baseline.json").write_text(text)
    with pytest.raises(CurveproofError, match=words):
        read_baseline(file)


def test_the_released_report_is_still_a_baseline():
    file = Path(__file__).parents[1] / "released" / "1.0.0" / "report.json"
    baseline, failures = read_baseline(file), read_report(file).failures
    assert failures and all(baseline.suites[f"{f.curve}/{f.op}"].knows(f) for f in failures)
