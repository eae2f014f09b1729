"""Flags: the facts that a judge notes about a case, from which its verdict follows."""

from typing import Literal, NamedTuple

Verdict = Literal["valid", "acceptable", "invalid"]


class Flag(NamedTuple):
    verdict: Verdict  # under the default policy
    meaning: str
    fatal: bool = False  # the case has no result, so no policy can accept it


_FATAL = {
    "malformed": "An input has the wrong length or prefix, a wrong parity bit or a spare bit set.",
    "off-curve": "The point does not satisfy the curve's equation.",
    "unreduced-element": "RFC 9496's s is p or more.",
    "negative-element": "RFC 9496's s is negative, or gives a point with xy negative or y = 0.",
    "wrong-curve": "The key names another curve or another algorithm.",
    "infinity-key": "The public key is the point at infinity.",
    "small-order-key": "The public key has small order: the secret is guessable.",
    "zero-private-key": "The private key is a multiple of the group order n.",
    "neutral-secret": "The shared point is the neutral element.",
    "no-encoding": "The result is a point at infinity that has no encoding.",
    "not-in-subgroup": "[n]P is not neutral, so the answer is no.",
    "non-square": "The field element has no square root.",
    "malformed-signature": "The signature has the wrong length, or is not two ASN.1 integers.",
    "signature-out-of-range": "r or s is not in [1, n - 1]; in EdDSA, S is not below n.",
    "false-signature": "The verification equation does not hold.",
    "r-beyond-field": "The x that the signature states for R is p or more.",
    "r-off-curve": "No point has the x that the signature states for R.",
    "odd-r": "BIP-340's R has the right x, but an odd y.",
    "long-context": "The EdDSA context has more than 255 bytes.",
}
_INVALID = {
    "coordinate-out-of-range": "A key or decoded point has a coordinate ≥ p.",
    "negative-zero": "A compressed point's sign bit asks for an odd zero.",
    "key-outside-subgroup": "The ECDH key is not a multiple of the generator.",
    "weak-twist": "x is on the twist, and discrete logarithms there are easy.",
    "ber-signature": "The signature is BER but not DER, or bytes follow it.",
    "non-canonical-r": "EdDSA's R has y ≥ p, or the sign bit set with x = 0.",
}
_ACCEPTABLE = {
    "compressed": "The point is compressed; support for that is optional.",
    "hybrid": "The point is in X9.62's hybrid form, with prefix 06 or 07.",
    "bare-coordinates": "The point is x‖y with no prefix.",
    "ber-key": "The SubjectPublicKeyInfo is BER but not DER, or bytes follow it.",
    "unused-bits": "The key's BIT STRING declares unused bits, and is read as if it had none.",
    "damaged-key-info": "The SubjectPublicKeyInfo is not well-formed, but its point is intact.",
    "infinity-input": "An input is the neutral element.",
    "infinity-as-origin": "An input is (0, 0), which stands for infinity.",
    "zcash-infinity": "The input is infinity in ZCash's form, which a key may not be.",
    "infinity-result": "The result is the neutral element.",
    "short-digest": "The digest has fewer than 20 bytes.",
    "long-digest": "The digest has more than 64 bytes.",
    "zero-scalar": "A scalar is zero.",
    "unreduced-scalar": "A scalar is n or more.",
    "unreduced-operand": "An operand of field or scalar arithmetic is not below the modulus.",
    "inverse-of-zero": "Zero is to be inverted. A library that does not refuse gives zero.",
    "empty-sum": "A sum of products has no terms.",
    "unreduced-private-key": "The private key is more than n.",
    "oversize-scalar": "A scalar or private key has more bytes than n.",
    "non-canonical": "A coordinate is p or more, or an RFC 8032 sign bit is set with x = 0.",
    "non-canonical-x": "A Montgomery x is p or more, or has a spare bit set.",
    "small-order": "A point's order divides the cofactor.",
    "mixed-order": "A point is a subgroup point plus one of small order.",
    "twist": "x belongs to the Montgomery curve's quadratic twist.",
    "safe-twist": "x is on a Weierstrass curve's twist, where discrete logarithms are hard.",
    "zero-secret": "The secret is all zero; RFC 7748 allows refusing it.",
    "signer-outside-subgroup": "The ECDSA key is not a multiple of the generator.",
    "non-canonical-signer": "The EdDSA key has y ≥ p, or the sign bit set with x = 0.",
    "small-order-signer": "The EdDSA key has small order, so anyone can sign for it.",
    "mixed-order-signer": "The EdDSA key is a subgroup point plus one of small order.",
    "small-order-r": "EdDSA's R has small order.",
    "cofactored-only": "EdDSA's equation holds only after multiplying by the cofactor.",
    "recovery-high-s": "The key is recovered from a signature whose s is above n/2.",
    "recovery-wrapped-r": "The recovery id is 2 or 3, so R's x is r + n.",
    "unusual-message-size": "The BIP-340 message does not have 32 bytes.",
    "empty-context": "Ed25519ctx has an empty context, which RFC 8032 advises against.",
    "plain-signature": "Under an empty Ed25519ctx context, the signature is plain Ed25519's.",
    "empty-dst": "The domain separation tag is empty, which RFC 9380 forbids its users.",
    "long-dst": "The domain separation tag has more than 255 bytes, and so is hashed first.",
}
_VALID = {
    "equal-points": "The two points are equal, so the addition is a doubling.",
    "leading-zero": "The secret, r or s starts with a zero byte, which must be kept.",
    "high-s": "s is above n/2. Some protocols refuse that; ECDSA does not.",
    "wrapped-r": "The x of R is n or more, so r is x reduced modulo n.",
    "truncated-digest": "The digest has more bits than n, and only its leftmost ones count.",
    "unreduced-digest": "As a number, the digest is n or more.",
    "nonce-retry": "RFC 6979's first nonce is unusable, and a later one is taken.",
}

FLAGS = {
    **{name: Flag("invalid", meaning, fatal=True) for name, meaning in _FATAL.items()},
    **{name: Flag("invalid", meaning) for name, meaning in _INVALID.items()},
    **{name: Flag("acceptable", meaning) for name, meaning in _ACCEPTABLE.items()},
    **{name: Flag("valid", meaning) for name, meaning in _VALID.items()},
}

# By operation: flags that its first files did not carry. Those files are still right without them.
LATER_FLAGS = {
    "compress": frozenset({"infinity-result"}),
    "sub": frozenset({"equal-points"}),
    "xdh": frozenset({"small-order"}),
}
