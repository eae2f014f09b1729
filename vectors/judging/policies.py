"""Policies: the verdict that each flag gives, where a system's rules settle it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from curveproof.engine.errors import CurveproofError, NotFoundError
from curveproof.vectors.judging.flags import FLAGS, Verdict

Rules = Mapping[str, Verdict]
CHOICES: Rules = {"accept": "valid", "reject": "invalid"}


def _rules(accept: str = "", reject: str = "") -> Rules:
    """Each argument lists flags, with spaces between them."""
    accepted = dict.fromkeys(accept.split(), CHOICES["accept"])
    rejected = dict.fromkeys(reject.split(), CHOICES["reject"])
    return accepted | rejected


POLICIES: dict[str, Rules] = {
    "default": {},
    # zero-secret, cofactored-only and empty-context stay open: their RFCs allow both answers.
    "strict": _rules(
        accept="""compressed infinity-input infinity-result short-digest long-digest zero-scalar
            unreduced-scalar non-canonical-x small-order mixed-order twist small-order-signer
            mixed-order-signer small-order-r recovery-high-s recovery-wrapped-r
            empty-sum zcash-infinity unusual-message-size long-dst""",
        reject="""hybrid bare-coordinates ber-key infinity-as-origin unreduced-private-key
            oversize-scalar non-canonical safe-twist signer-outside-subgroup
            non-canonical-signer unreduced-operand inverse-of-zero plain-signature empty-dst
            unused-bits damaged-key-info""",
    ),
    "low-s": _rules(reject="high-s"),
    "zip215": _rules(
        accept="""non-canonical-signer non-canonical-r small-order-signer mixed-order-signer
            small-order-r cofactored-only"""
    ),
    "libsodium": _rules(
        accept="twist non-canonical-x mixed-order-signer",
        reject="zero-secret non-canonical-signer small-order-signer small-order-r cofactored-only",
    ),
    "bitcoin": _rules(accept="compressed", reject="high-s bare-coordinates unreduced-private-key"),
}
POLICY_NAMES = tuple(POLICIES)


@dataclass(frozen=True)
class Policy:
    name: str  # canonical: `parse_policy([name])` gives the same policy
    rules: Rules = field(compare=False)

    def verdict(self, flags: Collection[str]) -> Verdict:
        """The verdict of a case with these flags: the worst of theirs."""
        worst: Verdict = "valid"
        for flag in flags:
            verdict = self.rules.get(flag) or FLAGS[flag].verdict
            if verdict == "invalid":
                return verdict
            # In xdh a point of small order gives a zero secret, and accepting that accepts it.
            is_implied = flag == "small-order" and "zero-secret" in flags
            if verdict == "acceptable" and not is_implied:
                worst = verdict
        return worst


DEFAULT_POLICY = Policy("default", {})


def _words(lists: Iterable[str]) -> list[str]:
    """The items of comma lists, in lower case and without spaces."""
    items = [item for text in lists for item in text.split(",")]
    words = ["".join(item.lower().split()) for item in items]
    return [word for word in words if word]


def _requirement(word: str) -> Rules:
    """Reads FLAG=accept or FLAG=reject."""
    flag, _, choice = word.partition("=")
    if choice not in CHOICES:
        raise CurveproofError(f"a requirement is FLAG=accept or FLAG=reject, not {word[:80]!r}")
    if flag not in FLAGS:
        raise NotFoundError(f"unknown flag {flag[:80]!r}; `curveproof flags` lists them")
    if choice == "accept" and FLAGS[flag].fatal:
        raise CurveproofError(f"{flag} cannot be accepted: such a case has no result")
    return {flag: CHOICES[choice]}


def _merged(sources: Iterable[Rules]) -> dict[str, Verdict]:
    """Joins rules. Where two disagree, reject wins."""
    merged: dict[str, Verdict] = {}
    for rules in sources:
        for flag, verdict in rules.items():
            if merged.get(flag) != "invalid":
                merged[flag] = verdict
    return merged


def _canonical_name(named: set[str], required: Rules) -> str:
    """The same for every order and spelling of the same choices."""
    choice_of = {verdict: choice for choice, verdict in CHOICES.items()}
    parts = [name for name in POLICIES if name in named and name != DEFAULT_POLICY.name]
    parts += [f"{flag}={choice_of[required[flag]]}" for flag in sorted(required)]
    return ",".join(parts) or DEFAULT_POLICY.name


def parse_policy(names: Iterable[str], require: Iterable[str] = ()) -> Policy:
    """Joins named policies, and requirements FLAG=accept|reject, which override them.

    Each text is a comma list. `names` may hold requirements too, as a policy's own name does.
    """
    words = _words(names)
    named = {word for word in words if "=" not in word}
    if unknown := named - set(POLICIES):
        known = ", ".join(POLICIES)
        raise NotFoundError(f"unknown policy {min(unknown)[:80]!r}; there are {known}")
    requirements = [word for word in words if "=" in word] + _words(require)
    required = _merged(_requirement(word) for word in requirements)
    rules = _merged(POLICIES[name] for name in named) | required
    return Policy(_canonical_name(named, required), rules)
