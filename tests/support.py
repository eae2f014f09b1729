"""Helpers that tests of every folder share."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CURVEPROOF = str(Path(sys.executable).with_name("curveproof"))
MAIN_CURVES = [
    *("w-256-mers", "ed-256-mers", "m-256-mers", "w-256-mont"),
    *("secp256r1", "secp256k1", "curve25519", "edwards25519"),
]


def curveproof(*args, **options):
    """Runs the installed command, as a user would."""
    options = {"capture_output": True, "text": True, "timeout": 240, **options}
    result = subprocess.run([CURVEPROOF, *map(str, args)], **options)
    assert "Traceback" not in str(result.stderr), result.stderr
    assert "internal error" not in str(result.stderr), result.stderr
    return result


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def needs_file(path):
    return pytest.mark.skipif(not path.exists(), reason=f"needs {path}")


def needs_module(name):
    return pytest.mark.skipif(not find_spec(name), reason=f"needs the Python package {name}")


def thorough_unless(sampled):
    """The marks of one parameter of a slow test."""
    return [] if sampled else [pytest.mark.thorough]
