"""Digests of the released cases: python -m tests.released.pins CURVE [OP...] pins them again."""

import hashlib
import json
import lzma
import sys
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import build_suite

RELEASE = Path(__file__).with_name("1.0.0")
PINS = RELEASE / "pins.txt"
HEADING = "# curve, operation, cases, digest of ids and inputs, digest of ids and expected results"
# Flags that these operations gained since. The pins show that they changed no verdict.
ADDED_FLAGS = {"compress": {"infinity-result"}, "sub": {"equal-points"}, "xdh": {"small-order"}}


class Pin(NamedTuple):
    count: str
    inputs: str
    results: str


def read_pins():
    """By curve and operation."""
    rows = [line.split() for line in PINS.read_text().splitlines() if line != HEADING]
    return {(curve, op): Pin(*pin) for curve, op, *pin in rows}


def write_pins(pins):
    lines = [" ".join([*suite, *pin]) for suite, pin in sorted(pins.items())]
    PINS.write_text("\n".join([HEADING, *lines, ""]))


@cache
def released_ids():
    """By curve and operation, each suite's as one text, which takes half the memory of a list."""
    with lzma.open(RELEASE / "ids.txt.xz", "rt") as lines:
        suites = groupby(lines, key=lambda line: line.split("/", 2)[:2])
        return {tuple(suite): "".join(ids) for suite, ids in suites}


def released_cases(curve, op, cases):
    """Those of `cases` that were released, in the order of their ids. None may be missing."""
    by_id = {case.id: case for case in cases}
    assert len(by_id) == len(cases), f"two cases of {curve} {op} have the same id"
    ids = released_ids()[curve, op].splitlines()
    dropped = [case_id for case_id in ids if case_id not in by_id]
    assert not dropped, f"{len(dropped)} released ids name no case: {', '.join(dropped[:10])}"
    return [by_id[case_id] for case_id in ids]


def _digest(rows):
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:16]


def _released_flags(case):
    op = case.id.split("/")[1]
    return sorted(set(case.flags) - ADDED_FLAGS.get(op, set()))


def pin_of(cases):
    inputs = [(case.id, case.inputs) for case in cases]
    results = [(c.id, c.result, c.out, sorted(c.also or ()), _released_flags(c)) for c in cases]
    return Pin(str(len(cases)), _digest(inputs), _digest(results))


def check_suite(curve, op, cases, pinned):
    found = pin_of(released_cases(curve, op, cases))
    changed = "inputs" if found.inputs != pinned.inputs else "expected results"
    assert found == pinned, (
        f"the {changed} of a released case of {curve} {op} have changed. To see which, compare"
        f" `curveproof vectors --curve {curve} --op {op}` here and at the last commit that passed."
        " Renaming a family or a probe changes the values that it draws. If the change is a"
        f" correction, run `python -m tests.released.pins {curve} {op}`"
    )


def pin_again(curve, *ops):
    pins = read_pins()
    for op in ops or [op for name, op in pins if name == curve.name]:
        cases = build_suite(curve, op).tests
        pins[curve.name, op] = pin_of(released_cases(curve.name, op, cases))
    write_pins(pins)


if __name__ == "__main__":
    pin_again(find_curve(sys.argv[1]), *sys.argv[2:])
