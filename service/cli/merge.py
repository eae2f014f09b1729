"""`curveproof merge`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.service.cli import JsonFile, command
from curveproof.service.cli._checking import Html, Junit, Markdown


@command("curveproof merge shard-*.json --json report.json --html report.html")
def merge(
    reports: Annotated[list[Path], typer.Argument(help="Reports from `check --json`.")],
    json_file: JsonFile = None,
    junit: Junit = None,
    markdown: Markdown = None,
    html: Html = None,
) -> None:
    """Merge the reports of a run's shards, or write one report in other forms."""
    from curveproof.conformance.report.builder import merge
    from curveproof.conformance.report.model import read_report
    from curveproof.conformance.report.outputs import Outputs

    outputs = Outputs(json_file, junit, markdown, html)
    raise typer.Exit(outputs.publish(merge([read_report(file) for file in reports])))
