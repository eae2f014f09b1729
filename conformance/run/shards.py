"""Shares a run out between the jobs of a CI matrix."""

import re
from collections import Counter
from collections.abc import Sequence, Sized
from typing import NamedTuple, TypeVar

from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError

T = TypeVar("T")
Suite = tuple[Curve, str]  # a curve and an operation's name

CURVES_TO_DEAL_OUT = 4  # for each shard; with fewer, the shares would be too uneven


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """Items are dealt out in turn, like cards."""
        return items[self.number - 1 :: self.of]

    def splits_suites(self, suites: Sized) -> bool:
        """Whole suites are dealt out when there are enough, so each is generated only once."""
        return len(suites) < self.of

    def suites(self, suites: Sequence[Suite]) -> list[Suite]:
        """Those of `suites` that this shard runs, in whole or in part."""
        if self.splits_suites(suites):
            return list(suites)
        # Suites of one curve share work, so whole curves are dealt out when there are many.
        # Either order puts suites of like cost side by side, which evens the shards out.
        sizes = Counter(curve for curve, _ in suites)
        if len(sizes) >= CURVES_TO_DEAL_OUT * self.of:
            by_cost = sorted(sizes, key=lambda curve: sizes[curve] * curve.order.bit_length() ** 2)
            our_curves = set(self.share(by_cost))
            return [(curve, op) for curve, op in suites if curve in our_curves]
        by_op_and_size = sorted(suites, key=lambda suite: (suite[1], suite[0].order))
        our_suites = set(self.share(by_op_and_size))
        return [suite for suite in suites if suite in our_suites]


def parse_shard(text: str | None) -> Shard:
    if text is None:
        return Shard()
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise CurveproofError(f"a shard is I/N with I from 1 to N, as in 2/4, not {text!r}")
    return Shard(int(match[1]), int(match[2]))
