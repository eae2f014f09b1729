"""Curves that joined the catalogue after 1.0 disturb neither old adapters nor users' curves."""

import json
from ctypes.util import find_library

import pytest

from curveproof.conformance.protocol.messages import Hello
from curveproof.conformance.run.plan import Plan
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves.custom import BadCurveError, checked_curve
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.validation import validate
from tests.conformance.harness import check
from tests.released.pins import read_pins
from tests.support import curveproof, needs
from tests.vectors.small_curves import SMALL_ENTRIES

RELEASED = {curve for curve, _ in read_pins()}
MODELS = {"weierstrass": ["add"], "edwards": ["add"]}
OWN_PALLAS = SMALL_ENTRIES[0] | {"name": "pallas"}


def curves_sent(plan, **hello):
    hello = Hello(**{"name": "old", "supports": MODELS} | hello)
    return {curve.name for curve, _ in hello.offers(plan.suites(), plan.spelled_out_curves())}


def test_every_curve_that_1_0_lacked_is_marked():
    assert {curve.name for curve in all_curves() if not curve.is_later_addition} == RELEASED


def test_a_model_stands_for_a_new_curve_only_if_someone_asks():
    assert curves_sent(Plan()) == curves_sent(Plan(), catalogue="1.0") < RELEASED
    for catalogue in ("1.1", 1.1, "1.10", "2"):
        assert {"pallas", "jubjub", "secp256r1"} <= curves_sent(Plan(), catalogue=catalogue)
    assert curves_sent(Plan(curves=["ristretto255"]), catalogue="1.1") == set()
    assert curves_sent(Plan(curves=["Stark-Curve"])) == {"stark"}
    assert curves_sent(Plan(cases=["vesta/add/*"])) == {"vesta"}
    assert curves_sent(Plan(cases=["*/add/*"])) < RELEASED
    assert curves_sent(Plan(), supports={"pallas": ["add"]}) == {"pallas"}
    assert curves_sent(Plan(own_curve=OWN_PALLAS)) == {"pallas"}


def test_a_users_curve_keeps_a_new_name_but_not_an_old_one():
    own = checked_curve(OWN_PALLAS)
    for plan in (Plan(curves=["pallas"]), Plan(cases=["pallas/add/*"])):
        plan.own_curve = own.params
        assert {curve.order for curve, _ in plan.suites()} == {own.order}
        assert "with other parameters" in plan.warnings()[0]
    assert validate(render_suite(own, "double")).ok
    with pytest.raises(BadCurveError, match="belongs to secp256r1"):
        checked_curve(OWN_PALLAS | {"name": "P-256"})


@pytest.mark.slow
def test_so_does_one_with_the_same_numbers():
    known = find_curve("bls12-381-g1")
    as_in_1_0 = {key: value for key, value in known.params.items() if key != "family"}
    assert checked_curve(known.params) is known
    assert Plan(own_curve=known.params).warnings() == []
    assert "ecdh" in {op for _, op in Plan(own_curve=as_in_1_0).suites()}


@pytest.mark.slow
def test_the_commands_warn(tmp_path):
    (tmp_path / "own.json").write_text(json.dumps(OWN_PALLAS))
    options = ["--curve-file", tmp_path / "own.json", "--op", "double"]
    assert "pallas is your own curve" in curveproof("vectors", *options).stderr
    _, report = check(tmp_path, "--adapter", "engine", *options)
    assert report["verdict"] == "pass" and "pallas is your own curve" in report["warnings"][0]


@pytest.mark.thorough
@needs("cargo")
@pytest.mark.parametrize("adapter", ["blst", "decaf"])
def test_a_sound_library_passes(tmp_path, adapter):
    result, _ = check(tmp_path, "--adapter", adapter)
    assert result.returncode == 0, result.stdout


@pytest.mark.thorough
@needs("cargo")
def test_arkworks_fails_only_for_want_of_one_check(tmp_path):
    _, report = check(tmp_path, "--adapter", "arkworks")
    assert [failure["id"] for failure in report["failures"]] == [
        f"bls12-381-{group}/decode_zcash/zcash-coordinate/long/isomorphic-{u}"
        for group in ("g1", "g2")
        for u in (2, 3)
    ]
    assert len({suite["curve"] for suite in report["suites"]}) == 10


@pytest.mark.thorough
@needs("cc")
def test_openssl_passes_on_its_later_curves(tmp_path):
    curves = [f"--curve={name}" for name in ("secp160k1", "secp160r1", "secp160r2", "stark")]
    result, report = check(tmp_path, "--adapter", "openssl", "--samples=0", *curves)
    assert result.returncode == 0, result.stdout
    assert {"msm", "field_sqrt", "scalar_reduce"} < {suite["op"] for suite in report["suites"]}


@pytest.mark.thorough
def test_libsodium_fails_on_ristretto255_only_where_1_0_18_ignores_the_top_bit(tmp_path):
    library = find_library("sodium")
    if not library:
        pytest.skip("needs the system's libsodium")
    _, report = check(tmp_path, "--adapter", f"libsodium:{library}", "--curve", "ristretto255")
    is_faulty = report["implementation"]["version"] == "1.0.18"
    assert report["counts"]["passed"] > 2000
    assert [cause["id"] for cause in report["causes"]] == ["coordinate-range"] * is_faulty
