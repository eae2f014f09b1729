"""Diagnosis by experiment, on faults that the catalogue does not have."""

from hashlib import sha256
from random import Random

import pytest

from curveproof.conformance.adapters.cryptography import ADAPTER, to_der
from curveproof.conformance.report.forms.terminal import summarise
from curveproof.conformance.report.merging import merge
from tests.conformance.fake_process import AbortError, FakeProcess
from tests.conformance.p256 import cases

WRONG = {"out": "5a" * 32}
VERIFY = "ecdsa_verify_digest"


def y_of(inputs):
    return int(inputs["public"][66:], 16)


def aborts_on_short_y(inputs, right, memory):
    if "out" in right and len(inputs["public"]) == 130 and y_of(inputs) < 2**192:
        raise AbortError(f"mpi.c:77: assertion failed at 0x{y_of(inputs) % 2**40:x}")


def wrong_on_low_ones(inputs, right, memory):
    if "out" in right and int(inputs["private"], 16) % 2**40 == 2**40 - 1:
        return WRONG
    return None


def ids(report):
    return [cause.id for cause in report.causes]


@pytest.fixture(scope="module")
def short_y_report():
    return FakeProcess(aborts_on_short_y).check()


def test_crashes_with_one_stderr_have_one_cause_with_the_exact_bound(short_y_report):
    [cause] = short_y_report.causes
    assert (cause.id, cause.confidence) == ("crash-when-point-y-small", "confirmed")
    assert cause.example.diagnosis.endswith(
        "Aborts when the public key's y is below 2^192:"
        " 20 of 20 new inputs failed, and 0 of 20 controls."
    )


@pytest.mark.slow
def test_a_trigger_is_held_against_valid_cases_too():
    """libgcrypt aborts on a key of zero, and other short keys show that "short" is too wide."""

    def aborts_on_zero(inputs, right, memory):
        if int(inputs["private"], 16) == 0:
            raise AbortError("Assertion `!ap' failed")

    [cause] = FakeProcess(aborts_on_zero).check().causes
    assert "zero byte" not in cause.example.diagnosis


def test_errors_on_every_input_with_a_flag_keep_their_id_and_name_the_flag():
    process = FakeProcess(lambda _, right, __: "reject" in right and {"error": "Exception"})
    off_curve = [case.id for case in cases("ecdh") if "off-curve" in case.flags]
    [cause] = process.check(cases=[*off_curve, "*/random/*"], experiments=0).causes
    assert cause.id == "error" and "with the flag off-curve: all" in cause.example.diagnosis


def test_the_example_is_shrunk_and_still_has_the_trigger(short_y_report):
    shrunk = short_y_report.causes[0].example.shrunk
    assert int(shrunk.inputs["private"], 16) == 1 and y_of(shrunk.inputs) < 2**192


def test_experiments_are_bounded_uncounted_and_the_same_each_time():
    process = FakeProcess(wrong_on_low_ones)
    report = process.check(experiments=150)
    assert report.counts.total == len(cases("ecdh")) < len(process.asked)
    assert len(process.asked) <= len(cases("ecdh")) + 150
    assert report == FakeProcess(wrong_on_low_ones).check(experiments=150)


def test_without_experiments_nothing_more_is_asked_and_nothing_is_confirmed():
    process = FakeProcess(wrong_on_low_ones)
    report = process.check(experiments=0)
    assert len(process.asked) == len(cases("ecdh"))
    assert {cause.confidence for cause in merge([report]).causes} <= {"likely", "none"}


def test_two_faults_are_two_causes():
    def both(inputs, right, memory):
        is_short = "out" in right and len(inputs["public"]) == 130 and y_of(inputs) < 2**192
        return WRONG if is_short else wrong_on_low_ones(inputs, right, memory)

    report = FakeProcess(both).check()
    assert sorted(ids(report)) == ["when-point-y-small", "when-scalar-low-ones"]
    assert {cause.confidence for cause in report.causes} == {"confirmed"}


def test_replaying_one_case_gives_its_diagnosis(short_y_report):
    [cause] = short_y_report.causes
    [replayed] = FakeProcess(aborts_on_short_y).check(cases=[cause.example.id]).causes
    assert (replayed.id, replayed.confidence, replayed.count) == (cause.id, "confirmed", 1)


@pytest.mark.slow
def test_a_recoding_is_not_blamed_for_a_pattern_that_its_scalars_happen_to_have():
    def refuses_an_early_zero_byte(inputs, right, memory):
        start = bytes.fromhex(inputs["private"])[:4].lstrip(b"\0")
        return {"reject": "too short"} if "out" in right and 0 in start else None

    assert "doubling" not in ids(FakeProcess(refuses_an_early_zero_byte).check())


@pytest.mark.slow
def test_a_value_that_the_failing_cases_merely_share_is_no_trigger():
    """Bouncy Castle throws on a curve's OID that it cannot use, whatever the point."""
    names = ("curve-oid/empty", "id-GostR3410-2001-TestParamSet")
    keys = [case.inputs["public"] for case in cases("ecdh_spki") if case.id.endswith(names)]
    headers = tuple(key[:-128] for key in keys)

    def throws_on_the_oid(inputs, right, memory):
        return {"error": "NullPointerException"} if inputs["public"].startswith(headers) else None

    report = FakeProcess(throws_on_the_oid).check("ecdh_spki")
    assert ids(report) == ["error"]


