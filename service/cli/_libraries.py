"""Runs several libraries in turn, for `adapters --table` and `board`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli._errors import show_error
from curveproof.service.cli._progress import showing_progress

if TYPE_CHECKING:
    from curveproof.conformance.comparison.libraries import Library
    from curveproof.conformance.report.model import Report


def check_libraries(
    libraries: Iterable["Library"], curves: list[str], ops: list[str]
) -> Iterator[tuple["Library", "Report"]]:
    """Leaves out one that lacks the suites, and with a message one that is not installed."""
    from curveproof.conformance.check import INTERRUPTED
    from curveproof.conformance.run.plan import Plan

    Plan(curves=curves, ops=ops).suites()  # a wrong name is the user's error, not a library's
    for library in libraries:
        try:
            with showing_progress() as progress:
                report = library.check(curves, ops, progress)
        except CurveproofError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise
            show_error(CurveproofError(f"{library.adapter} is left out: {error}"))
            continue
        if report and report.error == INTERRUPTED:
            raise KeyboardInterrupt
        if report:
            yield library, report
