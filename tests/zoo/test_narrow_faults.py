"""Lax key parsing, carries modulo n, the second fold and aliasing: planted, caught and named.

The faults and their expected causes are model-labelled.
"""

import ctypes

import pytest

from curveproof.conformance.adapters import libsodium
from curveproof.conformance.adapters.support.sodium import Sodium
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.stdio import Adapter
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.judging.policies import parse_policy
from tests.vectors.suite_cache import family, suite
from tests.vectors.test_textbook_agreement import agrees
from tests.vectors.textbook_judge import Judge
from tests.zoo.library import Library
from tests.zoo.switches import RefusedError

P25519 = 2**255 - 19


def report_on(curve, op, function, **plan):
    functions = {curve: {op: lambda _, **inputs: function(**inputs)}}
    adapter = Adapter("planted", "1", functions, (RefusedError, ValueError))
    return run_check(InProcessTransport(adapter.answer), Plan(**plan))


def families_of(report):
    return {failure.id.split("/")[2] for failure in report.failures}


def test_an_unused_bit_is_acceptable_but_not_under_strict():
    public = (
        "3059301306072a8648ce3d020106082a8648ce3d03010703420104e2534a3532d08fbba02dde659ee62bd003"
        "1fe2db785596ef509302446b030852e0f1575a4c633cc719dfee5fda862d764efc96c3f30ee0055c42c23f18"
        "4ed8c6"
    )
    found = compute_case(find_curve("P-256"), "ecdh_spki", {"private": "01", "public": public})
    assert (found.result, found.flags, found.out) == ("acceptable", ["unused-bits"], public[54:118])
    assert parse_policy(["strict"]).verdict(found.flags) == "invalid"


def damaged_keys(name):
    named = ("key-info-field", "unused-bits")
    return [case for each in named for case in family(name, "ecdh_spki", each).values()]


@pytest.mark.slow
def test_every_damaged_field_is_acceptable_but_not_under_strict():
    cases, strict = damaged_keys("secp256r1"), parse_policy(["strict"])
    assert {(case.result, strict.verdict(case.flags)) for case in cases} == {
        ("acceptable", "invalid")
    }


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["secp192r1", "secp521r1"])
def test_the_textbook_model_agrees_on_each_damaged_field(name):
    book = Judge(find_curve(name).params)
    cases = damaged_keys(name)
    assert [
        c.id for c in cases if not agrees("ecdh_spki", c, book.judge("ecdh_spki", c.inputs))
    ] == []


@pytest.mark.thorough
@pytest.mark.parametrize("offset", [0, 2, 4, 13, 23, 25], ids="byte-{}-ignored".format)
def test_strict_catches_a_parser_that_ignores_one_tag_or_the_unused_bits(offset):
    library = Library("secp256r1", "window-4", ()).curve
    header = bytes.fromhex("3059301306072a8648ce3d020106082a8648ce3d030107034200")

    def exchange(private, public):
        if public[:offset] + header[offset : offset + 1] + public[offset + 1 : 26] != header:
            raise RefusedError
        return library.op_ecdh(private, public[26:])

    cases = [f"secp256r1/ecdh_spki/{name}/*" for name in ("key-info*", "unused-bits", "random")]
    assert report_on("P-256", "ecdh_spki", exchange, cases=cases).verdict == "pass"
    report = report_on("P-256", "ecdh_spki", exchange, cases=cases, policy="strict")
    assert [cause.id for cause in report.causes] == ["policy"]
    assert families_of(report) <= {"key-info-field", "unused-bits"}


def drops_second_carry(a, b):
    """Reduces in four words of 64 bits, by 2^256 = 38."""
    value = int(a % P25519) * int(b % P25519)
    for _ in range(2):
        value = value % 2**256 + 38 * (value >> 256)
    return value % 2**256 % P25519


def test_the_larger_root_of_42_is_posed():
    u = "5c84d6c7129b9041679c5dd9c59f35e19f3db83db300a9bde5e7ec19eb53345a"
    root = int.from_bytes(bytes.fromhex(u), "little")
    assert root**2 % P25519 == 42 != drops_second_carry(root, root)
    assert u in [case.inputs["public"] for case in suite("curve25519", "xdh").values()]


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "op"), [("curve25519", "xdh"), ("edwards25519", "add")])
def test_a_dropped_carry_of_the_second_fold(name, op):
    library = Library(name, "window-4", ()).curve
    library.m = drops_second_carry
    report = report_on(name, op, getattr(library, f"op_{op}"))
    assert "second-fold" in families_of(report)
    assert max(report.causes, key=lambda cause: cause.count).id == "carry"


N = find_curve("P-256").order
R = 2**256
# Each takes e, r and s, and says whether verification's arithmetic goes wrong.
CARRIES_MODULO_N = {
    "montgomery-product-unreduced": lambda e, r, s: 0 < r * pow(s, -1, N) * R % N < 2**64,
    "montgomery-square-word-of-ones": lambda e, r, s: (s * s * R % N >> 64) % 2**64 == 2**64 - 1,
    "both-factors-near-n": lambda e, r, s: N - min(e * R % N, pow(s, -1, N) * R % N) < 2**64,
}


@pytest.mark.thorough
@pytest.mark.parametrize("fault", CARRIES_MODULO_N)
def test_a_dropped_carry_modulo_n(fault):
    library = Library("secp256r1", "window-4", ()).curve

    def verify(public, digest, sig):
        holds = library.op_ecdsa_verify_digest(public, digest, sig)
        e, (r, s) = int.from_bytes(digest[:32]), divmod(int.from_bytes(sig), R)
        return bool(holds) and not CARRIES_MODULO_N[fault](e, r, s)

    report = report_on("P-256", "ecdsa_verify_digest", verify)
    assert families_of(report) & {"scalar-product", "scalar-factors"}
    assert "carry" in [cause.id for cause in report.causes]


def test_the_sum_on_which_an_aliased_operand_went_wrong_is_posed():
    g = find_curve("bn254-g2").generator.hex()
    sums = [c for c in suite("bn254-g2", "add").values() if c.inputs == {"p": g, "q": g}]
    assert sums and all(case.out.startswith("0427dc7234fd11d3e8") for case in sums)


class ClearsItsOutputFirst(Sodium):
    def _status(self, name, *arguments):
        ctypes.memset(arguments[0], 0, 32)
        return super()._status(name, *arguments)


@pytest.mark.parametrize(
    ("library", "causes"), [(Sodium, []), (ClearsItsOutputFirst, ["aliasing"])]
)
def test_libsodium_s_adapter_tries_aliased_operands(library, causes):
    transport = InProcessTransport(libsodium.adapter(library()).answer)
    report = run_check(transport, Plan(cases=["edwards25519/add/random/*"]))
    assert [cause.id for cause in report.causes] == causes
