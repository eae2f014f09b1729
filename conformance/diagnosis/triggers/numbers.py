"""Draws numbers that meet some clauses, or just miss them, knowing only how to test the clauses."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from curveproof.conformance.diagnosis.triggers.conditions import Clause, Values
from curveproof.conformance.diagnosis.triggers.values import Subject, Value

UNIFORM_DRAWS = 24  # tried first, since they carry nothing over from the example
MIN_LONGEST_LENGTH = 300
MAX_LENGTH = 1 << 16


class Goal(NamedTuple):
    """Clauses that one subject is to meet."""

    subject: Subject
    clauses: Sequence[Clause]
    example: Value  # which meets them
    others: Values  # for a clause that compares the subject with another

    def values_with(self, clause: Clause, number: int) -> Values:
        ours = {self.subject: self.example._replace(number=number)}
        return {**self.others, **ours} if clause.measure.is_pair else ours

    def is_met(self, number: int) -> bool:
        return all(clause.holds(self.values_with(clause, number)) for clause in self.clauses)

    def is_in_range(self, number: int) -> bool:
        """A reduced example has reduced variants, or they would test something else."""
        modulus = self.example.modulus
        return number < modulus or self.example.number >= modulus

    def closeness(self, number: int) -> int:
        """Higher for a number that misses a level by less."""
        levels = [
            clause.measure.of(self.values_with(clause, number)) or 0
            for clause in self.clauses
            if not clause.measure.feature.exact
        ]
        return sum(levels)

    @property
    def bits(self) -> int:
        return max(self.example.bits, self.example.number.bit_length())


def numbers_meeting(goal: Goal, random: Random) -> Iterator[int]:
    """As random as the goal allows, so they mostly lie at its very edge."""
    if goal.subject.sort == "length":
        yield from _lengths(goal, random, should_meet=True)
        return
    while True:
        draws = (random.getrandbits(goal.bits) for _ in range(UNIFORM_DRAWS))
        drawn = next((n for n in draws if goal.is_in_range(n) and goal.is_met(n)), None)
        yield _scrambled(goal, random) if drawn is None else drawn


def numbers_missing(goal: Goal, random: Random) -> Iterator[int]:
    """Each differs in one bit from a number that meets the goal."""
    if goal.subject.sort == "length":
        yield from _lengths(goal, random, should_meet=False)
        return
    for number in numbers_meeting(goal, random):
        neighbours = [number ^ (1 << bit) for bit in random.sample(range(goal.bits), goal.bits)]
        misses = [n for n in neighbours if goal.is_in_range(n) and not goal.is_met(n)]
        if not misses:
            return
        yield max(misses, key=goal.closeness)


def smallest_meeting(goal: Goal) -> int:
    """The example, with every bit cleared that the goal can do without."""
    number = goal.example.number
    for bit in reversed(range(goal.bits)):
        cleared = number & ~(1 << bit)
        if 0 < cleared < number and goal.is_met(cleared):
            number = cleared
    return number


def _scrambled(goal: Goal, random: Random) -> int:
    """Flips the example's bits at random, and keeps each flip that leaves the goal met."""
    number = goal.example.number
    for bit in random.sample(range(goal.bits), goal.bits):
        flipped = number ^ (1 << bit)
        if random.getrandbits(1) and goal.is_in_range(flipped) and goal.is_met(flipped):
            number = flipped
    return number


def _lengths(goal: Goal, random: Random, should_meet: bool) -> Iterator[int]:
    """Half of them are next to a length of the other kind."""
    longest = min(max(2 * goal.example.number, MIN_LONGEST_LENGTH), MAX_LENGTH)
    usable = {length for length in range(longest + 1) if goal.is_met(length) == should_meet}
    at_edge = [
        length
        for length in sorted(usable)
        if any(0 <= other <= longest and other not in usable for other in (length - 1, length + 1))
    ]
    while at_edge:
        is_edge = not should_meet or random.getrandbits(1)
        yield random.choice(at_edge if is_edge else sorted(usable))
