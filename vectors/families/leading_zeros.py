"""Coordinates that start or end with zero bytes."""

from collections.abc import Callable, Iterator
from itertools import count

from curveproof.engine.curves import Model, Point
from curveproof.engine.curves.fields import Element, Gaussian, byte_length
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import counted
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import point_with, quantities, reaches_subgroup


def short_limit(modulus: int, zero_bytes: int = 1) -> int:
    """The bound below which a number starts with this many zero bytes.

    A top byte of which the modulus uses under four bits is often zero anyway, and is not counted.
    """
    size = (modulus.bit_length() + 4) // 8
    return 1 << (8 * max(size - zero_bytes, 0))


def _walk(ctx: SearchContext, start: int) -> Iterator[tuple[int, Point]]:
    """Each multiple of G from `start` on, after its logarithm. A step costs only one addition."""
    point = ctx.mul_base(start)
    for log in count(start):
        yield log, point
        point = ctx.add(point, ctx.curve.generator)


def _with_known_logs(ctx: SearchContext) -> list[tuple[str, str, int]]:
    """Names, claims and logarithms. With its logarithm, a point can be a real signature's key."""
    curve = ctx.curve
    if curve.model is Model.MONTGOMERY or ctx.n < 2**64:
        return []
    limit, width = short_limit(ctx.field.p), byte_length(ctx.field.p)
    tests: dict[str, tuple[str, Callable[[bytes], bool]]] = {
        "short": ("starts", lambda data: int.from_bytes(data[:width]) < limit),
        "round": ("ends", lambda data: data[-1] == 0),
    }
    start = ctx.scalar()
    found = []
    for axis, bytes_of in (("x", curve.x_bytes), ("y", curve.y_bytes)):
        for shape, (verb, test) in tests.items():
            attempts = (log if test(bytes_of(point)) else None for log, point in _walk(ctx, start))
            if log := first(attempts, 11):
                found.append((f"{shape}-{axis}", f"{axis} {verb} with 1 zero byte", log))
    return found


def _short_points(ctx: SearchContext, role: str) -> Iterator[Probe]:
    for name, claim, log in ctx.cache.once("short points", _with_known_logs):
        yield Probe(
            name, f"Written big-endian, the {role}'s {claim}.", p=ctx.mul_base(log), log=log
        )


@family(Kind.POINT, "leading-zeros")
def short_input(ctx: SearchContext) -> Iterator[Probe]:
    yield from _short_points(ctx, "input")


def _multiples(ctx: SearchContext, unit: int, bound: int) -> Iterator[Element]:
    """Random elements whose parts are `unit` times a number below `bound`."""

    def part() -> int:
        return unit * (ctx.rng.below(ctx.field.p) % bound)

    while True:
        yield part() if ctx.field.degree == 1 else Gaussian(part(), part())


@family(Kind.RESULT, "leading-zeros-result")
def short_result(ctx: SearchContext) -> Iterator[Probe]:
    yield from _short_points(ctx, "result")
    if not reaches_subgroup(ctx.curve):
        return
    p, width = ctx.field.p, byte_length(ctx.field.p)
    for zeros in (1, 2, 3, 4, 8):
        if width - zeros <= 3:  # too few values would be left
            return
        shapes = {"starts": (1, 256 ** (width - zeros)), "ends": (256**zeros, p // 256**zeros)}
        for verb, (unit, bound) in shapes.items():
            wanted = _multiples(ctx, unit, bound)
            if point := point_with(ctx, quantities(ctx.curve)["x"].solve, wanted):
                zero_bytes = counted(zeros, "zero byte")
                comment = f"Written big-endian, the result's x {verb} with {zero_bytes}."
                yield Probe(f"x-{verb}-{zeros}", comment, p=point)
