"""Faults that only F_p² allows, planted in BLS12-381's G2, are caught and named.

The faults are model-labelled. Each library is the product's own answer, changed where the fault
would change it, because the textbook model is too slow on this curve.
"""

import pytest

from curveproof.conformance import api
from curveproof.engine.arithmetic import engine_for
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves.fields import parts
from curveproof.vectors.generation.single_case import compute_case
from tests.vectors.textbook_arithmetic import power
from tests.vectors.textbook_judge import Judge

G2 = find_curve("bls12-381-g2")
P = G2.field.p
BOOK = Judge(G2.params)


def right_answer(op, **inputs):
    case = compute_case(G2, op, {name: data.hex() for name, data in inputs.items()})
    if case.result == "invalid":
        raise ValueError("refused")
    return case.out if case.out is True else bytes.fromhex(case.out)


def sign_from_c1_alone(p):
    encoded = right_answer("encode_zcash", p=p)
    has_real_y = len(p) == len(G2.generator) and parts(G2.coordinates(p)[1])[1] == 0
    return bytes([encoded[0] & ~0x20]) + encoded[1:] if has_real_y else encoded


def flags_masked_in_c0_too(p):
    masked = p[:48] + bytes([p[48] & 0x1F]) + p[49:] if len(p) > 48 else p
    return right_answer("decode_zcash", p=masked)


def sgn0_from_c0_alone(u):
    """u and -u have one x, so taking an odd u for even is to map -u."""
    c0, c1 = parts(G2.field.from_bytes(u) % P)
    if c0 == 0 and c1 % 2:
        u = bytes(48) + (P - c1).to_bytes(48)
    return right_answer("map_to_curve", u=u)


def root_without_its_special_case(a):
    """Adj and Rodríguez-Henríquez's Algorithm 9, without the branch for alpha = -1."""
    x = BOOK.from_bytes(a)
    root = power(power(x, (P - 1) // 2) + 1, (P - 1) // 2) * power(x, (P + 1) // 4)
    return root * root == x and BOOK.to_bytes(root)


def check_blind_to_one_eigenvector(p):
    """It takes P if [n]P is in one of the fourteen subgroups of order 13, where φ is [3]."""
    point = right_answer("decode", p=p)
    if point == b"\0":
        return True
    [rest] = engine_for(G2).run("mul", k=[G2.order], p=[point])
    [thrice] = engine_for(G2).run("mul", k=[3], p=[rest])
    return G2.y_bytes(thrice) == G2.y_bytes(rest) and (rest == G2.neutral or thrice != rest)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("library", "op", "caught_by", "cause"),
    [
        (sign_from_c1_alone, "encode_zcash", "zero-part/y/real", "negated-point"),
        (flags_masked_in_c0_too, "decode_zcash", "flag-in-x-c0", "malformed-point"),
        (sgn0_from_c0_alone, "map_to_curve", "map-part/u/0/odd", "map-exception"),
        (root_without_its_special_case, "field_sqrt", "imaginary-root", "square-root"),
        (
            check_blind_to_one_eigenvector,
            "in_subgroup",
            "mixed-order/order-13-eigen",
            "subgroup-check",
        ),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_fault_that_random_inputs_miss(library, op, caught_by, cause):
    report = api.check(library, G2.name, op, rejections=[ValueError], experiments=100)
    failed = [failure.id for failure in report.failures]
    assert any(caught_by in each for each in failed)
    assert not any("/random/" in each for each in failed)
    assert [each.id for each in report.causes] == [cause]
