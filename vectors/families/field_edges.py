"""Coordinates, and what the formulas compute from them, at the edges of limbs and of the field."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from curveproof.engine.curves import Model, Point
from curveproof.engine.curves.fields import Element, Gaussian
from curveproof.vectors.families import family
from curveproof.vectors.search.algebra import divide
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import Depth, Pattern, ones, patterns
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import (
    point_with,
    points_with,
    quantities,
    reaches_subgroup,
    values,
)
from curveproof.vectors.search.targets import Target

RESULT_DEPTHS = {"x": Depth.FULL, "y": Depth.CORE, "xx": Depth.ENDS, "yy": Depth.ENDS}


def edge_points(ctx: SearchContext, wanted: list[tuple[str, Pattern]]) -> list[Point | None]:
    """Inputs and results share their points, but a suite searches only for those it needs."""
    cache, solvers = ctx.cache, quantities(ctx.curve)
    keys = [f"edge {quantity} {pattern.name}" for quantity, pattern in wanted]
    searches = {
        key: (solvers[quantity].solve, values(cache.context(key), pattern))
        for key, (quantity, pattern) in zip(keys, wanted, strict=True)
        if key not in cache.made
    }
    cache.made.update(zip(searches, points_with(ctx, searches.values()), strict=True))
    return [cache.made[key] for key in keys]


def _affordable(ctx: SearchContext, depth: Depth) -> list[Pattern]:
    """Each point costs h multiplications, and on these curves slow ones."""
    curve = ctx.curve
    slow = curve.model is Model.WEIERSTRASS or (
        curve.model is Model.EDWARDS and ctx.field.degree > 1
    )
    if slow and curve.cofactor > 1 and reaches_subgroup(curve):
        depth = Depth.CORE if depth >= Depth.WIDE else Depth.ENDS
    return patterns(ctx.field.p, depth)


def edges(ctx: SearchContext, depths: dict[str, Depth], role: str) -> Iterator[Probe]:
    table = quantities(ctx.curve)
    wanted = [(q, pattern) for q in table if q in depths for pattern in _affordable(ctx, depths[q])]
    for (name, pattern), point in zip(wanted, edge_points(ctx, wanted), strict=True):
        if point:
            comment = f"{role}, {table[name].label} {pattern.comment}."
            yield Probe(f"{name}/{pattern.name}", comment, p=point)


@family(Kind.POINT, target=Target.FIELD_EDGE)
def input_edge(ctx: SearchContext) -> Iterator[Probe]:
    depths = {name: quantity.depth for name, quantity in quantities(ctx.curve).items()}
    yield from edges(ctx, depths, "At the input")


@family(Kind.RESULT, target=Target.FIELD_EDGE)
def result_edge(ctx: SearchContext) -> Iterator[Probe]:
    if reaches_subgroup(ctx.curve):
        edwards = {"x": Depth.WIDE, "y": Depth.WIDE} if ctx.curve.model is Model.EDWARDS else {}
        yield from edges(ctx, RESULT_DEPTHS | edwards, "At the result")


def _fixed(multiple: int) -> Callable[[int], int]:
    return lambda k: multiple


def _prefix(shift: int) -> Callable[[int], int]:
    return lambda k: k >> shift


def _multiples(bits: int) -> Iterator[tuple[str, str, Callable[[int], int]]]:
    for m in (2, 3, 4, 5, 7, 8, 15, 16):
        yield f"multiple-{m}", f"[{m}]P, a table entry", _fixed(m)
    yield "power", "[2^60]P, going from right to left", _fixed(1 << 60)
    for shift in sorted({1, 4, 5, bits // 120 * 60}):
        yield f"prefix-{shift}", f"[k >> {shift}]P, going from left to right", _prefix(shift)
    yield "before-last-bit", "the last doubling's result", lambda k: k & ~1


@family(Kind.MIDWAY, target=Target.FIELD_EDGE)
def midway_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Projective coordinates keep a zero zero, so these reach more than affine code."""
    wanted = ("x/lowest", "x/highest", "y/lowest", "tangent/lowest", "x/ones-below")
    depths = {"x": Depth.CORE, "y": Depth.ENDS, "tangent": Depth.ENDS}
    found = edges(ctx, depths, "There") if reaches_subgroup(ctx.curve) else ()
    for probe in (probe for probe in found if probe.name in wanted):
        target = Target.ZERO_PARTWAY if probe.name in ("x/lowest", "y/lowest") else None
        for name, what, reach in _multiples(ctx.n.bit_length()):
            comment = f"The multiplication passes through {what}. {probe.comment}"
            yield replace(
                probe, name=f"{name}/{probe.name}", comment=comment, reach=reach, target=target
            )


@family(Kind.OPERANDS, target=Target.FIELD_EDGE)
def operand_edge(ctx: SearchContext) -> Iterator[Probe]:
    field, solvers = ctx.field, quantities(ctx.curve)
    # Each gives the second point's coordinate, from the first one's and the wanted value.
    relations: dict[str, tuple[Depth, Callable[[Element, Element], Element]]] = {
        "difference": (Depth.CORE, lambda first, t: first + t),
        "sum": (Depth.ENDS, lambda first, t: t - first),
        "product": (Depth.CORE, lambda first, t: divide(field, t, first)),
    }
    for index, name in enumerate(name for name in "xy" if name in solvers):
        for relation, (depth, second) in relations.items():
            slow = tuple(slow_inverses(field.p)) if (name, relation) == ("x", "difference") else ()
            for pattern in (*_affordable(ctx, depth), *slow):
                p = ctx.subgroup_point()
                known = ctx.curve.coordinates(p)[index]
                wanted = (second(known, t) % field.p for t in values(ctx, pattern) if t)
                if field.p > 2**64 and (q := point_with(ctx, solvers[name].solve, wanted)):
                    comment = f"The {relation} of the two points' {name} {pattern.comment}."
                    target = Target.SLOW_INVERSION if pattern in slow else None
                    label = f"{name}-{relation}/{pattern.name}"
                    yield Probe(label, comment, p=p, q=q, target=target)


@family(Kind.X, target=Target.FIELD_EDGE)
def x_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Exact values, whether the curve or its twist has them."""
    p = ctx.field.p
    exact = {str(x): x for x in range(5)} | {f"minus-{x}": p - x for x in range(1, 4)}
    exact |= {"half": p // 2, "half-plus-1": p // 2 + 1}
    if ctx.curve.model is Model.MONTGOMERY:
        for bit in sorted({*range(32, p.bit_length(), 32), *range(51, p.bit_length(), 51)}):
            exact |= {f"2e{bit}": 1 << bit, f"2e{bit}-minus-1": ones(bit)}
    for name, x in exact.items():
        yield Probe(name, f"x is {name}.", data=ctx.field.to_bytes(x % p))
    if ctx.field.degree == 2:
        part = ctx.rng.below(p)
        special = {"real": (part, 0), "imaginary": (0, part), "i": (0, 1), "minus-i": (0, p - 1)}
        special |= {"equal-parts": (part, part), "largest-parts": (p - 1, p - 1)}
        for name, pair in special.items():
            comment = f"x is {name}: an edge for conjugation and for lazy reduction."
            yield Probe(name, comment, data=ctx.field.to_bytes(Gaussian(*pair)))
