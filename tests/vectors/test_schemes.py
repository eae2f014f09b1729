"""Key recovery, BIP-340 and RFC 8032's variants: published examples, and their verdicts."""

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.judging.policies import parse_policy
from tests.vectors.suite_cache import case, suite
from tests.vectors.test_textbook_agreement import agrees
from tests.vectors.textbook_judge import Judge

# BIP-340's vectors 1 and 17: the private and public keys, aux, the message and the signature.
BIP_340 = [
    (
        "b7e151628aed2a6abf7158809cf4f3c762e7160f38b4da56a784d9045190cfef",
        "dff1d77f2a671c5f36183726db2341be58feae1da2deced843240f7b502ba659",
        "0000000000000000000000000000000000000000000000000000000000000001",
        "243f6a8885a308d313198a2e03707344a4093822299f31d0082efa98ec4e6c89",
        "6896bd60eeae296db48a229ff71dfe071bde413e6d43f917dc8dcf8c78de3341"
        "8906d11ac976abccb20b091292bff4ea897efcb639ea871cfa95f6de339e4b0a",
    ),
    (
        "0340034003400340034003400340034003400340034003400340034003400340",
        "778caa53b4393ac467774d09497a87224bf9fab6f6e68b23086497324d6fd117",
        "0000000000000000000000000000000000000000000000000000000000000000",
        "0102030405060708090a0b0c0d0e0f1011",
        "5130f39a4059b43bc7cac09a19ece52b5d8699d1a71e3c52da9afdb6b50ac370"
        "c4a482b77bf960f8681540e25b6771ece1e5a37fd80e5a51897c5566a97ea5a5",
    ),
]
# From RFC 8032 §7.2 to §7.5: the private and public keys, the message, context and signature.
RFC_8032 = [
    (
        "Ed25519",
        "ctx",
        "0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6",
        "dfc9425e4f968f7f0c29f0259cf5f9aed6851c2bb4ad8bfb860cfee0ab248292",
        "f726936d19c800494e3fdaff20b276a8",
        "666f6f",
        "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
        "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d",
    ),
    (
        "Ed25519",
        "ph",
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
        "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
        "616263",
        "",
        "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
        "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406",
    ),
    (
        "Ed448",
        "ctx",
        "c4eab05d357007c632f3dbb48489924d552b08fe0c353a0d4a1f00acda2c463a"
        "fbea67c5e8d2877c5e3bc397a659949ef8021e954e0a12274e",
        "43ba28f430cdff456ae531545f7ecd0ac834a55d9358c0372bfa0c6c6798c086"
        "6aea01eb00742802b8438ea4cb82169c235160627b4c3a9480",
        "03",
        "666f6f",
        "d4f8f6131770dd46f40867d6fd5d5055de43541f8c5e35abbcd001b32a89f7d2"
        "151f7647f11d8ca2ae279fb842d607217fce6e042f6815ea000c85741de5c8da"
        "1144a6a1aba7f96de42505d7a7298524fda538fccbbb754f578c1cad10d54d0d"
        "5428407e85dcbc98a49155c13764e66c3c00",
    ),
    (
        "Ed448",
        "ph",
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42"
        "ef7822e0d5104127dc05d6dbefde69e3ab2cec7c867c6e2c49",
        "259b71c19f83ef77a7abd26524cbdb3161b590a48f7d17de3ee0ba9c52beb743"
        "c09428a131d6b1b57303d90d8132c276d5ed3d5d01c0f53880",
        "616263",
        "666f6f",
        "c32299d46ec8ff02b54540982814dce9a05812f81962b649d528095916a2aa48"
        "1065b1580423ef927ecf0af5888f90da0f6a9a85ad5dc3f280d91224ba9911a3"
        "653d00e484e2ce232521481c8658df304bb7745a73514cdb9bf3e15784ab7128"
        "4f8d0704a608c54a6b62d97beb511d132100",
    ),
]
G_X = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"  # SEC 2 §2.4.1
VARIANTS = ("eddsa_sign_ctx", "eddsa_verify_ctx", "eddsa_sign_ph", "eddsa_verify_ph")
SUITES = [
    *(("secp256k1", op) for op in ("ecdsa_recover", "schnorr_sign", "schnorr_verify")),
    *((name, "ecdsa_recover") for name in ("secp224k1", "secp521r1")),
    *((name, op) for name in ("edwards25519", "edwards448") for op in VARIANTS),
]


