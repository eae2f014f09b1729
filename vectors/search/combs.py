"""Finds the scalars that make an addition of a fixed-base comb a doubling.

A comb writes the scalar as a matrix of digits, with a row for each tooth, and adds one table entry
for each column. As in `recodings`, this works on the exponents and needs no points.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from curveproof.vectors.search.patterns import divide_up, ones
from curveproof.vectors.search.recodings import has_doubling

Row = tuple[int, int]  # masks of the columns whose digit is 1, and of those whose digit is -1
Recode = Callable[["Comb", int, int], list[Row]]  # takes the scalar k and the order n


@dataclass(frozen=True)
class Comb:
    teeth: int
    tables: int
    spacing: int  # of the teeth; a multiple of `tables`
    recode: Recode

    def terms(self, rows: list[Row], columns: list[int]) -> list[int]:
        """The multiple of G that each of these columns adds."""
        width, usual_columns = self.spacing, ones(self.spacing)
        # The rows are laid end to end, so that one mask picks a column from all of them.
        # The extra column of `odd_columns` would overlap the next row, and is added up apart.
        first_column = plus = minus = extra_term = 0
        for row_plus, row_minus in reversed(rows):
            first_column = (first_column << width) | 1
            plus = (plus << width) | (row_plus & usual_columns)
            minus = (minus << width) | (row_minus & usual_columns)
            extra_digit = (row_plus >> width) - (row_minus >> width)
            extra_term = (extra_term + extra_digit) << width
        terms = []
        for column in columns:
            mask = first_column << column
            terms.append((plus & mask) - (minus & mask) if column < width else extra_term)
        return terms

    def columns(self, descending: bool) -> list[int]:
        """The columns in the order of their additions. `descending` starts at the last table."""
        per_table = self.spacing // self.tables
        tables = sorted(range(self.tables), reverse=descending)
        usual = [table * per_table + i for i in reversed(range(per_table)) for table in tables]
        return [self.spacing, *usual] if self.recode is odd_columns else usual


def _split(comb: Comb, k: int) -> list[int]:
    """The bits of k, cut into rows."""
    return [(k >> (row * comb.spacing)) & ones(comb.spacing) for row in range(comb.teeth)]


def lim_lee(comb: Comb, k: int, n: int) -> list[Row]:
    """Lim and Lee's comb, whose digits are the bits of k."""
    return [(row, 0) for row in _split(comb, k)]


def all_bits_set(comb: Comb, k: int, n: int) -> list[Row]:
    """Hamburg's comb, whose digits are all 1 or -1: a bit b stands for the digit 2b - 1."""
    half = (n + 1) // 2
    bits = (k + ones(comb.teeth * comb.spacing)) * half % n
    return [(row, row ^ ones(comb.spacing)) for row in _split(comb, bits)]


def _aligned(value: int, negative: int, length: int) -> Row:
    """Writes `value` modulo 2^length with digits that are zero or have their column's sign.

    `negative` is the mask of the columns whose sign is minus.
    """
    nonzero = ((value + negative) & ones(length)) ^ negative
    return nonzero & ~negative, nonzero & negative


def lsb_set(comb: Comb, k: int, n: int) -> list[Row]:
    """BCLN Algorithm 8, for an odd k, without its final carry."""
    negative = (~k >> 1) & ones(comb.spacing - 1)
    rows = []
    for _ in range(comb.teeth):
        plus, minus = _aligned(k, negative, comb.spacing)
        rows.append((plus, minus))
        k = (k - plus + minus) >> comb.spacing
    return rows


def odd_columns(comb: Comb, k: int, n: int) -> list[Row]:
    """Like `lsb_set`, but with one more column in place of the carries between rows."""
    rows = _split(comb, k)
    negative = (~rows[0] >> 1) & ones(comb.spacing)
    return [_aligned(row, negative, comb.spacing + 1) for row in rows]


def doubling_scalar(comb: Comb, n: int, descending: bool, additions_after: int) -> int | None:
    """A scalar that makes a doubling of the addition which that many others follow, or None.

    If that addition's term is T, the sum before it is n + T, so k is n + 2T + the later terms.
    The terms depend on k, but each tooth only on the teeth below it. So substituting k into its
    own equation fixes one more tooth each time.
    """
    columns = comb.columns(descending)
    last_columns = columns[-1 - additions_after :]
    k = n - (2 << last_columns[0])
    for _ in range(comb.teeth + 2):
        rows = comb.recode(comb, k, n)
        term, *later_terms = comb.terms(rows, last_columns)
        next_k = n + 2 * term + sum(later_terms)
        if next_k == k:
            return k if k > 0 and has_doubling(comb.terms(rows, columns), n) else None
        k = next_k
    return None


def combs(bits: int, recode: Recode) -> Iterator[Comb]:
    """The combs of usual sizes for scalars of this length."""
    max_tables = 1 if recode is odd_columns else 4
    for tables in range(1, max_tables + 1):
        for teeth in range(2, 10):
            yield Comb(teeth, tables, tables * divide_up(bits, teeth * tables), recode)
