"""`curveproof check`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from curveproof.service.cli import CurveFile, Curves, JsonFile, Ops, Policies, Requirements, command
from curveproof.service.cli._checking import (
    Adapter,
    Cases,
    Html,
    Junit,
    Markdown,
    progress_bar,
    stop_as_on_ctrl_c,
)


@command("curveproof check --curve P-256 -- python my_adapter.py")
def check(
    target: Annotated[list[str] | None, typer.Argument(help="A URL, or -- COMMAND...")] = None,
    adapter: Adapter = None,
    config: Annotated[Path | None, Option(help="Options, if not ./curveproof.toml.")] = None,
    curves: Curves = None,
    curve_file: CurveFile = None,
    ops: Ops = None,
    cases: Cases = None,
    seed: Annotated[str | None, Option(help="Any text. It refreshes every free choice.")] = None,
    policy: Policies = None,
    require: Requirements = None,
    baseline: Annotated[Path | None, Option(help="A report whose failures are known.")] = None,
    timeout: Annotated[str | None, Option(help="Seconds for one reply; 30 by default.")] = None,
    jobs: Annotated[int | None, Option(help="Copies of the implementation to run.")] = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Run part I of N.")] = None,
    soak: Annotated[str | None, Option(metavar="DURATION", help="Go on with fresh seeds.")] = None,
    server: Annotated[str | None, Option(metavar="URL", help="Have this service run it.")] = None,
    header: Annotated[list[str] | None, Option(help="'Name: value' for a URL; repeatable.")] = None,
    proxy: Annotated[str | None, Option(metavar="URL", help="Reach a URL through this.")] = None,
    requests: Annotated[Path | None, Option(help="A file from `curveproof requests`.")] = None,
    responses: Annotated[Path | None, Option(help="Judge these replies to --requests.")] = None,
    json_file: JsonFile = None,
    junit: Junit = None,
    markdown: Markdown = None,
    html: Html = None,
) -> None:
    """Check an implementation, and say what is wrong with it."""
    from curveproof.conformance.check import check as run_check
    from curveproof.conformance.report.outputs import Outputs
    from curveproof.conformance.run.options import load_options

    url = target[0] if target and len(target) == 1 and "://" in target[0] else None
    options, file = load_options(
        config,
        url=url,
        command=None if url else target,
        adapter=adapter,
        server=server,
        headers=header,
        proxy=proxy,
        requests=requests,
        responses=responses,
        curves=curves,
        curve_file=curve_file,
        ops=ops,
        cases=cases,
        seed=seed,
        shard=shard,
        policy=policy,
        require=require,
        baseline=baseline,
        timeout=timeout,
        jobs=jobs,
        soak=soak,
        json_output=json_file,
        junit=junit,
        markdown=markdown,
        html=html,
    )
    outputs = Outputs(options.json_output, options.junit, options.markdown, options.html)
    stop_as_on_ctrl_c()
    with progress_bar() as progress:
        report = run_check(options, file, progress)
    raise typer.Exit(outputs.publish(report))
