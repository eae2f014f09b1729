"""A report for the terminal."""

from collections.abc import Iterator

from curveproof.conformance.report.model import Failure, Report
from curveproof.conformance.text import printable, shorten

VALUE_WIDTH = 600


def _quoted(stderr: str | None) -> list[str]:
    return [f"  | {line}" for line in (stderr or "").splitlines()]


def _values(failure: Failure) -> list[tuple[str, str]]:
    inputs = [(name, value or "(empty)") for name, value in failure.inputs.items()]
    return [*inputs, ("expected", failure.expected), ("received", failure.received)]


def _table(rows: list[tuple[str, str]]) -> list[str]:
    return [f"  {name:9} {shorten(value, VALUE_WIDTH)}" for name, value in rows if value]


def describe_failure(failure: Failure) -> list[str]:
    """Indented lines with the diagnosis, the inputs, and what was expected and received."""
    rows = [("case", failure.id), ("probes", failure.comment), ("flags", ", ".join(failure.flags))]
    return [f"  {failure.diagnosis}", *_table(rows + _values(failure)), *_quoted(failure.stderr)]


def describe_shrunk(failure: Failure) -> list[str]:
    if not failure.shrunk:
        return []
    return ["  A simpler case fails in the same way:", *_table(_values(failure.shrunk))]


def _lines(report: Report) -> Iterator[str]:
    yield f"Checked {report.implementation}: {report.settings}"
    yield from report.advice_on_adapter()
    for number, cause in enumerate(report.causes, 1):
        yield ""
        yield f"{number}. {cause.title} [{cause.rating}] {cause.extent}"
        yield from describe_failure(cause.example)
        yield f"  {'replay':9} {cause.replay}"
        yield from describe_shrunk(cause.example)
        yield from (f"  {line}" for line in cause.advice_on_undefined())
    sections = report.notices()
    if report.choices:
        stances = report.stances().items()
        sections["Choices"] = [f"{stance}: {', '.join(flags)}" for stance, flags in stances]
    if report.skips:
        sections["Skipped, by flag"] = [", ".join(f"{f} {n}" for f, n in report.skips.items())]
    for heading, lines in sections.items():
        yield ""
        yield f"{heading}:"
        yield from (f"  {line}" for line in lines)
    if report.error:
        yield ""
        yield from f"Error: {report.error}".splitlines()
        yield from _quoted(report.stderr)
    yield ""
    yield f"{report.verdict.upper()}: {report.headline}"


def summarise(report: Report) -> str:
    """The report as plain text: each cause with an example, the notices, and the verdict."""
    return "\n".join(map(printable, _lines(report)))
