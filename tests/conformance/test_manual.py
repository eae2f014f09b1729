"""The examples in docs/ci.md work."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from curveproof.conformance.run.options import load_options
from tests.conformance.harness import RANDOM, command
from tests.support import ROOT


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL)


def github_scripts():
    jobs = yaml.safe_load(examples("yaml")[1])["jobs"]
    check, report = (
        [
            step["run"]
            for step in jobs[name]["steps"]
            if step.get("run", "").startswith("curveproof")
        ]
        for name in ("check", "report")
    )
    shards = jobs["check"]["strategy"]["matrix"]["shard"]
    return [line.replace("${{ matrix.shard }}", str(n)) for n in shards for line in check], report


def gitlab_scripts():
    jobs = yaml.safe_load(examples("yaml")[2])
    total, [line] = jobs["check"]["parallel"], jobs["check"]["script"]
    shards = [f"CI_NODE_INDEX={n + 1} CI_NODE_TOTAL={total}; {line}" for n in range(total)]
    return shards, jobs["report"]["script"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scripts", "how", "status"), [(github_scripts, "wrong", 1), (gitlab_scripts, "", 0)]
)
def test_a_pipeline_s_last_job_has_the_verdict(tmp_path, scripts, how, status):
    config = f"command = {command(how, aimed=True)}\ncases = ['{RANDOM}']"
    (tmp_path / "curveproof.toml").write_text(config)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
    shards, last = scripts()
    statuses = [subprocess.call(["sh", "-ec", s], cwd=tmp_path, env=env) for s in [*shards, *last]]
    assert statuses == [0, 0, 0, 0, status]
    assert "curve25519" in (tmp_path / "curveproof.html").read_text()


def test_the_example_configuration_loads(tmp_path):
    (file := tmp_path / "curveproof.toml").write_text(examples("toml")[0])
    options, _ = load_options(file)
    assert options.plan().policy == "low-s,compressed=accept" and len(options.waiver) == 2
