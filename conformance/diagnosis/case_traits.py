"""The traits that a case states: in its flags, and in what it was built to find."""

from collections.abc import Iterator

from curveproof.conformance.diagnosis import traits
from curveproof.conformance.diagnosis.computation import Step
from curveproof.conformance.diagnosis.traits import Trait, aimed
from curveproof.engine.curves import Curve, Model
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import GeneratedCase
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.search.targets import Recoding, Target

CARRY = aimed("carry", "a coordinate or an intermediate value is at the edge of a limb or of p")

TARGET_TRAITS = {
    Target.FIELD_EDGE: CARRY,
    Target.ZERO_PARTWAY: CARRY,
    Target.S_EDGE: aimed("carry", "s or its inverse is at the edge of a limb or of n"),
    Target.SCALAR_PRODUCT: aimed("carry", "a product modulo n is at the edge of a limb or of n"),
    Target.SLOW_INVERSION: aimed("inversion", "an inversion takes the most steps"),
    Target.OPERAND_EDGE: aimed(
        "carry", "an operand or the result is at the edge of a limb or of the modulus"
    ),
    Target.LAST_FOLD: aimed("carry", "the last fold or subtraction of a reduction may carry"),
    Target.ROOT_OF_UNITY: aimed("square-root", "the operand's order has a chosen power of two"),
    Target.IMAGINARY_ROOT: aimed("square-root", "the operand is in F_p, and its root is not"),
    Target.RECODING: traits.RECODING,
    Target.DOUBLING_PARTWAY: traits.DOUBLING_PARTWAY,
    Target.INFINITY_PARTWAY: aimed("infinity", "the running sum passes through infinity"),
    Target.RELATED_Y: traits.RELATED_Y,
    Target.NEARLY_EQUAL_POINTS: traits.NEARLY_EQUAL,
    Target.SMALL_ORDER_DIFFERENCE: aimed(
        "incomplete-formulas", "the points added differ by one of small order"
    ),
    Target.SCALAR_EDGE: traits.SCALAR_EDGE,
    Target.SCALAR_WORDS: aimed(
        "scalar-words", "the scalar has words or digits of all zeros or all ones"
    ),
    Target.DECOMPOSITION: aimed("decomposition", "the scalar is at an edge of the lattice"),
    Target.CLAMPING: aimed("clamping", "a bit that clamping fixes arrives wrong"),
    Target.NEARLY_TRUE_SIGNATURE: aimed(
        "partial-comparison", "the signature is right in some words only"
    ),
    Target.R_AT_INFINITY: traits.R_AT_INFINITY,
    Target.R_WRONGLY_REDUCED: aimed(
        "rx-not-reduced", "r matches R's x only modulo p or a power of two"
    ),
    Target.DER_SIZE: aimed("signature-edge", "r or s has an unusual length in DER"),
    Target.DIGEST: aimed("digest", "the digest's length or value is at an edge"),
    Target.MESSAGE: aimed("message-length", "the message's length is at an edge of a block"),
    Target.DOMAIN: aimed("domain-separation", "the context or tag has an unusual length or byte"),
    Target.SHORT_HASH: aimed(
        "leading-zero", "a hashed value starts with 00 or is near its maximum"
    ),
    Target.MAP_EXCEPTION: aimed("map-exception", "u is one of the map's exceptional inputs"),
}

FLAG_TRAITS = {
    "high-s": Trait("high-s", "s is above n/2"),
    "wrapped-r": Trait("rx-not-reduced", "R's x is n or more, so r is x - n"),
    "recovery-high-s": Trait("high-s", "s is above n/2"),
    "recovery-wrapped-r": Trait("rx-not-reduced", "the recovery id says that R's x is r + n"),
    "unusual-message-size": Trait("message-length", "the message does not have 32 bytes"),
    "long-dst": Trait("domain-separation", "the tag has more than 255 bytes"),
    "truncated-digest": Trait("digest", "the digest has more bits than n"),
    "unreduced-digest": Trait("digest", "the digest is n or more"),
    "short-digest": Trait("digest", "the digest is under 20 bytes"),
    "long-digest": Trait("digest", "the digest is over 64 bytes"),
    "nonce-retry": Trait("nonce", "RFC 6979's first nonce is out of range"),
    "leading-zero": Trait("leading-zero", "the output starts with a zero byte"),
    "infinity-input": Trait("infinity", "an input is the neutral element"),
    "infinity-as-origin": Trait("infinity", "an input is (0, 0), which stands for infinity"),
    "zcash-infinity": Trait("infinity", "an input is the neutral element"),
    "infinity-result": Trait("infinity", "the result is the neutral element"),
    "zero-secret": Trait("infinity", "the result is the neutral element"),
    "zero-scalar": Trait("scalar-edge", "the scalar is zero"),
    "unreduced-scalar": Trait("long-scalar", "the scalar is n or more"),
    "unreduced-private-key": Trait("long-scalar", "the private key is more than n"),
    "oversize-scalar": Trait("long-scalar", "the scalar has more bytes than n"),
    "non-canonical": Trait("coordinate-range", "an input is not written canonically"),
    "non-canonical-x": Trait("coordinate-range", "x is not written canonically"),
    "unreduced-operand": Trait("unreduced-operand", "an operand is not below the modulus"),
    "inverse-of-zero": Trait("inversion", "the operand is zero"),
    "empty-sum": Trait("term-count", "the sum has no terms"),
    "compressed": Trait("compression", "a point is compressed"),
    "hybrid": Trait("compression", "a point is in hybrid form"),
    "small-order": Trait("incomplete-formulas", "a point has small order"),
    "mixed-order": Trait("incomplete-formulas", "a point is outside the subgroup"),
}


def target_of(case: Case) -> Target | None:
    """What the case was built to find. One that was read from a file does not say."""
    return case.target if isinstance(case, GeneratedCase) else None


def recoding_of(case: Case) -> Recoding | None:
    return case.recoding if isinstance(case, GeneratedCase) else None


def _flag_traits(case: Case, step: Step | None) -> Iterator[Trait]:
    for flag in case.flags:
        # A sum that is neutral has a trait of its own, which says more.
        is_neutral_sum = flag == "infinity-result" and step is not None and step.is_sum
        # Clamping turns any point of small order into infinity, and that is what is special.
        is_clamped_away = flag == "small-order" and "zero-secret" in case.flags
        if flag in FLAG_TRAITS and not (is_neutral_sum or is_clamped_away):
            yield FLAG_TRAITS[flag]
        if FLAGS[flag].verdict == "invalid":
            yield traits.invalid_as(flag)
        if case.result == "valid" and FLAGS[flag].verdict != "valid":
            yield Trait("policy", f"the policy asks that {flag} be accepted")


def case_traits(curve: Curve, case: Case, step: Step | None) -> Iterator[Trait]:
    yield from _flag_traits(case, step)
    target = target_of(case)
    if target in TARGET_TRAITS:
        yield TARGET_TRAITS[target]
    if target is Target.LAST_FOLD:
        yield TARGET_TRAITS[Target.OPERAND_EDGE]
    if target is Target.INFINITY_PARTWAY:
        yield traits.OPPOSITE_POINTS
    # An Edwards point with a zero coordinate has small order, so no such multiple is met.
    if target is Target.ZERO_PARTWAY and curve.model is not Model.EDWARDS:
        yield traits.ZERO_COORDINATE
