"""EdDSA's contexts and prehashes: their edges, and signatures that belong to another scheme."""

from collections.abc import Iterator
from functools import partial
from hashlib import sha256, shake_256

from curveproof.vectors.families import family
from curveproof.vectors.families.eddsa_verifying import known_point, small_spellings
from curveproof.vectors.families.wording import counted
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations import eddsa
from curveproof.vectors.operations.eddsa_variants import (
    CONTEXT_SIZE,
    LABELS,
    MAX_CONTEXT_SIZE,
    PREHASHES,
    dom,
    domain_of,
    message_inputs,
    signed_bytes,
)
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

# Around a signed byte's range, a byte's, and the ends of SHA-512's and SHAKE256's first blocks.
CONTEXT_LENGTHS = (0, 1, 2, 29, 30, 31, 62, 69, 93, 94, 95, 126, 127, 128, 254, 255, 256, 257, 512)
# Around the ends of the prehashes' blocks. One of 64 bytes could pass for a prehash.
MESSAGE_LENGTHS = (0, 1, 32, 63, 64, 65, 111, 112, 127, 128, 135, 136, 137, 1023)


@family(Kind.EDDSA_CONTEXT, target=Target.DOMAIN)
def context(ctx: SearchContext) -> Iterator[Probe]:
    for size in CONTEXT_LENGTHS:
        comment = f"The context has {counted(size, 'byte')}."
        yield Probe(f"length-{size}", comment, inputs={"context": ctx.rng.take(size)})
    for name, what, data in (
        ("zero-byte", "is one zero byte", b"\0"),
        ("inner-zero", "has a zero byte between others", b"one\0two"),
        ("trailing-zero", "ends with a zero byte", b"one\0"),
        ("not-text", "is not UTF-8", b"\xff\xfe\x80"),
    ):
        yield Probe(name, f"The context {what}.", inputs={"context": data})


@family(Kind.EDDSA_CONTEXT, "message", target=Target.MESSAGE)
def message_in_context(ctx: SearchContext) -> Iterator[Probe]:
    for size in MESSAGE_LENGTHS:
        comment = f"The message has {counted(size, 'byte')}."
        yield Probe(f"length-{size}", comment, inputs={"msg": ctx.rng.take(size)})
    comment = "The context is empty, and so is the message."
    yield Probe("all-empty", comment, inputs={"msg": b"", "context": b""})


def _other_schemes(ctx: SearchContext, prehashed: bool) -> Iterator[Probe]:
    """Each signature is true, but of other bytes or under another prefix than the case states."""
    curve = ctx.curve
    key, r = known_point(ctx), known_point(ctx)
    msg, usual = ctx.rng.take(eddsa.MESSAGE_SIZE), ctx.rng.take(CONTEXT_SIZE)
    long = ctx.rng.take(MAX_CONTEXT_SIZE + 1 + CONTEXT_SIZE)
    prehash = PREHASHES[curve.name].derive
    right, other = (prehash(msg), msg) if prehashed else (msg, prehash(msg))
    own_dom = partial(dom, curve, prehashed)
    label = LABELS[curve.name] + bytes([prehashed])
    plain_dom = eddsa.plain_domain(curve)

    # By name: how the signature was made, the case's context, the prefix, and the signed bytes.
    mistakes = {
        "context-bit": ("with the context's last bit flipped", usual + b"\0", usual + b"\1"),
        "context-shorter": ("without the context's last byte, a zero", usual + b"\0", usual),
        "context-longer": ("with a zero byte added to the context", usual, usual + b"\0"),
        "context-ignored": ("with an empty context, and this one is not", usual, b""),
        "context-unwanted": ("with a context, and this one is empty", b"", usual),
        "context-cut": ("with the context's first 255 bytes", long, long[:MAX_CONTEXT_SIZE]),
        "context-wrapped": ("with the context's length modulo 256", long, long[:CONTEXT_SIZE]),
    }
    signings = {
        name: (how, stated, own_dom(signed), right)
        for name, (how, stated, signed) in mistakes.items()
    }
    signings["no-length"] = "without the context's length", usual, label + usual, right
    for suffix, stated in (("", usual), ("-no-context", b"")):
        flipped_dom = dom(curve, not prehashed, stated)
        signings |= {
            f"plain{suffix}": ("by the plain scheme", stated, plain_dom, msg),
            f"plain-prehash{suffix}": (
                "by the plain scheme, of the prehash",
                stated,
                plain_dom,
                prehash(msg),
            ),
            f"flag{suffix}": (
                "with the other value of the prehash flag",
                stated,
                flipped_dom,
                right,
            ),
            f"scheme{suffix}": (
                "with the other choice of whether to prehash",
                stated,
                flipped_dom,
                other,
            ),
        }
    if prehashed:
        for name, what, data in (
            ("unhashed", "the message itself", msg),
            ("hashed-twice", "the prehash of the prehash", prehash(right)),
            ("sha-256", "the message's SHA-256", sha256(msg).digest()),
            ("shake-114", "114 bytes of the message's SHAKE256", shake_256(msg).digest(114)),
        ):
            signings[name] = f"of {what}", b"", own_dom(b""), data

    for name, (how, stated, domain, data) in signings.items():
        sig = eddsa.respond(ctx, key.data, key.log, r.data, r.log, data, domain)["sig"]
        message = message_inputs(ctx, prehashed, {"msg": msg, "context": stated})
        inputs = {"public": key.data, **message, "sig": sig}
        yield Probe(name, f"The signature is made {how}.", inputs=inputs, target=Target.DOMAIN)


