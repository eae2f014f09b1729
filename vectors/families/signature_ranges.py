"""ECDSA's r and s at and past the ends of their range, and false signatures that nearly hold."""

from collections.abc import Iterator
from itertools import count, product

from curveproof.engine.curves import Point
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import plus
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import Depth, Pattern, ones, patterns, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.quantities import point_with, quantities, reaches_subgroup
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import EVERY_POINT_UP_TO, curve_torsion, shifted


def point_from(ctx: SearchContext, start: int, step: int) -> Point | None:
    """The first point of the subgroup whose x is among start, start + step, and so on."""
    if not reaches_subgroup(ctx.curve):
        return None
    xs = (x % ctx.field.p for x in count(start, step))
    return point_with(ctx, quantities(ctx.curve)["x"].solve, xs)


def reaching(
    ctx: SearchContext, result: Point, s: int | None = None, r: int | None = None
) -> Signed:
    """A signature of a random message whose verification computes `result` as R.

    Unless they are given, s is random and low, and r is the right one.
    """
    message = ctx.message()
    s = s or (ctx.scalar() + 1) // 2
    return forging.with_s(ctx, result, message, s, r)


@family(Kind.SIGNATURE)
def special_r_and_s(ctx: SearchContext) -> Iterator[Probe]:
    n, good = ctx.n, forging.ordinary(ctx)
    ends = [
        ("0", "0", 0),
        ("1", "1", 1),
        ("n-1", "n - 1", n - 1),
        ("n", "n", n),
        ("n-plus-1", "n + 1", n + 1),
        ("p", "p", ctx.field.p),
        ("minus-1", "-1", -1),
    ]
    true_r = "good", "that of a true signature", good.r
    for (r_name, r_text, r), (s_name, s_text, s) in product([*ends, true_r], ends):
        comment = f"r is {r_text}, and s is {s_text}."
        yield Probe(f"{r_name}/{s_name}", comment, signed=good._replace(r=r, s=s))
    for name, text, r in ends:
        comment = f"r is {text}, and s is that of a true signature."
        yield Probe(f"{name}/good", comment, signed=good._replace(r=r))
    # With e = 0 too, a verifier that inverts zero to zero reaches infinity and reads x = 0.
    for name, r in (("0", 0), ("n", n)):
        signed = good._replace(message=forging.chosen_digest(ctx, 0), r=r, s=1)
        yield Probe(
            f"{name}/zero-digest", f"r is {name}, and the digest gives e = 0.", signed=signed
        )


@family(Kind.SIGNATURE)
def shifted_r_and_s(ctx: SearchContext) -> Iterator[Probe]:
    """True signatures with r or s changed. Both start small, so that they fit with n added."""
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    small = reaching(ctx, point_from(ctx, 1, 1) or ctx.subgroup_point(), s=3)
    yield Probe("none", f"r is {small.r}, and s is {small.s}.", signed=small)
    for name, change, shift in (
        ("plus-n", "plus n", n),
        ("plus-2n", "plus 2n", 2 * n),
        ("minus-n", "minus n", -n),
        ("plus-256n", "plus 256n", 256 * n),
        ("plus-p", "plus p", ctx.field.p),
        ("plus-2e-width", f"plus 2^{width}", 2**width),
        ("plus-2e-long", f"plus 2^{width + 64}", 2 ** (width + 64)),
        *((f"bit-{bit}", f"plus 2^{bit}", 2**bit) for bit in range(n.bit_length(), width)),
    ):
        what = f"is that of a true signature, {change}"
        yield Probe(f"r-{name}", f"r {what}.", signed=small._replace(r=small.r + shift))
        yield Probe(f"s-{name}", f"s {what}.", signed=small._replace(s=small.s + shift))
    usual = forging.ordinary(ctx)
    r, s = usual.r, usual.s
    for name, change, new_r, new_s in (
        ("high-s", "its s replaced by n - s, which is high", r, n - s),
        ("n-minus-r", "its r replaced by n - r", n - r, s),
        ("swapped", "its r and s exchanged", s, r),
        ("negative-r", "its r replaced by -r", -r, s),
        ("negative-s", "its s replaced by -s", r, -s),
    ):
        comment = f"A true signature has {change}."
        yield Probe(name, comment, signed=usual._replace(r=new_r, s=new_s))


def _by_nearest_landmark(ctx: SearchContext, x: int) -> str:
    """x written as "5", "n + 3" or "p - 1", whichever is shortest."""
    forms = [str(x), plus("n", x - ctx.n), plus("p", x - ctx.field.p)]
    return min(forms, key=len)


def _around_x(ctx: SearchContext, name: str, result: Point) -> Iterator[Probe]:
    """Signatures for this R: with the right r, and with each r that a wrong reduction gives."""
    n, p, x = ctx.n, ctx.field.p, ctx.x(result)
    x_text = _by_nearest_landmark(ctx, x)

    def comment(r: int, r_text: str) -> str:
        if r % n == 0:  # no key leads to R then
            return f"A point of the subgroup has x = {x_text}, and r is {r_text}."
        return f"R's x is {x_text}, and r is {r_text}."

    wrongly = Target.R_WRONGLY_REDUCED
    if x % n == 0:
        yield Probe(name, comment(n, "n"), signed=reaching(ctx, result, r=n))
        signed = reaching(ctx, result, r=1)._replace(r=0)
        yield Probe(f"{name}/r-zero", comment(0, "0"), signed=signed, target=wrongly)
    else:
        yield Probe(name, comment(x, "x modulo n"), signed=reaching(ctx, result))
    word_bits, byte_bits = width_in_limbs(p), 8 * ctx.field.size
    for how, r_text, r in (
        ("unreduced", "x", x),
        ("plus-p", "x + p", x + p),
        ("plus-p-minus-n", "x + p - n", x + p - n),
        ("overflowed", f"x + 2^{word_bits} - n", x + 2**word_bits - n),
        ("overflowed-bytes", f"x + 2^{byte_bits} - n", x + 2**byte_bits - n),
    ):
        if r > 0 and r != x % n:
            signed = reaching(ctx, result, r=r)
            yield Probe(f"{name}/{how}", comment(r, r_text), signed=signed, target=wrongly)


