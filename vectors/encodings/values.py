"""The types of operations' inputs and outputs.

Every value is held as bytes, which may be malformed on purpose. Its type converts them from and
to the text of a case, writes a well-formed value, and says which numbers are in the bytes.
Whether an implementation should accept them is for the operation's judge to say.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from curveproof.engine.curves import Curve, Model, Point
from curveproof.engine.curves.fields import byte_length
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import HASHES, digest_of, leftmost_bits
from curveproof.vectors.encodings.documents import (
    HEX_SCHEMA,
    BadDocumentError,
    PastLimitError,
    hex_bytes,
)
from curveproof.vectors.encodings.points import (
    RFC_8032_SIZES,
    compress_point,
    encode_point,
    is_rfc_8032,
    split_rfc_8032,
)

MAX_SCALAR_BYTES = 256
MAX_INPUT_BYTES = 1 << 16

ByteOrder = Literal["big", "little"]


class Number(NamedTuple):
    """One of the numbers in a value."""

    name: str  # such as "x" or "r"; empty if the value is just this number
    value: int
    modulus: int  # a reduced number is below this
    data: bytes  # the bytes that spell it


@dataclass(frozen=True)
class ValueType:
    """Bytes with no structure, written as hex. The other types extend this."""

    name: str
    description: str
    max_size: int = MAX_INPUT_BYTES

    is_text: ClassVar[bool] = False
    # The types of the other inputs from which `derive` computes this one, if any.
    derived_from: ClassVar[tuple["ValueType", ...]] = ()

    def from_text(self, label: str, text: str) -> bytes:
        """Reads a value as a case states it. Errors call it `label`."""
        try:
            data = hex_bytes(text)
        except ValueError:
            raise BadDocumentError(f"{label} is not hex of whole bytes") from None
        if len(data) > self.max_size:
            raise PastLimitError(f"{label} has {len(data)} bytes, and the limit is {self.max_size}")
        return data

    def to_text(self, data: bytes) -> str:
        return data.hex()

    def json_schema(self) -> dict[str, Any]:
        return HEX_SCHEMA

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        """The numbers in the bytes, from left to right. There are none in a malformed value."""
        return []

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        """That of the numbers in a value, if it has any."""
        return "big"

    def derive(self, *sources: bytes) -> bytes:
        """Computes the value from those of the types in `derived_from`."""
        raise TypeError(f"a {self.name} does not follow from other inputs")


class Truth(ValueType):
    """The output of a test. It is always `true`, since an implementation says no by rejecting."""

    def json_schema(self) -> dict[str, Any]:
        return {"const": True}


class HashName(ValueType):
    """A key of `HASHES`, held as its ASCII bytes."""

    is_text = True

    def from_text(self, label: str, text: str) -> bytes:
        name = text.strip().upper()
        if name not in HASHES:
            raise BadDocumentError(f"unknown hash {text[:40]!r}; there are {', '.join(HASHES)}")
        return name.encode()

    def to_text(self, data: bytes) -> str:
        return data.decode()

    def json_schema(self) -> dict[str, Any]:
        return {"enum": list(HASHES)}


BYTES = ValueType("bytes", "Any bytes.")
MESSAGE = ValueType("message", "Any bytes, or none.")
HASH_NAME = HashName("hash name", f"Text, not hex: one of {', '.join(HASHES)}.")
TRUE = Truth("true", "The JSON value `true`. To say no, reject the input.")


class Digest(ValueType):
    """A digest as ECDSA reads it: SEC 1 §4.1.3, step 5."""

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        return [Number("", leftmost_bits(curve, data), curve.order, data)]


class MessageDigest(Digest):
    """The digest of a message that the case also gives."""

    derived_from = (HASH_NAME, MESSAGE)

    def derive(self, *sources: bytes) -> bytes:
        hash_name, message = sources
        return digest_of(hash_name.decode(), message)


DIGEST = Digest("digest", "Any bytes, of which as many leftmost bits count as n has.")
MESSAGE_DIGEST = MessageDigest(
    "message's digest", "The hash of the message, for libraries that take a digest."
)


@dataclass(frozen=True)
class Integer(ValueType):
    """An unsigned number, such as a scalar."""

    max_size: int = MAX_SCALAR_BYTES
    size: Callable[[Curve], int] = lambda curve: curve.scalar_size
    modulus: Callable[[Curve], int] = lambda curve: curve.order
    byte_order: ByteOrder = "big"

    def read(self, data: bytes) -> int:
        return int.from_bytes(data, self.byte_order)

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        return self.byte_order

    def write(self, curve: Curve, number: int) -> bytes:
        """Pads the number to the usual size. One that does not fit gets more bytes."""
        return number.to_bytes(max(self.size(curve), byte_length(number)), self.byte_order)

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        return [Number("", self.read(data), self.modulus(curve), data)]


SCALAR = Integer("scalar", "A big-endian number of as many bytes as n, or more if it needs them.")
PRIVATE_KEY = Integer("private key", "A scalar, which should be in [1, n - 1].")
XDH_KEY = Integer(
    "XDH key",
    "32 or 56 bytes, little-endian, before they are clamped (RFC 7748 §5).",
    size=lambda curve: curve.field.size,
    byte_order="little",
)
EDDSA_KEY = ValueType(
    "EdDSA key", "32 or 57 bytes, before they are hashed (RFC 8032 §5.1.5).", MAX_SCALAR_BYTES
)


def _coordinate(curve: Curve, name: str, data: bytes, order: ByteOrder = "big") -> list[Number]:
    """The one number of an element of F_p, or the two of an element of F_p²."""
    parts = {name: data}
    if curve.field.degree == 2:
        half = len(data) // 2
        parts = {f"{name}0": data[:half], f"{name}1": data[half:]}
    return [
        Number(label, int.from_bytes(part, order), curve.field.p, part)
        for label, part in parts.items()
    ]


class PointType(ValueType, ABC):
    """A point, or one coordinate that stands for it."""

    @abstractmethod
    def write(self, curve: Curve, point: Point) -> bytes:
        """The form in which an operation gives this point."""


class EncodedPoint(PointType):
    """SEC 1 §2.3.3 and its analogue on Edwards curves, or RFC 8032 §5.1.2 on that RFC's curves."""

    def write(self, curve: Curve, point: Point) -> bytes:
        return encode_point(curve, point)

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        return "little" if is_rfc_8032(curve) else "big"

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        if is_rfc_8032(curve):
            if len(data) != RFC_8032_SIZES[curve.name]:
                return []
            _, y = split_rfc_8032(curve, data)
            return [Number("y", y, curve.field.p, data)]
        size = curve.field.size
        if len(data) == 1 + size:
            kept = "y" if curve.model is Model.EDWARDS else "x"
            return _coordinate(curve, kept, data[1:])
        if len(data) in (2 * size, 1 + 2 * size):  # without a prefix, or with one
            x_bytes, y_bytes = data[-2 * size : -size], data[-size:]
            return _coordinate(curve, "x", x_bytes) + _coordinate(curve, "y", y_bytes)
        return []


