"""`curveproof merge`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import JsonFile, command
from curveproof.service.cli._checking import Html, Junit, Markdown, MinTested


@command("curveproof merge shard-*.json --json report.json --html report.html")
def merge(
    reports: Annotated[list[Path], typer.Argument(help="Reports from `check --json`.")],
    min_tested: MinTested = None,
    json_file: JsonFile = None,
    junit: Junit = None,
    markdown: Markdown = None,
    html: Html = None,
) -> None:
    """Merge the reports of a run's shards, or write one report in other forms."""
    from curveproof.conformance.report.builder import report_of_no_run
    from curveproof.conformance.report.forms.terminal import summarise
    from curveproof.conformance.report.merging import merge
    from curveproof.conformance.report.model import read_report
    from curveproof.conformance.report.outputs import Outputs
    from curveproof.conformance.run.plan import check_min_tested
    from curveproof.conformance.text import describe_error

    if min_tested is not None:
        check_min_tested(min_tested)
    outputs = Outputs({"json": json_file, "junit": junit, "markdown": markdown, "html": html})
    try:
        report = merge([read_report(file) for file in reports], min_tested)
    except (CurveproofError, OSError) as error:
        outputs.write(report_of_no_run(describe_error(error)), spared=reports)
        raise
    try:
        outputs.write(report)
    finally:
        print(summarise(report))
    raise typer.Exit(report.exit_status)
