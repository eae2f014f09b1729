"""Faults planted in the textbook model's RFC 9380 are caught, and named.

The faults and their expected causes are model-labelled.
"""

import hashlib

import pytest

from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.stdio import Adapter
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.support import thorough_unless
from tests.vectors.textbook_encodings import NoResultError
from tests.vectors.textbook_judge import Judge


class Sound(Judge):
    def signed_root(self, square, sign):
        """Quicker than the model's, for P-256 alone."""
        root = pow(square.re, (self.p + 1) // 4, self.p)
        return self.number(root if root % 2 == sign else -root)


class OnlyZeroIsExceptional(Sound):
    def simplified_swu(self, u, z, a, b):
        if u * u * z == -1:
            return -b / a, self.signed_root(self.cubic.right_side(-b / a), u.re % 2)
        return super().simplified_swu(u, z, a, b)


class SignOfUnreducedInput(Sound):
    def op_map_to_curve(self, u):
        number = int.from_bytes(u)
        is_unreduced = len(u) == 32 and number >= self.p
        return super().op_map_to_curve((-number % self.p).to_bytes(32) if is_unreduced else u)


class LongTagCut(Sound):
    def hash_to_field(self, msg, dst, count):
        return super().hash_to_field(msg, dst[:255], count)


class TagOf255Hashed(Sound):
    def hash_to_field(self, msg, dst, count):
        if len(dst) == 255:
            dst = hashlib.sha256(b"H2C-OVERSIZE-DST-" + dst).digest()
        return super().hash_to_field(msg, dst, count)


class ShortElementPaddedOnTheRight(Sound):
    def hash_to_field(self, msg, dst, count):
        elements = super().hash_to_field(msg, dst, count)
        return [u * 256 if u.re < 2**248 else u for u in elements]


def causes(library, op):
    function = getattr(library(find_curve("P-256").params), f"op_{op}")
    functions = {"P-256": {op: lambda _, **inputs: function(**inputs)}}
    adapter = Adapter("planted", "1", functions, (NoResultError,))
    report = run_check(InProcessTransport(adapter.answer), Plan())
    assert report.counts.passed > 24
    return [cause.id for cause in report.causes]


FAULTS = [
    (OnlyZeroIsExceptional, "map_to_curve", ["map-exception"]),
    (TagOf255Hashed, "encode_to_curve", ["when-dst-length"]),
    (Sound, "map_to_curve", []),
    (Sound, "hash_to_curve", []),
    (SignOfUnreducedInput, "map_to_curve", ["unreduced-operand"]),
    (LongTagCut, "hash_to_curve", ["domain-separation"]),
    # One case has a short element by chance, and nothing says so.
    (ShortElementPaddedOnTheRight, "hash_to_curve", ["unknown", "leading-zero"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "op", "expected"),
    [pytest.param(*row, marks=thorough_unless(row == FAULTS[0])) for row in FAULTS],
)
def test_a_fault_is_caught_and_named(library, op, expected):
    assert causes(library, op) == expected
