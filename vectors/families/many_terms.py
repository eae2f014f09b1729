"""Sums of many products: at each size at which a library may change its method, and with special
terms among ordinary ones."""

from collections.abc import Iterator
from itertools import islice

from curveproof.engine.curves import Point
from curveproof.vectors.encodings.decaf import is_rfc_9496
from curveproof.vectors.encodings.terms import point_size, split, write_terms
from curveproof.vectors.families import family
from curveproof.vectors.families.subgroups import plausible_key, small_points
from curveproof.vectors.families.wording import counted
from curveproof.vectors.judging.requests import compute, mul_base
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

Term = tuple[int, Point]

SIZES = (*range(10), 15, 16, 17, 21, 31, 32, 33, 64)
# Most libraries choose a window by the size's logarithm. libsecp256k1 changes method at 88, and
# curve25519-dalek changes at 190, 500 and 800.
LARGE_SIZES = (65, 88, 128, 129, 190, 256, 257, 500, 512, 800, 1024, 1025)
# Points over F_p² are twice as long, and only the logarithm matters to their libraries.
LARGE_SIZES_IN_DEGREE_2 = (65, 128, 129, 256, 257, 512, 1025)
# For interleaved windows, and for buckets.
SPECIAL_SIZES = (2, 9, 40)
LARGE_SPECIAL_SIZE = 200
SPECIAL_WHEN_LARGE = ("edge-scalars", "edge-digits", "one-neutral", "equal-terms", "opposite-terms")
WINDOW_WIDTHS = range(2, 13)
# Large sums are used in batch verification and in proof systems.
CURVES_WITH_LARGE_SUMS = ("secp256k1", "edwards25519", "ristretto255")
FAMILIES_WITH_LARGE_SUMS = ("bn", "bls12", "proof-systems")


def _has_large_sums(ctx: SearchContext) -> bool:
    return ctx.curve.name in CURVES_WITH_LARGE_SUMS or ctx.curve.family in FAMILIES_WITH_LARGE_SUMS


def _sizes(ctx: SearchContext) -> tuple[int, ...]:
    if not _has_large_sums(ctx):
        return SIZES
    return SIZES + (LARGE_SIZES if ctx.field.degree == 1 else LARGE_SIZES_IN_DEGREE_2)


def _random_points(ctx: SearchContext) -> list[Point]:
    logs = islice(ctx.scalars(), max(_sizes(ctx)))
    return compute(ctx.curve, list(map(mul_base, logs)))


def _random_terms(ctx: SearchContext, size: int) -> list[Term]:
    """The cases share their points, each from its own start, so that each is checked only once."""
    points = ctx.cache.once("many points", _random_points)
    start = ctx.rng.below(len(points) - size + 1)
    return [(ctx.scalar(), point) for point in points[start : start + size]]


@family(Kind.TERMS)
def term_count(ctx: SearchContext) -> Iterator[Probe]:
    for size in _sizes(ctx):
        inputs = write_terms(ctx.curve, _random_terms(ctx, size))
        yield Probe(str(size), f"The sum has {counted(size, 'random term')}.", inputs=inputs)


def _edge_digits(n: int) -> list[int]:
    """For each width, scalars all of whose digits are where a signed recoding starts to carry."""
    bits = n.bit_length() - 1
    return [
        sum(digit << start for start in range(0, bits, width)) & ones(bits) or 1
        for offset in (0, 1, -1)
        for width in WINDOW_WIDTHS
        for digit in [2 ** (width - 1) + offset]
    ]


