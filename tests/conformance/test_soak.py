"""A soak, against libsodium with faults that no fixed case meets. None of these waits for time."""

import json
import shlex
import sys
from functools import cache

import pytest

from curveproof.conformance.report.merging import merge
from curveproof.conformance.report.model import SoakResult
from curveproof.conformance.run.expectations import Expectations
from curveproof.conformance.run.runner import SOAK_ENDED_EARLY, Run
from curveproof.conformance.run.waivers import Waiver
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.service.cli._progress import RunProgress
from tests.conformance import unruly
from tests.conformance.harness import cases, check, knowing, quick_plan, run_function
from tests.support import curveproof

FOR_EVER = 3600
WRONG = {"out": "5a" * 32}


class EnoughError(Exception):
    pass


@cache
def fixed_inputs():
    return {tuple(case.inputs.values()) for case in cases()}


def soak(result_of_new, until=None, jobs=1, expected=None, **plan):
    """`result_of_new(case)` may replace a result. `until(counts)` may end the soak.

    Returns the report, and the inputs that were sent.
    """
    sent = []

    def result(case):
        sent.append(tuple(case.values()))
        return (sent[-1] not in fixed_inputs() and result_of_new(case)) or unruly.honest(case)

    def answer(request):
        if request["op"] == "hello":
            return unruly.answer(request)
        return {"results": list(map(result, request["cases"]))}

    def progress(counts):
        if until and until(counts):
            raise EnoughError

    run = Run([InProcessTransport(answer) for _ in range(jobs)], quick_plan(**plan), expected)
    try:
        run.soak(FOR_EVER, progress)
    except EnoughError:
        assert until
    return run.report(), sent


def test_fixed_cases_go_once_and_no_job_or_shard_repeats_another():
    def enough(counts):
        return counts.passed >= 1500

    runs = [soak(lambda case: None, enough, jobs=2, shard=f"{i}/2") for i in (1, 2)]
    sent = [inputs for _, its_inputs in runs for inputs in its_inputs]
    new = [inputs for inputs in sent if inputs not in fixed_inputs()]
    assert len(sent) - len(new) == len(cases())
    merged = merge([report for report, _ in runs])
    assert len(set(new)) == len(new) >= merged.soak.passed >= 3000
    assert (merged.verdict, merged.counts.total) == ("pass", len(cases()))


@pytest.mark.parametrize(
    ("result", "outcome"), [({"reject": "no"}, "rejected"), ({"out": True}, "wrong-output")]
)
def test_one_wrong_result_ends_a_soak(result, outcome):
    victims = []

    def first_on_the_curve(case):
        u, p = int.from_bytes(bytes.fromhex(case["public"]), "little"), 2**255 - 19
        if victims or pow(u**3 + 486662 * u**2 + u, p // 2, p) != 1 or u == 1:
            return None
        victims.append(case)
        return result

    report, _ = soak(first_on_the_curve)
    [failure] = report.failures
    assert (report.verdict, failure.outcome, [failure.inputs]) == ("fail", outcome, victims)


@pytest.mark.slow
def test_the_replay_of_a_crash_in_a_soak_works(tmp_path):
    keys = {private for private, _ in fixed_inputs()}
    (tmp_path / "keys.json").write_text(json.dumps(sorted(keys)))
    (tmp_path / "adapter.py").write_text(f"""
import json, runpy, sys
answer, known = runpy.run_path({unruly.__file__!r})["answer"], set(json.load(open("keys.json")))
for request in map(json.loads, sys.stdin):
    for case in request.get("cases", ()):
        if case["private"] not in known and case["private"][20:22] == "77":
            sys.exit(3)
    print(json.dumps(answer(request)), flush=True)
""")
    options = ["--soak", "1h", "--reproduce", "out", "--", sys.executable, "adapter.py"]
    result, report = check(tmp_path, *options)
    cause = report["causes"][0]
    example = cause["example"]
    assert (result.returncode, example["outcome"]) == (1, "crash")
    assert example["id"].startswith("curve25519/xdh/soak/") and "in the soak" in result.stdout

    result, again = check(tmp_path, *shlex.split(cause["replay"])[2:])
    assert [failure["in"] for failure in again["failures"]] == [example["in"]]
    [exported] = json.loads(curveproof("vectors", "--case", example["id"]).stdout)["tests"]
    [saved] = json.loads(next(tmp_path.glob("out/*/vectors.json")).read_bytes())["tests"]
    assert exported["in"] == saved["in"] == example["in"]


def test_waived_failures_and_a_baseline_let_a_soak_go_on():
    waiver = Waiver(id="*/soak/*", reason="known")
    expected = Expectations(knowing(run_function()).baseline, [waiver])

    def result(case):
        return {"0": WRONG, "1": {"skip": "no"}}.get(case["private"][20])

    report, _ = soak(result, lambda counts: counts.passed > 600, expected=expected)
    assert (report.verdict, report.drift) == ("pass", [])
    assert report.counts.known > 0 and report.soak.skipped > 0 == report.counts.skipped


@pytest.mark.slow
def test_a_soak_whose_cases_are_all_skipped_ends_and_says_so():
    report, _ = soak(lambda case: {"skip": "no"})
    assert (report.soak.passed, report.warnings) == (0, [SOAK_ENDED_EARLY])


def test_nothing_new_is_sent_after_a_fixed_case_fails():
    run = Run([InProcessTransport(lambda request: unruly.answer(request, "wrong"))], quick_plan())
    run.soak(FOR_EVER)
    assert (run.report().verdict, run.report().soak) == ("fail", None)


def test_progress_gives_the_total_and_the_rate():
    progress = RunProgress()
    progress.show_soak(SoakResult(passed=50_000, seconds=4))
    assert str(progress) == "soaking: 50,000 new cases passed, 12,500 a second"
