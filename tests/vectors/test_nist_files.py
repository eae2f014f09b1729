"""`validate` on ACVP's vector sets, on CAVP's rarer files, and on files of other kinds."""

import gzip
import hashlib
import json

import pytest
from Crypto.Hash import SHA512
from Crypto.Signature import eddsa
from cryptography.hazmat.primitives.asymmetric import x448
from ecdsa import NIST256p, SigningKey, util
from ecdsa.ellipticcurve import CurveFp, Point

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.opening import with_other_halves
from curveproof.vectors.validation import validate
from tests.support import curveproof
from tests.vectors.outside_files import (
    MSG,
    acvp_pair,
    acvp_set,
    acvp_sig_ver,
    as_file,
    key,
    named_key,
    secret,
    signature,
)

P256 = {"curve": "P-256"}


def wrong_fields(data):
    result = validate(data if isinstance(data, bytes) else as_file(data))
    assert result.checked and not result.unsupported
    return [wrong.field for wrong in result.mismatches]


def changed(hex_digits):
    return f"{int(hex_digits, 16) ^ 0x1000:0{len(hex_digits)}X}"


def ecdsa_signing(algorithm, hash_alg="SHA2-256", hash_name="sha256"):
    r, s = signature(9, hash_name=hash_name)
    group, signer = P256 | {"hashAlg": hash_alg}, named_key(9, "d", "qx", "qy")
    answer = {"r": f"{r:X}", "s": f"{s:X}"}
    return acvp_pair(algorithm, "sigGen", group, [{"message": MSG.hex()}], [answer], signer)


def ed25519_signing(is_prehashed, context):
    signer = eddsa.import_private_key(bytes(range(32)))
    signed = SHA512.new(MSG) if is_prehashed else MSG
    sig = eddsa.new(signer, "rfc8032", context=context).sign(signed)
    group = {"curve": "ED-25519", "preHash": is_prehashed}
    keys = {"q": signer.public_key().export_key(format="raw").hex(), "d": signer.seed.hex()}
    asked = {"message": MSG.hex(), "context": context.hex()}
    return acvp_pair("EDDSA", "sigGen", group, [asked], [{"signature": sig.hex()}], keys)


def ed25519_key_pair():
    keys = ed25519_signing(False, b"")[1]["testGroups"][0]
    answer = {name: keys[name] for name in "dq"}
    return acvp_pair("EDDSA", "keyGen", {"curve": "ED-25519"}, [{}], [answer])


def x448_secret():
    iut, server = (x448.X448PrivateKey.from_private_bytes(bytes([b]) * 56) for b in (7, 9))
    answer = {
        "privateIut": iut.private_bytes_raw().hex(),
        "publicIut": iut.public_key().public_bytes_raw().hex(),
        "z": iut.exchange(server.public_key()).hex(),
    }
    asked = {"publicServer": server.public_key().public_bytes_raw().hex()}
    return acvp_pair("XECDH", "SSC", {"curve": "Curve448"}, [asked], [answer])


def kas_key(d, kind, party):
    return named_key(d, f"{kind}Private{party}", f"{kind}Public{party}X", f"{kind}Public{party}Y")


def kas_secret(scheme, keys, z):
    group = {"domainParameterGenerationMode": "P-256", "scheme": scheme}
    asked = {name: value for each in keys for name, value in kas_key(*each).items()}
    answer = {name: asked.pop(name) for name in list(asked) if "Iut" in name}
    return acvp_pair("KAS-ECC-SSC", None, group, [asked], [answer | {"z": z.hex()}])


STATIC = [(3, "static", "Iut"), (4, "static", "Server")]
EPHEMERAL = [(5, "ephemeral", "Iut"), (6, "ephemeral", "Server")]
# A prompt and its results, an answer to spoil, and the fields that then mismatch.
ACVP = {
    "keyGen": (
        lambda: acvp_pair("ECDSA", "keyGen", P256, [{}], [named_key(9, "d", "qx", "qy")]),
        ("qy", ["qy"]),
    ),
    "sigGen": (lambda: ecdsa_signing("ECDSA"), ("s", ["result"])),
    "deterministic": (
        lambda: ecdsa_signing("DetECDSA", "SHA2-512/224", "sha512_224"),
        ("s", ["result", "r and s"]),
    ),
    "EdDSA keyGen": (ed25519_key_pair, ("q", ["q"])),
    "Ed25519": (lambda: ed25519_signing(False, b""), ("signature", ["result", "signature"])),
    "Ed25519ph": (lambda: ed25519_signing(True, b"c"), ("signature", ["result", "signature"])),
    "X448": (x448_secret, ("z", ["z"])),
    "staticUnified": (lambda: kas_secret("staticUnified", STATIC, secret(3, 4)), ("z", ["z"])),
    "onePassDh": (
        lambda: kas_secret("onePassDh", [EPHEMERAL[0], STATIC[1]], secret(5, 4)),
        ("z", ["z"]),
    ),
    "onePassUnified": (
        lambda: kas_secret("onePassUnified", [EPHEMERAL[0], *STATIC], secret(5, 4) + secret(3, 4)),
        ("z", ["z"]),
    ),
    "fullUnified": (
        lambda: kas_secret("fullUnified", EPHEMERAL + STATIC, secret(5, 6) + secret(3, 4)),
        ("staticPublicIutY", ["staticPublicIutY"]),
    ),
}


