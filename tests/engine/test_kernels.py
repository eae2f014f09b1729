"""Every field kernel against Python's integers, on the values where carries go wrong."""

import itertools
import random
import sys

import pytest

from curveproof.engine import _native
from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import all_curves, find_curve

ONE_CURVE_A_PRIME = list({curve.field.p: curve for curve in all_curves()}.values())
LIMB_EDGES = (0, 0, 1, 2**32 - 1, 2**32, 2**63, 2**64 - 2, 2**64 - 1, 2**64 - 1)


def edge_values(p, limbs, bound):
    rng, fold = random.Random(p), 2 ** (64 * limbs) % p
    centres = (0, fold, p // 2, p, 2 * p, bound - fold, bound)
    values = {centre + step for centre in centres for step in range(-2, 3)}
    values |= {sum(rng.choice(LIMB_EDGES) << 64 * i for i in range(limbs)) for _ in range(30)}
    values |= {rng.randrange(bound) for _ in range(5)}
    return sorted({value % bound for value in values})


def held_form(engine):
    """Of F_p: the number of limbs, how 1 is held, and the bound on what is held."""
    p = engine.curve.field.p
    limbs = -(-p.bit_length() // 64)
    one = int.from_bytes(_native.kernel(engine.handle, "one", *[bytes(8 * limbs)] * 2), "little")
    assert one in (1, 2 ** (64 * limbs) % p)
    plain = {2**127 - 1: p + 1, 2**521 - 1: 2**530}.get(p, 2 ** (64 * limbs))
    return limbs, one, plain if one == 1 else p


@pytest.mark.parametrize("backend", available_backends()[:2])
@pytest.mark.parametrize("curve", ONE_CURVE_A_PRIME, ids=lambda curve: curve.name)
def test_kernels_on_limb_edges(curve, backend):
    engine = Engine(curve, backend)
    assert engine.backend == backend
    check_prime_kernels(engine)


@pytest.mark.needs_processor
@pytest.mark.skipif("adx" not in available_backends(), reason="needs mulx and adx")
@pytest.mark.parametrize("for_intel", [False, True])
def test_both_kinds_of_product_for_p521(for_intel):
    engine = Engine(find_curve("P-521"), "adx")
    _native.choose_products(engine.handle, for_intel)
    check_prime_kernels(engine)


def check_prime_kernels(engine):
    p = engine.curve.field.p
    limbs, one, bound = held_form(engine)
    unscale, semi_reduced = pow(one, -1, p), bound == p + 1

    def run(name, *operands):
        a, b = (value.to_bytes(8 * limbs, sys.byteorder) for value in operands)
        result = int.from_bytes(_native.kernel(engine.handle, name, a, b), sys.byteorder)
        assert result < bound
        return result % p

    for number in edge_values(p, limbs, 2 ** (8 * -(-p.bit_length() // 8))):
        assert run("from_number", number, 0) == number * one % p
    values = edge_values(p, limbs, bound)
    for a in values:
        least = _native.kernel(engine.handle, "residue", *[a.to_bytes(8 * limbs, "little")] * 2)
        assert int.from_bytes(least, "little") == a * unscale % p
        assert run("sqr", a, 0) == a * a * unscale % p
        assert run("invert", a, 0) == (a % p and pow(a, -1, p) * one * one % p)
        assert run("half", a, 0) * 2 % p == a % p
        assert run("triple_half", a, 0) * 2 % p == 3 * a % p
        for word in (0, 1, 121666, 2**31 - 1) if one == 1 and not semi_reduced else ():
            assert run("mul_word", a, word) == a * word % p
        for b in values:
            assert run("mul", a, b) == a * b * unscale % p
            assert run("add", a, b) == (a + b) % p
            assert run("sub", a, b) == (a - b) % p
            assert run("sub_twice", a, b) == (a - 2 * b) % p


@pytest.mark.parametrize("backend", available_backends()[:2])
@pytest.mark.parametrize("name", ["chs-1271", "bn254-g2", "bls12-381-g2"])
def test_quadratic_kernels_on_limb_edges(name, backend):
    engine = Engine(find_curve(name), backend)
    p = engine.curve.field.p
    size, rng = 8 * -(-p.bit_length() // 64), random.Random(name)

    def run(name, *operands):
        a, b = (b"".join(part.to_bytes(size, sys.byteorder) for part in x) for x in operands)
        result = _native.kernel(engine.handle, name, a, b)
        return [int.from_bytes(part, sys.byteorder) for part in (result[:size], result[size:])]

    one, _ = run("one", (0, 0), (0, 0))
    bound, unscale = p + (one == 1), pow(one, -1, p)
    corners = itertools.product(
        (0, 1, 2**64 - 1, 2**64, p // 2, p // 2 + 1, p - 1, bound - 1), repeat=4
    )
    values = edge_values(p, size // 8, bound)
    for a, b, c, d in [*corners, *(rng.choices(values, k=4) for _ in range(5000))]:
        for kernel, expected in {
            "mul": ((a * c - b * d) * unscale, (a * d + b * c) * unscale),
            "sqr": ((a * a - b * b) * unscale, 2 * a * b * unscale),
            "add": (a + c, b + d),
            "sub": (a - c, b - d),
            "sub_twice": (a - 2 * c, b - 2 * d),
            "triple_half": (3 * a * (p + 1) // 2, 3 * b * (p + 1) // 2),
        }.items():
            result = run(kernel, (a, b), (c, d))
            assert max(result) < bound
            assert [part % p for part in result] == [part % p for part in expected], kernel
