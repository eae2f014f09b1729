"""What is unusual about a case. A fault shows as a trait that the failing cases share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curveproof.conformance.diagnosis.anatomy import Work
from curveproof.conformance.diagnosis.signatures import read_r_and_s
from curveproof.engine.curves import AFFINE, Curve, Model, Point
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.flags import FLAGS


class Trait(NamedTuple):
    cause: str
    where: str  # finishes "the cases where ..."
    aimed: bool = False  # the cases aim at many variants of one fault, so few need to fail
    strict: bool = False  # another fault would fail some of them, so all must


EQUAL = Trait("doubling", "the two points of the last addition are equal")
RECODING = Trait("doubling", "a recoding of the scalar makes an addition a doubling", True)
PARTWAY_EQUAL = Trait("doubling", "an addition in the double multiplication is a doubling", True)
OPPOSITE = Trait("opposite-points", "a point is added to its negative", True)
PARTWAY_NEUTRAL = Trait("infinity", "the running sum passes through infinity", True)
RELATED_Y = Trait("related-y", "the points added have different x, and equal or opposite y", True)
ZERO = Trait("zero-coordinate", "an input, result or multiple has a zero coordinate", True)
CARRY = Trait(
    "carry", "a coordinate or an intermediate value is at the edge of a limb or of p", True
)
SCALAR_EDGE = Trait("scalar-edge", "the scalar is near 0 or a multiple of n", True)
WORDS = Trait("scalar-words", "the scalar has words or digits of all zeros or all ones", True)
PARTIAL = Trait("partial-comparison", "two coordinates agree in some words only", True)
NEUTRAL_R = Trait("infinity", "R is the point at infinity", True)
# These explain only refusals: a test of a range, or for zero, that stops after one word.
ZERO_WORDS = {
    end: Trait("partial-comparison", f"the result is refused, and its {end} 64 bits are zero")
    for end in ("lowest", "highest")
}
UNDER_P = {
    name: Trait("coordinate-range", f"an input is refused, and its {name} is just under p")
    for name in "xy"
}
REFUSALS = {*ZERO_WORDS.values(), *UNDER_P.values()}

# What a case was built to probe, by a pattern for the end of its id. The first match counts.
PURPOSES: list[tuple[str, Trait]] = [
    (
        "^torsion-(sum|last)",
        Trait("incomplete-formulas", "the points added differ by one of small order", True),
    ),
    ("^[a-z]+-addition/", RECODING),
    ("^(related-[pkt]|lone|interleaved).*lambda", RELATED_Y),
    ("^(related-[pkt]|lone|interleaved).*(infinity|cancel)", PARTWAY_NEUTRAL),
    ("^related-(point|key)/minus.*(equal|ones)", PARTWAY_NEUTRAL),
    ("^(related-[pkt]|lone|interleaved)", PARTWAY_EQUAL),
    ("^shared-y", RELATED_Y),
    ("^nearly-equal", PARTIAL),
    ("^nearly-r/infinity", NEUTRAL_R),
    (
        "^nearly-(r/(bit|low)|true/.*bit)",
        Trait("partial-comparison", "the signature is right in some words only", True),
    ),
    (
        "^wrapped-r/[^/]+/",
        Trait("rx-not-reduced", "r matches R's x only modulo p or a power of two", True),
    ),
    (
        "-edge/.*(slow|divstep|euclid|gcd|fibonacci)",
        Trait("inversion", "an inversion takes the most steps", True),
    ),
    ("^s-edge", Trait("carry", "s or its inverse is at the edge of a limb or of n", True)),
    ("^[a-z]+-edge/", CARRY),
    ("^(scalar-bits|repeated-window)/", WORDS),
    ("^(scalar|uneven-scalars|effective-scalar|twist-scalar)/", SCALAR_EDGE),
    (
        "^(decomposition|halves)/",
        Trait("decomposition", "the scalar is at an edge of the lattice", True),
    ),
    ("^(wrong-)?digest/", Trait("digest", "the digest's length or value is at an edge", True)),
    ("^der-size/", Trait("signature-edge", "r or s has an unusual length in DER", True)),
    ("^clamping/", Trait("clamping", "a bit that clamping fixes arrives wrong", True)),
    (
        "^[a-z-]*message[a-z-]*/",
        Trait("message-length", "the message's length is at an edge of a block", True),
    ),
]

FLAG_TRAITS = {
    "high-s": Trait("high-s", "s is above n/2"),
    "wrapped-r": Trait("rx-not-reduced", "R's x is n or more, so r is x - n"),
    "truncated-digest": Trait("digest", "the digest has more bits than n"),
    "unreduced-digest": Trait("digest", "the digest is n or more"),
    "short-digest": Trait("digest", "the digest is under 20 bytes"),
    "long-digest": Trait("digest", "the digest is over 64 bytes"),
    "nonce-retry": Trait("nonce", "RFC 6979's first nonce is out of range"),
    "leading-zero": Trait("leading-zero", "the output starts with a zero byte"),
    "infinity-input": Trait("infinity", "an input is the neutral element"),
    "infinity-as-origin": Trait("infinity", "an input is (0, 0), which stands for infinity"),
    "infinity-result": Trait("infinity", "the result is the neutral element"),
    "zero-secret": Trait("infinity", "the result is the neutral element"),
    "zero-scalar": Trait("scalar-edge", "the scalar is zero"),
    "unreduced-scalar": Trait("long-scalar", "the scalar is n or more"),
    "unreduced-private-key": Trait("long-scalar", "the private key is more than n"),
    "oversize-scalar": Trait("long-scalar", "the scalar has more bytes than n"),
    "non-canonical": Trait("coordinate-range", "an input is not written canonically"),
    "non-canonical-x": Trait("coordinate-range", "x is not written canonically"),
    "compressed": Trait("compression", "a point is compressed"),
    "hybrid": Trait("compression", "a point is in hybrid form"),
    "small-order": Trait("incomplete-formulas", "a point has small order"),
    "mixed-order": Trait("incomplete-formulas", "a point is outside the subgroup"),
}


def tail(case: Case) -> str:
    return case.id.split("/", 2)[-1]


def stated_traits(case: Case) -> Iterator[Trait]:
    """From the case's flags and id, which cost no arithmetic."""
    # A sum that is neutral has a trait of its own, which says more.
    flags = set(case.flags) - ({"infinity-result"} if {"q", "l"} & case.inputs.keys() else set())
    yield from (FLAG_TRAITS[flag] for flag in flags if flag in FLAG_TRAITS)
    if case.result == "valid":
        optional = (flag for flag in case.flags if FLAGS[flag].verdict != "valid")
        yield from (
            Trait("policy", f"the policy asks that {flag} be accepted") for flag in optional
        )
    purpose = next((trait for pattern, trait in PURPOSES if re.search(pattern, tail(case))), None)
    if purpose:
        yield purpose
    if purpose == PARTWAY_NEUTRAL:
        yield OPPOSITE


