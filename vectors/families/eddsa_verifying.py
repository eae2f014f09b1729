"""EdDSA signatures that are malleated, of unusual order, or false by one bit."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from curveproof.engine.curves import Point
from curveproof.vectors.families import family
from curveproof.vectors.families.encodings import non_canonical
from curveproof.vectors.families.subgroups import small_points
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations.eddsa import key_size, respond, wide_scalar
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


class Known(NamedTuple):
    """The bytes of [log]B + small."""

    data: bytes
    log: int
    small: Point


def _known(ctx: SearchContext, log: int | None = None, small: Point | None = None) -> Known:
    log, small = ctx.scalar() if log is None else log, small or ctx.curve.neutral
    return Known(ctx.encode(ctx.add(ctx.mul_base(log), small)), log, small)


def _exactness(ctx: SearchContext, key: Known, r: Known) -> Iterator[tuple[str, str, Inputs]]:
    """Signatures for which the small parts cancel, and for which they do not, if there are any."""
    h = ctx.curve.cofactor
    cancels = [ctx.add(ctx.mul(k, key.small), r.small) == ctx.curve.neutral for k in range(h)]
    kinds = {"exact": (True, "either equation"), "cofactored": (False, "the cofactored equation")}
    for name, (exact, comment) in kinds.items():
        drawn = (m.msg or b"" for m in ctx.messages())
        fits = (
            m
            for m in drawn
            if cancels[wide_scalar(ctx.curve, r.data, key.data, m) % ctx.n % h] == exact
        )
        if exact in cancels:
            signed = respond(ctx, key.data, key.log, r.data, r.log, next(fits))
            yield name, f"It satisfies {comment}.", signed


def _s_of(ctx: SearchContext, signed: Inputs) -> int:
    return int.from_bytes(signed["sig"][key_size(ctx.curve) :], "little")


def _with_s(ctx: SearchContext, signed: Inputs, s: int) -> Inputs:
    size = key_size(ctx.curve)
    return {**signed, "sig": signed["sig"][:size] + s.to_bytes(size, "little")}


def _honest(ctx: SearchContext, below: int = 0) -> Inputs:
    """With S under `below`, if that is given."""
    key, r = _known(ctx), _known(ctx)
    drawn = (respond(ctx, key.data, key.log, r.data, r.log, m.msg or b"") for m in ctx.messages())
    return next(signed for signed in drawn if _s_of(ctx, signed) < (below or ctx.n))


@family(Kind.EDDSA_SIGNATURE)
def high_s(ctx: SearchContext) -> Iterator[Probe]:
    n, width = ctx.n, 8 * key_size(ctx.curve)
    for size, signed in (("usual", _honest(ctx)), ("short", _honest(ctx, n >> 13))):
        s = _s_of(ctx, signed)
        yield Probe(f"{size}/unchanged", f"A good signature with a {size} S.", inputs=signed)
        shifts = {f"plus-{times}n": times * n for times in (1, 2, 3, 4, 7, 8, 14, 1023)}
        shifts |= {f"bit-{bit}": 1 << bit for bit in range(n.bit_length() - 1, width)}
        for name, shift in {**shifts, "plus-p": ctx.field.p}.items():
            if not n + shift >> width:
                comment = f"A good signature with its {size} S changed: {name}."
                yield Probe(f"{size}/{name}", comment, inputs=_with_s(ctx, signed, s + shift))
    neutral = ctx.encode(ctx.curve.neutral)
    for name, excess in {
        "n": 0,
        **{f"n-plus-2e{b}": 1 << b for b in range(0, n.bit_length() - 1, 32)},
    }.items():
        signed = respond(ctx, neutral, 0, ctx.encode(ctx.mul_base(excess)), 0, b"")
        comment = f"S is {name}, and the equation holds for the neutral key."
        yield Probe(name, comment, inputs=_with_s(ctx, signed, n + excess))


def _small_spellings(ctx: SearchContext) -> dict[str, Known]:
    points = {"neutral": ctx.curve.neutral} | {t.name: point for t, point in small_points(ctx)}
    spellings = {name: Known(ctx.encode(point), 0, point) for name, point in points.items()}
    for probe in ctx.cache.once(non_canonical.label, non_canonical.probes):
        if probe.data and probe.p and probe.p in points.values():
            spellings[probe.name.replace("/", "-")] = Known(probe.data, 0, probe.p)
    return spellings


@family(Kind.EDDSA_SIGNATURE)
def small_order_signature(ctx: SearchContext) -> Iterator[Probe]:
    """Every spelling of every point of small order, as the key, as R, and as both."""
    spellings = _small_spellings(ctx)
    choices = {**spellings, "good": _known(ctx)}
    for (key_name, key), (r_name, r) in product(choices.items(), repeat=2):
        found = list(_exactness(ctx, key, r))
        for name, comment, signed in found[:1] if key.log == r.log else found:
            label = f"key-{key_name}/r-{r_name}/{name}"
            yield Probe(label, f"The key is {key_name}, and R {r_name}. {comment}", inputs=signed)


@family(Kind.EDDSA_SIGNATURE)
def mixed_order_signature(ctx: SearchContext) -> Iterator[Probe]:
    points = {"none": ctx.curve.neutral} | {t.name: point for t, point in small_points(ctx)}
    for (key_name, a), (r_name, b) in product(points.items(), repeat=2):
        for name, comment, signed in _exactness(ctx, _known(ctx, None, a), _known(ctx, None, b)):
            about = f"The key's part of small order is {key_name}, and R's {r_name}. {comment}"
            yield Probe(f"key-{key_name}/r-{r_name}/{name}", about, inputs=signed)
            if "none" in (key_name, r_name):
                wrong = _with_s(ctx, signed, (_s_of(ctx, signed) + 1) % ctx.n)
                comment = "A point has mixed order, and S is off by one."
                yield Probe(f"key-{key_name}/r-{r_name}/{name}-false", comment, inputs=wrong)


@family(Kind.EDDSA_SIGNATURE)
def related_r(ctx: SearchContext) -> Iterator[Probe]:
    key = _known(ctx)
    logs = {"base": 1, "minus-base": -1, "twice-base": 2, "key": key.log, "minus-key": -key.log}
    for name, log in {**logs, "twice-key": 2 * key.log}.items():
        signed = respond(ctx, key.data, key.log, _known(ctx, log).data, log, ctx.rng.take(12))
        yield Probe(name, f"R is {name}.", inputs=signed)


def _flipped(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


@family(Kind.EDDSA_SIGNATURE)
def nearly_true(ctx: SearchContext) -> Iterator[Probe]:
    """S is made for the changed bytes, so only the last comparison can fail."""
    key, r, size = _known(ctx), _known(ctx), key_size(ctx.curve)
    for bit in sorted({*range(0, 8 * size, 32), *range(8 * size - 8, 8 * size)}):
        signed = respond(ctx, key.data, key.log, _flipped(r.data, bit), r.log, ctx.rng.take(12))
        yield Probe(
            f"r-bit-{bit}",
            f"R is wrong in bit {bit} only.",
            inputs=signed,
            target=Target.NEARLY_TRUE_SIGNATURE,
        )
    signed = respond(ctx, _flipped(key.data, 8 * size - 1), key.log, r.data, r.log, b"")
    yield Probe("key-sign", "The key's sign bit is wrong.", inputs=signed)
    good = _honest(ctx)
    s = _s_of(ctx, good)
    for name, wrong in {
        "0": 0,
        "1": 1,
        "n-1": ctx.n - 1,
        "negated": ctx.n - s,
        "bit-0": s ^ 1,
    }.items():
        target = Target.NEARLY_TRUE_SIGNATURE if name == "bit-0" else None
        signed = _with_s(ctx, good, wrong)
        yield Probe(f"s-{name}", f"S is wrong: {name}.", inputs=signed, target=target)
    msg = good["msg"]
    for name, other in {"bit": _flipped(msg, 0), "longer": msg + b"\0", "empty": b""}.items():
        target = Target.NEARLY_TRUE_SIGNATURE if name == "bit" else None
        signed = {**good, "msg": other}
        yield Probe(f"message-{name}", "Another message was signed.", inputs=signed, target=target)
    yield Probe("zeros", "The signature is all zeros.", inputs={**good, "sig": bytes(2 * size)})


@family(Kind.EDDSA_SIGNATURE)
def signature_length(ctx: SearchContext) -> Iterator[Probe]:
    size = key_size(ctx.curve)
    good = _honest(ctx, 256 ** (ctx.curve.scalar_size - 1))
    r, s = good["sig"][:size], good["sig"][size:]
    spellings = {
        "empty": b"",
        "only-r": r,
        "last-zero-dropped": r + s[:-1],
        "zeros-dropped": r + s[: ctx.curve.scalar_size - 1].ljust(size - 2, b"\0"),
        "trailing-zero": r + s + b"\0",
        "trailing-zeros": r + s + bytes(2),
        "trailing-message": r + s + good["msg"],
        "trailing-key": r + s + good["public"],
        "leading-zero": b"\0" + r + s,
        "both-padded": r + b"\0" + s + b"\0",
    }
    for name, sig in spellings.items():
        comment = f"S ends with a zero byte, and the signature's length is wrong: {name}."
        yield Probe(name, comment, inputs={**good, "sig": sig})
    # A verifier that joins the signature to the message cannot tell where one ends.
    moved = {**good, "sig": r + s + good["msg"][:1], "msg": good["msg"][1:]}
    yield Probe("boundary", "The message's first byte has moved into the signature.", inputs=moved)
