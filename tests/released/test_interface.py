"""Programs that were written against a release keep working."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from curveproof.engine.arithmetic import Engine
from curveproof.engine.catalogue import find_curve
from tests.released.interface import interface
from tests.support import needs_module
from tests.textbook import Textbook

HELLO = {"protocol": 1, "op": "hello"}


def test_every_released_command_option_route_and_python_name_is_there():
    released = set(Path(__file__).with_name("interface.txt").read_text().splitlines())
    assert {line.split()[0] for line in released} == {"command", "route", "python"}
    assert released - interface() == set()


def test_the_engine_is_called_as_the_released_manual_calls_it():
    curve = find_curve("P-256")
    book = Textbook(curve.params)
    products = Engine(curve).run("mul", k=[5], p=[curve.generator], algorithm="bcln")
    assert products == [book.record(book.mul(5, book.generator))]


def ask(arguments, request):
    done = subprocess.run(
        [sys.executable, *arguments],
        input=json.dumps(request) + "\n",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "name",
    [
        "engine",
        "libsodium",
        pytest.param("coincurve", marks=needs_module("coincurve")),
        pytest.param("cryptography", marks=needs_module("cryptography")),
        pytest.param("ecdsa", marks=needs_module("ecdsa")),
    ],
)
def test_a_shipped_adapter_runs_as_a_module(name):
    assert ask(["-m", f"curveproof.conformance.adapters.{name}"], HELLO)["supports"]
