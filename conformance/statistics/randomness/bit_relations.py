"""Bits that follow from other bits: of the same value, the one before, the key or the digest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import comb
from typing import NamedTuple

from curveproof.conformance.statistics.randomness.chance import (
    needed_surprise,
    surprise,
    surprise_of_coin,
)
from curveproof.conformance.statistics.randomness.sample import (
    Kind,
    Sample,
    Weakness,
    bit_columns,
)

# A chance dependence among columns has the chance 2^-SPARE_ROWS.
SPARE_ROWS = 64
MAX_ROWS = 8192  # more would only take longer
MAX_SLACK = 2**-48  # of a bit that counts as a fair coin


class Pair(NamedTuple):
    surprise: float
    bit: int
    other_bit: int
    differing: int  # the values in which the two differ


def _pairs(
    sample: Sample, rows: int, own: Sequence[int], others: dict[int, int], only_above: bool
) -> Iterator[Pair]:
    """For each own bit, the other bits that most and least often differ from it."""
    for bit, column in enumerate(own):
        places = [place for place in others if place > bit or not only_above]
        counts = [(column ^ others[place]).bit_count() for place in places]
        for count in {min(counts), max(counts)} if counts else ():
            unlikely = surprise_of_coin(count, rows, sample.slack(bit))
            yield Pair(unlikely, bit, places[counts.index(count)], count)


def _closest_pair(
    sample: Sample, values: Sequence[int], others: Sequence[int] | None, other_name: str
) -> str | None:
    """A sentence, if a bit of `values` goes with one of `others`, or else of `values`."""
    rows = len(values)
    own = bit_columns(values, sample.bits)
    columns = own if others is None else bit_columns(others, sample.bits)
    # A stuck bit would go with any other that is stuck, such as the top one of a short digest.
    changing = {
        i: column for i, column in enumerate(columns) if 0.3 < column.bit_count() / rows < 0.7
    }
    pair = max(_pairs(sample, rows, own, changing, only_above=others is None), default=None)
    if not pair or pair.surprise <= needed_surprise(sample.bits**2):
        return None
    relation = "was the opposite of" if 2 * pair.differing > rows else "was equal to"
    count = max(pair.differing, rows - pair.differing)
    bit, other_bit = pair.bit + sample.lowest_bit, pair.other_bit + sample.lowest_bit
    claim = f"bit {bit} {relation} bit {other_bit}{other_name}"
    return f"In {count:,} of {rows:,} {sample.plural}, {claim}."


def find_related_bits(sample: Sample) -> Weakness | None:
    if seen := _closest_pair(sample, sample.values, None, ""):
        return Weakness("structure", seen)
    if seen := _closest_pair(sample, sample.values[1:], sample.values[:-1], " of the one before"):
        return Weakness("relation", seen)
    return None


def find_bits_of_inputs(sample: Sample) -> Weakness | None:
    """One input is held fixed, so that a nonce such as key XOR digest shows the other."""
    if not sample.keys:
        return None
    one_key, one_digest = sample.under_one_key(), sample.of_one_digest()
    seen = _closest_pair(sample, one_key.values, one_key.digests, " of the digest")
    seen = seen or _closest_pair(sample, one_digest.values, one_digest.keys, " of the private key")
    return Weakness("dependence", seen) if seen else None


def _depends(own: Iterable[int], others: Iterable[int]) -> bool:
    """Whether an own column is an XOR of others and of own ones, by Gaussian elimination."""
    basis: dict[int, int] = {}  # by length

    def is_new(column: int) -> bool:
        while (length := column.bit_length()) in basis:
            column ^= basis[length]
        if column:
            basis[length] = column
        return column != 0

    for column in others:
        is_new(column)
    return not all(map(is_new, own))


def find_linear_bits(sample: Sample) -> Weakness | None:
    """Shift registers and xorshift generators give bits that are an XOR of other bits."""
    values = sample.values[:MAX_ROWS]
    rows = len(values) - 1
    columns = bit_columns(values[1:], sample.bits)
    own = [column for bit, column in enumerate(columns) if sample.slack(bit) < MAX_SLACK]
    stages: list[tuple[Kind, str, list[int]]] = [
        ("structure", "the same value", [2**rows - 1]),
        ("relation", "it and the one before", bit_columns(values[:-1], sample.bits)),
    ]
    if sample.keys:
        inputs = [sample.keys[1 : rows + 1], sample.digests[1 : rows + 1]]
        columns = [column for each in inputs for column in bit_columns(each, sample.bits)]
        stages.append(("dependence", "it, the private key and the digest", columns))

    others: list[int] = []
    for kind, source, more in stages:
        others += more
        if rows >= len(own) + len(others) + SPARE_ROWS and _depends(own, others):
            claim = f"one bit was the same XOR of bits of {source}"
            seen = f"In each of {rows:,} {sample.plural}, {claim}."
            return Weakness(kind, seen)
    return None


def find_uneven_weights(sample: Sample) -> Weakness | None:
    """Too many or too few one bits, or a number of them that varies too little or too much."""
    bits = sum(sample.slack(bit) < MAX_SLACK for bit in range(sample.bits - 48))
    weights = [(value % 2**bits).bit_count() for value in sample.values]
    counts = accumulate(map(weights.count, range(bits // 2)))
    counts_from_top = accumulate(map(weights.count, range(bits, (bits + 1) // 2, -1)))
    chances = [ways / 2**bits for ways in accumulate(comb(bits, w) for w in range(bits // 2))]
    for digit, tail in (("one", counts), ("zero", counts_from_top)):
        for weight, (count, chance) in enumerate(zip(tail, chances, strict=True)):
            if surprise(count, len(sample), chance) > needed_surprise(bits):
                return Weakness(
                    "structure",
                    f"{count:,} of {sample.counted} had at most {weight} {digit} bits among their"
                    f" lowest {bits}, where {chance * len(sample):,.0f} were expected.",
                )
    return None
