"""Inputs that are roots of polynomials of a high degree, which would take a suite seconds to find.

No seed changes them, so solutions/ keeps them. `python -m tests.vectors.solve_inputs` writes it.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.vectors.search.context import SearchContext

FOLDER = Path(__file__).with_name("solutions")


class Problem(NamedTuple):
    name: str
    comment: str
    solve: Callable[[SearchContext], int | None]  # the slow search


@cache
def _read(path: Path) -> dict[str, dict[str, str]]:
    by_curve: dict[str, dict[str, str]] = json.loads(path.read_text())
    return by_curve


def _equation(curve: Curve) -> tuple[object, ...]:
    return curve.model, curve.field.p, curve.field.degree, curve.a, curve.b


class Table(NamedTuple):
    """One family's problems, and the file with their solutions on the catalogue's curves."""

    name: str
    problems: Callable[[Curve], Iterable[Problem]]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.json"

    def solutions(self, curve: Curve) -> Iterator[tuple[Problem, int]]:
        """Those that are kept for this curve. A user's curve may have only the name of one."""
        kept = _read(self.path).get(curve.name)
        if kept and _equation(curve) == _equation(find_curve(curve.name)):
            for problem in self.problems(curve):
                if problem.name in kept:
                    yield problem, int(kept[problem.name], 16)
