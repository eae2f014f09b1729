"""Writes a report in the forms that were asked for."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from curveproof.conformance.report.forms.html import to_html
from curveproof.conformance.report.forms.junit import to_junit
from curveproof.conformance.report.forms.markdown import to_markdown
from curveproof.conformance.report.model import Report
from curveproof.conformance.saving import is_same_file, prepare_to_save, save
from curveproof.engine.errors import CurveproofError

# By the name of the option that asks for it.
FORMS: dict[str, Callable[[Report], bytes]] = {
    "json": Report.to_json,
    "junit": to_junit,
    "markdown": lambda report: to_markdown(report).encode(),
    "html": lambda report: to_html(report).encode(),
}


class Outputs:
    """The files to write, by form. Made before a run, so that a bad path does not waste it."""

    def __init__(self, paths: Mapping[str, Path | None]) -> None:
        self._paths = {form: path for form, path in paths.items() if path}
        for path in self._paths.values():
            prepare_to_save(path)

    def includes(self, file: Path) -> bool:
        return any(is_same_file(path, file) for path in self._paths.values())

    def write(self, report: Report, spared: Sequence[Path] = ()) -> None:
        """Leaves the files in `spared` alone. One failed write does not stop the others."""
        errors = []
        for form, path in self._paths.items():
            if any(is_same_file(path, file) for file in spared):
                continue
            try:
                save(path, FORMS[form](report))
            except CurveproofError as error:
                errors.append(error)
        if errors:
            raise errors[0]
