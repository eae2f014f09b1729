"""`check --reproduce` writes files with which a maintainer sees the failure again."""

import json
import subprocess

from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.reproducers import write_reproducers
from curveproof.vectors.judging.clauses import CLAUSES
from curveproof.vectors.judging.flags import FLAGS
from tests.conformance.fake_process import FakeProcess
from tests.conformance.harness import RANDOM, check, command, victim
from tests.conformance.test_experiments import VERIFY, stuck_after_a_zero_r
from tests.support import curveproof


def test_each_file_holds_the_failing_case(tmp_path):
    adapter = command("wrong", aimed=True)
    result, _ = check(tmp_path, "--case", RANDOM, "--reproduce", "out/bugs", "--", *adapter)
    assert result.returncode == 1
    [folder] = (tmp_path / "out" / "bugs").iterdir()

    [case] = json.loads((folder / "vectors.json").read_text())["tests"]
    assert (case["in"], case["out"]) == (victim().inputs, victim().out)
    assert curveproof("validate", folder / "vectors.json").returncode == 0

    reply = subprocess.check_output(adapter, input=(folder / "request.jsonl").read_bytes())
    assert json.loads(reply) == {"results": [{"out": "5a" * 32}]}

    program = '#include "vectors.h"\nint main(void) { return CURVEPROOF_CURVE25519_XDH_COUNT; }'
    (folder / "main.c").write_text(program)
    subprocess.run(["cc", "-Wall", "-Werror", "main.c", "-o", "main"], cwd=folder, check=True)
    assert subprocess.call(folder / "main") == 1

    text = (folder / "report.md").read_text()
    assert all(part in text for part in (victim().out, "5a" * 32, "RFC 7748 §5", victim().id))


def test_the_text_cites_the_check_that_is_missing(tmp_path):
    process = FakeProcess(lambda _, right, __: {"out": right.get("out", "5a" * 32)})
    write_reproducers(tmp_path, process.check(cases=["*/off-curve/*"]), Plan())
    assert "SEC 1 §3.2.2.1" in (tmp_path / "no-curve-check" / "report.md").read_text()
    assert CLAUSES.keys() <= FLAGS.keys()


def test_a_pair_of_requests_is_written_in_order(tmp_path):
    write_reproducers(tmp_path, FakeProcess(stuck_after_a_zero_r).check(VERIFY), Plan())
    request = json.loads((tmp_path / "state" / "request.jsonl").read_text())
    first, second = json.loads(FakeProcess(stuck_after_a_zero_r).exchange(request))["results"]
    assert "error" not in first and second == {"error": "CKR_OPERATION_ACTIVE"}


def test_a_folder_that_cannot_be_made_is_refused_before_the_run(tmp_path):
    (tmp_path / "bugs").write_text("a file")
    result, report = check(tmp_path, "--reproduce", "bugs", "--", *command("wrong"))
    assert (result.returncode, report) == (2, None) and "cannot make the folder" in result.stderr
