"""The file formats: a reader gives what a file claims, and `FORMATS` lists the writers."""

from collections.abc import Callable
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.formats import c_header, wycheproof_writer
from curveproof.vectors.formats.vector_file import VectorFile


class Format(NamedTuple):
    suffix: str
    media_type: str
    render: Callable[[Curve, VectorFile], bytes]
    holds: Callable[[Curve, str], bool] = lambda curve, op: True

    def file_name(self, curve: Curve, op: str) -> str:
        return f"{curve.name}_{op}{self.suffix}"


FORMATS = {
    "json": Format(".json", "application/json", lambda curve, file: file.to_json()),
    "wycheproof": Format(
        "_test.json", "application/json", wycheproof_writer.render, wycheproof_writer.holds
    ),
    "c": Format(".h", "text/x-c", c_header.render),
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise NotFoundError(f"unknown format {name!r}; there are {', '.join(FORMATS)}")
    return FORMATS[name]
