"""Recovery of the public key from an ECDSA signature, as in SEC 1 §4.1.6.

The key is [u1]G + [u2]R, with u1 = -e/r and u2 = s/r. All of u1, u2 and R can be chosen.
"""

from curveproof.engine.curves import EVEN, ODD, REJECTED, Point
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.encodings.values import DIGEST, POINT, RAW_SIGNATURE, ValueType
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import read_digest
from curveproof.vectors.judging.requests import decode, mul_double
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.search import forging
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

RECOVERY_ID = ValueType(
    "recovery id", "One byte: bit 0 is the parity of R's y, and bit 1 says that R's x is r + n."
)
ODD_Y, WRAPPED_X = 1, 2  # its bits

# Recovery is in wide use on these, so they get verification's families too.
POPULAR = curve_sets.CurveSet(
    "secp256k1, secp256r1", lambda curve: curve.name in ("secp256k1", "secp256r1")
)
# Signatures with these targets steer values of verification that recovery does not compute.
VERIFICATION_ONLY = (
    Target.DOUBLING_PARTWAY,
    Target.INFINITY_PARTWAY,
    Target.RELATED_Y,
    Target.SCALAR_PRODUCT,
)


def judge(judgement: Judgement, digest: bytes, sig: bytes, recid: bytes) -> Steps[bytes]:
    curve, n = judgement.curve, judgement.curve.order
    if len(recid) != 1 or recid[0] > ODD_Y | WRAPPED_X:
        raise RejectedError("malformed")
    pair = RAW_SIGNATURE.read(curve, sig)
    if pair is None:
        raise RejectedError("malformed-signature")
    r, s = pair
    if not (0 < r < n and 0 < s < n):
        raise RejectedError("signature-out-of-range")
    judgement.note("recovery-high-s", 2 * s > n)
    e = read_digest(judgement, digest)

    x = r + n if recid[0] & WRAPPED_X else r
    if x >= curve.field.p:
        raise RejectedError("r-beyond-field")
    commitment = yield decode(curve.point(x, 0, ODD if recid[0] & ODD_Y else EVEN))
    if commitment[0] == REJECTED:
        raise RejectedError("r-off-curve")
    judgement.note("recovery-wrapped-r", x >= n)

    r_inverse = inverse(r, n)
    u1 = -e * r_inverse % n
    u2 = s * r_inverse % n
    key = yield judgement.as_main_step(mul_double(u1, u2, commitment))
    judgement.name(u1=u1, u2=u2, R=commitment)
    if key == curve.infinity:
        raise RejectedError("infinity-key")
    return encode_point(curve, key)


def spelled(ctx: SearchContext, digest: bytes, r: int, s: int, recid: int) -> Inputs | None:
    """None if r or s does not fit in a signature."""
    sig = RAW_SIGNATURE.write(ctx.curve, r, s)
    return None if sig is None else {"digest": digest, "sig": sig, "recid": bytes([recid])}


def recid_of(ctx: SearchContext, commitment: Point) -> int:
    parity = ctx.curve.y_bytes(commitment)[-1] & ODD_Y
    return parity | WRAPPED_X if ctx.x(commitment) >= ctx.n else parity


def low_s(ctx: SearchContext) -> int:
    return (ctx.scalar() + 1) // 2


def with_commitment(
    ctx: SearchContext, commitment: Point, s: int | None = None, digest: bytes | None = None
) -> Inputs | None:
    """A signature with this R. Unless given, s is random and low, and the digest random."""
    s = low_s(ctx) if s is None else s
    digest = ctx.message().digest if digest is None else digest
    return spelled(ctx, digest, forging.r_of(ctx, commitment), s, recid_of(ctx, commitment))


def with_sum(ctx: SearchContext, u1: int, u2: int, commitment: Point) -> Inputs | None:
    """A signature whose recovery computes [u1]G + [u2]R."""
    r = forging.r_of(ctx, commitment)
    if not (r and 0 <= u1 < ctx.n and 0 < u2 < ctx.n):
        return None
    digest = forging.chosen_digest(ctx, -u1 * r % ctx.n).digest
    return with_commitment(ctx, commitment, u2 * r % ctx.n, digest)


