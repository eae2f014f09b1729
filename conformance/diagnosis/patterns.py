"""Explains failures by a trait that they share and that passing cases mostly lack.

The best trait is the one that tells most, in bits, about which cases fail. Its cases are then set
aside, and the search repeats on the failures that are left.
"""

from collections import defaultdict
from collections.abc import Mapping, Set
from math import log2
from typing import NamedTuple

from curveproof.conformance.diagnosis.causes import CAUSES, Finding
from curveproof.conformance.diagnosis.traits import RECODING, Trait
from curveproof.vectors.search.targets import Recoding

# One cause is likelier than several, so a trait with these shares of the failures is tried first.
NEARLY_ALL, MOST = 0.9, 0.6
# Scattered failures fall on every large family, so a trait's cases must fail this much more often
# than cases in general.
MIN_LIFT = 1.15
# This share of a trait's cases must fail, unless they are only aimed at the fault.
MIN_FAILING_SHARE = 0.5
# One failure among this many aimed cases could have any cause.
LARGE_FAMILY = 400
# What a trait must tell, if it explains only some of the failures.
SIGNIFICANT_BITS = 12
# Of two traits that fit alike, a fact about the values says more than a family's aim.
BONUS_BITS_FOR_A_FACT = 0.5
MAX_RECODINGS_NAMED = 6


class _Fit(NamedTuple):
    """How well a trait explains the failures."""

    trait: Trait
    hits: int  # its cases that fail
    coverage: float  # their share of all failures
    bits: float  # what it tells about which cases fail


def _bits_to_list(failed: int, total: int) -> float:
    """The bits that it takes to say which `failed` of `total` cases fail."""
    return sum(-count * log2(count / total) for count in (failed, total - failed) if count)


def _fit(trait: Trait, members: Set[str], cases: Set[str], failed: Set[str]) -> _Fit | None:
    """None if the trait's cases do not fail often enough for it to be a cause."""
    size, hits = len(members & cases), len(members & failed)
    if trait.strict and hits < size:
        return None
    lift = 1 if hits >= NEARLY_ALL * len(failed) else MIN_LIFT
    if hits * len(cases) <= lift * size * len(failed):
        return None
    hit_as_aimed = trait.aimed and (hits > 1 or size < LARGE_FAMILY)
    if hits < MIN_FAILING_SHARE * size and not hit_as_aimed:
        return None
    before = _bits_to_list(len(failed), len(cases))
    inside = _bits_to_list(hits, size)
    outside = _bits_to_list(len(failed) - hits, len(cases) - size)
    return _Fit(trait, hits, hits / len(failed), before - inside - outside)


def _rank_as_only_cause(fit: _Fit) -> tuple[float, bool]:
    """Here and below, an intermediate value loses a tie: it follows from the inputs."""
    bonus = 0 if fit.trait.aimed else BONUS_BITS_FOR_A_FACT
    return fit.bits + bonus, not fit.trait.is_intermediate


def _rank_as_one_of_several(fit: _Fit) -> tuple[float, bool]:
    return fit.bits * fit.coverage, not fit.trait.is_intermediate


def _best_trait(
    members: Mapping[Trait, Set[str]], cases: Set[str], failed: Set[str], is_first: bool
) -> Trait | None:
    fits = [fit for trait, ids in members.items() if (fit := _fit(trait, ids, cases, failed))]
    if is_first:
        for share in (NEARLY_ALL, MOST):
            if covering := [fit for fit in fits if fit.coverage >= share]:
                return max(covering, key=_rank_as_only_cause).trait
    if significant := [fit for fit in fits if fit.bits >= SIGNIFICANT_BITS and fit.hits > 1]:
        return max(significant, key=_rank_as_one_of_several).trait
    return None


def _name_recodings(recodings: list[Recoding]) -> str:
    """A sentence on the methods for which the failing scalars were made."""
    # A lengthened scalar is also some other method's, so it is named only for want of another.
    direct = [recoding for recoding in recodings if recoding.addition != "lengthened"]
    distinct = dict.fromkeys(direct or recodings)
    names = [f"{method} ({addition} addition)" for method, addition in distinct]
    listing = ", ".join(names[:MAX_RECODINGS_NAMED])
    if len(names) > MAX_RECODINGS_NAMED:
        listing += f" and {len(names) - MAX_RECODINGS_NAMED} more"
    return f"They fit these recodings and widths: {listing}."


def _sentence(trait: Trait, hits: int, size: int, others_fail: bool) -> str:
    _, title = CAUSES[trait.cause]
    if size == 1:
        extent = "the one case fails"
    elif hits == size:
        extent = f"all {hits} cases fail"
    else:
        extent = f"{hits} of the {size} cases fail"
    ending = "." if others_fail else ", and no other does."
    return f"{title}: {extent} where {trait.where}{ending}"


def explain_pattern(
    traits: Mapping[str, Set[Trait]], failures: Set[str], recodings: Mapping[str, Recoding]
) -> dict[str, Finding]:
    """Findings for the failures that some trait explains. Everything is by case id.

    `traits` has the passing cases and the failures that are still unexplained.
    """
    members: dict[Trait, set[str]] = defaultdict(set)
    for case, its_traits in traits.items():
        for each in sorted(its_traits):  # so that ties fall the same way in every run
            members[each].add(case)

    cases, failed = set(traits), set(failures)
    findings: dict[str, Finding] = {}
    while failed and (trait := _best_trait(members, cases, failed, is_first=not findings)):
        group = members[trait] & cases
        hits = group & failed
        sentence = _sentence(trait, len(hits), len(group), others_fail=bool(failures - group))
        made_for = [recodings[case] for case in sorted(hits) if case in recodings]
        if trait == RECODING and made_for:
            sentence += " " + _name_recodings(made_for)
        findings |= dict.fromkeys(hits, Finding(trait.cause, sentence))
        cases -= group
        failed -= hits
    return findings
