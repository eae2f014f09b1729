"""Elements of RFC 9496's groups at the edges of their encoding, and inputs of their maps."""

from collections.abc import Iterable, Iterator
from itertools import count, product

from curveproof.engine.curves import Point
from curveproof.engine.curves.fields import parts
from curveproof.vectors.encodings.decaf import NoElementError, Ristretto255, group_of
from curveproof.vectors.families import family
from curveproof.vectors.judging.points import in_subgroup_of_class
from curveproof.vectors.search.algebra import inverse, prime_root
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.patterns import Depth, patterns
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

DRAWS = 8


def _fault_of(ctx: SearchContext, s: int) -> str:
    """The first of decoding's checks that s fails. Empty if it encodes an element."""
    try:
        group_of(ctx.curve).decode(s)
    except NoElementError as error:
        return str(error)
    return ""


def _first_with(ctx: SearchContext, fault: str, values: Iterable[int]) -> int | None:
    return first_where(values, lambda s: s != 0 and _fault_of(ctx, s) == fault, 3)


def _random_values(ctx: SearchContext) -> Iterator[int]:
    while True:
        yield ctx.rng.below(ctx.field.p)


def _written(ctx: SearchContext, number: int) -> bytes:
    return number.to_bytes(ctx.field.size, "little")


def _edges(ctx: SearchContext) -> list[tuple[str, str, Point]]:
    """Names, claims and elements. An encoding is even, so a pattern may be that of -s."""
    group, p = group_of(ctx.curve), ctx.field.p
    found = []
    for pattern in patterns(p, Depth.FULL):
        draws = (group.absolute(pattern.draw(ctx.rng, attempt)) for attempt in count())
        if s := _first_with(ctx, "", draws):
            point = ctx.run(in_subgroup_of_class(ctx.curve, group.decode(s)))
            found.append((pattern.name, f"s or -s {pattern.comment}", point))
    return found


@family(Kind.ELEMENT, target=Target.FIELD_EDGE)
def encoding_edge(ctx: SearchContext) -> Iterator[Probe]:
    for name, claim, point in ctx.cache.once("encoding edges", _edges):
        yield Probe(name, f"In the input's encoding, {claim}.", p=point)


@family(Kind.ELEMENT_RESULT, target=Target.FIELD_EDGE)
def encoding_edge_result(ctx: SearchContext) -> Iterator[Probe]:
    for name, claim, point in ctx.cache.once("encoding edges", _edges):
        yield Probe(name, f"In the result's encoding, {claim}.", p=point)


@family(Kind.ELEMENT)
def special_element(ctx: SearchContext) -> Iterator[Probe]:
    curve = ctx.curve
    yield Probe("identity", "The element is the identity.", p=curve.neutral)
    yield Probe("generator", "The element is G.", p=curve.generator, log=1)
    yield Probe("minus-generator", "The element is -G.", p=ctx.mul_base(-1), log=ctx.n - 1)


@family(Kind.ELEMENT_RESULT)
def identity_result(ctx: SearchContext) -> Iterator[Probe]:
    """A library then holds any of the points of small order, and must encode each as zero."""
    for draw in range(2 * DRAWS):
        yield Probe(f"draw-{draw}", "The result is the identity.", p=ctx.curve.neutral)


