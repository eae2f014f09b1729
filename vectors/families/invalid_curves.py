"""Points of small order on y² = x³ + ax + b′, where formulas that never read b still work."""

from collections.abc import Iterator

from curveproof.engine.curves import Model
from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import plausible_key
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.invalid_points import invalid_points
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.torsion import Cubic


@family(Kind.BAD_POINT)
def invalid_curve(ctx: SearchContext) -> Iterator[Probe]:
    if ctx.curve.model is not Model.WEIERSTRASS:
        return
    for order, point in invalid_points(ctx).items():
        comment = f"The point has order {order} on a curve with the same a and another b."
        k = plausible_key(ctx, order)
        yield Probe(f"order-{order}", comment, k, data=ctx.curve.point(*point), order=order)


def _with_zero_digest(ctx: SearchContext) -> Iterator[Probe]:
    """u1 is zero, so R is [u2]Q on whichever curve holds the key Q."""
    curve = ctx.curve
    formulas = Cubic(ctx.field, 1, 0, curve.a, 0)
    x, y = curve.coordinates(ctx.subgroup_point())
    keys = {"far": (ctx.element(), ctx.element()), "y-plus-1": (x, (y + 1) % ctx.field.p)}
    for name, key in keys.items():
        for size, u2 in (("short", ctx.rng.bits(14) | 1), ("full", ctx.scalar())):
            result_x, _ = formulas.mul(u2, key) or key
            r = parts(result_x)[0] % ctx.n
            signed = Signed(curve.point(*key), forging.chosen_digest(ctx, 0), r, ctx.ratio(r, u2))
            comment = "The key is off the curve, and the digest is zero, so G is never added to it."
            yield Probe(f"zero-digest/{name}-{size}", comment, signed=signed)


def _with_key_added_last(ctx: SearchContext) -> Signed | None:
    """With s = r, u2 is 1. If u1 ends in zeros, the key enters only in the last addition."""
    curve, p = ctx.curve, ctx.field.p
    message = ctx.message()
    e = forging.e_of(ctx, message)
    low_values = (1 + scalar // 2 for scalar in ctx.scalars())
    r = first_where(low_values, lambda s: ctx.ratio(e, s) % 2**9 == 0, 9)
    if r is None:
        return None
    # The key is on a random line through [u1]G, where the chord's formula gives r as the sum's x.
    x, y = curve.coordinates(ctx.mul_base(ctx.ratio(e, r)))
    slope = ctx.element()
    key_x = (slope * slope - x - r) % p
    key_y = (y + slope * (key_x - x)) % p
    return Signed(curve.point(key_x, key_y), message, r, r)


@family(Kind.SIGNATURE)
def unchecked_key(ctx: SearchContext) -> Iterator[Probe]:
    """Signatures that hold for any verifier that does not check the key, even if it interleaves."""
    yield from _with_zero_digest(ctx)
    for draw in range(2):
        if signed := _with_key_added_last(ctx):
            comment = "The key is off the curve, and adding it once to [u1]G gives r as the x."
            yield Probe(f"last-chord-{draw}", comment, signed=signed)
