"""Explains an invalid input that was accepted, by naming the check that is missing."""

from collections import Counter
from collections.abc import Sequence

from curveproof.conformance.diagnosis.case_traits import target_of
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.encodings.values import DER_SIGNATURE, EcdsaSignature, Integer, PointType
from curveproof.vectors.formats.cases import read_inputs
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.operations import Operation
from curveproof.vectors.operations.curve_sets import is_prime_weierstrass
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import cubic_of

MAX_UNCHECKED_PRODUCTS = 30  # each costs a multiplication on Python's integers

# A cause, and the start of a sentence.
MissingCheck = tuple[str, str]

MISSING_CHECKS: dict[str, MissingCheck] = {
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
    "non-square": ("square-root", "The root is not squared and compared with the operand"),
    "unreduced-element": ("coordinate-range", "s, with its top bit, is not checked to be below p"),
    "negative-element": ("malformed-point", "A check of a sign, or of y = 0, is missing"),
    "negative-zero": ("malformed-point", "A sign bit that names −0 is not refused"),
    "weak-twist": ("twist-accepted", "x is not checked to belong to the curve and not its twist"),
    "non-canonical-r": ("r-encoding", "R is decoded leniently, and not compared as bytes"),
    "malformed-signature": ("signature-length", "The signature's length is not checked"),
    "signature-out-of-range": ("signature-range", "S is not checked to be below n"),
    "ber-signature": ("der", "The parser takes a length or an integer that is not minimal"),
    "false-signature": ("false-signature", "The verification equation is not enforced"),
    "r-beyond-field": ("signature-range", "R's x is not checked to be below p"),
    "r-off-curve": ("twist-accepted", "Finding R from r does not check that its root is one"),
    "odd-r": ("false-signature", "R's y is not checked to be even"),
    "long-context": ("domain-separation", "The context is not checked to have at most 255 bytes"),
}


def _is_unchecked_result(curve: Curve, operation: Operation, answer: Answer) -> bool:
    """Whether the output is the point's multiple on whichever curve that point lies.

    Chord and tangent never use the coefficient b, so they work on all those curves.
    """
    point_name = operation.input_of(PointType)
    if not (point_name and is_prime_weierstrass(curve) and isinstance(operation.output, PointType)):
        return False
    inputs = read_inputs(operation, answer.case.inputs)
    coordinates = operation.inputs[point_name].numbers(curve, inputs[point_name])
    if len(coordinates) != 2:
        return False
    x, y = (coordinate.value % curve.field.p for coordinate in coordinates)
    k = 1
    if scalar_name := operation.input_of(Integer):
        [scalar] = operation.inputs[scalar_name].numbers(curve, inputs[scalar_name])
        k = scalar.value
    product = cubic_of(curve).mul(k, (x, y))
    return product is not None and curve.field.to_bytes(product[0]).hex() in str(answer.value)


def _signature_check(
    curve: Curve, form: EcdsaSignature, sig: bytes, flag: str
) -> MissingCheck | None:
    """Says more than `MISSING_CHECKS` can, from the ECDSA signature itself."""
    if flag == "malformed-signature" and form is DER_SIGNATURE:
        return "der", "The parser does not insist on one SEQUENCE of exactly two INTEGERs"
    pair = form.read(curve, sig)
    if pair is None:
        return None
    r, s = pair
    if flag == "ber-signature" and sig.startswith(DER_SIGNATURE.write(curve, r, s)):
        return "der", "Bytes after the signature are ignored"
    if flag == "signature-out-of-range":
        if r < 0 or s < 0:
            return "der", "A negative INTEGER is read as a positive one"
        name, value = ("s", s) if 0 < r < curve.order else ("r", r)
        bound = "nonzero" if value == 0 else "below n"
        return "signature-range", f"{name} is not checked to be {bound}"
    return None


def _missing_check(curve: Curve, operation: Operation, case: Case, flag: str) -> MissingCheck:
    """The check that would have refused the case for this flag."""
    if flag == "off-curve" and ("compressed" in case.flags or is_rfc_8032(curve)):
        return "twist-accepted", "Decompression does not check that its square root is one"
    if flag == "false-signature" and target_of(case) is Target.DOMAIN:
        return "domain-separation", "A signature of another scheme or context is accepted"
    for name, form in operation.inputs.items():
        if isinstance(form, EcdsaSignature):
            sig = form.from_text(name, case.inputs[name])
            if check := _signature_check(curve, form, sig, flag):
                return check
    if flag in MISSING_CHECKS:
        return MISSING_CHECKS[flag]
    return "policy", f"The policy refuses inputs that are flagged {flag}"


def reasons_to_refuse(case: Case) -> list[str]:
    """The flags for which the case is invalid, the gravest first.

    If only the policy makes it invalid, any of its flags may be the reason.
    """
    invalid = [flag for flag in case.flags if FLAGS[flag].verdict == "invalid"]
    return sorted(invalid, key=lambda flag: not FLAGS[flag].fatal) or case.flags


def explain_acceptance(
    curve: Curve, operation: Operation, answers: Sequence[Answer]
) -> dict[str, Finding]:
    """A finding for each accepted case, by id. `answers` are those to the invalid cases."""
    accepted = [answer for answer in answers if answer.failed]
    asked = Counter(flag for answer in answers for flag in reasons_to_refuse(answer.case))
    reasons = [reasons_to_refuse(answer.case) for answer in accepted]
    missed = Counter(flag for flags in reasons for flag in flags)
    missed_alone = {flags[0] for flags in reasons if len(flags) == 1}
    off_curve = [answer.case for answer in accepted if "off-curve" in answer.case.flags]
    only_twist = all(target_of(case) is Target.TWIST for case in off_curve)

    def evidence(flag: str) -> tuple[bool, bool]:
        """A flag explains a case best if it gets through on its own, and next if it always does."""
        return flag in missed_alone, missed[flag] == asked[flag]

    findings = {}
    products_left = MAX_UNCHECKED_PRODUCTS
    for answer, flags in zip(accepted, reasons, strict=True):
        flag = max(flags, key=evidence)
        sometimes_refused = missed[flag] < asked[flag]
        cause, sentence = _missing_check(curve, operation, answer.case, flag)
        if cause == "no-curve-check" and only_twist:
            cause, sentence = "twist-accepted", "The check of the curve's equation passes its twist"
        if "infinity-as-origin" in answer.case.flags and sometimes_refused:
            cause, sentence = "no-curve-check", "(0, 0) is not found to be off the curve"
        if cause == "no-curve-check" and products_left > 0:
            products_left -= 1
            if _is_unchecked_result(curve, operation, answer):
                sentence += ", and the answer is the unchecked result"
        if sometimes_refused:
            share = f"{missed[flag]} of {asked[flag]}"
            sentence += f", at least here: {share} {flag} cases are accepted"
        findings[answer.case.id] = Finding(cause, f"{sentence}.")
    return findings