@pytest.mark.parametrize("name", ACVP)
def test_acvp_results_are_right_until_changed(name):
    make, (field, expected) = ACVP[name]
    prompt, results = make()
    assert wrong_fields([{"acvVersion": "1.0"}, prompt, results]) == []
    [answer] = results["testGroups"][0]["tests"]
    answer[field] = changed(answer[field])
    assert wrong_fields([results, prompt]) == expected


def verdicts(algorithm, mode, group, good, bad):
    answers = [{"testPassed": True}] + [{"testPassed": False}] * len(bad)
    return acvp_pair(algorithm, mode, group, [good, *bad], answers)


def kas_validation():
    good = kas_key(5, "ephemeral", "Iut") | kas_key(6, "ephemeral", "Server")
    del good["ephemeralPrivateServer"]
    good["hashZ"] = hashlib.sha384(secret(5, 6)).hexdigest()
    spoilt = ("hashZ", "ephemeralPrivateIut", "ephemeralPublicIutX", "ephemeralPublicServerY")
    bad = [good | {name: changed(good[name])} for name in spoilt]
    group = {"domainParameterGenerationMode": "P-256", "hashFunctionZ": "SHA2-384"}
    return verdicts("KAS-ECC-SSC", None, group | {"testType": "VAL"}, good, bad)


def key_validation():
    _, qx, qy = key(9)
    bad = [{"qx": qx, "qy": changed(qy)}, {"qx": "01" + qx, "qy": qy}]
    return verdicts("ECDSA", "keyVer", P256, {"qx": qx, "qy": qy}, bad)


def x25519_validation():
    good, bad = {"publicKey": "FF" * 32}, [{"publicKey": "09" * 31}]
    return verdicts("XECDH", "keyVer", {"curve": "Curve25519"}, good, bad)


@pytest.mark.parametrize("make", [acvp_sig_ver, key_validation, kas_validation, x25519_validation])
def test_each_acvp_verdict_is_checked(make):
    prompt, results = make()
    assert wrong_fields([prompt, results]) == []
    answers = results["testGroups"][0]["tests"]
    for answer in answers:
        answer["testPassed"] = not answer["testPassed"]
    wrong_ids = {wrong.id for wrong in validate(as_file([prompt, results])).mismatches}
    assert wrong_ids == {f"tcId {answer['tcId']}" for answer in answers}


def test_what_acvp_sets_cannot_show_is_unsupported():
    prompt, results = kas_secret("staticUnified", STATIC, secret(3, 4))
    for document in (prompt, results):
        [test] = document["testGroups"][0]["tests"]
        test.update(dict.fromkeys(name for name in test if "Private" in name))
    [case] = validate(as_file([prompt, results])).unsupported
    assert "private key" in case.reason
    prompt["testGroups"][0]["scheme"] = "fullMqv"
    assert "MQV" in validate(as_file([prompt, results])).unsupported[0].reason
    prompt, results = acvp_sig_ver()
    del results["testGroups"][0]["tests"][1]
    assert [case.id for case in validate(as_file([prompt, results])).unsupported] == ["tcId 2"]


def test_the_halves_of_a_vector_set_find_each_other(tmp_path):
    names = ["a/prompt.json", "a/expectedResults.json", "b/request.json", "b/response.json"]
    paths = [tmp_path / name for name in names]
    for path, document in zip(paths, 2 * acvp_sig_ver(), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(document), encoding="utf-16")
    assert with_other_halves(paths[::-1]) == [paths[2:], paths[:2]]
    assert with_other_halves(paths[:1]) == with_other_halves(paths[1:2]) == [paths[:2]]
    result = curveproof("validate", paths[0], paths[2])
    assert (result.returncode, result.stdout.count("2 cases checked")) == (2, 1)
    assert "request.json: this is ACVP's prompt without its results" in result.stderr


def cavp(heading, section, *records):
    lines = [heading, section]
    for record in records:
        lines += ["", *(f"{name} = {value}" for name, value in record.items())]
    return "\r\n".join(lines).encode()


