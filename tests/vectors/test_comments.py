"""A case's comment is plain sentences, and what they say of its values is true."""

import re
from functools import cache

import pytest

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.generation.suites import generate_cases
from curveproof.vectors.operations import operations_on
from tests.vectors.comment_claims import CLAIMS, verdicts
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import case, suite
from tests.vectors.textbook_judge import Judge

# Between them, these operations take every kind of probe that has a claim.
CHECKED_OPS = (
    "add",
    "sub",
    "mul",
    "mul_double",
    "ladder",
    "xdh",
    "ecdsa_verify_digest",
    "eddsa_verify",
    "field_mul",
    "field_square",
    "scalar_mul",
)
SUITES = [
    ("secp256r1", "mul"),
    ("secp256r1", "add"),
    ("secp192r1", "ecdsa_verify_digest"),
    ("curve25519", "xdh"),
    ("edwards25519", "eddsa_verify"),
    ("chs-1271", "ladder"),
    ("secp256r1", "field_mul"),
    ("secp256r1", "field_square"),
    ("secp160k1", "mul"),
    ("M-221", "ladder"),
]
# A piece of an id: "2e32", "plus-1", "n-1", "order-4", "minus-g", or a name after a colon.
PIECE_OF_AN_ID = re.compile(r"\de\d|(plus|minus)-|\b[a-z]+-\d|: |\b(lowest|highest)[.,]")
NAMES = re.compile("|".join(re.escape(curve.name) for curve in all_curves()))


def is_plain(comment):
    has_verb = re.search(r"\b(is|are|has|have|\w+s|\w+ (follow|differ|need|sign|hold))\b", comment)
    return comment.endswith(".") and has_verb and not PIECE_OF_AN_ID.search(NAMES.sub("", comment))


def check(curve, op, cases):
    """Gives the names of the claims that were checked."""
    book, checked, false = Judge(curve.params), set(), []
    for one in cases:
        assert is_plain(one.comment), (one.id, one.comment)
        # Finding verification's result is slow, and `mul` has the same points.
        is_checked = op in CHECKED_OPS or "/ecdh/ladder-" in one.id
        if not is_checked or "verify_digest/result-edge/" in one.id:
            continue
        for name, is_true in verdicts(book, op, one):
            checked.add(name)
            if not is_true:
                false.append((one.id, one.comment))
    assert false == []
    return checked


@cache
def check_suite(name, op):
    return check(find_curve(name), op, suite(name, op).values())


@cache
def check_curve(curve):
    checked = [check(curve, op, generate_cases(curve, op)) for op in operations_on(curve)]
    return set().union(*checked)


@pytest.mark.parametrize(("name", "op"), [("secp256r1", "mul"), ("edwards25519", "eddsa_verify")])
def test_the_comments_of_a_suite(name, op):
    assert check_suite(name, op)


@pytest.mark.slow
def test_every_kind_of_claim_is_true_on_a_sample():
    checked = [check_suite(*named) for named in SUITES]
    checked += [check_curve(SMALL_CURVES[index]) for index in (2, 4)]
    assert set().union(*checked) == {check.__name__ for _, check in CLAIMS}


@pytest.mark.thorough
@pytest.mark.parametrize("curve", [*SMALL_CURVES, *all_curves()], ids=str)
def test_the_comments_of_every_curve(curve):
    assert check_curve(curve)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("ecdsa_verify/wrapped-r/n", "R's x is n + 3,", "R's x is n,"),
        ("ecdsa_verify/s-edge/s/2e32", "s is 2^32.", "s is 2^33."),
        ("mul/input-edge/x/ones-above", ", as far as the modulus allows", ""),
        ("mul/first-doubling/h/montgomery-256-short-negated", "4xy² - X", "X - 4xy²"),
        ("mul/first-doubling/h/montgomery-256-short-ones", "with ones", "with zeros"),
        ("mul/first-addition/y3/montgomery-256-large-zeros", "YH³", "YH²"),
        ("mul/first-addition/y3/montgomery-256-large-zeros", "2^242", "2^200"),
        ("mul/first-doubling/x2/montgomery-256-tiny", "X is 1", "X is 2^32"),
        ("mul/first-doubling/yy/montgomery-256-ends-as-modulus", "has a negative that is", "is"),
        ("mul/first-doubling/m/limb-square", "52 bits", "56 bits"),
        ("mul/affine-double/zz/half-delta-divsteps", "4y²", "y²/4"),
        ("mul/affine-double/z-inverse/ones-below", "1/(2y)", "1/y"),
        ("mul/short-factors/draw-0", "3 words", "4 words"),
        ("mul/short-x/bits-165", "165 bits", "164 bits"),
        ("field_mul/short-factors/full/draw-0", "8 low", "1 low"),
        ("mul/unreduced-product/y/montgomery-256-square-overflows-2", "128 low", "64 low"),
        ("mul/unreduced-product/x/conversion-row-2", "row 2", "row 3"),
        ("ecdsa_verify/unreduced-product/s/montgomery-256-square-clears-2", "2^128", "2^64"),
        ("field_mul/unreduced-product/row-2-of-b", "second", "first"),
        ("mul/compressed-edge/y/lowest-negated", "At its negative", "At the input"),
    ],
)
def test_a_false_comment_is_noticed(name, right, wrong):
    found, book = case(f"secp256r1/{name}"), Judge(find_curve("P-256").params)
    changed = found.model_copy(update={"comment": found.comment.replace(right, wrong)})
    op = name.split("/")[0]
    assert [is_true for _, is_true in verdicts(book, op, found)] == [True]
    assert [is_true for _, is_true in verdicts(book, op, changed)] == [False]


@pytest.mark.parametrize(
    "comment", ["R's x is lowest.", "s is 2e32.", "A good r, plus-n.", "G + G."]
)
def test_a_piece_of_an_id_is_noticed(comment):
    assert not is_plain(comment)
