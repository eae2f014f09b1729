"""Every fused step against its formula on Python's integers, where carries go wrong."""

import random
import re
import sys

import pytest

from curveproof.engine import _native
from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import find_curve
from curveproof.engine.codegen.assembler import Tuning
from curveproof.engine.codegen.fused import FUSED_CURVES
from curveproof.engine.curves.fields import Gaussian, parts
from tests.engine.test_kernels import edge_values, held_form
from tests.support import ROOT

pytestmark = pytest.mark.skipif("adx" not in available_backends(), reason="needs mulx and adx")

STEPS = re.findall(r"^    X\((\w+)\)", (ROOT / "engine/native/fused.h").read_text(), re.MULTILINE)


def sqr(x):
    return x * x


class Formulas:
    """Each takes the three arguments and the two masks, and gives the first argument's start."""

    def __init__(self, curve):
        self.a, self.b, self.half = curve.a, curve.b, (curve.field.p + 1) // 2
        self.twisted = parts(curve.a % curve.field.p) == (curve.field.p - 1, 0)


class Weierstrass(Formulas):
    def longa_double(self, p, *_):
        x, y, z = p[:3]
        m, s = (3 * x * x + self.a * sqr(z * z)) * self.half, x * y * y
        return m * m - 2 * s, m * (3 * s - m * m) - sqr(y * y), y * z

    def jacobian_double(self, p, *_):
        x, y, z = p[:3]
        m, s = 3 * x * x + self.a * sqr(z * z), x * y * y
        return m * m - 2 * s, 2 * m * (3 * s - m * m) - sqr(y * y), y * z

    def _chord(self, x, y, z, other_x, other_y):
        """The sum, then the first point over the sum's z."""
        dx, dy = other_x - x, other_y - y
        x, y = x * dx * dx, y * dx * dx * dx
        sum_x = dy * dy - dx * dx * dx - 2 * x
        return sum_x, dy * (x - sum_x) - y, z * dx, x, y

    def chudnovsky_add(self, p, q, *_):
        x, y, z = p[:3]
        return self._chord(x, y, z, q[0] * z * z, q[1] * z * z * z)[:3]

    def chudnovsky_double_add(self, p, q, *_):
        x, y, z = p[:3]
        first = self._chord(x * q[3], y * q[4], z * q[2], q[0] * z * z, q[1] * z * z * z)
        return self._chord(*first[3:], first[2], *first[:2])[:3]

    def chudnovsky_double_add_affine(self, p, q, *_):
        return self.chudnovsky_double_add(p, [*q[:2], 1, 1, 1])

    def rcb_add(self, p, q, *_):
        """The law for any a, of which those for a = -3 and a = 0 are special cases."""
        a, b3 = self.a, 3 * self.b
        xx, yy, zz = (p[i] * q[i] for i in range(3))
        xy, xz, yz = (p[i] * q[j] + p[j] * q[i] for i, j in ((0, 1), (0, 2), (1, 2)))
        minus, plus = yy - a * xz - b3 * zz, yy + a * xz + b3 * zz
        u, v = 3 * xx + a * zz, a * xx + b3 * xz - a * a * zz
        return xy * minus - yz * v, minus * plus + u * v, yz * plus + xy * u


