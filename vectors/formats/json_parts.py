"""Reads a large JSON file part by part, in memory that its contents cannot inflate.

Python objects can take thirty times the room of their JSON. So a reader first takes the file's
parts as `msgspec.Raw`, which are views of its bytes, and `read_part` decodes one of bounded size.
msgspec skips the keys that a reader does not name, without building their values.
"""

import codecs
import json
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from curveproof.vectors.encodings.documents import (
    MAX_VALUE_DIGITS,
    BadDocumentError,
    NotJsonError,
    PastLimitError,
    text_of,
)

T = TypeVar("T")

MAX_PART_BYTES = 1 << 19
MAX_OBJECTS = 400_000  # a few for each case
MAX_LIST_ITEMS = 64  # of a case's flags, inputs or `also`

Text = Annotated[str, Meta(max_length=MAX_VALUE_DIGITS)]
FEW = Meta(max_length=MAX_LIST_ITEMS)
NULL = Raw(b"null")


class CaseOutline(Struct, gc=False):
    """Enough of a case to count it.

    msgspec checks a list's length only after building it. Demanding this key stops it at once in a
    list such as [0, 0, ...], whose items are too short to pay for their objects.
    """

    result: Raw


def check_objects(utf8: bytes) -> None:
    """For a format whose outline takes an object of any size, however short its JSON is."""
    if utf8.count(b"{") > MAX_OBJECTS:
        raise PastLimitError(f"the file has more than {MAX_OBJECTS} objects, which is the limit")


def as_utf8(data: bytes) -> bytes:
    """Without decoding what is UTF-8 already: one emoji would make that text four times larger."""
    if json.detect_encoding(data).startswith("utf-8"):
        return data.removeprefix(codecs.BOM_UTF8)
    return text_of(data, "a vector file").encode()


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, strict=False)


def read_outline(shape: type[T], utf8: bytes | Raw, context: str) -> T:
    """For a shape whose leaves are all `Raw`. `context` starts the message of any error."""
    try:
        decoded: T = _decoder(shape).decode(utf8)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        message = str(error)[:300]
        if message.startswith("Invalid enum value") and message.endswith("result`"):
            message += '; a result is "valid", "acceptable" or "invalid"'
        kind = PastLimitError if "of length <=" in message else BadDocumentError
        raise kind(f"{context}: {message}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise NotJsonError(f"{context}: invalid JSON: {error}") from None
    except RecursionError:
        raise NotJsonError(f"{context}: its JSON is nested too deeply") from None
    return decoded


def read_part(shape: type[T], part: Raw, name: str, limit: int = MAX_PART_BYTES) -> T:
    """`name` says where in the file the part is."""
    if len(part) > limit:
        raise PastLimitError(f"{name} takes {len(part)} bytes, and the limit is {limit}")
    return read_outline(shape, part, name)


def read_items(
    shape: type[T], parts: list[Raw], name: str, first_index: int, limit: int = MAX_PART_BYTES
) -> list[T]:
    """Some neighbouring items of the list `name`."""
    if max(map(len, parts)) <= limit:
        with suppress(ValueError, msgspec.MsgspecError, RecursionError):
            return list(map(_decoder(shape).decode, parts))  # type: ignore[arg-type]
    # One is faulty, and this slower way names it.
    numbered = enumerate(parts, first_index)
    return [read_part(shape, part, f"{name}[{at}]", limit) for at, part in numbered]
