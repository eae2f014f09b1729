"""EdDSA signatures that are malleated, of unusual order, or false by one bit."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from curveproof.engine.curves import Point
from curveproof.vectors.families import family
from curveproof.vectors.families.encodings import non_canonical
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.families.wording import times
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations.eddsa import MESSAGE_SIZE, key_size, respond, wide_scalar
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


class KnownPoint(NamedTuple):
    """The bytes of [log]B + small_part, whose logarithm lets us sign."""

    data: bytes
    log: int
    small_part: Point


def known_point(
    ctx: SearchContext, log: int | None = None, small_part: Point | None = None
) -> KnownPoint:
    """By default, a random point of the subgroup."""
    if log is None:
        log = ctx.scalar()
    small_part = small_part or ctx.curve.neutral
    return KnownPoint(ctx.encode(ctx.add(ctx.mul_base(log), small_part)), log, small_part)


def _random_messages(ctx: SearchContext) -> Iterator[bytes]:
    return ctx.rng.strings(MESSAGE_SIZE)


def _by_equation(
    ctx: SearchContext, key: KnownPoint, r: KnownPoint
) -> Iterator[tuple[str, str, Inputs]]:
    """A signature in which the parts of small order cancel, and one in which they do not.

    That depends on the challenge modulo the cofactor. Some points allow only one of the two.
    """
    curve = ctx.curve
    cancels = [
        ctx.add(ctx.mul(challenge, key.small_part), r.small_part) == curve.neutral
        for challenge in range(curve.cofactor)
    ]

    def cancels_for(msg: bytes) -> bool:
        challenge = wide_scalar(curve, r.data, key.data, msg) % ctx.n
        return cancels[challenge % curve.cofactor]

    for name, comment, wanted in (
        ("exact", "The equation holds with and without the cofactor.", True),
        ("cofactored", "The equation holds only with the cofactor.", False),
    ):
        if wanted in cancels:
            msg = next(msg for msg in _random_messages(ctx) if cancels_for(msg) == wanted)
            yield name, comment, respond(ctx, key.data, key.log, r.data, r.log, msg)


def _s_of(ctx: SearchContext, signed: Inputs) -> int:
    return int.from_bytes(signed["sig"][key_size(ctx.curve) :], "little")


def _with_s(ctx: SearchContext, signed: Inputs, s: int) -> Inputs:
    size = key_size(ctx.curve)
    return {**signed, "sig": signed["sig"][:size] + s.to_bytes(size, "little")}


def _true_signature(ctx: SearchContext, s_below: int) -> Inputs:
    key, r = known_point(ctx), known_point(ctx)
    drawn = (respond(ctx, key.data, key.log, r.data, r.log, msg) for msg in _random_messages(ctx))
    return next(signed for signed in drawn if _s_of(ctx, signed) < s_below)


@family(Kind.EDDSA_SIGNATURE)
def high_s(ctx: SearchContext) -> Iterator[Probe]:
    """RFC 8032 §5.1.7 wants S below n, which a test of its highest bits does not ensure."""
    n, width = ctx.n, 8 * key_size(ctx.curve)
    addends = [
        *((f"plus-{m}n", times(m, "n"), m * n) for m in (1, 2, 3, 4, 7, 8, 14, 1023)),
        *((f"bit-{bit}", f"2^{bit}", 2**bit) for bit in range(n.bit_length() - 1, width)),
        ("plus-p", "p", ctx.field.p),
    ]
    for size, what, signed in (
        ("usual", "a true signature", _true_signature(ctx, n)),
        ("short", "a true signature whose S is below n/8192", _true_signature(ctx, n // 8192)),
    ):
        yield Probe(f"{size}/unchanged", f"This is {what}.", inputs=signed)
        for name, text, addend in addends:
            if n + addend < 2**width:
                changed = _with_s(ctx, signed, _s_of(ctx, signed) + addend)
                yield Probe(
                    f"{size}/{name}", f"{text} is added to the S of {what}.", inputs=changed
                )

    neutral = ctx.encode(ctx.curve.neutral)
    excesses = [("n", "n", 0)]
    excesses += [(f"n-plus-2e{b}", f"n + 2^{b}", 2**b) for b in range(0, n.bit_length() - 1, 32)]
    for name, text, excess in excesses:
        signed = respond(ctx, neutral, 0, ctx.encode(ctx.mul_base(excess)), 0, b"")
        comment = f"S is {text}, and the equation holds for the neutral key."
        yield Probe(name, comment, inputs=_with_s(ctx, signed, n + excess))


def _irregularity(ctx: SearchContext, point: Point, data: bytes) -> str:
    """How these bytes differ from the point's canonical ones."""
    sign, y = divmod(int.from_bytes(data, "little"), 2 ** (8 * len(data) - 1))
    changes = []
    if y >= ctx.field.p:
        changes.append("p added to y")
    if sign and ctx.x(point) == 0:
        changes.append("-0 for x")
    return " and ".join(changes)


