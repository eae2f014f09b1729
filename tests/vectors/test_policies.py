"""Policies, by name and against the systems that they are named for."""

import json

import pytest
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from curveproof.engine.errors import CurveproofError
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.judging.policies import POLICIES, parse_policy
from tests.support import ROOT, curveproof
from tests.vectors.suite_cache import family, suite


def test_a_name_is_canonical_and_parses_back():
    policy = parse_policy(["Low-S, default", "strict"], ["twist=reject", "compressed=accept"])
    assert policy.name == "strict,low-s,compressed=accept,twist=reject"
    assert parse_policy([policy.name]).rules == policy.rules
    assert parse_policy([]).name == "default"


def test_reject_wins_and_a_requirement_overrides():
    assert parse_policy(["zip215,libsodium"]).verdict(["small-order-r"]) == "invalid"
    assert parse_policy(["bitcoin"]).verdict(["compressed", "high-s"]) == "invalid"
    assert parse_policy(["low-s"], ["high-s=accept"]).verdict(["high-s"]) == "valid"


@pytest.mark.parametrize("text", ["lax", "twist=maybe", "nothing=accept", "off-curve=accept"])
def test_a_bad_policy_is_named(text):
    with pytest.raises(CurveproofError, match=text.split("=")[0]):
        parse_policy([text])


def test_strict_leaves_open_only_what_the_rfcs_do():
    assert all(set(rules) <= set(FLAGS) for rules in POLICIES.values())
    strict = parse_policy(["strict"])
    left = {flag for flag in FLAGS if strict.verdict([flag]) == "acceptable"}
    assert left == {"zero-secret", "cofactored-only", "empty-context"}


def test_zip215_accepts_its_196_signatures():
    found = family("edwards25519", "eddsa_verify", "small-order-signature")
    grid = [case for name, case in found.items() if "good" not in name]
    assert [parse_policy(["zip215"]).verdict(case.flags) for case in grid] == ["valid"] * 196


def test_the_libsodium_policy_predicts_libsodium():
    policy = parse_policy(["libsodium"])
    for case in suite("edwards25519", "eddsa_verify").values():
        public, msg, sig = (bytes.fromhex(case.inputs[name]) for name in ("public", "msg", "sig"))
        try:
            VerifyKey(public).verify(msg, sig)
            answer = "valid"
        except (BadSignatureError, ValueError):
            answer = "invalid"
        assert policy.verdict(case.flags) == answer, case.id


def test_the_command_and_the_docs_list_every_flag():
    listed = json.loads(curveproof("flags", "--json").stdout)["flags"]
    assert {entry["name"]: entry["verdicts"]["low-s"] for entry in listed}["high-s"] == "invalid"
    text, docs = curveproof("flags").stdout, (ROOT / "docs/vectors.md").read_text()
    assert [flag for flag in FLAGS if flag not in text or f"`{flag}`" not in docs] == []


def test_small_order_can_be_refused_in_xdh_and_accepting_a_zero_secret_accepts_it():
    small = [
        *family("curve25519", "xdh", "small-order").values(),
        *family("curve25519", "xdh", "twist-small-order").values(),
    ]
    refusing = parse_policy(["small-order=reject"])
    accepting = parse_policy(["zero-secret=accept,twist=accept"])
    assert {refusing.verdict(case.flags) for case in small} == {"invalid"}
    assert {accepting.verdict(case.flags) for case in small} == {"valid"}
