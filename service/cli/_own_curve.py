"""Reads `--curve-file`, for the commands that have no report to put a warning in."""

import sys
from pathlib import Path

from curveproof.engine.curves import Curve


def read_own_curve(path: Path) -> Curve:
    from curveproof.engine.curves.custom import name_warnings, read_curve_file

    curve = read_curve_file(path)
    for warning in name_warnings(curve):
        print(f"curveproof: warning: {warning}", file=sys.stderr)
    return curve
