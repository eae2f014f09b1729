"""Hashing to a curve, as in RFC 9380 §3, and its map alone."""

from collections.abc import Sequence

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import Element
from curveproof.vectors.encodings.expansion import MAX_DST_SIZE
from curveproof.vectors.encodings.residues import FIELD_ELEMENT
from curveproof.vectors.encodings.values import MESSAGE, POINT, ValueType
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import raw_result
from curveproof.vectors.judging.requests import add, mul
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.hashing_suites import SUITES
from curveproof.vectors.search.probes import Kind, Probe

DST = ValueType("domain separation tag", "Any bytes; 1 to 255 of them are usual (RFC 9380 §3.1).")
USUAL_DST = b"CURVEPROOF-V01-CS01"
MESSAGE_SIZE = 12  # of a message with nothing special about it


def _map_and_clear(judgement: Judgement, elements: Sequence[Element]) -> Steps[bytes]:
    """§3: maps one or two elements, adds their points, and clears the cofactor."""
    curve = judgement.curve
    point, *others = (SUITES[curve.name].map.point(curve, u) for u in elements)
    judgement.name(Q0=point)
    for other in others:
        judgement.name(Q1=other)
        point = yield add(point, other)
    if curve.cofactor > 1:
        point = yield mul(SUITES[curve.name].h_eff or curve.cofactor, point)
    return raw_result(judgement, point)


def _hash(judgement: Judgement, msg: bytes, dst: bytes, count: int) -> Steps[bytes]:
    curve = judgement.curve
    judgement.note("empty-dst", not dst)
    judgement.note("long-dst", len(dst) > MAX_DST_SIZE)
    elements = SUITES[curve.name].hash_to_field(curve.field, msg, dst, count)
    return _map_and_clear(judgement, elements)


def judge_hash(judgement: Judgement, msg: bytes, dst: bytes) -> Steps[bytes]:
    return _hash(judgement, msg, dst, count=2)


def judge_encode(judgement: Judgement, msg: bytes, dst: bytes) -> Steps[bytes]:
    return _hash(judgement, msg, dst, count=1)


def judge_map(judgement: Judgement, u: bytes) -> Steps[bytes]:
    field = judgement.curve.field
    if len(u) != field.size:
        raise RejectedError("malformed")
    judgement.note("unreduced-operand", not field.is_canonical(u))
    return (yield from _map_and_clear(judgement, [field.from_bytes(u) % field.p]))


def to_hash(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"msg": ctx.rng.take(MESSAGE_SIZE), "dst": USUAL_DST, **(probe.inputs or {})}


def _to_map(ctx: SearchContext, probe: Probe) -> Inputs:
    return probe.inputs or {"u": ctx.field.to_bytes(ctx.element())}


def _is_namesake(curve: Curve) -> bool:
    """A user's own curve may have the name of a group of BLS12-381, and other parameters."""
    return curve.name.startswith("bls12") and not curve_sets.is_bls12(curve)


WITH_SUITE = curve_sets.CurveSet(
    ", ".join(SUITES), lambda curve: curve.name in SUITES and not _is_namesake(curve)
)

OPERATIONS = [
    Operation(
        name="hash_to_curve",
        summary="The point, by the curve's suite that ends in `_RO_` (RFC 9380 §8).",
        curves=WITH_SUITE,
        inputs={"msg": MESSAGE, "dst": DST},
        output=POINT,
        judge=judge_hash,
        builders=[InputBuilder({Kind.RANDOM, Kind.HASHING, Kind.HASHING_TO_TWO}, to_hash)],
    ),
    Operation(
        name="encode_to_curve",
        summary="The point, by the curve's suite that ends in `_NU_` (RFC 9380 §8).",
        curves=WITH_SUITE,
        inputs={"msg": MESSAGE, "dst": DST},
        output=POINT,
        judge=judge_encode,
        builders=[InputBuilder({Kind.RANDOM, Kind.HASHING, Kind.HASHING_TO_ONE}, to_hash)],
    ),
    Operation(
        name="map_to_curve",
        summary="The map of those suites (RFC 9380 §6), and then their clearing of the cofactor.",
        curves=WITH_SUITE,
        inputs={"u": FIELD_ELEMENT},
        output=POINT,
        judge=judge_map,
        builders=[InputBuilder({Kind.RANDOM, Kind.MAP_INPUT}, _to_map)],
    ),
]
