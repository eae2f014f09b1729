"""`curveproof validate`."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import command

if TYPE_CHECKING:
    from curveproof.vectors.validation import Validation

SHOWN_IDS = 5


def _print_grouped(file: str, kind: str, texts_and_ids: Iterable[tuple[str, str]]) -> None:
    ids_by_text: dict[str, dict[str, None]] = defaultdict(dict)
    for text, case_id in texts_and_ids:
        ids_by_text[text][repr(case_id)] = None
    for text, ids in ids_by_text.items():
        more = f" and {len(ids) - SHOWN_IDS} more" if len(ids) > SHOWN_IDS else ""
        print(f"{file}: {kind}, {text}: {', '.join(list(ids)[:SHOWN_IDS])}{more}")


def _print_findings(file: str, result: "Validation") -> None:
    for wrong in result.mismatches:
        # A note's name is the file's own text.
        field = wrong.field if wrong.field.isidentifier() else repr(wrong.field)
        print(f"{file}: {wrong.id!r}: {field} is {wrong.found!r}, should be {wrong.expected!r}")
    _print_grouped(file, "note", ((note.text, note.id) for note in result.notes))
    _print_grouped(file, "unsupported", ((case.reason, case.id) for case in result.unsupported))
    listed = len(result.mismatches) + len(result.unsupported) + len(result.notes)
    if unlisted := result.mismatch_count + result.unsupported_count + result.note_count - listed:
        print(f"{file}: {unlisted} more findings are not listed")
    counts = f"{result.mismatch_count} mismatches, {result.unsupported_count} unsupported"
    print(f"{file}: {result.checked} cases checked, {counts}")


def _validate_one(paths: list[Path], as_json: bool) -> int:
    """Of one file, or of an ACVP pair. Prints the outcome, and returns the exit status."""
    from curveproof.vectors.formats.opening import read_file
    from curveproof.vectors.validation import validate

    file = " with ".join(map(str, paths))
    try:
        result = validate(*map(read_file, paths))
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
    files: Annotated[
        list[Path], typer.Argument(help="Ours, Wycheproof's, CAVP's, ACVP's or Rooterberg's.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each file.")
    ] = False,
) -> None:
    """Recompute every case of some vector files."""
    from curveproof.vectors.formats.opening import with_other_halves

    raise typer.Exit(max(_validate_one(paths, as_json) for paths in with_other_halves(files)))
