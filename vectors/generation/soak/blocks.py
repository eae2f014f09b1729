"""Blocks of a soak's cases, and the ids that name them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.vectors.families import Family, stream_label
from curveproof.vectors.generation.soak.layouts import Layout
from curveproof.vectors.generation.soak.recipes import PROBES, ProbeFields, Recipe, recipes_for
from curveproof.vectors.generation.suites import (
    Draft,
    GeneratedCase,
    JudgedDraft,
    drafts_of,
    judged_drafts,
)
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import Operation, find_operation
from curveproof.vectors.search.context import SearchCache, SearchContext
from curveproof.vectors.search.probes import Probe

KEY_BYTES = 8
# A case's id goes on with its number in the block.
BLOCK_ID = re.compile(
    r"(?P<curve>[^/]+)/(?P<op>[^/]+)/soak/(?P<recipe>[^/]+)"
    r"/(?P<form>radix|montgomery)-(?P<radix>25\.5|[1-6][0-9])/(?P<key>[0-9a-f]{16})/"
)


class Block(NamedTuple):
    """A few hundred cases. They depend on these fields alone, and not on the run's seed."""

    curve: Curve
    op: str
    recipe: str
    layout: Layout
    key: str  # KEY_BYTES in hex

    @property
    def operation(self) -> Operation:
        return find_operation(self.curve, self.op)

    def find_recipe(self) -> Recipe | None:
        recipes = recipes_for(self.curve, self.operation)
        return next((recipe for recipe in recipes if recipe.name == self.recipe), None)

    @property
    def family_name(self) -> str:
        return f"soak/{self.recipe}/{self.layout.name}/{self.key}"

    def probe_fields(self, cache: SearchCache) -> list[ProbeFields]:
        """With the cache of another seed than the key, they are others of the same kind."""
        if not (recipe := self.find_recipe()):
            return []
        ctx = cache.context(stream_label(self.family_name, recipe.gives))
        return list(islice(recipe.search(ctx, self.layout), PROBES))

    def drafts(self, cache: SearchCache) -> Iterator[Draft]:
        if not (recipe := self.find_recipe()):
            return iter(())
        comment = "The inputs are random."
        if recipe.subject:
            comment = f"{recipe.subject} {self.layout.words}."

        def search(ctx: SearchContext) -> Iterator[Probe]:
            for number, fields in enumerate(self.probe_fields(ctx.cache)):
                yield Probe(str(number), comment, **fields)

        family = Family(self.family_name, recipe.gives, search, target=recipe.target)
        return drafts_of(family, cache, self.operation)

    def judged(self, policy: Policy) -> list[JudgedDraft]:
        """No two have the same inputs, if they have any."""
        cache = SearchCache(self.curve, self.key)
        by_inputs: dict[object, JudgedDraft] = {}
        for each in judged_drafts(cache, self.operation, list(self.drafts(cache)), policy):
            by_inputs.setdefault(tuple(each.inputs.values()) or each.id, each)
        return list(by_inputs.values())

    def cases(self, policy: Policy) -> list[GeneratedCase]:
        operation = self.operation
        return [each.as_case(operation, policy) for each in self.judged(policy)]


def block_of(curve: Curve, op: str, case_id: str) -> Block | None:
    """The block of this suite that an id, or a pattern, starts by naming."""
    match = BLOCK_ID.match(case_id)
    if not match or (match["curve"], match["op"]) != (curve.name, op):
        return None
    layout = Layout(float(match["radix"]), is_montgomery=match["form"] == "montgomery")
    return Block(curve, op, match["recipe"], layout, match["key"])


def soak_cases(curve: Curve, op: str, ids: Iterable[str], policy: Policy) -> list[GeneratedCase]:
    """All the cases of the blocks that these ids or patterns name in one suite."""
    blocks = dict.fromkeys(block_of(curve, op, case_id) for case_id in ids)
    return [case for block in blocks if block for case in block.cases(policy)]


def pattern_of_companions(case_id: str) -> str:
    """Matches the cases that are sent along with this one: its block, or else its suite."""
    if match := BLOCK_ID.match(case_id):
        return f"{match[0]}*"
    curve, op, _ = case_id.split("/", 2)
    return f"{curve}/{op}/*"
