"""A released case keeps its id, its inputs and its expected results. Cases may be added."""

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import build_suite
from tests.released.pins import check_suite, read_pins, released_ids
from tests.vectors.suite_cache import other_ops, suite
from tests.vectors.test_textbook_agreement import SAMPLE as JUDGED_AGAIN
from tests.vectors.test_textbook_agreement import disagreements

PINS = read_pins()
SAMPLE = [
    ("secp256r1", "ecdh"),
    ("secp256r1", "ecdsa_sign"),
    ("secp256r1", "mul"),
    ("secp256k1", "ecdsa_verify_der"),
    ("curve25519", "xdh"),
    ("edwards25519", "add"),
    ("edwards25519", "eddsa_verify"),
]


def test_every_released_id_is_pinned():
    counts = {name: ids.count("\n") for name, ids in released_ids().items()}
    assert counts == {name: int(pin.count) for name, pin in PINS.items()}
    assert (len(counts), sum(counts.values())) == (1256, 1_287_727)


@pytest.mark.parametrize(("curve", "op"), SAMPLE)
def test_a_sample_of_suites_is_as_released(curve, op):
    check_suite(curve, op, list(suite(curve, op).values()), PINS[curve, op])


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({curve for curve, _ in PINS}))
def test_every_suite_is_as_released(name):
    curve = find_curve(name)
    ops = [op for op in other_ops(curve) if (name, op) in PINS or curve in JUDGED_AGAIN]
    suites = {op: build_suite(curve, op).tests for op in ops}
    for (pinned_curve, op), pin in PINS.items():
        if pinned_curve == name:
            check_suite(name, op, suites[op], pin)
    # Building takes most of the time, so the second judge sees the same suites.
    if curve in JUDGED_AGAIN:
        assert disagreements(curve, limit=2, suites=suites) == []


def check_with_first_case(*changes):
    """Checks a suite whose first case is replaced by a copy for each change."""
    curve, op = SAMPLE[0]
    first, *others = suite(curve, op).values()
    copies = [first.model_copy(update=change) for change in changes]
    check_suite(curve, op, others + copies, PINS[curve, op])


def test_cases_may_be_added_reordered_and_described_anew():
    check_with_first_case({"comment": "Reworded."}, {"id": "secp256r1/ecdh/new/case"})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([], "1 released ids name no case: secp256r1/ecdh/"),
        ([{}, {}], "the same id"),
        ([{"inputs": {"private": "01", "public": "00"}}], "the inputs of .* secp256r1 ecdh"),
        ([{"result": "other"}], "the expected results"),
        ([{"out": "00"}], "the expected results"),
        ([{"also": ["00"]}], "the expected results"),
        ([{"flags": ["high-s"]}], "the expected results"),
    ],
)
def test_any_other_change_fails(changes, words):
    with pytest.raises(AssertionError, match=words):
        check_with_first_case(*changes)