def small_spellings(ctx: SearchContext) -> list[tuple[str, str, KnownPoint]]:
    """Every way to write a point of small order, with its name and its description."""
    points = {ctx.curve.neutral: ("neutral", "the neutral element")}
    for torsion, point in small_points(ctx):
        points[point] = torsion.name, f"a point of order {torsion.order}"
    spellings = [
        (name, what, KnownPoint(ctx.encode(point), 0, point))
        for point, (name, what) in points.items()
    ]
    for probe in ctx.cache.once(non_canonical.label, non_canonical.probes):
        if probe.data and probe.p and probe.p in points:
            what = f"{points[probe.p][1]} written with {_irregularity(ctx, probe.p, probe.data)}"
            name = probe.name.replace("/", "-")
            spellings.append((name, what, KnownPoint(probe.data, 0, probe.p)))
    return spellings


@family(Kind.EDDSA_SIGNATURE)
def small_order_signature(ctx: SearchContext) -> Iterator[Probe]:
    """Every spelling of every point of small order, as the key, as R, and as both."""
    choices = [*small_spellings(ctx), ("good", "a point of order n", known_point(ctx))]
    for (key_name, key_text, key), (r_name, r_text, r) in product(choices, repeat=2):
        signatures = list(_by_equation(ctx, key, r))
        if key.log == r.log:  # one for each pair, as in ZIP 215's set
            signatures = signatures[:1]
        for name, equation, signed in signatures:
            comment = f"The key is {key_text}, and R is {r_text}. {equation}"
            yield Probe(f"key-{key_name}/r-{r_name}/{name}", comment, inputs=signed)


@family(Kind.EDDSA_SIGNATURE)
def mixed_order_signature(ctx: SearchContext) -> Iterator[Probe]:
    """Each pair of parts of small order, added to the key and to R."""
    small_parts = [("none", 1, ctx.curve.neutral)]
    small_parts += [(torsion.name, torsion.order, point) for torsion, point in small_points(ctx)]
    for (key_name, key_order, key_part), (r_name, r_order, r_part) in product(
        small_parts, repeat=2
    ):
        key = known_point(ctx, small_part=key_part)
        r = known_point(ctx, small_part=r_part)
        orders = (
            f"The key has order {times(key_order, 'n')}, and R has order {times(r_order, 'n')}."
        )
        for name, equation, signed in _by_equation(ctx, key, r):
            label = f"key-{key_name}/r-{r_name}/{name}"
            yield Probe(label, f"{orders} {equation}", inputs=signed)
            if key_order == 1 or r_order == 1:
                wrong = _with_s(ctx, signed, (_s_of(ctx, signed) + 1) % ctx.n)
                yield Probe(f"{label}-false", f"{orders} S is too large by 1.", inputs=wrong)


@family(Kind.EDDSA_SIGNATURE)
def related_r(ctx: SearchContext) -> Iterator[Probe]:
    key = known_point(ctx)
    for name, what, log in (
        ("base", "the base point", 1),
        ("minus-base", "the negative of the base point", -1),
        ("twice-base", "twice the base point", 2),
        ("key", "the public key", key.log),
        ("minus-key", "the negative of the public key", -key.log),
        ("twice-key", "twice the public key", 2 * key.log),
    ):
        r = known_point(ctx, log)
        signed = respond(ctx, key.data, key.log, r.data, r.log, ctx.rng.take(MESSAGE_SIZE))
        yield Probe(name, f"R is {what}.", inputs=signed)


