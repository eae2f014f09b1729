"""BIP-340's unusual inputs, and its signatures that are exceptional or nearly true.

The challenge e is a hash of r and the key, so s cannot be chosen. The key and R can, if their
logarithms are known, and a few bits of s and e can by trying messages.
"""

from collections.abc import Callable, Iterator
from itertools import product

from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.families.double_multiplication import relation_target, small_relations
from curveproof.vectors.families.wording import counted
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.operations.schnorr import (
    SIZE,
    challenge,
    has_even_y,
    judge_sign,
    respond,
    with_even_y,
)
from curveproof.vectors.search.context import SearchContext, first_where
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

# Around the ends of SHA-256's blocks. Both hashes put whole blocks before the message.
LENGTHS = (0, 1, 17, 31, 33, 55, 56, 63, 64, 65, 119, 120, 256, 1023)
SIGNATURES_SEARCHED = 64  # at a time


@family(Kind.SCHNORR_SIGNING, target=Target.MESSAGE)
def schnorr_message(ctx: SearchContext) -> Iterator[Probe]:
    for size in LENGTHS:
        comment = f"The message has {counted(size, 'byte')}."
        yield Probe(f"length-{size}", comment, inputs={"msg": ctx.rng.take(size)})
    for name, what, number in (
        ("zeros", "all zeros", 0),
        ("ones", "all ones", ones(8 * SIZE)),
        ("n", "n, written big-endian", ctx.n),
        ("p", "p, written big-endian", ctx.field.p),
        ("leading-zeros", "below 2^128, written big-endian", ctx.rng.bits(128)),
    ):
        data = number.to_bytes(SIZE)
        yield Probe(name, f"The message is {what}.", inputs={"msg": data})
        yield Probe(f"aux-{name}", f"The auxiliary data is {what}.", inputs={"aux": data})


def _signings(ctx: SearchContext, private: int) -> Iterator[tuple[Inputs, dict[str, bytes]]]:
    """Random inputs without end, each with the bytes of the values that signing computes."""
    while True:
        batch = [
            {"private": private.to_bytes(SIZE), "msg": ctx.rng.take(SIZE), "aux": bytes(SIZE)}
            for _ in range(SIGNATURES_SEARCHED)
        ]
        for inputs, signed in zip(batch, judge_all(ctx.curve, judge_sign, batch), strict=True):
            assert signed.intermediates and isinstance(signed.out, bytes)
            values = {name: int(signed.intermediates[name]).to_bytes(SIZE) for name in "ke"}
            yield inputs, values | {"r": signed.out[:SIZE], "s": signed.out[SIZE:]}


@family(Kind.SCHNORR_SIGNING)
def schnorr_short_value(ctx: SearchContext) -> Iterator[Probe]:
    """Values that lose a byte in code that writes numbers with no padding."""
    subjects = {"k": "The nonce", "e": "The challenge", "r": "r", "s": "s"}
    found: dict[str, Inputs] = {}
    for inputs, values in _signings(ctx, ctx.scalar()):
        found |= {name: inputs for name in subjects if values[name][0] == 0}
        if len(found) == len(subjects):
            break
    for name, subject in subjects.items():
        yield Probe(name, f"{subject} starts with a zero byte.", inputs=found[name])


@family(Kind.SCHNORR_SIGNING)
def schnorr_key(ctx: SearchContext) -> Iterator[Probe]:
    """A key whose point has an odd y is negated."""
    for name, what, log in (
        ("random", "is random", ctx.scalar()),
        ("short", "starts with eleven zero bytes", ctx.ratio(1, 2)),
    ):
        _, even = with_even_y(ctx, log)
        for parity, d in (("even", even), ("odd", ctx.n - even)):
            comment = f"The x of the private key's point {what}, and its y is {parity}."
            yield Probe(f"{name}/{parity}", comment, k=d)


def _signatures(ctx: SearchContext, key_log: int, nonce: int) -> Iterator[Inputs]:
    """True signatures of random messages, with this key and R or their negatives."""
    (public, d), (r, k) = with_even_y(ctx, key_log), with_even_y(ctx, nonce)
    return (respond(ctx, public, d, r, k, msg) for msg in ctx.rng.strings(SIZE))


def _s_of(signed: Inputs) -> int:
    return int.from_bytes(signed["sig"][SIZE:])


def _e_of(ctx: SearchContext, signed: Inputs) -> int:
    return challenge(ctx.curve, signed["sig"][:SIZE], signed["public"], signed["msg"])


