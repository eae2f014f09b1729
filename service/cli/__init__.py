"""The command line. Each module here is one command, and imports its work only when it runs."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from curveproof.service.cli._errors import (
    COULD_NOT_BE_DONE,
    exiting_2_on_error,
    prepare_process,
    show_error,
)
from curveproof.vectors.discovery import import_all

F = TypeVar("F", bound=Callable[..., None])

Seed = Annotated[str, typer.Option(help="Any text. It refreshes every free choice.")]
Curves = Annotated[list[str] | None, typer.Option("--curve", help="A name or alias; repeatable.")]
Ops = Annotated[list[str] | None, typer.Option("--op", help="An operation; repeatable.")]
CurveFile = Annotated[
    Path | None,
    typer.Option("--curve-file", help="Your own curve, as `curves NAME --json` prints."),
]
Policies = Annotated[
    list[str] | None,
    typer.Option("--policy", help="strict, low-s, zip215, libsodium or bitcoin; repeatable."),
]
Requirements = Annotated[
    list[str] | None,
    typer.Option("--require", metavar="FLAG=accept|reject", help="Settle one flag; repeatable."),
]
JsonFile = Annotated[Path | None, typer.Option("--json", help="Also write the result here.")]

app = typer.Typer(
    help="Elliptic-curve test vectors and conformance checks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        from curveproof.vectors.release import RELEASE

        print(f"curveproof {RELEASE}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """Those that come before a command."""


def command(example: str, name: str | None = None) -> Callable[[F], F]:
    """Makes a function a command, whose help ends with `example`."""

    def register(function: F) -> F:
        # Click does not wrap a paragraph that starts with \b.
        app.command(name, epilog=f"\b\nExample:\n  {example}")(exiting_2_on_error(function))
        return function

    return register


def main() -> None:
    try:
        prepare_process()
        import_all(__name__)
        app()
    except (Exception, KeyboardInterrupt) as error:
        show_error(error)
        sys.exit(COULD_NOT_BE_DONE)
