"""The steps that use IFMA against their formulas on Python's integers, at the edges of bounds."""

import random
import struct

import pytest

from curveproof.engine import _native
from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import find_curve
from curveproof.engine.codegen.fused import FUSED_CURVES
from tests.engine.test_fused import MODELS, STEPS, Montgomery

pytestmark = [
    pytest.mark.needs_processor,
    pytest.mark.skipif("ifma" not in available_backends(), reason="needs AVX-512 IFMA"),
]

WORDS = 528  # in each of a step's three arguments
FULL = 2**52 - 1


def run(engine, step, words, mask):
    out = _native.vector_step(engine.handle, step, struct.pack(f"{3 * WORDS}Q", *words), mask)
    return out and struct.unpack(f"{3 * WORDS}Q", out)


def joined(limbs, radix):
    return sum(limb << radix * i for i, limb in enumerate(limbs))


def edge_values(p, limbs, rng):
    bound = 2 ** (52 * limbs - 1)
    centres = (0, p, 2 * p, 2 ** p.bit_length(), bound // 2, bound // p * p)
    values = [(centre + step) % bound for centre in centres for step in (-1, 0, 1)]
    values += [joined(rng.choices((0, 1, FULL, FULL), k=limbs), 52) % bound for _ in range(20)]
    return values + [rng.randrange(bound) for _ in range(4)]


@pytest.mark.parametrize(
    "name", sorted(name for name in FUSED_CURVES if find_curve(name).field.degree == 1)
)
def test_eight_lane_steps_on_limb_edges(name):
    curve, rng = find_curve(name), random.Random(name)
    engine, p, formulas = Engine(curve, "ifma"), curve.field.p, MODELS[curve.model](curve)
    limbs = -(-(8 * curve.field.size + 4) // 52)
    stride = 8 * next(size for size in (5, 8, 11) if size >= limbs)
    one = struct.pack(f"{8 * limbs}Q", *[1] * 8, *[0] * 8 * (limbs - 1))
    unscale = joined(
        struct.unpack(f"{8 * limbs}Q", _native.kernel(engine.handle, "mul", one, one))[::8], 52
    )
    # Where each limb of each of the 18 elements is, in lane 0.
    starts = [WORDS * argument + stride * element for argument in range(3) for element in range(6)]
    places = [range(start, start + 8 * limbs, 8) for start in starts]

    def lane_of(words, lane):
        return [joined([words[at + lane] for at in element], 52) for element in places]

    values = edge_values(p, limbs, rng)
    steps = [step for step in STEPS if run(engine, step, [0] * 3 * WORDS, 0)]
    assert steps
    for step in steps * 25:
        words, mask = [0] * 3 * WORDS, rng.getrandbits(8)
        for lane in range(8):
            pool = rng.choice(([0, 2 ** (52 * limbs - 1) - 1], rng.sample(values, 3), values))
            for element, value in zip(places, rng.choices(pool, k=18), strict=True):
                for i, at in enumerate(element):
                    words[at + lane] = value >> 52 * i & FULL
        out = run(engine, step, words, mask)
        assert max(out) <= FULL
        for lane in range(8):
            assert max(lane_of(out, lane)) < 2 ** (52 * limbs - 1)
            given, got = ([v * unscale % p for v in lane_of(w, lane)] for w in (words, out))
            arguments = given[:6], given[6:12], given[12:], mask >> lane & 1, 0
            expected = list(getattr(formulas, step)(*arguments))
            if step == "longa_double":  # the same Jacobian point, with z doubled
                expected = [4 * expected[0], 8 * expected[1], 2 * expected[2]]
            assert got == [e % p for e in expected] + given[len(expected) :], step


@pytest.mark.parametrize(("name", "limbs", "radix"), [("X25519", 5, 51), ("X448", 10, 45)])
def test_the_packed_ladder_step_on_limb_edges(name, limbs, radix):
    curve, rng = find_curve(name), random.Random(0)
    engine, p, formulas = Engine(curve, "ifma"), curve.field.p, Montgomery(curve)
    unit, words_in_state = 2**radix, 4 * limbs
    edges = [0, 1, p % unit, unit - 4, unit - 1, unit, FULL, 2**60 - unit, 2**60 - 1]
    for _ in range(2000):
        pool = rng.choice(([0, 2**60 - 1], edges, [rng.getrandbits(60) for _ in range(20)]))
        words, swapped = [0] * 3 * WORDS, rng.getrandbits(1)
        words[:words_in_state] = rng.choices(pool, k=words_in_state)
        difference = [value % unit for value in rng.choices(pool, k=limbs)]
        words[2 * WORDS : 2 * WORDS + limbs] = difference
        out = run(engine, "packed", words, swapped * (2**64 - 1))
        assert max(out) < 2**60
        given, got = (
            [joined(w[lane:words_in_state:4], radix) % p for lane in range(4)] for w in (words, out)
        )
        x = [joined(difference, radix)]
        assert got == [e % p for e in formulas.montgomery_step(given[:2], given[2:], x, swapped, 0)]


@pytest.mark.parametrize("name", ["X25519", "X448"])
def test_a_single_ladder_gives_the_bytes_of_the_back_end_without_lanes(name):
    curve, rng = find_curve(name), random.Random(0)
    packed, plain, p = Engine(curve, "ifma"), Engine(curve, "adx"), curve.field.p
    xs = [0, 1, 2, 9, 2**45, 2**51 - 1, 2**204, 2**225, p - 1, p, p + 1, 256**curve.field.size - 1]
    xs += [rng.randrange(p) for _ in range(20)]
    for x in xs:
        for k in (0, 1, 2, 3, curve.order, 8 * curve.order - 1, 2**700 - 1, rng.randrange(p)):
            case = {"k": [k], "p": [curve.point(x)]}
            assert packed.run("ladder", **case) == plain.run("ladder", **case)
