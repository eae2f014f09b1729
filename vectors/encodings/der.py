"""Two ASN.1 structures: ECDSA signatures (SEC 1 §C.5) and public keys (RFC 5480 §2).

Reading takes any BER. A value is DER if writing what was read gives its bytes back.
"""

import re
from functools import cache
from typing import NamedTuple

from asn1crypto import core, parser

INTEGER, BIT_STRING, OCTET_STRING, NULL, OID, SEQUENCE = 0x02, 0x03, 0x04, 0x05, 0x06, 0x30
EC_PUBLIC_KEY = "1.2.840.10045.2.1"

# X.690 §8.1.2: an identifier byte has two bits of class, a bit for "constructed", and a number.
NUMBER_MASK = 0x1F
# X.690 §8.19.2: in each arc of an OID, only the last byte is below 80, and the first is not 80.
ARCS = re.compile(rb"(?:(?:[\x81-\xff][\x80-\xff]*)?[\x00-\x7f])+")
MAX_UNUSED_BITS = 7  # X.690 §8.6.2.2

Element = tuple[int, bytes]  # an identifier byte, and contents


def element(tag: int, contents: bytes) -> bytes:
    """The DER of an element with this identifier byte."""
    tag_class = tag >> 6
    constructed = (tag >> 5) & 1
    encoded: bytes = parser.emit(tag_class, constructed, tag & NUMBER_MASK, contents)
    return encoded


def signed_bytes(number: int) -> bytes:
    """The contents of an INTEGER: the shortest two's complement."""
    magnitude = number if number >= 0 else -number - 1
    return number.to_bytes(magnitude.bit_length() // 8 + 1, signed=True)


def integer(number: int) -> bytes:
    return element(INTEGER, signed_bytes(number))


@cache
def oid(dotted: str) -> bytes:
    encoded: bytes = core.ObjectIdentifier(dotted).dump()
    return encoded


def _read_element(data: bytes) -> tuple[Element, bytes]:
    """The first element, and the bytes that follow it."""
    tag_class, constructed, number, header, contents, trailer = parser.parse(data)
    tag = (tag_class << 6) | (constructed << 5) | min(number, NUMBER_MASK)
    end = len(header) + len(contents) + len(trailer)
    return (tag, contents), data[end:]


def read_pair(data: bytes) -> tuple[Element, Element | None]:
    """The one or two members of the SEQUENCE that `data` starts with, or a ValueError."""
    (tag, contents), _ = _read_element(data)
    first, rest = _read_element(contents)
    second = None
    if rest:
        second, rest = _read_element(rest)
    if tag != SEQUENCE or rest:
        raise ValueError("not a SEQUENCE of one or two members")
    return first, second


def write_signature(r: int, s: int) -> bytes:
    return element(SEQUENCE, integer(r) + integer(s))


def read_signature(data: bytes) -> tuple[int, int]:
    """r and s, or a ValueError."""
    match read_pair(data):
        case (r_tag, r), (s_tag, s) if r_tag == s_tag == INTEGER and r and s:
            return int.from_bytes(r, signed=True), int.from_bytes(s, signed=True)
    raise ValueError("not two integers")


def _is_oid(data: bytes) -> bool:
    """Whether this DER element is a well-formed OBJECT IDENTIFIER (X.690 §8.19)."""
    if not data:
        return False
    (tag, contents), _ = _read_element(data)
    return tag == OID and ARCS.fullmatch(contents) is not None


class PublicKey(NamedTuple):
    """A SubjectPublicKeyInfo. `algorithm` and `parameters` are whole DER elements."""

    algorithm: bytes
    parameters: bytes
    key: bytes
    unused_bits: int = 0

    def write(self) -> bytes:
        identifier = element(SEQUENCE, self.algorithm + self.parameters)
        # A BIT STRING starts with the number of its unused bits.
        string = element(BIT_STRING, bytes([self.unused_bits]) + self.key)
        return element(SEQUENCE, identifier + string)

    @property
    def has_two_oids(self) -> bool:
        return _is_oid(self.algorithm) and _is_oid(self.parameters)

    @property
    def is_explicit(self) -> bool:
        """Whether the key spells out its curve's parameters, and does not name the curve."""
        return self.parameters.startswith(bytes([SEQUENCE]))


def named_key(curve_oid: str, point: bytes) -> PublicKey:
    return PublicKey(oid(EC_PUBLIC_KEY), oid(curve_oid), point)


@cache
def _named_header(curve_oid: str, size: int) -> bytes:
    """What comes before a point of `size` bytes in the DER of `named_key`."""
    return named_key(curve_oid, bytes(size)).write()[:-size]


def plain_key(data: bytes, curve_oid: str, size: int) -> bytes | None:
    """The point, if `data` is exactly the DER of `named_key` with a point of `size` bytes.

    Most keys are, and this is far quicker than parsing them.
    """
    if data[:-size] != _named_header(curve_oid, size):
        return None
    return data[-size:]


def read_public_key(data: bytes) -> PublicKey:
    """The parts of a SubjectPublicKeyInfo, or a ValueError."""
    identifier, bit_string = read_pair(data)
    tag, bits = bit_string or (None, b"")
    if tag != BIT_STRING or not bits or bits[0] > MAX_UNUSED_BITS:
        raise ValueError("the key is not a BIT STRING")
    algorithm, parameters = read_pair(element(*identifier))
    parameters_der = element(*parameters) if parameters else b""
    return PublicKey(element(*algorithm), parameters_der, bits[1:], unused_bits=bits[0])
