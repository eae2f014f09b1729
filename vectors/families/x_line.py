"""Keys of x-only Diffie–Hellman: clamping, special private keys, and special public ones."""

from collections.abc import Iterator

from curveproof.engine.curves import Model
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import plus, times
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
    order = curve.twist_order // twist_cofactor(curve)
    x = _twist_point(ctx)
    start = "x belongs to the twist's subgroup, of order m."
    for name, offset in (("", 0), ("-plus-1", 1), ("-minus-1", -1)):
        comment = f"{start} The scalar is given as {plus('m', offset)}."
        yield Probe(f"order{name}", comment, order + offset, data=x)
        if curve.family == "bcln-montgomery":
            comment = f"{start} With 3n added, as in BCLN §4.3, the scalar is {offset} modulo m."
            yield Probe(f"padded{name}", comment, (offset - 3 * ctx.n) % order, data=x)


@family(Kind.XDH, target=Target.CLAMPING)
def clamping(ctx: SearchContext) -> Iterator[Probe]:
    curve, width = ctx.curve, 8 * ctx.field.size
    x = curve.x_bytes(ctx.subgroup_point())
    clamped = clamp(curve, ctx.rng.bits(width))
    on_twist = ctx.field.to_bytes(ctx.rootless() or 0)
    free_bits = clamp(curve, ones(width)) ^ clamp(curve, 0)
    fixed_bits = ones(width) & ~free_bits
    flips = [("none", "Clamping leaves the private key as it is.", 0)]
    for bit in range(width):
        if fixed_bits & (1 << bit):
            flips.append(
                (f"bit-{bit}", f"Clamping changes bit {bit} of the private key.", 1 << bit)
            )
    flips.append(("all", "Clamping changes every bit of the private key that it can.", fixed_bits))
    for name, comment, flip in flips:
        yield Probe(name, comment, inputs=exchange(ctx, clamped ^ flip, x))
        comment += " u belongs to a point of the twist."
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
        for factor in range(1, h + 1):
            multiple = factor * order
            rounded_down = multiple - multiple % h
            for k in range(rounded_down - h, multiple + 2 * h, h):
                if clamp(curve, k) != k:
                    continue
                offset = k - multiple
                name = f"{group}-{factor}-{'minus' if offset < 0 else 'plus'}-{abs(offset)}"
                comment = (
                    f"u belongs to the {group}'s subgroup, of order m."
                    f" The private key is {plus(times(factor, 'm'), offset)}."
                )
                yield Probe(name, comment, inputs=exchange(ctx, k, x))


def _special_us(ctx: SearchContext) -> Iterator[tuple[str, str, Element]]:
    p = ctx.field.p
    for name, order, (x, _) in distinct_x(curve_torsion(ctx)):
        yield name, f"that of a point of order {order}", x
    for name, order, (x, _) in distinct_x(twist_torsion(ctx)):
        yield f"twist-{name}", f"that of a point of order {order} on the twist", x
    yield "generator", "that of G", ctx.x(ctx.curve.generator)
    yield "random", "that of a random point", ctx.x(ctx.subgroup_point())
    yield "highest", "p - 2", p - 2
    yield "largest-excess", f"2^{p.bit_length()} - 1 - p", ones(p.bit_length()) - p


@family(Kind.XDH)
def unreduced_u(ctx: SearchContext) -> Iterator[Probe]:
    """Spellings that a list of forbidden keys tends to lack, and X25519's ignored top bit."""
    field, p, width = ctx.field, ctx.field.p, 8 * ctx.field.size
    addends = [("plus-p", "p", p)]
    if p.bit_length() < width:
        top_bit, text = 2 ** (width - 1), f"2^{width - 1}"
        addends += [("top-bit", text, top_bit), ("plus-p-top-bit", f"p + {text}", p + top_bit)]
    for name, what, x in list(_special_us(ctx)):
        for form, addend_text, addend in addends:
            u = parts(x)[0] + addend
            if u < 2**width:
                inputs = exchange(ctx, ctx.rng.bits(width), u.to_bytes(field.size))
                comment = f"u is {what}, with {addend_text} added."
                yield Probe(f"{name}/{form}", comment, inputs=inputs)


@family(Kind.XDH)
def nearly_small_order(ctx: SearchContext) -> Iterator[Probe]:
    """Good keys that a list of forbidden ones refuses, if its comparison leaves out a part."""
    field, width = ctx.field, 8 * ctx.field.size
    bits = [*range(2, width, 64), width - 8, field.p.bit_length() - 1]
    for prefix, points in (("", curve_torsion(ctx)), ("twist-", twist_torsion(ctx))):
        for name, order, (x, _) in distinct_x(points):
            for bit in bits:
                u = parts(x)[0] ^ (1 << bit)
                inputs = exchange(ctx, ctx.rng.bits(width), u.to_bytes(field.size))
                comment = f"u differs only in bit {bit} from that of a point of order {order}."
                yield Probe(f"{prefix}{name}/bit-{bit}", comment, inputs=inputs)
