"""Writes a suite by Wycheproof's conventions, on which harnesses rely beyond its schemas.

Those are its file names, flags and curves, one hash to a file, and the kinds of case that its own
files never have. docs/wycheproof.md lists the harnesses that were tried.
"""

from base64 import urlsafe_b64encode
from collections import Counter
from typing import NamedTuple

from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import HASHES, usual_hash
from curveproof.vectors.formats import wycheproof_writer as writer
from curveproof.vectors.formats.vector_file import Case, VectorFile
from curveproof.vectors.formats.wycheproof_flags import NOTES, flags_for
from curveproof.vectors.formats.wycheproof_writer import SCHEMAS, Json, Schema
from curveproof.vectors.judging.policies import Policy, parse_policy

# Those that Wycheproof has, or had, files for. Harnesses look a curve up in a closed list.
CURVES = {
    *("secp160k1", "secp160r1", "secp160r2", "secp192k1", "secp192r1", "secp224k1", "secp224r1"),
    *("secp256k1", "secp256r1", "secp384r1", "secp521r1"),
    *(f"brainpoolP{bits}{kind}" for bits in (224, 256, 320, 384, 512) for kind in ("r1", "t1")),
    *("curve25519", "curve448", "edwards25519", "edwards448"),
}
# As RFC 7518, RFC 8037 and RFC 8812 name them.
JOSE_CURVES = {
    "secp256r1": "P-256",
    "secp384r1": "P-384",
    "secp521r1": "P-521",
    "secp256k1": "secp256k1",
    "edwards25519": "Ed25519",
    "edwards448": "Ed448",
}
BITCOIN = Schema("ECDSA", "ecdsa_bitcoin_verify_schema.json", "EcdsaBitcoinVerify")

BAD_PRIVATE_KEY = {"zero-private-key", "unreduced-private-key", "oversize-scalar"}
DOUBTFUL_SIGNER = {"non-canonical-signer", "small-order-signer"}
# Harnesses take any other `acceptable` case for one that must succeed.
KNOWN_CHOICES = {"compressed", "ber-key", "unused-bits", "damaged-key-info"}
X448_LONG_KEY_SIZE = 57
UNLOADABLE_SIGNER = "a signer's key that a library may refuse to load"


class Part(NamedTuple):
    """What one of a suite's files holds."""

    schema: Schema
    hash: str | None = None
    policy: str = "default"  # joined to the suite's


def holds(curve: Curve, op: str) -> bool:
    return curve.name in CURVES and curve.family != "custom" and writer.holds(curve, op)


def parts_of(curve: Curve, op: str) -> dict[str, Part]:
    """A suite's files by name. The first is the one for the curve's usual hash."""
    schema = SCHEMAS[op]
    if schema.algorithm == "XDH":
        return {f"x{curve.name.removeprefix('curve')}_test.json": Part(schema)}
    if schema.algorithm == "EDDSA":
        return {f"ed{curve.name.removeprefix('edwards')}_test.json": Part(schema)}
    if schema.algorithm == "ECDH":
        suffix = "_ecpoint" if op == "ecdh" else ""
        return {f"ecdh_{curve.name}{suffix}_test.json": Part(schema)}
    suffix = "_p1363" if op == "ecdsa_verify" else ""
    parts = {
        f"ecdsa_{curve.name}_{HASHES[name]}{suffix}_test.json": Part(schema, name)
        for name in (usual_hash(curve), *HASHES)
    }
    if (curve.name, op) == ("secp256k1", "ecdsa_verify_der"):
        parts["ecdsa_secp256k1_sha256_bitcoin_test.json"] = Part(BITCOIN, "SHA-256", "bitcoin")
    return parts


def _is_of_another_algorithm(key_info: bytes) -> bool:
    try:
        info = der.read_public_key(key_info)
    except ValueError:
        return False
    return not info.parameters and info.algorithm != der.oid(der.EC_PUBLIC_KEY)