def compute(name, op, **inputs):
    return compute_case(find_curve(name), op, inputs)


@pytest.mark.parametrize(("private", "public", "aux", "msg", "sig"), BIP_340, ids=["1", "17"])
def test_bip_340(private, public, aux, msg, sig):
    assert compute("secp256k1", "schnorr_sign", private=private, msg=msg, aux=aux).out == sig
    assert compute("secp256k1", "schnorr_verify", public=public, msg=msg, sig=sig).out is True


@pytest.mark.parametrize("example", RFC_8032, ids=lambda example: example[0] + example[1])
def test_rfc_8032(example):
    name, variant, private, public, msg, context, sig = example
    given = {"msg": msg, "context": context}
    assert compute(name, f"eddsa_sign_{variant}", private=private, **given).out == sig
    assert compute(name, f"eddsa_verify_{variant}", public=public, sig=sig, **given).out is True


def test_the_generator_as_both_key_and_r():
    sig = G_X + "3d1c0a93ea772cdcd4989503c354eb8dcb9a1c6563aaab4ac6a069eefdd0db3d"
    verified = compute("secp256k1", "schnorr_verify", public=G_X, msg="00" * 32, sig=sig)
    assert verified.result == "valid"


def test_a_recovered_key_is_never_infinity():
    one = f"{1:064x}"
    recovered = compute("secp256k1", "ecdsa_recover", digest=one, sig=G_X + one, recid="00")
    assert (recovered.result, recovered.flags) == ("invalid", ["infinity-key"])
    posed = case("secp256k1/ecdsa_recover/recovered-key/infinity/generator")
    assert posed.inputs == recovered.inputs


@pytest.mark.parametrize(
    ("case_id", "result", "flag"),
    [
        ("secp256k1/ecdsa_recover/recovery-range/s-over-half", "acceptable", "recovery-high-s"),
        (
            "secp256k1/ecdsa_recover/recovery-id/wrapped-under-p/x/3",
            "acceptable",
            "recovery-wrapped-r",
        ),
        ("secp256k1/ecdsa_recover/recovery-id/wrapped-over-p/x/2", "invalid", "r-beyond-field"),
        ("secp256k1/ecdsa_recover/recovery-id/lowest/no-x/0", "invalid", "r-off-curve"),
        ("secp256k1/schnorr_verify/schnorr-message/length-0", "acceptable", "unusual-message-size"),
        ("secp256k1/schnorr_verify/schnorr-wrong-r/odd-y-0", "invalid", "odd-r"),
        ("edwards25519/eddsa_sign_ctx/context/length-0", "acceptable", "empty-context"),
        (
            "edwards25519/eddsa_verify_ctx/other-scheme/plain-no-context",
            "acceptable",
            "plain-signature",
        ),
        ("edwards25519/eddsa_verify_ctx/other-scheme/plain", "invalid", "false-signature"),
        ("edwards25519/eddsa_sign_ph/context/length-0", "valid", None),
        ("edwards25519/eddsa_sign_ph/context/length-255", "valid", None),
        ("edwards448/eddsa_sign_ctx/context/length-0", "valid", None),
        ("edwards448/eddsa_sign_ctx/context/length-256", "invalid", "long-context"),
    ],
)
def test_verdicts(case_id, result, flag):
    found = case(case_id)
    assert found.result == result
    assert flag in found.flags if flag else not found.flags


def test_the_policies_against_a_high_s_leave_recovery_alone():
    flags = case("secp256k1/ecdsa_recover/recovery-range/s-n-1").flags
    assert parse_policy(["low-s,bitcoin"]).verdict(flags) == "acceptable"


def test_an_empty_ed25519ctx_context_may_be_signed_plainly():
    found = case("edwards25519/eddsa_sign_ctx/context/length-0")
    plain = compute(
        "Ed25519", "eddsa_sign", private=found.inputs["private"], msg=found.inputs["msg"]
    )
    assert found.also == [plain.out] != [found.out]


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "op"), SUITES)
def test_the_textbook_model_agrees_with_every_case(name, op):
    book = Judge(find_curve(name).params)
    cases = suite(name, op).values()
    assert [c.id for c in cases if not agrees(op, c, book.judge(op, c.inputs))] == []
