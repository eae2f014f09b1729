"""What a family proposes, before an operation turns it into inputs."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from curveproof.engine.curves import Point
from curveproof.engine.curves.fields import Element
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.search.targets import Recoding, Target


class Kind(Enum):
    """Which fields of a probe are set, and what they mean.

    Families give kinds and operations take kinds, so neither names the other.
    """

    RANDOM = auto()  # nothing is special
    NO_INPUTS = auto()  # for an operation that takes none
    SCALAR = auto()  # k
    POINT = auto()  # p, on the curve
    TO_DOUBLE = auto()  # the same, where it matters that p is doubled
    TO_TABULATE = auto()  # the same, where it matters that its first multiples are computed
    PRODUCT = auto()  # p, and perhaps k, are to be multiplied
    ENCODING = auto()  # data, an unusual spelling of p
    BAD_POINT = auto()  # data, malformed or off the curve; perhaps k; perhaps p, which it nearly is
    RESULT = auto()  # p, in the subgroup, is to come out
    MIDWAY = auto()  # p is to be the multiple `reach(k)` of the input
    PAIR = auto()  # p and q are to be added
    OPERANDS = auto()  # the same, where it matters that they are affine
    SUM = auto()  # [k]G + [l]p
    X = auto()  # data, any x; perhaps k
    LADDER_START = auto()  # data, any x, and k, the first bits of the scalar that multiplies it
    HALVES = auto()  # k and l, the two halves of a CHS scalar
    FIELD_OPERAND = auto()  # a, an operand of bare arithmetic in the curve's field
    FIELD_PAIR = auto()  # a and b
    FIELD_FACTORS = auto()  # a and b, which are to be multiplied
    FIELD_RESULT = auto()  # a is to come out
    FIELD_FOLD = auto()  # the same, where the size of the result before its reduction matters
    FIELD_TO_INVERT = auto()  # a
    FIELD_LIMBS = auto()  # a, which is to be squared
    FIELD_SQUARE = auto()  # a, which has roots
    FIELD_RADICAND = auto()  # a, whose root is asked for; it may have none
    SCALAR_OPERAND = auto()  # this and the next five are as those above, but modulo n
    SCALAR_PAIR = auto()
    SCALAR_FACTORS = auto()
    SCALAR_RESULT = auto()
    SCALAR_FOLD = auto()
    SCALAR_TO_INVERT = auto()
    WIDE_SCALAR = auto()  # k, of twice a scalar's size
    TERMS = auto()  # inputs, of a sum of many products
    ZCASH = auto()  # data, in ZCash's form or nearly so
    ELEMENT = auto()  # p, the point in the subgroup of an element of RFC 9496's groups
    ELEMENT_RESULT = auto()  # the same, which is to come out
    BAD_ELEMENT = auto()  # data, which encodes no element
    UNIFORM_BYTES = auto()  # data, from which to derive one
    XDH = auto()  # inputs
    KEY_INFO = auto()  # data, a SubjectPublicKeyInfo
    SIGNATURE = auto()  # signed
    P1363 = auto()  # signed, with data as r‖s
    DER = auto()  # signed, with data as its DER
    SIGNING = auto()  # k, the private key, and message
    EDDSA_KEY = auto()  # inputs
    EDDSA_MESSAGE = auto()  # inputs
    EDDSA_SIGNATURE = auto()  # inputs
    EDDSA_CONTEXT = auto()  # inputs: the context, the message or both
    EDDSA_CTX_SIGNATURE = auto()  # inputs
    EDDSA_PH_SIGNATURE = auto()  # inputs
    RECOVERY = auto()  # inputs
    SCHNORR_SIGNING = auto()  # some inputs, or k, the private key
    SCHNORR_SIGNATURE = auto()  # inputs
    HASHING = auto()  # inputs: the message or the tag
    HASHING_TO_ONE = auto()  # the same, where it matters that one field element is made of them
    HASHING_TO_TWO = auto()  # or that two are
    MAP_INPUT = auto()  # inputs


class Message(NamedTuple):
    hash: str
    digest: bytes
    msg: bytes | None = None  # None if the digest was chosen, and no message has it


class Signed(NamedTuple):
    """An ECDSA signature, true or false, with what it claims to sign."""

    public: bytes
    message: Message
    r: int
    s: int


class Probe(Struct, frozen=True):
    """What one case is to test. Values that are left unset become random ones."""

    name: str  # ends the case's id, and labels its random stream
    comment: str  # whole sentences, true of the values on every curve
    k: int | None = None
    l: int | None = None
    p: Point | None = None
    q: Point | None = None
    data: bytes | None = None
    log: int | None = None  # p is [log]G
    order: int = 0  # of the point, on whichever curve it lies, if that is small
    reach: Callable[[int], int] = lambda k: k  # computing [k]P passes through [reach(k)]P
    message: Message | None = None
    signed: Signed | None = None
    inputs: Inputs | None = None
    target: Target | None = None  # if it differs from the family's
    recoding: Recoding | None = None
    a: Element | None = None
    b: Element | None = None
