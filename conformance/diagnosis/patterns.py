"""Picks the trait of the catalogue that the failures share and that passing cases mostly lack."""

from collections import Counter
from collections.abc import Set
from math import log2
from typing import NamedTuple

from curveproof.conformance.diagnosis.case_traits import target_of
from curveproof.conformance.diagnosis.evidence import Observation, Question
from curveproof.conformance.diagnosis.traits import ONLY_FOR_REFUSALS, RECODING, Trait
from curveproof.conformance.diagnosis.triggers.fitting import bits_saved
from curveproof.vectors.search.targets import Target

# One cause is likelier than several, so a trait with these shares of the failures is tried first.
NEARLY_ALL, MOST = 0.9, 0.6
# Scattered failures fall on every large family, so a trait's cases must fail this much more often
# than cases in general.
MIN_LIFT = 1.15
# This share of a trait's cases must fail, unless they are only aimed at the fault.
MIN_FAILING_SHARE = 0.5
# Scalars made for a recoding have many patterns, which set off other faults too. An unhandled
# doubling fails little else, so they must be this share of the failures.
MIN_SHARE_FOR_A_RECODING = 0.8
# What a trait must tell, if it explains only some of the failures.
BITS_FOR_A_PART = 10
# Of two traits that fit alike, a fact about the values says more than a family's aim.
BONUS_BITS_FOR_A_FACT = 0.5
# The chance that failures picked at random would fit some trait as well as a significant one.
MAX_CHANCE = 0.02


class TraitFit(NamedTuple):
    trait: Trait
    hits: int  # its cases that fail
    size: int  # all its cases
    bits: float  # what it tells about which cases fail
    is_significant: bool = False


def best_trait(question: Question, is_first: bool, ruled_out: Set[Trait]) -> TraitFit | None:
    """Goes by the suite's own cases. An experiment's are not a fair sample of a trait's."""
    failing = [each for each in question.failing() if not each.is_fresh]
    passing = [each for each in question.passing() if not each.is_fresh]
    failures, total = len(failing), len(failing) + len(passing)
    hits = Counter(trait for each in failing for trait in each.analysed.traits)
    sizes = hits + Counter(trait for each in passing for trait in each.analysed.traits)

    fits = [
        TraitFit(
            trait, hits[trait], sizes[trait], bits_saved(hits[trait], sizes[trait], failures, total)
        )
        for trait in sorted(hits.keys() - ruled_out)  # so that ties fall the same way in every run
        if _can_explain(trait, failing)
        and _fails_enough(trait, hits[trait], sizes[trait], failures, total)
    ]
    # What the first trigger leaves may still be all of one aim, as with a wrong carry.
    candidates = fits if is_first else [fit for fit in fits if fit.trait.aimed and fit.hits > 1]
    best = _best_as_only_cause(candidates, failures)
    best = best or _best_as_one_of_several(fits)
    if best is None:
        return None
    # Each trait that could have fitted as well gave chance another opportunity.
    rivals = sum(
        bits_saved(min(size, failures), size, failures, total) >= best.bits - 1e-9
        for size in sizes.values()
    )
    return best._replace(is_significant=best.bits >= log2(max(rivals, 1) / MAX_CHANCE))


def _can_explain(trait: Trait, failing: list[Observation]) -> bool:
    if not trait.cause:
        return all(each.answer.action == "broke" for each in failing)
    if trait in ONLY_FOR_REFUSALS:
        return all(each.answer.action == "rejected" for each in failing)
    if trait.aimed:
        # A fault that random inputs meet is not one of the rare kinds at which families aim.
        return all(target_of(each.answer.case) is not Target.NOTHING for each in failing)
    return True


def _fails_enough(trait: Trait, hits: int, size: int, failures: int, total: int) -> bool:
    if trait.strict and hits < size:
        return False
    if trait == RECODING and hits < MIN_SHARE_FOR_A_RECODING * failures:
        return False
    lift = 1 if hits >= NEARLY_ALL * failures else MIN_LIFT
    if hits * total <= lift * size * failures:
        return False
    return trait.aimed or hits >= MIN_FAILING_SHARE * size


def _best_as_only_cause(fits: list[TraitFit], failures: int) -> TraitFit | None:
    def rank(fit: TraitFit) -> tuple[float, bool]:
        """In a tie, an input goes before what is computed from it."""
        bonus = 0 if fit.trait.aimed else BONUS_BITS_FOR_A_FACT
        return fit.bits + bonus, not fit.trait.is_intermediate

    for share in (NEARLY_ALL, MOST):
        if covering := [fit for fit in fits if fit.hits >= share * failures]:
            return max(covering, key=rank)
    return None


def _best_as_one_of_several(fits: list[TraitFit]) -> TraitFit | None:
    """What one fault leaves unexplained often has some trait, but seldom fails all its cases."""
    strong = [fit for fit in fits if fit.bits >= BITS_FOR_A_PART and fit.hits > 1]
    strong = [fit for fit in strong if fit.trait.aimed or fit.hits >= NEARLY_ALL * fit.size]
    return max(strong, key=lambda fit: fit.bits * fit.hits, default=None)
