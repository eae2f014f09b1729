"""[k]G + [l]Q, with Q chosen so that the shared running sum meets an exceptional addition."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from curveproof.engine.curves import Point
from curveproof.vectors.families import family
from curveproof.vectors.families.decompositions import eigenvalues
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import WINDOWS, Digits
from curveproof.vectors.search.targets import Target

Pair = tuple[int, int]  # multiples of G and of Q

# Zeros on each side of a lone bit, so that every recoding up to width 9 gives it its own digit.
GAP = 10
# The sign of the running sum against the term, the end of a sentence, and the target.
OUTCOMES = {
    "doubling": (1, "is a doubling", Target.DOUBLING_PARTWAY),
    "infinity": (-1, "gives infinity", Target.INFINITY_PARTWAY),
}


class Relation(NamedTuple):
    """Q is [log]G."""

    name: str
    factor: str  # `log`, as a comment writes it
    log: int

    def negated(self) -> "Relation":
        return Relation(f"minus-{self.name}", f"-{self.factor}", -self.log)

    def times(self, point: str) -> str:
        """The end of a sentence, such as "[2]G"."""
        note = ", for an eigenvalue λ of the curve's endomorphism" if "λ" in self.factor else ""
        return f"[{self.factor}]{point}{note}"


def eigenvalue_relations(ctx: SearchContext) -> list[Relation]:
    roots = enumerate(eigenvalues(ctx.curve), 1)
    return [Relation(f"lambda-{rank}", "λ", root) for rank, root in roots]


def small_relations(ctx: SearchContext) -> list[Relation]:
    """Those for which the tables of G and of Q share entries."""
    positive = [
        *(Relation(str(log), str(log), log) for log in (1, 2, 3)),
        Relation("half", "1/2", ctx.ratio(1, 2)),
        Relation("third", "1/3", ctx.ratio(1, 3)),
        Relation("2e128", "2^128", 2**128),
        *eigenvalue_relations(ctx),
    ]
    return positive + [relation.negated() for relation in positive]


def relation_target(ctx: SearchContext, log: int, cancels: bool = False) -> Target:
    """What [k]G + [l]Q meets when Q is [log]G. `cancels` says that terms of the two cancel."""
    if abs(log) in eigenvalues(ctx.curve):
        return Target.RELATED_Y
    return Target.INFINITY_PARTWAY if cancels else Target.DOUBLING_PARTWAY


@family(Kind.SUM)
def related_point(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    for relation in small_relations(ctx):
        log, point = relation.log, ctx.mul_base(relation.log)
        drawn = ctx.scalar()
        low_half = ctx.rng.bits(n.bit_length() // 2)
        scalars = {
            "random": ("k and l are random", drawn, ctx.scalar()),
            "equal": ("k and l are equal", drawn, drawn),
            "equal-top": ("l is k with its low half changed", drawn, (drawn ^ low_half) % n),
            "ones": ("k and l are both 1", 1, 1),
            "cancel": ("The two terms of the sum are opposite", -drawn * log % n, drawn),
            "double": ("The two terms of the sum are equal", drawn * log % n, drawn),
        }
        for shape, (what, k, l) in scalars.items():
            cancels = shape == "cancel" or (log < 0 and shape in ("equal", "equal-top", "ones"))
            comment = f"The point is {relation.times('G')}. {what}."
            target = relation_target(ctx, log, cancels)
            yield Probe(f"{relation.name}/{shape}", comment, k, l, point, target=target)


@family(Kind.SUM, target=Target.SCALAR_EDGE)
def uneven_scalars(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    sizes = [
        ("zero", "0", 0),
        ("one", "1", 1),
        ("word", "below 2^64", ctx.rng.bits(64) % n),
        ("full", "random", ctx.scalar()),
        ("top", "n - 1", n - 1),
        ("n", "n", n),
    ]
    for (k_name, k_text, k), (l_name, l_text, l) in product(sizes, repeat=2):
        comment = f"k is {k_text}, and l is {l_text}."
        yield Probe(f"{k_name}/{l_name}", comment, k, l, ctx.other_point())


def _point_that_equates(ctx: SearchContext, total: Pair, term: Pair) -> Point:
    """The Q for which these two sums of multiples of G and Q are the same point."""
    return ctx.mul_base(ctx.ratio(term[0] - total[0], total[1] - term[1]))


def _with_lone_digit(ctx: SearchContext, bits: int, position: int, digit: int) -> tuple[int, int]:
    """A scalar whose only digit near `position` is this one, and the worth of those above it."""
    drawn = ctx.rng.bits(bits - 1) | (1 << (bits - 2))
    high = drawn & ~ones(position + GAP)
    low = ctx.rng.bits(position - GAP)
    return high + (digit << position) + low, high


def _lone_digit_at(ctx: SearchContext, size: str, bits: int, position: int) -> Iterator[Probe]:
    digits = {"g": (1, 0), "q": (0, 1), "minus-g": (-1, 0), "minus-q": (0, -1), "both": (1, 1)}
    for digits_name, (k_digit, l_digit) in digits.items():
        k, k_high = _with_lone_digit(ctx, bits, position, k_digit)
        l, l_high = _with_lone_digit(ctx, bits, position, l_digit)
        k_term, l_term = k_digit << position, l_digit << position
        # For each order of the additions: its name, its words, the running sum, and the term.
        additions = [("", "Adding both terms for that bit", (k_high, l_high), (k_term, l_term))]
        if digits_name == "both":
            additions += [
                ("-g-first", "Adding l's term after k's", (k_high + k_term, l_high), (0, l_term)),
                ("-q-first", "Adding k's term after l's", (k_high, l_high + l_term), (k_term, 0)),
            ]
        elif digits_name == "g" and size == "full":
            adding = "If k's terms are added to l's product from the {}, adding that one"
            k_low = k - k_high - k_term
            additions += [
                ("-after-q", adding.format("top"), (k_high, l), (k_term, 0)),
                ("-after-q-upwards", adding.format("bottom"), (k_low, l), (k_term, 0)),
            ]
        for order, adding, total, term in additions:
            for name, (sign, happens, target) in OUTCOMES.items():
                point = _point_that_equates(ctx, total, (sign * term[0], sign * term[1]))
                comment = (
                    f"At bit {position}, k has the digit {k_digit} and l the digit {l_digit}."
                    f" {adding} {happens}."
                )
                label = f"{size}-bit-{position}/{digits_name}{order}/{name}"
                yield Probe(label, comment, k, l, point, target=target)


@family(Kind.SUM)
def lone_digit(ctx: SearchContext) -> Iterator[Probe]:
    """A digit with zeros on both sides is added alone, whatever the widths of the windows.

    The short scalars are for GLV and GLS, whose splitting leaves them as they are.
    """
    full = ctx.n.bit_length()
    near_top = (full - 30) // 12 * 12  # a window of width 2, 3, 4 or 6 starts here
    sizes = {"full": (full, sorted({0, 1, 60, near_top})), "short": (full // 2 - 4, [0, 24])}
    for size, (bits, positions) in sizes.items():
        for position in positions:
            if 0 <= position < bits - GAP - 2:
                yield from _lone_digit_at(ctx, size, bits, position)


def _worth_above(digits: Digits, position: int) -> int:
    return sum(digit << at for at, digit in digits if at > position)


@family(Kind.SUM)
def interleaved_digit(ctx: SearchContext) -> Iterator[Probe]:
    """Scalars with nothing special about them, and each recoding run to a place in the middle."""
    if ctx.n <= 2**64:
        return
    for window in WINDOWS:
        k, l = ctx.scalar() | 1, ctx.scalar() | 1
        k_digits, l_digits = window.digits(k), window.digits(l)
        method = f"With interleaved {window.description}"
        for point_name, scalar_name, digits in (("g", "k", k_digits), ("q", "l", l_digits)):
            at, digit = ctx.rng.choice(digits[:-2])
            total = _worth_above(k_digits, at), _worth_above(l_digits, at)
            term = (digit << at, 0) if scalar_name == "k" else (0, digit << at)
            point = _point_that_equates(ctx, total, term)
            comment = f"{method}, adding one of {scalar_name}'s digits is a doubling."
            name = f"{window.label}/{point_name}-doubling"
            yield Probe(name, comment, k, l, point, target=Target.DOUBLING_PARTWAY)
        # This takes the position that was drawn for l.
        total = _worth_above(k_digits, at - 1), _worth_above(l_digits, at - 1)
        point = _point_that_equates(ctx, total, (0, 0))
        comment = f"{method}, the running sum passes through infinity."
        name = f"{window.label}/infinity"
        yield Probe(name, comment, k, l, point, target=Target.INFINITY_PARTWAY)