def signed_record(msg, r, s):
    _, qx, qy = key(9)
    return {"Msg": msg.hex(), "Qx": qx, "Qy": qy, "R": f"{r:x}", "S": f"{s:x}"}


def test_a_bare_section_means_sha_1():
    assert wrong_fields(cavp("", "[P-256]", signed_record(MSG, *signature(9, MSG, "sha1")))) == []
    assert wrong_fields(cavp("", "[P-256]", signed_record(MSG, *signature(9)))) == ["result"]


def test_only_the_title_of_a_component_test_makes_msg_a_digest():
    digest = hashlib.sha256(MSG).digest()
    of_digest = signed_record(digest, *signature(9, MSG))
    of_message = signed_record(digest, *signature(9, digest))
    for title in ('#  "SigGenComponent" information', '# "SigGen Component" information'):
        assert wrong_fields(cavp(title, "[P-256,SHA-256]", of_digest)) == []
    remark = '#  "SigGen" information for our crypto component'
    assert wrong_fields(cavp(remark, "[P-256,SHA-256]", of_message)) == []
    assert wrong_fields(cavp(remark, "[P-256,SHA-256]", of_digest)) == ["result"]


def test_kas_validity_files():
    sets = "[EB]\r\n[Curve selected:  P-224]\r\n[EC]\r\n\r\n[Curve selected:  P-256]"
    good = named_key(4, "dsCAVS", "QsCAVSx", "QsCAVSy") | named_key(3, "dsIUT", "QsIUTx", "QsIUTy")
    good |= {"Z": secret(3, 4).hex(), "Result": "P (0 - Correct)"}
    hashed = good | {"CAVSHashZZ": hashlib.sha256(secret(3, 4)).hexdigest()}
    failing = {"Result": "F (7 - changed)"}
    records = [
        hashed,
        *(hashed | failing | {name: changed(hashed[name])} for name in ("dsIUT", "CAVSHashZZ")),
        good | {"DKM": "00", "Result": "F (9 - DKM changed )"},
    ]
    assert wrong_fields(cavp(sets, "[EC - SHA256]", *records)) == []
    wrong = [hashed | failing, hashed | {"Z": "01"}, good | {"QsIUTx": "01"}]
    assert sorted(wrong_fields(cavp(sets, "[EC - SHA256]", *wrong))) == ["QsIUTx", "Z", "result"]


def test_miracls_generator_is_named_where_it_explains_a_mismatch():
    curve = find_curve("numsp256d1")
    x = 0xBC9ED6B65AAADB61297A95A04F42CB0983579B0903D4C73ABC52EE1EB21AACB1
    y = 0xD08FC0F13399B6A673448BF77E04E035C955C3D115310FBB80B5B9CB2184DE9F
    q = Point(CurveFp(curve.field.p, -3, 152961), x, y) * 12345
    right = {"d": f"{12345:x}", "Qx": f"{q.x():x}", "Qy": f"{q.y():x}"}
    result = validate(cavp("", "[NUMS256W]", right, right | {"d": "02"}))
    assert (result.ok, result.mismatch_count) == (False, 4)
    assert {(note.id, "MIRACL" in note.text) for note in result.notes} == {
        ("NUMS256W line 4", True)
    }


def pem_key():
    return SigningKey.from_secret_exponent(9, NIST256p).to_pem()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pem_key(), "PEM"),
        (util.sigencode_der(2**255, 2**255, NIST256p.order), "DER"),
        (gzip.compress(b"{}"), "compressed"),
        (b"<!DOCTYPE html>\n<html>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"index,secret key,public key\n0,03,F9\n", "CSV"),
        (b"COUNT = 0\ndA = 81DB\n", "without CAVP's"),
        (b'{"format": 1, "implementation": {}, "suites": []}', "a report"),
        (b'{"protocol": 1, "op": "hello"}\n{"protocol": 1}', "adapter protocol"),
        (as_file(find_curve("P-256").params), "--curve-file"),
        (b'{"algorithm": "ECDSA", "revision": "1.0"}', "ACVP registration"),
        (b'{"algorithm": "AES-GCM", "testGroups": []}', "it tests 'AES-GCM'"),
        (b'{"testType": "Aead", "algorithm": {}, "tests": []}', "Rooterberg.*'Aead'"),
        (as_file(acvp_set("ML-KEM", "keyGen", {"testType": "AFT"}, [{}])), "ML-KEM-keyGen"),
        (as_file(acvp_sig_ver()[1]), "results without their prompt"),
        (as_file([acvp_sig_ver()[0], key_validation()[1] | {"mode": "sigVer"}]), "tcId 3"),
        (b'{"tests": [{"a": 1}]}', "no `format` or `testGroups`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_file_is_told_what_it_seems_to_be(data, words):
    with pytest.raises(BadDocumentError, match=words):
        validate(data)
