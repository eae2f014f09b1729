"""Numbers below a modulus at which carries and reductions go wrong.

A pattern keeps a few bits free, so that a search can draw from it until it has a curve point.
"""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from curveproof.vectors.search.randomness import Stream

FREE_BITS = 14
RADICES = (26, 28, 29, 30, 32, 51, 52, 56, 58, 64)
MONTGOMERY_RADICES = (28, 29, 30, 52, 58)  # besides those of whole words


class Depth(IntEnum):
    """How many patterns a quantity gets. Each depth includes the ones before it."""

    ENDS = 0
    CORE = 1
    WIDE = 2
    FULL = 3


class Pattern(NamedTuple):
    name: str
    comment: str  # finishes the sentence "x ..."
    depth: Depth
    draw: Callable[[Stream, int], int]  # given the number of the attempt


def ones(count: int) -> int:
    return (1 << max(count, 0)) - 1


def _below(value: int, modulus: int) -> int:
    """Clears at most one bit, and as low a one as will do."""
    value &= ones(modulus.bit_length())
    if value < modulus:
        return value
    shared = modulus & ~ones((value ^ modulus).bit_length())
    return value ^ (shared & -shared)


def _walk(name: str, comment: str, depth: Depth, start: int, step: int) -> Pattern:
    return Pattern(name, comment, depth, lambda rng, attempt: start + step * attempt)


