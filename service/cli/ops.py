"""`curveproof ops`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from curveproof.service.cli import command

if TYPE_CHECKING:
    from curveproof.conformance.protocol.reference import Entry


@command("curveproof ops ecdh --curve P-384")
def ops(
    name: Annotated[str | None, typer.Argument(help="Show this operation in full.")] = None,
    curve: Annotated[str | None, typer.Option(help="Give sizes and examples on this one.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the adapter protocol's JSON Schema.")
    ] = False,
) -> None:
    """List the operations, or show one's inputs, output and an example."""
    from curveproof.conformance.protocol.reference import reference
    from curveproof.conformance.protocol.schema import protocol_schema
    from curveproof.engine.catalogue import find_curve

    if schema:
        sys.stdout.buffer.write(protocol_schema())
        return
    found = reference(name, find_curve(curve) if curve else None)
    if as_json:
        print(found.model_dump_json(indent=1))
    elif name:
        print("\n\n".join(map(_in_full, found.operations)))
    else:
        print("\n".join(map(_in_brief, found.operations)))
        print("\n`curveproof ops NAME` gives sizes, byte order and an example.")


def _in_brief(entry: "Entry") -> str:
    inputs = ", ".join(value.name for value in entry.inputs)
    return f"{entry.name}({inputs}) -> {entry.output.type}\n  {entry.curves}: {entry.summary}"


def _in_full(entry: "Entry") -> str:
    example = entry.example
    lines = [_in_brief(entry), "", f"  Values, with their sizes in the example on {example.curve}:"]
    for value in (*entry.inputs, entry.output):
        lines.append(f"    {value.name:9} {', '.join(filter(None, (value.type, value.layout)))}")
        lines.append(f"    {'':9} {value.form}")
    result = json.dumps(example.result) if example.result else "many outputs are right"
    lines += ["", f"  Example, {example.id}:"]
    lines += [f"    {'case':9} {json.dumps(example.case)}", f"    {'result':9} {result}"]
    return "\n".join(lines)
