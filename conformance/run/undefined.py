"""Inputs for which a library documents no behaviour. They are not sent (docs/ci.md)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from curveproof.conformance.report.model import Failure
from curveproof.conformance.text import plain
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import operation_names

# By operation, or by EVERY_OPERATION: the flags of such inputs.
Declaration = Mapping[str, Sequence[str]]

EVERY_OPERATION = "*"
# To tell these from good inputs is all that an operation is for.
NEVER_UNDEFINED = ("false-signature", "not-in-subgroup")
MAX_PROBLEMS = 10

# What a caller chooses for itself, and so can be asked to get right.
OWN_INPUT_FLAGS = {
    "zero-scalar",
    "unreduced-scalar",
    "oversize-scalar",
    "unreduced-operand",
    "inverse-of-zero",
    "non-square",
    "empty-sum",
    "zero-private-key",
    "unreduced-private-key",
    "short-digest",
    "long-digest",
}
# The same, where the points are operands that the caller has already checked.
OWN_POINT_FLAGS = {
    "off-curve",
    "non-canonical",
    "non-canonical-x",
    "infinity-input",
    "infinity-as-origin",
    "infinity-result",
    "equal-points",
    "small-order",
    "mixed-order",
}
PEER_INPUTS = {"public", "sig"}
# A point that is being decoded or checked is one that nobody has checked yet.
CHECKING_OPERATIONS = {"decode", "decode_zcash", "in_subgroup"}


class Undefined(NamedTuple):
    """The declaration that holds in a run."""

    by_operation: dict[str, list[str]]

    def flags_in(self, op: str) -> frozenset[str]:
        for_all = self.by_operation.get(EVERY_OPERATION, [])
        return frozenset([*for_all, *self.by_operation.get(op, [])])


def problems_in(declaration: Declaration) -> list[str]:
    """A sentence for each of the first few entries that can have no effect."""
    return [plain(problem, 200) for problem in _problems(declaration)][:MAX_PROBLEMS]


def _problems(declaration: Declaration) -> Iterator[str]:
    for op, flags in declaration.items():
        if not _is_operation(op):
            yield f"undefined: unknown operation {op[:80]!r}"
        for flag in flags:
            if flag not in FLAGS:
                yield f"undefined: unknown flag {flag[:80]!r}; `curveproof flags` lists them"
            elif flag in NEVER_UNDEFINED:
                yield f"undefined: {flag} cannot be declared, since refusing it is the whole job"


def _is_operation(key: str) -> bool:
    return key == EVERY_OPERATION or key in operation_names()


def combine(declarations: Iterable[Declaration], policy: Policy) -> Undefined:
    """Their union, without the flags on which the user has required a behaviour."""
    required = {rule.partition("=")[0] for rule in policy.name.split(",") if "=" in rule}
    allowed = FLAGS.keys() - NEVER_UNDEFINED - required
    merged: dict[str, set[str]] = {}
    for declaration in declarations:
        for op, flags in declaration.items():
            if _is_operation(op):
                merged.setdefault(op, set()).update(allowed.intersection(flags))
    return Undefined({op: sorted(flags) for op, flags in sorted(merged.items()) if flags})


def flags_to_suggest(failures: Sequence[Failure]) -> list[str]:
    """The flags that these failures of one suite all carry, and that a report may propose to
    declare. None of them is about a peer's key or signature."""
    first = failures[0]
    flags = set(OWN_INPUT_FLAGS)
    if first.op not in CHECKING_OPERATIONS and PEER_INPUTS.isdisjoint(first.inputs):
        flags |= OWN_POINT_FLAGS
    return sorted(flags.intersection(*(failure.flags for failure in failures)))