def with_terms(ctx: SearchContext, u1: int, second: Point) -> Inputs | None:
    """A signature whose recovery adds [u1]G to `second`."""
    u2 = ctx.scalar()
    commitment = ctx.divide(second, u2)
    if not forging.is_low(ctx, u2 * forging.r_of(ctx, commitment) % ctx.n):
        u2, commitment = ctx.n - u2, ctx.negate(commitment)
    return with_sum(ctx, u1, u2, commitment)


def _from_point(ctx: SearchContext, probe: Probe) -> Inputs | None:
    commitment = probe.p or ctx.subgroup_point()
    if probe.data is not None or commitment == ctx.curve.infinity:
        return None
    return with_commitment(ctx, commitment)


def _from_scalar(ctx: SearchContext, probe: Probe) -> Inputs | None:
    u, pool = ctx.k(probe), ctx.cache.pool
    giving_low_s = (p for p in pool if forging.is_low(ctx, u * forging.r_of(ctx, p) % ctx.n))
    return with_sum(ctx, u, u, next(giving_low_s, pool[0]))


def _from_sum(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if probe.k is None or probe.l is None or not probe.p:
        return None
    return with_sum(ctx, probe.k, probe.l, probe.p)


def _from_terms(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if probe.log is None or not probe.q:
        return None
    return with_terms(ctx, probe.log, probe.q)


def _from_key(ctx: SearchContext, probe: Probe) -> Inputs | None:
    if not probe.p:
        return None
    u1 = ctx.scalar()
    return with_terms(ctx, u1, ctx.add(probe.p, ctx.mul_base(-u1)))


def _from_signature(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """Takes those that are true or out of range. Any other is true under some other key."""
    if not probe.signed or probe.target in VERIFICATION_ONLY:
        return None
    public, message, r, s = probe.signed
    if not (0 < r < ctx.n and 0 < s < ctx.n):
        return spelled(ctx, message.digest, r, s, 0)
    if len(public) != len(ctx.curve.generator):
        return None
    u1, u2 = ctx.ratio(forging.e_of(ctx, message), s), ctx.ratio(r, s)
    commitment = ctx.run(mul_double(u1, u2, public))
    if forging.r_of(ctx, commitment) != r:
        return None
    return with_commitment(ctx, commitment, s, message.digest)


OPERATIONS = [
    Operation(
        name="ecdsa_recover",
        summary="The public key under which the signature holds (SEC 1 §4.1.6).",
        curves=curve_sets.CurveSet(
            "Weierstrass over F_p, of prime order",
            lambda curve: curve_sets.is_prime_weierstrass(curve) and curve.cofactor == 1,
        ),
        inputs={"digest": DIGEST, "sig": RAW_SIGNATURE, "recid": RECOVERY_ID},
        output=POINT,
        judge=judge,
        builders=[
            InputBuilder({Kind.RANDOM}, _from_point),
            InputBuilder({Kind.RECOVERY}, lambda ctx, probe: probe.inputs),
            InputBuilder({Kind.PAIR}, _from_terms, remark="The two points are [u1]G and [u2]R."),
            InputBuilder({Kind.SIGNATURE}, _from_signature, curves=POPULAR),
            InputBuilder({Kind.POINT}, _from_point, curves=POPULAR, remark="The point is R."),
            InputBuilder({Kind.RESULT}, _from_key, curves=POPULAR, remark="The result is the key."),
            InputBuilder(
                {Kind.SCALAR}, _from_scalar, curves=POPULAR, remark="The scalar is both u1 and u2."
            ),
            InputBuilder(
                {Kind.SUM},
                _from_sum,
                curves=POPULAR,
                remark="k is u1, l is u2, and the point is R.",
            ),
        ],
    )
]
