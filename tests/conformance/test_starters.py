import json
import subprocess
import tomllib

import pytest

from curveproof.conformance.protocol.messages import HELLO, batch_request
from curveproof.conformance.starters import languages
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import first_valid_case
from tests.conformance.harness import check
from tests.support import curveproof, needs

TOOLS = {
    "c": "cc",
    "go": "go",
    "java": "javac",
    "node": "node",
    "python": "python3",
    "rust": "cargo",
}
# For each starter: its source, an edit that names an operation without writing it, and that suite.
UNWRITTEN = {
    "c": ("adapter.c", r"[\"compress\"]", r"[\"compress\", \"decode\"]", "P-256", "decode"),
    "go": ("adapter.go", ": sign}", ': sign, "eddsa_verify": nil}', "Ed25519", "eddsa_verify"),
    "java": ("Adapter.java", r"\"]", r"\", \"eddsa_verify\"]", "Ed25519", "eddsa_verify"),
    "node": ("adapter.mjs", "{ X25519:", '{ "P-256": ["decode"], X25519:', "P-256", "decode"),
    "python": ("adapter.py", '{"X25519":', '{"P-256": ["decode"], "X25519":', "P-256", "decode"),
    "rust": ("src/main.rs", '{"X25519":', '{"P-256": ["decode"], "X25519":', "P-256", "decode"),
}


def marked(language):
    slow = [pytest.mark.slow] * (language in ("go", "java", "rust"))
    return pytest.param(language, marks=[needs(TOOLS[language]), *slow])


def ask(config, request):
    command = tomllib.loads(config.read_text())["command"]
    line = json.dumps(request) + "\n"
    return json.loads(subprocess.check_output(command, input=line, cwd=config.parent, text=True))


@pytest.mark.slow
@pytest.mark.parametrize("language", list(map(marked, languages())))
def test_a_starter_passes_as_written_and_fails_what_is_only_named(tmp_path, language):
    written = curveproof("new-adapter", language, cwd=tmp_path)
    config = tmp_path / written.stdout.split()[-1]
    result, report = check(tmp_path, "--config", config)
    assert result.returncode == 0, result.stdout + result.stderr
    assert report["counts"]["passed"] >= 20 and "warning" not in result.stderr

    curve, op = find_curve(report["suites"][0]["curve"]), report["suites"][0]["op"]
    case = first_valid_case(curve, op)
    [timed] = ask(config, batch_request(curve, op, [case]) | {"timed": True})["results"]
    assert ask(config, HELLO)["timing"] is True and timed["out"] == case.out and timed["ns"] > 0

    source, old, new, curve_name, op = UNWRITTEN[language]
    file = config.parent / source
    file.write_text(file.read_text().replace(old, new))
    result, report = check(tmp_path, "--config", config, "--curve", curve_name, "--op", op)
    assert result.returncode == 1, result.stdout + result.stderr
    assert report["counts"]["passed"] == report["counts"]["skipped"] == 0
    assert "not written" in report["failures"][0]["got"]["error"]


@needs("cc")
def test_the_c_starter_finds_a_fault_that_needs_aliased_operands(tmp_path):
    config = tmp_path / curveproof("new-adapter", "c", cwd=tmp_path).stdout.split()[-1]
    source, write = config.parent / "adapter.c", "    out[0] = 0x02"
    source.write_text(source.read_text().replace(write, f"    memset(out, 0, 1 + SIZE);\n{write}"))
    result, report = check(tmp_path, "--config", config, "--case", "secp256r1/compress/random/*")
    assert (result.returncode, [cause["id"] for cause in report["causes"]]) == (1, ["aliasing"])


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "adapter.py").write_text("mine")
    assert curveproof("new-adapter", "python", "-o", tmp_path).returncode == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
