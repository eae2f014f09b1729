"""No file of the C depends on itself through others, by its includes or by its calls."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.engine.c_library import SHIPPED, run
from tests.support import ROOT

NATIVE = ROOT / "engine/native"


def lowest_first(uses):
    """Raises CycleError, which lists the files, if there is no such order."""
    return list(
        TopologicalSorter({name: used - {name} for name, used in uses.items()}).static_order()
    )


def test_includes_run_one_way():
    """A source file and its header count as one."""
    uses = defaultdict(set)
    for file in NATIVE.rglob("*.[ch]"):
        name = file.relative_to(NATIVE).with_suffix("").as_posix()
        uses[name].update(re.findall(r'#include "(.+)\.h"', file.read_text()))
    order = lowest_first(uses)
    assert order.index("field/field") < order.index("curve") < order.index("tables")


def test_calls_run_one_way():
    """By the symbols that each object of the library defines and needs."""
    defined_in, needs = {}, defaultdict(set)
    listing = run("nm", "--extern-only", "--portability", SHIPPED / "libcurveproof.a")
    # Objects that are compiled from one source have one name, and so are numbered.
    parts = re.split(r"^.*\[(.+)\.o\]:\n", listing, flags=re.MULTILINE)[1:]
    for number, (source, symbols) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        file = f"{source} {number}" if source == "routines.c" else source
        for line in symbols.splitlines():
            symbol, kind, *_ = line.split()
            if kind == "U":
                needs[file].add(symbol)
            else:
                defined_in[symbol] = file
    uses = {
        file: {defined_in[symbol] for symbol in symbols if symbol in defined_in}
        for file, symbols in needs.items()
    }
    order = lowest_first(uses)
    assert order.index("run.c") < order.index("tables.c") < order.index("open.c")