def _sum_traits(curve: Curve, work: Work, verifying: bool) -> Iterator[Trait]:
    first, second = work.terms
    (_, y), (_, v) = map(curve.coordinates, work.terms)
    if curve.neutral in work.terms:
        yield Trait("infinity", "a term of the sum is the neutral element")
        side = "first" if first == curve.neutral else "second"
        yield Trait("infinity", f"the {side} term of the sum is the neutral element")
    elif first == second:
        yield from (EQUAL, PARTWAY_EQUAL) if work.scalars else (EQUAL,)
    elif work.result == curve.neutral:
        last = Trait("opposite-points", "the last addition adds a point to its negative")
        yield from (NEUTRAL_R,) if verifying else (OPPOSITE, last)
    elif curve.model is Model.WEIERSTRASS and (y == v or not (y + v) % curve.field.p):
        yield RELATED_Y
    elif (x := curve.x_bytes(first))[:8] == (u := curve.x_bytes(second))[:8] or x[-8:] == u[-8:]:
        yield PARTIAL


def _point_traits(curve: Curve, role: str, point: Point, x_only: bool) -> Iterator[Trait]:
    if point == curve.neutral or point[0] != AFFINE:
        return
    for name, data in zip(
        "x" if x_only else "xy", (curve.x_bytes(point), curve.y_bytes(point)), strict=False
    ):
        if role == "an input" and 0 < curve.field.p - int.from_bytes(data) < 1 << 32:
            yield UNDER_P[name]
        if not any(data):
            yield from (ZERO, Trait("zero-coordinate", f"{role} has {name} = 0"))
        if int.from_bytes(data[:2]) < (256 if curve.field.p.bit_length() % 8 != 1 else 1):
            yield Trait("leading-zero", f"{role}'s {name} starts with a zero byte")
            yield Trait("leading-zero", f"a coordinate of {role} starts with a zero byte")


