"""Each format, read by something other than us."""

import json
import subprocess

import jsonschema
import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from referencing import Registry
from referencing.jsonschema import DRAFT7

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.formats.vector_file import json_schema
from curveproof.vectors.generation.suites import build_suite, render_suite
from curveproof.vectors.validation import validate
from tests.support import ROOT, needs
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.wycheproof_samples import FOLDER

P256 = find_curve("P-256")


def test_our_files_follow_the_published_schema():
    assert (ROOT / "docs/vector-file.schema.json").read_bytes() == json_schema()
    file = json.loads(render_suite(find_curve("edwards25519"), "mul_base"))
    jsonschema.validate(file, json.loads(json_schema()))
    file["tests"][0]["out"] = "not hex"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(file, json.loads(json_schema()))


@pytest.mark.needs_wycheproof
@pytest.mark.parametrize(
    ("name", "op"),
    [
        *(("P-256", op) for op in ("ecdh", "ecdh_spki", "ecdsa_verify_der")),
        *[("ssc-160", "ecdsa_verify"), ("X25519", "xdh"), ("edwards25519", "eddsa_verify")],
    ],
)
def test_wycheproof_files_follow_its_schemas_and_validate(name, op):
    data = render_suite(find_curve(name), op, format_name="wycheproof")
    schemas = {path.name: json.loads(path.read_bytes()) for path in (FOLDER / "schemas").iterdir()}
    registry = Registry().with_resources((k, DRAFT7.create_resource(v)) for k, v in schemas.items())
    file = json.loads(data)
    jsonschema.Draft7Validator(schemas[file["schema"]], registry=registry).validate(file)
    result = validate(data)
    assert (result.mismatches, result.checked > 500) == ([], True)


def test_a_usual_wycheproof_harness_passes():
    groups = json.loads(render_suite(P256, "ecdsa_verify_der", "0", "wycheproof"))["testGroups"]
    for group in (group for group in groups if group["sha"] == "SHA-256"):
        key = serialization.load_pem_public_key(group["publicKeyPem"].encode())
        assert key.public_numbers().x == int(group["publicKey"]["wx"], 16)
        for test in group["tests"]:
            sig, msg = bytes.fromhex(test["sig"]), bytes.fromhex(test["msg"])
            try:
                key.verify(sig, msg, ec.ECDSA(hashes.SHA256()))
                assert test["result"] == "valid", test
            except InvalidSignature:
                assert test["result"] == "invalid", test


@needs("gcc")
def test_c_headers_compile_without_warnings_and_hold_the_cases(tmp_path):
    curve, seed = find_curve("edwards25519"), '*/ "é\\ ??/\n'
    (tmp_path / "a.h").write_bytes(render_suite(curve, "mul_base", seed, "c"))
    (tmp_path / "b.h").write_bytes(render_suite(P256, "ecdsa_sign", "0", "c"))
    (tmp_path / "main.c").write_text("""#include <stdio.h>
        #include "a.h"
        #include "b.h"
        int main(void) {
            fputs(CURVEPROOF_EDWARDS25519_MUL_BASE_SEED, stdout);
            for (size_t i = 0; i < CURVEPROOF_EDWARDS25519_MUL_BASE_COUNT; i++)
                fwrite(curveproof_edwards25519_mul_base[i].out.bytes, 32, 1, stdout);
            return 0;
        }
    """)
    strict = ["gcc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wcast-qual", "-Werror"]
    subprocess.run([*strict, "main.c"], cwd=tmp_path, check=True)
    subprocess.run([*strict, "-c", "-x", "c", "b.h"], cwd=tmp_path, check=True)
    outs = "".join(case.out for case in build_suite(curve, "mul_base", seed).tests)
    assert subprocess.check_output([tmp_path / "a.out"]) == seed.encode() + bytes.fromhex(outs)


@needs("g++")
def test_c_headers_serve_a_cpp_program(tmp_path):
    """These have every kind of member, and inputs named after keywords of C++."""
    curve, ops = SMALL_CURVES[0], ("ecdh", "ecdsa_sign", "ecdsa_verify", "mul_double")
    for op in ops:
        (tmp_path / f"{op}.h").write_bytes(render_suite(curve, op, "0", "c"))
    includes = "".join(f'#include "{op}.h"\n' for op in ops)
    program = """
        #include <iostream>
        int main() {
            for (const auto &test : curveproof_weierstrass_17_h1_ecdh)
                std::cout << test.id << ' ' << 2 * test.in_private.size << '\\n';
        }
    """
    (tmp_path / "main.cpp").write_text(includes + program)
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Wcast-qual", "-Werror"]
    subprocess.run(["g++", *strict, "main.cpp"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    cases = build_suite(curve, "ecdh").tests
    assert printed == [f"{case.id} {len(case.inputs['private'])}" for case in cases]
