"""Scalars at the ends of their range, and with words and windows at theirs."""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

Shape = tuple[str, str, int]  # a name, the rest of the sentence "The scalar ...", and the scalar


@family(Kind.SCALAR, target=Target.SCALAR_EDGE)
def scalar(ctx: SearchContext) -> Iterator[Probe]:
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    for name, text, k in (
        *((str(k), str(k), k) for k in (*range(9), 15, 16, 17, 31, 32, 33, 255, 256)),
        *((f"n-{gap}", f"n - {gap}", n - gap) for gap in range(1, 9)),
        ("n", "n", n),
        ("n-plus-1", "n + 1", n + 1),
        ("n-plus-2", "n + 2", n + 2),
        # A ladder's two points are opposite when the bits so far are (n - 1)/2.
        ("half-n", "(n - 1)/2", n // 2),
        ("half-n-plus-1", "(n + 1)/2", n // 2 + 1),
        ("third-n", f"(n - {n % 3})/3", n // 3),
        ("p", "p", ctx.field.p),
        ("2n-1", "2n - 1", 2 * n - 1),
        ("2n", "2n", 2 * n),
        ("2n-plus-1", "2n + 1", 2 * n + 1),
        ("all-ones", f"2^{width} - 1", ones(width)),
    ):
        yield Probe(name, f"The scalar is {text}.", k)
    if values_above_n := ones(width) - n:
        k = n + 1 + ctx.rng.below(values_above_n)
        yield Probe("above-n", "The scalar is random, and above n.", k)
    top_bit = 1 << (width - 1)
    if top_bit > n:
        comment = f"The scalar has bit {width - 1} set, which is above the highest bit of n."
        yield Probe("top-bit", comment, top_bit | ctx.scalar())


@family(Kind.SCALAR)
def oversize(ctx: SearchContext) -> Iterator[Probe]:
    """Scalars that have more bytes than n."""
    n, width = ctx.n, 8 * ctx.curve.scalar_size
    for name, what, k in (
        ("one-bit", f"has {width + 1} bits", 2**width + ctx.scalar()),
        ("power-of-two", f"is 2^{width}", 2**width),
        (
            "one-word",
            f"has ones in bits {width} to {width + 63}",
            ones(64) * 2**width + ctx.scalar(),
        ),
        ("double-length", f"has {2 * width} bits", 2 ** (2 * width - 1) | ctx.rng.bits(2 * width)),
        ("n-then-zeros", "is 65536n", 65536 * n),
        ("n-then-more", "is 65536n + 33825", 65536 * n + 33825),
    ):
        yield Probe(name, f"The scalar {what}.", k)


def _powers_of_two(n: int) -> Iterator[Shape]:
    bits = n.bit_length()
    for bit in sorted({*range(32, bits - 1, 32), bits // 2, bits - 2, bits - 1}):
        yield f"2e{bit}", f"is 2^{bit}", 2**bit
        yield f"2e{bit}-minus-1", f"is 2^{bit} - 1", ones(bit)
        if bit % 64 == 0:
            yield f"n-minus-2e{bit}", f"is n - 2^{bit}", n - 2**bit


def _special_words(ctx: SearchContext) -> Iterator[Shape]:
    safe_bits = ctx.n.bit_length() - 1  # a number of this length is below n
    safe = ones(safe_bits)
    for index, low in enumerate(range(0, safe_bits, 64)):
        word, span = ones(64) << low, f"bits {low} to {low + 63}"
        safe_span = f"bits {low} to {min(low + 64, safe_bits) - 1}"
        yield f"word-{index}-zeros", f"has zeros in {span}", ctx.scalar() & ~word
        yield f"word-{index}-ones", f"has ones in {safe_span}", (ctx.scalar() | word) & safe
        yield f"word-{index}-alone", f"has zeros outside {span}", ctx.scalar() & word
    for size in (32, 64):
        even_words = sum(ones(size) << low for low in range(0, safe_bits, 2 * size))
        for parity, words in (("even", even_words), ("odd", ~even_words)):
            what = f"has ones in its {parity} words of {size} bits, below bit {safe_bits}"
            yield f"radix-{size}-{parity}", f"{what}, and zeros elsewhere", words & safe


def _special_ends(ctx: SearchContext) -> Iterator[Shape]:
    n, bits = ctx.n, ctx.n.bit_length()
    for zero_bytes in sorted({1, 2, 3, 8, bits // 16}):
        if 0 < 8 * zero_bytes < bits - 8:
            length = 8 * (ctx.curve.scalar_size - zero_bytes)
            yield f"leading-zeros-{zero_bytes}", f"is below 2^{length}", ctx.rng.bits(length)
    yield "trailing-zeros", "has zeros in bits 0 to 15", ctx.scalar() & ~ones(16)
    half = bits // 2
    yield "top-half-of-n", f"is below n by at most 2^{half - 8}", n - 1 - ctx.rng.bits(half - 8)
    high_half = ctx.scalar() & ~ones(half) & ones(bits - 1)
    yield "low-half-of-n", f"has the same lowest {half} bits as n", n - high_half
    if top_word := 64 * ((bits - 2) // 64):
        # Code negates a large scalar, and for this one the subtraction borrows in every word.
        yield "borrowing-negation", f"is n + 1 - 2^{top_word}", n + 1 - 2**top_word


@family(Kind.SCALAR, target=Target.SCALAR_WORDS)
def scalar_bits(ctx: SearchContext) -> Iterator[Probe]:
    for name, what, k in (*_powers_of_two(ctx.n), *_special_words(ctx), *_special_ends(ctx)):
        yield Probe(name, f"The scalar {what}.", k)


@family(Kind.SCALAR, target=Target.SCALAR_WORDS)
def repeated_window(ctx: SearchContext) -> Iterator[Probe]:
    """Each window is at the edge where the digits of a signed recoding turn negative."""
    bits = ctx.n.bit_length() - 1
    for w in range(2, 10):
        one_in_each_window = sum(1 << low for low in range(0, bits, w))
        half = 1 << (w - 1)
        for name, window, extra, remark in (
            ("half", half, 0, ""),
            ("under-half", half - 1, 0, ""),
            ("carry", half - 1, 2, ", with 2 added so that a signed recoding carries throughout"),
        ):
            k = (window * one_in_each_window + extra) & ones(bits)
            comment = f"The scalar repeats the bits {window:0{w}b} from its low end{remark}."
            yield Probe(f"width-{w}-{name}", comment, k)
