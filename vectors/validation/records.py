"""JSON files of many cases, read by msgspec: pydantic's models cost a third of the arithmetic."""

from typing import Annotated, TypeVar

import msgspec

from curveproof.vectors.encodings.documents import (
    MAX_VALUE_DIGITS,
    BadDocumentError,
    NotJsonError,
    PastLimitError,
)

S = TypeVar("S", bound=msgspec.Struct)

Text = Annotated[str, msgspec.Meta(max_length=MAX_VALUE_DIGITS)]


def parse_records(shape: type[S], utf8: bytes | str, what: str) -> S:
    """`what` finishes the sentence "this is not ...": "a vector file"."""
    try:
        return msgspec.json.decode(utf8, type=shape, strict=False)
    except msgspec.ValidationError as error:
        kind = PastLimitError if "of length <=" in str(error) else BadDocumentError
        raise kind(f"not {what}: {str(error)[:300]}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise NotJsonError(f"not {what}: invalid JSON: {error}") from error
    except RecursionError:
        raise NotJsonError(f"not {what}: its JSON is nested too deeply") from None
