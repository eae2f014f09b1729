"""The two ASN.1 structures of the contract: ECDSA signatures, and public keys.

Reading takes any BER. A value is DER if writing what was read gives its bytes back.
"""

from functools import cache
from typing import NamedTuple

from asn1crypto import core, parser

INTEGER, BIT_STRING, OCTET_STRING, NULL, OID, SEQUENCE = 0x02, 0x03, 0x04, 0x05, 0x06, 0x30
EC_PUBLIC_KEY = "1.2.840.10045.2.1"

Element = tuple[int, bytes]  # an identifier byte, and contents


def element(tag: int, contents: bytes) -> bytes:
    encoded: bytes = parser.emit(tag >> 6, tag >> 5 & 1, tag & 0x1F, contents)
    return encoded


def signed_bytes(number: int) -> bytes:
    """The shortest two's complement."""
    return number.to_bytes(max(number, ~number).bit_length() // 8 + 1, signed=True)


def integer(number: int) -> bytes:
    return element(INTEGER, signed_bytes(number))


@cache
def oid(dotted: str) -> bytes:
    encoded: bytes = core.ObjectIdentifier(dotted).dump()
    return encoded


def _first(data: bytes) -> tuple[Element, bytes]:
    """An element, and what follows it."""
    kind, method, tag, header, contents, trailer = parser.parse(data)
    rest = data[len(header) + len(contents) + len(trailer) :]
    return (kind << 6 | method << 5 | min(tag, 0x1F), contents), rest


def read_pair(data: bytes) -> tuple[Element, Element | None]:
    """The one or two members of the SEQUENCE that `data` starts with, or a ValueError."""
    (tag, contents), _ = _first(data)
    first, rest = _first(contents)
    second, rest = _first(rest) if rest else (None, b"")
    if tag != SEQUENCE or rest:
        raise ValueError("not a SEQUENCE of one or two members")
    return first, second


def write_signature(r: int, s: int) -> bytes:
    return element(SEQUENCE, integer(r) + integer(s))


def read_signature(data: bytes) -> tuple[int, int]:
    match read_pair(data):
        case (r_tag, r), (s_tag, s) if r_tag == s_tag == INTEGER and r and s:
            return int.from_bytes(r, signed=True), int.from_bytes(s, signed=True)
    raise ValueError("not two integers")


class PublicKey(NamedTuple):
    """A SubjectPublicKeyInfo. `algorithm` and `parameters` are whole DER elements."""

    algorithm: bytes
    parameters: bytes
    key: bytes

    def write(self) -> bytes:
        identifier = element(SEQUENCE, self.algorithm + self.parameters)
        return element(SEQUENCE, identifier + element(BIT_STRING, b"\0" + self.key))

    @property
    def is_explicit(self) -> bool:
        return self.parameters.startswith(bytes([SEQUENCE]))


def named_key(curve_oid: str, point: bytes) -> PublicKey:
    return PublicKey(oid(EC_PUBLIC_KEY), oid(curve_oid), point)


@cache
def _named_header(curve_oid: str, size: int) -> bytes:
    return named_key(curve_oid, bytes(size)).write()[:-size]


def plain_key(data: bytes, curve_oid: str, size: int) -> bytes | None:
    """Without parsing: the point, if this is the DER of `named_key` with one of this size."""
    return data[-size:] if data[:-size] == _named_header(curve_oid, size) else None


def read_public_key(data: bytes) -> PublicKey:
    identifier, bits = read_pair(data)
    if not bits or bits[0] != BIT_STRING or bits[1][:1] != b"\0":
        raise ValueError("the key is not a BIT STRING of whole bytes")
    algorithm, parameters = read_pair(element(*identifier))
    return PublicKey(element(*algorithm), element(*parameters) if parameters else b"", bits[1][1:])
