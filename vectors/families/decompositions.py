"""Scalars at the edges of the splitting k = a + b λ, on curves with an endomorphism λ."""

from collections.abc import Iterator
from itertools import product

from curveproof.engine.curves import Curve, Model
from curveproof.engine.curves.endomorphisms import Lattice, chs_lattice, reduced_lattice
from curveproof.engine.curves.fields import Field, parts
from curveproof.vectors.families import family
from curveproof.vectors.operations.curve_sets import is_chs
from curveproof.vectors.search.algebra import quadratic_roots
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


def eigenvalues(curve: Curve) -> list[int]:
    """CHS's λ; a cube root of 1 where a = 0 (GLV); over F_p², a square root of -1 (GLS)."""
    if is_chs(curve):
        return [int(curve.params["endomorphism"]["lambda"], 16)]
    glv = curve.model is Model.WEIERSTRASS and not curve.a
    if curve.order < 5 or not (glv or curve.field.degree == 2):
        return []
    return sorted(parts(root)[0] for root in quadratic_roots(Field(curve.order, 1), int(glv), 1))


def _signed(number: int) -> str:
    return f"minus-{-number}" if number < 0 else str(number)


def _edges(ctx: SearchContext, lattice: Lattice) -> Iterator[tuple[str, str, int, int]]:
    (a1, b1), (a2, b2) = lattice.first, lattice.second
    # The four corners of the cell are one point modulo the lattice, and opposite sides one side.
    places = {
        "corner": ((a1 + a2) // 2, (b1 + b2) // 2),
        "side-1": (a1 // 2, b1 // 2),
        "side-2": (a2 // 2, b2 // 2),
        "centre": (0, 0),
    }
    for place, (a, b) in places.items():
        near = range(-2, 3) if place in ("corner", "centre") else range(2)
        for i, j in product(near, near):
            if place != "centre" or j:
                name = f"{place}/{_signed(i)}/{_signed(j)}"
                yield name, f"is ({i}, {j}) from the {place} of their range", a + i, b + j
    bits = ctx.n.bit_length() // 2 - 3
    half, other = ctx.rng.bits(bits), ctx.rng.bits(bits)
    shapes = {
        "a-zero": (0, half),
        "b-zero": (half, 0),
        "minus-a": (-half, 0),
        "minus-b": (0, -half),
    }
    shapes |= {"equal": (half, half), "opposite": (half, -half), "ones": (ones(bits), ones(bits))}
    shapes |= {"short-a": (half >> 64, other), "short-b": (half, other >> 64)}
    shapes |= {"words": (1 << 64, 1 << 64), "low-words-zero": (half & ~ones(64), other & ~ones(64))}
    for name, (a, b) in shapes.items():
        yield name, f"is of the shape {name}", a, b


@family(Kind.SCALAR, target=Target.DECOMPOSITION)
def decomposition(ctx: SearchContext) -> Iterator[Probe]:
    curve, n = ctx.curve, ctx.n
    for root in eigenvalues(curve)[:1]:
        lattice = chs_lattice(curve) if is_chs(curve) else reduced_lattice(n, root)
        for name, comment, a, b in _edges(ctx, lattice):
            yield Probe(name, f"Split as a + b λ, the pair (a, b) {comment}.", (a + b * root) % n)
        for axis, share in enumerate((lattice.second[1], lattice.first[1]), 1):
            # The quotient k share/n is rounded, often from a few of its leading bits.
            for name, k in {
                "tie": n // 2,
                "tie-plus-1": n // 2 + 1,
                "whole": 1,
                "under": -1,
            }.items():
                comment = f"Rounding quotient {axis} of the decomposition is on a knife's edge."
                yield Probe(f"rounding-{axis}/{name}", comment, ctx.ratio(k, share))


def _twist_zeros(curve: Curve) -> Iterator[tuple[int, int]]:
    """Pairs of 128 bits that kill the twist's subgroup, from CHS Proposition 2."""
    u, w = (int(curve.params["endomorphism"][name], 16) for name in "uw")
    for i, j in product(range(8, 15), (-2, -3)):
        k, l = i * u + j * (2 * u - 2 * w), i * w + j * (2 * w - u)
        if k.bit_length() == l.bit_length() == 128:
            yield k, l


@family(Kind.HALVES, target=Target.DECOMPOSITION)
def halves(ctx: SearchContext) -> Iterator[Probe]:
    curve, top = ctx.curve, 1 << 127
    draw = top | ctx.rng.bits(127)
    shapes = {"lowest": top, "lowest-odd": top + 1, "highest": ones(128), "random": draw}
    shapes |= {"highest-even": ones(128) - 1, "alternating": ones(128) // 3 * 2}
    for (k_name, k), (l_name, l) in product(shapes.items(), repeat=2):
        yield Probe(f"{k_name}/{l_name}", f"k is {k_name}, and l is {l_name}.", k, l)
    factor = top // 3 + 1 + ctx.rng.bits(120)
    pairs = {"neighbours": (draw, draw ^ 1), "common-factor": (3 * factor, 5 * factor)}
    pairs |= {"golden-ratio": (top + 1, (top + 1) * 1618033988749894848 // 10**18)}
    for name, (k, l) in pairs.items():
        yield Probe(name, f"k and l are {name}, an edge for Euclidean chains.", k, l)
    twist_x = ctx.field.to_bytes(ctx.rootless() or 0)
    for rank, (k, l) in enumerate(_twist_zeros(curve), 1):
        comment = "On the twist, k + l ψ′ leaves only a point of small order."
        yield Probe(f"twist-zero-{rank}", comment, k, l, data=twist_x)
