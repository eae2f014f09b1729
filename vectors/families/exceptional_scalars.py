"""Scalars that turn an addition into a doubling, each confirmed by running its recoding.

No seed changes them: they follow from n.
"""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.search import combs
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import WINDOWS, last_additions, top_additions
from curveproof.vectors.search.targets import Recoding, Target

NEGATED = "This scalar is first replaced by n - k."
COMBS = {
    "lsb-set": combs.lsb_set,
    "odd-columns": combs.odd_columns,
    "all-bits-set": combs.all_bits_set,
    "lim-lee": combs.lim_lee,
}


def _probe(addition: str, method: str, comment: str, k: int, detail: str = "") -> Probe:
    return Probe(method + detail, comment, k, recoding=Recoding(method, addition))


def _first_of_each(probes: Iterator[Probe]) -> Iterator[Probe]:
    """Many methods share a scalar, and it is named for the first."""
    scalars, names = set(), set()
    for probe in probes:
        if probe.k not in scalars and probe.name not in names:
            scalars.add(probe.k)
            names.add(probe.name)
            yield probe


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def last_addition(ctx: SearchContext) -> Iterator[Probe]:
    """Among them is the one case that BCLN's Propositions 4 and 6 leave to a complete addition."""
    for window in WINDOWS:
        comment = f"With {window.name} digits of width {window.width}, the last addition doubles."
        for k in last_additions(window, ctx.n):
            yield _probe("last", window.label, comment, k)
            if window.odd_only and k < ctx.n:
                yield _probe("last", f"{window.label}-negated", f"{comment} {NEGATED}", ctx.n - k)


def _lengthened(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    for window in WINDOWS:
        comment = f"with {window.name} digits of width {window.width} an addition doubles."
        for k in last_additions(window, n):
            if k > n:
                yield _probe(
                    "lengthened", f"{window.label}-plus-n", f"Once n is added, {comment}", k - n
                )
            yield _probe(
                "lengthened", f"{window.label}-negated", f"Once negated, {comment}", abs(n - k)
            )
            if window.width < 7:
                longer = (k << window.step) + 1
                yield _probe(
                    "lengthened",
                    f"{window.label}-second-last",
                    f"Left unreduced, {comment}",
                    longer,
                )
        for wraps in (2, 3):
            for k in last_additions(window, n, wraps):
                padded = f"Once padded to {wraps}n or so, {comment}"
                yield _probe("lengthened", f"{window.label}-near-{wraps}n", padded, k % n)


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def lengthened_addition(ctx: SearchContext) -> Iterator[Probe]:
    """For code that adds n or 2n to make a scalar odd or of fixed length, or does not reduce it."""
    yield from _first_of_each(_lengthened(ctx))


def _top(ctx: SearchContext) -> Iterator[Probe]:
    for window in WINDOWS:
        for position, k in top_additions(window, ctx.n):
            place = f"-bit-{position}-digit-{k >> position}"
            comment = (
                f"Adding {window.name} digits of width {window.width} from right to left, as a"
                f" fixed-base table does, the addition at bit {position} doubles."
            )
            yield _probe("top", window.label, comment, k, place)
            if k < ctx.n:
                comment = f"{comment} {NEGATED}"
                yield _probe("top", window.label, comment, ctx.n - k, f"{place}-negated")


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def top_addition(ctx: SearchContext) -> Iterator[Probe]:
    yield from _first_of_each(_top(ctx))


def _combs(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    for name, recode in COMBS.items():
        lengths = sorted({n.bit_length(), 8 * ctx.curve.scalar_size})
        for comb in (comb for bits in lengths for comb in combs.combs(bits, recode)):
            shape = f"{comb.teeth} teeth {comb.spacing} bits apart and {comb.tables} tables"
            for descending in (True, False):
                for back in range(min(comb.tables, comb.spacing)):
                    k = combs.doubling_scalar(comb, n, descending, back)
                    if k and recode is combs.all_bits_set:
                        k %= n
                    # An unsigned comb has no such scalar below n; the signed ones reduce theirs.
                    if not k or (k > n and (recode is not combs.lim_lee or comb.tables > 1)):
                        continue
                    column = comb.columns(descending)[-1 - back]
                    method = f"{name}-{comb.teeth}x{comb.tables}-{comb.spacing}"
                    place = f"-column-{column}"
                    comment = f"In the {name} comb with {shape}, adding column {column} doubles."
                    yield _probe("comb", method, comment, k, place)
                    if recode in (combs.lsb_set, combs.odd_columns):
                        comment = f"{comment} {NEGATED}"
                        yield _probe("comb", method, comment, n - k, f"{place}-negated")


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def comb_addition(ctx: SearchContext) -> Iterator[Probe]:
    yield from _first_of_each(_combs(ctx))
