"""Every cause that a diagnosis can name. Reports keep these ids, so none is ever renamed."""

import re
from typing import NamedTuple

from curveproof.conformance.protocol.answers import Answer
from curveproof.conformance.report.model import Confidence, Severity

_TITLES: dict[Severity, dict[str, str]] = {
    # These can leak a key or pass a forgery.
    "critical": {
        "no-curve-check": "Points are not checked to be on the curve",
        "twist-accepted": "A point of the twist is accepted",
        "subgroup-check": "Points are not checked to be in the subgroup",
        "small-order-key": "A key of small order is accepted",
        "infinity-key": "The point at infinity is accepted as a key",
        "neutral-secret": "A neutral shared secret is accepted",
        "false-signature": "A false signature is accepted",
        "nonce-reuse": "A nonce is used twice",
        "nonce-bias": "Nonces are biased",
        "nonce-structure": "Nonces have a pattern inside them",
        "nonce-relation": "A nonce follows from those before it",
        "nonce-dependence": "A nonce follows too simply from the key or the digest",
        "key-reuse": "A key is generated twice",
        "key-relation": "A generated key follows from those before it",
    },
    # Wrong arithmetic, or failure, on inputs that an attacker can choose.
    "high": {
        "carry": "A carry or reduction is wrong",
        "doubling": "An addition does not handle P + P",
        "opposite-points": "An addition does not handle P + (−P)",
        "infinity": "The point at infinity is mishandled",
        "zero-coordinate": "A coordinate of zero is mishandled",
        "related-y": "Points with equal or opposite y are mishandled",
        "partial-comparison": "A comparison looks at only part of a value",
        "incomplete-formulas": "The addition formulas are incomplete off the subgroup",
        "negated-point": "The result is negated",
        "cofactor": "The cofactor is omitted or applied twice",
        "scalar-reduced": "The scalar is reduced modulo n off the subgroup",
        "scalar-edge": "A scalar at the end of its range is mishandled",
        "scalar-words": "A scalar's words or digits are mishandled",
        "long-scalar": "A scalar above n is cut short or reduced wrongly",
        "decomposition": "A scalar's decomposition is wrong",
        "clamping": "Clamping is wrong",
        "inversion": "A modular inversion fails on rare values",
        "square-root": "A square root is wrong, or is given for a non-square",
        "term-count": "A sum of products is wrong for some numbers of terms",
        "signature-range": "The range of r or s is not checked",
        "digest": "The digest is turned into a number wrongly",
        "message-length": "Messages of some lengths are mishandled",
        "key-bias": "Generated keys are biased",
        "key-structure": "Generated keys have a pattern inside them",
        "key-mismatch": "A generated key pair does not match",
        "domain-separation": "A context or a domain separation tag is mishandled",
        "aliasing": "A result is wrong when it is written over an operand",
        "map-exception": "An exceptional input of a map to the curve is mishandled",
        "crash": "A crash",
        "hang": "No reply in time",
        "error": "An unexpected error",
        "unstable": "A failure that does not repeat",
        "state": "A failure that depends on an earlier request",
        "unknown": "Cause unknown",
    },
    # These break interoperability, or make encodings malleable.
    "medium": {
        "unreduced-output": "An output is not reduced",
        "leading-zero": "A leading zero byte is mishandled",
        "byte-order": "The byte order is wrong",
        "output-form": "The output is in another form",
        "input-form": "An input is read in another form",
        "top-bit": "The top bit of u is not masked",
        "rx-not-reduced": "R's x is not compared with r modulo n",
        "signature-edge": "A valid r or s at the end of its range is refused",
        "signature-length": "A signature of the wrong length is accepted",
        "der": "A signature that is not DER is accepted",
        "r-encoding": "A non-canonical R is accepted",
        "nonce": "The nonce is not RFC 6979's",
        "coordinate-range": "A coordinate of p or more is mishandled",
        "unreduced-operand": "An operand that is not below the modulus is mishandled",
        "malformed-point": "A malformed encoding is accepted",
        "compression": "Compressed or hybrid points are mishandled",
        "wrong-curve": "A key for another curve is accepted",
        "zero-private-key": "A private key that is a multiple of n is accepted",
        "refuses-everything": "Every valid input is refused",
        "bad-reply": "A reply that breaks the protocol",
        "batch": "A batch fails although each of its cases passes alone",
    },
    "low": {
        "high-s": "A high s is refused",
        "policy": "A choice goes against the policy",
    },
}

CAUSES = {
    name: (severity, title) for severity, group in _TITLES.items() for name, title in group.items()
}


# The id of a cause outside the catalogue has this before its trigger, as in "when-point-y-small".
TRIGGER_MARK = "when-"


def is_cause(cause_id: str) -> bool:
    return cause_id in CAUSES or bool(
        re.fullmatch(f"([a-z-]+-)?{TRIGGER_MARK}[a-z0-9-]+", cause_id)
    )


class Finding(NamedTuple):
    cause: str
    sentence: str
    together_with: str | None = None  # a case without which this one does not fail
    confidence: Confidence = "none"
    title: str | None = None  # for a cause outside the catalogue
    shrunk: Answer | None = None  # a simpler case that fails in the same way
    is_adapter_mistake: bool = False  # one that new adapters often make


def adapter_mistake(cause: str, sentence: str) -> Finding:
    return Finding(cause, sentence, is_adapter_mistake=True)
