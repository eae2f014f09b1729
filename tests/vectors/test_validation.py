"""`validate` on our files, Wycheproof's and NIST's: good, wrong, oddly saved and broken."""

import json
import re
from base64 import urlsafe_b64encode
from functools import cache

import msgspec
import pydantic
import pytest
from asn1crypto import pem
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, utils, x448
from ecdsa import NIST256p, SigningKey

from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats import vector_file_reader
from curveproof.vectors.formats.claims import BATCH_CASES
from curveproof.vectors.formats.vector_file import Case, VectorFile, json_schema
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.validation import validate
from tests.support import curveproof
from tests.vectors.wycheproof_samples import FOLDER

SAMPLES = sorted([*FOLDER.glob("testvectors_v1/*.json"), *FOLDER.glob("more/ec*_test.json")])
OURS, THEIRS = (ec.derive_private_key(d, ec.SECP256R1()) for d in (0xABCDEF << 200, 77))
SHARED = OURS.exchange(ec.ECDH(), THEIRS.public_key()).hex()


@cache
def own_file():
    return render_suite(find_curve("P-256"), "ecdsa_sign", policy=parse_policy(["strict"]))


def mismatches(file):
    data = file if isinstance(file, str) else json.dumps(file)
    return [(wrong.id, wrong.field) for wrong in validate(data.encode()).mismatches]


@cache  # one signature has a random nonce, and callers compare copies
def cavp_file():
    """One case of each kind, from pyca/cryptography and python-ecdsa."""
    q, other = (key.public_key().public_numbers() for key in (OURS, THEIRS))
    d, key = OURS.private_numbers().private_value, f"Qx = {q.x:x}\nQy = {q.y:x}\n"
    signer = SigningKey.from_secret_exponent(d, NIST256p)
    fixed = signer.sign(b"\xab", k=5, sigencode=lambda r, s, n: f"R = {r:x}\nS = {s:x}\n")
    r, s = utils.decode_dss_signature(OURS.sign(b"\xab", ec.ECDSA(hashes.SHA512_256())))
    return (
        f"# CAVS\n[P-256]\n\nCOUNT = 0\nQCAVSx = {other.x:x}\nQCAVSy = {other.y:x}\ndIUT = {d:x}\n"
        f"QIUTx = {q.x:x}\nQIUTy = {q.y:x}\nZIUT = {SHARED}\n\n"
        f"[B.4.2 Key Pair Generation by Testing Candidates]\nN = 1\n\nd = {d:x}\n{key}\n"
        f"{key}Result = P (0 )\n\nQx = 1{q.x:064x}\nQy = {q.y:x}\nResult = F (1 - out of range)\n\n"
        f"[P-256,SHA-1]\n\nMsg = ab\nd = {d:x}\n{key}k = 05\n{fixed}\n"
        f"[P-256,SHA-512256]\n\nMsg = ab\n{key}R = {r:x}\nS = {s:x}\nResult = P (0 )\n\n"
        f"Msg = ac\n{key}R = {r:x}\nS = {s:x}\nResult = F (1 - Message changed)\n\n"
        f"[K-163]\n\n{key}Result = P (0 )\n"
    )


def test_each_wrong_case_and_field_of_ours_is_named():
    file = json.loads(own_file())
    assert mismatches(file) == []
    first, second, third = file["tests"][:3]
    first["out"], second["result"], third["in"]["digest"] = second["out"], "acceptable", "00"
    file["curve"]["b"] = "0x1"
    wrong = {(first["id"], "out"), (second["id"], "result"), (third["id"], "digest")}
    assert set(mismatches(file)) == {*wrong, ("curve", "b")}


@cache
def exchange_file():
    return render_suite(find_curve("w-255-mers"), "ecdh")


