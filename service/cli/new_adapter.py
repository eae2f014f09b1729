"""`curveproof new-adapter`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from curveproof.service.cli import command


@command("curveproof new-adapter rust -o adapter")
def new_adapter(
    language: Annotated[str, typer.Argument(help="c, go, java, node, python or rust.")],
    folder: Annotated[
        Path, typer.Option("-o", "--output", help="The folder to write it in.")
    ] = Path("adapter"),
) -> None:
    """Write a starter adapter that already runs."""
    from curveproof.conformance.run.options import CONFIG
    from curveproof.conformance.starters import write_starter

    for file in write_starter(language, folder):
        print(f"wrote {file}")
    print(f"Run it with: curveproof check --config {shlex.quote(str(folder / CONFIG))}")
