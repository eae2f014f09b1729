"""Text for people to read. An implementation's words must not drive a terminal or a CI system."""

import re
import traceback
from pathlib import Path

from curveproof.engine.errors import CurveproofError

COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Azure, GitHub and TeamCity obey "##[", "##vso[" and the like anywhere in a log's line.
HASH_COMMAND = re.compile(r"##(?=\w*\[)")
# GitHub obeys "::" at the start of one.
COLON_COMMAND = re.compile(r"^(\s*):(?=:)")


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else "\ufffd"


def printable(text: str) -> str:
    """One line, with no control or direction-changing character, and no command to a CI system."""
    line = text if text.isprintable() else "".join(map(_visible, text))
    line = HASH_COMMAND.sub("# #", line)
    return COLON_COMMAND.sub(r"\1: ", line)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plain(text: str, limit: int) -> str:
    """One short, printable line."""
    return printable(shorten(text, limit))


def plain_lines(text: str) -> str:
    """Printable lines, without the colours that programs give their error output."""
    lines = COLOUR.sub("", text).strip().splitlines()
    return "\n".join(map(printable, lines))


def counted(number: int, noun: str) -> str:
    """Such as "1 case" or "1,279 cases"."""
    plural = "" if number == 1 else "s"
    return f"{number:,} {noun}{plural}"


def describe_error(error: BaseException) -> str:
    """Why a job could not be done, without a traceback."""
    if isinstance(error, KeyboardInterrupt):
        return "interrupted"
    if isinstance(error, CurveproofError | OSError):
        return plain_lines(str(error))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}"
    return plain(f"internal error at {place}: {type(error).__name__}: {error}", 500)
