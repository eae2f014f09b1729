"""Tells which variant of EdDSA made a file's signatures. Rooterberg's files do not state it."""

from collections.abc import Sequence
from hashlib import blake2b

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.judging.judgement import Inputs, Judgement, Steps, judge_all
from curveproof.vectors.judging.points import read_rfc_8032
from curveproof.vectors.judging.requests import mul_base, mul_double
from curveproof.vectors.operations import eddsa, eddsa_variants


def _fits_rfc_8032(judgement: Judgement, case: Inputs, signed: bytes, domain: bytes) -> Steps[bool]:
    if "private" in case:
        return (yield from eddsa.sign(judgement, case["private"], signed, domain)) == case["sig"]
    return (yield from eddsa.verify(judgement, case["public"], signed, case["sig"], domain))


def _is_plain(judgement: Judgement, **case: bytes) -> Steps[bool]:
    return _fits_rfc_8032(judgement, case, case["msg"], eddsa.plain_domain(judgement.curve))


def _is_prehashed(judgement: Judgement, **case: bytes) -> Steps[bool]:
    curve = judgement.curve
    digest = eddsa_variants.PREHASHES[curve.name].derive(case["msg"])
    return _fits_rfc_8032(judgement, case, digest, eddsa_variants.dom(curve, True, b""))


def _blake2b_scalar(curve: Curve, data: bytes) -> int:
    return int.from_bytes(blake2b(data).digest(), "little") % curve.order


def _has_blake2b(judgement: Judgement, **case: bytes) -> Steps[bool]:
    """Whether R is right for Ed25519 with BLAKE2b in place of SHA-512."""
    curve, n = judgement.curve, judgement.curve.order
    encoded_r, s = case["sig"][:32], int.from_bytes(case["sig"][32:], "little")
    if "private" in case:
        prefix = blake2b(case["private"]).digest()[32:]
        commitment = yield mul_base(_blake2b_scalar(curve, prefix + case["msg"]))
    else:
        key = yield from read_rfc_8032(judgement, case["public"], "non-canonical-signer")
        challenge = _blake2b_scalar(curve, encoded_r + case["public"] + case["msg"])
        commitment = yield mul_double(s % n, -challenge % n, key)
    return encode_point(curve, commitment) == encoded_r


def variant_of(curve: Curve, samples: Sequence[Inputs]) -> str:
    """The variant under which most of them are right: "plain", if none is under any."""
    judges = {"plain": _is_plain, "prehashed": _is_prehashed, "blake2b": _has_blake2b}

    def right_under(variant: str) -> int:
        return sum(bool(each.out) for each in judge_all(curve, judges[variant], samples))

    return max(judges, key=right_under)