def _flipped(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ (1 << bit)).to_bytes(len(data), "little")


@family(Kind.EDDSA_SIGNATURE)
def nearly_true(ctx: SearchContext) -> Iterator[Probe]:
    """Where a point is changed, S is made for the new bytes, so only the last comparison fails."""
    key, r = known_point(ctx), known_point(ctx)
    size = key_size(ctx.curve)
    width = 8 * size
    nearly = Target.NEARLY_TRUE_SIGNATURE
    for bit in sorted({*range(0, width, 32), *range(width - 8, width)}):
        msg = ctx.rng.take(MESSAGE_SIZE)
        signed = respond(ctx, key.data, key.log, _flipped(r.data, bit), r.log, msg)
        yield Probe(f"r-bit-{bit}", f"R is wrong in bit {bit} only.", inputs=signed, target=nearly)
    signed = respond(ctx, _flipped(key.data, width - 1), key.log, r.data, r.log, b"")
    yield Probe("key-sign", "The key's sign bit is wrong.", inputs=signed)

    good = _true_signature(ctx, ctx.n)
    s, msg = _s_of(ctx, good), good["msg"]
    for name, comment, wrong_s, target in (
        ("0", "S is 0.", 0, None),
        ("1", "S is 1.", 1, None),
        ("n-1", "S is n - 1.", ctx.n - 1, None),
        ("negated", "S is the negative of the true one, modulo n.", ctx.n - s, None),
        ("bit-0", "S is wrong in bit 0 only.", s ^ 1, nearly),
    ):
        yield Probe(f"s-{name}", comment, inputs=_with_s(ctx, good, wrong_s), target=target)
    for name, comment, wrong_msg, target in (
        ("bit", "The message differs in one bit from the signed one.", _flipped(msg, 0), nearly),
        ("longer", "A zero byte is added to the signed message.", msg + b"\0", None),
        ("empty", "The message is empty, and the signed one was not.", b"", None),
    ):
        yield Probe(f"message-{name}", comment, inputs={**good, "msg": wrong_msg}, target=target)
    yield Probe("zeros", "The signature is all zeros.", inputs={**good, "sig": bytes(2 * size)})


@family(Kind.EDDSA_SIGNATURE)
def signature_length(ctx: SearchContext) -> Iterator[Probe]:
    """S ends with a zero byte, so that dropping it loses nothing."""
    size, used_bytes = key_size(ctx.curve), ctx.curve.scalar_size - 1
    good = _true_signature(ctx, 256**used_bytes)
    r, s = good["sig"][:size], good["sig"][size:]
    spellings = {
        "empty": ("The signature has no bytes.", b""),
        "only-r": ("The signature is R alone.", r),
        "last-zero-dropped": ("The last byte of S, which is zero, is dropped.", r + s[:-1]),
        "zeros-dropped": ("The zero bytes at the end of S are dropped.", r + s[:used_bytes]),
        "trailing-zero": ("A zero byte follows a true signature.", r + s + b"\0"),
        "trailing-zeros": ("Two zero bytes follow a true signature.", r + s + bytes(2)),
        "trailing-message": ("The message follows a true signature.", r + s + good["msg"]),
        "trailing-key": ("The public key follows a true signature.", r + s + good["public"]),
        "leading-zero": ("A zero byte precedes a true signature.", b"\0" + r + s),
        "both-padded": ("A zero byte follows each of R and S.", r + b"\0" + s + b"\0"),
    }
    for name, (comment, sig) in spellings.items():
        yield Probe(name, comment, inputs={**good, "sig": sig})
    # A verifier that joins the signature to the message cannot tell where one ends.
    moved = {**good, "sig": r + s + good["msg"][:1], "msg": good["msg"][1:]}
    yield Probe("boundary", "The message's first byte has moved into the signature.", inputs=moved)
