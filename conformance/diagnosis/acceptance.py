"""Explains an invalid input that was accepted: the check that is missing."""

from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.diagnosis.signatures import read_r_and_s
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.judging.flags import FLAGS

UNCHECKED_PRODUCTS = 30  # each costs a multiplication on Python's integers

MISSING_CHECKS = {
    "malformed": ("malformed-point", "The length, prefix or unused bits are not checked"),
    "off-curve": ("no-curve-check", "The curve's equation is not checked"),
    "wrong-curve": ("wrong-curve", "The key's curve and algorithm are not compared with ours"),
    "infinity-key": ("infinity-key", "The key is not checked to differ from infinity"),
    "small-order-key": ("small-order-key", "The key's order is not checked"),
    "zero-private-key": ("zero-private-key", "The private key is not checked to be in [1, n - 1]"),
    "neutral-secret": ("neutral-secret", "The shared point is not checked to differ from neutral"),
    "no-encoding": ("infinity", "A result at infinity is given coordinates, as if 1/0 were 0"),
    "not-in-subgroup": ("subgroup-check", "A point outside the subgroup is said to be in it"),
    "key-outside-subgroup": ("subgroup-check", "[n]P is not checked to be infinity"),
    "coordinate-out-of-range": ("coordinate-range", "Coordinates are not checked to be below p"),
    "negative-zero": ("malformed-point", "A sign bit that names −0 is not refused"),
    "weak-twist": ("twist-accepted", "x is not checked to belong to the curve and not its twist"),
    "non-canonical-r": ("r-encoding", "R is decoded leniently, and not compared as bytes"),
    "malformed-signature": ("signature-length", "The signature's length is not checked"),
    "signature-out-of-range": ("signature-range", "S is not checked to be below n"),
    "ber-signature": ("der", "The parser takes a length or an integer that is not minimal"),
    "false-signature": ("false-signature", "The verification equation is not enforced"),
}
Affine = tuple[int, int] | None


def _unchecked_product(curve: Curve, k: int, point: tuple[int, int]) -> Affine:
    """Chord and tangent never use b, so they work on whichever curve the point is on."""
    p, a = curve.field.p, int(curve.params["a"], 16)

    def add(one: Affine, other: Affine) -> Affine:
        if not one or not other:
            return one or other
        (x, y), (u, v) = one, other
        if (x - u) % p == 0 and (y + v) % p == 0:
            return None
        top, bottom = (3 * x * x + a, 2 * y) if one == other else (v - y, u - x)
        slope = top * pow(bottom, -1, p)
        new_x = (slope * slope - x - u) % p
        return new_x, (slope * (x - new_x) - y) % p

    total: Affine = None
    for bit in f"{k:b}":
        total = add(add(total, total), point if bit == "1" else None)
    return total


def _is_unchecked_result(curve: Curve, answer: Answer) -> bool:
    inputs, size, p = answer.case.inputs, curve.field.size, curve.field.p
    if curve.model is not Model.WEIERSTRASS or curve.field.degree > 1 or "sig" in inputs:
        return False
    data = bytes.fromhex(inputs.get("p") or inputs.get("public", ""))[-2 * size :]
    point = int.from_bytes(data[:size]) % p, int.from_bytes(data[size:]) % p
    product = _unchecked_product(
        curve, int(inputs.get("k") or inputs.get("private", "1"), 16), point
    )
    return bool(product and product[0].to_bytes(size).hex() in str(answer.value))


def _detail(curve: Curve, op: str, flag: str, answer: Answer) -> tuple[str, str]:
    sig = bytes.fromhex(answer.case.inputs.get("sig", ""))
    pair = read_r_and_s(curve, op, sig) if op.startswith("ecdsa") else None
    if flag == "off-curve" and ("compressed" in answer.case.flags or is_rfc_8032(curve)):
        return "twist-accepted", "Decompression does not check that its square root is one"
    if flag == "malformed-signature" and op.endswith("_der"):
        return "der", "The parser does not insist on one SEQUENCE of exactly two INTEGERs"
    if flag == "ber-signature" and pair and sig.startswith(der.write_signature(*pair)):
        return "der", "Bytes after the signature are ignored"
    if flag == "signature-out-of-range" and pair:
        if min(pair) < 0:
            return "der", "A negative INTEGER is read as a positive one"
        name, value = ("s", pair[1]) if 0 < pair[0] < curve.order else ("r", pair[0])
        return "signature-range", f"{name} is not checked to be {'below n' if value else 'nonzero'}"
    policy = "policy", f"The policy refuses inputs that are flagged {flag}"
    return MISSING_CHECKS.get(flag, policy)


def _barriers(answer: Answer) -> list[str]:
    """The flags for which the case should have been refused, the gravest first."""
    flags = answer.case.flags
    invalid = [flag for flag in flags if FLAGS[flag].verdict == "invalid"]
    return sorted(invalid, key=lambda flag: not FLAGS[flag].fatal) or flags


def explain_acceptance(curve: Curve, op: str, answers: Sequence[Answer]) -> dict[str, Finding]:
    """By case id. `answers` are those to the invalid cases."""
    asked = Counter(flag for answer in answers for flag in _barriers(answer))
    accepted = [answer for answer in answers if answer.failed]
    missed = Counter(flag for answer in accepted for flag in _barriers(answer))
    # A flag that is let through on its own explains a case better than one that never is.
    alone = {flags[0] for answer in accepted if len(flags := _barriers(answer)) == 1}
    off_curve = [answer.case.id for answer in accepted if "off-curve" in answer.case.flags]
    only_twist = all("/twist" in case or "/no-root/" in case for case in off_curve)
    findings, products = {}, 0
    for answer in accepted:
        flag = max(_barriers(answer), key=lambda f: (f in alone, missed[f] == asked[f]))
        cause, sentence = _detail(curve, op, flag, answer)
        if flag == "off-curve" and cause == "no-curve-check" and only_twist:
            cause, sentence = "twist-accepted", "The check of the curve's equation passes its twist"
        if "infinity-as-origin" in answer.case.flags and missed[flag] < asked[flag]:
            cause, sentence = "no-curve-check", "(0, 0) is not found to be off the curve"
        if cause == "no-curve-check" and (products := products + 1) <= UNCHECKED_PRODUCTS:
            sentence += ", and the answer is the unchecked result" * _is_unchecked_result(
                curve, answer
            )
        if missed[flag] < asked[flag]:
            sentence += (
                f", at least here: {missed[flag]} of {asked[flag]} {flag} cases are accepted"
            )
        findings[answer.case.id] = Finding(cause, f"{sentence}.")
    return findings
