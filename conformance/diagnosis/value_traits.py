"""The traits in a case's values: its inputs, its output, and what is computed between them."""

from collections.abc import Iterator

from curveproof.conformance.diagnosis import traits
from curveproof.conformance.diagnosis.computation import Computation, Step
from curveproof.conformance.diagnosis.traits import Trait
from curveproof.conformance.text import counted
from curveproof.engine.curves import AFFINE, Curve, Model, Point
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.terms import SCALARS
from curveproof.vectors.encodings.values import (
    HASH_NAME,
    MESSAGE,
    TRUE,
    Digest,
    EcdsaSignature,
    Number,
    ValueType,
)
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.operations import Operation

WORD_BYTES = 8
MESSAGE_LENGTHS = (32, 64, 128, 256, 1024, 4096)  # at which a buffer or a block may end
TERM_COUNTS = (2, 4, 8, 16, 32, 64, 88, 128, 190, 256, 500, 800, 1024)  # where a method may start
# A number is at an edge if it is within MAX_OFFSET of the modulus times at most MAX_MULTIPLE.
MAX_OFFSET = 2
MAX_MULTIPLE = 8


def _share_an_end_word(first: bytes, second: bytes) -> bool:
    return first[:WORD_BYTES] == second[:WORD_BYTES] or first[-WORD_BYTES:] == second[-WORD_BYTES:]


def _sum_traits(curve: Curve, step: Step, is_verification: bool) -> Iterator[Trait]:
    """How the two points of the last addition are related."""
    first, second = step.terms
    _, y1 = curve.coordinates(first)
    _, y2 = curve.coordinates(second)
    if curve.neutral in step.terms:
        side = "first" if first == curve.neutral else "second"
        yield Trait("infinity", "a term of the sum is the neutral element")
        yield Trait("infinity", f"the {side} term of the sum is the neutral element")
    elif first == second:
        yield Trait("doubling", "the two points of the last addition are equal")
        if step.scalars:
            yield traits.DOUBLING_PARTWAY
    elif step.result == curve.neutral and is_verification:
        yield traits.R_AT_INFINITY
    elif step.result == curve.neutral:
        yield traits.OPPOSITE_POINTS
        yield Trait("opposite-points", "the last addition adds a point to its negative")
    elif curve.model is Model.WEIERSTRASS and y1 in (y2, -y2 % curve.field.p):
        yield traits.RELATED_Y
    elif _share_an_end_word(curve.x_bytes(first), curve.x_bytes(second)):
        yield traits.NEARLY_EQUAL


def _coordinates(curve: Curve, point: Point, x_only: bool) -> dict[str, bytes]:
    """Those that the operation works with. The neutral element has traits of its own."""
    if point == curve.neutral or point[0] != AFFINE:
        return {}
    if x_only:
        return {"x": curve.x_bytes(point)}
    return {"x": curve.x_bytes(point), "y": curve.y_bytes(point)}


def _starts_with_zero_byte(curve: Curve, coordinate: bytes) -> bool:
    """Where p has one bit in its top byte, half of all values start with one: ask for two."""
    zero_bytes = 2 if curve.field.p.bit_length() % 8 == 1 else 1
    return not any(coordinate[:zero_bytes])


def _point_traits(curve: Curve, subject: str, point: Point, x_only: bool) -> Iterator[Trait]:
    for name, data in _coordinates(curve, point, x_only).items():
        if not any(data):
            yield traits.ZERO_COORDINATE
            yield Trait("zero-coordinate", f"{subject} has {name} = 0")
        if _starts_with_zero_byte(curve, data):
            yield Trait("leading-zero", f"{subject}'s {name} starts with a zero byte")
            yield Trait("leading-zero", f"a coordinate of {subject} starts with a zero byte")


