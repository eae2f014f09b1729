"""Writes a report in the forms that were asked for."""

from collections.abc import Callable
from pathlib import Path

from curveproof.conformance.report.forms.html import to_html
from curveproof.conformance.report.forms.junit import to_junit
from curveproof.conformance.report.forms.markdown import to_markdown
from curveproof.conformance.report.forms.terminal import summarise
from curveproof.conformance.report.model import Report
from curveproof.engine.errors import CurveproofError


class Outputs:
    """Made before a run, so that a path that cannot be written does not cost the run."""

    def __init__(
        self, json: Path | None, junit: Path | None, markdown: Path | None, html: Path | None
    ) -> None:
        forms: list[tuple[Path | None, Callable[[Report], bytes]]] = [
            (json, Report.to_json),
            (junit, to_junit),
            (markdown, lambda report: to_markdown(report).encode()),
            (html, lambda report: to_html(report).encode()),
        ]
        self._forms = [(path, render) for path, render in forms if path]
        for path, _ in self._forms:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                raise CurveproofError(f"{path} is a folder; give a file's name")

    def publish(self, report: Report) -> int:
        """Returns the exit status."""
        try:
            for path, render in self._forms:
                path.write_bytes(render(report))
        finally:
            print(summarise(report))
        return report.exit_status
