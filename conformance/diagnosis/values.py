"""Explains a wrong value by finding the mistake that gives exactly that value."""

import hashlib
from collections.abc import Iterator
from itertools import combinations

from curveproof.conformance.diagnosis.anatomy import Work, run_all
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.engine.curves import AFFINE, Curve, Model, Point
from curveproof.vectors.encodings.points import compress_point, encode_point, is_rfc_8032
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.requests import Request, sub
from curveproof.vectors.operations.xdh import clamp

Guess = tuple[str, str]  # a cause, and how the value came about


def _pieces(curve: Curve, op: str, out: bytes) -> tuple[bytes, list[bytes]]:
    """An output's prefix, and its numbers."""
    width = curve.field.size // curve.field.degree
    if "sign" in op or is_rfc_8032(curve):
        width = len(out) // 2 if "sign" in op else len(out)
    start = len(out) % width
    return out[:start], [out[at : at + width] for at in range(start, len(out), width)]


def _is_unreduced(curve: Curve, op: str, out: bytes, got: bytes) -> bool:
    (prefix, right), (same_prefix, given) = (_pieces(curve, op, value) for value in (out, got))
    modulus = curve.order if "sign" in op else curve.field.p
    step = -1 if op == "xdh" or is_rfc_8032(curve) else 1
    gaps = [
        int.from_bytes(b[::step]) - int.from_bytes(a[::step])
        for a, b in zip(right, given, strict=True)
    ]
    # An unreduced x has the other parity, which RFC 8032 keeps in the top bit.
    sign = 1 << 8 * len(out) - 1 if is_rfc_8032(curve) else 0
    return prefix == same_prefix and all(
        gap in (0, modulus, 2 * modulus, modulus + sign) for gap in gaps
    )


def spelling(curve: Curve, op: str, out: bytes, got: bytes, result: Point) -> Iterator[Guess]:
    """The right number, written wrongly."""
    prefix, numbers = _pieces(curve, op, out)
    if len(got) < len(out):
        forms = [{n, n.lstrip(b"\0"), n.rstrip(b"\0"), n.removeprefix(b"\0")} for n in numbers]
        shortened = {prefix}
        for choices in forms:
            shortened = {start + choice for start in shortened for choice in choices}
        if got in shortened:
            yield "leading-zero", "The value is right, but has lost the zero bytes that pad it."
    elif got.lstrip(b"\0") == out.lstrip(b"\0"):
        yield "leading-zero", "The value is right, but is padded with too many zero bytes."
    if got == prefix + b"".join(n.lstrip(b"\0").ljust(len(n), b"\0") for n in numbers):
        yield "leading-zero", "The value is right, but is padded with zeros on the wrong side."
    if got in (out[::-1], prefix + b"".join(number[::-1] for number in numbers)):
        yield "byte-order", "The value is right, with its bytes in reverse order."
    if len(got) == len(out) and _is_unreduced(curve, op, out, got):
        yield (
            "unreduced-output",
            "The value is right, plus the modulus: a last reduction is missing.",
        )
    if got in (hashlib.new(name, out).digest() for name in ("sha1", "sha256", "sha512")):
        yield "output-form", "The value is a hash of the right one, which is wanted raw."
    if result[:1] == bytes([AFFINE]) and "sign" not in op:
        forms_of_point = {
            result: "the whole uncompressed point",
            result[1:]: "x‖y with no prefix",
            compress_point(curve, result): "the compressed point",
            curve.x_bytes(result): "x alone",
            curve.y_bytes(result): "y alone",
        }
        if got in forms_of_point and any(got):
            yield "output-form", f"The point is right, but comes as {forms_of_point[got]}."


def _xdh_scalars(curve: Curve, raw: int) -> Iterator[tuple[Guess, int]]:
    right, top = clamp(curve, raw), curve.field.p.bit_length() - 1
    wrong = [bit for bit in range(8 * curve.field.size) if (raw ^ right) >> bit & 1]
    for size in range(1, len(wrong) + 1):
        for bits in combinations(wrong, size):
            fixes = (f"bit {bit} is not {'set' if bit == top else 'cleared'}" for bit in bits)
            how = f"The result is that of a key in which {' and '.join(fixes)}."
            yield ("clamping", how), right ^ sum(1 << bit for bit in bits)
    for bit in (3, top - 1, top, top + 1):
        yield ("clamping", f"The result is that of a key with bit {bit} flipped."), right ^ 1 << bit


