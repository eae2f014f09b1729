"""Points of the subgroup that come as near to an edge as a search can, on BLS12 curves.

With their cofactors, a chosen coordinate is never in the subgroup. So a library that checks the
subgroup refuses every other edge before it does any arithmetic.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from curveproof.vectors.encodings.terms import split
from curveproof.vectors.families import family
from curveproof.vectors.judging.requests import compute, mul_base
from curveproof.vectors.operations.curve_sets import is_bls12
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

CANDIDATES = 2048
FULL_WORD = ones(64)
# By the field's degree, the numbers that make up a point: their names, and their words.
NUMBERS = {
    1: {"x": "x", "y": "y"},
    2: {f"{axis}/{part}": f"{axis}'s {part}" for axis in "xy" for part in ("c0", "c1")},
}

# Gives a coordinate's distance from an edge.
Distance = Callable[[int], int]


def _distances(p: int) -> Iterator[tuple[str, str, Distance]]:
    """Names, the edges in words, and distances."""
    yield "lowest", "0", lambda value: value
    yield "highest", "p", lambda value: p - value
    yield "under-half", "p/2 from below", lambda value: (p // 2 - value) % p
    yield "over-half", "p/2 from above", lambda value: (value - p // 2 - 1) % p
    for word in range(p.bit_length() // 64):
        for fill, edge in (("zeros", 0), ("ones", FULL_WORD)):

            def distance(value: int, word: int = word, edge: int = edge) -> int:
                return (value >> 64 * word) & FULL_WORD ^ edge

            yield f"word-{word}-{fill}", f"having {fill} in word {word} of 64 bits", distance


def _nearest(ctx: SearchContext) -> list[tuple[str, str, int]]:
    """Names, claims and logarithms."""
    curve, p = ctx.curve, ctx.field.p
    if not is_bls12(curve):
        return []
    logs = list(islice(ctx.scalars(), CANDIDATES))
    points = compute(curve, list(map(mul_base, logs)))
    width = width_in_limbs(p)
    forms = {"": ("", 1), "montgomery-": (f" times 2^{width}", 2**width)}
    found = []
    size = curve.field.size // curve.field.degree
    columns = zip(*(split(point[1:], size) for point in points), strict=True)
    for (axis, words), column in zip(NUMBERS[curve.field.degree].items(), columns, strict=True):
        for form, (times, scale) in forms.items():
            values = [int.from_bytes(number) * scale % p for number in column]
            for name, edge, distance in _distances(p):
                _, log = min(zip(map(distance, values), logs, strict=True))
                claim = f"its {words}{times} is the nearest of {CANDIDATES} to {edge}"
                found.append((f"{axis}/{form}{name}", claim, log))
    return found


def _probes(ctx: SearchContext, role: str) -> Iterator[Probe]:
    for name, claim, log in ctx.cache.once("subgroup edges", _nearest):
        comment = f"The {role} is in the subgroup, and {claim}."
        yield Probe(name, comment, p=ctx.mul_base(log), log=log)


@family(Kind.POINT, target=Target.FIELD_EDGE)
def subgroup_edge(ctx: SearchContext) -> Iterator[Probe]:
    return _probes(ctx, "input")


@family(Kind.RESULT, target=Target.FIELD_EDGE)
def subgroup_edge_result(ctx: SearchContext) -> Iterator[Probe]:
    return _probes(ctx, "result")
