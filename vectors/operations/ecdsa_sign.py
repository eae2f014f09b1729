"""ECDSA signing: by RFC 6979, or with any nonce."""

from collections.abc import Sequence
from itertools import islice

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import nonce_candidates
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps, judge_all
from curveproof.vectors.judging.operands import read_private_key, top_bit_masked
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.operations import (
    WRONG_OUTPUT,
    Answer,
    InputBuilder,
    Operation,
    is_prime_weierstrass,
)
from curveproof.vectors.operations.ecdsa_verify import judge_digest as verify
from curveproof.vectors.operations.ecdsa_verify import read_digest
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

# Only in a group of a few elements can every nonce fail.
MAX_NONCES = 1000


def judge_digest(judgement: Judgement, private: bytes, digest: bytes, hash: bytes) -> Steps[bytes]:
    curve, n = judgement.curve, judgement.curve.order
    d, e = read_private_key(judgement, private) % n, read_digest(judgement, digest)
    for k in islice(nonce_candidates(curve, d, digest, hash.decode()), MAX_NONCES):
        if 0 < k < n:
            r = int.from_bytes(curve.x_bytes((yield mul_base(k)))) % n
            if r and (s := inverse(k, n) * (e + r * d) % n):
                halves = r.to_bytes(curve.scalar_size), s.to_bytes(curve.scalar_size)
                judgement.note("leading-zero", not all(half[0] for half in halves))
                return b"".join(halves)
        judgement.note("nonce-retry")
    raise RejectedError("no-encoding")


def judge(
    judgement: Judgement, private: bytes, msg: bytes, hash: bytes, digest: bytes
) -> Steps[bytes]:
    return judge_digest(judgement, private, digest, hash)


def judge_random(
    judgement: Judgement, private: bytes, msg: bytes, hash: bytes, digest: bytes
) -> Steps[None]:
    read_private_key(judgement, private)
    read_digest(judgement, digest)
    yield from ()


def _low_s(curve: Curve, signature: str) -> str:
    digits = 2 * curve.scalar_size
    s = int(signature[digits:], 16)
    return f"{signature[:digits]}{min(s, curve.order - s):0{digits}x}"


def review_deterministic(curve: Curve, answers: Sequence[Answer]) -> list[str | None]:
    return [
        None if got in (case.out, _low_s(curve, str(case.out))) else WRONG_OUTPUT
        for case, got in answers
    ]


def _verifies(judgement: Judgement, private: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    d = int.from_bytes(private)
    if masked := top_bit_masked(judgement.curve, d):
        try:
            return (yield from verify(judgement, (yield mul_base(masked)), digest, sig))
        except RejectedError:
            pass
    return (yield from verify(judgement, (yield mul_base(d)), digest, sig))


def review_random(curve: Curve, answers: Sequence[Answer]) -> list[str | None]:
    claims = [
        {
            **{name: bytes.fromhex(case.inputs[name]) for name in ("private", "digest")},
            "sig": bytes.fromhex(got) if isinstance(got, str) else b"",
        }
        for case, got in answers
    ]
    faults: list[str | None] = []
    first_with_r: dict[bytes, str] = {}
    for (case, _), claim, judgement in zip(
        answers, claims, judge_all(curve, _verifies, claims), strict=True
    ):
        if not judgement.out:
            faults.append("The signature does not verify.")
            continue
        earlier = first_with_r.setdefault(claim["sig"][: curve.scalar_size], case.id)
        # In a toy group, honest nonces do repeat.
        repeated = earlier != case.id and curve.order.bit_length() >= 64
        faults.append(f"r repeats that of {earlier}: a nonce was reused." if repeated else None)
    return faults


def builders(needs_message: bool, any_nonce: bool = False) -> list[InputBuilder]:
    def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
        private, (hash_name, digest, msg) = ctx.k(probe), probe.message or ctx.message()
        # RFC 6979 does not say what to hash for a key above n, and libraries differ.
        unsettled = private > ctx.n and private % ctx.n and not any_nonce
        if unsettled or (needs_message and msg is None):
            return None
        inputs = {"private": ctx.scalar_bytes(private), "msg": msg or b""}
        inputs |= {"hash": hash_name.encode(), "digest": digest}
        return {name: value for name, value in inputs.items() if needs_message or name != "msg"}

    return [
        InputBuilder({Kind.RANDOM, Kind.SIGNING}, build),
        InputBuilder({Kind.SCALAR}, build, remark="It is the private key."),
    ]


OPERATIONS = [
    Operation("ecdsa_sign", is_prime_weierstrass, judge, builders(True), review_deterministic),
    Operation(
        "ecdsa_sign_digest",
        is_prime_weierstrass,
        judge_digest,
        builders(False),
        review_deterministic,
    ),
    Operation(
        "ecdsa_sign_random",
        is_prime_weierstrass,
        judge_random,
        builders(True, True),
        review_random,
        compares_cases=True,
    ),
]
