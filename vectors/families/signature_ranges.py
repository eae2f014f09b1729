"""ECDSA's r and s at and past the ends of their range, and false signatures that nearly hold."""

from collections.abc import Iterator
from itertools import count, product

from curveproof.engine.curves import Point
from curveproof.vectors.families import family
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import Depth, ones, patterns
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.quantities import point_with, quantities, reaches_subgroup
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import curve_torsion, shifted


def point_from(ctx: SearchContext, start: int, step: int) -> Point | None:
    """The point of the subgroup whose x is nearest to `start`, going one way."""
    if not reaches_subgroup(ctx.curve):
        return None
    xs = (x % ctx.field.p for x in count(start, step))
    return point_with(ctx, quantities(ctx.curve)["x"].solve, xs)


def reaching(
    ctx: SearchContext, result: Point, s: int | None = None, r: int | None = None
) -> Signed:
    return forging.with_s(ctx, result, ctx.message(), s or (ctx.scalar() + 1) // 2, r)


@family(Kind.SIGNATURE)
def special_r_and_s(ctx: SearchContext) -> Iterator[Probe]:
    n, good = ctx.n, forging.ordinary(ctx)
    ends = {
        "0": 0,
        "1": 1,
        "n-1": n - 1,
        "n": n,
        "n-plus-1": n + 1,
        "p": ctx.field.p,
        "minus-1": -1,
    }
    for (r_name, r), (s_name, s) in product({**ends, "good": good.r}.items(), ends.items()):
        yield Probe(
            f"{r_name}/{s_name}",
            f"r is {r_name}, and s is {s_name}.",
            signed=good._replace(r=r, s=s),
        )
    for name, r in ends.items():
        yield Probe(f"{name}/good", f"r is {name}.", signed=good._replace(r=r))
    # With e = 0 too, a verifier that inverts zero to zero reaches infinity and reads x = 0.
    for name, value in (("0", 0), ("n", n)):
        signed = good._replace(message=forging.chosen_digest(ctx, 0), r=value, s=1)
        yield Probe(f"{name}/zero-digest", f"r is {name}, and the digest zero.", signed=signed)


@family(Kind.SIGNATURE)
def shifted_r_and_s(ctx: SearchContext) -> Iterator[Probe]:
    """r and s are small here, so that they still fit with n added."""
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    good = reaching(ctx, point_from(ctx, 1, 1) or ctx.subgroup_point(), s=3)
    yield Probe("none", "r and s are both small.", signed=good)
    shifts = {"plus-n": n, "plus-2n": 2 * n, "minus-n": -n, "plus-256n": 256 * n}
    shifts |= {"plus-p": ctx.field.p, "plus-2e-width": 1 << width, "plus-2e-long": 1 << width + 64}
    shifts |= {f"bit-{bit}": 1 << bit for bit in range(n.bit_length(), width)}
    for name, shift in shifts.items():
        yield Probe(f"r-{name}", f"A good r, {name}.", signed=good._replace(r=good.r + shift))
        yield Probe(f"s-{name}", f"A good s, {name}.", signed=good._replace(s=good.s + shift))
    usual = forging.ordinary(ctx)
    r, s = usual.r, usual.s
    changes = {"high-s": (r, n - s), "n-minus-r": (n - r, s), "swapped": (s, r)}
    changes |= {"negative-r": (-r, s), "negative-s": (r, -s)}
    for name, (new_r, new_s) in changes.items():
        yield Probe(
            name, f"A good signature, changed: {name}.", signed=usual._replace(r=new_r, s=new_s)
        )


@family(Kind.SIGNATURE)
def wrapped_r(ctx: SearchContext) -> Iterator[Probe]:
    """Verifiers that avoid an inversion compare x with r, and with r + n if that is below p."""
    n, p = ctx.n, ctx.field.p
    starts = {"over-n": (n + 1, 1), "under-n": (n - 1, -1), "n": (n, 1)} if p > n else {}
    for name, start in {**starts, "highest": (p - 1, -1), "lowest": (0, 1)}.items():
        if not (result := point_from(ctx, *start)):
            continue
        x, comment = ctx.x(result), f"R's x is {name}"
        yield Probe(name, f"{comment}.", signed=reaching(ctx, result, r=x % n or n))
        if x % n == 0:
            zero = reaching(ctx, result, r=1)._replace(r=0)
            yield Probe(
                f"{name}/r-zero",
                f"{comment}, and r is 0.",
                signed=zero,
                target=Target.R_WRONGLY_REDUCED,
            )
        wrong = {"unreduced": x, "plus-p": x + p, "plus-p-minus-n": x + p - n}
        wrong |= {"overflowed": x + (1 << 64 * -(-p.bit_length() // 64)) - n}
        wrong |= {"overflowed-bytes": x + 256**ctx.field.size - n}
        for how, r in wrong.items():
            if r > 0 and r != x % n:
                signed = reaching(ctx, result, r=r)
                yield Probe(
                    f"{name}/{how}",
                    f"{comment}, and r is x {how}.",
                    signed=signed,
                    target=Target.R_WRONGLY_REDUCED,
                )


@family(Kind.SIGNATURE)
def nearly_r(ctx: SearchContext) -> Iterator[Probe]:
    """The key is solved for the wrong r, so verification reaches R and only the last test fails."""
    result, n = ctx.subgroup_point(), ctx.n
    r = forging.r_of(ctx, result)
    for bit in sorted({*range(0, n.bit_length() - 2, 32), n.bit_length() - 2}):
        signed = reaching(ctx, result, r=(r ^ 1 << bit) % n)
        yield Probe(
            f"bit-{bit}",
            f"r differs from R's x in bit {bit} only.",
            signed=signed,
            target=Target.NEARLY_TRUE_SIGNATURE,
        )
    y = int.from_bytes(ctx.curve.y_bytes(result))
    for name, wrong in {
        "y": y % n,
        "negated": n - r,
        "low-half": r & ones(n.bit_length() // 2),
    }.items():
        signed = reaching(ctx, result, r=wrong)
        target = Target.NEARLY_TRUE_SIGNATURE if name == "low-half" else None
        yield Probe(name, f"r is not R's x but {name}.", signed=signed, target=target)
    infinity = ctx.mul_base(0)
    for name, wrong in {"1": 1, "random": r, "generator": ctx.x(ctx.curve.generator) % n}.items():
        comment = f"R is infinity, and r is {name}."
        signed = reaching(ctx, infinity, r=wrong)
        yield Probe(f"infinity-{name}", comment, signed=signed, target=Target.R_AT_INFINITY)


@family(Kind.SIGNATURE, target=Target.S_EDGE)
def s_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Arithmetic modulo n has carries of its own, and verification inverts s."""
    n = ctx.n
    slow = list(slow_inverses(n))
    roles = {"s": (*patterns(n, Depth.WIDE), *slow), "inverse": patterns(n, Depth.CORE)}
    for role, chosen in roles.items():
        for pattern in chosen:
            value = pattern.draw(ctx.rng, 0) % n or pattern.draw(ctx.rng, 1) % n
            s = value if role == "s" else ctx.ratio(1, value)
            comment = f"{'s' if role == 's' else '1/s'} {pattern.comment}."
            signed = reaching(ctx, ctx.other_point(), s)
            target = Target.SLOW_INVERSION if pattern in slow else None
            yield Probe(f"{role}/{pattern.name}", comment, signed=signed, target=target)
    unit = pow(2, -64 * -(-n.bit_length() // 64), n) if n > 2 else 1
    for pattern in slow:
        signed = reaching(ctx, ctx.other_point(), pattern.draw(ctx.rng, 0) * unit % n)
        comment = f"In Montgomery form, s {pattern.comment}."
        yield Probe(
            f"s/montgomery-{pattern.name}", comment, signed=signed, target=Target.SLOW_INVERSION
        )
    small = {
        "2": 2,
        "3": 3,
        "n-2": n - 2,
        "third": n // 3,
        "2e32": 1 << 32,
        "n-2e128": n - (1 << 128),
    }
    for name, s in small.items():
        yield Probe(f"s/{name}", f"s is {name}.", signed=reaching(ctx, ctx.other_point(), s % n))


@family(Kind.SIGNATURE)
def signer_outside_subgroup(ctx: SearchContext) -> Iterator[Probe]:
    """The equation holds when the order of the key's small part divides u2."""
    for torsion in curve_torsion(ctx):
        good = ctx.other_point()
        drawn = (forging.with_key(ctx, ctx.cache.logs[good], message) for message in ctx.messages())
        holding = (s if ctx.ratio(s.r, s.s) % torsion.order == 0 else None for s in drawn)
        key = shifted(ctx, good, torsion)
        if key and torsion.order <= 16 and (signed := first(holding, 4)):
            comment = f"The key is a good one plus a point of order {torsion.order}."
            yield Probe(torsion.name, comment, signed=signed._replace(public=key))
