"""`curveproof libsodium`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.service.cli import JsonFile, Seed, command


@command("curveproof libsodium --random 10000 --library libsodium.so.23")
def libsodium(
    random: Annotated[int, typer.Option(min=0, help="Random inputs for each function.")] = 100,
    library: Annotated[
        Path | None, typer.Option(help="A libsodium to load in place of PyNaCl's.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Use only a sample of the vectors.")
    ] = False,
    seed: Seed = "0",
    json_file: JsonFile = None,
) -> None:
    """Compare the engine's Curve25519 paths with libsodium."""
    from curveproof.conformance.comparison.libsodium import compare_with_libsodium
    from curveproof.conformance.comparison.libsodium.summary import summarise
    from curveproof.conformance.saving import save

    result = compare_with_libsodium(random, not quick, library, seed)
    print(summarise(result))
    if json_file:
        save(json_file, result.model_dump_json(indent=1).encode())
    raise typer.Exit(0 if result.ok else 1)
