"""`curveproof validate`."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import command

if TYPE_CHECKING:
    from curveproof.vectors.validation import Validation

SHOWN_IDS = 5


def _print_findings(file: Path, result: "Validation") -> None:
    for wrong in result.mismatches:
        # A note's name is the file's own text.
        field = wrong.field if wrong.field.isidentifier() else repr(wrong.field)
        print(f"{file}: {wrong.id!r}: {field} is {wrong.found!r}, should be {wrong.expected!r}")
    ids_by_reason = defaultdict(list)
    for case in result.unsupported:
        ids_by_reason[case.reason].append(repr(case.id))
    for reason, ids in ids_by_reason.items():
        more = f" and {len(ids) - SHOWN_IDS} more" if len(ids) > SHOWN_IDS else ""
        print(f"{file}: unsupported, {reason}: {', '.join(ids[:SHOWN_IDS])}{more}")
    listed = len(result.mismatches) + len(result.unsupported)
    if unlisted := result.mismatch_count + result.unsupported_count - listed:
        print(f"{file}: {unlisted} more findings are not listed")
    counts = f"{result.mismatch_count} mismatches, {result.unsupported_count} unsupported"
    print(f"{file}: {result.checked} cases checked, {counts}")


def _validate_one(file: Path, as_json: bool) -> int:
    """Prints the outcome, and returns the exit status."""
    from curveproof.vectors.validation import MAX_FILE_BYTES, validate

    try:
        with file.open("rb") as opened:
            result = validate(opened.read(MAX_FILE_BYTES + 1))
    except (CurveproofError, OSError) as error:
        print(f"curveproof: {file}: {error}", file=sys.stderr)
        return 2
    if as_json:
        print(result.model_dump_json())
    else:
        _print_findings(file, result)
    if not result.checked:
        print(f"curveproof: {file}: nothing could be checked", file=sys.stderr)
        return 2
    return 1 if result.mismatches else 0


@command("curveproof validate p256_ecdh.json x25519_test.json SigVer.rsp")
def validate(
    files: Annotated[list[Path], typer.Argument(help="Files of ours, Wycheproof or NIST CAVP.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each file.")
    ] = False,
) -> None:
    """Recompute every case of some vector files."""
    raise typer.Exit(max(_validate_one(file, as_json) for file in files))
