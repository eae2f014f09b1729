"""Explains a wrong ECDSA signature. The private key is known, so its nonce can be recovered."""

from collections.abc import Iterator
from typing import NamedTuple

from curveproof.conformance.diagnosis.causes import Finding, adapter_mistake
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import digest_of, leftmost_bits, nonce_candidates
from curveproof.vectors.encodings.values import (
    DER_SIGNATURE,
    HASH_NAME,
    PRIVATE_KEY,
    RAW_SIGNATURE,
    Digest,
    EcdsaSignature,
)
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.requests import compute, mul_base
from curveproof.vectors.operations import Operation

# Dropping the leading zeros of r and s seldom takes more bytes than this.
MAX_DROPPED_ZEROS = 4


class _Signing(NamedTuple):
    """What an implementation was asked to sign."""

    private: int
    digest: bytes
    hash_name: str


def _signing(operation: Operation, inputs: Inputs) -> _Signing | None:
    private = operation.input_of(PRIVATE_KEY)
    digest = operation.input_of(Digest)
    hash_name = operation.input_of(HASH_NAME)
    if not (private and digest and hash_name):
        return None
    return _Signing(PRIVATE_KEY.read(inputs[private]), inputs[digest], inputs[hash_name].decode())


def _misreadings(curve: Curve, digest: bytes) -> Iterator[tuple[str, int]]:
    """The wrong ways to turn a digest into the number e. Each finishes "the digest ..."."""
    size, bits = curve.scalar_size, curve.order.bit_length()
    whole = int.from_bytes(digest)
    yield "not cut to n's length", whole
    yield "cut to whole bytes, not to n's bits", int.from_bytes(digest[:size])
    yield "cut to whole bytes, not to n's bits", int.from_bytes(digest[: bits // 8])
    yield "cut to its last bits, not its first", whole % 2**bits
    yield "cut to its last bytes, not its first", int.from_bytes(digest[-size:])
    stripped = digest.lstrip(b"\0")
    yield "stripped of its leading zeros before it is cut", leftmost_bits(curve, stripped)
    yield "padded on the right", leftmost_bits(curve, digest.ljust(size, b"\0"))
    yield "shifted although it is shorter than n", whole >> (8 * size - bits)
    yield "read as little-endian", leftmost_bits(curve, digest[::-1])
    yield "hashed again", leftmost_bits(curve, digest_of("SHA-256", digest))


def _why_another_nonce(curve: Curve, signing: _Signing, flags: list[str], nonce: int) -> str:
    """The likeliest departure from RFC 6979 §3.2."""
    n = curve.order
    private, digest, hash_name = signing
    nonces = (nonce, n - nonce)  # making s low negates the nonce

    def first_candidate(hmac_hash: str) -> int:
        return next(nonce_candidates(curve, private % n, digest, hmac_hash))

    if first_candidate(hash_name) % n in nonces:
        return "a first candidate that is out of range is reduced, where it must be drawn again"
    if first_candidate("SHA-256") in nonces:
        return "HMAC uses SHA-256, whatever the hash"
    if "unreduced-digest" in flags:
        return "the digest is n or more here, and must be reduced before it goes into HMAC"
    if "nonce-retry" in flags:
        return "the first candidate is out of range here, and the next must be drawn as in §3.2 h"
    key_is_short = private < 256 ** (curve.scalar_size - 1)
    if key_is_short or digest[:1] in (b"", b"\0"):
        return "the key or digest starts with a zero byte here, which must go into HMAC"
    return "for a signer that is meant to be random, offer ecdsa_sign_random instead"


def _explain_unreadable(curve: Curve, form: EcdsaSignature, got: bytes) -> Finding | None:
    if form is not RAW_SIGNATURE:
        return None
    if DER_SIGNATURE.read(curve, got):
        return adapter_mistake("output-form", "The signature is in DER, where r‖s is wanted.")
    if 0 < 2 * curve.scalar_size - len(got) <= MAX_DROPPED_ZEROS:
        return adapter_mistake(
            "leading-zero", "r or s is short: each must be padded to n's length."
        )
    return None


def _explain_numbers(
    curve: Curve, signing: _Signing, flags: list[str], r: int, s: int
) -> Finding | None:
    """Looks for the reading of the digest under which the signature verifies."""
    n = curve.order
    right_reading = ("", leftmost_bits(curve, signing.digest))
    readings = [right_reading, *_misreadings(curve, signing.digest)]
    nonces = [(e + r * signing.private) * pow(s, -1, n) % n for _, e in readings]
    points = compute(curve, [mul_base(nonce) for nonce in nonces])
    for (mistake, _), nonce, point in zip(readings, nonces, points, strict=True):
        if int.from_bytes(curve.x_bytes(point)) % n != r:
            continue
        if mistake:
            return Finding("digest", f"The signature is that of the digest {mistake}.")
        why = _why_another_nonce(curve, signing, flags, nonce)
        return Finding("nonce", f"The signature verifies, but has another nonce: {why}.")
    return None


def explain_signature(
    curve: Curve, operation: Operation, answer: Answer, got: bytes, inputs: Inputs
) -> Finding | None:
    """None if the output is not an ECDSA signature, or no known mistake gives it."""
    if answer.repeats:
        sentence = f"{answer.fault} That reveals the private key."
        return Finding("nonce-reuse", sentence, together_with=answer.repeats)
    form = operation.output
    if not isinstance(form, EcdsaSignature):
        return None
    pair = form.read(curve, got)
    if pair is None:
        return _explain_unreadable(curve, form, got)
    signing = _signing(operation, inputs)
    if signing is None or not all(0 < number < curve.order for number in pair):
        return None
    return _explain_numbers(curve, signing, answer.case.flags, *pair)