def _special_scalars(ctx: SearchContext, size: int) -> Iterator[tuple[str, str, list[int]]]:
    """Names, claims, and scalars that replace the first few."""
    n, top = ctx.n, ctx.n.bit_length() - 1
    yield "one-zero", "one scalar is zero", [0]
    yield "all-zero", "every scalar is zero", [0] * size
    yield "all-one", "every scalar is 1", [1] * size
    yield "all-highest", "every scalar is n - 1", [n - 1] * size
    yield "equal-scalars", "the scalars are equal", [ctx.scalar()] * size
    yield "unreduced", "one scalar is n + 1", [n + 1]
    for bits in (8, 64, 128):
        if bits < top:
            short = [ctx.rng.bits(bits) | 1 for _ in range(size)]
            yield f"short-{bits}", f"every scalar is below 2^{bits}", short
    edges = [n - 1, 1, ones(top), 2**top, 2, n - 2, n // 2, n // 2 + 1]
    yield "edge-scalars", "some scalars are near 0, n/2, n or a power of two", edges
    yield "edge-digits", "some scalars repeat a digit near half its range", _edge_digits(n)


def _special_terms(
    ctx: SearchContext, terms: list[Term]
) -> Iterator[tuple[str, str, Target | None, list[Term]]]:
    """Names, claims, targets, and variants of the terms."""
    for name, claim, scalars in _special_scalars(ctx, len(terms)):
        changed = [(k, point) for k, (_, point) in zip(scalars, terms, strict=False)]
        target = Target.SCALAR_WORDS if name == "edge-digits" else None
        yield name, claim, target, changed + terms[len(changed) :]

    neutral, (k, point), rest = ctx.curve.neutral, terms[0], terms[2:]
    yield "one-neutral", "the last point is neutral", None, [*terms[:-1], (k, neutral)]
    yield "first-neutral", "the first point is neutral", None, [(k, neutral), *terms[1:]]
    yield "all-neutral", "every point is neutral", None, [(l, neutral) for l, _ in terms]

    # Terms with one scalar fall into one bucket in every window, and the first find it empty.
    doubling, infinity = Target.DOUBLING_PARTWAY, Target.INFINITY_PARTWAY
    yield "equal-terms", "the first two are equal", doubling, [(k, point), (k, point), *rest]
    yield "all-equal", "all are equal", doubling, [(k, point)] * len(terms)
    yield "equal-points", "all have the same point", doubling, [(l, point) for l, _ in terms]
    opposite = [(k, point), (k, ctx.negate(point)), *rest]
    yield "opposite-terms", "the first two have opposite points and one scalar", infinity, opposite
    opposite = [(k, point), (ctx.n - k, point), *rest]
    yield "opposite-scalars", "the first two are one point times k and -k", infinity, opposite
    half = terms[: len(terms) // 2]
    cancelling = half + [(ctx.n - l, its) for l, its in half] + [(0, point)] * (len(terms) % 2)
    yield "neutral-sum", "they add up to the neutral element", infinity, cancelling


@family(Kind.TERMS)
def special_terms(ctx: SearchContext) -> Iterator[Probe]:
    large = (LARGE_SPECIAL_SIZE,) if _has_large_sums(ctx) else ()
    for size in SPECIAL_SIZES + large:
        for name, claim, target, terms in _special_terms(ctx, _random_terms(ctx, size)):
            if size in SPECIAL_SIZES or name in SPECIAL_WHEN_LARGE:
                comment = f"The sum has {size} terms, and {claim}."
                inputs = write_terms(ctx.curve, terms)
                yield Probe(f"{name}/{size}", comment, inputs=inputs, target=target)


@family(Kind.TERMS)
def term_outside_subgroup(ctx: SearchContext) -> Iterator[Probe]:
    one_of_each_order = {torsion.order: point for torsion, point in small_points(ctx)}
    for order, small in one_of_each_order.items():
        for size in SPECIAL_SIZES[:2]:
            (_, good), *rest = _random_terms(ctx, size)
            points = {"small": (small, str(order)), "mixed": (ctx.add(good, small), f"{order}n")}
            for name, (point, text) in points.items():
                inputs = write_terms(ctx.curve, [*rest, (plausible_key(ctx, order), point)])
                comment = f"The sum has {size} terms, and the last point has order {text}."
                yield Probe(f"{name}-order-{order}/{size}", comment, inputs=inputs)


def _off_curve(ctx: SearchContext) -> bytes | None:
    """An encoding of the right size, of no point."""
    curve = ctx.curve
    if point_size(curve) == len(curve.generator):
        x, y = curve.coordinates(ctx.subgroup_point())
        return curve.point(x, (y + 1) % ctx.field.p)
    if is_rfc_9496(curve):  # its encodings are even
        return (1 + 2 * ctx.rng.below(ctx.field.p // 2)).to_bytes(ctx.field.size, "little")
    rootless = ctx.rootless()
    return None if rootless is None else ctx.encode(curve.point(0, rootless))


@family(Kind.TERMS)
def term_off_curve(ctx: SearchContext) -> Iterator[Probe]:
    for size in SPECIAL_SIZES:
        for place, index in (("first", 0), ("last", -1)):
            inputs = write_terms(ctx.curve, _random_terms(ctx, size))
            points = split(inputs["points"], point_size(ctx.curve))
            if bad := _off_curve(ctx):
                points[index] = bad
                comment = (
                    f"The sum has {size} terms, and the {place} point is not one of the group."
                )
                yield Probe(
                    f"{place}/{size}", comment, inputs=inputs | {"points": b"".join(points)}
                )
