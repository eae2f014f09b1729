"""The sign test on paired differences, as a confidence interval for their median.

It assumes nothing about the noise. The order within a pair is random, so without a leak each
difference is as likely to be positive as negative, whatever else the machine is doing.
"""

from collections.abc import Sequence
from math import floor, sqrt
from statistics import NormalDist, median
from typing import NamedTuple

POWER = 0.95  # the chance of seeing a difference that is called visible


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