def _ends(modulus: int) -> Iterator[Pattern]:
    yield _walk("lowest", "is as near 0 as it can be", Depth.ENDS, 0, 1)
    yield _walk("highest", "is as near the modulus as it can be", Depth.ENDS, modulus - 1, -1)
    yield _walk("small", "is a little over 256", Depth.WIDE, 257, 1)
    yield _walk("under-half", "is just under half the modulus", Depth.WIDE, modulus // 2, -1)
    yield _walk("over-half", "is just over half the modulus", Depth.WIDE, modulus // 2 + 1, 1)
    yield _walk("third", "is just over a third of the modulus", Depth.FULL, modulus // 3 + 1, 1)
    # A value below 2^width - modulus has a second form that fits, which lazy reduction may leave.
    gap = (1 << modulus.bit_length()) - modulus
    yield _walk("under-gap", "only just fits with the modulus added", Depth.CORE, gap - 1, -1)
    yield _walk("over-gap", "only just overflows with the modulus added", Depth.WIDE, gap, 1)


def _powers(modulus: int, step: int) -> Iterator[Pattern]:
    top = modulus.bit_length() - 1
    for bit in sorted({*range(step, top, step), top}):
        depth = Depth.WIDE if bit % 64 == 0 or bit == top else Depth.FULL
        yield _walk(f"under-2e{bit}", f"is just under 2^{bit}", depth, ones(bit), -1)
        yield _walk(f"over-2e{bit}", f"is 2^{bit} or just over", depth, 1 << bit, 1)


class _Shaper:
    """Patterns that fix some bits."""

    def __init__(self, modulus: int) -> None:
        self.modulus, self.bits = modulus, modulus.bit_length()
        low = ones(FREE_BITS)
        self.free = {"low": low, "high": low << max(self.bits - FREE_BITS - 2, 0)}

    def shape(self, name: str, comment: str, depth: Depth, value: int, free: int) -> Pattern:
        def draw(rng: Stream, attempt: int) -> int:
            return _below(value & ~free | rng.bits(self.bits) & free, self.modulus)

        return Pattern(name, comment, depth, draw)

    def runs(self) -> Iterator[Pattern]:
        """A run of equal bits fills neighbouring limbs in every radix at once."""
        bits, half = self.bits, self.bits // 2
        spans = {
            "above": (Depth.CORE, "all but its lowest few bits", ~self.free["low"]),
            "below": (Depth.CORE, "all but a few high bits", ~self.free["high"]),
            "low-half": (Depth.WIDE, "its low half", ones(half + 2)),
            "high-half": (Depth.WIDE, "its high half", ~ones(half - 2)),
            "middle": (Depth.FULL, "its middle half", ones(half + 4) << max(bits // 4 - 2, 0)),
        }
        for place, (depth, where, mask) in spans.items():
            for name, value in (("ones", -1), ("zeros", 0)):
                yield self.shape(f"{name}-{place}", f"has {name} in {where}", depth, value, ~mask)

    def stripes(self, radix: str, cuts: list[int], depth: Depth) -> Iterator[Pattern]:
        limbs = [ones(high) ^ ones(low) for low, high in pairwise([*cuts, self.bits])]
        for phase, parity in enumerate(("even", "odd")):
            comment = f"has its {parity} limbs of {radix} bits all ones, and the others zero"
            for place, free in self.free.items():
                name = f"radix-{radix}-{parity}-{place}"
                # The first two patterns between them fix every limb.
                usual = (place == "low") == (parity == "even")
                level = depth if usual else Depth(min(depth + 1, Depth.FULL))
                yield self.shape(name, comment, level, sum(limbs[phase::2]), free)

    def cuts(self, radix: int) -> list[int]:
        return list(range(0, self.bits, radix))

    def words(self) -> Iterator[Pattern]:
        for low in self.cuts(64):
            for name, value in (("ones", -1), ("zeros", 0)):
                comment, free = f"has {name} in word {low // 64} alone", ~(ones(64) << low)
                yield self.shape(f"word-{low // 64}-{name}", comment, Depth.FULL, value, free)
        for radix in (32, 64):
            fills = {"one": 1, "top-bit": 1 << radix - 1, "max-minus-1": ones(radix) - 1}
            for name, fill in fills.items():
                value = sum(fill << low for low in self.cuts(radix))
                comment = f"has every limb of {radix} bits equal to {fill:#x}"
                free = self.free["high"]
                yield self.shape(f"radix-{radix}-{name}", comment, Depth.FULL, value, free)

    def mixtures(self, radix: int) -> Iterator[Pattern]:
        edges = (0, 1, ones(radix), ones(radix) - 1, 1 << radix - 1, ones(radix - 1))

        def draw(rng: Stream, attempt: int) -> int:
            return _below(sum(rng.choice(edges) << low for low in self.cuts(radix)), self.modulus)

        comment = f"has each limb of {radix} bits at some edge"
        for index in range(2 if self.bits > 150 else 0):
            yield Pattern(f"radix-{radix}-mixed-{index}", comment, Depth.FULL, draw)


def _plain(modulus: int) -> Iterator[Pattern]:
    shaper = _Shaper(modulus)
    bits = shaper.bits
    yield from (*_ends(modulus), *_powers(modulus, 32), *shaper.runs(), *shaper.words())
    # Unsaturated code spreads the bits over as few limbs as leave it headroom.
    counts = sorted({-(-bits // most) + more for most in (29, 61) for more in (0, 1)})
    for radix in sorted({*RADICES, *(-(-bits // count) for count in counts)}):
        depth = Depth.CORE if radix in (32, 64) else Depth.WIDE if radix in RADICES else Depth.FULL
        yield from shaper.stripes(str(radix), shaper.cuts(radix), depth)
    for count in counts:
        if bits % count and bits > 64:
            cuts = [-(-bits * limb // count) for limb in range(count)]
            yield from shaper.stripes(f"{bits / count:.1f}", cuts, Depth.FULL)
    yield from (*shaper.mixtures(32), *shaper.mixtures(64))


def _in_montgomery_form(modulus: int, width: int, pattern: Pattern, depth: int) -> Pattern:
    unit = pow(2, -width, modulus)
    return Pattern(
        f"montgomery-{width}-{pattern.name}",
        f"{pattern.comment}, in Montgomery form with R = 2^{width}",
        Depth(min(depth, Depth.FULL)),
        lambda rng, attempt: pattern.draw(rng, attempt) * unit,
    )


def _montgomery(modulus: int) -> Iterator[Pattern]:
    shaper = _Shaper(modulus)

    def width(radix: int) -> int:
        return radix * len(shaper.cuts(radix))

    def stripes(radix: int) -> Iterator[Pattern]:
        return shaper.stripes(str(radix), shaper.cuts(radix), Depth.CORE)

    basic = [*_ends(modulus), *shaper.runs()]
    for pattern in (
        *basic,
        *stripes(64),
        *stripes(32),
        *_powers(modulus, 64),
        *shaper.mixtures(64),
    ):
        yield _in_montgomery_form(modulus, width(64), pattern, pattern.depth)
    for radix in (32, *MONTGOMERY_RADICES):
        if radix != 32 or width(32) != width(64):
            for pattern in (*basic, *stripes(radix)):
                wanted = pattern.name.startswith(("radix", "lowest", "highest")) or radix == 32
                if wanted and pattern.depth <= Depth.CORE:
                    level = Depth.WIDE if radix == 32 else Depth.FULL
                    yield _in_montgomery_form(modulus, width(radix), pattern, level)


@lru_cache(maxsize=64)
def patterns(modulus: int, depth: Depth) -> list[Pattern]:
    """What they draw is still to be reduced."""
    every = (*_plain(modulus), *(_montgomery(modulus) if modulus % 2 else ()))
    return list({pattern.name: pattern for pattern in every if pattern.depth <= depth}.values())
