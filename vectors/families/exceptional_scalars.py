"""Scalars that turn an addition into a doubling, each confirmed by running its recoding.

No seed changes them: they follow from n.
"""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.families.wording import counted
from curveproof.vectors.search import combs
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import WINDOWS, Window, last_additions, top_additions
from curveproof.vectors.search.targets import Recoding, Target

NEGATED = "That holds once the scalar is subtracted from n."
# By name in ids: the name in comments, and the recoding.
COMBS = {
    "lsb-set": ("an LSB-set comb", combs.lsb_set),
    "odd-columns": ("a comb of odd columns", combs.odd_columns),
    "all-bits-set": ("Hamburg's comb", combs.all_bits_set),
    "lim-lee": ("Lim and Lee's comb", combs.lim_lee),
}


def _probe(addition: str, method: str, comment: str, k: int, detail: str = "") -> Probe:
    return Probe(method + detail, comment, k, recoding=Recoding(method, addition))


def _first_of_each(probes: Iterator[Probe]) -> Iterator[Probe]:
    """Drops repeated scalars and names. Many methods share a scalar, which the first one names."""
    scalars, names = set(), set()
    for probe in probes:
        if probe.k not in scalars and probe.name not in names:
            scalars.add(probe.k)
            names.add(probe.name)
            yield probe


def _last_is_doubling(window: Window) -> str:
    return f"With {window.description}, the last addition is a doubling."


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def last_addition(ctx: SearchContext) -> Iterator[Probe]:
    """These include the one case that BCLN's Propositions 4 and 6 leave to a complete addition."""
    for window in WINDOWS:
        comment = _last_is_doubling(window)
        for k in last_additions(window, ctx.n):
            yield _probe("last", window.label, comment, k)
            if window.odd_only and k < ctx.n:
                yield _probe("last", f"{window.label}-negated", f"{comment} {NEGATED}", ctx.n - k)


def _lengthened_scalars(window: Window, n: int) -> Iterator[tuple[str, str, int]]:
    """Each with the end of its name, and the change that makes its last addition a doubling."""
    plus_n = "That holds once n is added to the scalar."
    for k in last_additions(window, n):
        if k > n:
            yield "plus-n", plus_n, k - n
            yield "negated", plus_n, k - n  # kept where an earlier scalar has taken the name above
        else:
            yield "negated", NEGATED, n - k
        if window.width < 7:
            dropped = counted(window.step, "bit")
            change = f"That holds for the scalar shifted right by {dropped}, if it is not reduced."
            yield "second-last", change, (k << window.step) + 1
    for wraps in (2, 3):
        change = f"That holds once a multiple of n is added to bring the scalar near {wraps}n."
        for k in last_additions(window, n, wraps):
            yield f"near-{wraps}n", change, k % n


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def lengthened_addition(ctx: SearchContext) -> Iterator[Probe]:
    """For code that adds n or 2n to make a scalar odd or of fixed length, or does not reduce it."""
    yield from _first_of_each(
        _probe("lengthened", f"{window.label}-{name}", f"{_last_is_doubling(window)} {change}", k)
        for window in WINDOWS
        for name, change, k in _lengthened_scalars(window, ctx.n)
    )


def _top_probes(ctx: SearchContext) -> Iterator[Probe]:
    for window in WINDOWS:
        for position, k in top_additions(window, ctx.n):
            place = f"-bit-{position}-digit-{k >> position}"
            comment = (
                f"With {window.description} taken from right to left, as a fixed-base table"
                f" takes them, the addition at bit {position} is a doubling."
            )
            yield _probe("top", window.label, comment, k, place)
            if k < ctx.n:
                comment = f"{comment} {NEGATED}"
                yield _probe("top", window.label, comment, ctx.n - k, f"{place}-negated")


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def top_addition(ctx: SearchContext) -> Iterator[Probe]:
    yield from _first_of_each(_top_probes(ctx))


def _comb_scalars(comb: combs.Comb, n: int) -> Iterator[tuple[int, int]]:
    """A column among the last that are added, and the scalar that makes its addition a doubling."""
    # The plain unsigned comb has no such scalar below n. The signed ones reduce theirs.
    takes_unreduced = comb.recode is combs.lim_lee and comb.tables == 1
    for descending in (True, False):
        for additions_after in range(min(comb.tables, comb.spacing)):
            k = combs.doubling_scalar(comb, n, descending, additions_after)
            if k and comb.recode is combs.all_bits_set:
                k %= n
            if k and (k <= n or takes_unreduced):
                yield comb.columns(descending)[-1 - additions_after], k


def _comb_probes(ctx: SearchContext) -> Iterator[Probe]:
    lengths = sorted({ctx.n.bit_length(), 8 * ctx.curve.scalar_size})
    for name, (title, recode) in COMBS.items():
        negates_even_scalars = recode in (combs.lsb_set, combs.odd_columns)
        for comb in (comb for bits in lengths for comb in combs.combs(bits, recode)):
            method = f"{name}-{comb.teeth}x{comb.tables}-{comb.spacing}"
            tables = counted(comb.tables, "table")
            shape = f"{comb.teeth} teeth {comb.spacing} bits apart and {tables}"
            for column, k in _comb_scalars(comb, ctx.n):
                place = f"-column-{column}"
                comment = f"In {title} with {shape}, adding column {column} is a doubling."
                yield _probe("comb", method, comment, k, place)
                if negates_even_scalars:
                    comment = f"{comment} {NEGATED}"
                    yield _probe("comb", method, comment, ctx.n - k, f"{place}-negated")


@family(Kind.SCALAR, seeded=False, target=Target.RECODING)
def comb_addition(ctx: SearchContext) -> Iterator[Probe]:
    yield from _first_of_each(_comb_probes(ctx))
