"""`--format wycheproof-compat`, held to what real harnesses expect of Wycheproof's files."""

import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils
from ecdsa import SECP256k1
from referencing import Registry
from referencing.jsonschema import DRAFT7

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.formats import FORMATS
from curveproof.vectors.generation.suites import build_suite, render_suite, select_suites
from curveproof.vectors.validation import validate
from tests.support import curveproof, needs, thorough_unless
from tests.vectors.wycheproof_samples import FOLDER

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("wycheproof-compat")]

COMPAT = FORMATS["wycheproof-compat"]
SUITES = [
    *(("secp256k1", op) for op in ("ecdh", "ecdh_spki", "ecdsa_verify", "ecdsa_verify_der")),
    *[("curve25519", "xdh"), ("edwards25519", "eddsa_verify")],
]


@cache
def suite(name, op):
    return build_suite(find_curve(name), op)


@cache
def export(name, op):
    return COMPAT.export(find_curve(name), suite(name, op))


def files_of(suites):
    return {name: data for each in suites for name, data in export(*each).files.items()}


def cases_in(name):
    """Each test of the file, with the members of its group."""
    groups = json.loads(files_of(SUITES)[name])["testGroups"]
    return [group | test for group in groups for test in group["tests"]]


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crate")
    shutil.copytree(Path(__file__).with_name("wycheproof_crate"), folder, dirs_exist_ok=True)
    subprocess.run(["cargo", "build", "--quiet", "--target-dir", "target"], cwd=folder, check=True)
    return folder / "target/debug/wycheproof-crate"


@needs("cargo")
@pytest.mark.parametrize("sampled", [pytest.param(s, marks=thorough_unless(s)) for s in (1, 0)])
def test_the_rust_crate_reads_every_file(crate, tmp_path, sampled):
    every = [(c.name, op) for c, op in select_suites(all_curves()) if COMPAT.holds(c, op)]
    files = files_of(SUITES if sampled else every)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    counts = subprocess.check_output([crate, *files], cwd=tmp_path).split()
    assert list(map(int, counts)) == [json.loads(data)["numberOfTests"] for data in files.values()]


@needs("cargo")
def test_the_rust_crate_refuses_our_own_flags(crate, tmp_path):
    (file := tmp_path / "old.json").write_bytes(
        render_suite(find_curve("X25519"), "xdh", format_name="wycheproof")
    )
    assert "unknown variant" in subprocess.run([crate, file], capture_output=True, text=True).stderr


@pytest.mark.parametrize(("name", "op"), SUITES)
def test_every_case_is_in_one_file_or_counted_and_is_right(name, op):
    files, left_out = export(name, op)
    assert list(files) == COMPAT.file_names(find_curve(name), op)
    assert all(validate(data).ok for data in files.values())
    written = [test for file in files if "bitcoin" not in file for test in cases_in(file)]
    ours = {case.id: case for case in suite(name, op).tests}
    for test in written:
        case = ours.pop(test["comment"].partition(": ")[0])
        assert test["result"] == case.result and all(flag in test["comment"] for flag in case.flags)
    assert len(ours) == left_out.total() and len(written) > 150


@pytest.mark.needs_wycheproof
def test_names_and_schemas_are_wycheproofs():
    files = files_of(SUITES)
    theirs = {path.name for path in FOLDER.glob("testvectors_v1/*.json")}
    assert len(theirs & set(files)) >= 4
    schemas = {path.name: json.loads(path.read_bytes()) for path in (FOLDER / "schemas").iterdir()}
    schemas.setdefault("json_web_crypto_common.json", {"definitions": {"JsonWebKey": {}}})
    registry = Registry().with_resources((k, DRAFT7.create_resource(v)) for k, v in schemas.items())
    for name, data in files.items():
        file = json.loads(data)
        file["testGroups"] = [g | {"tests": g["tests"][:20]} for g in file["testGroups"][:5]]
        jsonschema.Draft7Validator(schemas[file["schema"]], registry=registry).validate(file)
        if name in theirs:
            original = json.loads((FOLDER / "testvectors_v1" / name).read_bytes())
            assert original["schema"] == file["schema"]
            assert original["testGroups"][0].keys() == file["testGroups"][0].keys()


def test_an_exchange_fails_only_in_loading_the_public_key():
    """As pyca/cryptography's and libsecp256k1's harnesses assume."""
    curve = ec.SECP256K1()

    def load(test):
        data = bytes.fromhex(test["public"])
        if test["encoding"] == "ecpoint":
            return ec.EllipticCurvePublicKey.from_encoded_point(curve, data)
        return serialization.load_der_public_key(data)

    for test in cases_in("ecdh_secp256k1_test.json") + cases_in("ecdh_secp256k1_ecpoint_test.json"):
        private = ec.derive_private_key(int(test["private"], 16), curve)
        try:
            public = load(test)
        except (ValueError, UnsupportedAlgorithm):
            assert test["result"] == "invalid" or "InvalidAsn" in test["flags"], test
            continue
        assert isinstance(public, ec.EllipticCurvePublicKey)
        if "WrongCurve" not in test["flags"]:
            assert private.exchange(ec.ECDH(), public).hex() == test["shared"], test


def test_no_signature_is_left_to_a_librarys_choice():
    for test in cases_in("ed25519_test.json"):
        key = ed25519.Ed25519PublicKey.from_public_bytes(bytes.fromhex(test["publicKey"]["pk"]))
        try:
            key.verify(bytes.fromhex(test["sig"]), bytes.fromhex(test["msg"]))
            assert test["result"] == "valid", test
        except InvalidSignature:
            assert test["result"] == "invalid", test


def test_the_bitcoin_file_has_one_hash_and_refuses_a_high_s():
    tests = cases_in("ecdsa_secp256k1_sha256_bitcoin_test.json")
    for test in tests:
        key = serialization.load_der_public_key(bytes.fromhex(test["publicKeyDer"]))
        sig = bytes.fromhex(test["sig"])
        try:
            key.verify(sig, bytes.fromhex(test["msg"]), ec.ECDSA(hashes.SHA256()))
            is_right = 2 * utils.decode_dss_signature(sig)[1] < SECP256k1.order
        except InvalidSignature:
            is_right = False
        assert test["result"] == ("valid" if is_right else "invalid"), test
    assert ["SignatureMalleabilityBitcoin"] in [test["flags"] for test in tests]


def test_the_command_prints_the_usual_hashs_file_and_counts_what_is_left_out():
    options = ["--curve", "secp256k1", "--op", "ecdsa_verify", "--format", "wycheproof-compat"]
    result = curveproof("vectors", *options)
    files, left_out = export("secp256k1", "ecdsa_verify")
    assert result.stdout.encode() == files["ecdsa_secp256k1_sha256_p1363_test.json"]
    assert sum(map(int, re.findall(r"left out (\d+) case", result.stderr))) == left_out.total() > 0
    assert "ecdsa_secp256k1_sha3_512_p1363_test.json" in result.stderr
