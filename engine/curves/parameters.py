"""A curve's parameters, and its points as the engine's records."""

import json
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any

from curveproof.engine.curves.fields import Element, Field, Gaussian, byte_length

# A tag, x, then y, as in native/include/curveproof.h.
Point = bytes
INFINITY, EVEN, ODD, AFFINE, REJECTED = 0x00, 0x02, 0x03, 0x04, 0xFF

PROSE = ("source", "notes", "since")  # keys of an entry that are not parameters
FIRST_CATALOGUE = "1.0"


class Model(StrEnum):
    """In the order of cp_model."""

    WEIERSTRASS = "weierstrass"
    EDWARDS = "edwards"
    MONTGOMERY = "montgomery"


# The usual letters of each model's two coefficients, which are their keys in an entry.
COEFFICIENTS = {Model.WEIERSTRASS: "ab", Model.EDWARDS: "ad", Model.MONTGOMERY: "AB"}


def parse_element(value: str | list[str]) -> Element:
    """Reads a hex number, or in F_p² a pair of them."""
    if isinstance(value, str):
        return int(value, 16)
    c0, c1 = value
    return Gaussian(int(c0, 16), int(c1, 16))


class Curve:
    """One entry in the catalogue's shape. `a` and `b` are the model's two coefficients."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        self._entry = dict(entry)
        self.params = {key: value for key, value in entry.items() if key not in PROSE}
        self.name: str = entry["name"]
        self.aliases: list[str] = entry.get("aliases", [])
        self.family: str = entry.get("family", "")
        self.source: str = entry.get("source", "")
        self.since: str = entry.get("since", FIRST_CATALOGUE)  # the catalogue that added it
        self.oid: str | None = entry.get("oid")
        self.model = Model(entry["model"])
        self.field = Field(int(entry["field"]["p"], 16), entry["field"].get("degree", 1))
        self.a, self.b = (parse_element(entry[key]) for key in COEFFICIENTS[self.model])
        self.order = int(entry["order"], 16)
        self.cofactor = int(entry["cofactor"], 16)
        self.twist_order: int = 2 * self.field.p**self.field.degree + 2 - self.order * self.cofactor
        self.scalar_field = Field(self.order, 1)
        self.scalar_size = byte_length(self.order)
        x, y = (parse_element(entry["generator"][key]) for key in "xy")
        self._x, self._y = slice(1, 1 + self.field.size), slice(1 + self.field.size, None)
        self.generator = self.point(x, y)
        self.origin = self.point(0, 0)
        self.infinity = self.point(0, 0, INFINITY)
        self.neutral = self.point(0, 1) if self.model is Model.EDWARDS else self.infinity

    def __repr__(self) -> str:
        return f"<Curve {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str], "Curve"], tuple[str]]:
        """A worker gets the same object each time, since engines and tables are kept by curve."""
        return _shared_curve, (json.dumps(self._entry),)

    @property
    def is_later_addition(self) -> bool:
        """Whether adapters and users' own curves may be older than this curve's entry."""
        return self.since != FIRST_CATALOGUE

    def point(self, x: Element, y: Element = 0, tag: int = AFFINE) -> Point:
        return bytes([tag]) + self.field.to_bytes(x) + self.field.to_bytes(y)

    def x_bytes(self, point: Point) -> bytes:
        return point[self._x]

    def y_bytes(self, point: Point) -> bytes:
        return point[self._y]

    def coordinates(self, point: Point) -> tuple[Element, Element]:
        read = self.field.from_bytes
        return read(self.x_bytes(point)), read(self.y_bytes(point))


@lru_cache(maxsize=256)
def _shared_curve(entry_json: str) -> Curve:
    return Curve(json.loads(entry_json))
