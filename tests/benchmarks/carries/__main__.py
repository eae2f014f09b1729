"""python -m tests.benchmarks.carries [SUBJECT...] [--source NAME]... [--survivors]

Prints the tables of dropped carries in docs/faults.md. It needs x86-64, binutils, cargo, and
Debian's libssl-dev, libsodium-dev, libsecp256k1-dev, nettle-dev and libgmp-dev.
"""

import argparse
import hashlib
import json
from fnmatch import fnmatch
from functools import cache

from curveproof.engine.catalogue import find_curve
from tests.benchmarks.carries import sources
from tests.benchmarks.carries.exposing import exposed, reached
from tests.benchmarks.carries.libraries import BUILD, HELD_OUT, TUNING, build
from tests.benchmarks.carries.loaded import Call, Library
from tests.benchmarks.carries.never_set import is_never_set

SETS = {"tuning": TUNING, "held-out": HELD_OUT}
USUAL_SOURCES = ["wycheproof", "schemes", "suites"]


@cache
def load(library):
    return Library(build(library))


def calls_of(subject, source):
    curve = find_curve(subject.curve)
    return (Call(curve.name, op, case) for op in subject.ops for case in source(curve, op))


def missed_by_random(subject):
    """How many sites random cases execute, and those whose mutants they miss. Kept on disk."""
    library = load(subject.library)
    digest = hashlib.sha256(build(subject.library).read_bytes() + repr(subject).encode())
    saved = BUILD / f"{digest.hexdigest()}.json"
    if not saved.exists():
        calls = list(calls_of(subject, sources.random))
        library.passes(calls[0])  # what a library sets up once is not measured
        sites = reached(library, calls)
        found = exposed(library, sites, calls)
        addresses = [site.instruction.address for site in sites]
        saved.write_text(json.dumps([len(sites), [at for at in addresses if at not in found]]))
    executed, missed = json.loads(saved.read_text())
    return executed, [site for site in library.sites if site.instruction.address in set(missed)]


def measure(subject, source_names, shows_survivors):
    """The subject's row of the table."""
    executed, missed = missed_by_random(subject)
    library = load(subject.library)
    kept = [site for site in missed if not is_never_set(library.path, site)]
    found = [
        exposed(library, missed, calls_of(subject, sources.find_source(name)))
        for name in source_names
    ]
    by_any = set().union(*found)
    assert by_any <= {site.instruction.address for site in kept}, "never_set.py proved too much"
    if shows_survivors:
        for site in kept:
            by = [each.get(site.instruction.address) for each in found]
            if not by[-1]:
                print(f"    {site}  {next(filter(None, by), '')}")
    return [executed, len(kept), len(by_any), *map(len, found)]


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument(
        "subjects", nargs="*", default=["tuning"], help="tuning, held-out, or as in 'openssl/*'"
    )
    parser.add_argument(
        "--source", action="append", help="a function of sources.py, or module:function"
    )
    parser.add_argument("--survivors", action="store_true", help="list the last source's")
    options = parser.parse_args()
    source_names = options.source or USUAL_SOURCES
    subjects = [
        subject
        for name, members in SETS.items()
        for subject in members
        if any(wanted == name or fnmatch(str(subject), wanted) for wanted in options.subjects)
    ]
    if not subjects:
        parser.error(f"no subject matches; there are {', '.join(map(str, TUNING + HELD_OUT))}")

    print_row("Subject", "Carries", "Kept", "Exposed by any", *source_names)
    rows = []
    for subject in subjects:
        rows.append(measure(subject, source_names, options.survivors))
        print_row(subject, *rows[-1])
    print_row("All", *map(sum, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
