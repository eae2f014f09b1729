"""`curveproof adapters`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import Curves, command
from curveproof.service.cli._errors import show_error
from curveproof.service.cli._progress import showing_progress


def _print_table(curves: list[str], folder: Path | None) -> None:
    from curveproof.conformance.check import INTERRUPTED
    from curveproof.conformance.comparison.libraries import LIBRARIES, library_tables
    from curveproof.conformance.run.plan import Plan
    from curveproof.conformance.saving import prepare_to_save, save

    Plan(curves=curves).suites()  # a wrong name is the user's error, not a library's
    results = []
    for library in LIBRARIES:
        try:
            with showing_progress() as progress:
                report = library.check(curves, progress)
        except CurveproofError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise
            show_error(CurveproofError(f"{library.adapter} is left out: {error}"))
            continue
        if report is None:
            continue
        if report.error == INTERRUPTED:
            raise KeyboardInterrupt
        results.append((library, report))
        if folder:
            prepare_to_save(folder / library.file_name)
            save(folder / library.file_name, report.to_json())
    print(library_tables(results))


@command("curveproof adapters --table --curve P-256")
def adapters(
    table: Annotated[bool, typer.Option("--table", help="Run them; print Markdown.")] = False,
    curves: Curves = None,
    folder: Annotated[Path | None, typer.Option("-o", "--output", help="For reports.")] = None,
) -> None:
    """List the shipped adapters, or make the table of libraries, verdicts and choices."""
    from curveproof.conformance.adapters.engine import algorithm_names
    from curveproof.conformance.adapters.support.programs import ADAPTERS, adapter_names

    if table or folder:
        _print_table(curves or [], folder)
        return
    for name in adapter_names():
        print(f"{name:14}{next(ADAPTERS.glob(f'{name}*'))}")
    print(f"\nengine:NAME takes one algorithm: {', '.join(algorithm_names())}")
    print("rust:CRATE takes p256, k256 or dalek; libsodium:PATH takes another build.")
