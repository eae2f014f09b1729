"""What an operation says about itself. Files, schemas, docs and diagnosis all derive from this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.text_inputs import TEXT_INPUTS
from curveproof.vectors.encodings.values import EDDSA_KEY, PRIVATE_KEY, XDH_KEY, ValueType
from curveproof.vectors.judging.judgement import Inputs, Judge, Judgement, inputs_of
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations.curve_sets import CurveSet, is_bls12
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

# Names become parts of ids, file names and C identifiers.
NAME_PATTERN = "[a-z][a-z0-9_]*"


class InputBuilder(NamedTuple):
    """Turns the families' probes of some kinds into one operation's inputs."""

    kinds: set[Kind]
    build: Callable[[SearchContext, Probe], Inputs | None]  # None if no input meets the probe
    suffix: str = ""  # of the id, where two builders take the same probe
    remark: str = ""  # added to the comment
    curves: CurveSet | None = None  # if only these curves' suites get its cases


class ReviewedCase(Protocol):
    """What a review needs to know of a case."""

    id: str
    inputs: dict[str, str]
    out: str | bool | None
    also: list[str] | None


class Fault(NamedTuple):
    """What a review finds wrong with an output."""

    sentence: str
    repeats: str | None = None  # the id of an earlier case, if this output reuses its nonce
    cause: str | None = None  # the id of one in the catalogue, if the output alone shows it


# A case that is not `invalid`, and the output that an implementation gave, in lower-case hex.
GivenOutput = tuple[ReviewedCase, str | bool]
# Takes a suite's outputs all at once, and gives the fault of each, or None.
Review = Callable[[Curve, Sequence[GivenOutput]], list[Fault | None]]
# Takes the scalar that an operation is given, and gives the one by which it multiplies.
Multiplier = Callable[[Curve, int], int]

# An input of one of these types is always a secret.
KEY_TYPES = (PRIVATE_KEY, XDH_KEY, EDDSA_KEY)


# In a smaller group than this, honest random values do repeat.
MIN_BITS_FOR_UNIQUE_VALUES = 64


class RandomValue(NamedTuple):
    """A secret number that an implementation chooses, and that should be uniform below `limit`."""

    name: str  # "nonce" or "key"
    read: Callable[[Curve, Inputs, bytes], int]  # from a call's inputs and its right output
    limit: Callable[[Curve], int] = lambda curve: curve.order
    lowest_bit: Callable[[Curve], int] = lambda curve: 0  # the bits below it are not read


class HiddenSecret(NamedTuple):
    """A secret number that an operation derives or draws, and that no input states."""

    name: str  # such as "nonce"
    # Takes the inputs and right outputs of many calls to one implementation, and gives each one's.
    recover: Callable[[Curve, Sequence[tuple[Inputs, bytes]]], list[int]]
    fixed_length: bool = False  # it always has the same number of bits


WRONG_OUTPUT = Fault("The output is wrong.")


def compare_with_expected(curve: Curve, outputs: Sequence[GivenOutput]) -> list[Fault | None]:
    """The usual review: an output must be the case's `out`, or one in its `also`."""
    return [
        None if got == case.out or got in (case.also or ()) else WRONG_OUTPUT
        for case, got in outputs
    ]


def as_given(curve: Curve, k: int) -> int:
    """The usual multiplier."""
    return k


@dataclass(frozen=True, kw_only=True)
class Operation:
    """A function that implementations offer. One name may be declared once for each set of curves
    on which it means something different."""

    name: str
    summary: str  # a sentence on what the output is, with the standard's section
    curves: CurveSet
    inputs: Mapping[str, ValueType]  # in the order of the judge's parameters
    output: ValueType
    judge: Judge
    builders: Sequence[InputBuilder]
    review: Review = compare_with_expected
    compares_cases: bool = False  # the review needs a whole suite's answers from one process
    multiplier: Multiplier = as_given
    may_assume_subgroup: bool = False  # on BLS12 curves; see `poses`
    secrets: tuple[str, ...] = ()  # the inputs, besides private keys, that time must not reveal
    hidden_secret: HiddenSecret | None = None
    random_value: RandomValue | None = None  # `check` takes a sample of it

    def __post_init__(self) -> None:
        """Refuses a faulty declaration at import, and not in the middle of someone's run."""
        for name in (self.name, *self.inputs):
            if not re.fullmatch(NAME_PATTERN, name):
                raise ValueError(f"{self.name}: the name {name!r} does not match {NAME_PATTERN}")
        if tuple(self.inputs) != inputs_of(self.judge):
            raise ValueError(
                f"{self.name} declares the inputs ({', '.join(self.inputs)}),"
                f" but its judge takes ({', '.join(inputs_of(self.judge))})"
            )
        if unknown := set(self.secrets) - set(self.inputs):
            raise ValueError(f"{self.name}: the secret {min(unknown)!r} is not an input")
        for name, value_type in self.inputs.items():
            if value_type.is_text != (name in TEXT_INPUTS):
                form = "text" if name in TEXT_INPUTS else "hex"
                raise ValueError(f"{self.name}: adapters read an input named {name!r} as {form}")
            for source in value_type.derived_from:
                if self.input_of(source) is None:
                    raise ValueError(f"{self.name}: {name} needs an input that is a {source.name}")

    def poses(self, judgement: Judgement, policy: Policy) -> bool:
        """Whether a judged case belongs in a suite.

        Libraries for BLS12 curves multiply by an endomorphism, and leave it to their caller to
        check the subgroup. So they get other points only if the policy has a rule for those.
        """
        if self.may_assume_subgroup and is_bls12(judgement.curve):
            outside = judgement.flags & {"small-order", "mixed-order"}
            if not outside.issubset(policy.rules):
                return False
        return not judgement.doubt

    def input_of(self, wanted: ValueType | type[ValueType]) -> str | None:
        """The name of the first input of this type, or of any type of this class."""
        for name, value_type in self.inputs.items():
            if value_type is wanted or (
                isinstance(wanted, type) and isinstance(value_type, wanted)
            ):
                return name
        return None

    @cached_property
    def secret_inputs(self) -> list[str]:
        inputs = self.inputs.items()
        return [name for name, its in inputs if its in KEY_TYPES or name in self.secrets]

    @property
    def takes_secret(self) -> bool:
        return bool(self.secret_inputs or self.hidden_secret)

    @cached_property
    def derived_inputs(self) -> dict[str, list[str]]:
        """The inputs that follow from others, such as a digest, each with the names of those."""
        return {
            name: [str(self.input_of(source)) for source in value_type.derived_from]
            for name, value_type in self.inputs.items()
            if value_type.derived_from
        }

    @cached_property
    def free_inputs(self) -> dict[str, ValueType]:
        """The inputs that do not follow from others."""
        return {name: its for name, its in self.inputs.items() if not its.derived_from}
