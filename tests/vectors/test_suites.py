"""What suites hold, as docs/vectors.md describes them."""

import json
import os
import re

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import PastLimitError
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.generation.suites import build_suite, render_suite
from curveproof.vectors.operations import find_operation, operations_on
from curveproof.vectors.search.context import search_cache_for
from tests.support import curveproof
from tests.vectors.small_curves import SMALL_ENTRIES
from tests.vectors.suite_cache import case, other_ops, suite

P256 = find_curve("P-256")
MORE = ("secp256k1", "secp224k1", "ed-256-mers", "m-256-mers", "chs-1271", "jac256189", "bn254-g2")
WITH_ARITHMETIC = ("brainpoolP160r1", *MORE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("brainpoolP160r1", "edwards25519", "curve25519"),
        *(pytest.param(name, marks=pytest.mark.thorough) for name in MORE),
    ],
)
def test_a_new_seed_keeps_the_ids_and_changes_the_inputs(name):
    curve = find_curve(name)
    for op in operations_on(curve) if name in WITH_ARITHMETIC else other_ops(curve):
        first, second = suite(name, op), build_suite(curve, op, "another").tests
        assert list(first) == [other.id for other in second]
        assert all(re.fullmatch(r"[\w./-]+", other.id) and other.comment for other in second)
        changed = sum(first[other.id].inputs != other.inputs for other in second)
        assert changed >= 24 or op == "keygen"


@pytest.mark.parametrize(
    ("case_id", "result"),
    [
        ("secp256r1/ecdh/scalar/0", "invalid"),
        ("secp256r1/ecdh/scalar/n-plus-1", "acceptable"),
        ("secp256r1/ecdh/form/origin", "invalid"),
        ("secp256r1/ecdh/invalid-curve/order-12", "invalid"),
        ("secp256r1/mul/form/origin", "acceptable"),
        ("secp256r1/decode/non-canonical/x-lowest/x-plus-p", "invalid"),
        ("secp256r1/mul/non-canonical/x-lowest/x-plus-p", "acceptable"),
        ("secp256r1/ecdsa_verify/shifted-r-and-s/high-s", "valid"),
        ("secp256r1/ecdsa_verify/wrapped-r/over-n", "valid"),
        ("secp256r1/ecdsa_verify/wrapped-r/over-n/unreduced", "invalid"),
        ("secp256r1/ecdsa_sign/rare-nonce/retry", "valid"),
        ("curve25519/xdh/small-order/order-8-1", "acceptable"),
        ("edwards25519/eddsa_verify/high-s/usual/plus-1n", "invalid"),
    ],
)
def test_verdicts(case_id, result):
    assert case(case_id).result == result


def test_a_suite_does_not_depend_on_those_built_before_it():
    suite("secp256r1", "ecdh")
    warm = render_suite(P256, "ecdsa_verify")
    search_cache_for.cache_clear()
    assert render_suite(P256, "ecdsa_verify") == warm


def test_the_portable_back_end_gives_the_same_bytes():
    environment = {**os.environ, "CURVEPROOF_BACKEND": "portable"}
    result = curveproof("vectors", "--curve", "P-256", "--op", "mul", env=environment, text=False)
    assert result.stdout == render_suite(P256, "mul")


def test_a_folder_of_a_users_curve_validates(tmp_path):
    (tmp_path / "curve.json").write_text(json.dumps(SMALL_ENTRIES[4]))
    curveproof(
        "vectors", "--curve-file", tmp_path / "curve.json", "-o", tmp_path / "out", check=True
    )
    files = sorted((tmp_path / "out").iterdir())
    assert len(files) == 22
    assert curveproof("validate", *files).returncode == 0


def test_a_toy_curve_is_refused(tmp_path):
    toy = {"model": "weierstrass", "field": {"p": "0x83"}, "a": "0x80", "b": "0x1a"}
    toy |= {"order": "0x83", "generator": {"x": "0x2", "y": "0x28"}}
    (tmp_path / "toy.json").write_text(json.dumps(toy))
    result = curveproof("vectors", "--curve-file", tmp_path / "toy.json", "--op", "mul")
    assert (result.returncode, "too small" in result.stderr) == (2, True)


def test_either_s_passes_and_nothing_else():
    signed = compute_case(P256, "ecdsa_sign", {"private": "01", "msg": "", "hash": "SHA-256"})
    r, s = signed.out[:64], int(signed.out[64:], 16)
    low, high = (f"{r}{value:064x}" for value in sorted((s, P256.order - s)))
    answers = [(signed, got) for got in (signed.out, low, high, low[:-2], True)]
    faults = find_operation(P256, "ecdsa_sign").review(P256, answers)
    assert [bool(fault) for fault in faults] == [False, False, high != signed.out, True, True]


def test_random_signatures_must_verify_and_not_repeat_r():
    first, second = list(suite("secp256r1", "ecdsa_sign_random").values())[:2]
    r, n = int.from_bytes(P256.x_bytes(P256.generator)), P256.order

    def with_nonce_1(signed):
        d, e = (int(signed.inputs[name], 16) for name in ("private", "digest"))
        return f"{r:064x}{(e + r * d) % n:064x}"

    answers = [(first, with_nonce_1(first)), (second, with_nonce_1(second))]
    review = find_operation(P256, "ecdsa_sign_random").review
    good, repeated, false = review(P256, [*answers, (second, with_nonce_1(first))])
    assert (good, repeated.repeats, "not verify" in false.sentence) == (None, first.id, True)


@pytest.mark.parametrize(
    ("given", "kind", "words"),
    [
        ({}, CurveproofError, "needs the input 'k'"),
        ({"k": "xyz"}, CurveproofError, "not hex"),
        ({"k": "01", "z": ""}, CurveproofError, "no input 'z'"),
        ({"k": "01" * 257}, PastLimitError, "limit is 256"),
    ],
)
def test_bad_inputs_are_named(given, kind, words):
    with pytest.raises(kind, match=words):
        compute_case(P256, "mul_base", given)
