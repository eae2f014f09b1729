"""Messages and tags at which RFC 9380's expansion and its reduction modulo p may go wrong."""

from collections.abc import Callable, Iterator

from curveproof.engine.curves.fields import parts
from curveproof.vectors.encodings.expansion import OVERSIZE_PREFIX, Xmd
from curveproof.vectors.families import family
from curveproof.vectors.families.wording import counted
from curveproof.vectors.operations.hash_to_curve import MESSAGE_SIZE, USUAL_DST
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.hashing_suites import EXPANDERS, SUITES
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

# Around a signed byte's range and a byte's, and where a later block's input fills a hash's block.
DST_LENGTHS = (0, 1, 16, 21, 22, 30, 45, 46, 61, 62, 127, 128, 254, 255, 256, 257, 511, 512, 1000)
MESSAGE_LENGTHS = (0, 1, 32, 255, 256, 1023)

# By name: a comment, and the test that a message must pass for it to be true.
Searches = dict[str, tuple[str, Callable[[bytes], bool]]]


@family(Kind.HASHING, target=Target.DOMAIN)
def dst(ctx: SearchContext) -> Iterator[Probe]:
    for size in DST_LENGTHS:
        comment = f"The tag has {counted(size, 'byte')}."
        yield Probe(f"length-{size}", comment, inputs={"dst": ctx.rng.take(size)})
    for name, what, data in (
        ("zero-byte", "is one zero byte", b"\0"),
        ("inner-zero", "has a zero byte between others", USUAL_DST + b"\0two"),
        ("trailing-zero", "ends with a zero byte", USUAL_DST + b"\0"),
        ("not-text", "is not UTF-8", USUAL_DST + b"\xff\xfe\x80"),
        ("oversize-prefix", "is short, but has the prefix for long ones", OVERSIZE_PREFIX + b"a"),
    ):
        yield Probe(name, f"The tag {what}.", inputs={"dst": data})


@family(Kind.HASHING, "message", target=Target.MESSAGE)
def message_to_hash(ctx: SearchContext) -> Iterator[Probe]:
    expander = EXPANDERS[ctx.curve.name]
    block = expander.block_size
    # The first hash also takes the output's length, the tag and its length, and in XMD a zero.
    added = 3 + len(USUAL_DST) + isinstance(expander, Xmd)
    padding = 1 + block // 8 if isinstance(expander, Xmd) else 1
    ends = (block - added - padding, block - added, block)
    for size in sorted({*MESSAGE_LENGTHS, *(end + step for end in ends for step in (-1, 0, 1))}):
        comment = f"The message has {counted(size, 'byte')}."
        yield Probe(f"length-{size}", comment, inputs={"msg": ctx.rng.take(size)})
    yield Probe("zeros", "The message is all zeros.", inputs={"msg": bytes(32)})


def _number_searches(ctx: SearchContext, count: int, index: int) -> Searches:
    """For one of the numbers of which `count` field elements are made."""
    suite, p, degree = SUITES[ctx.curve.name], ctx.field.p, ctx.field.degree
    element, part = divmod(index, degree)
    name = f"u{element}" if degree == 1 else f"u{element}/c{part}"
    subject = f"u{element}" if degree == 1 else f"u{element}'s c{part}"

    def piece(msg: bytes) -> bytes:
        return suite.uniform_pieces(msg, USUAL_DST, count * degree)[index]

    def number(msg: bytes) -> int:
        return int.from_bytes(piece(msg)) % p

    def part_of_x(msg: bytes) -> int:
        u = suite.hash_to_field(ctx.field, msg, USUAL_DST, count)[element]
        return parts(suite.map.choose(ctx.curve, u).x)[part]

    x = "x" if degree == 1 else f"c{part} of the x"
    return {
        f"{name}/bytes-zero": (
            f"The bytes that are reduced to {subject} start with 00.",
            lambda msg: piece(msg)[0] == 0,
        ),
        f"{name}/bytes-ones": (
            f"The bytes that are reduced to {subject} start with ff.",
            lambda msg: piece(msg)[0] == 0xFF,
        ),
        f"{name}/short": (f"{subject} is below p/256.", lambda msg: number(msg) < p // 256),
        f"{name}/high": (
            f"{subject} is within p/256 of p.",
            lambda msg: p - number(msg) < p // 256,
        ),
        f"{name}/short-x": (
            f"The {x} that the map takes for u{element} is below p/256.",
            lambda msg: part_of_x(msg) < p // 256,
        ),
    }


def _block_searches(expander: Xmd, size: int) -> Searches:
    """Code that takes the exclusive or of numbers may lose their leading zeros."""

    def first_bytes(msg: bytes) -> list[int]:
        return [block[0] for block in expander.blocks(msg, USUAL_DST, size)[:2]]

    return {
        "b0-zero": ("The block b_0 starts with 00.", lambda msg: first_bytes(msg)[0] == 0),
        "b0-as-b1": (
            "The blocks b_0 and b_1 start with the same byte.",
            lambda msg: len(set(first_bytes(msg))) == 1,
        ),
    }


def _rare_hashes(ctx: SearchContext, count: int) -> Iterator[Probe]:
    suite = SUITES[ctx.curve.name]
    searches: Searches = {}
    numbers = count * ctx.field.degree
    for index in range(numbers):
        searches |= _number_searches(ctx, count, index)
    if isinstance(suite.expander, Xmd):
        searches |= _block_searches(suite.expander, numbers * suite.element_size)
    for name, (comment, wanted) in searches.items():
        if msg := first_where(ctx.rng.strings(MESSAGE_SIZE), wanted, 8):
            yield Probe(name, comment, inputs={"msg": msg})


@family(Kind.HASHING_TO_ONE, "rare-hash", target=Target.SHORT_HASH)
def rare_hash_to_one(ctx: SearchContext) -> Iterator[Probe]:
    return _rare_hashes(ctx, count=1)


@family(Kind.HASHING_TO_TWO, "rare-hash", target=Target.SHORT_HASH)
def rare_hash_to_two(ctx: SearchContext) -> Iterator[Probe]:
    return _rare_hashes(ctx, count=2)