def _with_s(signed: Inputs, s: int) -> Inputs:
    return {**signed, "sig": signed["sig"][:SIZE] + s.to_bytes(SIZE)}


@family(Kind.SCHNORR_SIGNATURE)
def schnorr_related_key(ctx: SearchContext) -> Iterator[Probe]:
    """The multiples of G and of the key share entries, and a small R makes s and e related too."""
    positive = [relation for relation in small_relations(ctx) if relation.log > 0]
    for relation in positive:
        nonces = {
            "random": ("is random", ctx.scalar()),
            "generator": ("is G", 1),
            "key": ("is the key", relation.log),
            "twice-key": ("has the x of twice the key", 2 * relation.log),
            "short": ("is a multiple of G by less than 2^128", 1 + ctx.rng.bits(127)),
        }
        for name, (what, nonce) in nonces.items():
            signed = next(_signatures(ctx, relation.log, nonce))
            comment = f"The key has the x of {relation.times('G')}. Up to its sign, R {what}."
            target = relation_target(ctx, relation.log, cancels=name != "random")
            yield Probe(f"{relation.name}/{name}", comment, inputs=signed, target=target)


def _has_last_digit(ctx: SearchContext, term: str, digit: int) -> Callable[[Inputs], bool]:
    """Whether this term's scalar ends in the digit, and the other's has no last digit in a NAF."""

    def test(signed: Inputs) -> bool:
        scalars = {"generator": _s_of(signed), "key": ctx.n - _e_of(ctx, signed)}
        own = scalars.pop(term)
        [other] = scalars.values()
        return (own - digit) % 2**9 == 0 and other % 2 == 0

    return test


@family(Kind.SCHNORR_SIGNATURE)
def schnorr_last_digit(ctx: SearchContext) -> Iterator[Probe]:
    """R is once or twice the last term of [s]G + [n - e]P, which fixes the sum before it."""
    _, d = with_even_y(ctx, ctx.scalar())
    terms = {"generator": ("s", 1), "key": ("n - e", d)}
    outcomes = {
        "doubling": (2, "is a doubling", Target.DOUBLING_PARTWAY),
        "infinity": (1, "starts from infinity", Target.INFINITY_PARTWAY),
    }
    for term, size, outcome in product(terms, (1, 3), outcomes):
        (scalar, log), (factor, happens, target) = terms[term], outcomes[outcome]
        nonce = factor * size * log
        digit = size if has_even_y(ctx.curve, ctx.mul_base(nonce)) else -size
        wanted = _has_last_digit(ctx, term, digit)
        if signed := first_where(_signatures(ctx, d, nonce), wanted, 10):
            comment = f"At bit 0, {scalar} has the digit {digit}. Adding its term {happens}."
            yield Probe(f"{term}/{size}/{outcome}", comment, inputs=signed, target=target)


@family(Kind.SCHNORR_SIGNATURE)
def schnorr_wrong_r(ctx: SearchContext) -> Iterator[Probe]:
    """s is made for the r that is given, so only the last tests of verification fail."""
    public, d = with_even_y(ctx, ctx.scalar())
    r, k = with_even_y(ctx, ctx.scalar())

    def signed(r_number: int, nonce: int) -> Inputs:
        return respond(ctx, public, d, r_number.to_bytes(SIZE), nonce, ctx.rng.take(SIZE))

    x = int.from_bytes(r)
    for draw in range(4):
        other_r, other_k = with_even_y(ctx, ctx.scalar())
        inputs = signed(int.from_bytes(other_r), -other_k)
        yield Probe(f"odd-y-{draw}", "R has the x that r states, but an odd y.", inputs=inputs)
    for bit in (*range(0, 8 * SIZE, 32), 8 * SIZE - 1):
        comment = f"r is R's x with bit {bit} flipped."
        inputs = signed(x ^ 1 << bit, k)
        yield Probe(f"bit-{bit}", comment, inputs=inputs, target=Target.NEARLY_TRUE_SIGNATURE)
    for name, what, r_number in (
        ("0", "0", 0),
        ("1", "1", 1),
        ("p", "p", ctx.field.p),
        ("p-plus-1", "p + 1", ctx.field.p + 1),
        ("generator", "G's x", ctx.x(ctx.curve.generator)),
        ("random", "a random point's x", x),
    ):
        comment = f"R is infinity, and r is {what}."
        at_infinity = signed(r_number, 0)
        yield Probe(f"infinity/{name}", comment, inputs=at_infinity, target=Target.R_AT_INFINITY)
        # Formulas that do not handle a doubling give infinity for it.
        doubling = _with_s(at_infinity, ctx.n - _s_of(at_infinity))
        comment = f"The two terms of R are equal, and r is {what}."
        yield Probe(f"doubling/{name}", comment, inputs=doubling, target=Target.DOUBLING_PARTWAY)
    for name, what, r_number in (
        ("no-x", "no point's x", parts(ctx.rootless() or 0)[0]),
        ("ones", "all ones", ones(8 * SIZE)),
    ):
        yield Probe(name, f"r is {what}.", inputs=signed(r_number, k))


