"""What a run tests: curves, operations and cases, under which seed and policy."""

import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, Self

from pydantic import BaseModel

from curveproof.conformance.report.model import DEFAULT_MIN_TESTED
from curveproof.conformance.run.shards import Suite, parse_shard
from curveproof.conformance.run.undefined import problems_in
from curveproof.conformance.run.vector_files import read_files, suites_in
from curveproof.conformance.text import plain
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.curves.custom import checked_curve, name_warnings, with_own_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.suites import select_suites
from curveproof.vectors.judging.policies import Policy, parse_policy
from curveproof.vectors.operations import check_operation_name

DEFAULT_EXPERIMENTS = 2000  # cases that diagnosis may ask in a run
DEFAULT_SAMPLES = 4000  # signatures or keys in a suite, for their statistics
MAX_SAMPLES = 200_000

__all__ = [
    "DEFAULT_EXPERIMENTS",
    "DEFAULT_SAMPLES",
    "MAX_SAMPLES",
    "Plan",
    "Suite",
    "check_min_tested",
    "id_matches",
    "suite_name",
]


def suite_name(suite: Suite) -> str:
    curve, op = suite
    return f"{curve.name}/{op}"


def id_matches(case_id: str, pattern: str) -> bool:
    return case_id == pattern or fnmatchcase(case_id, pattern)


def _may_match_in(suite: Suite, pattern: str) -> bool:
    """Told from how the pattern starts, so that replaying one case builds one suite."""
    fixed_start = re.split(r"[*?[]", pattern)[0]
    prefix = f"{suite_name(suite)}/"
    return fixed_start.startswith(prefix) or prefix.startswith(fixed_start)


def check_min_tested(percent: float) -> None:
    if not 0 <= percent <= 100:
        raise CurveproofError(f"min-tested is a percentage from 0 to 100, not {percent:g}")


class Plan(BaseModel):
    """An empty list means all that the implementation supports."""

    curves: list[str] = []
    ops: list[str] = []
    cases: list[str] = []  # ids or glob patterns
    seed: str = "0"
    policy: str = "default"  # a comma list of names and FLAG=accept|reject
    shard: str | None = None
    own_curve: dict[str, Any] | None = None  # the parameters of one that the catalogue lacks
    vectors: list[str] = []  # paths of files, whose cases take the place of the generated ones
    min_tested: float = DEFAULT_MIN_TESTED
    experiments: int = DEFAULT_EXPERIMENTS
    samples: int = DEFAULT_SAMPLES
    undefined: dict[str, list[str]] = {}  # adds to what the adapter declares

    def rules(self) -> Policy:
        return parse_policy([self.policy])

    def suites(self) -> list[Suite]:
        """Raises a CurveproofError for a name or a setting that means nothing."""
        self.rules()
        parse_shard(self.shard)
        check_min_tested(self.min_tested)
        if self.experiments < 0:
            raise CurveproofError(f"experiments is a number of cases, not {self.experiments}")
        if not 0 <= self.samples <= MAX_SAMPLES:
            raise CurveproofError(f"samples is from 0 to {MAX_SAMPLES:,}, not {self.samples:,}")
        if problems := problems_in(self.undefined):
            raise CurveproofError(problems[0])
        if self.vectors:
            suites = self._suites_of_files()
        else:
            suites = select_suites(self._chosen_curves(), self.ops)
        if not self.cases:
            return suites
        return [s for s in suites if any(_may_match_in(s, pattern) for pattern in self.cases)]

    def _suites_of_files(self) -> list[Suite]:
        curves = {find_curve(name).name for name in self.curves}
        ops = set(map(check_operation_name, self.ops))
        return [
            (curve, op)
            for curve, op in suites_in(read_files(self.vectors))
            if (curve.name in curves or not curves) and (op in ops or not ops)
        ]

    def _chosen_curves(self) -> list[Curve]:
        curves = [find_curve(name) for name in self.curves]
        if self.own_curve:
            if not curves:
                # A replay keeps the run's curve file, although its case may be of another curve.
                spelled_out = {pattern.partition("/")[0] for pattern in self.cases}
                curves = [curve for curve in all_curves() if curve.name in spelled_out]
            curves = with_own_curve(curves, checked_curve(self.own_curve))
        return list(dict.fromkeys(curves or all_curves()))

    def named_curves(self) -> list[str]:
        """The curves that the user asked for, each of which must be tested."""
        names = [find_curve(name).name for name in self.curves]
        if self.own_curve and not self.cases:
            names.append(self.own_curve["name"])
        return list(dict.fromkeys(names))

    def spelled_out_curves(self) -> set[str]:
        """Those, the curves of the files, and those that the ids of chosen cases start with."""
        names = {*self.named_curves(), *(pattern.partition("/")[0] for pattern in self.cases)}
        if self.vectors:
            names.update(curve.name for curve, _ in self._suites_of_files())
        return names

    def warnings(self) -> list[str]:
        return name_warnings(checked_curve(self.own_curve)) if self.own_curve else []

    def narrowed(self, changes: dict[str, Any]) -> Self:
        """With these fields changed, and without the names that they leave nothing of."""
        plan = self.model_copy(update=changes)
        suites = plan.suites()
        if not suites or changes.keys().isdisjoint({"curves", "ops", "cases"}):
            return plan
        curves = {curve for curve, _ in suites}
        ops = {op for _, op in suites}
        still_needed = {
            "curves": [name for name in plan.curves if find_curve(name) in curves],
            "ops": [op for op in plan.ops if op in ops],
            "cases": [p for p in plan.cases if any(_may_match_in(suite, p) for suite in suites)],
        }
        return plan.model_copy(update=still_needed | changes)

    def choose(self, cases: Iterable[Case]) -> list[Case]:
        if not self.cases:
            return list(cases)
        return [c for c in cases if any(id_matches(c.id, pattern) for pattern in self.cases)]

    def replay(self, ids: Iterable[str], target: str) -> str:
        """A command that runs these cases alone. `target` names the implementation."""
        words = ["curveproof", "check"]
        for case_id in ids:
            words += ["--case", case_id]
        # Even the defaults are spelled out, because a curveproof.toml may have others.
        rules = self.rules().name.split(",")
        names = [rule for rule in rules if "=" not in rule]
        requirements = [rule for rule in rules if "=" in rule]
        words += ["--seed", self.seed, "--policy", ",".join(names) or "default"]
        if requirements:
            words += ["--require", ",".join(requirements)]
        if any("/sample/" in word for word in words):
            words += ["--samples", str(self.samples)]
        return f"{shlex.join(words)} {target}"

    def settings(self) -> dict[str, Any]:
        """The fields that a report repeats."""
        return {
            "seed": self.seed,
            "policy": self.rules().name,
            "cases": self.cases,
            "vectors": [plain(path, 300) for path in self.vectors],
            "shard": self.shard and str(parse_shard(self.shard)),
            "min_tested": self.min_tested,
        }
