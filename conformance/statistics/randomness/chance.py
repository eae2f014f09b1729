"""Decides when a count is beyond chance. The bounds are proved ones, and not approximations."""

from math import inf, log, log1p, sqrt

# For one suite. A run has fewer than 1,000 suites with samples, so it stays below one in a million.
FALSE_ALARM_CHANCE = 1e-9
KINDS_OF_TEST = 25  # at most; each gets an equal part of that chance
POWER = 0.95  # the chance of seeing a weakness that is called visible


def surprise(count: int, trials: int, chance: float) -> float:
    """Minus the logarithm of Chernoff's bound on a binomial count this far from its mean."""
    share = count / trials
    if (count > 0 and chance <= 0) or (count < trials and chance >= 1):
        return inf
    hits = count * log(share / chance) if count else 0
    misses = (trials - count) * (log1p(-share) - log1p(-chance)) if count < trials else 0
    return hits + misses


def needed_surprise(comparisons: int) -> float:
    """For a kind of test that looks at this many counts, each in both directions."""
    return log(2 * comparisons * KINDS_OF_TEST / FALSE_ALARM_CHANCE)


def surprise_of_coin(count: int, trials: int, slack: float) -> float:
    """As `surprise`, for a chance that is only known to be within `slack` of a half."""
    count = max(count, trials - count)
    chance = 0.5 + slack
    return surprise(count, trials, chance) if count > chance * trials else 0


def visible_difference(trials: int, comparisons: int) -> float:
    """How far a chance must be from the right one to be seen, by Hoeffding's inequality."""
    to_raise_an_alarm = sqrt(needed_surprise(comparisons) / (2 * trials))
    for_bad_luck = sqrt(-log(1 - POWER) / (2 * trials))
    return to_raise_an_alarm + for_bad_luck
