"""True ECDSA signatures whose verification meets edges in its arithmetic modulo n.

It inverts s, which by Fermat's method starts with s², and multiplies the inverse by e and by r.
"""

from collections.abc import Iterator
from itertools import count

from curveproof.vectors.families import family
from curveproof.vectors.families.signature_ranges import reaching
from curveproof.vectors.search import forging
from curveproof.vectors.search.algebra import prime_root
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.patterns import Depth, Pattern, patterns
from curveproof.vectors.search.probes import Kind, Probe, Signed
from curveproof.vectors.search.targets import Target


def _probe(name: str, comment: str, signed: Signed) -> Probe:
    return Probe(name, comment, signed=signed, target=Target.SCALAR_PRODUCT)


def _nonzero_values(ctx: SearchContext, pattern: Pattern) -> Iterator[int]:
    """From a random start, so that diagnosis can make more cases of the same kind."""
    return filter(
        None, (pattern.draw(ctx.rng, attempt) % ctx.n for attempt in count(ctx.rng.bits(8)))
    )


@family(Kind.SIGNATURE)
def scalar_product(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    if n <= 2**64:
        return
    for pattern in patterns(n, Depth.CORE):
        u = next(_nonzero_values(ctx, pattern))
        signed = forging.with_u1(ctx, ctx.other_point(), u)
        yield _probe(f"u1/{pattern.name}", f"u1 {pattern.comment}.", signed)
        signed = forging.with_u2(ctx, u)
        yield _probe(f"u2/{pattern.name}", f"u2 {pattern.comment}.", signed)

        roots = (prime_root(square, 2, n) for square in _nonzero_values(ctx, pattern))
        if root := first(roots, 1):
            for size, s in zip(("low", "high"), sorted((root, n - root)), strict=True):
                comment = f"s² {pattern.comment}. s is the {size} one of its two roots."
                signed = reaching(ctx, ctx.other_point(), s)
                yield _probe(f"ss/{pattern.name}/{size}", comment, signed)


@family(Kind.SIGNATURE)
def scalar_factors(ctx: SearchContext) -> Iterator[Probe]:
    """All three factors at edges at once, which makes the largest products and longest carries."""
    if ctx.n <= 2**64 or ctx.curve.cofactor > 1:  # there, R would take a slow search
        return
    wanted = ("highest", "ones-below", "radix-64-odd-high")
    plain_or_montgomery = [p for p in patterns(ctx.n, Depth.CORE) if p.name.endswith(wanted)]
    for pattern in plain_or_montgomery:
        values = _nonzero_values(ctx, pattern)
        for draw in range(3):
            if result := first((ctx.lift(x) if x < ctx.field.p else None for x in values), 1):
                message = forging.chosen_digest(ctx, next(values))
                signed = forging.with_s(ctx, result, message, ctx.ratio(1, next(values)))
                comment = f"Each of r, e and 1/s {pattern.comment}."
                yield _probe(f"{pattern.name}/draw-{draw}", comment, signed)
