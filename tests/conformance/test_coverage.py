"""A run passes only if it tested enough: the coverage floor."""

import subprocess
import sys

import pytest

from curveproof.conformance import api
from curveproof.conformance.report.forms.html import to_html
from curveproof.conformance.report.forms.markdown import to_markdown
from curveproof.conformance.report.merging import merge
from tests.conformance import p256
from tests.conformance.harness import RANDOM, check, command, run_function
from tests.conformance.p256 import ECDH, VERIFY, run_skipping
from tests.support import curveproof

SKIPPERS = {
    "all but one": (lambda case: case.id != "secp256r1/ecdh/random/draw-1", "answered 1 of"),
    "valid": (lambda case: case.result == "valid", "ecdh skipped every valid case"),
    "invalid": (lambda case: case.result == "invalid", "every invalid case of the right size"),
    "off-curve": (lambda case: "off-curve" in case.flags, "every off-curve point"),
    "all invalid but the wrong lengths": (
        lambda case: case.result == "invalid" and len(case.inputs["public"]) == 130,
        "every invalid case of the right size",
    ),
}


@pytest.mark.parametrize(("skips", "words"), SKIPPERS.values(), ids=SKIPPERS)
def test_skipping_a_kind_of_case_is_no_pass(skips, words):
    report = run_skipping(skips, ECDH)
    assert (report.exit_status, report.counts.failed) == (2, 0)
    for text in (api.summarise(report), to_markdown(report), to_html(report)):
        assert words in text
    assert run_skipping(skips, ECDH, min_tested=0).verdict == "pass"


@pytest.mark.parametrize(("skips", "words"), SKIPPERS.values(), ids=SKIPPERS)
def test_merge_applies_the_floor_that_shards_leave_to_it(skips, words):
    shards = [run_skipping(skips, ECDH, shard=f"{n}/2") for n in (1, 2)]
    assert not any("skipped every" in gap for shard in shards for gap in shard.coverage_gaps)
    assert merge(shards).exit_status == 2
    if all(shard.counts.answered for shard in shards):
        assert any(words in gap for gap in merge(shards).coverage_gaps)
        assert merge(shards, min_tested=0).verdict == "pass"


def test_skipping_every_false_signature_is_no_pass():
    report = run_skipping(lambda case: case.result == "invalid", VERIFY)
    assert report.exit_status == 2 and "every invalid case" in report.error


def test_a_library_with_buffers_of_a_fixed_size_passes():
    report = run_skipping(lambda case: len(case.inputs["public"]) != 130, ECDH)
    assert report.verdict == "pass" and report.counts.skipped


def test_the_share_that_must_be_answered_can_be_moved():
    ten = [f"secp256r1/ecdh/random/draw-{n}" for n in range(10, 20)]

    def verdict(skipped, **plan):
        patterns = ["secp256r1/ecdh/random/draw-1?"]
        return run_skipping(lambda c: c.id in ten[:skipped], ECDH, cases=patterns, **plan).verdict

    assert (verdict(5), verdict(6)) == ("pass", "error")
    assert (verdict(6, min_tested=40), verdict(1, min_tested=95)) == ("pass", "error")
    assert verdict(10, min_tested=0) == "error"


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"curves": ["X25519", "X448"]}, "the curve curve448"),
        ({"ops": ["xdh", "ecdh"]}, "the operation ecdh"),
        ({"cases": [RANDOM, "curve25519/xdh/ranodm/*"]}, "matches curve25519/xdh/ranodm/*"),
    ],
)
def test_what_the_user_named_must_be_tested(plan, words):
    report = run_function(**plan)
    assert report.exit_status == 2 and words in report.error
    shards = [run_function(**plan, shard=f"{n}/2") for n in (1, 2)]
    assert [shard.verdict for shard in shards] == ["pass", "pass"]
    assert merge(shards).error == report.error
    assert run_function("wrong", aimed=True, **plan).exit_status == 1


def test_an_operation_that_is_wholly_skipped_matters_only_if_it_was_named():
    def skips(case):
        return "/ecdsa_sign_random/" in case.id

    both = [*ECDH, "ecdsa_sign_random"]
    assert run_skipping(skips, both).verdict == "pass"
    assert "every case of it was skipped" in run_skipping(skips, both, ops=both).error


@pytest.mark.slow
def test_the_floor_is_an_option_and_a_key_of_the_file(tmp_path):
    arguments = ["--curve", "X25519", "--curve", "X448", "--", *command()]
    result, report = check(tmp_path, *arguments)
    assert (result.returncode, report["verdict"]) == (2, "error") and "curve448" in result.stdout
    assert curveproof("merge", tmp_path / "report.json").returncode == 2
    assert curveproof("merge", tmp_path / "report.json", "--min-tested", 0).returncode == 0
    assert "0 to 100" in check(tmp_path, "--min-tested", "nan", *arguments)[0].stderr
    (tmp_path / "curveproof.toml").write_text("min-tested = 0")
    result, _ = check(tmp_path, *arguments)
    assert result.returncode == 0 and "curve448 was asked for" in result.stdout


def test_skips_are_grouped_by_the_adapter_s_reasons():
    def reason(case):
        if "compressed" in case.flags:
            return "no compression"
        return "/random/" in case.id and f"too random: {case.id}"

    report = run_skipping(reason, ECDH)
    compressed = sum("compressed" in case.flags for case in p256.cases("ecdh"))
    assert next(iter(report.skip_reasons.items())) == ("no compression", compressed)
    assert len(report.skip_reasons) <= 13
    assert sum(report.skip_reasons.values()) == report.counts.skipped
    assert f"{compressed} cases: no compression" in api.summarise(report)


def test_python_s_check_has_the_floor():
    def trusting(private, public):
        try:
            return p256.ecdh(private, public)
        except ValueError:
            raise api.SkipError("my library cannot be given this") from None

    assert api.check(trusting, "P-256", "ecdh").exit_status == 2
    assert api.check(trusting, "P-256", "ecdh", min_tested=0).exit_status == 0


USER_S_TESTS = """
import pytest
from curveproof.conformance.api import SkipError, vectors

VECTORS = [vector for vector in vectors("X25519", "xdh") if "/random/" in vector.id][:2]

def skipping(private, public):
    raise SkipError("no such buffer")

@pytest.mark.parametrize("vector", VECTORS)
def test_skipped(vector):
    vector.check(skipping)

def test_a_skip_hides_no_later_failure():
    VECTORS[0].check(skipping)
    VECTORS[1].check(lambda private, public: bytes(32))

def test_answered():
    VECTORS[0].check(lambda private, public: VECTORS[0].out)

VECTORS[0].check(skipping)  # outside a test, nothing happens
"""


@pytest.mark.slow
def test_pytest_shows_a_skip_as_a_skip(tmp_path):
    (tmp_path / "test_mine.py").write_text(USER_S_TESTS)
    pytest_command = [sys.executable, "-m", "pytest", "-q", "-rs", "-W", "error"]
    result = subprocess.run(pytest_command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed, 2 skipped" in result.stdout
    assert "no such buffer" in result.stdout
