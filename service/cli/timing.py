"""`curveproof timing`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import CurveFile, Curves, JsonFile, Ops, command
from curveproof.service.cli._checking import Adapter, Html

MAX_SECONDS = 3600


@command("curveproof timing --adapter libsodium --op xdh --html timing.html")
def timing(
    target: Annotated[list[str] | None, typer.Argument(help="A URL, or -- COMMAND...")] = None,
    adapter: Adapter = None,
    config: Annotated[Path | None, Option(help="Options, if not ./curveproof.toml.")] = None,
    curves: Curves = None,
    curve_file: CurveFile = None,
    ops: Ops = None,
    seconds: Annotated[float, Option(help="The most time to spend on each suite.")] = 10,
    timeout: Annotated[str | None, Option(help="Seconds for one reply; 30 by default.")] = None,
    header: Annotated[list[str] | None, Option(help="'Name: value' for a URL; repeatable.")] = None,
    json_file: JsonFile = None,
    html: Html = None,
) -> None:
    """Measure whether an implementation's time depends on its secrets."""
    from curveproof.conformance.run.options import load_options
    from curveproof.conformance.saving import prepare_to_save, save
    from curveproof.conformance.statistics.timing.forms import to_html
    from curveproof.conformance.statistics.timing.report import EXIT_STATUS
    from curveproof.conformance.timing import check_timing

    if not 0 < seconds <= MAX_SECONDS:
        raise CurveproofError(f"--seconds must be above 0 and at most {MAX_SECONDS}")
    url = target[0] if target and len(target) == 1 and "://" in target[0] else None
    options, origin = load_options(
        config,
        url=url,
        command=None if url else target,
        adapter=adapter,
        headers=header,
        curves=curves,
        curve_file=curve_file,
        ops=ops,
        timeout=timeout,
    )
    for path in filter(None, (json_file, html)):
        prepare_to_save(path)

    report = check_timing(options, origin, seconds, partial(print, flush=True))
    print(f"\n{report.summary}")
    if json_file:
        save(json_file, report.to_json())
    if html:
        save(html, to_html(report))
    raise typer.Exit(EXIT_STATUS[report.verdict])
