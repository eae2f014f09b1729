"""Where the standards speak of each flag. SEC 1 is its version 2.0."""

_DECODING = "SEC 1 §2.3.4, or RFC 8032 §5.1.3 and §5.2.3"
_KEY_VALIDATION = "SEC 1 §3.2.2.1"
_VERIFYING = "SEC 1 §4.1.4, or RFC 8032 §5.1.7 and §5.2.7"
_EDDSA_VERIFYING = "RFC 8032 §5.1.7 and §5.2.7"
_DIGEST = "SEC 1 §4.1.3, step 5"

CLAUSES = {
    "malformed": _DECODING,
    "off-curve": f"{_DECODING}; for a key, {_KEY_VALIDATION}",
    "coordinate-out-of-range": f"SEC 1 §2.3.6; for a key, {_KEY_VALIDATION}",
    "negative-zero": _DECODING,
    "unreduced-operand": "SEC 1 §2.3.6",
    "inverse-of-zero": "SEC 1 §2.1.1; RFC 9380 §4 has inv0",
    "non-square": "RFC 9380 §4",
    "compressed": "SEC 1 §2.3.4",
    "non-canonical": _DECODING,
    "wrong-curve": "RFC 5480 §2.1.1",
    "ber-key": "RFC 5480 §2, and X.690 §10",
    "infinity-key": _KEY_VALIDATION,
    "small-order-key": _KEY_VALIDATION,
    "key-outside-subgroup": _KEY_VALIDATION,
    "signer-outside-subgroup": _KEY_VALIDATION,
    "zero-private-key": "SEC 1 §3.2.1",
    "unreduced-private-key": "SEC 1 §3.2.1",
    "neutral-secret": "SEC 1 §3.3.1",
    "leading-zero": "SEC 1 §2.3.5 and §2.3.7",
    "malformed-signature": f"SEC 1 §C.5, or {_EDDSA_VERIFYING}",
    "ber-signature": "RFC 3279 §2.2.3, and X.690 §10",
    "signature-out-of-range": _VERIFYING,
    "false-signature": _VERIFYING,
    "high-s": "SEC 1 §4.1.4",
    "wrapped-r": "SEC 1 §4.1.4",
    "truncated-digest": _DIGEST,
    "unreduced-digest": f"{_DIGEST}, and RFC 6979 §2.3.4",
    "short-digest": _DIGEST,
    "long-digest": _DIGEST,
    "nonce-retry": "RFC 6979 §3.2, step h",
    "non-canonical-r": _EDDSA_VERIFYING,
    "non-canonical-signer": _EDDSA_VERIFYING,
    "cofactored-only": _EDDSA_VERIFYING,
    "non-canonical-x": "RFC 7748 §5",
    "zero-secret": "RFC 7748 §6.1 and §6.2",
    "twist": "RFC 7748 §5 and §7",
}
