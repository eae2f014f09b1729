"""The named values of an outside case, as the bytes that operations take."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from curveproof.engine.curves import Curve
from curveproof.engine.curves.fields import byte_length
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.encodings.values import BYTES, PRIVATE_KEY
from curveproof.vectors.judging.flags import Verdict


def _as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise BadDocumentError(f"{name} is missing, or is not text")
    return value


def from_hex(name: str, value: object) -> bytes:
    return BYTES.from_text(name, _as_text(name, value))


class Values(NamedTuple):
    """A value that is missing or has the wrong form raises a BadDocumentError that names it."""

    by_name: Mapping[str, Any]

    def has(self, name: str) -> bool:
        return self.by_name.get(name) is not None

    def text(self, name: str) -> str:
        return _as_text(name, self.by_name.get(name))

    def verdict(self, name: str) -> Verdict:
        value = self.by_name.get(name)
        if not isinstance(value, bool):
            raise BadDocumentError(f"{name} is missing, or is neither true nor false")
        return "valid" if value else "invalid"

    def data(self, name: str) -> bytes:
        return from_hex(name, self.by_name.get(name))

    def number(self, name: str, size: int) -> bytes:
        """In `size` bytes, for files drop or add leading zeros; in more if it does not fit."""
        digits = self.text(name).lower().removeprefix("0x")
        if len(digits) % 2:
            digits = "0" + digits
        number = int.from_bytes(BYTES.from_text(name, digits))
        return number.to_bytes(max(size, byte_length(number)))

    def scalar(self, name: str, curve: Curve) -> bytes:
        return PRIVATE_KEY.from_text(name, self.number(name, curve.scalar_size).hex())

    def point(self, x: str, y: str, curve: Curve) -> bytes:
        return b"\4" + self.number(x, curve.field.size) + self.number(y, curve.field.size)

    def signature(self, r: str, s: str, curve: Curve) -> bytes:
        return self.number(r, curve.scalar_size) + self.number(s, curve.scalar_size)
