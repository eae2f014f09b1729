"""A timing report for people: on a terminal, and as HTML with a plot of each class."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from curveproof.conformance.report.forms.html import REPORT_CSS, TEMPLATES
from curveproof.conformance.statistics.timing.report import SuiteResult, TimingReport, duration

PLOT_WIDTH = 320
PLOT_MARGIN = 8

_environment = Environment(
    loader=FileSystemLoader([Path(__file__).parent, TEMPLATES]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def suite_text(suite: SuiteResult) -> str:
    """The suite's verdict, then a line for each class that leaks."""
    lines = [f"{suite.curve}/{suite.op}: {suite.summary}"]
    for each in suite.classes:
        if each.leak and each.difference_ns is not None and each.interval_ns:
            low, high = (duration(end, "+") for end in each.interval_ns)
            difference = suite.with_share(each.difference_ns, "+")
            figures = f"{difference}, from {low} to {high} in {each.pairs:,} pairs"
            lines.append(f"  {each.name:22} {figures}. {each.description}")
    return "\n".join(lines)


def _plot_limit(suite: SuiteResult) -> float:
    """The axis runs from minus this to plus this. A rare class's wide interval is cut off."""
    shown = [each for each in suite.classes if each.leak or not each.rare]
    return max([1, *(abs(end) for each in shown for end in each.interval_ns or ())])


def _scale(limit: float) -> Callable[[float], float]:
    """From nanoseconds to the plot's x."""
    middle = PLOT_WIDTH / 2
    return lambda ns: round(middle + ns / limit * (middle - PLOT_MARGIN), 1)


def to_html(report: TimingReport) -> bytes:
    page = _environment.get_template("timing.html").render(
        report=report,
        css=Markup(REPORT_CSS),
        duration=duration,
        plot_limit=_plot_limit,
        scale=_scale,
        width=PLOT_WIDTH,
    )
    return page.encode()