def _scalars(curve: Curve, op: str, k: int, given: bytes) -> Iterator[tuple[Guess, int]]:
    """`k` is the right multiplier, and `given` the input from which it comes."""
    n, h, size = curve.order, curve.cofactor, curve.scalar_size
    raw = int.from_bytes(given, "little" if op == "xdh" else "big")
    factor = k // raw if raw and k % raw == 0 else 1

    def guess(cause: str, how: str, scalar: int) -> tuple[Guess, int]:
        return (cause, f"The result is that of the scalar {how}."), scalar

    if op == "ecdh" and curve.model is Model.EDWARDS:
        yield guess("cofactor", "times the cofactor, then reduced modulo n, which undoes it", k % n)
    yield guess("scalar-reduced", "reduced modulo n, which is right only in the subgroup", k % n)
    if op == "ecdh" and curve.model is Model.MONTGOMERY:
        yield guess("scalar-reduced", "without the 3n that BCLN §4.3 adds", 4 * raw)
    if op == "xdh":
        yield from _xdh_scalars(curve, raw)
    elif curve.name in ("curve25519", "edwards25519", "curve448", "edwards448"):
        yield guess("clamping", "clamped, which this operation must not do", clamp(curve, raw))
    if h > 1:
        yield guess("cofactor", "multiplied by the cofactor once too often", k * h)
        if op == "ecdh" and k % h == 0:
            yield guess("cofactor", "not multiplied by the cofactor", k // h)
            yield guess("cofactor", "multiplied by only half the cofactor", k // 2)
    if raw >= curve.field.p:
        yield guess("long-scalar", "reduced modulo p, not n", factor * (raw % curve.field.p))
    if raw.bit_length() > n.bit_length():
        yield guess("long-scalar", f"cut to its last {size} bytes", factor * (raw % 256**size))
        yield guess(
            "long-scalar", f"cut to its first {size} bytes", factor * int.from_bytes(given[:size])
        )
        yield guess(
            "long-scalar", "cut to as many bits as n has", factor * (raw % 2 ** n.bit_length())
        )
    backwards = int.from_bytes(given, "big" if op == "xdh" else "little")
    yield guess(
        "byte-order", "read backwards", clamp(curve, backwards) if op == "xdh" else backwards
    )
    padded = int.from_bytes(given.lstrip(b"\0").ljust(len(given), b"\0"))
    yield guess("leading-zero", "with its leading zeros moved to its end", factor * padded)


def _alternatives(curve: Curve, op: str, case: Case, work: Work) -> Iterator[tuple[Guess, Request]]:
    if curve.model is not Model.MONTGOMERY and work.routine != "ladder" and op != "ecdh":
        how = "The result is the negative of the right point: a sign or parity is wrong."
        yield ("negated-point", how), sub(curve.neutral, work.result)
    names = [name for name in ("private", "k", "l") if name in case.inputs]
    letters = "kl"[: len(work.scalars)] + "p" * len(work.points)
    for index, k in enumerate(work.scalars if len(names) == len(work.scalars) else ()):
        for guess, other in _scalars(curve, op, k, bytes.fromhex(case.inputs[names[index]])):
            scalars = (*work.scalars[:index], other, *work.scalars[index + 1 :])
            yield guess, (work.routine, letters, *scalars, *work.points)
    if op == "xdh":
        u = bytes.fromhex(case.inputs["public"])
        readings = {
            ("top-bit", "The result is that of u with its top bit kept."): int.from_bytes(u[::-1]),
            ("byte-order", "The result is that of u read as big-endian."): int.from_bytes(u),
        }
        for guess, value in readings.items():
            yield guess, ("ladder", "kp", *work.scalars, curve.point(value % curve.field.p))


def _written(curve: Curve, op: str, point: Point) -> bytes:
    if op in ("xdh", "ecdh", "ecdh_spki", "ladder", "ladder2"):
        return curve.x_bytes(point)[:: -1 if op == "xdh" else 1]
    return compress_point(curve, point) if op == "compress" else encode_point(curve, point)


def explain_value(curve: Curve, op: str, case: Case, got: bytes, work: Work) -> list[Finding]:
    """Every mistake that would give this value."""
    out = bytes.fromhex(str(case.out))
    found = [Finding(*guess) for guess in spelling(curve, op, out, got, work.result)]
    if found or not work.routine or op.startswith(("ecdsa", "eddsa")):
        return found
    guesses = list(_alternatives(curve, op, case, work))
    tried = zip(guesses, run_all(curve, [request for _, request in guesses]), strict=True)
    return [Finding(*guess) for (guess, _), point in tried if _written(curve, op, point) == got]
