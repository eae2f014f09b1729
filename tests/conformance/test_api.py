"""The public Python interface."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from curveproof.conformance import api
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from tests.support import curveproof


def x25519(private, public):
    key = X25519PrivateKey.from_private_bytes(private)
    return key.exchange(X25519PublicKey.from_public_bytes(public))


def careless(private, public):
    return x25519(private, public).lstrip(b"\0")


def test_vectors_are_those_of_the_file():
    tests = json.loads(curveproof("vectors", "--curve", "X25519", "--op", "xdh").stdout)["tests"]
    assert [(t["id"], t["result"], t["in"]["public"], t.get("out")) for t in tests] == [
        (v.id, v.result, v.inputs["public"].hex(), v.out and v.out.hex())
        for v in api.vectors("x25519", "xdh")
    ]


def test_checking_a_function():
    assert api.check(x25519, "X25519", "xdh").verdict == "pass"
    assert api.check(x25519, "X25519", "xdh", rejections=()).verdict == "fail"
    report = api.check(careless, "X25519", "xdh")
    assert "zero" in api.summarise(report)

    failed = set()
    for vector in api.vectors("X25519", "xdh"):
        try:
            vector.check(careless)
        except AssertionError as error:
            failed.add(str(error).split()[0])
    assert failed == {failure.id for failure in report.failures} != set()


def test_parametrize_uses_the_case_ids():
    mark = api.parametrize("X25519", "xdh").mark
    assert mark.kwargs["ids"] == [vector.id for vector in mark.args[1]]


def test_a_wrong_name_is_explained():
    with pytest.raises(api.CurveproofError, match="does not apply"):
        api.vectors("P-256", "xdh")


@pytest.mark.parametrize("key", ["curve25519", "X25519", " x25519", "montgomery"])
def test_an_adapter_takes_any_key_that_supports_does(key):
    functions = {key: {"xdh": lambda curve, **inputs: x25519(**inputs)}}
    adapter = api.Adapter("mine", "1", functions, (ValueError,))
    report = run_check(InProcessTransport(adapter.answer), Plan(curves=["X25519"]))
    assert report.verdict == "pass"
