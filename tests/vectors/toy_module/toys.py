"""Operations that the product lacks, declared as a new module of vectors/operations/ would be.

Their shapes are unlike any real one's, and their names mislead on purpose.
"""

from hashlib import sha256

from curveproof.vectors.encodings.values import (
    BYTES,
    DER_SIGNATURE,
    MESSAGE,
    POINT,
    SCALAR,
    TRUE,
    X_COORDINATE,
)
from curveproof.vectors.judging.judgement import RejectedError
from curveproof.vectors.judging.operands import read_raw_point, read_scalar
from curveproof.vectors.judging.requests import mul, mul_base
from curveproof.vectors.operations.curve_sets import PRIME_WEIERSTRASS
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.operations.products import product_builders
from curveproof.vectors.search.probes import Kind


def judge_invert(judgement, p):
    k = read_scalar(judgement, p) % judgement.curve.order
    if k == 0:
        raise RejectedError("no-encoding")
    yield from ()
    return SCALAR.write(judgement.curve, pow(k, -1, judgement.curve.order))


def judge_is_logarithm(judgement, sig, digest):
    point = yield from read_raw_point(judgement, digest)
    multiple = yield judgement.as_main_step(mul_base(read_scalar(judgement, sig)))
    if multiple != point:
        raise RejectedError("false-signature")
    return True


def judge_next_multiple(judgement, msg, private):
    curve = judgement.curve
    point = yield from read_raw_point(judgement, private)
    t = (read_scalar(judgement, msg) + 1000) % curve.order
    judgement.name(t=t)
    result = yield judgement.as_main_step(mul(t, point))
    if result == curve.infinity:
        raise RejectedError("no-encoding")
    return X_COORDINATE.write(curve, result)


def judge_square_and_hash(judgement, curve, k):
    t = read_scalar(judgement, curve) ** 2 % judgement.curve.order
    judgement.name(t=t)
    yield from ()
    return sha256(SCALAR.write(judgement.curve, t) + k).digest()


def judge_constant(judgement):
    yield from ()
    return DER_SIGNATURE.write(judgement.curve, 1, 2)


def scalar_of(ctx, probe):
    return SCALAR.write(ctx.curve, ctx.k(probe))


def with_logarithm(error):
    def build(ctx, probe):
        k = ctx.k(probe)
        return {"sig": SCALAR.write(ctx.curve, k), "digest": ctx.encode(ctx.mul_base(k + error))}

    return build


FROM_INPUTS, _ = product_builders("msg", "private", POINT)
SCALARS = {Kind.RANDOM, Kind.SCALAR}

OPERATIONS = [
    Operation(
        name="toy_invert",
        summary="1/p modulo n: no point, and no work for the engine.",
        curves=PRIME_WEIERSTRASS,
        inputs={"p": SCALAR},
        output=SCALAR,
        judge=judge_invert,
        builders=[InputBuilder(SCALARS, lambda ctx, probe: {"p": scalar_of(ctx, probe)})],
    ),
    Operation(
        name="ecdsa_toy_der",
        summary="Whether [sig]G is the point `digest`.",
        curves=PRIME_WEIERSTRASS,
        inputs={"sig": SCALAR, "digest": POINT},
        output=TRUE,
        judge=judge_is_logarithm,
        builders=[
            InputBuilder(SCALARS, with_logarithm(0)),
            InputBuilder({Kind.RANDOM}, with_logarithm(1), "false"),
        ],
    ),
    Operation(
        name="ecdsa_sign_toy",
        summary="The x of [msg + 1000] times the point `private`.",
        curves=PRIME_WEIERSTRASS,
        inputs={"msg": SCALAR, "private": POINT},
        output=X_COORDINATE,
        judge=judge_next_multiple,
        builders=[FROM_INPUTS._replace(kinds={Kind.RANDOM, Kind.ENCODING, Kind.BAD_POINT})],
    ),
    Operation(
        name="toy_hash",
        summary="The SHA-256 of the square of `curve` modulo n, followed by the message k.",
        curves=PRIME_WEIERSTRASS,
        inputs={"curve": SCALAR, "k": MESSAGE},
        output=BYTES,
        judge=judge_square_and_hash,
        builders=[
            InputBuilder(
                SCALARS,
                lambda ctx, probe: {
                    "curve": scalar_of(ctx, probe),
                    "k": ctx.rng.take(ctx.rng.choice([0, 5, 300])),
                },
            )
        ],
    ),
    Operation(
        name="toy_constant",
        summary="The signature (1, 2), from no input at all.",
        curves=PRIME_WEIERSTRASS,
        inputs={},
        output=DER_SIGNATURE,
        judge=judge_constant,
        builders=[InputBuilder({Kind.RANDOM}, lambda ctx, probe: {})],
    ),
]