class CompressedPoint(EncodedPoint):
    def write(self, curve: Curve, point: Point) -> bytes:
        return compress_point(curve, point)


class GroupElement(PointType):
    """An element of one of RFC 9496's groups."""

    def write(self, curve: Curve, point: Point) -> bytes:
        return encode_point(curve, point)

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        return "little"

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        return _coordinate(curve, "s", data, "little") if len(data) == curve.field.size else []


class PublicKeyInfo(PointType):
    """A point inside a SubjectPublicKeyInfo (RFC 5480 §2)."""

    def write(self, curve: Curve, point: Point) -> bytes:
        return self.wrap(curve, encode_point(curve, point))

    def wrap(self, curve: Curve, encoded_point: bytes) -> bytes:
        return der.named_key(curve.oid or "", encoded_point).write()

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        try:
            return POINT.numbers(curve, der.read_public_key(data).key)
        except ValueError:
            return []


@dataclass(frozen=True)
class XCoordinate(PointType):
    byte_order: ByteOrder = "big"

    def write(self, curve: Curve, point: Point) -> bytes:
        x = curve.x_bytes(point)
        return x if self.byte_order == "big" else x[::-1]

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        return self.byte_order

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        if len(data) != curve.field.size:
            return []
        return _coordinate(curve, "x", data, self.byte_order)


