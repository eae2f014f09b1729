"""Pairs each libsodium function with the engine's computation of the same result."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from curveproof.conformance.adapters.support.sodium import Sodium
from curveproof.conformance.comparison.libsodium.paths import (
    EDWARDS,
    MONTGOMERY,
    edwards_paths,
    x25519_paths,
)
from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.values import SCALAR
from curveproof.vectors.judging.judgement import Judge, Judgement, Output, Steps
from curveproof.vectors.judging.operands import read_raw_point
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.judging.routing import Route
from curveproof.vectors.operations import Operation, find_operation
from curveproof.vectors.operations.eddsa import expand
from curveproof.vectors.operations.xdh import clamp

BASE_U = (9).to_bytes(32, "little")

# What libsodium refuses on purpose, by the flag that marks it.
ZERO = {"zero-secret": "all-zero secret"}
NEUTRAL = {"infinity-result": "neutral result", "zero-scalar": "neutral result"}
POINTS = {
    "non-canonical": "non-canonical encoding",
    "infinity-input": "small order",
    "small-order": "small order",
    "mixed-order": "outside the prime-order subgroup",
}
SIGNERS = {
    "non-canonical-signer": "non-canonical encoding",
    "small-order-signer": "small order",
    "small-order-r": "small order",
    "cofactored-only": "only the cofactored equation holds",
}


class Pairing(NamedTuple):
    function: str
    curve: Curve
    op: str  # whose vectors it takes
    theirs: Callable[..., bytes | bool]
    paths: Mapping[str, Route]
    deliberate: Mapping[str, str]  # by flag, why libsodium refuses such a case
    ours: Judge
    inputs: list[str]


def _judge(curve: Curve, op: str) -> Judge:
    return find_operation(curve, op).judge


def x25519_base(judgement: Judgement, private: bytes) -> Steps[Output]:
    return _judge(MONTGOMERY, "xdh")(judgement, private, BASE_U)


def _clamped(judgement: Judgement, k: bytes) -> bytes:
    judgement.note("zero-scalar", not any(k))
    return clamp(MONTGOMERY, int.from_bytes(k)).to_bytes(32)


def clamped_mul(judgement: Judgement, k: bytes, p: bytes) -> Steps[Output]:
    return _judge(EDWARDS, "mul")(judgement, _clamped(judgement, k), p)


def clamped_mul_base(judgement: Judgement, k: bytes) -> Steps[Output]:
    return _judge(EDWARDS, "mul_base")(judgement, _clamped(judgement, k))


def _u(point: Point) -> bytes:
    """The X25519 public key that an Edwards point maps to."""
    [mapped] = engine_for(EDWARDS).run("to_montgomery", p=[point])
    return EDWARDS.x_bytes(mapped)[::-1]


def convert_public(judgement: Judgement, p: bytes) -> Steps[Output]:
    point = yield from read_raw_point(judgement, p)
    return _u(point)


def convert_secret(judgement: Judgement, private: bytes) -> Steps[Output]:
    """The X25519 secret key, then its public key."""
    secret = expand(EDWARDS, private)[0]
    public = yield mul_base(secret % EDWARDS.order)
    return secret.to_bytes(32, "little") + _u(public)


def pairings(sodium: Sodium) -> list[Pairing]:
    found = []

    def pair(
        function: str,
        op: str,
        paths: Mapping[str, Route],
        deliberate: Mapping[str, str],
        ours: Judge | None = None,
        theirs: Callable[..., bytes | bool] | None = None,
    ) -> None:
        """By default, ours is the operation's judge, and theirs is a plain call of `function`."""
        curve = MONTGOMERY if op == "xdh" else EDWARDS
        names = ["private"] if ours is x25519_base else list(find_operation(curve, op).inputs)
        theirs = theirs or partial(little_endian, function, find_operation(curve, op))
        ours = ours or _judge(curve, op)
        found.append(Pairing(function, curve, op, theirs, paths, deliberate, ours, names))

    def little_endian(function: str, operation: Operation, **inputs: bytes) -> bytes | bool:
        """Our scalars are big-endian, and libsodium's are not."""
        values = [
            value[::-1] if operation.inputs[name] is SCALAR else value
            for name, value in inputs.items()
        ]
        return sodium.call(function, *values)

    def public_key(private: bytes) -> bytes:
        return sodium.key_pair(private)[0]

    def secret_key(private: bytes) -> bytes | bool:
        # Of the 64-byte secret key it reads only the seed.
        key = sodium.call("crypto_sign_ed25519_sk_to_curve25519", private)
        if not isinstance(key, bytes):
            return False
        public = sodium.call("crypto_scalarmult_base", key)
        return key + public if isinstance(public, bytes) else False

    variable, fixed = edwards_paths("mul"), edwards_paths("mul_base")
    pair("crypto_scalarmult", "xdh", x25519_paths(fixed_base=False), ZERO)
    pair("crypto_scalarmult_base", "xdh", x25519_paths(fixed_base=True), {}, x25519_base)
    pair("crypto_scalarmult_ed25519", "mul", variable, POINTS | NEUTRAL, clamped_mul)
    pair("crypto_scalarmult_ed25519_noclamp", "mul", variable, POINTS | NEUTRAL)
    pair("crypto_scalarmult_ed25519_base", "mul_base", fixed, NEUTRAL, clamped_mul_base)
    pair("crypto_scalarmult_ed25519_base_noclamp", "mul_base", fixed, NEUTRAL)
    pair("crypto_core_ed25519_add", "add", edwards_paths("add"), {})
    pair("crypto_core_ed25519_sub", "sub", edwards_paths("sub"), {})
    valid = sodium.is_valid_point
    pair("crypto_core_ed25519_is_valid_point", "in_subgroup", variable, POINTS, theirs=valid)
    first_decoder = dict(islice(edwards_paths("decode").items(), 1))
    pair("crypto_sign_ed25519_pk_to_curve25519", "decode", first_decoder, POINTS, convert_public)
    pair(
        "crypto_sign_ed25519_sk_to_curve25519",
        "eddsa_public",
        fixed,
        {},
        convert_secret,
        secret_key,
    )
    pair("crypto_sign_seed_keypair", "eddsa_public", fixed, {}, theirs=public_key)
    pair("crypto_sign", "eddsa_sign", fixed, {}, theirs=sodium.sign)
    double = edwards_paths("mul_double")
    pair("crypto_sign_open", "eddsa_verify", double, SIGNERS, theirs=sodium.verify)
    return found
