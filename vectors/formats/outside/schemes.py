"""Claims and questions for deterministic signatures, which ACVP and Rooterberg both have."""

from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import FIXED_SIZE_HASHES
from curveproof.vectors.encodings.values import SCALAR
from curveproof.vectors.formats.outside.cases import Item, OutsideCase
from curveproof.vectors.formats.outside.names import UnsupportedError
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Inputs, Judgement, Steps
from curveproof.vectors.operations import ecdsa_sign, find_operation
from curveproof.vectors.operations.eddsa_variants import PREHASHES


def _rfc_6979(
    judgement: Judgement, private: bytes, digest: bytes, hash: bytes, form: bytes, low_s: bytes
) -> Steps[bytes]:
    curve = judgement.curve
    pair = yield from ecdsa_sign.judge_digest(judgement, private, digest, hash)
    r, s = int.from_bytes(pair[: curve.scalar_size]), int.from_bytes(pair[curve.scalar_size :])
    if low_s:
        s = min(s, curve.order - s)
    if form == b"DER":
        return der.write_signature(r, s)
    return SCALAR.write(curve, r) + SCALAR.write(curve, s)


def deterministic_signing(
    case: OutsideCase,
    private: bytes,
    message: Inputs,
    name: str,
    sig: bytes,
    is_der: bool = False,
    part: str = "",
) -> list[Item]:
    """That RFC 6979 gives `sig`, which the file calls `name`, with a low s if its policy asks."""
    if message["hash"].decode() not in FIXED_SIZE_HASHES:
        raise UnsupportedError(f"we have no HMAC with {message['hash'].decode()}")
    inputs = {
        "private": private,
        "digest": message["digest"],
        "hash": message["hash"],
        "form": b"DER" if is_der else b"P1363",
        "low_s": b"yes" if case.policy.verdict(["high-s"]) == "invalid" else b"",
    }
    question = case.question("ecdsa_sign", {"private": private, **message}, "valid", part)
    return [case.output(_rfc_6979, inputs, name, sig), question]


def eddsa_case(
    case: OutsideCase,
    msg: bytes,
    sig: bytes,
    *,
    private: bytes | None = None,
    public: bytes = b"",
    context: bytes = b"",
    is_prehashed: bool = False,
    result: Verdict = "valid",
    name: str = "sig",
    part: str = "",
) -> list[Item]:
    """That `private` makes the signature, or else that it has this `result` under `public`."""
    inputs = {"msg": msg}
    variant = ""
    if is_prehashed:
        variant = "_ph"
        inputs |= {"context": context, "digest": PREHASHES[case.curve.name].derive(msg)}
    elif context:
        variant = "_ctx"
        inputs["context"] = context
    if private is None:
        op = find_operation(case.curve, f"eddsa_verify{variant}")
        inputs |= {"public": public, "sig": sig}
        claim = case.claim(op.judge, inputs, result)
    else:
        op = find_operation(case.curve, f"eddsa_sign{variant}")
        inputs["private"] = private
        claim = case.output(op.judge, inputs, name, sig)
    return [claim, case.question(op.name, inputs, result, part)]
