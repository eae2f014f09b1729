"""`curveproof board`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import Curves, Ops, command


@command("curveproof board -o site --all mylib.json")
def board(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[REPORT]...", help="Your own reports, from `check --json`."),
    ] = None,
    folder: Annotated[Path, typer.Option("-o", "--output", help="For the site.")] = Path("board"),
    adapters: Annotated[
        list[str] | None, typer.Option("--adapter", help="Run this one; repeatable.")
    ] = None,
    run_all: Annotated[
        bool, typer.Option("--all", help="Run every installed adapter, beside those named.")
    ] = False,
    curves: Curves = None,
    ops: Ops = None,
) -> None:
    """Write a static site that compares libraries. With none named, run every installed one."""
    from curveproof.conformance.comparison.libraries import LIBRARIES, find_library
    from curveproof.conformance.report.forms.board import write_site
    from curveproof.conformance.report.model import read_report
    from curveproof.conformance.saving import prepare_to_save
    from curveproof.conformance.text import counted, printable
    from curveproof.service.cli._libraries import check_libraries

    reports = [read_report(file) for file in files or []]
    named = [find_library(adapter) for adapter in adapters or []]
    others = LIBRARIES if run_all or not (reports or named) else []
    if (curves or ops) and not (named or others):
        raise CurveproofError("--curve and --op choose what adapters run; a report is shown whole")
    prepare_to_save(folder / "index.html")

    missing = dict.fromkeys(named)
    for library, report in check_libraries(
        dict.fromkeys([*named, *others]), curves or [], ops or []
    ):
        print(printable(f"{library.adapter}: {report.verdict}, {report.headline}"), flush=True)
        reports.append(report)
        missing.pop(library, None)
    if reports:
        write_site(folder, reports)
        print(f"Wrote {folder / 'index.html'}, with {counted(len(reports), 'report')}.")
    if missing or not reports:
        names = ", ".join(library.adapter for library in missing) or "any adapter"
        raise CurveproofError(f"no chosen curve and operation could be run with {names}")
