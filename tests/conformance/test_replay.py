"""A printed replay command fails the same case again, whatever curveproof.toml says."""

import json
import re
import shlex

import pytest

from curveproof.conformance.report.forms.junit import to_junit
from curveproof.engine.catalogue import find_curve
from tests.conformance import p256, unruly
from tests.conformance.harness import RANDOM, check, command, endpoint, victim

FAULTY = command("wrong", aimed=True)


def assert_replays(folder, *arguments):
    """Returns the report of the replay."""
    result, report = check(folder, *arguments)
    assert result.returncode == 1, result.stdout + result.stderr
    cause = report["causes"][0]
    result, again = check(folder, *shlex.split(cause["replay"])[2:])
    assert result.returncode == 1, result.stdout + result.stderr
    fields = ("id", "in", "result", "outcome")
    [failure] = again["failures"]
    assert [failure[name] for name in fields] == [cause["example"][name] for name in fields]
    return again


def test_a_replay_runs_its_case_alone(tmp_path):
    again = assert_replays(tmp_path, "--seed", "it's 1", "--case", RANDOM, "--", *command("wrong"))
    assert again["counts"] == {"passed": 0, "failed": 1, "skipped": 0, "known": 0, "undefined": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "arguments"),
    [
        ("seed = 'other'", ["--seed", "0", "--", *FAULTY]),
        (f"seed = 'other'\ncommand = {FAULTY}", ["--seed", "0"]),
        ("require = {twist = 'accept'}", ["--require", "high-s=reject", "--", *FAULTY]),
        ("policy = 'strict'", ["--policy", "default", "--", *FAULTY]),
        ("timeout = 0.000001", ["--timeout", "30", "--", *FAULTY]),
        ("baseline = 'missing.json'", ["--baseline", "empty.json", "--", *FAULTY]),
    ],
)
def test_the_command_line_s_options_still_win(tmp_path, config, arguments):
    (tmp_path / "curveproof.toml").write_text(config)
    (tmp_path / "empty.json").write_text('{"baseline": 1, "release": "1.0.0", "suites": []}')
    policy = check(tmp_path, *arguments)[1]["policy"]
    assert assert_replays(tmp_path, *arguments)["policy"] == policy


@pytest.mark.slow
def test_a_replay_of_a_server_s_run_is_made_here_with_the_file_s_headers(tmp_path):
    def adapter(handler, request):
        if handler.headers["X-Key"] == "hunter2":
            return unruly.answer(request, "wrong", victim().inputs["private"])
        return None

    remote = check(tmp_path, "--", *FAULTY)[1]
    done = {"id": "r1", "status": "done", "report": remote}
    with endpoint(adapter) as url, endpoint(lambda *_: done) as server:
        config = f"server = '{server}'\nurl = '{url}'\nheaders = 'X-Key: hunter2'"
        (tmp_path / "curveproof.toml").write_text(config)
        assert assert_replays(tmp_path)["counts"]["passed"] == 0


@pytest.mark.slow
def test_a_catalogue_case_replays_beside_a_curve_file(tmp_path):
    own = find_curve("ssc-160").params | {"name": "mine", "aliases": []}
    (tmp_path / "mine.json").write_text(json.dumps(own))
    options = ["--curve-file", "mine.json", "--curve", "X25519", "--op", "xdh", "--op", "add"]
    assert_replays(tmp_path, *options, "--", *FAULTY)


@pytest.mark.slow
def test_a_batch_s_failure_replays(tmp_path):
    again = assert_replays(tmp_path, "--case", RANDOM, "--", *command("batches"))
    assert again["counts"]["passed"] == 1


def test_junit_gives_each_suite_a_replay_of_its_own():
    ops = ["ecdh", "ecdsa_verify_digest"]
    report = p256.run(lambda case: case.id.endswith("/random/draw-1") and {"what": 1}, ops)
    assert len(report.causes) == 1
    assert (
        re.findall(r"replay: curveproof check --case \w+/(\w+)/", to_junit(report).decode()) == ops
    )