def _edge_name(value: int, modulus: int, letter: str) -> str | None:
    """Such as "1", "n - 2" or "2n", if the value is at an edge. `letter` stands for the modulus."""
    multiple = (value + modulus // 2) // modulus
    offset = value - multiple * modulus
    if abs(offset) > MAX_OFFSET or multiple > MAX_MULTIPLE:
        return None
    if multiple == 0:
        return str(value)
    name = letter if multiple == 1 else f"{multiple}{letter}"
    if offset == 0:
        return name
    return f"{name} {'+' if offset > 0 else '-'} {abs(offset)}"


def _is_a_byte_short(value: int, modulus: int) -> bool:
    return value.bit_length() <= modulus.bit_length() - 8


def _number_traits(curve: Curve, subject: str, value: int, modulus: int) -> Iterator[Trait]:
    """For a scalar, whose modulus is n, or for a field element."""
    if modulus == curve.order:
        letter, edge_cause, word_cause = "n", "scalar-edge", "scalar-words"
    else:
        letter, edge_cause, word_cause = "p", "carry", "carry"
    if edge := _edge_name(value, modulus, letter):
        yield Trait(edge_cause, f"{subject} is {edge}")
    if _is_a_byte_short(value, modulus):
        yield Trait("leading-zero", f"{subject} starts with a zero byte")
    for bits in (32, 64):
        all_ones = (1 << bits) - 1
        words = [(value >> shift) & all_ones for shift in range(0, value.bit_length(), bits)]
        if 0 in words:
            yield Trait(word_cause, f"{subject} has a {bits}-bit word of zeros")
        if all_ones in words:
            yield Trait(word_cause, f"{subject} has a {bits}-bit word of ones")


def _scalar_traits(curve: Curve, k: int) -> Iterator[Trait]:
    """For a scalar by which the main step multiplies."""
    n = curve.order
    yield from _number_traits(curve, "the scalar", k, n)
    if _edge_name(k, n, "n"):
        yield traits.SCALAR_EDGE
    if k in (1, n - 2, n - 1):
        where = "the scalar is 1, n - 2 or n - 1, so a ladder that adds n or 2n meets infinity"
        yield Trait("infinity", where, strict=True)


def _step_traits(curve: Curve, step: Step, is_verification: bool) -> Iterator[Trait]:
    if step.terms:
        yield from _sum_traits(curve, step, is_verification)
    for k in step.scalars:
        yield from _scalar_traits(curve, k)
    for point in step.points:
        yield from _point_traits(curve, "an input", point, step.is_x_only)
        for name, data in _coordinates(curve, point, step.is_x_only).items():
            if 0 < curve.field.p - int.from_bytes(data) < 2**32:
                yield traits.INPUT_UNDER_P[name]
    yield from _point_traits(curve, "the result", step.result, step.is_x_only)
    x = curve.x_bytes(step.result)
    if any(x) and not any(x[-WORD_BYTES:]):
        yield traits.ZERO_WORD_IN_RESULT["lowest"]
    if any(x) and not any(x[:WORD_BYTES]):
        yield traits.ZERO_WORD_IN_RESULT["highest"]


def _intermediate_traits(curve: Curve, name: str, value: int | Point) -> Iterator[Trait]:
    if isinstance(value, int):
        found = _number_traits(curve, name, value, curve.order)
    else:
        found = _point_traits(curve, name, value, x_only=curve.model is Model.MONTGOMERY)
    return (trait if trait.aimed else trait._replace(is_intermediate=True) for trait in found)


def _digest_traits(curve: Curve, digest: bytes) -> Iterator[Trait]:
    yield Trait("digest", f"the digest has {len(digest)} bytes")
    if digest.startswith(b"\0"):
        yield Trait("digest", "the digest starts with a zero byte")
        if len(digest) > curve.scalar_size:
            yield Trait("digest", "the digest starts with a zero byte and is longer than n")
    if leftmost_bits(curve, digest) % curve.order == 0:
        yield Trait("digest", "the digest is zero modulo n")
    if len(digest) < curve.scalar_size:
        yield Trait("digest", "the digest is shorter than n")


def _signature_traits(number: Number) -> Iterator[Trait]:
    """For ECDSA's r or s."""
    name, value, n = number.name, number.value, number.modulus
    ends = {1: "1", 2: "2", n - 1: "n - 1", n // 2: "(n - 1)/2", n // 2 + 1: "(n + 1)/2"}
    if value in ends:
        yield Trait("signature-edge", f"{name} is {ends[value]}")
    distances = {"0": value, "n/2": value - n // 2, "n": value - n}
    for bits in (32, 64, 128, n.bit_length() - 32):
        for place, distance in distances.items():
            if distance.bit_length() <= bits:
                yield Trait("signature-edge", f"{name} is within 2^{bits} of {place}")
    if _is_a_byte_short(value, n):
        yield Trait("leading-zero", f"{name} starts with a zero byte")
        yield Trait("leading-zero", "r or s starts with a zero byte")


def _message_traits(message: bytes) -> Iterator[Trait]:
    if not message:
        yield Trait("message-length", "the message is empty")
    for length in MESSAGE_LENGTHS:
        if len(message) >= length:
            yield Trait("message-length", f"the message has {length} bytes or more")


def _term_traits(count: int) -> Iterator[Trait]:
    """A library chooses its method, or its window, for a range of sizes."""
    yield Trait("term-count", f"the sum has {counted(count, 'term')}")
    yield Trait("term-count", f"the sum has an {'odd' if count % 2 else 'even'} number of terms")
    for index, least in enumerate(TERM_COUNTS):
        if count < least:
            yield Trait("term-count", f"the sum has fewer than {least} terms")
            continue
        yield Trait("term-count", f"the sum has {least} terms or more")
        for limit in TERM_COUNTS[index + 1 :]:
            if count < limit:
                yield Trait("term-count", f"the sum has from {least} to {limit - 1} terms")


def _typed_value_traits(
    curve: Curve, name: str, value_type: ValueType, data: bytes, has_step: bool
) -> Iterator[Trait]:
    """For an input or the output. A main step already covers the scalars and points."""
    if value_type is MESSAGE:
        yield from _message_traits(data)
    elif value_type is SCALARS:
        yield from _term_traits(len(data) // curve.scalar_size)
    elif value_type is HASH_NAME:
        yield Trait("digest", f"the hash is {value_type.to_text(data)}")
    elif isinstance(value_type, Digest):
        yield from _digest_traits(curve, data)
    elif isinstance(value_type, EcdsaSignature):
        for number in value_type.numbers(curve, data):
            yield from _signature_traits(number)
    elif not has_step:
        for number in value_type.numbers(curve, data):
            subject = f"{name}'s {number.name}" if number.name else name
            yield from _number_traits(curve, subject, number.value, number.modulus)


def value_traits(
    curve: Curve, operation: Operation, case: Case, computation: Computation
) -> Iterator[Trait]:
    inputs, step, intermediates = computation
    if step:
        yield from _step_traits(curve, step, is_verification=operation.output is TRUE)
    for name, value in intermediates.items():
        yield from _intermediate_traits(curve, name, value)

    values = [(name, its, inputs[name]) for name, its in operation.inputs.items()]
    # The neutral element's coordinates are 0 and 1 because it is neutral, and not as edges.
    if isinstance(case.out, str) and "infinity-result" not in case.flags:
        values.append(("the output", operation.output, bytes.fromhex(case.out)))
    # An invalid case may end before its step. Traits that only such cases got would mislead.
    has_step = step is not None or case.result == "invalid"
    for name, value_type, data in values:
        yield from _typed_value_traits(curve, name, value_type, data, has_step)
