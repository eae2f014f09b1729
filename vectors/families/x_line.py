"""Private keys of x-only Diffie–Hellman: clamping, and keys whose effect is special."""

from collections.abc import Iterator

from curveproof.engine.curves import Model
from curveproof.vectors.families import family
from curveproof.vectors.judging.twists import twist_cofactor
from curveproof.vectors.operations.xdh import clamp, exchange
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target
from curveproof.vectors.search.torsion import curve_torsion, distinct_x, twist_torsion


def _twist_point(ctx: SearchContext) -> bytes:
    """An x in the twist's large subgroup."""
    point = ctx.curve.point(ctx.rootless() or 0)
    return ctx.curve.x_bytes(ctx.mul(twist_cofactor(ctx.curve), point))


@family(Kind.X, target=Target.SCALAR_EDGE)
def twist_scalar(ctx: SearchContext) -> Iterator[Probe]:
    curve = ctx.curve
    if curve.model is not Model.MONTGOMERY:
        return
    order, x = curve.twist_order // twist_cofactor(curve), _twist_point(ctx)
    for name, offset in (("", 0), ("-plus-1", 1), ("-minus-1", -1)):
        comment = f"x is on the twist, and k is that subgroup's order {offset:+}."
        yield Probe(f"order{name}", comment, order + offset, data=x)
        if curve.family == "bcln-montgomery":
            comment = f"x is on the twist, where 3n + k is {offset} (BCLN §4.3)."
            yield Probe(f"padded{name}", comment, (offset - 3 * ctx.n) % order, data=x)


@family(Kind.XDH, target=Target.CLAMPING)
def clamping(ctx: SearchContext) -> Iterator[Probe]:
    curve, width = ctx.curve, 8 * ctx.field.size
    x, clamped = curve.x_bytes(ctx.subgroup_point()), clamp(curve, ctx.rng.bits(width))
    fixed = ~(clamp(curve, ones(width)) ^ clamp(curve, 0)) & ones(width)
    on_twist = ctx.field.to_bytes(ctx.rootless() or 0)
    flips = {f"bit-{bit}": 1 << bit for bit in range(width) if fixed >> bit & 1}
    for name, flip in {"none": 0, **flips, "all": fixed}.items():
        comment = f"Of the bits that clamping fixes, {name} arrives wrong."
        yield Probe(name, comment, inputs=exchange(ctx, clamped ^ flip, x))
        yield Probe(f"{name}-twist", comment, inputs=exchange(ctx, clamped ^ flip, on_twist))


@family(Kind.XDH, target=Target.SCALAR_EDGE)
def effective_scalar(ctx: SearchContext) -> Iterator[Probe]:
    """Clamped keys near a multiple of the order: the ladder meets infinity in its last steps."""
    curve, h = ctx.curve, ctx.curve.cofactor
    groups = {
        "curve": (ctx.n, curve.x_bytes(ctx.subgroup_point())),
        "twist": (curve.twist_order // twist_cofactor(curve), _twist_point(ctx)),
    }
    for group, (order, x) in groups.items():
        for times in range(1, h + 1):
            for k in range((times * order & -h) - h, times * order + 2 * h, h):
                if clamp(curve, k) == k:
                    offset = k - times * order
                    name = f"{group}-{times}-{'minus' if offset < 0 else 'plus'}-{abs(offset)}"
                    comment = f"The key is {offset} modulo the order of this point of the {group}."
                    yield Probe(name, comment, inputs=exchange(ctx, k, x))


@family(Kind.XDH)
def unreduced_u(ctx: SearchContext) -> Iterator[Probe]:
    """Spellings that a list of forbidden keys tends to lack, and X25519's ignored top bit."""
    field, p, width = ctx.field, ctx.field.p, 8 * ctx.field.size
    small = distinct_x(curve_torsion(ctx)), distinct_x(twist_torsion(ctx))
    xs = {t.name: t.point[0] for t in small[0]} | {f"twist-{t.name}": t.point[0] for t in small[1]}
    xs |= {"generator": ctx.x(ctx.curve.generator), "random": ctx.x(ctx.subgroup_point())}
    xs |= {"highest": p - 2, "largest-excess": ones(p.bit_length()) - p}
    spare = (1 << width) - (1 << p.bit_length())
    for name, x in xs.items():
        u = int.from_bytes(field.to_bytes(x))
        forms = {"plus-p": u + p, "top-bit": u + spare, "plus-p-top-bit": u + p + spare}
        for form, value in forms.items():
            if not value >> width and (spare or form == "plus-p"):
                inputs = exchange(ctx, ctx.rng.bits(width), value.to_bytes(field.size))
                yield Probe(f"{name}/{form}", f"u is {name}, written {form}.", inputs=inputs)
