"""`curveproof curves`."""

import json
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import CurveFile, command


@command("curveproof curves P-256")
def curves(
    name: Annotated[str | None, typer.Argument(help="Show this curve alone.")] = None,
    curve_file: CurveFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the curves, or show one."""
    from curveproof.engine.catalogue import all_curves, find_curve
    from curveproof.service.cli._own_curve import read_own_curve
    from curveproof.vectors.operations import operations_on

    if name and curve_file:
        raise CurveproofError("give a curve's name or --curve-file, but not both")
    single = None
    if curve_file:
        single = read_own_curve(curve_file)
    elif name:
        single = find_curve(name)
    chosen = [single] if single else all_curves()
    if as_json:
        print(json.dumps({"curves": [curve.params for curve in chosen]}, indent=1))
    elif single:
        facts = {
            **single.params,
            "source": single.source,
            "operations": list(operations_on(single)),
        }
        for key, value in facts.items():
            text = value if isinstance(value, str) else json.dumps(value)
            print(f"{key:20} {text}")
    else:
        for curve in chosen:
            bits = curve.order.bit_length()
            aliases = ", ".join(curve.aliases)
            print(f"{curve.name:40} {curve.model:12} {bits} bits  {aliases}".rstrip())
