"""ECDSA signing: by RFC 6979, or with any nonce."""

from collections.abc import Sequence
from itertools import islice

from curveproof.engine.curves import Curve
from curveproof.vectors.algebra import inverse
from curveproof.vectors.digests import nonce_candidates
from curveproof.vectors.kit import Kit
from curveproof.vectors.operands import read_private_key, top_bit_masked
from curveproof.vectors.operations import (
    WRONG_OUTPUT,
    Answer,
    Operation,
    Way,
    is_prime_weierstrass,
)
from curveproof.vectors.operations.ecdsa_verify import judge_digest as verify
from curveproof.vectors.operations.ecdsa_verify import read_digest
from curveproof.vectors.probes import Kind, Probe
from curveproof.vectors.trial import Inputs, RejectedError, Steps, Trial, judge_all, mul_base

# Only in a group of a few elements can every nonce fail.
MAX_NONCES = 1000


def judge_digest(trial: Trial, private: bytes, digest: bytes, hash: bytes) -> Steps[bytes]:
    curve, n = trial.curve, trial.curve.order
    d, e = read_private_key(trial, private) % n, read_digest(trial, digest)
    for k in islice(nonce_candidates(curve, d, digest, hash.decode()), MAX_NONCES):
        if 0 < k < n:
            r = int.from_bytes(curve.x_bytes((yield mul_base(k)))) % n
            if r and (s := inverse(k, n) * (e + r * d) % n):
                halves = r.to_bytes(curve.scalar_size), s.to_bytes(curve.scalar_size)
                trial.note("leading-zero", not all(half[0] for half in halves))
                return b"".join(halves)
        trial.note("nonce-retry")
    raise RejectedError("no-encoding")


def judge(trial: Trial, private: bytes, msg: bytes, hash: bytes, digest: bytes) -> Steps[bytes]:
    return judge_digest(trial, private, digest, hash)


def judge_random(
    trial: Trial, private: bytes, msg: bytes, hash: bytes, digest: bytes
) -> Steps[None]:
    read_private_key(trial, private)
    read_digest(trial, digest)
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


def _verifies(trial: Trial, private: bytes, digest: bytes, sig: bytes) -> Steps[bool]:
    d = int.from_bytes(private)
    if masked := top_bit_masked(trial.curve, d):
        try:
            return (yield from verify(trial, (yield mul_base(masked)), digest, sig))
        except RejectedError:
            pass
    return (yield from verify(trial, (yield mul_base(d)), digest, sig))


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
    for (case, _), claim, trial in zip(
        answers, claims, judge_all(curve, _verifies, claims), strict=True
    ):
        if not trial.out:
            faults.append("The signature does not verify.")
            continue
        earlier = first_with_r.setdefault(claim["sig"][: curve.scalar_size], case.id)
        # In a toy group, honest nonces do repeat.
        repeated = earlier != case.id and curve.order.bit_length() >= 64
        faults.append(f"r repeats that of {earlier}: a nonce was reused." if repeated else None)
    return faults


def ways(needs_message: bool, any_nonce: bool = False) -> list[Way]:
    def pose(kit: Kit, probe: Probe) -> Inputs | None:
        private, (hash_name, digest, msg) = kit.k(probe), probe.message or kit.message()
        # RFC 6979 does not say what to hash for a key above n, and libraries differ.
        unsettled = private > kit.n and private % kit.n and not any_nonce
        if unsettled or (needs_message and msg is None):
            return None
        inputs = {"private": kit.scalar_bytes(private), "msg": msg or b""}
        inputs |= {"hash": hash_name.encode(), "digest": digest}
        return {name: value for name, value in inputs.items() if needs_message or name != "msg"}

    return [
        Way({Kind.RANDOM, Kind.SIGNING}, pose),
        Way({Kind.SCALAR}, pose, remark="It is the private key."),
    ]


OPERATIONS = [
    Operation("ecdsa_sign", is_prime_weierstrass, judge, ways(True), review_deterministic),
    Operation(
        "ecdsa_sign_digest", is_prime_weierstrass, judge_digest, ways(False), review_deterministic
    ),
    Operation(
        "ecdsa_sign_random",
        is_prime_weierstrass,
        judge_random,
        ways(True, True),
        review_random,
        compares_cases=True,
    ),
]
