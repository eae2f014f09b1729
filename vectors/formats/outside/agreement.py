"""The Diffie–Hellman schemes of NIST SP 800-56A §6, as CAVP and ACVP test them.

Each party has a static key, an ephemeral one, or both. Which of them a case states tells the
scheme. Only the keys and the secret Z are checked, not what is then derived from Z.
"""

from collections.abc import Sequence
from typing import NamedTuple

from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.outside.cases import Item, OutsideCase
from curveproof.vectors.formats.outside.names import UnsupportedError, digest_for
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import read_private_key
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.operations import ecdh

NO_MQV = "we have no operation for MQV"
NO_PRIVATE_KEY = "neither party's private key is given; ACVP's internalProjection.json has them"


class Key(NamedTuple):
    """A file's names for the parts of one key."""

    private: str
    x: str
    y: str


class Secret(NamedTuple):
    """A file's name for Z, or for its hash."""

    name: str
    hash: str = ""


Party = Sequence[Key]  # the ephemeral key comes first


def _secret(
    judgement: Judgement,
    private: bytes,
    public: bytes,
    static_private: bytes,
    static_public: bytes,
    hash: bytes,
) -> Steps[bytes]:
    """Z or its hash. Only the unified schemes with three or four keys have the second exchange."""
    secret = yield from ecdh.judge_weierstrass(judgement, private, public)
    if static_private:
        secret += yield from ecdh.judge_weierstrass(judgement, static_private, static_public)
    return digest_for(hash.decode(), secret) if hash else secret


def _agrees(
    judgement: Judgement,
    private: bytes,
    public: bytes,
    static_private: bytes,
    static_public: bytes,
    hash: bytes,
    own_keys: bytes,
    stated: bytes,
) -> Steps[bool]:
    """Whether a party finds nothing wrong with its own keys, its peer's, or the stated secret."""
    derived_keys = b""
    for key in filter(None, (private, static_private)):
        derived_keys += yield mul_base(read_private_key(judgement, key))
    found = yield from _secret(judgement, private, public, static_private, static_public, hash)
    if (derived_keys, found) != (own_keys, stated):
        raise RejectedError("malformed")
    return True


def _exchanges(values: Values, iut: Party, tester: Party) -> list[tuple[Key, Key]]:
    """The own key and the peer's of each exchange, for a party whose private keys are given."""
    for own, peer in ((iut, tester), (tester, iut)):
        if all(values.has(key.private) for key in own):
            return list(dict.fromkeys([(own[0], peer[0]), (own[-1], peer[-1])]))
    raise UnsupportedError(NO_PRIVATE_KEY)


def agreement(
    case: OutsideCase, values: Values, iut: Party, tester: Party, secret: Secret, result: Verdict
) -> list[Item]:
    """`iut` and `tester` name all the keys that each party may have."""
    curve = case.curve
    iut, tester = ([key for key in party if values.has(key.x)] for party in (iut, tester))
    if not (iut and tester):
        raise BadDocumentError("a party has no public key")
    exchanges = _exchanges(values, iut, tester)
    pairs: list[Inputs] = [
        {
            "private": values.scalar(own.private, curve),
            "public": values.point(peer.x, peer.y, curve),
        }
        for own, peer in exchanges
    ]
    static = pairs[1] if len(pairs) == 2 else {"private": b"", "public": b""}
    inputs = {
        **pairs[0],
        **{f"static_{name}": value for name, value in static.items()},
        "hash": secret.hash.encode(),
    }
    if secret.hash:
        stated = values.data(secret.name)
    else:
        stated = values.number(secret.name, len(pairs) * curve.field.size)

    items: list[Item] = [
        case.question("ecdh", pair, part=part)
        for pair, part in zip(pairs, ("", "static"), strict=False)
    ]
    if result == "invalid":
        own_keys = b"".join(values.point(own.x, own.y, curve) for own, _ in exchanges)
        inputs |= {"own_keys": own_keys, "stated": stated}
        return [*items, case.claim(_agrees, inputs, result)]
    # Value by value, so that a mismatch names the wrong one.
    for key in (*iut, *tester):
        if values.has(key.private):
            items += case.key_pair(values, *key)
    return [*items, case.output(_secret, inputs, secret.name, stated)]
