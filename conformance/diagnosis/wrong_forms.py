"""Explains an output that is the right value, written wrongly."""

import hashlib
from collections.abc import Iterator
from itertools import product

from curveproof.conformance.diagnosis.causes import Finding, adapter_mistake
from curveproof.conformance.diagnosis.computation import Step
from curveproof.engine.curves import AFFINE, Curve, Point
from curveproof.vectors.encodings.points import compress_point
from curveproof.vectors.encodings.values import PointType, ValueType

USUAL_HASHES = ("sha1", "sha256", "sha512")


def _split(curve: Curve, output: ValueType, right: bytes) -> tuple[bytes, list[bytes]]:
    """An output's prefix, and the bytes of each number after it."""
    pieces = [number.data for number in output.numbers(curve, right)]
    body = b"".join(pieces)
    if pieces and right.endswith(body):
        return right.removesuffix(body), pieces
    if any(right):
        return b"", [right]
    return right, []  # such as infinity's 00


def _without_padding(piece: bytes) -> set[bytes]:
    """What may be left of a number if a library drops its zero bytes."""
    return {piece, piece.lstrip(b"\0"), piece.rstrip(b"\0"), piece.removeprefix(b"\0")}


def _padding_mistakes(right: bytes, got: bytes, prefix: bytes, pieces: list[bytes]) -> list[str]:
    """Each finishes "The value is right, but ..."."""
    mistakes = []
    if len(got) < len(right):
        shortened = product(*map(_without_padding, pieces))
        if any(got == prefix + b"".join(choice) for choice in shortened):
            mistakes.append("has lost the zero bytes that pad it")
    elif got.lstrip(b"\0") == right.lstrip(b"\0"):
        mistakes.append("is padded with too many zero bytes")
    left_aligned = [piece.lstrip(b"\0").ljust(len(piece), b"\0") for piece in pieces]
    if got == prefix + b"".join(left_aligned):
        mistakes.append("is padded with zeros on the wrong side")
    return mistakes


def _is_unreduced(curve: Curve, output: ValueType, right: bytes, got: bytes) -> bool:
    """Whether the numbers are the right ones, but for the modulus added once or twice."""
    expected, given = output.numbers(curve, right), output.numbers(curve, got)
    if len(got) != len(right) or len(given) != len(expected):
        return False
    quotients = []
    for right_number, number in zip(expected, given, strict=True):
        quotient, remainder = divmod(number.value - right_number.value, right_number.modulus)
        if remainder != 0 or quotient not in (0, 1, 2):
            return False
        quotients.append(quotient)
    return any(quotients)


def _forms_of_point(curve: Curve, point: Point) -> dict[bytes, str]:
    return {
        point: "the whole uncompressed point",
        point[1:]: "x‖y with no prefix",
        compress_point(curve, point): "the compressed point",
        curve.x_bytes(point): "x alone",
        curve.y_bytes(point): "y alone",
    }


def explain_form(
    curve: Curve, output: ValueType, right: bytes, got: bytes, step: Step | None
) -> Iterator[Finding]:
    """Every mistake in writing the right output that would give `got`."""
    prefix, pieces = _split(curve, output, right)
    for mistake in _padding_mistakes(right, got, prefix, pieces):
        yield adapter_mistake("leading-zero", f"The value is right, but {mistake}.")

    each_reversed = prefix + b"".join(piece[::-1] for piece in pieces)
    if got in (right[::-1], each_reversed):
        yield adapter_mistake("byte-order", "The value is right, with its bytes in reverse order.")

    if got.startswith(prefix) and _is_unreduced(curve, output, right, got):
        sentence = "The value is right, plus the modulus: a last reduction is missing."
        yield Finding("unreduced-output", sentence)

    if any(got == hashlib.new(name, right).digest() for name in USUAL_HASHES):
        yield adapter_mistake(
            "output-form", "The value is a hash of the right one, which is wanted raw."
        )

    if step and step.result[0] == AFFINE and isinstance(output, PointType) and any(got):
        form = _forms_of_point(curve, step.result).get(got)
        if form and output.write(curve, step.result) == right:
            yield adapter_mistake("output-form", f"The point is right, but comes as {form}.")
