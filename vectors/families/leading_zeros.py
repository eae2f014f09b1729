"""Coordinates that start or end with zero bytes."""

from collections.abc import Callable, Iterator
from itertools import accumulate, repeat

from curveproof.engine.curves import Model
from curveproof.engine.curves.fields import Gaussian, byte_length
from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import point_with, quantities, reaches_subgroup


def short_limit(modulus: int, zero_bytes: int = 1) -> int:
    """Below this a number has leading zeros, beyond a top byte that is often zero anyway."""
    return 1 << 8 * max((modulus.bit_length() + 4) // 8 - zero_bytes, 0)


def _with_known_logs(ctx: SearchContext) -> list[Probe]:
    """Found by adding G until one turns up, so that they can be keys of real signatures."""
    curve, limit, width = ctx.curve, short_limit(ctx.field.p), byte_length(ctx.field.p)
    if curve.model is Model.MONTGOMERY or ctx.n < 2**64:
        return []
    start, probes = ctx.scalar(), []
    tests: dict[str, tuple[str, Callable[[bytes], bool]]] = {
        "short": ("starts", lambda data: int.from_bytes(data[:width]) < limit),
        "round": ("ends", lambda data: data[-1] == 0),
    }
    for name, part in (("x", curve.x_bytes), ("y", curve.y_bytes)):
        for shape, (verb, test) in tests.items():
            walk = accumulate(repeat(curve.generator), ctx.add, initial=ctx.mul_base(start))
            if log := first((test(part(p)) and start + i for i, p in enumerate(walk)), 11):
                comment = f"The point's {name} {verb} with a zero byte."
                probes.append(Probe(f"{shape}-{name}", comment, p=ctx.mul_base(log), log=log))
    return probes


@family(Kind.POINT, "leading-zeros")
def short_input(ctx: SearchContext) -> Iterator[Probe]:
    yield from ctx.cache.once("short points", _with_known_logs)


@family(Kind.RESULT, "leading-zeros-result")
def short_result(ctx: SearchContext) -> Iterator[Probe]:
    yield from ctx.cache.once("short points", _with_known_logs)
    width, p = byte_length(ctx.field.p), ctx.field.p
    for zeros in (z for z in (1, 2, 3, 4, 8) if z < width - 3 and reaches_subgroup(ctx.curve)):
        shapes = {"starts": (256 ** (width - zeros), 1), "ends": (p >> 8 * zeros, 256**zeros)}
        for verb, (bound, scale) in shapes.items():
            drawn = (k % bound * scale for k in iter(lambda: ctx.rng.below(p), None))
            wanted = (c if ctx.field.degree == 1 else Gaussian(c, next(drawn)) for c in drawn)
            if point := point_with(ctx, quantities(ctx.curve)["x"].solve, wanted):
                comment = f"The result's x {verb} with {8 * zeros} zero bits."
                yield Probe(f"x-{verb}-{zeros}", comment, p=point)
