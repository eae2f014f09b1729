"""Makes every failure of a command exit 2 with a message. Exit 1 is kept for a fault found."""

import functools
import io
import os
import signal
import sys
from collections.abc import Callable
from typing import Any

import typer

from curveproof.conformance.text import describe_error
from curveproof.engine.errors import CurveproofError

COULD_NOT_BE_DONE = 2


def prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the terminal may have only ASCII
    # A CI system cancels a job with SIGTERM, and a closed terminal sends SIGHUP.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def show_error(error: BaseException) -> None:
    print(f"curveproof: {describe_error(error)}", file=sys.stderr)


def exiting_2_on_error(function: Callable[..., None]) -> Callable[..., None]:
    """Wraps the command itself, because Typer would exit 130 on Ctrl-C and 1 on a closed pipe."""

    @functools.wraps(function)
    def guarded(**arguments: Any) -> None:
        try:
            _check_is_text(arguments)
            try:
                function(**arguments)
            finally:
                sys.stdout.flush()
        except typer.Exit:
            raise
        except BrokenPipeError:
            _discard_output()  # its reader has left, as `head` does, and needs no message
            raise typer.Exit(COULD_NOT_BE_DONE) from None
        except (Exception, KeyboardInterrupt) as error:
            show_error(error)
            _discard_output()
            raise typer.Exit(COULD_NOT_BE_DONE) from None

    return guarded


def _discard_output() -> None:
    """Python flushes stdout once more as it exits, and changes the status if that fails."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _check_is_text(arguments: dict[str, Any]) -> None:
    """Python hands over bytes that are not UTF-8 as surrogates, which no report can hold."""
    for name, value in arguments.items():
        if name == "target":  # a command's own words may be any bytes
            continue
        for word in value if isinstance(value, list) else [value]:
            if isinstance(word, str) and any("\ud800" <= each <= "\udfff" for each in word):
                raise CurveproofError(f"the value given for {name} is not UTF-8 text")
