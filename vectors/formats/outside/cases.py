"""What an outside case says, as claims and questions. The readers of all formats share this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import leftmost_bits
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import (
    Batch,
    Claim,
    Finding,
    Question,
    Terms,
    Unsupported,
    batches_of,
)
from curveproof.vectors.formats.outside.names import UnsupportedError, digest_for
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Inputs, Judge, Judgement, Steps
from curveproof.vectors.judging.operands import read_private_key, read_weierstrass_key
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy
from curveproof.vectors.judging.requests import mul_base
from curveproof.vectors.operations import ecdsa_verify
from curveproof.vectors.search.algebra import inverse

Item = Claim | Question | Finding


class OutsideReader(ABC):
    case_count: int
    title = ""

    @abstractmethod
    def _read(self) -> Iterator[Item]:
        """Every case from the start."""

    def batches(self) -> Iterator[Batch]:
        return batches_of(item for item in self._read() if not isinstance(item, Question))

    def questions(self) -> Iterator[Question | Unsupported]:
        return (item for item in self._read() if isinstance(item, Question | Unsupported))


def read_case(case_id: str, where: str, read: Callable[[], list[Item]]) -> list[Item]:
    """The items of one case, or why it is unsupported. `where` starts the message of an error."""
    try:
        return read()
    except UnsupportedError as error:
        return [Unsupported(id=case_id, reason=str(error))]
    except BadDocumentError as error:
        raise type(error)(f"{where}: {error}") from None


def hashed(hash_name: str, msg: bytes) -> Inputs:
    """A message as ECDSA's operations take it."""
    return {"msg": msg, "hash": hash_name.encode(), "digest": digest_for(hash_name, msg)}


# Files state some values that no operation of ours gives. These judges compute them.


def _public_coordinate(judgement: Judgement, private: bytes, which: bytes) -> Steps[bytes]:
    curve = judgement.curve
    point = yield mul_base(read_private_key(judgement, private))
    return curve.x_bytes(point) if which == b"x" else curve.y_bytes(point)


def _is_public_key(judgement: Judgement, public: bytes) -> Steps[bool]:
    yield from read_weierstrass_key(judgement, public, "key-outside-subgroup")
    return True


def _r_or_s(
    judgement: Judgement, private: bytes, k: bytes, digest: bytes, which: bytes
) -> Steps[bytes]:
    """Of the signature with the nonce k (SEC 1 §4.1.3)."""
    curve, n = judgement.curve, judgement.curve.order
    nonce = read_private_key(judgement, k)
    point = yield mul_base(nonce)
    r = int.from_bytes(curve.x_bytes(point)) % n
    e = leftmost_bits(curve, digest)
    s = inverse(nonce, n) * (e + r * int.from_bytes(private)) % n
    return (r if which == b"r" else s).to_bytes(curve.scalar_size)


class OutsideCase(NamedTuple):
    id: str  # as `validate` shows it
    curve: Curve
    comment: str = ""
    policy: Policy = DEFAULT_POLICY  # that the file follows
    is_ordinary: bool = True  # as all of NIST's are

    def claim(self, judge: Judge, inputs: Inputs, result: Verdict) -> Claim:
        """That the inputs have this verdict."""
        return Claim(self.id, Terms(self.curve, judge, policy=self.policy), inputs, result)

    def output(
        self, judge: Judge, inputs: Inputs, name: str, out: bytes | None, result: Verdict = "valid"
    ) -> Claim:
        """That the inputs give `out`, which the file calls `name`."""
        return Claim(self.id, Terms(self.curve, judge, name, self.policy), inputs, result, out)

    def question(
        self, op: str, inputs: Inputs, result: Verdict | None = None, part: str = ""
    ) -> Question:
        facts = self.policy, self.comment, part, self.is_ordinary
        return Question(self.id, self.curve, op, inputs, result, *facts)

    def key_pair(self, values: Values, d: str, x: str, y: str) -> list[Claim]:
        """The arguments are the file's names for the private key and the public coordinates."""
        private = values.scalar(d, self.curve)
        return [
            self.output(
                _public_coordinate,
                {"private": private, "which": which},
                name,
                values.number(name, self.curve.field.size),
            )
            for which, name in ((b"x", x), (b"y", y))
        ]

    def generated_key(self, values: Values, d: str, x: str, y: str) -> list[Item]:
        question = self.question("mul_base", {"k": values.scalar(d, self.curve)}, "valid")
        return [*self.key_pair(values, d, x, y), question]

    def public_key(self, public: bytes, result: Verdict) -> list[Item]:
        claim = self.claim(_is_public_key, {"public": public}, result)
        return [claim, self.question("decode", {"p": public}, result)]

    def verification(
        self, public: bytes, message: Inputs, sig: bytes, result: Verdict, is_der: bool = False
    ) -> list[Item]:
        """`message` is from `hashed`, or has only a digest."""
        judge = ecdsa_verify.judge_der_digest if is_der else ecdsa_verify.judge_digest
        inputs = {"public": public, "digest": message["digest"], "sig": sig}
        op = "ecdsa_verify_der" if is_der else "ecdsa_verify"
        return [self.claim(judge, inputs, result), self.question(op, {**message, **inputs}, result)]

    def signing(self, values: Values, message: Inputs, r: str, s: str) -> list[Claim]:
        """That the private key `d` and the nonce `k` give the values named `r` and `s`."""
        secrets = {"private": values.scalar("d", self.curve), "k": values.scalar("k", self.curve)}
        return [
            self.output(
                _r_or_s,
                {**secrets, "digest": message["digest"], "which": which},
                name,
                values.number(name, self.curve.scalar_size),
            )
            for which, name in ((b"r", r), (b"s", s))
        ]
