"""A sample of secret values, and what may be found wrong with it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["reuse", "bias", "structure", "relation", "dependence"]


class Weakness(NamedTuple):
    kind: Kind
    seen: str  # a sentence
    shown_by: Sequence[int] = ()  # the values to plot, if not the sample's own


@dataclass(frozen=True)
class Sample:
    """The values, in the order in which they were made. They should be uniform below `limit`."""

    plural: str  # such as "nonces"
    values: Sequence[int]
    limit: int  # the prime n, or a power of two
    lowest_bit: int = 0  # its place in the value as the user knows it
    keys: Sequence[int] = ()  # for nonces, that of each signature
    digests: Sequence[int] = ()  # likewise, as ECDSA's number e

    def __len__(self) -> int:
        return len(self.values)

    @property
    def bits(self) -> int:
        return (self.limit - 1).bit_length()

    @property
    def hides_signs(self) -> bool:
        """Whether we may be seeing n - k in place of k."""
        return self.limit % 2 == 1

    @property
    def counted(self) -> str:
        return f"{len(self):,} {self.plural}"

    @cached_property
    def folded(self) -> list[int]:
        """The same for k as for n - k, where we cannot tell them apart."""
        if not self.hides_signs:
            return list(self.values)
        return [min(value, self.limit - value) for value in self.values]

    def slack(self, bit: int) -> float:
        """How far from a fair coin this bit may be, whatever the bits above it are."""
        return self.limit % (2 << bit) / self.limit

    def under_one_key(self) -> "Sample":
        return self._with_commonest(self.keys)

    def of_one_digest(self) -> "Sample":
        return self._with_commonest(self.digests)

    def with_inputs_of_their_own(self) -> "Sample":
        """The signatures whose key and digest no other has."""
        keys, digests = Counter(self.keys), Counter(self.digests)
        pairs = zip(self.keys, self.digests, strict=True)
        return self._part([keys[key] == digests[digest] == 1 for key, digest in pairs])

    def _with_commonest(self, inputs: Sequence[int]) -> "Sample":
        [(commonest, _)] = Counter(inputs).most_common(1)
        return self._part([each == commonest for each in inputs])

    def _part(self, is_kept: Sequence[bool]) -> "Sample":
        def kept(items: Sequence[int]) -> list[int]:
            return [item for item, keep in zip(items, is_kept, strict=True) if keep]

        return replace(
            self, values=kept(self.values), keys=kept(self.keys), digests=kept(self.digests)
        )


def bit_columns(values: Sequence[int], bits: int) -> list[int]:
    """For each bit from the lowest, a number that has this bit of every value."""
    text = "".join(f"{value:0{bits}b}" for value in values)
    return [int(text[bits - 1 - bit :: bits], 2) for bit in range(bits)]
