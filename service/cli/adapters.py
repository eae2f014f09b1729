"""`curveproof adapters`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.service.cli import Curves, command


def _print_table(curves: list[str], folder: Path | None) -> None:
    from curveproof.conformance.comparison.libraries import LIBRARIES, library_tables
    from curveproof.conformance.saving import prepare_to_save, save
    from curveproof.service.cli._libraries import check_libraries

    results = []
    for library, report in check_libraries(LIBRARIES, curves, ops=[]):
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
    print("pkcs11:MODULE takes a token's module; noble:FOLDER, the project that has it installed.")
    print("bearssl:m15 runs BearSSL's code for small processors.")
