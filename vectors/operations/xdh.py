"""X25519 and X448, as in RFC 7748."""

from curveproof.engine.curves import Curve
from curveproof.vectors.kit import Kit
from curveproof.vectors.operands import is_on_twist, read_x
from curveproof.vectors.operations import Operation, Way
from curveproof.vectors.probes import Kind, Probe
from curveproof.vectors.products import solved_backwards, x_of
from curveproof.vectors.trial import Inputs, RejectedError, Steps, Trial, ladder


def clamp(curve: Curve, k: int) -> int:
    top = 1 << curve.field.p.bit_length() - 1
    return k & top - curve.cofactor | top


def judge(trial: Trial, private: bytes, public: bytes) -> Steps[bytes]:
    curve = trial.curve
    size = curve.field.size
    if len(private) != size or len(public) != size:
        raise RejectedError("malformed")
    u, top_bits = public[::-1], curve.field.p.bit_length() - 8 * (size - 1)
    if u[0] >> top_bits:
        trial.note("non-canonical-x")
        u = bytes([u[0] % (1 << top_bits)]) + u[1:]
    point = read_x(trial, u)
    if (yield from is_on_twist(point)):
        trial.note("twist")
    shared = yield ladder(clamp(curve, int.from_bytes(private, "little")), point)
    secret = curve.x_bytes(shared)[::-1]
    if not (secret[0] and secret[-1]):
        trial.note("leading-zero" if any(secret) else "zero-secret")
    return secret


def exchange(kit: Kit, k: int, x: bytes) -> Inputs:
    return {"private": k.to_bytes(kit.field.size, "little"), "public": x[::-1]}


def pose_forwards(kit: Kit, probe: Probe) -> Inputs | None:
    bits = 8 * kit.field.size
    k, x = kit.rng.bits(bits) if probe.k is None else probe.k, x_of(kit, probe)
    return None if x is None or k >> bits else exchange(kit, k, x)


def pose_backwards(kit: Kit, probe: Probe) -> Inputs:
    k = kit.rng.bits(8 * kit.field.size)
    return exchange(kit, k, kit.curve.x_bytes(solved_backwards(kit, probe, clamp(kit.curve, k))))


def is_rfc_7748(curve: Curve) -> bool:
    return curve.name in ("curve25519", "curve448")


WAYS = [
    Way({Kind.RANDOM, Kind.SCALAR, Kind.POINT, Kind.PRODUCT, Kind.X}, pose_forwards),
    Way({Kind.RESULT, Kind.MIDWAY}, pose_backwards),
    Way({Kind.XDH}, lambda kit, probe: probe.inputs),
]

OPERATIONS = [Operation("xdh", is_rfc_7748, judge, WAYS, multiplier=clamp)]
