"""Value types, what judges and cases say of themselves, and what derives from declarations."""

import json
import subprocess
import sys
from dataclasses import replace

import jsonschema
import pytest

from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.plan import Plan
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.encodings import values
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.formats.vector_file import json_schema
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.judging.judgement import judge_all
from curveproof.vectors.operations import find_operation
from curveproof.vectors.search.targets import Target
from tests.support import ROOT
from tests.textbook import Textbook
from tests.vectors.operations_page import page
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import case

P256 = find_curve("P-256")
# The generators of SEC 2 §2.4.2 and RFC 8032 §5.1.
X = "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
Y = "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"
XY = {"x": int(X, 16), "y": int(Y, 16)}
BASE, BASE_Y = "58" + "66" * 31, 4 * pow(5, -1, 2**255 - 19) % (2**255 - 19)
KEY_INFO_HEADER = "3059301306072a8648ce3d020106082a8648ce3d030107034200"


def numbers(value_type, curve, text):
    found = value_type.numbers(curve, bytes.fromhex(text))
    return {number.name: number.value for number in found}


@pytest.mark.parametrize(
    ("value_type", "curve", "text", "expected"),
    [
        (values.POINT, "P-256", f"04{X}{Y}", XY),
        (values.COMPRESSED_POINT, "P-256", f"03{X}", {"x": XY["x"]}),
        (values.PUBLIC_KEY_INFO, "P-256", f"{KEY_INFO_HEADER}04{X}{Y}", XY),
        (values.X_COORDINATE, "P-256", X, {"x": XY["x"]}),
        (values.POINT, "edwards25519", BASE, {"y": BASE_Y}),
        (values.U_COORDINATE, "curve25519", "09" + "00" * 31, {"x": 9}),
    ],
)
def test_a_point_is_written_and_read(value_type, curve, text, expected):
    curve = find_curve(curve)
    assert value_type.write(curve, curve.generator).hex() == text
    assert numbers(value_type, curve, text) == expected
    assert numbers(value_type, curve, text[:-6]) == {}


@pytest.mark.parametrize(
    ("value_type", "curve", "given", "text"),
    [
        (values.SCALAR, "P-256", {"": 258}, "00" * 30 + "0102"),
        (values.SCALAR, "P-256", {"": 2**256}, "01" + "00" * 32),
        (values.XDH_KEY, "curve25519", {"": 258}, "0201" + "00" * 30),
        (values.RAW_SIGNATURE, "P-256", {"r": 1, "s": 128}, f"{1:064x}{128:064x}"),
        (values.DER_SIGNATURE, "P-256", {"r": 1, "s": 128}, "300702010102020080"),
    ],
)
def test_numbers_are_written_and_read(value_type, curve, given, text):
    curve = find_curve(curve)
    assert value_type.write(curve, *given.values()).hex() == text
    assert numbers(value_type, curve, text) == given


@pytest.mark.parametrize(
    ("value_type", "curve", "text", "expected"),
    [
        (values.DIGEST, "P-256", X + Y, {"": XY["x"]}),
        (values.X_COORDINATE, "chs-1271", f"{1:032x}{2:032x}", {"x0": 1, "x1": 2}),
        (values.EDDSA_SIGNATURE, "edwards25519", f"{BASE}07{0:062x}", {"R's y": BASE_Y, "S": 7}),
    ],
)
def test_other_numbers(value_type, curve, text, expected):
    assert numbers(value_type, find_curve(curve), text) == expected


def test_verification_names_its_intermediate_values():
    given = case("secp256r1/ecdsa_verify/random/draw-0").inputs
    operation = find_operation(P256, "ecdsa_verify")
    [judgement] = judge_all(P256, operation.judge, [read_inputs(operation, given)])

    book, public = Textbook(P256.params), bytes.fromhex(given["public"])
    e, r, s = (int(text, 16) for text in (given["digest"], given["sig"][:64], given["sig"][64:]))
    u1, u2 = (number * pow(s, -1, book.n) % book.n for number in (e, r))
    x, y = book.mul_double(u1, u2, (book.from_bytes(public[1:33]), book.from_bytes(public[33:])))
    result = b"\4" + book.to_bytes(x) + book.to_bytes(y)
    named = {"s_inverse": pow(s, -1, book.n), "u1": u1, "u2": u2, "R": result}
    assert judgement.intermediates == named


def test_a_cases_target_survives_the_cache_and_stays_out_of_files(tmp_path, monkeypatch):
    monkeypatch.setenv("CURVEPROOF_CACHE", str(tmp_path))
    for _cold_then_cached in range(2):
        [cases] = CaseSource(Plan()).cases([(P256, "mul_base")])
        [booth] = [c for c in cases if c.id == "secp256r1/mul_base/last-addition/booth-6"]
        assert (booth.target, booth.recoding) == (Target.RECODING, ("booth-6", "last"))
    written = json.loads(render_suite(P256, "mul_base"))["tests"]
    keys = {key for entry in written for key in entry}
    assert keys == {"id", "comment", "flags", "result", "in", "out", "also"}


SIGN = find_operation(P256, "ecdsa_sign").inputs


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "Sign-2"}, "'Sign-2' does not match"),
        ({"inputs": {"private": values.SCALAR}}, "but its judge takes"),
        ({"inputs": SIGN | {"hash": values.BYTES}}, "named 'hash' as text"),
        ({"inputs": SIGN | {"msg": values.HASH_NAME}}, "named 'msg' as hex"),
        ({"inputs": SIGN | {"msg": values.BYTES}}, "digest needs an input that is a message"),
    ],
)
def test_a_faulty_declaration_is_refused(change, words):
    with pytest.raises(ValueError, match=words):
        replace(find_operation(P256, "ecdsa_sign"), **change)


@pytest.mark.parametrize("op", ["ecdh", "ecdsa_sign", "ecdsa_verify", "mul_double"])
def test_the_schema_knows_each_operations_inputs(op):
    schema = jsonschema.Draft202012Validator(json.loads(json_schema()))
    file = json.loads(render_suite(SMALL_CURVES[0], op))
    file["tests"] = file["tests"][::50]
    assert schema.is_valid(file)
    inputs = file["tests"][0]["in"]
    for name in inputs:
        file["tests"][0]["in"] = inputs | {name: "neither hex nor a hash"}
        assert not schema.is_valid(file), name


def test_the_manual_has_the_declared_operations():
    how_to_mend = "run `python -m tests.vectors.operations_page > docs/operations.md`"
    assert (ROOT / "docs/operations.md").read_text() == page(), how_to_mend


def test_a_python_adapter_loads_neither_the_engine_nor_other_libraries():
    program = "import sys, curveproof.conformance.stdio; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "curveproof.conformance.stdio" in loaded
    assert not {"curveproof.engine", "pydantic", "msgspec", "gmpy2", "asn1crypto"} & set(loaded)