def failing_always(chosen):
    def fault(inputs, right, memory):
        if inputs in chosen:
            return {"reject": "no"} if right.get("out") is True else WRONG
        return None

    return fault


# Run 11 meets a condition on a pair of numbers and a length together.
@pytest.mark.slow
@pytest.mark.parametrize("runs", [[11], pytest.param(range(100), marks=pytest.mark.thorough)])
def test_cases_picked_at_random_are_seldom_given_a_cause(runs):
    named = 0
    for run in runs:
        random = Random(run)
        op = ("ecdh", VERIFY)[run % 2]
        valid = [case.inputs for case in cases(op) if case.result == "valid"]
        chosen = random.sample(valid, random.randint(1, 8))
        report = FakeProcess(failing_always(chosen)).check(op)
        if ids(report) != ["unknown"]:
            named += 1
            print(run, [cause.example.diagnosis for cause in report.causes])
    print(f"{named} of {len(runs)} runs named a cause")
    assert named <= len(runs) / 20


def test_a_failure_that_does_not_repeat_is_unstable_and_still_fails_the_run():
    random = Random(1)

    def flaky(inputs, right, memory):
        return WRONG if "out" in right and random.random() < 0.01 else None

    report = FakeProcess(flaky).check()
    assert (ids(report), report.exit_status) == (["unstable"], 1)


def stuck_after_a_zero_r(inputs, right, memory):
    """Like a token that stays in an error state."""
    if memory:
        return {"error": "CKR_OPERATION_ACTIVE"}
    if inputs["sig"].startswith("00" * 32):
        memory["stuck"] = True
    return None


def test_a_state_is_reported_once_with_the_request_that_leaves_it():
    report = FakeProcess(stuck_after_a_zero_r).check(VERIFY)
    [cause] = report.causes
    assert (cause.id, cause.count) == ("state", 1)
    [culprit] = [case for case in cases(VERIFY) if case.id == cause.example.together_with]
    assert culprit.inputs["sig"].startswith("00" * 32)
    assert (report.counts.failed, report.counts.total) == (1, len(cases(VERIFY)))


def test_a_real_fault_is_still_found_behind_a_state():
    def both(inputs, right, memory):
        stuck = stuck_after_a_zero_r(inputs, right, memory)
        is_short = right.get("out") is True and inputs["sig"][64:].startswith("0000")
        return stuck or ({"reject": "no"} if is_short else None)

    report = FakeProcess(both).check(VERIFY)
    assert len(report.causes) == 2 and "state" in ids(report)
    assert any("s is below 2^240" in cause.example.diagnosis for cause in report.causes)


def test_an_endpoint_that_stays_stuck_gets_no_invented_cause():
    report = FakeProcess(stuck_after_a_zero_r, can_restart=False).check(VERIFY)
    assert ids(report) == ["state"]


def reading(op, **conversions):
    """An adapter that converts some inputs where it should not."""

    def fault(inputs, right, memory):
        changed = {name: convert(inputs[name]) for name, convert in conversions.items()}
        request = {"op": op, "curve": "secp256r1", "cases": [inputs | changed]}
        return ADAPTER.answer(request)["results"][0]

    return fault


def takes_raw_signatures(inputs, right, memory):
    return {"out": reading("ecdsa_verify")(inputs, right, memory).get("out", False)}


def gives_der_signatures(inputs, right, memory):
    return "out" in right and {"out": to_der("secp256r1", bytes.fromhex(right["out"])).hex()}


def backwards(text):
    return bytes.fromhex(text)[::-1].hex()


@pytest.mark.parametrize(
    ("op", "fault", "cause", "words"),
    [
        ("ecdsa_verify", reading("ecdsa_verify_der"), "input-form", "sent in DER"),
        ("ecdsa_verify_der", takes_raw_signatures, "input-form", "sent as r‖s"),
        ("ecdh", reading("ecdh", public=lambda p: "04" + p), "input-form", "without its prefix"),
        ("ecdh", reading("ecdh", private=backwards), "byte-order", "the private key is sent"),
        ("ecdsa_sign", gives_der_signatures, "output-form", "is in DER"),
    ],
)
def test_an_adapter_s_usual_mistakes_come_in_the_first_lines(op, fault, cause, words):
    report = FakeProcess(fault).check(op, cases=["*/random/*"])
    assert ids(report) == [cause]
    _, advice, mistake = summarise(report).splitlines()[:3]
    assert advice.startswith("Look at the adapter first") and words in mistake


def test_noise_is_not_blamed_on_the_adapter():
    def noise(inputs, right, memory):
        return {"out": sha256(str(inputs).encode()).hexdigest()}

    report = FakeProcess(noise).check(cases=["*/random/*"])
    assert ids(report) == ["unknown"] and "adapter" not in summarise(report)
