"""ristretto255 and decaf448: RFC 9496's examples, the second judge, and planted faults."""

from hashlib import sha512

import pytest

from curveproof.conformance import api
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.operations import operations_on
from tests.vectors.suite_cache import arithmetic_ops, suite
from tests.vectors.test_textbook_agreement import disagreements
from tests.vectors.textbook_encodings import NoResultError
from tests.vectors.textbook_judge import Judge

RISTRETTO = find_curve("ristretto255")
ESPRESSO = sha512(b"Ristretto is traditionally a short shot of espresso coffee").hexdigest()
DECAF_INPUT = (
    "cbb8c991fd2f0b7e1913462d6463e4fd2ce4ccdd28274dc2ca1f4165d5ee6cdccea57be3416e166fd06718a3"
    "1af45a2f8e987e301be59ae6673e963001dbbda80df47014a21a26d6c7eb4ebe0312aa6fffb8d1b26bc62ca4"
    "0ed51f8057a635a02c2b8c83f48fa6a2d70f58a1185902c0"
)
DECAF_OUTPUT = (
    "0c709c9607dbb01c94513358745b7c23953d03b33e39c7234e268d1d"
    "6e24f34014ccbc2216b965dd231d5327e591dc3c0e8844ccfd568848"
)
RISTRETTO_GENERATOR = "e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"
RISTRETTO_OUTPUT = "3066f82a1a747d45120d1740f14358531a8f04bbffe6a819f86dfe50f44a0a46"


@pytest.mark.parametrize(
    ("name", "op", "given", "out"),
    [
        ("ristretto255", "mul_base", {"k": "01"}, RISTRETTO_GENERATOR),
        ("ristretto255", "from_uniform", {"bytes": ESPRESSO}, RISTRETTO_OUTPUT),
        ("decaf448", "mul_base", {"k": "01"}, "66" * 28 + "33" * 28),
        ("decaf448", "from_uniform", {"bytes": DECAF_INPUT}, DECAF_OUTPUT),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_rfcs_examples(name, op, given, out):
    curve = find_curve(name)
    assert compute_case(curve, op, given).out == Judge(curve.params).judge(op, given).out == out


def test_the_groups_have_no_operation_on_points():
    ops = operations_on(RISTRETTO).keys() - arithmetic_ops(RISTRETTO)
    raw = {"decode", "add", "sub", "double", "mul", "mul_base", "mul_double"}
    assert ops == raw | {"from_uniform", "hash_to_curve"}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("ristretto255", marks=pytest.mark.slow),
        pytest.param("decaf448", marks=pytest.mark.thorough),
    ],
)
def test_every_bad_encoding_and_exception_of_the_map(name):
    suites = {
        op: [case for case in suite(name, op).values() if family in case.id]
        for op, family in (("decode", "/bad-element/"), ("from_uniform", "/first"))
    }
    assert disagreements(find_curve(name), suites=suites) == []


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("misread", "accepted", "cause"),
    [
        (lambda s, p: s % 2**255, "top-bit", "coordinate-range"),
        (lambda s, p: s % p if s < 2**255 else s, "p-plus", "coordinate-range"),
        (lambda s, p: p - s if s < p and s % 2 else s, "negative/", "malformed-point"),
    ],
    ids=["top bit", "range", "sign"],
)
def test_a_missing_check_in_decoding_is_named(misread, accepted, cause):
    book = Judge(RISTRETTO.params)

    def decode(p):
        s = misread(int.from_bytes(p, "little"), book.p)
        if len(p) != 32 or s >= book.p or s % 2:
            return False
        book.point_of(book.number(s))
        return s.to_bytes(32, "little")

    report = api.check(decode, "ristretto255", "decode", rejections=[NoResultError], experiments=0)
    assert report.failures and all(accepted in failure.id for failure in report.failures)
    assert [each.id for each in report.causes] == [cause]
