"""`curveproof bench`."""

import json
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import Curves, JsonFile, Ops, command

USUAL_CURVES = [
    *("curve25519", "edwards25519", "ed-256-mers", "m-256-mers", "w-256-mers", "w-256-mont"),
    *("w-384-mers", "w-512-mers", "chs-1271", "ted1271gls", "secp256r1", "secp384r1"),
    *("secp521r1", "secp256k1", "brainpoolP256r1", "brainpoolP512r1", "curve448"),
]


@command("curveproof bench --curve curve25519 --op xdh")
def bench(
    curves: Curves = None,
    ops: Ops = None,
    papers: Annotated[
        bool, typer.Option("--papers", help="Also repeat the papers' tables of timings.")
    ] = False,
    seconds: Annotated[float, typer.Option(min=0.001, help="Time spent on each row.")] = 0.03,
    json_file: JsonFile = None,
) -> None:
    """Time the engine beside libsodium's X25519."""
    from curveproof.conformance.comparison.bench.papers import Tables, to_markdown
    from curveproof.conformance.comparison.bench.rows import bench, routines_by_op
    from curveproof.conformance.saving import save
    from curveproof.engine.catalogue import find_curve
    from curveproof.vectors.operations import check_operation_name

    chosen = [find_curve(name) for name in curves or USUAL_CURVES]
    # Some timed routines are not operations, so only other names are checked as operations.
    timed = {op for curve in chosen for op in routines_by_op(curve)}
    wanted = [op if op in timed else check_operation_name(op) for op in ops or ()]
    rows: list[dict[str, object]] = []
    for row in bench(chosen, wanted, seconds):
        if not rows:
            print(f"{'curve':18}{'op':16}{'algorithm':20}{'mode':8}{'µs':>9}{'ratio':>8}")
        label = f"{row.curve:18}{row.op:16}{row.algorithm:20}{row.mode:8}"
        print(f"{label}{row.us:9.2f}{row.ratio:8.3f}")
        rows.append(row.model_dump())
    if not rows:
        raise CurveproofError("nothing to time: these curves have no routine for these operations")
    entries = Tables(seconds).entries() if papers else []
    if entries:
        print("\nAs measured, with the papers' figures in brackets:\n\n" + to_markdown(entries))
    if json_file:
        document = {"rows": rows, "papers": [entry._asdict() for entry in entries]}
        save(json_file, json.dumps(document, indent=1).encode())
