"""What a file claims about its cases, in one form for every format.

Readers hand the claims over a batch at a time, so that only a few batches are ever in memory.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from pydantic import BaseModel, field_validator

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.documents import PastLimitError
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Columns, Inputs, Judge, Output
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy

T = TypeVar("T")

MAX_CASES = 100_000
BATCH_CASES = 512  # so that the cases being judged stay in the processor's cache
BATCH_BYTES = 1 << 19
MAX_SHOWN_CHARACTERS = 400  # more than the longest point has in hex


def shortened(value: Any) -> Any:
    """A file's value, cut to a length that a report can afford to repeat."""
    if isinstance(value, str) and len(value) > MAX_SHOWN_CHARACTERS:
        return value[:MAX_SHOWN_CHARACTERS] + "..."
    return value


class Mismatch(BaseModel):
    id: str
    field: str
    found: Any
    expected: Any

    _shorten = field_validator("id", "found")(shortened)


class Unsupported(BaseModel):
    id: str
    reason: str

    _shorten = field_validator("id")(shortened)


class Note(BaseModel):
    """Something about a case that is worth knowing, and is no error."""

    id: str
    text: str

    _shorten = field_validator("id")(shortened)


Finding = Mismatch | Unsupported | Note


class Terms(NamedTuple):
    """How some claims are to be judged."""

    curve: Curve
    judge: Judge
    output_name: str = ""  # the file's name for the output, if it states one
    policy: Policy = DEFAULT_POLICY
    optional_flags: frozenset[str] = frozenset()  # which a case need not state


class Claim(Struct):
    """That these inputs have this verdict and output. A case may make several."""

    id: str
    terms: Terms
    inputs: Inputs
    result: Verdict
    out: Output = None


class Question(Struct):
    """A case as an operation's inputs, for an implementation to answer. A case may have several."""

    id: str
    curve: Curve
    op: str
    inputs: Inputs  # an ECDSA message may be only a digest, or have a hash that no operation takes
    result: Verdict | None  # None if the file's verdict is about something else
    policy: Policy = DEFAULT_POLICY
    comment: str = ""
    part: str = ""  # tells a case's later question from its first
    is_ordinary: bool = False  # the file says that its inputs are random, and nothing special


def is_our_random_case(case_id: str) -> bool:
    return case_id.split("/", 3)[2:3] == ["random"]


class Details(Struct):
    """What only our own format states about a case."""

    flags: Sequence[str]
    also: Sequence[bytes]


class Block(NamedTuple):
    """Claims with the same terms, as columns: an object for each costs as much as judging it."""

    terms: Terms
    ids: Sequence[str]
    inputs: Columns
    results: Sequence[Verdict]
    outs: Sequence[Output]
    details: Sequence[Details] | None = None  # None for an outside file


class Batch(NamedTuple):
    """The claims of some neighbouring cases, and what reading them has already shown."""

    blocks: list[Block]
    findings: list[Finding]


class Reader(Protocol):
    """An opened file, whose cases are known to be within `MAX_CASES`."""

    case_count: int
    title: str  # for the ids of its cases, if a file's name would not tell them from others

    def batches(self) -> Iterator[Batch]:
        """Reads the cases from the start. One that cannot be read raises `BadDocumentError`."""

    def questions(self) -> Iterator[Question | Unsupported]:
        """Likewise. A case that is unsupported may have a question all the same."""


def check_count(count: int, of_what: str = "cases", limit: int = MAX_CASES) -> None:
    if count > limit:
        raise PastLimitError(f"the file has more than {limit} {of_what}, which is the limit")


def in_batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Neighbouring items, until they reach `BATCH_CASES` in number or `BATCH_BYTES` in size."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == BATCH_CASES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _size_of(item: Claim | Finding) -> int:
    if not isinstance(item, Claim):
        return 0
    output_size = len(item.out) if isinstance(item.out, bytes) else 0
    return output_size + sum(map(len, item.inputs.values()))


def _block_of(terms: Terms, claims: list[Claim]) -> Block:
    return Block(
        terms,
        ids=[claim.id for claim in claims],
        inputs={name: [claim.inputs[name] for claim in claims] for name in claims[0].inputs},
        results=[claim.result for claim in claims],
        outs=[claim.out for claim in claims],
    )


def batches_of(items: Iterable[Claim | Finding]) -> Iterator[Batch]:
    """For a reader that takes one case at a time."""
    for neighbours in in_batches(items, _size_of):
        by_terms = defaultdict(list)
        findings = []
        for item in neighbours:
            if isinstance(item, Claim):
                by_terms[item.terms].append(item)
            else:
                findings.append(item)
        yield Batch([_block_of(terms, claims) for terms, claims in by_terms.items()], findings)
