"""The file formats: a reader gives what a file claims, and `FORMATS` lists the writers."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.vectors.formats import c_header, wycheproof_compat, wycheproof_writer
from curveproof.vectors.formats.vector_file import VectorFile


class Export(NamedTuple):
    """A suite in some format."""

    files: dict[str, bytes]  # by name, the main one first
    left_out: Counter[str]  # how many cases no file has, by reason; not every format counts


class Format(NamedTuple):
    media_type: str
    file_names: Callable[[Curve, str], list[str]]  # of a whole suite, the main one first
    export: Callable[[Curve, VectorFile], Export]
    holds: Callable[[Curve, str], bool] = lambda curve, op: True


def _one_file(suffix: str, media_type: str, render: Callable[[Curve, VectorFile], bytes]) -> Format:
    """A format that has a file for each suite."""

    def file_names(curve: Curve, op: str) -> list[str]:
        return [f"{curve.name}_{op}{suffix}"]

    def export(curve: Curve, file: VectorFile) -> Export:
        [name] = file_names(curve, file.op)
        return Export({name: render(curve, file)}, Counter())

    return Format(media_type, file_names, export)


JSON = "application/json"
FORMATS = {
    "json": _one_file(".json", JSON, lambda curve, file: file.to_json()),
    "wycheproof-compat": Format(
        JSON,
        lambda curve, op: list(wycheproof_compat.parts_of(curve, op)),
        lambda curve, file: Export(*wycheproof_compat.export(curve, file)),
        wycheproof_compat.holds,
    ),
    "wycheproof": _one_file("_test.json", JSON, wycheproof_writer.render)._replace(
        holds=wycheproof_writer.holds
    ),
    "c": _one_file(".h", "text/x-c", c_header.render),
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise NotFoundError(f"unknown format {name!r}; there are {', '.join(FORMATS)}")
    return FORMATS[name]


def format_for(name: str, curve: Curve, op: str) -> Format:
    """The format, if it has a place for this suite."""
    form = find_format(name)
    if not form.holds(curve, op):
        raise NotFoundError(f"the {name} format has no place for {op} on {curve.name}")
    return form
