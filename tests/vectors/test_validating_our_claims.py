"""Each claim that one of our files makes, changed in turn: `validate` must name it."""

import json
from functools import cache

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.judging.policies import POLICY_NAMES, parse_policy
from curveproof.vectors.operations import operations_on
from curveproof.vectors.validation import validate
from tests.support import curveproof
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import other_ops

OWN_CURVE = SMALL_CURVES[0]


@cache
def rendered(curve, op):
    return render_suite(curve, op)


@pytest.fixture
def file():
    return json.loads(rendered(OWN_CURVE, "mul"))


@pytest.fixture
def p256_file():
    return json.loads(rendered(find_curve("P-256"), "mul_base")) | {"tests": []}


def mismatches(file):
    return [(wrong.id, wrong.field) for wrong in validate(json.dumps(file).encode()).mismatches]


@pytest.mark.parametrize("result", ["valid", "acceptable", "invalid"])
@pytest.mark.parametrize("flag", ["high-s", "no-such-flag"])
def test_a_flag_too_many(file, result, flag):
    case = next(case for case in file["tests"] if case["result"] == result)
    case["flags"].append(flag)
    assert mismatches(file) == [(case["id"], "flags")]


@pytest.mark.parametrize("result", ["acceptable", "invalid"])
def test_a_flag_too_few(file, result):
    case = next(case for case in file["tests"] if case["result"] == result)
    case["flags"].pop()
    assert mismatches(file) == [(case["id"], "flags")]


@pytest.mark.parametrize("kept", [0, 1])
def test_also_lacks_a_value(kept):
    file = json.loads(rendered(OWN_CURVE, "mul_double"))
    case = next(case for case in file["tests"] if len(case.get("also", ())) > kept)
    case["also"] = case["also"][:kept] or None
    assert mismatches(file) == [(case["id"], "also")]


def test_the_order_of_flags_and_of_also_is_free():
    file = json.loads(rendered(OWN_CURVE, "mul_double"))
    for case in file["tests"]:
        case["flags"].reverse()
        case.get("also", []).reverse()
    assert mismatches(file) == []


def test_an_input_that_the_operation_does_not_take(file):
    file["tests"][0]["in"]["q"] = "00"
    assert mismatches(file) == [(file["tests"][0]["id"], "in")]


@pytest.mark.parametrize("case_id", ["secp256r1/mul/a/b", f"{OWN_CURVE.name}/add/a/b"])
def test_an_id_of_another_suite(file, case_id):
    file["tests"][0]["id"] = case_id
    file["tests"][1]["id"] = "an id/of the user's/own"
    assert mismatches(file) == [(case_id, "id")]


def test_a_wrong_note(file):
    file["notes"]["off-curve"] = "The point is fine."
    assert mismatches(file) == [("notes", "off-curve")]
    assert mismatches(file | {"release": "0.9"}) == []


def test_curly_quotes_in_a_note_are_no_mismatch(file):
    curly = "The point does not satisfy the curve\N{RIGHT SINGLE QUOTATION MARK}s equation."
    file["notes"]["off-curve"] = curly
    assert mismatches(file) == []


def test_a_wrong_fact_about_the_twist_of_a_users_curve(file):
    file["curve"]["twist_rest"] = "0x3"
    assert mismatches(file) == [("curve", "twist_rest")]


@pytest.mark.parametrize(
    "change",
    [
        {"order": "0x5"},
        {"model": "edwards"},
        {"oid": "1.3.132.0.10"},
        {"field": {"p": "0x5"}},
        {"twist_small_factors": [[3, 1]]},
        {"twist_rest_is_prime": False},
        {"complete_addition": True},
    ],
    ids=lambda change: min(change),
)
def test_a_wrong_parameter_of_a_catalogue_curve(p256_file, change):
    p256_file["curve"] |= change
    assert mismatches(p256_file) == [("curve", min(change))]


@pytest.mark.parametrize(
    "path", ["model", "field", "field.p", "a", "order", "cofactor", "generator", "generator.y"]
)
def test_a_parameter_of_the_wrong_type_is_named(p256_file, file, path):
    *parents, key = path.split(".")
    for changed in (p256_file, file):
        holder = changed["curve"][parents[0]] if parents else changed["curve"]
        for value in (1.5, None, [[]]):
            if (key, value, changed) == ("cofactor", None, file):
                continue  # a user's curve may leave it out
            holder[key] = value
            with pytest.raises(CurveproofError, match=rf"^curve\b.*\b{path}\b"):
                mismatches(changed)


def test_the_command_names_an_order_that_is_no_string(p256_file, tmp_path):
    p256_file["curve"]["order"] = 5
    (tmp_path / "file.json").write_text(json.dumps(p256_file))
    done = curveproof("validate", tmp_path / "file.json")
    assert done.returncode == 2
    assert 'curve.order: expected a number in hex, such as "0x1f"' in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("policy", [*POLICY_NAMES, "strict,twist=reject,negative-zero=accept"])
def test_files_of_every_policy_are_right(policy):
    ops = operations_on(OWN_CURVE) if policy == "strict" else other_ops(OWN_CURVE)
    suites = [(OWN_CURVE, op) for op in ops]
    suites += [(find_curve("X25519"), "xdh"), (find_curve("Ed25519"), "eddsa_verify")]
    for curve, op in suites:
        result = validate(render_suite(curve, op, policy=parse_policy([policy])))
        assert (result.ok, result.mismatches, result.unsupported) == (True, [], []), op


@pytest.mark.parametrize(
    ("curve", "op", "flag"),
    [
        (OWN_CURVE, "compress", "infinity-result"),
        (OWN_CURVE, "sub", "equal-points"),
        (find_curve("X25519"), "xdh", "small-order"),
    ],
    ids=str,
)
def test_only_a_file_from_before_a_flag_may_lack_it(curve, op, flag):
    file = json.loads(rendered(curve, op))
    file["tests"] = [case for case in file["tests"] if flag in case["flags"]]
    for case in file["tests"]:
        case["flags"].remove(flag)
    assert mismatches(file) == [(case["id"], "flags") for case in file["tests"]] != []
    del file["notes"][flag]
    assert mismatches(file) == []
