"""ECDSA signing, as in SEC 1 §4.1.3: with the nonce of RFC 6979, or with any nonce."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import leftmost_bits, nonce_candidates
from curveproof.vectors.encodings.values import (
    DIGEST,
    HASH_NAME,
    PRIVATE_KEY,
    RAW_SIGNATURE,
    SCALAR,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps, judge_all
from curveproof.vectors.judging.operands import (
    read_digest,
    read_private_key,
    top_bit_masked,
)
from curveproof.vectors.judging.requests import (
    mul_base,
)
from curveproof.vectors.operations import curve_sets
from curveproof.vectors.operations.declaration import (
    MIN_BITS_FOR_UNIQUE_VALUES,
    WRONG_OUTPUT,
    Fault,
    GivenOutput,
    HiddenSecret,
    InputBuilder,
    Operation,
    RandomValue,
)
from curveproof.vectors.operations.ecdsa_verify import HASHED_MESSAGE
from curveproof.vectors.operations.ecdsa_verify import judge_digest as verify
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

# Only in a group of a few elements can every nonce fail.
MAX_NONCES = 1000


def judge_digest(judgement: Judgement, private: bytes, digest: bytes, hash: bytes) -> Steps[bytes]:
    """Signs with the first of RFC 6979's nonces that is in range and gives no zero r or s."""
    curve, n = judgement.curve, judgement.curve.order
    d = read_private_key(judgement, private) % n
    e = read_digest(judgement, digest)
    for k in islice(nonce_candidates(curve, d, digest, hash.decode()), MAX_NONCES):
        if 0 < k < n:
            point = yield judgement.as_main_step(mul_base(k))
            r = int.from_bytes(curve.x_bytes(point)) % n
            s = inverse(k, n) * (e + r * d) % n
            if r != 0 and s != 0:
                judgement.name(k=k, R=point)
                r_bytes, s_bytes = SCALAR.write(curve, r), SCALAR.write(curve, s)
                judgement.note("leading-zero", r_bytes[0] == 0 or s_bytes[0] == 0)
                return r_bytes + s_bytes
        judgement.note("nonce-retry")
    raise RejectedError("no-encoding")


def judge(
    judgement: Judgement, private: bytes, msg: bytes, hash: bytes, digest: bytes
) -> Steps[bytes]:
    return judge_digest(judgement, private, digest, hash)


def judge_random(
    judgement: Judgement, private: bytes, msg: bytes, hash: bytes, digest: bytes
) -> Steps[None]:
    """Only notes flags. There is no one right output, so `review_random` checks each."""
    read_private_key(judgement, private)
    read_digest(judgement, digest)
    yield from ()  # a judge is a generator, even one that needs no arithmetic


def _with_low_s(curve: Curve, signature: str) -> str:
    """The hex of r‖s, with n - s in place of s if that is less."""
    digits = 2 * curve.scalar_size
    r_hex, s = signature[:digits], int(signature[digits:], 16)
    return r_hex + SCALAR.write(curve, min(s, curve.order - s)).hex()


def review_deterministic(curve: Curve, outputs: Sequence[GivenOutput]) -> list[Fault | None]:
    """RFC 6979's signature is right, and so is the same with its s made low."""
    return [
        None if got in (case.out, _with_low_s(curve, str(case.out))) else WRONG_OUTPUT
        for case, got in outputs
    ]


def _judge_signed_by(
    judgement: Judgement, private: bytes, digest: bytes, sig: bytes
) -> Steps[bool]:
    """Verifies under the private key's public key, or that of the key with its top bit masked."""
    d = PRIVATE_KEY.read(private)
    if masked := top_bit_masked(judgement.curve, d):
        masked_key = yield mul_base(masked)
        with suppress(RejectedError):
            return (yield from verify(judgement, masked_key, digest, sig))
    key = yield mul_base(d)
    return (yield from verify(judgement, key, digest, sig))


def _is_same_signing(curve: Curve, first: Inputs, second: Inputs) -> bool:
    """Whether the keys are the same modulo n, and so are the digests' numbers."""

    def digest(signing: Inputs) -> int:
        return leftmost_bits(curve, signing["digest"]) % curve.order

    def keys(signing: Inputs) -> set[int]:
        d = PRIVATE_KEY.read(signing["private"])
        return {d % curve.order, (top_bit_masked(curve, d) or d) % curve.order}

    return digest(first) == digest(second) and not keys(first).isdisjoint(keys(second))


def review_random(
    curve: Curve, outputs: Sequence[GivenOutput], may_be_deterministic: bool = False
) -> list[Fault | None]:
    """Each signature must verify, and no two may have the same r."""
    signatures = [
        {
            "private": bytes.fromhex(case.inputs["private"]),
            "digest": bytes.fromhex(case.inputs["digest"]),
            "sig": bytes.fromhex(got) if isinstance(got, str) else b"",
        }
        for case, got in outputs
    ]
    verified = judge_all(curve, _judge_signed_by, signatures)
    nonces_must_differ = curve.order.bit_length() >= MIN_BITS_FOR_UNIQUE_VALUES

    faults: list[Fault | None] = []
    first_with_r: dict[bytes, tuple[str, Inputs]] = {}
    for (case, _), signature, judgement in zip(outputs, signatures, verified, strict=True):
        if not judgement.out:
            faults.append(Fault("The signature does not verify."))
            continue
        r = signature["sig"][: curve.scalar_size]
        earlier, earlier_signature = first_with_r.setdefault(r, (case.id, signature))
        if earlier == case.id or not nonces_must_differ:
            faults.append(None)
        elif not (may_be_deterministic and _is_same_signing(curve, signature, earlier_signature)):
            faults.append(Fault(f"r repeats that of {earlier}: a nonce was reused.", earlier))
        else:
            faults.append(None)
    return faults