@family(Kind.SCHNORR_SIGNATURE)
def schnorr_wrong_key(ctx: SearchContext) -> Iterator[Probe]:
    """A key that is no point gets the signature that holds if its term comes to nothing."""
    r, k = with_even_y(ctx, ctx.scalar())
    public, d = with_even_y(ctx, ctx.scalar())
    p = ctx.field.p
    no_points = {
        "0": ("is 0", bytes(SIZE)),
        "p": ("is p", p.to_bytes(SIZE)),
        "p-plus-1": ("is p + 1", (p + 1).to_bytes(SIZE)),
        "ones": ("is all ones", b"\xff" * SIZE),
        "no-x": ("is no point's x", ctx.field.to_bytes(ctx.rootless() or 0)),
    }
    for name, (what, data) in no_points.items():
        # An unchecked root makes x = 0 a point of order 3, whose term vanishes for one residue.
        for residue in range(3):
            drawn = (respond(ctx, data, 0, r, k, msg) for msg in ctx.rng.strings(SIZE))
            signed = next(signed for signed in drawn if _e_of(ctx, signed) % 3 == residue)
            comment = f"The key {what}. R is [s]G, and e is {residue} modulo 3."
            yield Probe(f"{name}/{residue}", comment, inputs=signed)

    short_public, short_d = with_even_y(ctx, ctx.ratio(1, 2))
    for name, comment, data, log in (
        ("odd-y", "The signature is for the point with the key's x and an odd y.", public, -d),
        ("empty", "The key has no bytes.", b"", 0),
        ("compressed", "The key has the prefix 02.", b"\2" + public, d),
        ("stripped", "The key's first byte, a zero, is dropped.", short_public[1:], short_d),
        ("trailing-zero", "A zero byte follows the key.", public + b"\0", d),
    ):
        yield Probe(name, comment, inputs=respond(ctx, data, log, r, k, ctx.rng.take(SIZE)))


@family(Kind.SCHNORR_SIGNATURE)
def schnorr_changed(ctx: SearchContext) -> Iterator[Probe]:
    """A true signature with one change. Its R is ±[1/2]G, whose x starts with zero bytes."""
    n, nearly = ctx.n, Target.NEARLY_TRUE_SIGNATURE
    good = next(_signatures(ctx, ctx.scalar(), ctx.ratio(1, 2)))
    s, sig, msg = _s_of(good), good["sig"], good["msg"]
    yield Probe("none", "r starts with eleven zero bytes.", inputs=good)
    for name, text, wrong_s, target in (
        ("0", "0", 0, None),
        ("n-1", "n - 1", n - 1, None),
        ("n", "n", n, None),
        ("n-plus-1", "n + 1", n + 1, None),
        ("ones", "all ones", ones(8 * SIZE), None),
        ("negated", "the negative of the true one, modulo n", n - s, None),
        ("bit-0", "wrong in bit 0 only", s ^ 1, nearly),
    ):
        yield Probe(f"s-{name}", f"s is {text}.", inputs=_with_s(good, wrong_s), target=target)
    changes = {
        "message-bit": ("The message's last bit is wrong.", "msg", msg[:-1] + bytes([msg[-1] ^ 1])),
        "message-longer": ("A zero byte is added to the signed message.", "msg", msg + b"\0"),
        "message-empty": ("The message is empty, and the signed one was not.", "msg", b""),
        "zeros": ("The signature is all zeros.", "sig", bytes(2 * SIZE)),
        "empty": ("The signature has no bytes.", "sig", b""),
        "r-stripped": ("The first byte of r, a zero, is dropped.", "sig", sig[1:]),
        "truncated": ("The signature's last byte is missing.", "sig", sig[:-1]),
        "leading-zero": ("A zero byte precedes a true signature.", "sig", b"\0" + sig),
        "trailing-zero": ("A zero byte follows a true signature.", "sig", sig + b"\0"),
    }
    for name, (comment, changed, data) in changes.items():
        yield Probe(name, comment, inputs={**good, changed: data})
