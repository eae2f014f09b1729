"""Real libraries raise no false alarm. Their own faults are kept in baselines/.

To write those again: make baselines
"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from curveproof.conformance.adapters import engine
from curveproof.conformance.adapters.support.programs import adapter_names, prepare_adapter
from curveproof.conformance.comparison.libraries import CURVES, LIBRARIES
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.conformance.harness import check
from tests.support import curveproof, needs, needs_module

BASELINES = Path(__file__).with_name("baselines")
NEEDS = {
    "coincurve": needs_module("coincurve"),
    "go": needs("go"),
    "java": needs("javac"),
    "libgcrypt": [needs("cc"), pytest.mark.thorough],
    "node": needs("node"),
    "openssl": needs("cc"),
    "rust": needs("cargo"),
}


def marked(library):
    marks = NEEDS.get(library.adapter.partition(":")[0], ())
    return pytest.param(library, id=library.adapter, marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize("library", list(map(marked, LIBRARIES)))
def test_a_library_fails_nothing_but_its_known_faults(tmp_path, library):
    baseline = BASELINES / library.file_name
    known = ["--baseline", baseline] if baseline.exists() else []
    curves = [f"--curve={curve}" for curve in library.supported(CURVES)]
    options = ["--adapter", library.adapter, "--policy", library.policy, *known, *curves]
    result, report = check(tmp_path, "--samples=200", *options)
    assert result.returncode == 0, result.stdout + result.stderr
    assert report["counts"]["passed"] > 10 * report["counts"]["known"]
    assert bool(report["counts"]["known"]) == bool(known)


def test_every_adapter_is_in_the_table():
    others = {
        "engine",
        "arkworks",
        "blst",
        "decaf",
    }  # the last three have none of the table's curves
    assert {s.adapter.partition(":")[0] for s in LIBRARIES} == set(adapter_names()) - others


@pytest.mark.slow
@needs("cc")
def test_openssl_takes_a_curve_that_it_has_no_name_for(tmp_path):
    options = ["--curve", "ssc-160", "--op", "add", "--op", "ecdh", "--op", "ecdsa_verify"]
    result, report = check(tmp_path, "--adapter", "openssl", *options)
    assert (result.returncode, len(report["suites"])) == (0, 3), result.stdout


@needs_module("coincurve")
def test_the_policy_that_explains_a_library_is_named(tmp_path):
    options = ["--adapter", "coincurve", "--op", "ecdsa_verify_digest"]
    result, report = check(tmp_path, *options)
    assert [cause["id"] for cause in report["causes"]] == ["high-s"]
    assert report["policy_hints"]["low-s"] == report["counts"]["failed"]
    assert "--policy low-s explains" in result.stdout
    assert check(tmp_path, "--policy", "low-s", *options)[0].returncode == 0


def test_the_table_has_a_row_for_each_library_with_the_curve(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = curveproof("adapters", "--table", "--curve", "X448", "-o", tmp_path)
    assert "| `cryptography` | `pyca/cryptography" in result.stdout
    assert "coincurve" not in result.stdout and "go is left out" in result.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["cryptography.json"]


@needs("cc")
def test_an_adapter_is_built_even_without_a_cache(monkeypatch):
    monkeypatch.setenv("CURVEPROOF_CACHE", __file__)
    with ExitStack() as cleanup:
        folder = prepare_adapter("openssl", cleanup).folder
        assert (folder / "adapter").exists()
    assert not folder.exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["", *engine.algorithm_names()])
def test_each_of_the_engine_s_algorithms_passes(name):
    offered = engine.supports(name)
    wanted = ["secp256k1", "ed-256-mers", "m-256-mers", "chs-1271", "secp256r1", "jac1271gls"]
    curves = [curve for curve in [*wanted, *offered] if offered.get(curve)]
    ops = ["add", "double", "decode", "mul", "mul_base", "mul_double", "ladder", "ladder2", "ecdh"]
    transport = InProcessTransport(partial(engine.answer, name=name))
    plan = Plan(curves=[c for c in curves if c in wanted][:3] or curves[:1], ops=ops)
    report = run_check(transport, plan)
    assert report.verdict == "pass" and report.counts.passed > report.counts.skipped


def test_the_engine_s_adapter_uses_the_algorithm_that_it_names(monkeypatch):
    used = set()
    run = engine.engine_for(find_curve("P-256")).run

    def watched(routine, algorithm=None, **operands):
        used.add(algorithm)
        return run(routine, algorithm=algorithm, **operands)

    monkeypatch.setattr(engine.engine_for(find_curve("P-256")), "run", watched)
    transport = InProcessTransport(partial(engine.answer, name="bcln"))
    report = run_check(transport, Plan(cases=["secp256r1/mul/random/*", "secp256r1/mul/scalar/*"]))
    assert "bcln" in used and report.verdict == "pass"
