"""The GitHub action's script, run as a runner would, and JUnit as Jenkins reads it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from curveproof.conformance.report.forms.junit import to_junit
from tests.conformance.harness import RANDOM, command, run_function
from tests.workflows import ACTION

[RUN_STEP] = [step for step in ACTION["runs"]["steps"] if step.get("id") == "run"]

# Of the attributes that the xUnit plugin's junit-10.xsd allows, those that could apply to us.
JENKINS_ALLOWS = {
    "testsuites": {"name", "time", "tests", "failures", "errors"},
    "testsuite": {"name", "time", "tests", "failures", "errors", "skipped"},
    "properties": set(),
    "property": {"name", "value"},
    "testcase": {"name", "time", "classname"},
    **{name: {"type", "message"} for name in ("failure", "error", "skipped")},
}


def run_action(folder, **inputs):
    """Returns the exit status and the outputs. The tests' own installation stands for pip's."""
    reports, outputs = folder / "reports", folder / "outputs"
    reports.mkdir(exist_ok=True)
    outputs.write_text("")
    if not (folder / "curveproof").exists():
        (folder / "curveproof").symlink_to(sys.prefix)
    given = {name: its["default"] for name, its in ACTION["inputs"].items()} | inputs
    values = {f"${{{{ inputs.{name} }}}}": value for name, value in given.items()}
    values["${{ steps.install.outputs.reports }}"] = str(reports)
    env = os.environ | {name: values[text] for name, text in RUN_STEP["env"].items()}
    env |= {"RUNNER_TEMP": str(folder), "GITHUB_OUTPUT": str(outputs)}
    env["GITHUB_STEP_SUMMARY"] = str(folder / "summary.md")
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", RUN_STEP["run"]]
    status = subprocess.call(shell, cwd=folder, env=env)
    return status, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


@pytest.mark.slow
@pytest.mark.parametrize(("how", "status", "verdict"), [("", 0, "pass"), ("wrong", 1, "fail")])
def test_the_action_has_the_verdict_and_the_reports(tmp_path, how, status, verdict):
    options = ["--case", RANDOM, "--experiments", "0", "--seed", "$(touch expanded) *"]
    args = shlex.join([*options, "--", *command(how)])
    assert run_action(tmp_path, args=args) == (
        status,
        {"artifact": "curveproof", "verdict": verdict},
    )
    assert json.loads((tmp_path / "reports/report.json").read_text())["seed"] == options[-1]
    assert verdict.upper() in (tmp_path / "summary.md").read_text().upper()
    assert not (tmp_path / "expanded").exists()


@pytest.mark.thorough
def test_the_action_fails_on_bad_arguments(tmp_path):
    assert run_action(tmp_path, args="--seed 'unclosed") == (1, {})
    assert run_action(tmp_path) == (2, {"artifact": "curveproof", "verdict": "error"})
    assert run_action(tmp_path, shard="1/2")[0] == 1


@pytest.mark.slow
def test_the_action_leaves_the_verdict_of_shards_to_the_merge(tmp_path):
    config = f"command = {command('wrong', aimed=True)}\ncases = ['{RANDOM}']\nexperiments = 0"
    (tmp_path / "curveproof.toml").write_text(config)
    for number in (1, 2):
        artifact = {"artifact": f"curveproof-shard-{number}"}
        assert run_action(tmp_path, shard=f"{number}/2") == (0, artifact)
    shutil.copytree(tmp_path / "reports", tmp_path / "reports/shards")
    assert run_action(tmp_path, merge="true") == (1, {"artifact": "curveproof", "verdict": "fail"})


@pytest.mark.parametrize("how", ["wrong", "skip"])
def test_junit_has_only_what_jenkins_allows(how):
    document = ElementTree.fromstring(to_junit(run_function(how)))
    assert document.find(".//failure" if how == "wrong" else ".//skipped") is not None
    for element in document.iter():
        assert set(element.attrib) <= JENKINS_ALLOWS[element.tag]
    assert {"name", "tests", "failures", "errors"} <= set(document.find("testsuite").attrib)
