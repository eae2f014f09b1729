"""The kind of fault that a case was built to find. Diagnosis reads this, and never a case's id."""

from enum import StrEnum, auto
from typing import NamedTuple


class Target(StrEnum):
    """A case needs one only where its flags and values do not show what it is for."""

    NOTHING = auto()  # the inputs are random

    # Field arithmetic
    FIELD_EDGE = auto()  # a field element is at the edge of a limb or of p
    ZERO_PARTWAY = auto()  # a multiple on the way to the result has a coordinate at or near zero
    S_EDGE = auto()  # ECDSA's s, or its inverse, is at the edge of a limb or of n
    SCALAR_PRODUCT = auto()  # so is a product modulo n, or each of its factors
    SLOW_INVERSION = auto()  # a modular inversion takes unusually many steps
    OPERAND_EDGE = auto()  # an operand or the result of bare arithmetic is at such an edge
    LAST_FOLD = auto()  # its result is congruent to about a power of two at which numbers are split
    ROOT_OF_UNITY = auto()  # the power of two in a square's order is a rare one
    IMAGINARY_ROOT = auto()  # in F_p², the square is in F_p and its root is not

    # The group law
    RECODING = auto()  # a recoding of the scalar makes an addition a doubling
    DOUBLING_PARTWAY = auto()  # a double multiplication adds its running sum to itself
    INFINITY_PARTWAY = auto()  # its running sum passes through infinity
    RELATED_Y = auto()  # two points that are added have equal or opposite y
    NEARLY_EQUAL_POINTS = auto()  # their coordinates agree in some words only
    SMALL_ORDER_DIFFERENCE = auto()  # they differ by a point of small order
    TWIST = auto()  # the point is on the quadratic twist

    # Scalars
    SCALAR_EDGE = auto()  # near a multiple of the order
    SCALAR_WORDS = auto()  # words or digits of all zeros or all ones
    DECOMPOSITION = auto()  # at an edge of an endomorphism's lattice
    CLAMPING = auto()  # a bit that clamping fixes arrives wrong

    # Signatures
    NEARLY_TRUE_SIGNATURE = auto()  # it is right in some words only
    R_AT_INFINITY = auto()
    R_WRONGLY_REDUCED = auto()  # r matches R's x only modulo p or a power of two
    DER_SIZE = auto()  # the signature's length is at an edge of DER's length field
    DIGEST = auto()  # the digest's length or value is at an edge
    MESSAGE = auto()  # the message's length, or a hash of it, is at an edge
    DOMAIN = auto()  # a context or tag is at an edge, or the signature is another scheme's

    # Hashing to a curve
    SHORT_HASH = auto()  # a value on the way starts with a zero byte, or is near its maximum
    MAP_EXCEPTION = auto()  # the map would divide by zero, or meets an x of zero or of small order


class Recoding(NamedTuple):
    """The method of multiplication for which a scalar with the target RECODING was made."""

    method: str  # with its width, such as "booth-5"
    addition: str  # which one doubles: "last", "top", "comb" or "lengthened"
