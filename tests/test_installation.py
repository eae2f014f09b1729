"""A wheel, an sdist and a git URL each give a working command outside the checkout."""

import subprocess
import sys

import pytest

from tests.support import ROOT, curveproof, needs

pytestmark = pytest.mark.slow

VECTORS = ("vectors", "--curve", "X25519", "--op", "xdh")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=800, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(kind, folder):
    run(sys.executable, "-m", "build", f"--{kind}", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.iterdir())


# Each compiles the engine. An sdist can lack a file; the image installs a wheel.
WHEEL = pytest.param("wheel", marks=pytest.mark.thorough)
GIT = pytest.param("git", marks=[pytest.mark.thorough, needs("git")])


@pytest.mark.parametrize("source", [WHEEL, "sdist", GIT])
def test_installing(source, tmp_path):
    target = f"git+{ROOT.as_uri()}" if source == "git" else build(source, tmp_path / "dist")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    # What matters here is that no file is missing, and the optimiser takes most of a build's time.
    unoptimised = "--config-settings=cmake.build-type=None"
    run(*pip, "install", "--no-compile", unoptimised, target, cwd=tmp_path)

    def installed(*args):
        return run(programs / "curveproof", *args, cwd=tmp_path)

    assert installed(*VECTORS) == curveproof(*VECTORS).stdout
    assert "PASS" in installed("check", "--adapter", "libsodium", "--op", "xdh")
    page = (
        "from curveproof.service import settings; from curveproof.service.web import app, state;"
        "from pathlib import Path;"
        "from curveproof.service.storage.migration import migrate; migrate(Path('db'));"
        "print(app.create_app(state.Service(settings.Settings())).test_client().get('/').text)"
    )
    assert "secp256r1" in run(programs / "python", "-c", page, cwd=tmp_path)
