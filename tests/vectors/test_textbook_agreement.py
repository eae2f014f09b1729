"""The vectors themselves, judged again by code that shares nothing with them."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.generation.suites import build_suite
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import arithmetic_ops, other_ops
from tests.vectors.textbook_judge import Judge

QUICK = ["secp192r1", "edwards25519", "curve25519", "ed-254-mont", "m-254-mont", "chs-1271"]
CURVES = [*(curve for curve in all_curves() if not curve.is_later_addition), SMALL_CURVES[3]]
BY_SHAPE = {(c.model, c.field.size, c.field.degree, c.cofactor): c for c in CURVES}
SAMPLE = [curve for curve in BY_SHAPE.values() if curve.field.size <= 32]
LONGEST_SAMPLED_SUM = 3 * 132  # digits of the scalars of `msm`; the model is slow on more

# Flags whose meaning fits some cases of an operation, but which its files never carry.
# docs/vectors.md lists them.
NEVER_STATED = {
    "ecdsa_sign": {"high-s", "wrapped-r"},
    "ecdsa_sign_digest": {"high-s", "wrapped-r"},
    "ecdsa_verify": {"leading-zero"},
    "ecdsa_verify_der": {"leading-zero"},
    "ecdsa_verify_digest": {"leading-zero"},
}


def sample(cases, limit, rng):
    """One case for each set of flags and length of `also`, as far as the limit allows."""
    by_kind = defaultdict(list)
    for case in cases:
        if len(case.inputs.get("scalars", "")) <= LONGEST_SAMPLED_SUM:
            by_kind[tuple(case.flags), len(case.also or ())].append(case)
    chosen = [rng.choice(alike) for alike in by_kind.values()]
    return rng.sample(chosen, min(limit, len(chosen)))


def expected_flags(op, judgement):
    flags = judgement.flags - NEVER_STATED.get(op, set())
    if op == "xdh" and judgement.out:
        # The secret is little-endian, so files flag a zero byte at either end, unless all are zero.
        if "zero-secret" in flags:
            return flags - {"leading-zero"}
        if judgement.out.endswith("00"):
            return flags | {"leading-zero"}
    return flags


def agrees(op, case, judgement):
    flags, expected = set(case.flags), expected_flags(op, judgement)
    if judgement.fatal:
        # The product stops at the first fault that leaves no result; the model reads every input.
        flags_agree = flags <= expected and bool(flags & judgement.fatal)
    else:
        flags_agree = flags == expected
    stated = case.result, case.out, set(case.also or ())
    return flags_agree and stated == (judgement.result, judgement.out, judgement.also)


def disagreements(curve, limit=None, seed="0", suites=None, ops=other_ops):
    """`suites` has the cases by operation, if they are already built. Else `ops` names those."""
    judge, wrong, judged = Judge(curve.params), [], 0
    for op in suites or ops(curve):
        cases = suites[op] if suites else build_suite(curve, op, seed).tests
        assert len({case.id for case in cases}) == len(cases) > 0
        for case in sample(cases, limit, random.Random(curve.name + op)) if limit else cases:
            # The judge knows ψ on points of mixed order only in part; the engine's tests do.
            with suppress(NotImplementedError):
                judgement = judge.judge(op, case.inputs)
                if not agrees(op, case, judgement):
                    wrong.append((case, judgement))
                judged += 1
    assert judged >= len(suites or ops(curve))
    return wrong


@pytest.mark.slow
@pytest.mark.parametrize("curve", [SMALL_CURVES[i] for i in (0, 4, 5)], ids=str)
def test_every_case_of_a_small_curve(curve):
    assert disagreements(curve) == []


@pytest.mark.parametrize("change", [{"flags": []}, {"also": None}, {"also": ["00"]}], ids=str)
def test_the_model_disagrees_with_a_changed_case(change):
    curve = SMALL_CURVES[0]
    case = next(case for case in build_suite(curve, "mul_base").tests if case.also)
    judgement = Judge(curve.params).judge("mul_base", case.inputs)
    assert agrees("mul_base", case, judgement)
    assert not agrees("mul_base", case.model_copy(update=change), judgement)


@pytest.mark.parametrize("name", QUICK)
def test_each_kind_of_case(name):
    assert disagreements(find_curve(name), limit=12) == []


@pytest.mark.thorough
@pytest.mark.parametrize("curve", SMALL_CURVES[1:3], ids=str)
def test_every_case_of_more_small_curves(curve):
    assert disagreements(curve, seed="another") == []


@pytest.mark.slow
def test_a_sample_of_every_suite_of_a_users_curve():
    assert disagreements(SMALL_CURVES[3], limit=2) == []


@pytest.mark.thorough
@pytest.mark.parametrize("curve", [c for c in all_curves() if c not in SAMPLE], ids=str)
def test_a_sample_of_every_suite(curve):
    """The test of the pins does the same for SAMPLE, since it builds those suites anyway."""
    assert disagreements(curve, limit=2 if curve.field.size <= 32 else 1) == []


@pytest.mark.parametrize(
    "curve",
    [
        SMALL_CURVES[4],
        pytest.param(find_curve("secp192r1"), marks=pytest.mark.slow),
        pytest.param(find_curve("chs-1271"), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_each_kind_of_case_of_arithmetic(curve):
    assert disagreements(curve, limit=12, ops=arithmetic_ops) == []


@pytest.mark.thorough
@pytest.mark.parametrize("curve", [*SMALL_CURVES, *all_curves()], ids=str)
def test_arithmetic_on_every_curve(curve):
    limit = None if curve in SMALL_CURVES else 12
    assert disagreements(curve, limit, ops=arithmetic_ops) == []
