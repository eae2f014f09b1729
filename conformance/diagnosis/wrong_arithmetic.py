"""Explains a wrong point by repeating the operation's main step with each usual mistake."""

from collections.abc import Iterator
from itertools import combinations

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.computation import Computation, Step
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import U_COORDINATE, Integer, PointType
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.requests import Request, compute, sub
from curveproof.vectors.operations import Operation
from curveproof.vectors.operations.ecdh import clear_cofactor, fix_length
from curveproof.vectors.operations.xdh import clamp

# A library for these curves may clamp every scalar, out of habit.
CLAMPED_CURVES = ("curve25519", "edwards25519", "curve448", "edwards448")

# A mistake, and the scalar by which it makes an implementation multiply.
WrongScalar = tuple[Finding, int]


def _finding(cause: str, sentence: str) -> Finding:
    return Finding(cause, sentence, is_adapter_mistake=cause in ("byte-order", "leading-zero"))


def _mistake(cause: str, how: str, scalar: int) -> WrongScalar:
    return _finding(cause, f"The result is that of the scalar {how}."), scalar


def _reduction_mistakes(
    curve: Curve, operation: Operation, given: int, k: int
) -> Iterator[WrongScalar]:
    """Here and below, `given` is the input, and k the right multiplier that follows from it."""
    reduced = k % curve.order
    if operation.multiplier is clear_cofactor:
        how = "times the cofactor, then reduced modulo n, which undoes it"
        yield _mistake("cofactor", how, reduced)
    how = "reduced modulo n, which is right only in the subgroup"
    yield _mistake("scalar-reduced", how, reduced)
    if operation.multiplier is fix_length:
        yield _mistake("scalar-reduced", "without the 3n that BCLN §4.3 adds", 4 * given)


def _clamping_mistakes(curve: Curve, given: int, k: int) -> Iterator[WrongScalar]:
    """For an operation that clamps: any of the steps left out, or a neighbouring bit changed."""
    top = curve.field.p.bit_length() - 1
    changed = given ^ k
    fixed_bits = [bit for bit in range(changed.bit_length()) if changed & (1 << bit)]
    for count in range(1, len(fixed_bits) + 1):
        for bits in combinations(fixed_bits, count):
            omissions = [f"bit {bit} is not {'set' if bit == top else 'cleared'}" for bit in bits]
            sentence = f"The result is that of a key in which {' and '.join(omissions)}."
            yield Finding("clamping", sentence), k ^ sum(1 << bit for bit in bits)
    for bit in (3, top - 1, top, top + 1):
        sentence = f"The result is that of a key with bit {bit} flipped."
        yield Finding("clamping", sentence), k ^ (1 << bit)


def _cofactor_mistakes(curve: Curve, operation: Operation, k: int) -> Iterator[WrongScalar]:
    if curve.cofactor == 1:
        return
    yield _mistake("cofactor", "multiplied by the cofactor once too often", k * curve.cofactor)
    if operation.multiplier in (clear_cofactor, fix_length):
        yield _mistake("cofactor", "not multiplied by the cofactor", k // curve.cofactor)
        yield _mistake("cofactor", "multiplied by only half the cofactor", k // 2)


def _long_scalar_readings(curve: Curve, data: bytes, given: int) -> Iterator[tuple[str, int]]:
    """The wrong ways to shorten a scalar that is above p, or longer than n."""
    size, bits = curve.scalar_size, curve.order.bit_length()
    if given >= curve.field.p:
        yield "reduced modulo p, not n", given % curve.field.p
    if given.bit_length() > bits:
        yield f"cut to its last {size} bytes", given % 256**size
        yield f"cut to its first {size} bytes", int.from_bytes(data[:size])
        yield "cut to as many bits as n has", given % 2**bits


def _wrong_scalars(
    curve: Curve, operation: Operation, scalar_type: Integer, data: bytes, k: int
) -> Iterator[WrongScalar]:
    """The multipliers that the usual mistakes make of one input."""
    given = scalar_type.read(data)
    clamps = operation.multiplier is clamp
    yield from _reduction_mistakes(curve, operation, given, k)
    if clamps:
        yield from _clamping_mistakes(curve, given, k)
    elif curve.name in CLAMPED_CURVES:
        how = "clamped, which this operation must not do"
        yield _mistake("clamping", how, clamp(curve, given))
    yield from _cofactor_mistakes(curve, operation, k)

    # An operation that multiplies the input by a factor does so to a misread input too.
    factor = k // given if given and k % given == 0 else 1
    for how, shortened in _long_scalar_readings(curve, data, given):
        yield _mistake("long-scalar", how, factor * shortened)
    backwards = scalar_type.read(data[::-1])
    yield _mistake("byte-order", "read backwards", clamp(curve, backwards) if clamps else backwards)
    left_aligned = int.from_bytes(data.lstrip(b"\0").ljust(len(data), b"\0"))
    yield _mistake("leading-zero", "with its leading zeros moved to its end", factor * left_aligned)


def _with_wrong_scalars(
    curve: Curve, operation: Operation, inputs: Inputs, step: Step
) -> Iterator[tuple[Finding, Request]]:
    """Applies only where each scalar of the step comes from one input, through the multiplier."""
    scalar_inputs = [
        (its, inputs[name]) for name, its in operation.inputs.items() if isinstance(its, Integer)
    ]
    multipliers = [operation.multiplier(curve, its.read(data)) for its, data in scalar_inputs]
    if multipliers != list(step.scalars):
        return
    for index, (scalar_type, data) in enumerate(scalar_inputs):
        for finding, wrong in _wrong_scalars(
            curve, operation, scalar_type, data, step.scalars[index]
        ):
            scalars = list(step.scalars)
            scalars[index] = wrong
            yield finding, step.with_operands(scalars, step.points)


def _with_wrong_u(curve: Curve, u: bytes, step: Step) -> Iterator[tuple[Finding, Request]]:
    """RFC 7748 §5 has u in little-endian, with its top bit ignored."""
    readings = [
        ("top-bit", "with its top bit kept", int.from_bytes(u, "little")),
        ("byte-order", "read as big-endian", int.from_bytes(u, "big")),
    ]
    for cause, how, value in readings:
        point = curve.point(value % curve.field.p)
        finding = _finding(cause, f"The result is that of u {how}.")
        yield finding, step.with_operands(step.scalars, [point])


def _mistaken_steps(
    curve: Curve, operation: Operation, inputs: Inputs, step: Step
) -> Iterator[tuple[Finding, Request]]:
    if not step.is_x_only:
        sentence = "The result is the negative of the right point: a sign or parity is wrong."
        yield Finding("negated-point", sentence), sub(curve.neutral, step.result)
    yield from _with_wrong_scalars(curve, operation, inputs, step)
    if step.is_x_only and (u_name := operation.input_of(U_COORDINATE)):
        yield from _with_wrong_u(curve, inputs[u_name], step)


def explain_arithmetic(
    curve: Curve, operation: Operation, right: bytes, got: bytes, computation: Computation
) -> Iterator[Finding]:
    """Every usual mistake that would give `got`, where the output is the main step's result."""
    output, step = operation.output, computation.step
    if not step or not isinstance(output, PointType) or output.write(curve, step.result) != right:
        return
    mistakes = list(_mistaken_steps(curve, operation, computation.inputs, step))
    results = compute(curve, [request for _, request in mistakes])
    for (finding, _), result in zip(mistakes, results, strict=True):
        if output.write(curve, result) == got:
            yield finding
