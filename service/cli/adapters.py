"""`curveproof adapters`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import Curves, command
from curveproof.service.cli._checking import progress_bar


def _survey(curves: list[str], folder: Path | None) -> None:
    from curveproof.conformance.check import check
    from curveproof.conformance.comparison.libraries import SUBJECTS, library_tables

    results = []
    for subject in SUBJECTS:
        options = subject.options(curves)
        options.plan().suites()
        try:
            with progress_bar() as progress:
                report = check(options, None, progress)
        except CurveproofError as error:
            print(f"curveproof: {subject.adapter} is left out: {error}", file=sys.stderr)
            continue
        if report.error and "interrupted" in report.error:
            raise CurveproofError(report.error)
        if report.suites:
            results.append((subject, report))
        if report.suites and folder:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / subject.file_name).write_bytes(report.to_json())
    print(library_tables(results))


@command("curveproof adapters --table --curve P-256")
def adapters(
    table: Annotated[bool, typer.Option("--table", help="Run them; print Markdown.")] = False,
    curves: Curves = None,
    folder: Annotated[Path | None, typer.Option("-o", "--output", help="For reports.")] = None,
) -> None:
    """List the shipped adapters, or make the table of libraries, verdicts and choices."""
    from curveproof.conformance.adapters import HERE, adapter_names
    from curveproof.conformance.adapters.engine import algorithm_names

    if table or folder:
        _survey(curves or [], folder)
        return
    for name in adapter_names():
        print(f"{name:14}{next(HERE.glob(f'{name}*'))}")
    print(f"\nengine:NAME takes one algorithm: {', '.join(algorithm_names())}")
    print("rust:CRATE takes p256, k256 or dalek; libsodium:PATH takes another build.")
