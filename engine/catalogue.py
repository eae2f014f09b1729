"""The curves in catalogue.json, by name."""

import json
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError

CATALOGUE_FILE = Path(__file__).parent / "curves" / "catalogue.json"


@cache
def all_curves() -> tuple[Curve, ...]:
    entries = json.loads(CATALOGUE_FILE.read_bytes())
    return tuple(Curve(entry) for entry in entries)


@cache
def _by_name() -> dict[str, list[Curve]]:
    index: dict[str, list[Curve]] = {}
    for curve in all_curves():
        for name in (curve.name, *curve.aliases, *curve.params.get("ambiguous_names", ())):
            index.setdefault(name.lower(), []).append(curve)
    return index


def find_curve(name: str) -> Curve:
    """The curve with this name or alias, in any letter case."""
    key = name.strip().lower()
    match _by_name().get(key):
        case [curve]:
            return curve
        case [*candidates]:
            names = " and ".join(curve.name for curve in candidates)
            raise NotFoundError(f"the curve name {name!r} is ambiguous: it is used for {names}")
    raise NotFoundError(f"unknown curve {name!r}; {_hint(key)}")


def _hint(unknown_name: str) -> str:
    close_names = get_close_matches(unknown_name[:64], _by_name(), cutoff=0.7)
    curves = [curve for name in close_names for curve in _by_name()[name]]
    if not curves:
        return "`curveproof curves` lists them"
    distinct_names = dict.fromkeys(curve.name for curve in curves)
    return f"did you mean {' or '.join(distinct_names)}?"