@pytest.mark.parametrize("spelling", ["{}", "0x{}"])
def test_a_fault_in_any_batch_is_named_in_the_files_order(spelling):
    file = json.loads(exchange_file())
    tests, wrong = file["tests"], []
    assert len(tests) > 2 * BATCH_CASES
    changes = {
        "valid": ("out", "00"),
        "invalid": ("result", "valid"),
        "acceptable": ("also", ["00"]),
    }
    for index, case in enumerate(tests):
        if index % 7 == 0 or index % BATCH_CASES in (0, BATCH_CASES - 1):
            field, value = changes[case["result"]]
            case[field] = value
            wrong.append((case["id"], field))
        case["in"] = {name: spelling.format(value) for name, value in case["in"].items()}
    assert {field for _, field in wrong} == {"out", "result", "also"}
    assert mismatches(file) == wrong


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"in": {"private": "01"}}, "needs the input 'public'"),
        ({"in": {"private": "1", "public": "00"}}, "private is not hex"),
        ({"in": {"private": "01" * 257, "public": "00"}}, "private has 257 bytes"),
        ({"out": "é"}, "out is not hex"),
        ({"also": ["zz"]}, "also is not hex"),
    ],
)
def test_an_unreadable_case_is_named(change, words):
    file = json.loads(exchange_file())
    file["tests"][700] |= change
    with pytest.raises(BadDocumentError, match=f"{file['tests'][700]['id']}.*{words}"):
        mismatches(file)


def test_the_reader_has_the_fields_of_the_published_schema():
    published = json.loads(json_schema())
    file_fields = msgspec.structs.fields(vector_file_reader.Outline)
    assert [field.name for field in file_fields] == list(published["properties"])
    assert [field.name for field in file_fields if field.required] == published["required"]
    case, ours = published["$defs"]["Case"], msgspec.structs.fields(vector_file_reader.Case)
    assert {field.encode_name for field in ours} == {*case["properties"], "inputs"}
    assert {field.name for field in ours if field.required} == set(case["required"]) - {"in"}


@pytest.mark.parametrize("name", [*VectorFile.model_fields, *Case.model_fields])
def test_the_reader_takes_the_types_that_the_model_takes(name):
    def is_read(read, data):
        try:
            read(data)
        except (CurveproofError, pydantic.ValidationError):
            return False
        return True

    for value in (None, 2, True, [], [2], ["00"], {"a": 2}):
        file = json.loads(own_file())
        del file["tests"][1:]
        holder = file if name in VectorFile.model_fields else file["tests"][0]
        holder["in" if name == "inputs" else name] = value
        if (name, value) in (("curve", {"a": 2}), ("format", True)):
            continue  # the model leaves the curve to its users, and takes true for 1
        data = json.dumps(file).encode()
        assert is_read(validate, data) == is_read(VectorFile.model_validate_json, data), value


def test_inputs_are_read_under_the_models_name_too():
    file = json.loads(exchange_file().replace(b'"in":', b'"inputs":'))
    case = next(case for case in file["tests"] if case["result"] == "valid")
    case["out"] = "00"
    assert mismatches(file) == [(case["id"], "out")]
    del case["inputs"]
    with pytest.raises(BadDocumentError, match="needs the input"):
        mismatches(file)


@pytest.mark.needs_wycheproof
@pytest.mark.parametrize("path", SAMPLES or [None], ids=lambda path: path and path.name)
def test_wycheproofs_files_validate_until_changed(path):
    file, result = json.loads(path.read_bytes()), validate(path.read_bytes())
    assert result.ok
    assert result.checked + len(result.unsupported) == file["numberOfTests"]
    assert not result.unsupported or re.match("ecdh_(pem_)?test", file["schema"])
    test = next(t for group in file["testGroups"] for t in group["tests"] if t["result"] == "valid")
    field = "shared" if "shared" in test else "result"
    test[field] = {"shared": "00" * 32, "result": "invalid"}[field]
    assert mismatches(file) == [(f"tcId {test['tcId']}", field)]


