"""Inputs that a library documents as its caller's duty."""

import pytest

from curveproof.conformance.api import CurveproofError
from curveproof.conformance.api import check as check_function
from curveproof.conformance.report.forms.terminal import summarise
from curveproof.engine.catalogue import find_curve
from tests.conformance.fake_process import FakeProcess
from tests.conformance.harness import cases as x25519_cases
from tests.conformance.harness import check, command, knowing
from tests.conformance.p256 import cases, ecdh

N = find_curve("P-256").order
LARGE_KEYS = ["unreduced-private-key", "zero-private-key"]


def honest(inputs, right, memory):
    return None


def wrong_above_n(inputs, right, memory):
    key = int(inputs["private"], 16)
    return {"out": "5a" * 32} if key > N and key % N else None


def accepts_everything(inputs, right, memory):
    return {"out": right.get("out") or "5a" * 32}


def test_declared_cases_are_not_sent_and_are_counted_apart_from_skips():
    process = FakeProcess(wrong_above_n, undefined={"*": LARGE_KEYS})
    report = process.check()
    large = [case for case in cases("ecdh") if not 0 < int(case.inputs["private"], 16) < N]
    assert (report.verdict, report.counts.undefined) == ("pass", len(large))
    assert report.counts.skipped == FakeProcess(honest).check().counts.skipped
    assert not any(case.inputs in process.asked for case in large)
    assert "every operation: unreduced-private-key, zero-private-key" in summarise(report)


def test_experiments_send_no_undefined_input():
    def wrong_when_large(inputs, right, memory):
        return {"out": "5a" * 32} if "out" in right and inputs["private"][:4] == "ffff" else None

    process = FakeProcess(wrong_when_large, undefined={"ecdh": LARGE_KEYS})
    assert process.check().verdict == "fail"
    assert all(0 < int(inputs["private"], 16) < N for inputs in process.asked)


def test_a_requirement_overrides_the_declaration():
    process = FakeProcess(wrong_above_n, undefined={"ecdh": ["unreduced-private-key"]})
    report = process.check(policy="unreduced-private-key=reject")
    assert (report.verdict, report.counts.undefined, report.undefined) == ("fail", 0, {})


def test_the_report_gives_the_line_and_the_line_works():
    text = summarise(FakeProcess(wrong_above_n).check())
    assert '[undefined]\n  ecdh = ["unreduced-private-key"]' in text
    declared = {"ecdh": ["unreduced-private-key"]}
    assert FakeProcess(wrong_above_n).check(undefined=declared).verdict == "pass"


def test_no_line_is_given_for_a_peer_s_key():
    report = FakeProcess(accepts_everything).check(cases=["*/off-curve/*"])
    assert report.verdict == "fail" and "[undefined]" not in summarise(report)


def test_an_unchecked_key_cannot_be_declared_into_a_pass():
    report = FakeProcess(honest, undefined={"ecdh": ["off-curve"]}).check()
    assert report.exit_status == 2 and "declared undefined, every off-curve" in report.error


def test_false_signatures_are_sent_whatever_is_declared():
    process = FakeProcess(lambda *_: {"out": True}, undefined={"*": ["false-signature", "typo"]})
    report = process.check("ecdsa_verify_digest", cases=["*/wrong-digest/*"], experiments=0)
    assert report.verdict == "fail" and not report.counts.undefined
    assert ["false-signature" in report.warnings[0], "'typo'" in report.warnings[1]] == [True] * 2


def test_a_new_declaration_is_drift_and_an_old_one_is_not():
    def declaring():
        return FakeProcess(honest, undefined={"ecdh": LARGE_KEYS})

    [drift] = declaring().check(expected=knowing(FakeProcess(honest).check())).drift
    assert "new skips" in drift
    assert declaring().check(expected=knowing(declaring().check())).verdict == "pass"


def test_a_run_of_undefined_cases_alone_does_not_pass():
    [first, *_] = [case.id for case in cases("ecdh") if "zero-private-key" in case.flags]
    report = FakeProcess(honest, undefined={"ecdh": LARGE_KEYS}).check(cases=[first])
    assert (report.exit_status, report.counts.undefined) == (2, 1)


def test_the_configuration_file_adds_to_the_declaration(tmp_path):
    config = tmp_path / "curveproof.toml"
    config.write_text(f'command = {command()}\n[undefined]\nxdh = ["twist"]')
    result, report = check(tmp_path)
    twists = sum("twist" in case.flags for case in x25519_cases())
    assert (result.returncode, report["counts"]["undefined"]) == (0, twists)

    config.write_text(f'command = {command()}\n[undefined]\nxdh = ["twists"]')
    result, _ = check(tmp_path)
    assert result.returncode == 2 and "unknown flag 'twists'" in result.stderr


def test_python_s_check_takes_the_flags():
    assert check_function(ecdh, "P-256", "ecdh", undefined=LARGE_KEYS).counts.undefined
    with pytest.raises(CurveproofError, match="unknown flag"):
        check_function(ecdh, "P-256", "ecdh", undefined=["large"])
