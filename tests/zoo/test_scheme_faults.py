"""Faults planted in key recovery, BIP-340 and RFC 8032's variants are caught, and named.

The faults and their expected causes are model-labelled.
"""

from functools import partial

import pytest
from ecdsa import SECP256k1
from ecdsa.ellipticcurve import INFINITY, PointJacobi

from curveproof.conformance.adapters import pycryptodome
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.stdio import Adapter
from curveproof.conformance.transports.inprocess import InProcessTransport
from tests.support import thorough_unless
from tests.vectors.textbook_schemes import tagged_hash
from tests.zoo.switches import RefusedError, require

G, N, P = SECP256k1.generator, int(SECP256k1.order), int(SECP256k1.curve.p())


def lift(fault, x, parity):
    y = pow(x**3 + 7, (P + 1) // 4, P)
    require((y * y - x**3 - 7) % P == 0 or fault == "root-unchecked")
    return PointJacobi(SECP256k1.curve, x % P, y if y % 2 == parity else P - y, 1)


def affine(point):
    """As in code whose inverse of zero is zero, infinity becomes (0, 0)."""
    return (0, 0) if point == INFINITY else (int(point.x()), int(point.y()))


def recover(fault, _, digest, sig, recid):
    require(len(sig) == 64 and recid[0] < 4)
    r, s = divmod(int.from_bytes(sig), 2**256)
    require(0 < r < N and 0 < s < N)
    x = r + N if recid[0] & 2 and fault != "wrap-ignored" else r
    require(x < P or fault == "x-reduced")
    w = pow(r, -1, N)
    key = G * (-int.from_bytes(digest[:32]) * w % N) + lift(fault, x, recid[0] & 1) * (s * w % N)
    require(key != INFINITY or fault == "infinity-unchecked")
    return b"\4" + b"".join(coordinate.to_bytes(32) for coordinate in affine(key))


def schnorr_verify(fault, _, public, msg, sig):
    require(len(public) == 32 and len(sig) == 64)
    x, (r, s) = int.from_bytes(public), divmod(int.from_bytes(sig), 2**256)
    require(x < P and r < P and s < N)
    hashed = msg[:32] if fault == "message-cut" else msg
    e = int.from_bytes(tagged_hash(b"BIP0340/challenge", sig[:32] + public + hashed))
    result = G * s + lift(fault, x, 0) * (-e % N)
    require(result != INFINITY or fault == "infinity-unchecked")
    found_x, found_y = affine(result)
    return found_x == r and (found_y % 2 == 0 or fault == "parity-unchecked")


def sign_ctx(fault, curve, private, msg, context):
    if fault == "context-as-c-string":
        context = context.partition(b"\0")[0]
    if fault == "context-cut":
        context = context[:255]
    return pycryptodome.eddsa_sign_ctx(curve, private, msg, context)


def verify_ctx(fault, curve, public, msg, context, sig):
    try:
        return pycryptodome.eddsa_verify_ctx(curve, public, msg, context, sig)
    except ValueError:
        require(fault == "plain-as-fallback")
        return pycryptodome.eddsa_verify_ctx(curve, public, msg, b"", sig)


FUNCTIONS = {
    "ecdsa_recover": ("secp256k1", recover, ["recover*", "random"]),
    "schnorr_verify": ("secp256k1", schnorr_verify, ["*"]),
    "eddsa_sign_ctx": ("edwards25519", sign_ctx, ["*"]),
    "eddsa_verify_ctx": ("edwards25519", verify_ctx, ["other-scheme", "context", "random"]),
}


def causes(op, fault):
    curve, function, families = FUNCTIONS[op]
    functions = {curve: {op: partial(function, fault)}}
    adapter = Adapter("planted", "1", functions, (RefusedError, ValueError))
    plan = Plan(cases=[f"{curve}/{op}/{family}/*" for family in families])
    report = run_check(InProcessTransport(adapter.answer), plan)
    assert report.counts.passed > 24
    return [cause.id for cause in report.causes]


@pytest.mark.thorough
@pytest.mark.parametrize("op", FUNCTIONS)
def test_without_a_fault_it_passes(op):
    assert causes(op, None) == []


FAULTS = [
    ("ecdsa_recover", "root-unchecked", "twist-accepted"),
    ("ecdsa_recover", "x-reduced", "signature-range"),
    ("ecdsa_recover", "wrap-ignored", "rx-not-reduced"),
    ("ecdsa_recover", "infinity-unchecked", "infinity-key"),
    ("schnorr_verify", "root-unchecked", "no-curve-check"),
    ("schnorr_verify", "parity-unchecked", "false-signature"),
    ("schnorr_verify", "infinity-unchecked", "infinity"),
    ("schnorr_verify", "message-cut", "message-length"),
    ("eddsa_sign_ctx", "context-as-c-string", "domain-separation"),
    ("eddsa_sign_ctx", "context-cut", "domain-separation"),
    ("eddsa_verify_ctx", "plain-as-fallback", "domain-separation"),
]
SAMPLE = ("parity-unchecked", "context-cut")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "fault", "cause"),
    [pytest.param(*row, marks=thorough_unless(row[1] in SAMPLE)) for row in FAULTS],
)
def test_a_fault_is_caught_and_named(op, fault, cause):
    assert cause in causes(op, fault)
