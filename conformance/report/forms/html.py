"""A report as HTML, with no scripts and no style attributes."""

from os.path import commonprefix
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from curveproof.conformance.report.model import Report
from curveproof.conformance.text import counted, printable
from curveproof.vectors.judging.flags import FLAGS

SHOWN_FAILURES = 200
# These bear on the verdict, so they are not folded.
DECIDING_NOTICES = ("Not tested", "Drift from the baseline", "Warnings")
TEMPLATES = Path(__file__).with_name("templates")
REPORT_CSS = (TEMPLATES / "report.css").read_text("utf-8")


def _as_text(value: object) -> object:
    if isinstance(value, Markup):
        return value
    return "\n".join(map(printable, str(value).split("\n")))


def _split_at_difference(received: str, expected: object) -> tuple[str, str]:
    """The start of `received` that is as expected, and the rest."""
    same = len(commonprefix([received.lower(), str(expected)]))  # noqa: RUF071 (not paths)
    return received[:same], received[same:]


ENVIRONMENT = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters["split_at_difference"] = _split_at_difference


def _coverage(report: Report) -> str:
    counts = report.counts
    tested = [suite for suite in report.suites if suite.counts.answered]
    curves = counted(len({suite.curve for suite in tested}), "curve")
    ops = counted(len({suite.op for suite in tested}), "operation")
    cases = counts.total + counts.undefined + sum(suite.untested for suite in report.suites)
    return f"{counts.answered:,} of {counted(cases, 'case')} were answered, on {curves} and {ops}."


def report_fragment(report: Report) -> Markup:
    """For a page that has its own h1 and includes REPORT_CSS."""
    html = ENVIRONMENT.get_template("report.html").render(
        report=report,
        curves=list(dict.fromkeys(suite.curve for suite in report.suites)),
        ops=sorted({suite.op for suite in report.suites}),
        grid={(suite.curve, suite.op): suite for suite in report.suites},
        meanings={name: flag.meaning for name, flag in FLAGS.items()},
        coverage=_coverage(report),
        deciding=DECIDING_NOTICES,
        shown=SHOWN_FAILURES,
    )
    return Markup(html)


def to_html(report: Report) -> str:
    page = ENVIRONMENT.get_template("page.html")
    return page.render(report=report, css=Markup(REPORT_CSS), fragment=report_fragment(report))
