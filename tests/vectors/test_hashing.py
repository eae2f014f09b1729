"""RFC 9380: examples from its Appendices J and K, and the exceptional inputs of its maps."""

import json

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.encodings.expansion import Xmd
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.search.hashing_suites import SUITES
from tests.vectors.suite_cache import case, family, suite
from tests.vectors.test_textbook_agreement import agrees
from tests.vectors.textbook_judge import Judge
from tests.vectors.wycheproof_samples import FOLDER

# The y of the point to which each `_RO_` suite hashes "abc".
HASHES = {
    "secp256r1": ("5c41b3d0731a27a7b14bc0bf0ccded2d8751f83493404c84a88e71ffd424212e"),
    "secp384r1": (
        "01f638d04d98677d65bef99aef1a12a70a4cbb9270ec55248c04530d8bc1f8f90f8a6a859a7c1f1d"
        "dccedf8f96d675f6"
    ),
    "secp521r1": (
        "010e0be5dc8e753da8ce51091908b72396d3deed14ae166f66d8ebf0a4e7059ead169ea4bead0232"
        "e9b700dd380b316e9361cfdba55a08c73545563a80966ecbb86d"
    ),
    "secp256k1": ("7f95890f33efebd1044d382a01b1bee0900fb6116f94688d487c6c7b9c8371f6"),
    "edwards25519": ("1a8395b88338f22e435bbd301183e7f20a5f9de643f11882fb237f88268a5531"),
    "edwards448": (
        "894d3fa437b2d2e28cdc3bfaade035430f350ec5239b6b406b5501da6f6d6210ff26719cad83b63e"
        "97ab26a12df6dec851d6bf38e294af9a"
    ),
    "bls12-381-g1": (
        "0b9c15f3fe6e5cf4211f346271d7b01c8f3b28be689c8429c85b67af215533311f0b8dfaaa154fa6"
        "b88176c229f2885d"
    ),
    "bls12-381-g2": (  # its c0
        "1787327b68159716a37440985269cf584bcb1e621d3a7202be6ea05c4cfe244aeb197642555a0645"
        "fb87bf7466b2ba48"
    ),
}


def y_of(name, op, **inputs):
    curve = find_curve(name)
    out = compute_case(curve, op, inputs).out
    return Judge(curve.params).point(bytes.fromhex(out))[1].re


def abc(name, ending):
    dst = f"QUUX-V01-CS02-with-{SUITES[name].name}{ending}"
    return {"msg": b"abc".hex(), "dst": dst.encode().hex()}


@pytest.mark.parametrize("name", HASHES)
def test_hashing(name):
    assert y_of(name, "hash_to_curve", **abc(name, "_RO_")) == int(HASHES[name], 16)


def test_encoding_and_its_map():
    u = "09cfa30ad79bd59456594a0f5d3a76f6b71c6787b04de98be5cd201a556e253b"
    y = 0x67732D50F9A26F73111DD1ED5DBA225614E538599DB58BA30AAEA1F5C827FA42
    assert y_of("edwards25519", "encode_to_curve", **abc("edwards25519", "_NU_")) == y
    assert y_of("edwards25519", "map_to_curve", u=u) == y


@pytest.mark.needs_wycheproof
def test_wycheproofs_hashes_to_g2():
    g2 = find_curve("bls12-381-g2")
    [file] = FOLDER.glob("*/bls_hash_to_g2_test.json")
    document, agreed = json.loads(file.read_bytes()), 0
    for group in document["testGroups"]:
        for test in group["tests"]:
            inputs = {"msg": test["msg"], "dst": group["dst"].encode().hex()}
            point = compute_case(g2, "hash_to_curve", inputs).out
            agreed += compute_case(g2, "encode_zcash", {"p": point}).out == test["expected"]
    assert agreed == document["numberOfTests"]


def test_a_long_tag_is_hashed():
    dst = b"QUUX-V01-CS02-with-expander-SHA256-128-long-DST-".ljust(256, b"1")
    uniform = "e8dc0c8b686b7ef2074086fbdd2f30e3f8bfbd3bdf177f73f04b97ce618a3ed3"
    assert Xmd("sha256").expand(b"", dst, 32).hex() == uniform


@pytest.mark.parametrize(
    ("size", "result"), [(0, "acceptable"), (255, "valid"), (256, "acceptable")]
)
def test_the_verdict_on_a_tag(size, result):
    assert case(f"secp256r1/encode_to_curve/dst/length-{size}").result == result


@pytest.mark.parametrize(("name", "z"), [("secp256r1", -10), ("edwards448", -1)])
def test_both_roots_of_the_denominator_are_posed(name, z):
    book = Judge(find_curve(name).params)
    found = family(name, "map_to_curve", "map-exception").values()
    assert sum((z * int(c.inputs["u"], 16) ** 2 + 1) % book.p == 0 for c in found) == 2
    assert all(agrees("map_to_curve", c, book.judge("map_to_curve", c.inputs)) for c in found)


@pytest.mark.thorough
@pytest.mark.parametrize("op", ["hash_to_curve", "encode_to_curve", "map_to_curve"])
@pytest.mark.parametrize("name", HASHES)
def test_the_textbook_model_agrees_with_every_case(name, op):
    book = Judge(find_curve(name).params)
    cases = suite(name, op).values()
    assert [c.id for c in cases if not agrees(op, c, book.judge(op, c.inputs))] == []
