"""Runs real libraries, writes their baselines, and prints the tables of docs/adapters.md.

    python -m tests.conformance.real_libraries [ADAPTER…]

The reports are kept in build/libraries, so one library can be run again alone.
"""

import os
import sys
import tempfile
from pathlib import Path

from curveproof.conformance.comparison.libraries import LIBRARIES, Library, library_tables
from curveproof.conformance.report.model import read_report
from curveproof.conformance.run.baseline.files import baseline_of_report, baseline_to_json
from curveproof.service.cli._libraries import check_libraries
from tests.conformance import softhsm
from tests.support import ROOT

BASELINES = Path(__file__).with_name("baselines")
REPORTS = ROOT / "build" / "libraries"
MEASURED = {library.adapter: library for library in LIBRARIES}
MEASURED["pkcs11"] = Library(softhsm.ADAPTER)


def file_name(name):
    return Library(name).file_name


def measure(name):
    for _, report in check_libraries([MEASURED[name]], curves=[], ops=[]):
        (REPORTS / file_name(name)).write_bytes(report.to_json())
        baseline = BASELINES / file_name(name)
        baseline.unlink(missing_ok=True)
        if report.counts.failed:
            baseline.write_bytes(baseline_to_json(baseline_of_report(report)))


def main():
    REPORTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(softhsm.new_token(Path(folder)))
        for name in sys.argv[1:] or MEASURED:
            measure(name)
    files = {Library(name): REPORTS / file_name(name) for name in MEASURED}
    print(
        library_tables((each, read_report(file)) for each, file in files.items() if file.exists())
    )


if __name__ == "__main__":
    main()