@family(Kind.BAD_ELEMENT)
def bad_element(ctx: SearchContext) -> Iterator[Probe]:
    p, limit = ctx.field.p, 256**ctx.field.size

    def probe(name: str, comment: str, s: int) -> Probe:
        return Probe(name, comment, data=_written(ctx, s))

    faults = {"non-square": "s is random, and decoding finds no square root."}
    if isinstance(group := group_of(ctx.curve), Ristretto255):
        faults["negative-xy"] = "s is random, and gives a point whose xy is negative."
        yield probe("sqrt-minus-1", "s is a square root of -1.", group.absolute(group.sqrt_m1))
    for (fault, comment), draw in product(faults.items(), range(DRAWS)):
        if s := _first_with(ctx, fault, _random_values(ctx)):
            yield probe(f"{fault}/draw-{draw}", comment, s)
    for draw in range(DRAWS):
        good = _first_with(ctx, "", _random_values(ctx)) or 0
        yield probe(f"negative/draw-{draw}", "s is the negative of an encoding.", p - good)
        if 2 * p < limit:
            yield probe(
                f"top-bit/draw-{draw}", "An encoding has its top bit set.", good + limit // 2
            )
    yield probe("one", "s is 1, which is negative.", 1)
    yield probe("minus-1", "s is p - 1, so that y would be zero.", p - 1)
    yield probe("all-ones", "Every bit of s is set.", limit - 1)
    if 2 * p < limit:
        yield probe("top-bit/identity", "The identity has its top bit set.", limit // 2)
    # An odd excess makes s even, so these pass a check of the sign that comes before reducing.
    for excess in range(19):
        yield probe(f"p-plus-{excess}", f"s is p + {excess}.", p + excess)

    data = ctx.encode(ctx.subgroup_point())
    yield Probe("empty", "The input is empty.", data=b"")
    yield Probe("cut", "An encoding lacks its last byte.", data=data[:-1])
    yield Probe("extended", "A zero byte follows an encoding.", data=data + b"\0")


def _exceptional_inputs(ctx: SearchContext) -> Iterator[tuple[str, str, int]]:
    """Names, claims, and values of t at which a factor in the map is zero."""
    group, p = group_of(ctx.curve), ctx.field.p
    d, _ = parts(ctx.curve.b)
    if isinstance(group, Ristretto255):
        r_over_square = group.sqrt_m1
        values = {"minus-d": ("-d", -d), "minus-over-d": ("-1/d", -inverse(d, p))}
    else:
        r_over_square = -1
        values = {
            "u0-is-minus-1": ("1 - 1/d", 1 - inverse(d, p)),
            "u0-is-r": ("d/(d - 1)", d * inverse(d - 1, p)),
        }
    for name, (text, r) in values.items():
        if t := prime_root(r * inverse(r_over_square, p) % p, 2, p):
            for root, value in zip(("low", "high"), sorted((t, p - t)), strict=True):
                yield f"{name}/{root}", f"makes r equal to {text}, and so a denominator zero", value


@family(Kind.UNIFORM_BYTES)
def map_exception(ctx: SearchContext) -> Iterator[Probe]:
    p, limit = ctx.field.p, 256**ctx.field.size
    halves = [
        *_exceptional_inputs(ctx),
        *((str(t), f"is {t}", t) for t in (0, 1, 2)),
        ("minus-1", "is p - 1", p - 1),
        *((f"p-plus-{excess}", f"is p + {excess}", p + excess) for excess in (0, 1, 2)),
        ("all-ones", "has every bit set", limit - 1),
        ("top-bit", "has only its top bit set", limit // 2),
    ]
    for name, claim, t in halves:
        special, other = _written(ctx, t), _written(ctx, ctx.rng.below(p))
        yield Probe(f"{name}/first", f"The first half {claim}.", data=special + other)
        yield Probe(f"{name}/second", f"The second half {claim}.", data=other + special)
        yield Probe(f"{name}/both", f"Each half {claim}.", data=special + special)


@family(Kind.UNIFORM_BYTES, target=Target.DOUBLING_PARTWAY)
def related_halves(ctx: SearchContext) -> Iterator[Probe]:
    p = ctx.field.p
    for draw in range(4):
        t = 1 + ctx.rng.below(p - 1)
        for name, other in (("equal", t), ("opposite", p - t)):
            comment = f"The halves are {name}, and so are mapped to one element."
            yield Probe(
                f"{name}/draw-{draw}", comment, data=_written(ctx, t) + _written(ctx, other)
            )


@family(Kind.UNIFORM_BYTES, target=Target.FIELD_EDGE)
def uniform_edge(ctx: SearchContext) -> Iterator[Probe]:
    p = ctx.field.p
    for pattern in patterns(p, Depth.FULL):
        halves = (_written(ctx, pattern.draw(ctx.rng, attempt) % p) for attempt in (0, 1))
        yield Probe(pattern.name, f"Each half {pattern.comment}.", data=b"".join(halves))
