"""On every curve and back end, every algorithm agrees with PARI/GP, and so does the textbook."""

import random

import pytest

from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import EVEN, REJECTED, Curve
from curveproof.engine.curves.fields import parts
from tests.engine.agreement import check_all, routines
from tests.engine.pari import pari_records
from tests.support import needs
from tests.textbook import Textbook

pytestmark = needs("gp")


def curves(*models):
    chosen = [curve for curve in all_curves() if curve.model in models]
    return pytest.mark.parametrize("curve", chosen, ids=lambda curve: curve.name)


def scalars(curve):
    """The last addition of BCLN's window doubles for n - 2 d with d = n mod 64 - 32, or 32 - it."""
    n, rng = curve.order, random.Random(curve.name)
    doubling = 2 * abs(n % 64 - 32)
    edges = [0, 1, 2, doubling, n - doubling, n - 1, n, n + 1, 2 ** (n.bit_length() - 1) - 1]
    return [*(rng.randrange(n) for _ in range(4)), *edges]


@pytest.mark.slow
@curves("weierstrass", "edwards")
def test_group_routines(curve):
    n, h, ks = curve.order, curve.cofactor, scalars(curve)
    long = random.Random(n).getrandbits(700)
    forms = {
        "mul": "ellmul(E, P, {k})",
        "mul_base": "ellmul(E, G, {k})",
        "mul_double": "elladd(E, ellmul(E, G, {k}), ellmul(E, P, {k} + 1))",
        "mul_cleared": f"ellmul(E, P, {h} * {{k}})",
    }
    single = ["P", "Q", "elladd(E, P, Q)", "ellsub(E, P, Q)", "elladd(E, P, P)", "ellneg(E, P)"]
    many = [form.format(k=k) for form in forms.values() for k in (*ks, long)]
    records = pari_records(
        curve.params, "P = random(E); Q = random(E)", [f"back({e})" for e in single + many]
    )
    p, q, total, difference, twice, negative, *rest = records
    expected = {name: rest[i * (len(ks) + 1) :][: len(ks) + 1] for i, name in enumerate(forms)}

    book = Textbook(curve.params)
    point = tuple(book.from_bytes(part) for part in (curve.x_bytes(p), curve.y_bytes(p)))
    assert book.record(book.mul(ks[0], point)) == expected["mul"][0]

    for backend in available_backends():
        engine = Engine(curve, backend)
        pairs = [{"p": p, "q": other} for other in (q, p, negative, curve.neutral)]
        check_all(
            engine, "add", pairs, [total, twice, curve.neutral, p], [True, False, False, False]
        )
        check_all(engine, "sub", pairs[:1], [difference], [True])
        check_all(engine, "double", [{"p": p}], [twice], [True])
        for routine in forms.keys() & routines(engine):
            [operands] = {a.operands for a in engine.algorithms if a.routine == routine}
            cases = [
                {name: {"k": k, "l": k + 1, "p": p}[name] for name in operands} for k in (*ks, long)
            ]
            # The portable back end is slow, and the scalars' edges do not depend on it.
            for part in (
                (slice(2),)
                if backend == "portable" != available_backends()[-1]
                else (slice(-1), slice(-1, None))
            ):
                keys = [0 < case["k"] < n for case in cases[part]]
                check_all(engine, routine, cases[part], expected[routine][part], keys)


@pytest.mark.slow
@pytest.mark.parametrize("curve", [c for c in all_curves() if c.is_later_addition], ids=str)
def test_pari_confirms_the_order_and_the_cofactor(curve):
    """Where n is above 4√q, Hasse's bound holds one multiple of it, which saves counting."""
    n, p, points = curve.order, curve.field.p, curve.order * curve.cofactor
    q = p**curve.field.degree
    count = f"({q + 1 - points})^2 <= 4 * {q}" if n * n > 16 * q else f"ellcard(E) == {points}"
    claims = f"ispseudoprime({p}) && ispseudoprime({n}) && {count}"
    setup = f'if(!({claims}), error("a false claim"))'
    assert pari_records(curve.params, setup, [f"back(ellmul(E, G, {n}))"]) == [curve.neutral]


@curves("weierstrass", "edwards")
def test_decompression_and_validation(curve):
    engine, (x, y) = Engine(curve), curve.coordinates(curve.generator)
    free, kept = (x, (0, y)) if curve.model == "edwards" else (y, (x, 0))
    compressed = curve.point(*kept, EVEN + parts(free)[0] % 2)
    check_all(engine, "decode", [{"p": compressed}], [curve.generator], [True])
    off = {"k": 1, "l": 1, "p": curve.point(x, (y + 1) % curve.field.p), "q": curve.generator}
    for algorithm in engine.algorithms:
        if "p" in algorithm.operands and algorithm.routine not in ("ladder", "mul_ristretto"):
            operands = {name: [off[name]] for name in algorithm.operands}
            [result] = engine.run(algorithm.routine, algorithm=algorithm.name, **operands)
            assert result[0] == REJECTED, algorithm


@curves("weierstrass", "montgomery")
def test_ladders_on_curve_and_twist(curve):
    n, h, ks = curve.order, curve.cofactor, scalars(curve)[3:]
    alpha = next(a for a in (1, 2, 3) if (a * n + 1).bit_length() == (a * n + n - 1).bit_length())
    assert alpha == 3 or curve.family != "bcln-montgomery"
    setup = "until(!issquare(((T + a2) * T + a4) * T + a6), T = random(if(degree == 1, one, w)))"
    setup += "; X = random(E)[1] / B"
    multiples = [1, *ks, h * (alpha * n + ks[0])]
    records = pari_records(
        curve.params, setup, [f"xmul({x}, {k})" for x in "XT" for k in multiples]
    )
    book = Textbook(curve.params)
    for p, *expected, cleared in (records[: len(multiples)], records[len(multiples) :]):
        if curve.model == "montgomery":
            x = book.x_of_multiple(ks[0], book.from_bytes(curve.x_bytes(p)))
            assert book.to_bytes(x) == curve.x_bytes(expected[0])
        for backend in available_backends():
            engine, cases = Engine(curve, backend), [{"k": k, "p": p} for k in ks]
            count = 1 if backend == "portable" else len(ks)
            check_all(engine, "ladder", cases[:count], expected[:count], [True] * count)
            if "ladder_cleared" in routines(engine):
                check_all(engine, "ladder_cleared", cases[:1], [cleared], [True])


@curves("montgomery")
def test_table_7_there_and_back(curve):
    engine, (u, _) = Engine(curve), curve.coordinates(curve.generator)
    book = Textbook(curve.params)
    y = (book.generator[0] - 1) / (book.generator[0] + 1)
    assert engine.run("to_edwards_y", p=[curve.point(u)]) == [book.record((book.number(0), y))]
    if "birational_edwards" in curve.params:
        [image] = engine.run("to_edwards", p=[curve.point(u)])
        generator = dict(zip("xy", map(hex, curve.coordinates(image)), strict=True))
        edwards = Curve(
            {
                **curve.params,
                **curve.params["birational_edwards"],
                "model": "edwards",
                "generator": generator,
            }
        )
        assert Textbook(edwards.params).contains(Textbook(edwards.params).generator)
        assert Engine(edwards).run("to_montgomery", p=[image]) == [curve.point(u)]
