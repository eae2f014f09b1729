"""Options that the commands which check an implementation share."""

from pathlib import Path
from typing import Annotated

import typer

Adapter = Annotated[str | None, typer.Option(help="One that `curveproof adapters` lists.")]
Cases = Annotated[list[str] | None, typer.Option("--case", help="An id or a glob; repeatable.")]
Samples = Annotated[
    int | None, typer.Option(help="Signatures or keys for a suite's statistics; 4000 by default.")
]
Junit = Annotated[Path | None, typer.Option(help="Write JUnit XML here.")]
Markdown = Annotated[Path | None, typer.Option(help="Write a Markdown summary here.")]
Html = Annotated[Path | None, typer.Option(help="Write a self-contained HTML report here.")]
MinTested = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        help="The share of cases that must be answered; 50 by default. 0 turns the floor off.",
    ),
]
