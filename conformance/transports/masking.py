"""Hides the secrets of a request in what an endpoint sends back, as an error message may echo them.

A reply is masked once, before anything cuts its text short or copies it into a report.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from urllib.parse import quote

from curveproof.engine.catalogue import all_curves
from curveproof.vectors.operations import operation_names

HIDDEN = "[hidden]"
# Anything shorter turns up inside ordinary words, so it is masked only where it stands alone.
SHORTEST_ANYWHERE = 4
# A right answer must never be changed, so part of a hex output is masked only if chance could
# not have put it there.
SHORTEST_IN_HEX = 12
FEWEST_DIFFERENT_DIGITS = 6

HEX = re.compile(r"(0x)?[0-9a-f]*", re.IGNORECASE)
MESSAGE_KEYS = {"name", "version", "supports", "results", "out", "reject", "skip", "error"}


@cache
def _protocol_words() -> set[str]:
    """Words that a reply needs as they are, even if a header has one for its value."""
    curve_names = {
        name.lower() for curve in all_curves() for name in (curve.name, curve.model, *curve.aliases)
    }
    return MESSAGE_KEYS | curve_names | set(operation_names())


def _spellings(value: str) -> set[str]:
    """The value and each word of it, as they are and as JSON, Python and URLs escape them."""
    words = {value, *value.split(), *re.split(r"[\s;,&=:\"]+", value)} - {""}
    return {
        spelling
        for word in words
        for spelling in (word, json.dumps(word)[1:-1], repr(word)[1:-1], quote(word, safe=""))
    }


def _pattern(secret: str) -> str:
    if len(secret) >= SHORTEST_ANYWHERE:
        return re.escape(secret)
    return rf"(?<![a-z0-9]){re.escape(secret)}(?![a-z0-9])"


class Masker:
    def __init__(self, values: Iterable[str]) -> None:
        self._secrets = {spelling.lower() for value in values for spelling in _spellings(value)}
        longest_first = sorted(self._secrets, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_pattern, longest_first)), re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._secrets else text

    def reply(self, body: bytes) -> bytes:
        """Valid JSON keeps its shape."""
        if not self._secrets:
            return body
        with suppress(ValueError, RecursionError):
            return json.dumps(self._value(json.loads(body))).encode()
        return self.text(body.decode(errors="replace")).encode()

    def _value(self, value: object) -> object:
        match value:
            case dict():
                return {self._word(key): self._field(key, item) for key, item in value.items()}
            case list():
                return [self._value(item) for item in value]
            case str():
                return self._word(value)
            case bool() | None:
                return value
        masked = self.text(str(value))
        return value if masked == str(value) else masked

    def _field(self, key: str, value: object) -> object:
        if key == "out" and isinstance(value, str) and HEX.fullmatch(value):
            return HIDDEN if self._is_echo(value.lower()) else value
        return self._value(value)

    def _word(self, text: str) -> str:
        return text if text.strip().lower() in _protocol_words() else self.text(text)

    def _is_echo(self, digits: str) -> bool:
        if digits in self._secrets:
            return len(digits) >= SHORTEST_ANYWHERE
        return any(
            secret in digits
            for secret in self._secrets
            if len(secret) >= SHORTEST_IN_HEX and len(set(secret)) >= FEWEST_DIFFERENT_DIGITS
        )
