"""Faults planted in bare arithmetic and in sums of products are caught, and named."""

import json

import pytest

from curveproof.conformance.protocol.messages import batch_request, in_batches
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.stdio import Adapter
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.textbook import Textbook
from tests.vectors.small_curves import SMALL_CURVES
from tests.vectors.suite_cache import case
from tests.vectors.textbook_encodings import square_root

P25519, N25519 = 2**255 - 19, find_curve("Ed25519").order
P224, N256 = find_curve("P-224").field.p, find_curve("secp256k1").order
TOY = SMALL_CURVES[1]


def check(curve, op, function, **plan):
    adapter = Adapter("planted", "1", {curve: {op: function}}, rejections=(ValueError,))
    plan = plan or {"curves": [curve]}
    report = run_check(InProcessTransport(adapter.answer), Plan(ops=[op], **plan))
    assert not any("diagnosis failed" in warning for warning in report.warnings)
    return report


def on_numbers(function, modulus, is_faulty):
    def call(curve, **inputs):
        numbers = {name: int.from_bytes(data) for name, data in inputs.items()}
        if function is not wide_reduction and max(numbers.values()) >= modulus:
            raise ValueError("not reduced")
        return (function(is_faulty, **numbers) % modulus).to_bytes(-(-modulus.bit_length() // 8))

    return call


def second_fold(is_faulty, a, b=None):
    """Reduces in four words, and drops the carry of the second fold by 38."""
    value = a * (a if b is None else b)
    for _ in range(2):
        value = value % 2**256 + 38 * (value >> 256)
    return value % 2**256 if is_faulty else value


def word_carry(is_faulty, a, b):
    """Loses a carry that has to pass through a whole word."""
    total = carry = 0
    for shift in range(0, 320, 64):
        pair = (a >> shift) % 2**64 + (b >> shift) % 2**64
        total |= (pair + carry) % 2**64 << shift
        carry = pair >> 64 if is_faulty else (pair + carry) >> 64
    return total


def wide_reduction(is_faulty, a):
    """Folds three times, and drops the last carry."""
    for _ in range(3):
        a = a % 2**256 + (2**256 - N256) * (a >> 256)
    return a % 2**256 if is_faulty else a


def too_few_divsteps(is_faulty, a):
    """Bernstein and Yang's inversion, stopped where a random value has long finished."""
    delta, f, g, v, r = 1, N25519, a, 0, 1
    steps = 590 if is_faulty else 740
    for _ in range(steps):
        if delta > 0 and g & 1:
            delta, f, g, v, r = -delta, g, -f, r, -v
        delta, g, v, r = delta + 1, (g + (g & 1) * f) // 2, 2 * v, r + (g & 1) * v
    return f * v * pow(2, -steps, N25519)


def short_root_loop(is_faulty, a):
    """Gives up where the power of two in a's order is 2^40."""
    if pow(a, (P224 - 1) >> 57, P224) == P224 - 1 and is_faulty:
        return 1
    return higher_root(False, a, P224)


def higher_root(is_faulty, a, p=P25519):
    """With the fault, a non-square is not noticed."""
    root = square_root(a, p)
    if root is None and not is_faulty:
        raise ValueError("no root")
    return 1 if root is None else max(root, p - root)


@pytest.mark.parametrize(
    ("curve", "op", "function", "modulus", "cause"),
    [
        ("X25519", "field_square", second_fold, P25519, "carry"),
        ("X25519", "field_mul", second_fold, P25519, "carry"),
        ("X25519", "field_sqrt", higher_root, P25519, "square-root"),
        ("secp256k1", "scalar_add", word_carry, N256, "carry"),
        ("secp256k1", "scalar_reduce", wide_reduction, N256, "carry"),
        ("X25519", "scalar_invert", too_few_divsteps, N25519, "inversion"),
        ("P-224", "field_sqrt", short_root_loop, P224, "square-root"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
@pytest.mark.slow
def test_a_fault_that_random_inputs_miss(curve, op, function, modulus, cause):
    assert check(curve, op, on_numbers(function, modulus, False)).verdict == "pass"
    report = check(curve, op, on_numbers(function, modulus, True))
    assert not any("/random/" in failure.id for failure in report.failures)
    assert [each.id for each in report.causes] == [cause]


def toy_sum(fault):
    book = Textbook(TOY.params)

    def msm(curve, scalars, points):
        terms = []
        for index in range(len(scalars) // 4):
            record = points[9 * index :][:9]
            point = (book.from_bytes(record[1:5]), book.from_bytes(record[5:]))
            if record[0] and not book.contains(point):
                raise ValueError("off the curve")
            terms.append((int.from_bytes(scalars[4 * index :][:4]), point if record[0] else None))
        total = None
        for k, point in fault(terms):
            total = book.add(total, book.mul(k, point))
        return book.record(total) if total else b"\0"

    return msm


@pytest.mark.parametrize(
    ("fault", "causes"),
    [
        (lambda terms: terms[:-1] if len(terms) >= 32 and terms[-1][1] else terms, ["term-count"]),
        (
            lambda terms: terms[1:] if len(terms) > 1 and terms[0] == terms[1] else terms,
            ["doubling"],
        ),
    ],
    ids=["from 32 terms on", "equal terms in a bucket"],
)
@pytest.mark.slow
def test_a_fault_in_a_sum(fault, causes):
    report = check("weierstrass", "msm", toy_sum(fault), own_curve=TOY.params, experiments=200)
    assert report.counts.passed > 50
    assert [cause.id for cause in report.causes] == causes


def test_large_cases_go_in_shorter_batches():
    small = case("curve25519/scalar_reduce/random/draw-0")
    large = small.model_copy(update={"inputs": {"a": "00" * 2**19}})
    batches = list(in_batches([*[large] * 7, *[small] * 300]))
    assert [len(batch) for batch in batches] == [3, 3, 256, 45]
    requests = (batch_request(find_curve("P-521"), "msm", batch) for batch in batches)
    assert max(len(json.dumps(request)) for request in requests) <= 4 << 20
