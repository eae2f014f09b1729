"""`curveproof ops`, and `curveproof vectors --case`."""

import json

import pytest

from curveproof.conformance.adapters import cryptography
from curveproof.conformance.protocol.reference import reference
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.operations import find_operation, operation_names
from tests.support import curveproof


@pytest.mark.parametrize(
    ("op", "curve", "layouts"),
    [
        ("xdh", "X448", ["56 bytes, little-endian"] * 3),
        ("ecdh", "P-521", [f"{size} bytes, big-endian" for size in (66, 133, 66)]),
        ("mul", "Ed25519", ["32 bytes, big-endian", *["32 bytes, little-endian"] * 2]),
        ("eddsa_sign", "Ed448", ["57 bytes", "12 bytes", "114 bytes, little-endian"]),
    ],
)
def test_sizes_and_byte_orders_are_the_standards(op, curve, layouts):
    [entry] = reference(op, find_curve(curve)).operations
    assert [value.layout for value in (*entry.inputs, entry.output)] == layouts


def test_each_stated_byte_order_is_the_one_in_which_the_value_is_read():
    for entry in reference().operations:
        curve = find_curve(entry.example.curve)
        operation = find_operation(curve, entry.name)
        types = {**operation.inputs, "out": operation.output}
        texts = entry.example.case | (entry.example.result or {})
        for value in (*entry.inputs, entry.output):
            if value.byte_order:
                number = types[value.name].numbers(curve, bytes.fromhex(texts[value.name]))[-1]
                # Spare bits, such as RFC 8032's sign, are not part of the number.
                spelled = f"{int.from_bytes(number.data, value.byte_order):b}"
                assert f"{number.value:b}"[8:] in spelled, (entry.name, value.name)


def test_a_real_library_gives_the_examples_results():
    offered = cryptography.ADAPTER.functions
    compared = 0
    for entry in reference().operations:
        example = entry.example
        if entry.name in offered.get(example.curve, ()) and example.result:
            request = {"op": entry.name, "curve": example.curve, "cases": [example.case]}
            assert cryptography.ADAPTER.answer(request)["results"] == [example.result]
            compared += 1
    assert compared >= 14


def test_the_command_has_every_operation():
    entries = json.loads(curveproof("ops", "--json").stdout)["operations"]
    assert sorted({entry["name"] for entry in entries}) == operation_names()
    [xdh] = [entry for entry in entries if entry["name"] == "xdh"]
    text = curveproof("ops", "xdh").stdout
    assert xdh["example"]["result"]["out"] in text and "32 bytes, little-endian" in text
    unknown = curveproof("ops", "x25519")
    assert unknown.returncode == 2 and "xdh" in unknown.stderr


def test_a_file_of_chosen_cases_has_them_as_the_whole_suite_does(tmp_path):
    whole = json.loads(render_suite(find_curve("X25519"), "xdh", "7"))["tests"]
    wanted = [whole[3], next(case for case in whole[4:] if case["flags"] == ["twist"])]
    arguments = [word for case in wanted for word in ("--case", case["id"])]
    file = json.loads(curveproof("vectors", *arguments, "--seed", "7").stdout)
    assert file["tests"] == wanted and "twist" in file["notes"] and len(file["notes"]) <= 2


def test_cases_of_two_suites_need_a_folder(tmp_path):
    arguments = ["vectors", "--case", "edwards25519/eddsa_[ps]*/random/draw-1"]
    arguments += ["--op", "eddsa_public", "--op", "eddsa_sign"]
    assert "-o DIR" in curveproof(*arguments).stderr
    curveproof(*arguments, "-o", tmp_path)
    assert [len(json.loads(file.read_text())["tests"]) for file in tmp_path.iterdir()] == [1, 1]


def test_an_id_that_matches_nothing_is_an_error_beside_one_that_does():
    result = curveproof("vectors", "--case", "curve25519/xdh/random/*", "--case", "X25519/xdh/no")
    assert (result.returncode, result.stdout) == (2, "") and "'X25519/xdh/no'" in result.stderr
