"""Fixed-base combs, run on exponents as in `recodings`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.recodings import has_doubling

Row = tuple[int, int]  # the columns whose digit is 1, and those whose digit is -1


@dataclass(frozen=True)
class Comb:
    teeth: int
    tables: int
    spacing: int  # of the teeth; a multiple of `tables`
    recode: Callable[["Comb", int, int], list[Row]]

    def terms(self, rows: list[Row], columns: list[int]) -> list[int]:
        """The rows are laid end to end, so that one mask picks a column. An extra column would
        overlap the next row, and is added up apart."""
        width, usual = self.spacing, ones(self.spacing)
        teeth = plus = minus = extra = 0
        for row_plus, row_minus in reversed(rows):
            teeth = teeth << width | 1
            plus, minus = plus << width | row_plus & usual, minus << width | row_minus & usual
            extra = extra + (row_plus >> width) - (row_minus >> width) << width
        return [(plus & teeth << c) - (minus & teeth << c) if c < width else extra for c in columns]

    def columns(self, descending: bool) -> list[int]:
        """In the order of their additions."""
        height = self.spacing // self.tables
        tables = range(self.tables)[:: -1 if descending else 1]
        extra = [self.spacing] if self.recode is odd_columns else []
        return extra + [table * height + i for i in reversed(range(height)) for table in tables]


def _split(comb: Comb, k: int) -> list[int]:
    return [k >> row * comb.spacing & ones(comb.spacing) for row in range(comb.teeth)]


def lim_lee(comb: Comb, k: int, n: int) -> list[Row]:
    return [(row, 0) for row in _split(comb, k)]


def all_bits_set(comb: Comb, k: int, n: int) -> list[Row]:
    """Hamburg's comb, whose digits are all 1 or -1."""
    bits = (k + ones(comb.teeth * comb.spacing)) * (n + 1) // 2 % n
    return [(row, row ^ ones(comb.spacing)) for row in _split(comb, bits)]


def _aligned(value: int, negative: int, length: int) -> Row:
    """Modulo 2^length, with digits that are zero or have their column's sign."""
    used = (value + negative & ones(length)) ^ negative
    return used & ~negative, used & negative


def lsb_set(comb: Comb, k: int, n: int) -> list[Row]:
    """BCLN Algorithm 8, for an odd k, without its final carry."""
    negative, rows = ~k >> 1 & ones(comb.spacing - 1), []
    for _ in range(comb.teeth):
        rows.append(row := _aligned(k, negative, comb.spacing))
        k = k - row[0] + row[1] >> comb.spacing
    return rows


def odd_columns(comb: Comb, k: int, n: int) -> list[Row]:
    """As LSB-set, but with one more column in place of carries between rows."""
    rows = _split(comb, k)
    negative = ~rows[0] >> 1 & ones(comb.spacing)
    return [_aligned(row, negative, comb.spacing + 1) for row in rows]


def doubling_scalar(comb: Comb, n: int, descending: bool, back: int) -> int | None:
    """One that makes a doubling of the addition with `back` more after it, if there is one.

    Then k is n + 2T + the later terms. Those depend on k, but each tooth only on the teeth below
    it, so repeating the substitution settles.
    """
    columns = comb.columns(descending)
    last = columns[len(columns) - 1 - back :]
    k = n - (2 << last[0])
    for _ in range(comb.teeth + 2):
        rows = comb.recode(comb, k, n)
        tail = comb.terms(rows, last)
        k, before = n + tail[0] + sum(tail), k
        if k == before:
            return k if k > 0 and has_doubling(comb.terms(rows, columns), n) else None
    return None


def combs(bits: int, recode: Callable[[Comb, int, int], list[Row]]) -> Iterator[Comb]:
    for tables in (1,) if recode is odd_columns else (1, 2, 3, 4):
        for teeth in range(2, 10):
            yield Comb(teeth, tables, tables * -(-bits // (teeth * tables)), recode)