POINT = EncodedPoint(
    "point",
    "`04`‖x‖y, each big-endian and of as many bytes as p, and `00` for a Weierstrass curve's"
    " infinity. An input may be in another form, which its flags name. On edwards25519 and"
    " edwards448 it is as in RFC 8032 §5.1.2: y, little-endian, with x's parity in the top bit.",
)
COMPRESSED_POINT = CompressedPoint(
    "compressed point",
    "`02` or `03` for the parity of y, then x. On an Edwards curve, x and y change places.",
)
ELEMENT = GroupElement("element", "32 or 56 bytes, in the one form that RFC 9496 allows.")
PUBLIC_KEY_INFO = PublicKeyInfo(
    "public key info", "A point in a DER SubjectPublicKeyInfo that names the curve (RFC 5480 §2)."
)
X_COORDINATE = XCoordinate(
    "x-coordinate", "Big-endian, of as many bytes as p. In F_p², c0 + c1·i is c0‖c1."
)
U_COORDINATE = XCoordinate(
    "u-coordinate", "32 or 56 bytes, little-endian (RFC 7748 §5).", byte_order="little"
)


class EcdsaSignature(ValueType, ABC):
    @abstractmethod
    def read(self, curve: Curve, data: bytes) -> tuple[int, int] | None:
        """r and s, or None if the bytes are not of this form."""

    @abstractmethod
    def write(self, curve: Curve, r: int, s: int) -> bytes | None:
        """None if this form cannot hold the two numbers."""


class RawSignature(EcdsaSignature):
    """r‖s, as in IEEE P1363."""

    def read(self, curve: Curve, data: bytes) -> tuple[int, int] | None:
        size = curve.scalar_size
        if len(data) != 2 * size:
            return None
        return int.from_bytes(data[:size]), int.from_bytes(data[size:])

    def write(self, curve: Curve, r: int, s: int) -> bytes | None:
        size = curve.scalar_size
        if min(r, s) < 0 or byte_length(max(r, s)) > size:
            return None
        return r.to_bytes(size) + s.to_bytes(size)

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        if not (pair := self.read(curve, data)):
            return []
        r, s = pair
        size = curve.scalar_size
        return [Number("r", r, curve.order, data[:size]), Number("s", s, curve.order, data[size:])]


class DerSignature(EcdsaSignature):
    """SEC 1 §C.5's ECDSA-Sig-Value. Reading takes any BER, and negative numbers too."""

    def read(self, curve: Curve, data: bytes) -> tuple[int, int] | None:
        try:
            return der.read_signature(data)
        except ValueError:
            return None

    def write(self, curve: Curve, r: int, s: int) -> bytes:
        return der.write_signature(r, s)

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        if not (pair := self.read(curve, data)):
            return []
        return [
            Number(name, value, curve.order, der.signed_bytes(value))
            for name, value in zip("rs", pair, strict=True)
        ]


class EddsaSignature(ValueType):
    """R‖S, as in RFC 8032 §5.1.6."""

    def write(self, curve: Curve, encoded_r: bytes, s: int) -> bytes:
        return encoded_r + s.to_bytes(RFC_8032_SIZES[curve.name], "little")

    def byte_order_on(self, curve: Curve) -> ByteOrder:
        return "little"

    def numbers(self, curve: Curve, data: bytes) -> list[Number]:
        size = RFC_8032_SIZES[curve.name]
        if len(data) != 2 * size:
            return []
        [y] = POINT.numbers(curve, data[:size])
        s = Number("S", int.from_bytes(data[size:], "little"), curve.order, data[size:])
        return [y._replace(name="R's y"), s]


RAW_SIGNATURE = RawSignature(
    "raw signature", "r‖s: two big-endian numbers, each of as many bytes as n."
)
DER_SIGNATURE = DerSignature("DER signature", "A SEQUENCE of the INTEGERs r and s.")
EDDSA_SIGNATURE = EddsaSignature(
    "EdDSA signature", "R‖S: a point, then a little-endian scalar of the same size."
)
