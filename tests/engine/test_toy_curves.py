"""Every algorithm on every point, pair of points and scalar of small curves."""

from itertools import accumulate, product

import pytest

from curveproof.engine.arithmetic import Engine
from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import EVEN, ODD, REJECTED
from tests.engine.agreement import check_all, routines
from tests.engine.toys import Toy
from tests.support import thorough_unless
from tests.textbook import Cubic, Textbook

# BCLN's window and comb are offered from n = 128 up, so on Edwards curves only in SLOW.
QUICK = [
    Toy("weierstrass", 131, -3, 26),  # of prime order
    Toy("weierstrass", 43, -7, 6),  # with three points of order 2
    Toy("edwards", 11, (-1, -1), (2, 2)),  # GLS, h = 4
    Toy("edwards", 59, -1, 9),  # incomplete
    Toy("edwards", 59, 1, 6),  # complete
]
SAMPLE = [
    Toy("weierstrass", 139, 0, 2),  # h = 1
    Toy("weierstrass", 131, 2, 17),  # h = 1
    Toy("weierstrass", 11, (0, 5), (1, 10)),  # GLS, h = 1
    Toy("edwards", 491, -1, 25),  # h = 4 and incomplete, like BCLN's
]
SLOW = [
    *SAMPLE,
    Toy("weierstrass", 251, -3, 5),  # h = 2
    Toy("weierstrass", 379, 0, 4),  # h = 3
    Toy("edwards", 491, 1, 26),  # h = 4 and complete, with the isogeny
    Toy("edwards", 557, -1, 13),  # h = 4 and complete, like edwards25519
]
X_LINES = [
    Toy("montgomery", 107, -6, 1),
    Toy("montgomery", 61, 5, 2),
    Toy("montgomery", 11, (1, 2), (1, 0)),
]


def toys(quick, slow=()):
    marked = [(toy, ()) for toy in quick]
    marked += [(toy, [pytest.mark.slow, *thorough_unless(toy in SAMPLE)]) for toy in slow]
    return pytest.mark.parametrize("toy", [pytest.param(t, id=t.name, marks=m) for t, m in marked])


def is_small(toy, i):
    return toy.multiples(i, toy.curve.cofactor + 1)[-1] == 0


def test_the_toys_reach_every_algorithm_but_those_with_tests_of_their_own():
    """test_chs_toys.py, test_subgroup.py and test_ristretto.py have the others."""
    everything = {
        (a.routine, a.name) for toy in QUICK + SLOW + X_LINES for a in Engine(toy.curve).algorithms
    }
    real = {(a.routine, a.name) for curve in all_curves() for a in Engine(curve).algorithms}
    missed = {routine for routine, name in real - everything if name != "gls-subgroup"}
    assert missed == {"ladder2", "ladder_split", "mul_ristretto"}


@toys(QUICK, SLOW)
def test_every_pair_of_points(toy):
    engine, records = Engine(toy.curve), [toy.record(point) for point in toy.points]
    small = [is_small(toy, i) for i in range(len(records))]
    negative = [row.index(0) for row in toy.sums]
    pairs = list(product(toy.inputs, repeat=2))
    cases = [{"p": records[i], "q": records[j]} for i, j in pairs]
    sums, differences = (
        [toy.sums[i][sign[j]] for i, j in pairs] for sign in (range(len(records)), negative)
    )
    generic = [
        not (small[i] or small[j] or small[s] or small[d])
        for (i, j), s, d in zip(pairs, sums, differences, strict=True)
    ]
    check_all(engine, "add", cases, [records[i] for i in sums], generic)
    check_all(engine, "sub", cases, [records[i] for i in differences], generic)
    doubles = [records[toy.sums[i][i]] for i in toy.inputs]
    check_all(
        engine, "double", [{"p": records[i]} for i in toy.inputs], doubles, [True] * len(doubles)
    )


@pytest.mark.slow
@toys(QUICK, SLOW)
def test_every_scalar_on_every_point(toy):
    engine, records = Engine(toy.curve), [toy.record(point) for point in toy.points]
    n, h, size = toy.curve.order, toy.curve.cofactor, len(records)
    base = toy.multiples(records.index(toy.curve.generator), size + 2)
    scalars = range(size + 2)
    check_all(
        engine,
        "mul_base",
        [{"k": k} for k in scalars],
        [records[i] for i in base],
        [True] * len(base),
    )
    for i in toy.inputs:
        multiples, large = toy.multiples(i, size + 2), not is_small(toy, i)
        cases = [{"k": k, "p": records[i]} for k in scalars]
        keys = [large and 0 < k < n for k in scalars]
        check_all(engine, "mul", cases, [records[j] for j in multiples], keys)
        if "mul_cleared" in routines(engine):
            cleared = [records[multiples[h * k % size]] for k in range(n + 2)]
            check_all(engine, "mul_cleared", cases[: n + 2], cleared, keys[: n + 2])
        # Over all points, k runs through every difference from l.
        cases = [{"k": (k + i) % n, "l": k, "p": records[i]} for k in scalars]
        sums = [records[toy.sums[base[(k + i) % n]][multiples[k]]] for k in scalars]
        check_all(engine, "mul_double", cases, sums, keys)