class Edwards(Formulas):
    def _products(self, p, q, sign):
        if self.twisted:
            s, t = (p[1] + p[0]) * q[sign < 0], (p[1] - p[0]) * q[sign > 0]
            return s - t, s + t
        return p[0] * q[1] + sign * p[1] * q[0], p[1] * q[1] - sign * self.a * p[0] * q[0]

    def extended_double(self, p, *_):
        x, y, z = p[:3]
        u, v, g = 2 * x * y, y * y - self.a * x * x, y * y + self.a * x * x
        return u * (2 * z * z - g), v * g, (2 * z * z - g) * g, u, v

    def edwards_double_projective(self, p, *_):
        return [-1 * coordinate for coordinate in self.extended_double(p)[:3]]

    def edwards_double_extended(self, p, *_):
        u, v = self.extended_double(p)[3:]
        return [*self.edwards_double_projective(p), -1 * u * v]

    def extended_add(self, p, q, *_):
        f, g = self._products(p, q, -1)
        u, v = (p[3] * p[4] * q[2] + sign * p[2] * q[3] for sign in (1, -1))
        return u * f, v * g, f * g, u, v

    def extended_add_affine(self, p, q, *_):
        return self.extended_add(p, [*q[:2], 1 + self.twisted, q[3]])

    def unified_add(self, p, q, *_):
        u, v = self._products(p, q, 1)
        f, g = (p[2] * (1 + self.twisted) + sign * self.b * p[3] * p[4] * q[3] for sign in (-1, 1))
        return u * f, v * g, f * g, u, v

    def edwards_add(self, p, q, *_):
        e, h = p[0] * q[1] + p[1] * q[0], p[1] * q[1] - self.a * p[0] * q[0]
        f, g = (p[2] * q[2] + sign * self.b * p[3] * q[3] for sign in (-1, 1))
        return e * f, g * h, f * g, e * h


class Montgomery(Formulas):
    def _double(self, p):
        x, z = p[:2]
        return [sqr(x * x - z * z), 4 * x * z * (x * x + self.a * x * z + z * z)]

    def x_add(self, p, q, x, *_):
        return [4 * sqr(p[0] * q[0] - p[1] * q[1]), 4 * x[0] * sqr(p[0] * q[1] - p[1] * q[0])]

    def montgomery_step(self, p, q, x, swapped, _):
        return [*self._double(q if swapped else p), *p[2:], *self.x_add(p, q, x)]

    def djb_step(self, t, diagonal, side, gains_first, doubles_last):
        chosen = t if gains_first else t[2:]
        doubled = self._double(t[4:] if doubles_last else chosen)
        return self.x_add(t, t[2:], diagonal) + doubled + self.x_add(t[4:], chosen, side)


MODELS = {"weierstrass": Weierstrass, "edwards": Edwards, "montgomery": Montgomery}


@pytest.mark.slow
@pytest.mark.parametrize("tuning", range(len(Tuning)), ids=list(Tuning))
@pytest.mark.parametrize("name", sorted(FUSED_CURVES))
def test_fused_steps_on_limb_edges(name, tuning):
    engine, rng = Engine(find_curve(name), "adx"), random.Random(name)
    p, degree = engine.curve.field.p, engine.curve.field.degree
    formulas = MODELS[engine.curve.model](engine.curve)
    limbs, one, loose = held_form(engine)
    size, unscale = 8 * limbs, pow(one, -1, p)

    def elements(raw):
        numbers = [number * unscale % p for number in raw]
        return numbers if degree == 1 else list(map(Gaussian, numbers[::2], numbers[1::2]))

    zeros = bytes(18 * degree * size)
    steps = [step for step in STEPS if _native.fused_step(engine.handle, step, zeros, 0, 0)]
    assert steps
    for step in steps:
        tight = step == "montgomery_step" and p.bit_length() == 255
        bound = 2**255 + (39 << 192) if tight else loose
        values = edge_values(p, limbs, bound)
        for _ in range(1200):
            pool = rng.sample(values, rng.choice((2, 4, 30)))
            raw, masks = rng.choices(pool, k=18 * degree), rng.choices((0, 2**64 - 1), k=2)
            packed = b"".join(number.to_bytes(size, sys.byteorder) for number in raw)
            out = _native.fused_step(engine.handle, step, packed, *masks, tuning)
            got = [
                int.from_bytes(out[i : i + size], sys.byteorder) for i in range(0, len(out), size)
            ]
            given = elements(raw)
            expected = getattr(formulas, step)(given[:6], given[6:12], given[12:], *masks)
            assert max(got) < bound
            assert elements(got) == [e % p for e in expected] + given[len(expected) :], step
