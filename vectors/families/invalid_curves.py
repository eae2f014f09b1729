"""Points of small order on y² = x³ + ax + b′, where formulas that never read b still work."""

from collections.abc import Iterator

from curveproof.engine.curves import Model
from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import plausible_key
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.invalid_points import invalid_points
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.torsion import Cubic


@family(Kind.BAD_POINT)
def invalid_curve(ctx: SearchContext) -> Iterator[Probe]:
    curve = ctx.curve
    for order, point in invalid_points(ctx).items() if curve.model is Model.WEIERSTRASS else ():
        comment = f"The point has order {order} on a curve with the same a and another b."
        k = plausible_key(ctx, order)
        yield Probe(f"order-{order}", comment, k, data=curve.point(*point), order=order)


@family(Kind.SIGNATURE)
def unchecked_key(ctx: SearchContext) -> Iterator[Probe]:
    """True for any verifier that skips the curve's equation, even one that interleaves."""
    curve, p = ctx.curve, ctx.field.p
    formulas = Cubic(ctx.field, 1, 0, curve.a, 0)
    x, y = curve.coordinates(ctx.subgroup_point())
    keys = {"far": (ctx.element(), ctx.element()), "y-plus-1": (x, (y + 1) % p)}
    for name, key in keys.items():
        for size, u2 in (("short", ctx.rng.bits(14) | 1), ("full", ctx.scalar())):
            r = parts((formulas.mul(u2, key) or key)[0])[0] % ctx.n
            signed = Signed(curve.point(*key), forging.chosen_digest(ctx, 0), r, ctx.ratio(r, u2))
            comment = "The key is off the curve, and the digest zero, so G is never added to it."
            yield Probe(f"zero-digest/{name}-{size}", comment, signed=signed)
    for draw in range(2):
        # With s = r, u2 is 1. If u1 ends in zeros, the key enters only in the last chord.
        message = ctx.message()
        e, drawn = forging.e_of(ctx, message), (1 + r // 2 for r in ctx.scalars())
        if r := first((r if ctx.ratio(e, r) % 512 == 0 else 0 for r in drawn), 9) or 0:
            (x, y), slope = curve.coordinates(ctx.mul_base(ctx.ratio(e, r))), ctx.element()
            other = (slope * slope - x - r) % p
            signed = Signed(curve.point(other, (y + slope * (other - x)) % p), message, r, r)
            comment = "The key is off the curve, and is added once, last, to give x = r."
            yield Probe(f"last-chord-{draw}", comment, signed=signed)
