"""Scalars at the ends of their range, and with words and windows at theirs."""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


@family(Kind.SCALAR, target=Target.SCALAR_EDGE)
def scalar(ctx: SearchContext) -> Iterator[Probe]:
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    for k in (*range(9), 15, 16, 17, 31, 32, 33, 255, 256):
        yield Probe(str(k), f"The scalar is {k}.", k)
    for gap in (gap for gap in range(1, 9) if gap < n):
        yield Probe(f"n-{gap}", f"The scalar is n - {gap}.", n - gap)
    # A ladder's two points are opposite when the bits so far are (n - 1)/2.
    named = {"n": n, "n-plus-1": n + 1, "n-plus-2": n + 2, "half-n": n // 2}
    named |= {"half-n-plus-1": n // 2 + 1, "third-n": n // 3, "p": ctx.field.p}
    named |= {"2n-1": 2 * n - 1, "2n": 2 * n, "2n-plus-1": 2 * n + 1, "all-ones": ones(width)}
    for name, k in named.items():
        yield Probe(name, f"The scalar is {name}.", k)
    if spare := ones(width) - n:
        yield Probe("above-n", "A random scalar above n.", n + 1 + ctx.rng.below(spare))
    top = 1 << width - 1
    if top > n:
        yield Probe("top-bit", "The top bit, which n lacks, is set.", top | ctx.scalar())


@family(Kind.SCALAR)
def oversize(ctx: SearchContext) -> Iterator[Probe]:
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    named = {
        "one-bit": 1 << width | ctx.scalar(),
        "power-of-two": 1 << width,
        "one-word": ones(64) << width | ctx.scalar(),
        "double-length": 1 << 2 * width - 1 | ctx.rng.bits(2 * width),
        "n-then-zeros": n << 16,
        "n-then-more": n << 16 | 0x8421,
    }
    for name, k in named.items():
        yield Probe(name, f"The scalar is longer than n: {name}.", k)


def _bit_shapes(ctx: SearchContext) -> Iterator[tuple[str, str, int]]:
    n, bits = ctx.n, ctx.n.bit_length()
    under = ones(bits - 1)  # keeps a scalar below n
    for bit in sorted({*range(32, bits - 1, 32), bits // 2, bits - 2, bits - 1}):
        yield f"2e{bit}", f"is 2^{bit}", 1 << bit
        yield f"2e{bit}-minus-1", f"is 2^{bit} - 1", ones(bit)
        if bit % 64 == 0:
            yield (
                f"n-minus-2e{bit}",
                f"is n - 2^{bit}, and differs from n in a word",
                n - (1 << bit),
            )
    for low in range(0, bits - 1, 64):
        word = ones(64) << low
        yield f"word-{low // 64}-zeros", "has a word of zeros", ctx.scalar() & ~word
        yield f"word-{low // 64}-ones", "has a word of ones", (ctx.scalar() | word) & under
        yield f"word-{low // 64}-alone", "has one word that is not zero", ctx.scalar() & word
    for size in (32, 64):
        stripes = sum(ones(size) << low for low in range(0, bits, 2 * size))
        for name, k in (("even", stripes), ("odd", ~stripes)):
            yield f"radix-{size}-{name}", f"has ones in its {name} words only", k & under
    for zeros in sorted(z for z in {1, 2, 3, 8, bits // 16} if 0 < 8 * z < bits - 8):
        short = ctx.rng.bits(8 * (ctx.curve.scalar_size - zeros))
        yield f"leading-zeros-{zeros}", f"starts with {8 * zeros} zero bits", short
    yield "trailing-zeros", "ends with 16 zero bits", ctx.scalar() & ~ones(16)
    yield "top-half-of-n", "shares n's top half", n - 1 - ctx.rng.bits(bits // 2 - 8)
    yield "low-half-of-n", "shares n's low half", n - (ctx.scalar() & ~ones(bits // 2) & under)


@family(Kind.SCALAR, target=Target.SCALAR_WORDS)
def scalar_bits(ctx: SearchContext) -> Iterator[Probe]:
    for name, comment, k in _bit_shapes(ctx):
        yield Probe(name, f"The scalar {comment}.", k)


@family(Kind.SCALAR, target=Target.SCALAR_WORDS)
def repeated_window(ctx: SearchContext) -> Iterator[Probe]:
    """Every digit of a signed recoding is then extreme, or one carry runs the whole way."""
    bits = ctx.n.bit_length() - 1
    for w in range(2, 10):
        each = ones(w * (bits // w + 1)) // ones(w)
        half = each << w - 1
        shapes = {"half": half, "under-half": half - each, "carry": half - each + 2}
        for name, k in shapes.items():
            comment = f"Each window of {w} bits is at the edge where digits turn negative: {name}."
            yield Probe(f"width-{w}-{name}", comment, k & ones(bits))
