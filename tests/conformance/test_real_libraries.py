"""Real libraries raise no false alarm. Their own faults are kept in baselines/.

To write those again: make baselines
"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from curveproof.conformance.adapters import engine
from curveproof.conformance.adapters.support.programs import adapter_names, prepare_adapter
from curveproof.conformance.check import connect
from curveproof.conformance.protocol.messages import batch_request, handshake, parse_results
from curveproof.conformance.run.options import Options
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.operations import operations_on
from tests.conformance import softhsm
from tests.conformance.harness import RANDOM, cases, check
from tests.conformance.real_libraries import BASELINES, MEASURED, file_name
from tests.support import curveproof, needs, needs_file, needs_module, thorough_unless

INCLUDE = Path("/usr/include")
NEEDS = {
    "arkworks": [needs("cargo")],
    "aws-lc": [needs("cargo")],
    "bearssl": [needs("cc"), needs_file(INCLUDE / "bearssl.h")],
    "blst": [needs("cargo")],
    "botan": [needs("cc", "pkg-config"), needs_file(INCLUDE / "botan-2")],
    "bouncycastle": [needs("javac"), needs_file(Path("/usr/share/java/bcprov.jar"))],
    "coincurve": [needs_module("coincurve")],
    "decaf": [needs("cargo")],
    "go": [needs("go")],
    "java": [needs("javac")],
    "libgcrypt": [needs("cc"), needs_file(INCLUDE / "gcrypt.h")],
    "mbedtls": [needs("cc"), needs_file(INCLUDE / "psa")],
    "noble": [needs("node"), pytest.mark.needs_noble],
    "node": [needs("node")],
    "openssl": [needs("cc")],
    "pkcs11": [needs("softhsm2-util")],
    "rust": [needs("cargo")],
    "wolfssl": [needs("cc"), needs_file(INCLUDE / "wolfssl")],
}
# The slow tests only sample these, and leave those that are slow to build or not in Debian.
SAMPLED = ["libgcrypt", "mbedtls", "wolfssl", "botan", "bearssl", "bouncycastle", "pkcs11"]
ONLY_THOROUGH = ["aws-lc", "noble", "blst", "arkworks", "decaf"]
SAMPLE = ["*/*/random/*", "*/*/off-curve/*", "*/*/malformed/*"]


def marked(name, thorough=False):
    marks = [*NEEDS.get(name.partition(":")[0], []), *thorough_unless(not thorough)]
    return pytest.param(name, marks=marks)


@pytest.fixture
def library(name, tmp_path, monkeypatch):
    if name == "pkcs11":
        for variable, value in softhsm.new_token(tmp_path).items():
            monkeypatch.setenv(variable, value)
    return MEASURED[name]


@pytest.fixture
def check_library(name, library, tmp_path):
    """Runs a library on those of the curves that it has, and asserts that nothing is new."""

    def check_library(curves, *options):
        baseline = BASELINES / file_name(name)
        known = ["--baseline", baseline] if baseline.exists() else []
        offered = dict.fromkeys(f"--curve={curve}" for curve, _ in library.offered(curves))
        target = ["--adapter", library.adapter, "--policy", library.policy]
        result, report = check(tmp_path, *target, *known, *offered, *options, timeout=1800)
        assert result.returncode == 0, result.stdout + result.stderr
        assert not [warning for warning in report["warnings"] if "diagnosis failed" in warning]
        assert report["counts"]["passed"] > 10 * report["counts"]["known"]
        return report

    return check_library


@pytest.mark.slow
@pytest.mark.parametrize("name", [marked(n, n in SAMPLED + ONLY_THOROUGH) for n in MEASURED])
def test_a_library_fails_nothing_but_its_known_faults(check_library, name):
    report = check_library([], "--samples=200")
    assert bool(report["counts"]["known"]) == (BASELINES / file_name(name)).exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", [marked(name) for name in SAMPLED])
def test_a_sample_of_a_library_s_suites(check_library):
    patterns = [f"--case={pattern}" for pattern in SAMPLE]
    report = check_library(["P-256", "X25519", "Ed25519"], *patterns)
    assert {"ecdh", "xdh", "ecdsa_verify"} <= {suite["op"] for suite in report["suites"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [marked(n, n not in SAMPLED) for n in [*SAMPLED, "aws-lc", "noble"]]
)
def test_an_adapter_gives_the_time_of_each_call(library):
    request = batch_request(find_curve("X25519"), "xdh", cases(RANDOM)[:2]) | {"timed": True}
    with ExitStack() as cleanup:
        [transport] = connect(Options(adapter=library.adapter), None, cleanup)
        assert handshake(transport).timing
        results = parse_results(transport.exchange(request), 2)
    assert all(result["out"] and result["ns"] > 1000 for result in results)


def test_every_adapter_is_in_the_table():
    assert {name.partition(":")[0] for name in MEASURED} == set(adapter_names()) - {"engine"}


@needs("node")
def test_noble_says_where_it_looked_for_the_library(tmp_path, monkeypatch):
    monkeypatch.delenv("NODE_PATH", raising=False)
    result, _ = check(tmp_path, "--adapter", "noble:project")
    assert result.returncode == 2
    assert f"not installed for {tmp_path / 'project'}: run npm install" in result.stderr


@pytest.mark.slow
@needs("cc")
def test_openssl_takes_a_curve_that_it_has_no_name_for(tmp_path):
    options = ["--curve", "ssc-160", "--op", "add", "--op", "ecdh", "--op", "ecdsa_verify"]
    result, report = check(tmp_path, "--adapter", "openssl", *options)
    assert (result.returncode, len(report["suites"])) == (0, 3), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", [marked("libgcrypt", thorough=True)])
def test_libgcrypt_s_aborts_have_one_cause_on_both_curves(name, tmp_path):
    """Release 1.10.1 aborts when y has fewer limbs than p."""
    options = ["--curve", "Ed448", "--curve", "Ed25519", "--op", "eddsa_verify"]
    _, report = check(tmp_path, "--adapter", name, *options, timeout=600)
    crashes = {c["id"]: c["confidence"] for c in report["causes"] if "crash" in c["id"]}
    assert crashes == {"crash-when-point-y-small": "confirmed"}


def test_a_coordinate_above_p_is_diagnosed(tmp_path):
    """python-ecdsa keeps such a y. On Ed448 it does not even fit the field's bytes."""
    _, report = check(tmp_path, "--adapter", "ecdsa", "--curve", "Ed448", "--op", "decode")
    assert {cause["id"] for cause in report["causes"]} == {"unreduced-output", "malformed-point"}


@needs_module("coincurve")
def test_the_policy_that_explains_a_library_is_named(tmp_path):
    options = ["--adapter", "coincurve", "--op", "ecdsa_verify_digest"]
    result, report = check(tmp_path, *options)
    assert [cause["id"] for cause in report["causes"]] == ["high-s"]
    assert report["policy_hints"]["low-s"] == report["counts"]["failed"]
    assert "--policy low-s explains" in result.stdout
    assert check(tmp_path, "--policy", "low-s", *options)[0].returncode == 0


@pytest.mark.slow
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
    chosen = [curve for curve in dict.fromkeys(curves) if curve in wanted][:3] or curves[:1]
    served = {
        op for curve in chosen for op in offered[curve] if op in operations_on(find_curve(curve))
    }
    transport = InProcessTransport(partial(engine.answer, name=name))
    report = run_check(transport, Plan(curves=chosen, ops=sorted(served.intersection(ops))))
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