@toys(QUICK, SLOW)
def test_every_encoding(toy):
    curve, book = toy.curve, toy.book
    engine, refusal = Engine(curve), curve.point(0, 0, REJECTED)
    found, free = {}, 0 if book.model == "edwards" else 1
    for point in filter(None, map(book.from_cubic, toy.points)):
        record, root = book.record(point), point[free]
        found[record] = record
        kept = (book.number(0), point[1]) if free == 0 else (point[0], book.number(0))
        for tag in (EVEN, ODD) if root == 0 else [EVEN + root.re % 2]:
            found[bytes([tag]) + book.record(kept)[1:]] = record
    given = [book.record(pair) for pair in product(toy.elements, repeat=2)]
    if book.degree == 1:
        halves = [(book.number(0), u) if free == 0 else (u, book.number(0)) for u in toy.elements]
        given += [bytes([tag]) + book.record(half)[1:] for half in halves for tag in (EVEN, ODD)]
    expected = [found.get(record, refusal) for record in given]
    check_all(engine, "decode", [{"p": p} for p in given], expected, [True] * len(given))


def x_multiples(toy, x, count):
    """The records of x([k] P), for P on the curve or on its twist."""
    book, cubic = toy.book, toy.book.cubic
    scale = cubic.right_side(x)
    point = (x, book.number(scale != 0))
    cubic = Cubic(scale if scale != 0 else cubic.scale, cubic.a2, cubic.a4, cubic.a6)
    points = accumulate([None, *[point] * (count - 1)], cubic.add)
    return [book.record(p and (p[0], book.number(0))) for p in points]


@pytest.mark.slow
@toys([*X_LINES, *(toy for toy in QUICK if toy.book.model == "weierstrass")])
def test_every_scalar_on_every_x(toy):
    engine, n, h = Engine(toy.curve), toy.curve.order, toy.curve.cofactor
    count = max(len(toy.points), toy.curve.twist_order) + 2
    alpha = next(a for a in (1, 2, 3) if (a * n + 1).bit_length() == (a * n + n - 1).bit_length())
    clears = "ladder_cleared" in routines(engine)
    for x in toy.elements:
        multiples = x_multiples(toy, x, max(count, 5 * n * h * clears))
        cases = [{"k": k, "p": multiples[1]} for k in range(count)]
        check_all(engine, "ladder", cases, multiples[:count], [True] * count)
        if clears:
            cleared = [multiples[h * (alpha * n + k)] for k in range(n + 1)]
            check_all(
                engine, "ladder_cleared", cases[: n + 1], cleared, [0 < k < n for k in range(n + 1)]
            )


@toys([toy for toy in QUICK + SLOW if toy.book.model == "edwards"])
def test_every_edwards_point_to_montgomery(toy):
    points, zero = [toy.points[i] for i in toy.inputs], toy.book.number(0)
    expected = [toy.book.record(point and (point[0], zero)) for point in points]
    records = [toy.record(point) for point in points]
    compressed = [
        bytes([ODD]) + toy.curve.point(0, toy.curve.coordinates(r)[1])[1:] for r in records
    ]
    assert Engine(toy.curve).run("to_montgomery", p=records + compressed) == 2 * expected


@pytest.mark.parametrize("coefficient", [-6, -11, -18])
def test_every_u_to_edwards(coefficient):
    toy = Toy("montgomery", 107, coefficient, 1)
    book, engine = toy.book, Engine(toy.curve)
    scale = book.number(pow(-coefficient - 2, 27, 107))  # the square root that is a square
    edwards = Textbook(
        {
            **toy.curve.params,
            "model": "edwards",
            "a": "-1",
            "d": hex((book.number(2 - coefficient) / (2 + coefficient)).re),
        }
    )
    for u in toy.elements:
        y = None if u == -1 else (u - 1) / (u + 1)
        given = [book.record((u, u))]
        assert engine.run("to_edwards_y", p=given) == [book.record(y and (book.number(0), y))]
        roots = [point[1] for point in toy.points[1:] if point[0] == u and book.is_square(point[1])]
        if not roots:
            assert engine.run("to_edwards", p=given)[0][0] == REJECTED
            continue
        finite = y and (u == 0 or roots[0] != 0)
        image = (u if u == 0 else u * scale / roots[0], y) if finite else None
        assert image is None or edwards.contains(image)
        assert engine.run("to_edwards", p=given) == [book.record(image)]
