"""Inputs of RFC 9380's maps that no hash would reach: their exceptions, and edges inside them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Model
from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchCache, SearchContext, first
from curveproof.vectors.search.curve_maps import Candidate, IsogenousSwu
from curveproof.vectors.search.hashing_suites import SUITES
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import Depth, Pattern, ones, patterns
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import curve_torsion, distinct_x

# The curves on which Elligator 2 works, for those to which its points are then carried.
MONTGOMERY_FORMS = {"edwards25519": "curve25519", "edwards448": "curve448"}

# Gives a u at which some value of the map is the one given, if there is one.
Solve = Callable[[int], int | None]


def _probe(
    ctx: SearchContext, name: str, comment: str, u: int, target: Target | None = None
) -> Probe:
    return Probe(name, comment, inputs={"u": u.to_bytes(ctx.field.size)}, target=target)


def _is_exceptional(ctx: SearchContext, u: int) -> bool:
    curve_map = SUITES[ctx.curve.name].map
    return u * curve_map.denominator(curve_map.z * u * u) % ctx.field.p == 0


def _both_signs(ctx: SearchContext, name: str, comment: str, u: int | None) -> Iterator[Probe]:
    """u and -u give the same x. One is even and one is odd."""
    if u:
        for signed in sorted((u, ctx.field.p - u), key=lambda value: value % 2):
            parity = "odd" if signed % 2 else "even"
            yield _probe(ctx, f"{name}/{parity}", f"{comment} u is {parity}.", signed)


@family(Kind.MAP_INPUT, seeded=False, target=Target.MAP_EXCEPTION)
def map_exception(ctx: SearchContext) -> Iterator[Probe]:
    curve, curve_map = ctx.curve, SUITES[ctx.curve.name].map
    yield _probe(ctx, "zero", "u is 0.", 0)
    comment = "Z u² is -1, so the map's denominator is zero."
    yield from _both_signs(ctx, "no-inverse", comment, curve_map.input_with_t(curve, -1))

    xs = {"zero-x": ("is 0", 0)}
    if isinstance(curve_map, IsogenousSwu):
        for rank, kernel_x in enumerate(curve_map.isogeny.kernel, 1):
            xs[f"kernel-{rank}"] = "is that of a point in the isogeny's kernel", kernel_x
    if curve.model is Model.EDWARDS:
        montgomery = SearchCache(find_curve(MONTGOMERY_FORMS[curve.name]), "").context("")
        xs = {
            name: (f"is that of a point of order {order}", parts(x)[0])
            for name, order, (x, _) in distinct_x(curve_torsion(montgomery))
        }
    for name, (what, x) in xs.items():
        for number in (1, 2):
            u = curve_map.input_choosing(curve, Candidate(number, x))
            comment = f"The map takes x{number}, which {what}."
            yield from _both_signs(ctx, f"{name}/x{number}", comment, u)


@family(Kind.MAP_INPUT, seeded=False)
def map_range(ctx: SearchContext) -> Iterator[Probe]:
    """The sign of an unreduced u is that of its residue, and p is odd."""
    p, width = ctx.field.p, 8 * ctx.field.size
    values = {
        "1": ("1", 1),
        "2": ("2", 2),
        "minus-1": ("p - 1", p - 1),
        "minus-2": ("p - 2", p - 2),
        "p": ("p", p),
        "p-plus-2": ("p + 2", p + 2),
        "p-plus-3": ("p + 3", p + 3),
    }
    if ones(width) < 2 * p:  # in a wider gap, libraries may take the spare bits for something else
        values["ones"] = f"2^{width} - 1", ones(width)
    for name, (text, u) in values.items():
        target = Target.MAP_EXCEPTION if _is_exceptional(ctx, u) else None
        yield _probe(ctx, name, f"u is {text}.", u, target)


def _input_with_denominator(ctx: SearchContext, value: int) -> int | None:
    curve_map = SUITES[ctx.curve.name].map
    solutions = curve_map.solve_denominator(ctx.curve, value)
    inputs = (curve_map.input_with_t(ctx.curve, t) for t in solutions)
    return next(filter(None, inputs), None)


@family(Kind.MAP_INPUT, target=Target.FIELD_EDGE)
def map_edge(ctx: SearchContext) -> Iterator[Probe]:
    curve, p, curve_map = ctx.curve, ctx.field.p, SUITES[ctx.curve.name].map

    def choosing(number: int, x: int) -> int | None:
        return curve_map.input_choosing(curve, Candidate(number, x))

    def unless_exceptional(u: int | None) -> int | None:
        return None if u is None or _is_exceptional(ctx, u) else u

    core, slow = patterns(p, Depth.CORE), list(slow_inverses(p))
    with_t = partial(curve_map.input_with_t, curve)
    quantities: dict[str, tuple[str, list[Pattern], Solve]] = {
        "u": ("u", patterns(p, Depth.WIDE), lambda u: u),
        "uu": ("u²", core, lambda square: with_t(curve_map.z * square)),
        "t": ("Z u²", patterns(p, Depth.ENDS), with_t),
        "denominator": (
            "The map's denominator",
            core + slow,
            partial(_input_with_denominator, ctx),
        ),
        "x1": ("The map takes x1, which", core, partial(choosing, 1)),
        "x2": ("The map takes x2, which", core, partial(choosing, 2)),
    }
    for name, (subject, wanted, solve) in quantities.items():
        for pattern in wanted:
            values = (pattern.draw(ctx.rng, attempt) % p for attempt in count())
            if u := first((unless_exceptional(solve(value)) for value in values), 3):
                target = Target.SLOW_INVERSION if pattern in slow else None
                comment = f"{subject} {pattern.comment}."
                yield _probe(ctx, f"{name}/{pattern.name}", comment, u, target)
