"""The engine's bare arithmetic, modulo every prime and every order of the catalogue."""

import random

import pytest

from curveproof.engine.arithmetic import available_backends
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import AFFINE, REJECTED
from curveproof.engine.curves.fields import Field
from curveproof.engine.field_arithmetic import FieldEngine
from tests.engine.test_kernels import edge_values

PRIMES = sorted({prime for curve in all_curves() for prime in (curve.field.p, curve.order)})


@pytest.mark.parametrize("backend", available_backends()[:2])
def test_every_routine_on_every_prime(backend):
    for p in PRIMES:
        engine, rng = FieldEngine(Field(p, 1), backend), random.Random(p)
        assert engine.backend == backend
        size = engine.field.size
        # The kernels see a value times R, so half of these are edges only once they are loaded.
        limbs = -(-size // 8)
        edges, unscale = edge_values(p, limbs, 256**size), pow(2, -64 * limbs, p)
        edges += [value * unscale % p for value in edges]
        a, b = (rng.choices(edges, k=100) for _ in "ab")
        pairs = list(zip(a, b, strict=True))
        for routine, expected in {
            "add": [x + y for x, y in pairs],
            "sub": [x - y for x, y in pairs],
            "mul": [x * y for x, y in pairs],
            "reduce": [x << 8 * size | y for x, y in pairs],
            "square": [x * x for x in a],
            "invert": [x % p and pow(x, -1, p) for x in a[:5]],
        }.items():
            operands = ([x.to_bytes(size) for x in values[: len(expected)]] for values in (a, b))
            records = [bytes([AFFINE]) + (value % p).to_bytes(size) for value in expected]
            assert engine.run(routine, *operands) == records, (p, routine)


def test_a_root_is_found_or_refused():
    engine = FieldEngine(Field(13, 1))
    records = engine.run("sqrt", [bytes([value]) for value in range(13)])
    squares = [root * root % 13 if tag != REJECTED else None for tag, root in records]
    assert squares == [0, 1, None, 3, 4, None, None, None, None, 9, 10, None, 12]


def test_misuse_is_refused():
    engine = FieldEngine(find_curve("chs-1271").field)
    for routine, operands, words in (
        ("add", ([bytes(32)],), "lacks"),
        ("add", ([bytes(32)], [bytes(31)]), "one value for each case"),
        ("reduce", ([bytes(32)], [bytes(32)]), "no such routine"),
    ):
        with pytest.raises(ValueError, match=words):
            engine.run(routine, *operands)
    with pytest.raises(ValueError, match="prime"):
        FieldEngine(Field(16, 1))
