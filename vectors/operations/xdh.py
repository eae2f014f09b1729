"""X25519 and X448, as in RFC 7748."""

from curveproof.engine.curves import Curve
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import is_on_twist, read_x
from curveproof.vectors.judging.requests import ladder
from curveproof.vectors.operations import InputBuilder, Operation
from curveproof.vectors.operations.products import solved_backwards, x_of
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe


def clamp(curve: Curve, k: int) -> int:
    top = 1 << curve.field.p.bit_length() - 1
    return k & top - curve.cofactor | top


def judge(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    curve = judgement.curve
    size = curve.field.size
    if len(private) != size or len(public) != size:
        raise RejectedError("malformed")
    u, top_bits = public[::-1], curve.field.p.bit_length() - 8 * (size - 1)
    if u[0] >> top_bits:
        judgement.note("non-canonical-x")
        u = bytes([u[0] % (1 << top_bits)]) + u[1:]
    point = read_x(judgement, u)
    if (yield from is_on_twist(point)):
        judgement.note("twist")
    shared = yield ladder(clamp(curve, int.from_bytes(private, "little")), point)
    secret = curve.x_bytes(shared)[::-1]
    if not (secret[0] and secret[-1]):
        judgement.note("leading-zero" if any(secret) else "zero-secret")
    return secret


def exchange(ctx: SearchContext, k: int, x: bytes) -> Inputs:
    return {"private": k.to_bytes(ctx.field.size, "little"), "public": x[::-1]}


def build_forwards(ctx: SearchContext, probe: Probe) -> Inputs | None:
    bits = 8 * ctx.field.size
    k, x = ctx.rng.bits(bits) if probe.k is None else probe.k, x_of(ctx, probe)
    return None if x is None or k >> bits else exchange(ctx, k, x)


def build_backwards(ctx: SearchContext, probe: Probe) -> Inputs:
    k = ctx.rng.bits(8 * ctx.field.size)
    return exchange(ctx, k, ctx.curve.x_bytes(solved_backwards(ctx, probe, clamp(ctx.curve, k))))


def is_rfc_7748(curve: Curve) -> bool:
    return curve.name in ("curve25519", "curve448")


BUILDERS = [
    InputBuilder({Kind.RANDOM, Kind.SCALAR, Kind.POINT, Kind.PRODUCT, Kind.X}, build_forwards),
    InputBuilder({Kind.RESULT, Kind.MIDWAY}, build_backwards),
    InputBuilder({Kind.XDH}, lambda ctx, probe: probe.inputs),
]

OPERATIONS = [Operation("xdh", is_rfc_7748, judge, BUILDERS, multiplier=clamp)]