def _scalar_traits(curve: Curve, k: int) -> Iterator[Trait]:
    n = curve.order
    wraps, offset = divmod(k + n // 2, n)
    if abs(offset := offset - n // 2) <= 2 and wraps <= 8:
        yield SCALAR_EDGE
        value = f"{wraps * (wraps > 1) or ''}n{f' {offset:+}' * bool(offset)}" if wraps else k
        yield Trait("scalar-edge", f"the scalar is {value}")
    if k in (1, n - 2, n - 1):
        where = "the scalar is 1, n - 2 or n - 1, so a ladder that adds n or 2n meets infinity"
        yield Trait("infinity", where, strict=True)
    if k.bit_length() <= n.bit_length() - 8:
        yield Trait("leading-zero", "the scalar starts with a zero byte")
    for size in (32, 64):
        words = [k >> at & (1 << size) - 1 for at in range(0, k.bit_length(), size)]
        for name, word in (("zeros", 0), ("ones", (1 << size) - 1)):
            if word in words:
                yield Trait("scalar-words", f"the scalar has a {size}-bit word of {name}")


def _signature_traits(curve: Curve, op: str, case: Case) -> Iterator[Trait]:
    digest, n = bytes.fromhex(case.inputs["digest"]), curve.order
    size = curve.scalar_size
    facts = {
        "the digest starts with a zero byte": digest[:1] == b"\0",
        "the digest starts with a zero byte and is longer than n": digest[:1] == b"\0"
        and len(digest) > size,
        "the digest is zero modulo n": leftmost_bits(curve, digest) % n == 0,
        "the digest is shorter than n": len(digest) < size,
        f"the digest has {len(digest)} bytes": True,
        f"the hash is {case.inputs.get('hash')}": "hash" in case.inputs,
    }
    yield from (Trait("digest", where) for where, holds in facts.items() if holds)
    sig = case.inputs.get("sig") or case.out or ""
    pair = read_r_and_s(curve, op, bytes.fromhex(str(sig)))
    for name, value in zip("rs", pair or (), strict=False):
        ends = {1: "1", 2: "2", n - 1: "n - 1", n // 2: "(n - 1)/2", n // 2 + 1: "(n + 1)/2"}
        if value in ends:
            yield Trait("signature-edge", f"{name} is {ends[value]}")
        for bits in (32, 64, 128, n.bit_length() - 32):
            for place, distance in (("0", value), ("n/2", value - n // 2), ("n", value - n)):
                if distance.bit_length() <= bits:
                    yield Trait("signature-edge", f"{name} is within 2^{bits} of {place}")
        if value.bit_length() <= n.bit_length() - 8:
            yield from (
                Trait("leading-zero", f"{n} starts with a zero byte") for n in (name, "r or s")
            )


def computed_traits(curve: Curve, op: str, case: Case, work: Work) -> Iterator[Trait]:
    if work.terms:
        yield from _sum_traits(curve, work, "verify" in op)
    x_only = work.routine.startswith("ladder")
    for point in work.points:
        yield from _point_traits(curve, "an input", point, x_only)
    if work.result:
        yield from _point_traits(curve, "the result", work.result, x_only)
        x = curve.x_bytes(work.result)
        ends = {"lowest": x[-8:], "highest": x[:8]}
        yield from (ZERO_WORDS[end] for end, word in ends.items() if any(x) and not any(word))
    for k in work.scalars:
        yield from _scalar_traits(curve, k)
    if re.search("^midway-edge/.*/[xy]/lowest", tail(case)) and curve.model is not Model.EDWARDS:
        yield ZERO
    if op.startswith("ecdsa"):
        yield from _signature_traits(curve, op, case)
    if "msg" in case.inputs:
        length = len(case.inputs["msg"]) // 2
        limits = (limit for limit in (32, 64, 128, 256, 1024, 4096) if length >= limit)
        yield from (Trait("message-length", f"the message has {n} bytes or more") for n in limits)
        yield from [Trait("message-length", "the message is empty")] * (not length)
