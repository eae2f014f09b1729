"""`curveproof counts`."""

import json
from typing import Annotated

import typer

from curveproof.service.cli import JsonFile, command

HEADINGS = ("M", "S", "m_a", "m_b", "m_c", "add", "sub", "half", "inv", "DBL", "ADD", "DBLADD")


@command("curveproof counts w-256-mers")
def counts(
    name: Annotated[str, typer.Argument(metavar="CURVE", help="A name or alias.")],
    trials: Annotated[
        int,
        typer.Option(
            min=1, max=10**6, help="How many scalars to average over, where the count varies."
        ),
    ] = 100,
    json_file: JsonFile = None,
) -> None:
    """Count the field operations in each formula and each multiplication on a curve."""
    from curveproof.engine.catalogue import find_curve
    from curveproof.engine.counts import algorithm_counts, formula_counts

    curve = find_curve(name)
    rows = formula_counts(curve) | algorithm_counts(curve, trials)
    print(" " * 26, *(f"{heading:>7}" for heading in HEADINGS))
    for label, row in rows.items():
        print(f"{label:26}", *(f"{round(value, 1):7g}" for value in row))
    if json_file:
        table = {label: row._asdict() for label, row in rows.items()}
        json_file.write_text(json.dumps(table, indent=1) + "\n")
