"""What holds for every command: help with an example, and a plain error for a plain mistake."""

import subprocess
import sys

import pytest

from curveproof.service.cli import app
from curveproof.vectors.discovery import import_all
from tests.support import curveproof

import_all("curveproof.service.cli")
COMMANDS = [c.name or c.callback.__name__.replace("_", "-") for c in app.registered_commands]


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    _, example = curveproof(command, "--help").stdout.split("Example:")
    assert f"curveproof {command}" in example


def test_help_loads_none_of_the_heavy_parts():
    script = (
        "import sys; from curveproof.service import cli; cli.import_all(cli.__name__);"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "curveproof.service.cli.check" in loaded
    assert not loaded & {"pydantic", "flask", "httpx2", "sqlalchemy", "curveproof.engine._native"}


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("vectors --curve P256 --op ecdh", "secp256r1"),
        ("vectors --curve P-256 --op ecdhe", "ecdh"),
        ("vectors --curve P-256", "--op"),
        ("vectors --curve P-256 --op add -o /dev/null/x", "/dev/null/x"),
        ("validate missing.json", "missing.json"),
        ("validate .", "directory"),
        ("check", "URL"),
        ("check --adapter sodium", "libsodium"),
        ("check -- ./missing", "./missing"),
        ("check --baseline missing.json --adapter libsodium", "missing.json"),
        ("curves ed2559", "edwards25519"),
        ("bench --op ecdsa_sign", "nothing to time"),
        ("serve --port 99999", "port"),
        ("libsodium --library missing.so", "missing.so"),
    ],
)
def test_a_mistake_is_named(mistake, said, tmp_path):
    result = curveproof(*mistake.split(), cwd=tmp_path)
    assert result.returncode == 2
    assert said in result.stderr + result.stdout


def test_version():
    assert curveproof("--version").stdout.startswith("curveproof 1.")