def derive_nonces(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """RFC 6979's nonce for each call: the first candidate that is in range."""
    nonces = []
    for inputs, _ in calls:
        d = PRIVATE_KEY.read(inputs["private"])
        candidates = nonce_candidates(curve, d, inputs["digest"], inputs["hash"].decode())
        nonces.append(next(k for k in candidates if 0 < k < curve.order))
    return nonces


def recover_nonce(curve: Curve, inputs: Inputs, signature: bytes) -> int:
    """Solves s = (e + r·d) / k for k. If the signer made s low, this may be n - k."""
    n, size = curve.order, curve.scalar_size
    d = PRIVATE_KEY.read(inputs["private"])
    e = leftmost_bits(curve, inputs["digest"])
    r, s = int.from_bytes(signature[:size]), int.from_bytes(signature[size:])
    return inverse(s, n) * (e + r * d) % n


def recover_nonces(curve: Curve, calls: Sequence[tuple[Inputs, bytes]]) -> list[int]:
    """Each call's k. If no s is high, k and n - k are both possible, and this gives the lesser."""
    n, size = curve.order, curve.scalar_size
    nonces = [recover_nonce(curve, inputs, signature) for inputs, signature in calls]
    some_s_is_high = any(2 * int.from_bytes(signature[size:]) > n for _, signature in calls)
    return nonces if some_s_is_high else [min(k, n - k) for k in nonces]


def _builders(needs_message: bool, deterministic: bool) -> list[InputBuilder]:
    def build(ctx: SearchContext, probe: Probe) -> Inputs | None:
        d = ctx.k(probe)
        hash_name, digest, msg = probe.message or ctx.message()
        # RFC 6979 does not say what to hash for a key above n, and libraries differ.
        if deterministic and d > ctx.n and d % ctx.n != 0:
            return None
        private = PRIVATE_KEY.write(ctx.curve, d)
        if not needs_message:
            return {"private": private, "hash": hash_name.encode(), "digest": digest}
        if msg is None:
            return None
        return {"private": private, "msg": msg, "hash": hash_name.encode(), "digest": digest}

    return [
        InputBuilder({Kind.RANDOM, Kind.SIGNING}, build),
        InputBuilder({Kind.SCALAR}, build, remark="The scalar is the private key."),
    ]


OPERATIONS = [
    Operation(
        name="ecdsa_sign",
        summary="The signature with RFC 6979's nonce. Its s may be made low.",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"private": PRIVATE_KEY, **HASHED_MESSAGE},
        output=RAW_SIGNATURE,
        judge=judge,
        builders=_builders(needs_message=True, deterministic=True),
        review=review_deterministic,
        hidden_secret=HiddenSecret("nonce", derive_nonces),
    ),
    Operation(
        name="ecdsa_sign_digest",
        summary="`ecdsa_sign`, for a digest that need not be any message's. HMAC uses the hash.",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"private": PRIVATE_KEY, "digest": DIGEST, "hash": HASH_NAME},
        output=RAW_SIGNATURE,
        judge=judge_digest,
        builders=_builders(needs_message=False, deterministic=True),
        review=review_deterministic,
        hidden_secret=HiddenSecret("nonce", derive_nonces),
    ),
    Operation(
        name="ecdsa_sign_random",
        summary="Any signature that verifies (SEC 1 §4.1.3). No r may repeat in a suite.",
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"private": PRIVATE_KEY, **HASHED_MESSAGE},
        output=RAW_SIGNATURE,
        judge=judge_random,
        builders=_builders(needs_message=True, deterministic=False),
        review=review_random,
        hidden_secret=HiddenSecret("nonce", recover_nonces),
        compares_cases=True,
        random_value=RandomValue("nonce", recover_nonce),
    ),
    Operation(
        name="ecdsa_sign_any",
        summary=(
            "Any signature that verifies (SEC 1 §4.1.3), from a signer that may be deterministic:"
            " r may repeat only where the key and the digest's number modulo n both do."
        ),
        curves=curve_sets.PRIME_WEIERSTRASS,
        inputs={"private": PRIVATE_KEY, **HASHED_MESSAGE},
        output=RAW_SIGNATURE,
        judge=judge_random,
        builders=_builders(needs_message=True, deterministic=False),
        review=partial(review_random, may_be_deterministic=True),
        hidden_secret=HiddenSecret("nonce", recover_nonces),
        compares_cases=True,
        random_value=RandomValue("nonce", recover_nonce),
    ),
]
