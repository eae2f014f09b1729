"""X25519 and X448, as in RFC 7748."""

from msgspec.structs import replace

from curveproof.engine.curves import Curve, Point
from curveproof.vectors.encodings.values import (
    U_COORDINATE,
    XDH_KEY,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import (
    read_x,
)
from curveproof.vectors.judging.requests import (
    ladder,
)
from curveproof.vectors.judging.twists import is_on_twist, twist_cofactor
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import (
    InputBuilder,
    Operation,
)
from curveproof.vectors.operations.products import (
    GIVEN_MULTIPLES,
    solve_for_input,
    x_of,
)
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

BEFORE_CLAMPING = "The scalar is the private key before it is clamped."


def clamp(curve: Curve, k: int) -> int:
    """RFC 7748 §5: makes k a multiple of the cofactor, with a fixed highest bit."""
    top_bit = 1 << (curve.field.p.bit_length() - 1)
    k %= top_bit
    k -= k % curve.cofactor
    return k | top_bit


def _read_u(judgement: Judgement, public: bytes) -> Point:
    """RFC 7748 §5: u is little-endian, and the bits above those of p are ignored."""
    u = public[::-1]
    bits_in_top_byte = judgement.curve.field.p.bit_length() - 8 * (len(u) - 1)
    top_byte_limit = 1 << bits_in_top_byte
    if u[0] >= top_byte_limit:
        judgement.note("non-canonical-x")
        u = bytes([u[0] % top_byte_limit]) + u[1:]
    return read_x(judgement, u)


def judge(judgement: Judgement, private: bytes, public: bytes) -> Steps[bytes]:
    curve = judgement.curve
    if len(private) != curve.field.size or len(public) != curve.field.size:
        raise RejectedError("malformed")
    point = _read_u(judgement, public)
    on_twist = is_on_twist(curve, point)
    judgement.note("twist", on_twist)
    k = clamp(curve, XDH_KEY.read(private))
    shared = yield judgement.as_main_step(ladder(k, point))
    secret = U_COORDINATE.write(curve, shared)
    if not any(secret):
        judgement.note("zero-secret")
        # Clamping clears the cofactor, so every point of small order gets here. One of mixed
        # order is not flagged: that would let an implementation refuse it, which RFC 7748 does not.
        cofactor = twist_cofactor(curve) if on_twist else curve.cofactor
        cleared = yield ladder(cofactor, point)
        judgement.note("small-order", cleared == curve.infinity)
    elif secret[0] == 0 or secret[-1] == 0:
        judgement.note("leading-zero")
    return secret


def exchange(ctx: SearchContext, k: int, x: bytes) -> Inputs:
    """The inputs for the unclamped key k and the big-endian x."""
    return {"private": XDH_KEY.write(ctx.curve, k), "public": x[::-1]}


def _from_inputs(ctx: SearchContext, probe: Probe) -> Inputs | None:
    key_bits = 8 * ctx.field.size
    k = ctx.rng.bits(key_bits) if probe.k is None else probe.k
    x = x_of(ctx, probe)
    if x is None or k.bit_length() > key_bits:
        return None
    return exchange(ctx, k, x)


def _doubling_first(ctx: SearchContext, probe: Probe) -> Inputs | None:
    """A key below n starts with 10 once it is clamped, so a ladder's loop doubles P itself."""
    return _from_inputs(ctx, replace(probe, k=ctx.scalar()))


def _from_multiple(ctx: SearchContext, probe: Probe) -> Inputs:
    k = ctx.rng.bits(8 * ctx.field.size)
    point = solve_for_input(ctx, probe, clamp(ctx.curve, k))
    return exchange(ctx, k, ctx.curve.x_bytes(point))


OPERATIONS = [
    Operation(
        name="xdh",
        summary="X25519 or X448 (RFC 7748 §5).",
        curves=curve_sets.RFC_7748,
        inputs={"private": XDH_KEY, "public": U_COORDINATE},
        output=U_COORDINATE,
        judge=judge,
        builders=[
            InputBuilder({Kind.RANDOM, Kind.POINT, Kind.TO_DOUBLE, Kind.X}, _from_inputs),
            InputBuilder({Kind.TO_TABULATE}, _doubling_first),
            InputBuilder({Kind.SCALAR, Kind.PRODUCT}, _from_inputs, remark=BEFORE_CLAMPING),
            InputBuilder(GIVEN_MULTIPLES, _from_multiple),
            InputBuilder({Kind.XDH}, lambda ctx, probe: probe.inputs),
        ],
        multiplier=clamp,
    )
]
