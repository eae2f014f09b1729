"""Signatures from which recovery gets an unusual key, or none."""

from collections.abc import Iterator
from itertools import count, islice

from curveproof.vectors.families import family
from curveproof.vectors.families.signature_ranges import point_from
from curveproof.vectors.families.wording import counted
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations.ecdsa_recover import (
    ODD_Y,
    WRAPPED_X,
    low_s,
    recid_of,
    spelled,
    with_commitment,
    with_terms,
)
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.inversions import slow_inverses
from curveproof.vectors.search.patterns import Depth, patterns, width_in_limbs
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


def _if_built(
    name: str, comment: str, inputs: Inputs | None, target: Target | None = None
) -> Iterator[Probe]:
    if inputs:
        yield Probe(name, comment, inputs=inputs, target=target)


def _with_r(ctx: SearchContext, r: int, recid: int) -> Inputs | None:
    return spelled(ctx, ctx.message().digest, r, low_s(ctx), recid)


def _nearest_x(ctx: SearchContext, start: int, step: int, on_curve: bool) -> int | None:
    """The first of start, start + step and so on that is, or is not, an x modulo p."""
    return first_where(count(start, step), lambda x: bool(ctx.lift(x)) == on_curve, 1)


@family(Kind.RECOVERY)
def recovery_id(ctx: SearchContext) -> Iterator[Probe]:
    """Each id, for an x and for a number that is none, on both sides of 0, n and p."""
    n, p = ctx.n, ctx.field.p
    places = {
        "lowest": ("r is just over 0", 0, 1, 1),
        "under-n": ("r is just under n", 0, n - 1, -1),
        "under-p": ("r is just under p", 0, p - 1, -1),
        "over-p": ("r is p or just over", 0, p, 1),
        "wrapped-lowest": ("r + n is just over n", n, n + 1, 1),
        "wrapped-under-p": ("r + n is just under p", n, p - 1, -1),
        "wrapped-over-p": ("r + n is p or just over", n, p, 1),
    }
    for place, (what, added, start, step) in places.items():
        for kind, verb, on_curve in (("x", "is", True), ("no-x", "is not", False)):
            x = _nearest_x(ctx, start, step, on_curve)
            if x is None or not 0 < x - added < n:
                continue
            for parity in (0, ODD_Y):
                recid = parity | WRAPPED_X if added else parity
                comment = f"{what}, and modulo p it {verb} a point's x. The recovery id is {recid}."
                inputs = _with_r(ctx, x - added, recid)
                yield from _if_built(f"{place}/{kind}/{recid}", comment, inputs)

    if 0 < p - n < n:
        yield from _if_built("wrapped-p", "r + n is p.", _with_r(ctx, p - n, WRAPPED_X))
    width = width_in_limbs(p)
    small_x = _nearest_x(ctx, 1, 1, on_curve=True) or 0
    if (r := 2**width + small_x - n) < n:
        comment = f"r + n is a point's x only modulo 2^{width}."
        yield from _if_built("wrapped-overflow", comment, _with_r(ctx, r, WRAPPED_X))
    r = forging.r_of(ctx, ctx.subgroup_point())
    for recid in (0, 1, 2, 3, 8, 128):
        comment = f"r is that of a random point, and the recovery id is {recid}."
        yield from _if_built(f"usual/{recid}", comment, _with_r(ctx, r, recid))


