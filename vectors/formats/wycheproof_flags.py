"""Wycheproof's own flags for our cases. Some harnesses know no others, and some choose by them."""

from curveproof.vectors.encodings import der
from curveproof.vectors.formats.vector_file import Case

# For each algorithm, Wycheproof's flags for each of ours that has a counterpart.
COUNTERPARTS = {
    "ECDH": {
        "compressed": ["CompressedPublic", "CompressedPoint"],
        "off-curve": ["InvalidCurveAttack"],
        "malformed": ["InvalidEncoding"],
        "hybrid": ["InvalidEncoding"],
        "bare-coordinates": ["InvalidEncoding"],
        "wrong-curve": ["WrongCurve"],
        "ber-key": ["InvalidAsn"],
        "unused-bits": ["InvalidAsn"],
        "damaged-key-info": ["InvalidAsn"],
        "leading-zero": ["EdgeCaseSharedSecret"],
    },
    "XDH": {
        "malformed": ["PublicKeyTooLong"],  # the other malformed cases are left out
        "twist": ["Twist"],
        "non-canonical-x": ["NonCanonicalPublic"],
        "small-order": ["LowOrderPublic"],
        "zero-secret": ["ZeroSharedSecret"],
        "leading-zero": ["EdgeCaseShared"],
    },
    "ECDSA": {
        "malformed-signature": ["InvalidEncoding"],
        "ber-signature": ["BerEncodedSignature"],
        "signature-out-of-range": ["RangeCheck"],
        "false-signature": ["InvalidSignature"],
        "wrapped-r": ["ArithmeticError"],
    },
    "EDDSA": {
        "malformed-signature": ["InvalidEncoding"],
        "non-canonical-r": ["InvalidEncoding"],
        "signature-out-of-range": ["SignatureMalleability"],
        "false-signature": ["InvalidSignature"],
    },
}
# For a case that has none of those: if it is not invalid, and if it is.
OTHERWISE = {
    "ECDH": ("Normal", "InvalidPublic"),
    "XDH": ("Normal", "SpecialPublicKey"),
    "ECDSA": ("ValidSignature", "InvalidSignature"),
    "EDDSA": ("Valid", "InvalidSignature"),
}
HIGH_S_REFUSED = "SignatureMalleabilityBitcoin"

# Each flag's `bugType`, and what it marks in our files.
NOTES = {
    "Normal": ("BASIC", "A valid exchange. The comment says what it probes."),
    "ValidSignature": ("BASIC", "A true signature. The comment says what it probes."),
    "Valid": ("BASIC", "A true signature. The comment says what it probes."),
    "CompressedPublic": ("FUNCTIONALITY", "The public key is compressed."),
    "CompressedPoint": ("UNKNOWN", "Support for compressed points is optional."),
    "InvalidCurveAttack": ("CONFIDENTIALITY", "The point is not on the curve."),
    "InvalidEncoding": ("MODIFIED_PARAMETER", "A point or a signature is wrongly encoded."),
    "InvalidPublic": ("CAN_OF_WORMS", "The public key must be refused. The comment says why."),
    "WrongCurve": ("CONFIDENTIALITY", "The key names another curve."),
    "InvalidAsn": ("UNKNOWN", "The key is not the DER of a SubjectPublicKeyInfo."),
    "EdgeCaseSharedSecret": ("EDGE_CASE", "The secret starts with a zero byte."),
    "EdgeCaseShared": ("EDGE_CASE", "The secret starts or ends with a zero byte."),
    "PublicKeyTooLong": ("MODIFIED_PARAMETER", "The public key has one byte too many."),
    "SpecialPublicKey": ("EDGE_CASE", "The policy refuses this public key."),
    "Twist": ("DEFINED", "The public key is on the twist."),
    "NonCanonicalPublic": ("DEFINED", "The public key is p or more, or has a spare bit set."),
    "LowOrderPublic": ("DEFINED", "The public key has small order."),
    "ZeroSharedSecret": ("DEFINED", "The secret is all zero, which may be refused."),
    "BerEncodedSignature": ("BER_ENCODING", "The signature is BER but not DER."),
    "RangeCheck": ("CAN_OF_WORMS", "r or s is not in [1, n - 1]."),
    "InvalidSignature": ("AUTH_BYPASS", "The signature must not verify."),
    "ArithmeticError": ("EDGE_CASE", "The x of R is n or more."),
    "SignatureMalleability": ("SIGNATURE_MALLEABILITY", "S is not below the group's order."),
    HIGH_S_REFUSED: ("SIGNATURE_MALLEABILITY", "s is above n/2, which Bitcoin refuses."),
}


def is_der_key(data: bytes) -> bool:
    """Whether this is the DER of a key that names its algorithm and curve, whatever its point."""
    try:
        info = der.read_public_key(data)
    except ValueError:
        return False
    return info.write() == data and info.has_two_oids and not info.unused_bits


def flags_for(op: str, algorithm: str, case: Case) -> list[str]:
    flags = [theirs for ours in case.flags for theirs in COUNTERPARTS[algorithm].get(ours, ())]
    # A harness with a crude parser relies on this flag to pass such keys by.
    if op == "ecdh_spki" and not is_der_key(bytes.fromhex(case.inputs["public"])):
        flags.append("InvalidAsn")
    if case.result == "invalid" and "high-s" in case.flags and not flags:
        flags.append(HIGH_S_REFUSED)
    return list(dict.fromkeys(flags)) or [OTHERWISE[algorithm][case.result == "invalid"]]