def _wrapped(key, peer, encoding):
    public = peer.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)
    private = key.private_bytes(encoding, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    return [v.decode() if encoding is forms.Encoding.PEM else v.hex() for v in (public, private)]


def _jwk(**numbers):
    coded = {k: urlsafe_b64encode(v.to_bytes(32)).decode().rstrip("=") for k, v in numbers.items()}
    return {"kty": "EC", "crv": "P-256", **coded}


def test_wrapped_keys_are_read():
    ours, theirs = (x448.X448PrivateKey.from_private_bytes(bytes([b]) * 56) for b in (7, 9))
    secret, q = ours.exchange(theirs.public_key()).hex(), THEIRS.public_key().public_numbers()
    d = OURS.private_numbers().private_value
    rows = [
        ("EcdhPemTest", "secp256r1", SHARED, *_wrapped(OURS, THEIRS, forms.Encoding.PEM)),
        ("EcdhWebcryptoTest", "P-256", SHARED, _jwk(x=q.x, y=q.y), _jwk(d=d)),
        ("XdhAsnComp", "curve448", secret, *_wrapped(ours, theirs, forms.Encoding.DER)),
        ("XdhPemComp", "curve448", secret, *_wrapped(ours, theirs, forms.Encoding.PEM)),
    ]
    for kind, curve, shared, public, private in rows:
        test = {
            "tcId": 1,
            "result": "valid",
            "public": public,
            "private": private,
            "shared": shared,
        }
        file = {"testGroups": [{"type": kind, "curve": curve, "tests": [test]}]}
        assert validate(json.dumps(file).encode()).ok, kind


@pytest.mark.parametrize("flag", ["InvalidAsn", "InvalidPem"])
def test_a_key_that_wycheproof_damaged_is_no_mismatch(flag):
    public, private = _wrapped(OURS, THEIRS, forms.Encoding.DER)
    off_curve = bytes.fromhex(public[:-8] + "00000000")
    test = {
        "tcId": 1,
        "result": "acceptable",
        "flags": [flag],
        "public": pem.armor("PUBLIC KEY", off_curve).decode(),
        "private": pem.armor("PRIVATE KEY", bytes.fromhex(private)).decode(),
        "shared": SHARED,
    }
    file = {"testGroups": [{"type": "EcdhPemTest", "curve": "secp256r1", "tests": [test]}]}
    result = validate(json.dumps(file).encode())
    assert result.ok and result.notes[0].text == "acceptable in the file, and invalid to us"
    test["result"] = "valid"
    assert mismatches(file) == [("tcId 1", "result")]


def test_an_acceptable_case_that_is_valid_to_us_is_a_note_but_needs_the_right_output():
    public, _ = _wrapped(OURS, THEIRS, forms.Encoding.DER)
    private = f"{OURS.private_numbers().private_value:064x}"
    test = {"tcId": 1, "result": "acceptable", "public": public, "private": private}
    tests = [test | {"shared": SHARED}, test | {"tcId": 2, "shared": "00"}]
    file = {"testGroups": [{"type": "EcdhTest", "curve": "secp256r1", "tests": tests}]}
    assert mismatches(file) == [("tcId 2", "shared")]
    assert validate(json.dumps(file).encode()).note_count == 2


def test_cavp_files():
    result = validate(cavp_file().encode())
    assert (result.ok, result.checked) == (True, 7)
    assert ["binary" in case.reason for case in result.unsupported] == [True]
    for name in ("ZIUT", "QIUTy", "S", "Qx"):
        changed = cavp_file().replace(f"\n{name} = ", f"\n{name} = 1", 1)
        assert [field for _, field in mismatches(changed)] == [name]
    assert [field for _, field in mismatches(cavp_file().replace("F (1 - M", "P (1 - M"))] == [
        "result"
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_how_a_file_was_saved_changes_nothing(encoding, line_end):
    for text in (own_file().decode(), cavp_file()):
        saved = re.sub(r"\b[0-9a-f]{40,}\b", lambda m: m[0].upper(), text).replace("\n", line_end)
        assert validate(saved.encode(encoding)) == validate(text.encode())


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n\xff", "not text"),
        (lambda: own_file().replace(b'"valid"', b'"VALID"'), 'a result is "valid"'),
        (lambda: b"Dear reader", "neither"),
        (lambda: own_file().replace(b"random.", b"\xe9"), "(?i)UTF-8"),
        # Python 3.14 recurses until its stack is full, which takes over 100,000 levels.
        (lambda: b'{"curve": {"a": ' + b"[" * 2_000_000, "nested too deeply"),
        (lambda: b'{"name": "left-pad"}', "format"),
        (lambda: own_file()[:5000], "truncated"),
        (lambda: cavp_file()[: cavp_file().index("ZIUT")].encode(), "lacks ZIUT"),
        (lambda: b"[ENCRYPT]\nKEY = 00\n", "another kind"),
    ],
)
def test_a_broken_file_gets_its_cause(make, words):
    with pytest.raises(BadDocumentError, match=words):
        validate(make())


def test_exit_statuses(tmp_path):
    texts = [
        cavp_file(),
        cavp_file().replace("ZIUT = ", "ZIUT = 1"),
        cavp_file()[cavp_file().index("[K-163]") :],
    ]
    for status, text in enumerate(texts):
        (tmp_path / "file.rsp").write_text(text)
        result = curveproof("validate", tmp_path / "file.rsp")
        assert (result.returncode, "binary curve" in result.stdout) == (status, True)
