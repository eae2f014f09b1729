"""The sign test on paired differences, as a confidence interval for their median.

It assumes nothing about the noise. The order within a pair is random, so without a leak each
difference is as likely to be positive as negative, whatever else the machine is doing.
"""

from collections.abc import Sequence
from math import floor, sqrt
from statistics import NormalDist, fmean, median
from typing import NamedTuple

POWER = 0.95  # the chance of seeing a difference that is called visible


class Gap(NamedTuple):
    """The difference between the times of a pair's two calls."""

    second_minus_first: int
    special_went_first: bool

    def difference(self, order_effect: float) -> float:
        """How much longer the special case took than its control."""
        corrected = self.second_minus_first - order_effect
        return -corrected if self.special_went_first else corrected

    def with_roles_swapped(self) -> "Gap":
        return Gap(self.second_minus_first, not self.special_went_first)


def order_effect(gaps: Sequence[Gap]) -> float:
    """How much longer a call takes for being second. Left in, that would hide small leaks.

    It does not look at which case went first, so it cannot make a leak appear. It is the mean of
    the middle half, because a large leak splits the gaps into two heaps with no stable median.
    """
    ordered = sorted(gap.second_minus_first for gap in gaps)
    quarter = len(ordered) // 4
    return fmean(ordered[quarter : len(ordered) - quarter]) if ordered else 0


class Estimate(NamedTuple):
    median: float
    low: float
    high: float
    visible: float  # the smallest true difference that so many pairs would show

    def direction(self, allowance: float) -> int:
        """1 or -1 if the whole interval is further than `allowance` from zero, and else 0."""
        if self.low > allowance:
            return 1
        return -1 if self.high < -allowance else 0


def _critical_value(error_rate: float) -> float:
    return NormalDist().inv_cdf(1 - error_rate / 2)


def end_rank(count: int, error_rate: float) -> int:
    """The interval runs from the value of this rank to that of the same rank from the top.

    The number of values below the true median is binomial. Its tails are lighter than those of
    this normal approximation, so the interval errs on the wide side.
    """
    return floor((count - _critical_value(error_rate) * sqrt(count)) / 2)


def estimate(differences: Sequence[float], error_rate: float) -> Estimate | None:
    """The interval misses the true median at most at this rate. None for too few values."""
    rank = end_rank(len(differences), error_rate)
    if rank < 1:
        return None
    ordered = sorted(differences)
    low, high = ordered[rank - 1], ordered[-rank]
    critical = _critical_value(error_rate)
    standard_error = (high - low) / (2 * critical)
    visible = (critical + NormalDist().inv_cdf(POWER)) * standard_error
    return Estimate(median(ordered), low, high, visible)
