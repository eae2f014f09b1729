"""What a run tests."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from curveproof.conformance.run.waivers import id_matches
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.custom import checked_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import select_suites
from curveproof.vectors.judging.policies import Policy, parse_policy

Suite = tuple[Curve, str]


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def splits_suites(self, suites: Sequence[Suite]) -> bool:
        """Whole suites are dealt out when there are enough, so each is generated only once."""
        return len(suites) < self.of

    def suites(self, suites: Sequence[Suite]) -> list[Suite]:
        if self.splits_suites(suites):
            return list(suites)
        # Suites of one curve share work, so whole curves are dealt out when there are many.
        # Either order puts suites of like cost side by side, which evens the shards out.
        sizes = Counter(curve for curve, _ in suites)
        if len(sizes) >= 4 * self.of:
            curves = sorted(sizes, key=lambda curve: sizes[curve] * curve.order.bit_length() ** 2)
            return [suite for suite in suites if suite[0] in curves[self.number - 1 :: self.of]]
        ranked = sorted(suites, key=lambda suite: (suite[1], suite[0].order))
        return [suite for suite in suites if suite in ranked[self.number - 1 :: self.of]]


def parse_shard(text: str | None) -> Shard:
    if text is None:
        return Shard()
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise CurveproofError(f"a shard is I/N with I from 1 to N, as in 2/4, not {text!r}")
    return Shard(int(match[1]), int(match[2]))


class Plan(BaseModel):
    """An empty list means all that the implementation supports."""

    curves: list[str] = []
    ops: list[str] = []
    cases: list[str] = []  # ids or glob patterns
    seed: str = "0"
    policy: str = "default"  # a comma list of names and FLAG=accept|reject
    shard: str | None = None
    own_curve: dict[str, Any] | None = None  # the parameters of one that the catalogue lacks

    def rules(self) -> Policy:
        return parse_policy([self.policy])

    def suites(self) -> list[Suite]:
        """Raises a CurveproofError for a name that means nothing."""
        self.rules()
        parse_shard(self.shard)
        own = [checked_curve(self.own_curve)] if self.own_curve else []
        curves = dict.fromkeys([*map(find_curve, self.curves), *own]) or all_curves()
        suites = select_suites(curves, self.ops)
        return [(curve, op) for curve, op in suites if self.may_cover(f"{curve.name}/{op}/")]

    def may_cover(self, prefix: str) -> bool:
        """Told from how a pattern starts, so that replaying one case builds one suite."""
        starts = [re.split(r"[*?[]", pattern)[0] for pattern in self.cases] or [""]
        return any(start.startswith(prefix) or prefix.startswith(start) for start in starts)

    def choose(self, cases: Iterable[Case]) -> list[Case]:
        if not self.cases:
            return list(cases)
        return [c for c in cases if any(id_matches(c.id, pattern) for pattern in self.cases)]

    def replay(self, ids: Iterable[str], target: str) -> str:
        words = ["curveproof", "check", *(word for id_ in ids for word in ("--case", id_))]
        words += ["--seed", self.seed] * (self.seed != "0")
        words += ["--policy", self.policy] * (self.policy != "default")
        return f"{shlex.join(words)} {target}"

    def settings(self) -> dict[str, Any]:
        """The fields that a report repeats."""
        shard = self.shard and "{}/{}".format(*parse_shard(self.shard))
        return {"seed": self.seed, "policy": self.rules().name, "cases": self.cases, "shard": shard}
