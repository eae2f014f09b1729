"""Values that favour some range, or some pattern in a group of bits."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from curveproof.conformance.statistics.randomness.chance import needed_surprise, surprise
from curveproof.conformance.statistics.randomness.sample import Sample, Weakness

RANGE_STEPS = 64
WINDOW_WIDTHS = (1, 2, 4, 8)
WINDOWS_DESCRIBED = 32
UNEVEN_TOP_BITS = 16  # in a window below these, all patterns are about as likely
# A short value also has a pattern in its top bits, but "short" says more.
PREFERENCE_FOR_A_RANGE = 1.05
# A count within this of what reduction modulo n would give is said to fit that.
SURPRISE_OF_A_FIT = 8
EITHER_SIGN = " Here n - k stands for k where it fits better: a low s hides which it was."


class Range(NamedTuple):
    """The values below `bound`."""

    surprise: float
    bound: int
    name: str  # of the bound
    is_folded: bool
    hits: int
    chance: float


class Window(NamedTuple):
    """The values that have `pattern` in the bits from `shift` on."""

    surprise: float
    shift: int
    width: int
    pattern: int
    hits: int
    chance: float

    def is_in(self, value: int) -> bool:
        return (value >> self.shift) % (1 << self.width) == self.pattern


def comparisons(sample: Sample) -> int:
    """How many counts `find_bias` looks at."""
    return sample.bits * sum(2**width for width in WINDOW_WIDTHS) + 2 * len(_bounds(sample))


def find_bias(sample: Sample) -> Weakness | None:
    in_range = max(_ranges(sample))
    windows = nlargest(WINDOWS_DESCRIBED, _windows(sample))
    in_window = windows[0]
    if max(in_range.surprise, in_window.surprise) <= needed_surprise(comparisons(sample)):
        return None
    if in_range.surprise * PREFERENCE_FOR_A_RANGE >= in_window.surprise:
        return _reduction_bias(sample) or _describe_range(sample, in_range)
    return _describe_windows(sample, windows)


def _bounds(sample: Sample) -> dict[int, str]:
    whole = "n" if sample.hides_signs else "the largest"
    steps = range(1, RANGE_STEPS)
    bounds = {sample.limit * i // RANGE_STEPS: f"{i / RANGE_STEPS:.2f} of {whole}" for i in steps}
    return bounds | {2**bit: f"2^{bit + sample.lowest_bit}" for bit in range(1, sample.bits)}


def _ranges(sample: Sample) -> Iterator[Range]:
    for is_folded in {False, sample.hides_signs}:
        values = sorted(sample.folded if is_folded else sample.values)
        limit = sample.limit // 2 if is_folded else sample.limit
        for bound, name in _bounds(sample).items():
            count, chance = bisect_left(values, bound), bound / limit
            if chance < 1:
                unlikely = surprise(count, len(sample), chance)
                yield Range(unlikely, bound, name, is_folded, count, chance)


def _reduction_bias(sample: Sample) -> Weakness | None:
    """The values below 2^b mod n come once more often, if numbers of b bits are reduced."""
    for bits in sorted({sample.bits, 8 * ((sample.bits + 7) // 8)}):
        times, bound = divmod(2**bits, sample.limit)
        below = [value for value in sample.values if value < bound]
        fair, reduced = bound / sample.limit, bound * (times + 1) / 2**bits
        is_unfair = surprise(len(below), len(sample), fair) > 2 * SURPRISE_OF_A_FIT
        if is_unfair and surprise(len(below), len(sample), reduced) < SURPRISE_OF_A_FIT:
            return Weakness(
                "bias",
                f"{len(below):,} of {sample.counted} were below 2^{bits} mod n, where"
                f" {fair * len(sample):,.0f} were expected. That fits {bits} random bits reduced"
                " modulo n.",
            )
    return None


def _describe_range(sample: Sample, found: Range) -> Weakness:
    values = sample.folded if found.is_folded else sample.values
    zero_bits = sample.bits - max(values).bit_length()
    if found.hits == len(sample) and zero_bits:
        top = "bit was" if zero_bits == 1 else f"{zero_bits} bits were"
        seen = f"The top {top} zero in all {sample.counted}."
    else:
        seen = (
            f"{found.hits:,} of {sample.counted} were below {found.name}, where"
            f" {found.chance * len(sample):,.0f} were expected."
        )
    return Weakness("bias", seen + (EITHER_SIGN if found.is_folded else ""), values)


def chance_of_pattern(limit: int, shift: int, width: int, pattern: int) -> float:
    """That a uniform number below `limit` has this pattern in these bits."""
    periods, rest = divmod(limit, 1 << (shift + width))
    in_last_period = min(max(rest - (pattern << shift), 0), 1 << shift)
    return ((periods << shift) + in_last_period) / limit


def _byte_counts(sample: Sample) -> Iterator[tuple[int, Counter[int]]]:
    """For each bit, how often each pattern is in the eight bits from there on."""
    size = (sample.bits + 7) // 8
    for offset in range(8):
        data = b"".join((value >> offset).to_bytes(size, "little") for value in sample.values)
        for shift in range(offset, sample.bits, 8):
            yield shift, Counter(data[shift // 8 :: size])


def _windows(sample: Sample) -> Iterator[Window]:
    for shift, byte_counts in _byte_counts(sample):
        by_byte = [byte_counts[byte] for byte in range(256)]
        for width in WINDOW_WIDTHS:
            counts = [sum(by_byte[pattern :: 2**width]) for pattern in range(2**width)]
            patterns: Sequence[int] = range(2**width)
            if shift + width < sample.bits - UNEVEN_TOP_BITS:
                patterns = counts.index(min(counts)), counts.index(max(counts))
            for pattern in patterns:
                count = counts[pattern]
                chance = chance_of_pattern(sample.limit, shift, width, pattern)
                unlikely = surprise(count, len(sample), chance)
                yield Window(unlikely, shift, width, pattern, count, chance)


def _readings(sample: Sample, windows: Sequence[Window]) -> Iterator[Sequence[int]]:
    """The values as they are, and with each choice of k or n - k that makes a byte constant."""
    yield sample.values
    for window in windows:
        # In a narrow window, almost any pattern could be had by choosing.
        if sample.hides_signs and window.width == 8:
            chosen = [k if window.is_in(k) else sample.limit - k for k in sample.values]
            if all(map(window.is_in, chosen)):
                yield chosen
                yield [sample.limit - k for k in chosen]


def _describe_windows(sample: Sample, windows: Sequence[Window]) -> Weakness:
    """The most surprising window is the first."""
    values = max(_readings(sample, windows), key=lambda each: len(_constant_bits(sample, each)))
    if constant := _constant_bits(sample, values):
        is_zero = not any((values[0] >> bit) % 2 for bit in constant)
        state = "zero" if is_zero else "the same"
        seen = f"{_bits_were(sample, _runs(constant))} {state} in all {sample.counted}."
        return Weakness("bias", seen if values is sample.values else seen + EITHER_SIGN, values)
    found = windows[0]
    last = min(found.shift + found.width, sample.bits) - 1
    return Weakness(
        "bias",
        f"{_bits_were(sample, [(found.shift, last)])} {found.pattern:0{last - found.shift + 1}b} in"
        f" {found.hits:,} of {sample.counted}, where {found.chance * len(sample):,.0f} were"
        " expected.",
    )


def _constant_bits(sample: Sample, values: Sequence[int]) -> list[int]:
    changing = 0
    for value in values:
        changing |= value ^ values[0]
    constant = [bit for bit in range(sample.bits) if not (changing >> bit) % 2]
    # Where n is just above a power of two, the top bit is always zero by right.
    return [bit for bit in constant if chance_of_pattern(sample.limit, bit, 1, 1) > 0.1]


def _runs(bits: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of neighbouring bits."""
    firsts = [bit for bit in bits if bit - 1 not in bits]
    lasts = [bit for bit in bits if bit + 1 not in bits]
    return list(zip(firsts, lasts, strict=True))


def _bits_were(sample: Sample, runs: Sequence[tuple[int, int]]) -> str:
    """Such as "Bits 0 to 7 were"."""
    places = [(first + sample.lowest_bit, last + sample.lowest_bit) for first, last in runs]
    names = [str(first) if first == last else f"{first} to {last}" for first, last in places]
    if len(runs) == 1 and names[0].isdecimal():
        return f"Bit {names[0]} was"
    more = " and more" if len(names) > 4 else ""
    return f"Bits {', '.join(names[:4])}{more} were"


def find_uneven_bytes(sample: Sample) -> Weakness | None:
    """Counts the bytes of all places together, which shows a byte that is rare or missing."""
    size = sample.bits // 8 - 6  # the top ones are not uniform
    data = b"".join((value % 256**size).to_bytes(size) for value in sample.values)
    counts = Counter(data)
    unlikely, byte = max((surprise(counts[b], len(data), 1 / 256), b) for b in range(256))
    if unlikely <= needed_surprise(256):
        return None
    return Weakness(
        "bias",
        f"The byte 0x{byte:02x} came {counts[byte]:,} times in the lowest {size} bytes of"
        f" {sample.counted}, where {len(data) / 256:,.0f} were expected.",
    )
