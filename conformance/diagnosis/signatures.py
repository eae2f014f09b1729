"""Explains a wrong ECDSA signature. The private key is known, so its nonce can be recovered."""

import re
from collections.abc import Iterator

from curveproof.conformance.diagnosis.anatomy import run_all
from curveproof.conformance.diagnosis.causes import Finding
from curveproof.conformance.protocol.answers import Answer
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import digest_of, leftmost_bits, nonce_candidates
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.requests import mul_base


def read_r_and_s(curve: Curve, op: str, sig: bytes) -> tuple[int, int] | None:
    if op.endswith("_der"):
        try:
            return der.read_signature(sig)
        except ValueError:
            return None
    size = curve.scalar_size
    return (
        (int.from_bytes(sig[:size]), int.from_bytes(sig[size:])) if len(sig) == 2 * size else None
    )


def _misreadings(curve: Curve, digest: bytes) -> Iterator[tuple[str, int]]:
    size, bits = curve.scalar_size, curve.order.bit_length()
    yield "not cut to n's length", int.from_bytes(digest)
    yield "cut to whole bytes, not to n's bits", int.from_bytes(digest[:size])
    yield "cut to whole bytes, not to n's bits", int.from_bytes(digest[: bits // 8])
    yield "cut to its last bits, not its first", int.from_bytes(digest) % 2**bits
    yield "cut to its last bytes, not its first", int.from_bytes(digest[-size:])
    yield (
        "stripped of its leading zeros before it is cut",
        leftmost_bits(curve, digest.lstrip(b"\0")),
    )
    yield "padded on the right", leftmost_bits(curve, digest.ljust(size, b"\0"))
    yield "shifted although it is shorter than n", int.from_bytes(digest) >> -bits % 8
    yield "read as little-endian", leftmost_bits(curve, digest[::-1])
    yield "hashed again", leftmost_bits(curve, digest_of("SHA-256", digest))


def _other_nonce(curve: Curve, case: Case, nonce: int) -> str:
    n, private = curve.order, int(case.inputs["private"], 16)
    digest = bytes.fromhex(case.inputs["digest"])

    def first(hash_name: str) -> int:
        return next(nonce_candidates(curve, private % n, digest, hash_name))

    if first(case.inputs["hash"]) % n in (nonce, n - nonce):
        return "a first candidate that is out of range is reduced, where it must be drawn again"
    if first("SHA-256") in (nonce, n - nonce):
        return "HMAC uses SHA-256, whatever the hash"
    if "unreduced-digest" in case.flags:
        return "the digest is n or more here, and must be reduced before it goes into HMAC"
    if "nonce-retry" in case.flags:
        return "the first candidate is out of range here, and the next must be drawn as in §3.2 h"
    if not (private >> 8 * curve.scalar_size - 8 and digest[:1].strip(b"\0")):
        return "the key or digest starts with a zero byte here, which must go into HMAC"
    return "for a signer that is meant to be random, offer ecdsa_sign_random instead"


def explain_signature(curve: Curve, op: str, answer: Answer, got: bytes) -> Finding | None:
    if earlier := re.search(r"repeats that of (\S+):", answer.fault):
        return Finding("nonce-reuse", f"{answer.fault} That reveals the private key.", earlier[1])
    if not (pair := read_r_and_s(curve, op, got)):
        if read_r_and_s(curve, "_der", got):
            return Finding("output-form", "The signature is in DER, where r‖s is wanted.")
        if 0 < 2 * curve.scalar_size - len(got) <= 4:
            return Finding("leading-zero", "r or s is short: each must be padded to n's length.")
        return None
    (r, s), n, case = pair, curve.order, answer.case
    if not (0 < r < n and 0 < s < n):
        return None
    private, digest = int(case.inputs["private"], 16), bytes.fromhex(case.inputs["digest"])
    readings = [("", leftmost_bits(curve, digest)), *_misreadings(curve, digest)]
    nonces = [(e + r * private) * pow(s, -1, n) % n for _, e in readings]
    points = run_all(curve, [mul_base(nonce) for nonce in nonces])
    for (how, _), nonce, point in zip(readings, nonces, points, strict=True):
        if int.from_bytes(curve.x_bytes(point)) % n == r:
            if how:
                return Finding("digest", f"The signature is that of the digest {how}.")
            why = _other_nonce(curve, case, nonce)
            return Finding("nonce", f"The signature verifies, but has another nonce: {why}.")
    return None