def _shared_checks(ctx: SearchContext, prehashed: bool) -> Iterator[Probe]:
    """A few cases for each check of the plain scheme, which a variant's own code may lack."""
    size = eddsa.key_size(ctx.curve)

    def signed(public: bytes, secret: int, commitment: bytes, nonce: int) -> Inputs:
        message = message_inputs(ctx, prehashed)
        data, domain = signed_bytes(message), domain_of(ctx.curve, message)
        sig = eddsa.respond(ctx, public, secret, commitment, nonce, data, domain)["sig"]
        return {"public": public, **message, "sig": sig}

    key, r = known_point(ctx), known_point(ctx)
    for name, what, small in small_spellings(ctx):
        inputs = signed(small.data, 0, r.data, r.log)
        yield Probe(f"key-{name}", f"The key is {what}.", inputs=inputs)
        yield Probe(f"r-{name}", f"R is {what}.", inputs=signed(key.data, key.log, small.data, 0))

    for bit in (0, 4 * size, 8 * size - 1):
        wrong_r = (int.from_bytes(r.data, "little") ^ 1 << bit).to_bytes(size, "little")
        inputs = signed(key.data, key.log, wrong_r, r.log)
        comment = f"R is wrong in bit {bit} only."
        yield Probe(f"r-bit-{bit}", comment, inputs=inputs, target=Target.NEARLY_TRUE_SIGNATURE)

    good = signed(key.data, key.log, r.data, r.log)
    sig, s = good["sig"], int.from_bytes(good["sig"][size:], "little")
    for name, text, addend in (
        ("1", "1", 1),
        ("n", "n", ctx.n),
        ("2n", "2n", 2 * ctx.n),
        ("top-bit", f"2^{8 * size - 1}", 2 ** (8 * size - 1)),
    ):
        inputs = {**good, "sig": sig[:size] + (s + addend).to_bytes(size, "little")}
        comment = f"{text} is added to the S of a true signature."
        yield Probe(f"s-plus-{name}", comment, inputs=inputs)
    for name, comment, data in (
        ("empty", "The signature has no bytes.", b""),
        ("truncated", "The signature's last byte is missing.", sig[:-1]),
        ("trailing-zero", "A zero byte follows a true signature.", sig + b"\0"),
    ):
        yield Probe(name, comment, inputs={**good, "sig": data})


@family(Kind.EDDSA_CTX_SIGNATURE, "other-scheme")
def other_scheme_ctx(ctx: SearchContext) -> Iterator[Probe]:
    return _other_schemes(ctx, prehashed=False)


@family(Kind.EDDSA_PH_SIGNATURE, "other-scheme")
def other_scheme_ph(ctx: SearchContext) -> Iterator[Probe]:
    return _other_schemes(ctx, prehashed=True)


@family(Kind.EDDSA_CTX_SIGNATURE, "shared-check")
def shared_check_ctx(ctx: SearchContext) -> Iterator[Probe]:
    return _shared_checks(ctx, prehashed=False)


@family(Kind.EDDSA_PH_SIGNATURE, "shared-check")
def shared_check_ph(ctx: SearchContext) -> Iterator[Probe]:
    return _shared_checks(ctx, prehashed=True)