def _has_known_sizes(curve: Curve, case: Case) -> bool:
    """Wycheproof's only XDH keys of a wrong length are X448's public ones, by one byte."""
    private, public = (len(case.inputs[name]) // 2 for name in ("private", "public"))
    is_long_x448_key = (curve.name, public) == ("curve448", X448_LONG_KEY_SIZE)
    return private == curve.field.size and (public == private or is_long_x448_key)


def _why_left_out(curve: Curve, op: str, policy: Policy, case: Case) -> str | None:
    if BAD_PRIVATE_KEY.intersection(case.flags):
        return "a private key that is out of range"
    if op == "xdh":
        return None if _has_known_sizes(curve, case) else "a key of the wrong length"
    if op == "ecdh_spki" and _is_of_another_algorithm(bytes.fromhex(case.inputs["public"])):
        return "a key of another algorithm"
    open_flags = {flag for flag in case.flags if policy.verdict([flag]) == "acceptable"}
    if case.result == "acceptable" and not open_flags <= KNOWN_CHOICES:
        return "a choice left open, where harnesses demand success"
    return UNLOADABLE_SIGNER if open_flags & DOUBTFUL_SIGNER else None


def _base64(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _jwk(curve: Curve, key: Json) -> Json:
    named = {"crv": JOSE_CURVES[curve.name], "kid": "none"}
    if curve.model is Model.EDWARDS:
        return {"kty": "OKP", **named, "x": _base64(bytes.fromhex(key["pk"]))}
    point = bytes.fromhex(key["uncompressed"])
    x, y = _base64(curve.x_bytes(point)), _base64(curve.y_bytes(point))
    return {"kty": "EC", **named, "x": x, "y": y}


def _with_wycheproofs_flags(op: str, case: Case) -> Case:
    ours = f" [{', '.join(case.flags)}]" if case.flags else ""
    flags = flags_for(op, SCHEMAS[op].algorithm, case)
    return case.model_copy(update={"flags": flags, "comment": case.comment + ours})


def _render_part(curve: Curve, file: VectorFile, part: Part) -> tuple[bytes | None, Counter[str]]:
    """The file, or None if it would have no case, and the number left out for each reason."""
    op = file.op
    policy = parse_policy([file.policy, part.policy])
    left_out: Counter[str] = Counter()
    kept = []
    for case in file.tests:
        if case.inputs.get("hash") != part.hash:
            continue
        case = case.model_copy(update={"result": policy.verdict(case.flags)})
        if reason := _why_left_out(curve, op, policy, case):
            left_out[reason] += 1
        else:
            kept.append(_with_wycheproofs_flags(op, case))

    groups = writer.groups_of(curve, part.schema, kept)
    written = [case for _, members in groups for case in members]
    left_out += Counter({UNLOADABLE_SIGNER: len(kept) - len(written)})
    if not written:
        return None, left_out
    if op in ("eddsa_verify", "ecdsa_verify") and curve.name in JOSE_CURVES:
        for shared, _ in groups:
            shared["publicKeyJwk"] = _jwk(curve, shared["publicKey"])

    notes = {
        flag: {"bugType": NOTES[flag][0], "description": NOTES[flag][1]}
        for flag in sorted({flag for case in written for flag in case.flags})
    }
    remarks = [f"Left out, {count} with {reason}." for reason, count in left_out.items()]
    remarks += [f"In a comment, [{flag}] means: {note}" for flag, note in file.notes.items()]
    heading = file.model_copy(update={"policy": policy.name})
    return writer.write(curve, heading, part.schema, groups, notes, remarks), left_out


def export(curve: Curve, file: VectorFile) -> tuple[dict[str, bytes], Counter[str]]:
    """The suite's files by name, and how many of its cases none of them holds, by reason."""
    files = {}
    left_out: Counter[str] = Counter()
    for name, part in parts_of(curve, file.op).items():
        data, missing = _render_part(curve, file, part)
        if data:
            files[name] = data
        if part.schema is not BITCOIN:  # whose cases another file has too
            left_out += missing
    return files, left_out
