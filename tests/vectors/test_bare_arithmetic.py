"""What the suites of field and scalar arithmetic and of `msm` hold, and the limits of `msm`."""

import json
import re

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.encodings.documents import PastLimitError
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.validation import validate
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import family, suite
from tests.vectors.test_comments import is_plain

P256 = find_curve("P-256")


def test_both_roots_of_a_square_past_the_second_fold():
    high = int.from_bytes(
        bytes.fromhex("5c84d6c7129b9041679c5dd9c59f35e19f3db83db300a9bde5e7ec19eb53345a"), "little"
    )
    cases = suite("curve25519", "field_square").values()
    roots = {int(case.inputs["a"], 16) for case in cases if int(case.out, 16) == 42}
    assert roots == {high, 2**255 - 19 - high}


def test_every_power_of_two_in_an_order_is_met():
    p, cases = find_curve("P-224").field.p, family("secp224r1", "field_sqrt", "root-of-unity")
    for name, case in cases.items():
        exponent = int(re.match(r"order-2e(\d+)", name)[1])
        two_part = pow(int(case.inputs["a"], 16), (p - 1) >> 96, p)
        assert pow(two_part, 2**exponent // 2, p) == p - 1 if exponent else two_part == 1
        assert case.result == ("invalid" if exponent == 96 else "valid")
    assert len(cases) == 2 * 97


def test_a_file_states_both_roots_and_validation_wants_both():
    file = json.loads(render_suite(SMALL_CURVES[0], "field_sqrt"))
    first = file["tests"][0]
    assert int(first["out"], 16) + int(first.pop("also")[0], 16) == SMALL_CURVES[0].field.p
    [wrong] = validate(json.dumps(file).encode()).mismatches
    assert (wrong.id, wrong.field) == (first["id"], "also")


@pytest.mark.parametrize("op", ["field_add", "field_sub", "field_mul", "scalar_reduce"])
def test_a_result_is_what_its_comment_says(op):
    modulus = P256.order if op.startswith("scalar") else P256.field.p
    for case in family("secp256r1", op, "fold").values():
        claim = re.match(r"The result is congruent to (?:0|2\^(\d+)) plus (-?\d+)", case.comment)
        centre = 2 ** int(claim[1]) if claim[1] else 0
        scale = 2**256 if "Montgomery" in case.comment else 1
        assert (int(case.out, 16) * scale - centre - int(claim[2])) % modulus == 0
    assert all(is_plain(case.comment) for case in suite("secp256r1", op).values())


def test_sums_have_the_sizes_at_which_dalek_changes_its_method():
    cases = family("edwards25519", "msm", "term-count")
    assert all(len(case.inputs["points"]) == 64 * int(size) for size, case in cases.items())
    assert {"0", "1", "190", "500", "800", "1025"} <= cases.keys()


def test_a_sum_of_a_mebibyte_validates_and_a_longer_one_is_refused():
    count = 2**20 // 65
    given = {"scalars": f"{1:064x}" * count, "points": P256.generator.hex() * count}
    file = json.loads(render_suite(P256, "msm"))
    total = compute_case(P256, "mul_base", {"k": f"{count:04x}"}).out
    file["tests"] = [{"id": "large", "result": "valid", "in": given, "out": total}]
    assert validate(json.dumps(file).encode()).ok
    given["points"] += P256.generator.hex()
    with pytest.raises(PastLimitError, match=f"limit is {2**20}"):
        validate(json.dumps(file).encode())


@pytest.mark.parametrize(
    ("op", "given"),
    [
        ("msm", {"scalars": "01" * 32, "points": ""}),
        ("msm", {"scalars": "01" * 33, "points": P256.generator.hex()}),
        ("field_add", {"a": "", "b": "01" * 32}),
        ("scalar_reduce", {"a": "01" * 32}),
    ],
)
def test_an_input_of_the_wrong_length_is_malformed(op, given):
    assert compute_case(P256, op, given).flags == ["malformed"]
