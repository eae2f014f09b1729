"""A report as Markdown, for a CI job's summary or a pull request."""

import re
from collections.abc import Iterable, Iterator

from curveproof.conformance.report.forms.terminal import describe_failure, describe_shrunk
from curveproof.conformance.report.model import Report
from curveproof.conformance.text import printable

SHOWN_SUITES = 50


def _fence(text: str, shortest: int) -> str:
    """More backticks than `text` has in a row, so that it cannot end its own code block."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)


def code(text: object) -> str:
    """Only inside code is text safe from links, mentions and emoji as well as from markup."""
    line = printable(str(text))
    if "`" not in line:
        return f"`{line or ' '}`"
    fence = _fence(line, 1)
    return f"{fence} {line} {fence}"


def block(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, lines))
    return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"


def _row(cells: Iterable[str]) -> str:
    escaped = (cell.replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def table(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    rule = ["---"] * len(header)
    return "\n".join(map(_row, [header, rule, *rows]))


def _paragraphs(report: Report) -> Iterator[str]:
    yield f"## curveproof: {report.verdict.upper()} for {code(report.implementation)}"
    yield f"{report.headline} ({code(report.settings)})."
    if report.error:
        yield block([report.error, *(report.stderr or "").splitlines()])
    if advice := report.advice_on_adapter():
        yield block(advice)
    for cause in report.causes:
        yield f"### {code(cause.title)} ({cause.rating})"
        yield block(
            [cause.extent, *describe_failure(cause.example), *describe_shrunk(cause.example)]
        )
        yield block([cause.replay])
        if advice := cause.advice_on_undefined():
            yield block(advice)
    for heading, lines in report.notices().items():
        yield from (f"### {heading}", block(lines))
    if report.choices:
        yield "### Choices"
        stances = report.stances().items()
        yield "\n".join(f"- {stance}: {', '.join(map(code, flags))}" for stance, flags in stances)
    suites = sorted(report.suites, key=lambda suite: (-suite.counts.failed, -suite.counts.known))
    rows = ([code(s.name), *(str(n) for _, n in s.counts)] for s in suites[:SHOWN_SUITES])
    header = ["Suite", "Passed", "Failed", "Skipped", "Known", "Undefined"]
    yield from ("### Suites", table(header, rows))
    if len(suites) > SHOWN_SUITES:
        yield f"The JSON report has the other {len(suites) - SHOWN_SUITES}."


def to_markdown(report: Report) -> str:
    return "\n\n".join(_paragraphs(report)) + "\n"
