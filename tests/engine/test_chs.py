"""CHS's chains against the explicit ψ and ψ′ of the paper's §3, on whole points."""

import random

import pytest

from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves.endomorphisms import decompose_chs
from tests.engine.chs_maps import ExplicitMaps
from tests.textbook import Textbook

CURVE = find_curve("chs-1271")
BOOK = Textbook(CURVE.params)
P, N, A = BOOK.p, BOOK.n, BOOK.cubic.a2
ZERO, ONE = BOOK.number(0), BOOK.number(1)
MAPS = ExplicitMaps(BOOK)
LAMBDA = int(CURVE.params["endomorphism"]["lambda"], 16)
CHAINS = [a.name for a in Engine(CURVE).algorithms if a.routine == "ladder2"]


def expected(x, pairs):
    cubic, point, image = MAPS.lift(x)
    results = [cubic.add(cubic.mul(k, point), cubic.mul(l, image)) for k, l in pairs]
    return [MAPS.x_record(result) for result in results]


def check(x, pairs):
    k, l = zip(*pairs, strict=True)
    points, wanted = [BOOK.record((x, ZERO))] * len(k), expected(x, pairs)
    for backend in available_backends():
        for chain in CHAINS:
            got = Engine(CURVE, backend).run("ladder2", k=k, l=l, p=points, algorithm=chain)
            assert got == wanted, (backend, chain)


SMALL_PAIRS = [(k, l) for k in range(9) for l in range(9)]
ROOT = (MAPS.square_root(A * A - 4) - A) / 2


@pytest.mark.parametrize("x", [ZERO, ONE, -ONE, ROOT, ONE / ROOT], ids=str)
def test_every_x_of_small_order(x):
    check(x, [*SMALL_PAIRS, *((2**127 + k, 2**128 - 1 - l) for k, l in SMALL_PAIRS)])


@pytest.mark.slow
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
