"""`curveproof requests`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import Curves, Ops, Seed, command
from curveproof.service.cli._checking import Cases, Samples


@command("curveproof requests --curve P-256 --op ecdh -o requests.jsonl")
def requests(
    curves: Curves = None,
    ops: Ops = None,
    cases: Cases = None,
    seed: Seed = "0",
    samples: Samples = None,
    batch: Annotated[
        int, typer.Option(min=1, max=256, help="The most cases in one request.")
    ] = 256,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write this file, not stdout.")
    ] = None,
) -> None:
    """Write requests for an offline device. `check --responses` judges its replies."""
    from curveproof.conformance.run.offline import request_lines
    from curveproof.conformance.run.plan import Plan
    from curveproof.conformance.saving import save

    if not (curves or cases):
        raise CurveproofError("give the device's curves with --curve")
    plan = Plan(curves=curves or [], ops=ops or [], cases=cases or [], seed=seed)
    if samples is not None:
        plan.samples = samples
    lines = request_lines(plan, batch)
    if output:
        save(output, "".join(f"{line}\n" for line in lines).encode())
    else:
        for line in lines:
            print(line)
