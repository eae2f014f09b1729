"""`curveproof vectors`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import CurveFile, Curves, Ops, Policies, Requirements, Seed, command
from curveproof.service.cli._checking import Cases

if TYPE_CHECKING:
    from curveproof.vectors.formats import Export


@command("curveproof vectors --curve P-256 --op ecdh > p256_ecdh.json")
def vectors(
    curves: Curves = None,
    curve_file: CurveFile = None,
    ops: Ops = None,
    cases: Cases = None,
    seed: Seed = "0",
    policies: Policies = None,
    require: Requirements = None,
    format_name: Annotated[
        str, typer.Option("--format", help="json, wycheproof-compat, wycheproof or c.")
    ] = "json",
    everything: Annotated[bool, typer.Option("--all", help="Every curve.")] = False,
    folder: Annotated[
        Path | None, typer.Option("-o", "--output", help="The folder to write files in.")
    ] = None,
    schema: Annotated[bool, typer.Option("--schema", help="Print our JSON Schema.")] = False,
) -> None:
    """Write one vector file to stdout, or several to a folder."""
    from curveproof.engine.catalogue import all_curves, find_curve
    from curveproof.engine.curves.custom import with_own_curve
    from curveproof.service.cli._own_curve import read_own_curve
    from curveproof.vectors.formats import find_format
    from curveproof.vectors.formats.vector_file import json_schema
    from curveproof.vectors.generation.suites import export_suite, select_suites
    from curveproof.vectors.judging.policies import parse_policy

    if schema:
        sys.stdout.buffer.write(json_schema())
        return
    policy = parse_policy(policies or (), require or ())
    if cases:
        from curveproof.conformance.chosen_cases import export_chosen_cases
        from curveproof.conformance.run.plan import Plan

        plan = Plan(curves=curves or [], ops=ops or [], cases=cases, seed=seed, policy=policy.name)
        plan.own_curve = read_own_curve(curve_file).params if curve_file else None
        _write_chosen(export_chosen_cases(plan, format_name), folder)
        return
    named = list(all_curves()) if everything else [find_curve(name) for name in curves or ()]
    if curve_file:
        named = with_own_curve(named, read_own_curve(curve_file))
    chosen = list(dict.fromkeys(named))  # a curve may have been named twice, by its aliases
    if folder is None:
        if len(chosen) != 1 or not ops or len(set(ops)) != 1:
            raise CurveproofError("give one --curve and one --op, or a folder with -o DIR")
        export = export_suite(chosen[0], ops[0], seed, format_name, policy)
        _count_left_out(export.left_out)
        _print_main_file(export.files)
        return

    from rich.console import Console
    from rich.progress import Progress

    from curveproof.vectors.generation.export import write_suites

    form = find_format(format_name)
    wanted = select_suites(chosen, ops or ())
    suites = [suite for suite in wanted if form.holds(*suite)]
    if not wanted:
        raise CurveproofError("nothing to write: give --all, or a --curve that has the operation")
    if not suites:
        raise CurveproofError(f"nothing to write: the {format_name} format has no such suite")
    left_out: Counter[str] = Counter()
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task(f"Writing {len(suites)} suites", total=len(suites))
        for written in write_suites(suites, folder, seed, format_name, policy):
            progress.update(task, advance=written.suites)
            left_out += written.left_out
    if others := len(wanted) - len(suites):
        _remark(f"left out {others:,} of {len(wanted):,} suites, for which the format has no place")
    _count_left_out(left_out)


def _remark(text: str) -> None:
    print(f"curveproof: {text}", file=sys.stderr)


def _count_left_out(left_out: Counter[str]) -> None:
    from curveproof.conformance.text import counted

    for reason, count in sorted(left_out.items()):
        _remark(f"left out {counted(count, 'case')} with {reason}")


def _print_main_file(files: dict[str, bytes]) -> None:
    main, *others = files
    sys.stdout.buffer.write(files[main])
    if others:
        _remark(f"this is {main}; -o DIR also writes {', '.join(others)}")


def _write_chosen(exports: list["Export"], folder: Path | None) -> None:
    from curveproof.conformance.saving import save

    files = {name: data for export in exports for name, data in export.files.items()}
    _count_left_out(sum((export.left_out for export in exports), Counter()))
    if not files:
        raise CurveproofError("the format has no place for any of these cases")
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            save(folder / name, data)
    elif len(exports) == 1:
        _print_main_file(files)
    else:
        raise CurveproofError(
            f"these cases are in {len(exports)} suites: give a folder with -o DIR"
        )
