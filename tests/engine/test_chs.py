"""CHS's chains against the explicit ψ and ψ′ of the paper's §3, on whole points."""

import random

import pytest

from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves.endomorphisms import decompose_chs
from tests.textbook import Cubic, Textbook

CURVE = find_curve("chs-1271")
BOOK = Textbook(CURVE.params)
P, N, A = BOOK.p, BOOK.n, BOOK.cubic.a2
ZERO, ONE, ROOT_MINUS_TWO = BOOK.number(0), BOOK.number(1), BOOK.number(0, 2**64)
TWIST = Cubic(ONE * 12 / A, A, ONE, ZERO)
LAMBDA = int(CURVE.params["endomorphism"]["lambda"], 16)
CHAINS = [a.name for a in Engine(CURVE).algorithms if a.routine == "ladder2"]


def power(x, exponent):
    result = ONE
    for bit in bin(exponent)[2:]:
        result = result * result * (x if bit == "1" else 1)
    return result


def bar(x):
    return BOOK.number(x.re, -x.im)


def square_root(x):
    """Adj and Rodríguez-Henríquez's Algorithm 9."""
    first = power(x, (P - 3) // 4)
    alpha = first * first * x
    root = first * x * (BOOK.number(0, 1) if alpha == -1 else power(alpha + 1, P // 2))
    assert root * root == x
    return root


def lift(x):
    """The cubic that x lies on, a point with that x, and its image."""
    cubic = BOOK.cubic if BOOK.is_square(BOOK.cubic.right_side(x)) else TWIST
    y = square_root(cubic.right_side(x) / cubic.scale)
    if x == 0:
        return cubic, (x, y), None
    ratio, unit = bar(A) / A, power(TWIST.scale, P // 2)
    n, d = ratio * (x * x + A * x + 1), x * -2
    if cubic is TWIST:
        factor = -ROOT_MINUS_TWO * unit * unit * bar(ratio * (x * x - 1))
    else:
        factor = -unit / ROOT_MINUS_TWO * bar(ratio * (x * 2 + A) * d + n * 2)
    return cubic, (x, y), (bar(n / d), factor * bar(y / (d * d)))


def expected(x, pairs):
    cubic, point, image = lift(x)
    results = [cubic.add(cubic.mul(k, point), cubic.mul(l, image)) for k, l in pairs]
    return [BOOK.record(result and (result[0], ZERO)) for result in results]


def check(x, pairs):
    k, l = zip(*pairs, strict=True)
    points, wanted = [BOOK.record((x, ZERO))] * len(k), expected(x, pairs)
    for backend in available_backends():
        for chain in CHAINS:
            got = Engine(CURVE, backend).run("ladder2", k=k, l=l, p=points, algorithm=chain)
            assert got == wanted, (backend, chain)


SMALL_PAIRS = [(k, l) for k in range(9) for l in range(9)]
ROOT = (square_root(A * A - 4) - A) / 2


@pytest.mark.parametrize("x", [ZERO, ONE, -ONE, ROOT, ONE / ROOT], ids=str)
def test_every_x_of_small_order(x):
    check(x, [*SMALL_PAIRS, *((2**127 + k, 2**128 - 1 - l) for k, l in SMALL_PAIRS)])


@pytest.mark.parametrize("seed", range(8))
def test_random_points_of_curve_and_twist(seed):
    rng = random.Random(seed)
    sizes = [(128, 128), (128, 128), (128, 3), (1, 100), (129, 129), (300, 256)]
    pairs = [(rng.getrandbits(a), rng.getrandbits(b)) for a, b in sizes]
    x = BOOK.number(rng.randrange(P), rng.randrange(P))
    check(x, [*pairs, *SMALL_PAIRS, (2**127, 2**127), (3 * 2**126, 2**127), (2**128 - 1, 2**127)])


def test_lattice_vectors_give_infinity():
    a, b = decompose_chs(CURVE, 0)
    assert expected(BOOK.generator[0], [(a, b)]) == [CURVE.infinity]
    check(BOOK.generator[0], [(a, b), (a + 1, b), (a, b - 1)])


def rounding_edges():
    """Scalars for which α or β is as near to a half as it can be."""
    shares = (int(CURVE.params["endomorphism"][name], 16) for name in "uv")
    return [(N // 2 + step) * pow(share, -1, N) % N for share in shares for step in (-1, 0, 1, 2)]


SCALARS = [0, 1, 2, 3, N - 1, N, 2**256 - 1, 2**300 + 5, *rounding_edges()]


@pytest.mark.parametrize("m", SCALARS)
def test_theorem_3(m):
    a, b = decompose_chs(CURVE, m)
    assert (a + b * LAMBDA - m) % N == 0
    assert a.bit_length() == b.bit_length() == 128


@pytest.mark.parametrize("chain", CHAINS)
def test_the_engine_decomposes_as_python_does(chain):
    """Another decomposition of the same scalar would give another result on the twist."""
    x, engine = BOOK.parse(CURVE.params["twist"]["generator_x"]), Engine(CURVE)
    for m in SCALARS:
        got = engine.run("ladder_split", k=[m], p=[BOOK.record((x, ZERO))], algorithm=chain)
        assert got == expected(x, [decompose_chs(CURVE, m)])
