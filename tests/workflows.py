"""Runs actionlint on our workflows, on the manual's examples, and on the action's steps.

python -m tests.workflows [PATH_OF_ACTIONLINT]
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def manual_examples():
    """They use the action as a local one, so that its inputs are checked."""
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    return [block.replace("OWNER/curveproof@main", "./") for block in blocks if "runs-on" in block]


def action_as_workflow():
    """actionlint does not look into a composite action's steps, but it does into a job's."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


def main(actionlint="actionlint"):
    program = Path(shutil.which(actionlint) or actionlint).absolute()
    with TemporaryDirectory() as name:
        project = Path(name)
        workflows = project / ".github/workflows"
        shutil.copytree(ROOT / ".github/workflows", workflows)
        shutil.copy(ROOT / "action.yml", project)
        (project / ".git").mkdir()  # by which actionlint finds a project's root
        (workflows / "action-steps.yml").write_text(action_as_workflow())
        for number, example in enumerate(manual_examples(), 1):
            (workflows / f"manual-example-{number}.yml").write_text(example)
        return subprocess.call([program], cwd=project)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
