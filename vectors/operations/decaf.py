"""RFC 9496's two groups: the raw operations on their elements, and the ways to derive one."""

from dataclasses import replace

from curveproof.vectors.encodings.decaf import group_of
from curveproof.vectors.encodings.expansion import MAX_DST_SIZE
from curveproof.vectors.encodings.values import ELEMENT, MESSAGE, POINT, ValueType
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import raw_result
from curveproof.vectors.judging.points import in_subgroup_of_class
from curveproof.vectors.judging.requests import add
from curveproof.vectors.operations import curve_sets, group, msm
from curveproof.vectors.operations.declaration import InputBuilder, Operation
from curveproof.vectors.operations.hash_to_curve import DST, to_hash
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.hashing_suites import EXPANDERS
from curveproof.vectors.search.probes import Kind, Probe

UNIFORM_BYTES = ValueType("uniform bytes", "64 bytes for ristretto255, and 112 for decaf448.")
RAW_OPERATIONS = ("decode", "add", "sub", "double", "mul", "mul_base", "mul_double", "msm")

# The probes about scalars and the group law mean the same here as on a curve.
SHARED_KINDS = {Kind.RANDOM, Kind.SCALAR, Kind.PAIR, Kind.SUM, Kind.TERMS}
# Those about coordinates do not, so these take their places.
OWN_KINDS = {
    Kind.POINT: Kind.ELEMENT,
    Kind.RESULT: Kind.ELEMENT_RESULT,
    Kind.ENCODING: Kind.BAD_ELEMENT,
}


def _for_elements(builder: InputBuilder) -> InputBuilder:
    own = {OWN_KINDS[kind] for kind in builder.kinds if kind in OWN_KINDS}
    return builder._replace(kinds=builder.kinds & SHARED_KINDS | own)


def _on_elements(operation: Operation) -> Operation:
    """A curve's operation. Its judge goes by the curve, and so reads and writes elements."""
    summaries = {"decode": "The element, checked and written again (RFC 9496 §4.3 and §5.3)."}
    return replace(
        operation,
        summary=summaries.get(operation.name, operation.summary),
        curves=curve_sets.RFC_9496,
        inputs={name: ELEMENT if its is POINT else its for name, its in operation.inputs.items()},
        output=ELEMENT,
        builders=list(map(_for_elements, operation.builders)),
    )


def judge_from_uniform(judgement: Judgement, bytes: bytes) -> Steps[bytes]:
    curve, size = judgement.curve, judgement.curve.field.size
    if len(bytes) != 2 * size:
        raise RejectedError("malformed")
    p = curve.field.p
    halves = (int.from_bytes(half, "little") for half in (bytes[:size], bytes[size:]))
    first, second = (group_of(curve).map(t % 2 ** p.bit_length() % p) for t in halves)
    total = yield add(first, second)
    return raw_result(judgement, (yield in_subgroup_of_class(curve, total)))


def judge_hash(judgement: Judgement, msg: bytes, dst: bytes) -> Steps[bytes]:
    curve = judgement.curve
    judgement.note("empty-dst", not dst)
    judgement.note("long-dst", len(dst) > MAX_DST_SIZE)
    uniform = EXPANDERS[curve.name].expand(msg, dst, 2 * curve.field.size)
    return judge_from_uniform(judgement, uniform)


def _uniform(ctx: SearchContext, probe: Probe) -> Inputs:
    return {"bytes": probe.data or ctx.rng.take(2 * ctx.field.size)}


OPERATIONS = [
    *(_on_elements(op) for op in (*group.OPERATIONS, *msm.OPERATIONS) if op.name in RAW_OPERATIONS),
    Operation(
        name="from_uniform",
        summary="The element that is derived from the bytes (RFC 9496 §4.3.4 and §5.3.4).",
        curves=curve_sets.RFC_9496,
        inputs={"bytes": UNIFORM_BYTES},
        output=ELEMENT,
        judge=judge_from_uniform,
        builders=[InputBuilder({Kind.RANDOM, Kind.UNIFORM_BYTES}, _uniform)],
    ),
    Operation(
        name="hash_to_curve",
        summary="The element, by XMD with SHA-512 or by SHAKE256 (RFC 9380, Appendices B and C).",
        curves=curve_sets.RFC_9496,
        inputs={"msg": MESSAGE, "dst": DST},
        output=ELEMENT,
        judge=judge_hash,
        builders=[InputBuilder({Kind.RANDOM, Kind.HASHING}, to_hash)],
    ),
]
