"""Known mistakes that are named from the answers alone. Random inputs would find these."""

from functools import cache
from hashlib import sha256

import pytest

from curveproof.conformance.adapters import cryptography, engine
from curveproof.conformance.diagnosis.causes import CAUSES
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.support import ROOT
from tests.textbook import Textbook

P256 = Textbook(find_curve("P-256").params)
FEW = ["*/random/*"]


def diagnosed(curve, op, change, cases=FEW, library=cryptography.ADAPTER.answer):
    """`change(inputs, entry)` gives the faulty result."""

    def answer(request):
        reply = library(request)
        if request["op"] == "hello":
            return reply
        return {"results": list(map(change, request["cases"], reply["results"]))}

    plan = Plan(curves=[curve], ops=[op], cases=cases, experiments=0)
    return run_check(InProcessTransport(answer), plan)


def negated(out):
    return out[:33] + (P256.p - int.from_bytes(out[33:])).to_bytes(32)


@pytest.mark.parametrize(
    ("op", "change", "cause"),
    [
        ("ecdh", lambda out: out[::-1], "byte-order"),
        ("ecdh", lambda out: b"\0" + out, "leading-zero"),
        ("ecdh", lambda out: sha256(out).digest(), "output-form"),
        ("ecdh", lambda out: sha256(b"salt" + out).digest(), "unknown"),
        ("mul_base", negated, "negated-point"),
        ("mul_base", lambda out: out[1:], "output-form"),
        ("mul_base", lambda out: bytes([2 + out[-1] % 2]) + out[1:33], "output-form"),
        ("ecdsa_sign", lambda out: cryptography.to_der("secp256r1", out), "output-form"),
        ("ecdsa_sign", lambda out: out[32:] + out[:32], "unknown"),
    ],
)
def test_a_wrong_form_is_named_and_noise_is_not(op, change, cause):
    report = diagnosed("P-256", op, lambda _, got: {"out": change(bytes.fromhex(got["out"])).hex()})
    assert [found.id for found in report.causes] == [cause]


@pytest.mark.parametrize(("times", "words"), [(1, "not multiplied"), (16, "once too often")])
def test_a_cofactor_omitted_or_applied_twice(times, words):
    book = Textbook(find_curve("ed-256-mers").params)

    def change(inputs, _):
        public = bytes.fromhex(inputs["public"])
        point = book.from_bytes(public[1:33]), book.from_bytes(public[33:])
        return {"out": book.to_bytes(book.mul(times * int(inputs["private"], 16), point)[0]).hex()}

    [cause] = diagnosed("ed-256-mers", "ecdh", change, ["*/random/*-1?"], engine.answer).causes
    assert cause.id == "cofactor" and words in cause.example.diagnosis


def test_the_unchecked_result_is_recognised():
    def unchecked(inputs, got):
        if len(public := bytes.fromhex(inputs["public"])) != 65 or "out" in got:
            return got
        point = P256.from_bytes(public[1:33]), P256.from_bytes(public[33:])
        product = P256.mul(int(inputs["private"], 16), point)
        return {"out": P256.to_bytes(product[0]).hex()} if product else got

    [cause] = diagnosed("P-256", "ecdh", unchecked, ["*/off-curve/far"]).causes
    assert cause.id == "no-curve-check" and "unchecked result" in cause.example.diagnosis


@cache
def fixed_r():
    return P256.mul(12345, P256.generator)[0].re % P256.n


def fixed_nonce(inputs, _):
    e = int(inputs["digest"][:64], 16)
    s = (e + fixed_r() * int(inputs["private"], 16)) * pow(12345, -1, P256.n) % P256.n
    return {"out": f"{fixed_r():064x}{s:064x}"}


def test_a_reused_nonce_is_replayed_with_the_case_that_it_repeats():
    [cause] = diagnosed("P-256", "ecdsa_sign_random", fixed_nonce).causes
    assert (cause.id, cause.replay.count("--case")) == ("nonce-reuse", 2)
    assert [cause.id for cause in diagnosed("P-256", "ecdsa_sign", fixed_nonce).causes] == ["nonce"]


@pytest.mark.slow
@pytest.mark.parametrize("one_in", [4, 32])
def test_scattered_failures_are_unknown(one_in):
    def scatter(inputs, got):
        noise = sha256(str(inputs).encode()).digest()
        return {"out": noise.hex()} if "out" in got and noise[0] % one_in == 0 else got

    report = diagnosed("P-256", "ecdh", scatter, cases=[])
    assert [cause.id for cause in report.causes] == ["unknown"]


def test_causes_come_worst_first_with_their_smallest_case():
    def both(inputs, got):
        return {"out": got["out"][2:] if "out" in got else "11"}

    report = diagnosed("P-256", "ecdh", both, ["*/scalar/?", "*/off-curve/far"])
    assert report.causes[0].id == "no-curve-check"
    [unknown] = [cause for cause in report.causes if cause.id == "unknown"]
    assert len(unknown.example.inputs["private"].strip("0")) == 1


def test_the_manual_lists_every_cause():
    manual = (ROOT / "docs" / "diagnosis.md").read_text()
    assert [
        name for name, (_, title) in CAUSES.items() if f"`{name}` | {title}" not in manual
    ] == []