@family(Kind.RECOVERY)
def recovery_range(ctx: SearchContext) -> Iterator[Probe]:
    """Where r is out of range it is still a point's x, so only the range check refuses it."""
    n, commitment = ctx.n, ctx.subgroup_point()
    for name, text, s in (
        ("0", "0", 0),
        ("1", "1", 1),
        ("under-half", "(n - 1)/2", n // 2),
        ("over-half", "(n + 1)/2", n // 2 + 1),
        ("n-1", "n - 1", n - 1),
        ("n", "n", n),
        ("n-plus-1", "n + 1", n + 1),
    ):
        yield from _if_built(f"s-{name}", f"s is {text}.", with_commitment(ctx, commitment, s))
    for recid in range(4):
        for name, r in (("0", 0), ("n", n)):
            comment = f"r is {name}, and the recovery id is {recid}."
            yield from _if_built(f"r-{name}/{recid}", comment, _with_r(ctx, r, recid))
    if x := _nearest_x(ctx, n + 1, 1, on_curve=True):
        yield from _if_built("r-over-n", "r is just over n.", _with_r(ctx, x, 0))
    if good := with_commitment(ctx, commitment):
        for name, comment, sig in (
            ("empty", "The signature has no bytes.", b""),
            ("truncated", "The signature's last byte is missing.", good["sig"][:-1]),
            ("trailing-zero", "A zero byte follows a true signature.", good["sig"] + b"\0"),
        ):
            yield Probe(name, comment, inputs={**good, "sig": sig})


@family(Kind.RECOVERY)
def recovered_key(ctx: SearchContext) -> Iterator[Probe]:
    """The key is ([s]R - [e]G)/r, so it is infinity where [s]R is [e]G."""
    for name, what, log, s in (
        ("generator", "R is G, and both s and e are 1.", 1, 1),
        ("minus-generator", "R is -G, s is 1, and e is n - 1.", -1, 1),
        ("random", "R and s are random.", ctx.scalar(), low_s(ctx)),
    ):
        commitment = ctx.mul_base(log)
        digest = forging.chosen_digest(ctx, s * log % ctx.n).digest
        r, recid = forging.r_of(ctx, commitment), recid_of(ctx, commitment)
        comment = f"{what} The key would be infinity."
        yield from _if_built(f"infinity/{name}", comment, spelled(ctx, digest, r, s, recid))
        comment = f"{what} With the other recovery id, the two terms of the key are equal."
        inputs = spelled(ctx, digest, r, s, recid ^ ODD_Y)
        yield from _if_built(f"doubling/{name}", comment, inputs, Target.DOUBLING_PARTWAY)

    keys = {
        "generator": ("The key is G.", ctx.curve.generator),
        "lowest": ("The key's x is 0 or just over.", point_from(ctx, 0, 1)),
        "highest": ("The key's x is just under p.", point_from(ctx, ctx.field.p - 1, -1)),
    }
    for name, (comment, key) in keys.items():
        u1 = ctx.scalar()
        if key:
            inputs = with_terms(ctx, u1, ctx.add(key, ctx.mul_base(-u1)))
            yield from _if_built(name, comment, inputs)


@family(Kind.RECOVERY, target=Target.DIGEST)
def recovery_digest(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    for size in (20, 32, 48, 64):
        inputs = with_commitment(ctx, ctx.subgroup_point(), digest=ctx.rng.take(size))
        yield from _if_built(f"length-{size}", f"The digest has {counted(size, 'byte')}.", inputs)
    for name, text, e in (("0", "0", 0), ("n-1", "n - 1", n - 1), ("n", "n", n)):
        digest = forging.chosen_digest(ctx, e).digest
        inputs = with_commitment(ctx, ctx.subgroup_point(), digest=digest)
        yield from _if_built(f"e-{name}", f"The number e that the digest gives is {text}.", inputs)


@family(Kind.RECOVERY, target=Target.S_EDGE)
def r_edge(ctx: SearchContext) -> Iterator[Probe]:
    """Recovery inverts r, where verification inverts s."""
    n = ctx.n
    slow = list(slow_inverses(n))
    for pattern in (*patterns(n, Depth.CORE), *slow):
        drawn = (pattern.draw(ctx.rng, attempt) % n for attempt in islice(count(), 64))
        if r := next((r for r in drawn if 0 < r < ctx.field.p and ctx.lift(r)), None):
            target = Target.SLOW_INVERSION if pattern in slow else None
            yield from _if_built(pattern.name, f"r {pattern.comment}.", _with_r(ctx, r, 0), target)