@family(Kind.SIGNATURE)
def wrapped_r(ctx: SearchContext) -> Iterator[Probe]:
    """An R whose x is near n, p or 0.

    Verifiers that avoid an inversion compare x with r, and with r + n if that is below p.
    """
    n, p = ctx.n, ctx.field.p
    searches = {"over-n": (n + 1, 1), "under-n": (n - 1, -1), "n": (n, 1)} if p > n else {}
    searches |= {"highest": (p - 1, -1), "lowest": (0, 1)}
    for name, (start, step) in searches.items():
        if result := point_from(ctx, start, step):
            yield from _around_x(ctx, name, result)


@family(Kind.SIGNATURE)
def nearly_r(ctx: SearchContext) -> Iterator[Probe]:
    """The key is solved for the wrong r, so verification reaches R and only the last test fails."""
    n, bits = ctx.n, ctx.n.bit_length()
    result = ctx.subgroup_point()
    r = forging.r_of(ctx, result)
    nearly = Target.NEARLY_TRUE_SIGNATURE
    for bit in sorted({*range(0, bits - 2, 32), bits - 2}):
        flipped = r ^ (1 << bit)
        reduced = " and n subtracted" if flipped >= n else ""
        comment = f"r is the one that R gives, with bit {bit} flipped{reduced}."
        signed = reaching(ctx, result, r=flipped % n)
        yield Probe(f"bit-{bit}", comment, signed=signed, target=nearly)

    y = int.from_bytes(ctx.curve.y_bytes(result))
    half = bits // 2
    for name, what, wrong, target in (
        ("y", "R's y modulo n, and not its x", y % n, None),
        ("negated", "n minus the one that R gives", n - r, None),
        ("low-half", f"the lowest {half} bits of the one that R gives", r & ones(half), nearly),
    ):
        yield Probe(name, f"r is {what}.", signed=reaching(ctx, result, r=wrong), target=target)

    infinity = ctx.mul_base(0)
    for name, what, wrong in (
        ("1", "1", 1),
        ("random", "random", r),
        ("generator", "the one that G gives", forging.r_of(ctx, ctx.curve.generator)),
    ):
        comment = f"R is infinity, and r is {what}."
        signed = reaching(ctx, infinity, r=wrong)
        yield Probe(f"infinity-{name}", comment, signed=signed, target=Target.R_AT_INFINITY)


@family(Kind.SIGNATURE, target=Target.S_EDGE)
def s_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Arithmetic modulo n has carries of its own, and verification inverts s."""
    n = ctx.n

    def nonzero_value(pattern: Pattern) -> int:
        return pattern.draw(ctx.rng, 0) % n or pattern.draw(ctx.rng, 1) % n

    def probe(name: str, comment: str, s: int, target: Target | None = None) -> Probe:
        return Probe(name, comment, signed=reaching(ctx, ctx.other_point(), s), target=target)

    slow = list(slow_inverses(n))
    for pattern in (*patterns(n, Depth.WIDE), *slow):
        target = Target.SLOW_INVERSION if pattern in slow else None
        yield probe(f"s/{pattern.name}", f"s {pattern.comment}.", nonzero_value(pattern), target)
    for pattern in patterns(n, Depth.CORE):
        s = ctx.ratio(1, nonzero_value(pattern))
        yield probe(f"inverse/{pattern.name}", f"1/s {pattern.comment}.", s)

    width = width_in_limbs(n)
    for pattern in slow:
        result = ctx.other_point()
        signed = reaching(ctx, result, ctx.ratio(pattern.draw(ctx.rng, 0), 2**width))
        comment = f"s {pattern.comment}, in Montgomery form with R = 2^{width}."
        name = f"s/montgomery-{pattern.name}"
        yield Probe(name, comment, signed=signed, target=Target.SLOW_INVERSION)

    for name, text, s in (
        ("2", "2", 2),
        ("3", "3", 3),
        ("n-2", "n - 2", n - 2),
        ("third", f"(n - {n % 3})/3", n // 3),
        ("2e32", "2^32", 2**32),
        ("n-2e128", "n - 2^128", n - 2**128),
    ):
        reduced = "" if 0 < s < n else " modulo n"
        yield probe(f"s/{name}", f"s is {text}{reduced}.", s % n)


def _signature_with_u2_multiple_of(ctx: SearchContext, key: Point, order: int) -> Signed | None:
    drawn = (forging.with_key(ctx, ctx.cache.logs[key], message) for message in ctx.messages())
    return first_where(drawn, lambda signed: ctx.ratio(signed.r, signed.s) % order == 0, 4)


@family(Kind.SIGNATURE)
def signer_outside_subgroup(ctx: SearchContext) -> Iterator[Probe]:
    """The equation holds when the order of the key's small part divides u2."""
    for torsion in curve_torsion(ctx):
        good = ctx.other_point()
        key = shifted(ctx, good, torsion)
        if key is None or torsion.order > EVERY_POINT_UP_TO:
            continue
        if signed := _signature_with_u2_multiple_of(ctx, good, torsion.order):
            comment = f"The key is a point of the subgroup plus one of order {torsion.order}."
            yield Probe(torsion.name, comment, signed=signed._replace(public=key))
