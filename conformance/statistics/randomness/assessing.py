"""Runs the tests on a sample, and says what a weakness costs and what the tests could see."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from math import comb, log, log2

from curveproof.conformance.statistics.randomness import bias, bit_relations, polynomials, repeats
from curveproof.conformance.statistics.randomness.chance import POWER, visible_difference
from curveproof.conformance.statistics.randomness.sample import (
    Kind,
    Sample,
    Weakness,
    bit_columns,
)

MIN_VALUES = 16
MIN_BITS = 128  # in a smaller group, the tests that look for an exact relation could find one

NONCE_FIX = (
    "Derive the nonce by RFC 6979, or draw it from the operating system's generator until it is"
    " in [1, n - 1] (FIPS 186-5 §A.3). Replace every key that has signed this way."
)
KEY_FIX = (
    "Draw the whole key from the operating system's generator, again if it is out of range"
    " (FIPS 186-5 §A.2). Replace the keys that were made this way."
)
NONCE_COSTS: dict[Kind, str] = {
    "reuse": "Two signatures with one nonce reveal the key, or one key to the other's owner.",
    "bias": (
        "Signatures leak the key: a few dozen to a lattice attack if many bits are biased, and"
        " millions to Bleichenbacher's if less than one bit is."
    ),
    "structure": "A nonce has fewer unknown bits than it seems, so signatures may reveal the key.",
    "relation": "A few signatures in a row give equations that may be solved for the key.",
    "dependence": "A few signatures give equations that may be solved for the key.",
}
KEY_COSTS: dict[Kind, str] = {
    "reuse": "Anyone who runs the same generator gets other people's keys.",
    "bias": "Each bit that is known takes half a bit from the key's strength.",
    "structure": "A key has fewer unknown bits than it seems, and so is weaker than its size.",
    "relation": "Whoever has one key may work out those made before and after it.",
}


def _find_biased_steps(sample: Sample) -> Weakness | None:
    """The differences of uniform values are uniform too. Those of a clock or counter are not."""
    steps = [(second - first) % sample.limit for first, second in pairwise(sample.values)]
    plural = f"differences between successive {sample.plural}"
    found = bias.find_bias(replace(sample, plural=plural, values=steps, keys=(), digests=()))
    return Weakness("relation", found.seen) if found else None


# One weakness sets off many tests, so those that say most come first.
TESTS: list[Callable[[Sample], Weakness | None]] = [
    repeats.find_repeated_values,
    polynomials.find_polynomial_of_inputs,
    bit_relations.find_bits_of_inputs,
    polynomials.find_recurrence,
    bias.find_bias,
    polynomials.find_separate_parts,
    bit_relations.find_related_bits,
    repeats.find_repeated_words,
    bit_relations.find_linear_bits,
    _find_biased_steps,
    bias.find_uneven_bytes,
    bit_relations.find_uneven_weights,
]


def find_weakness(sample: Sample) -> Weakness | None:
    """The sample needs MIN_VALUES values of MIN_BITS bits."""
    return next(filter(None, (test(sample) for test in TESTS)), None)


def advice(sample: Sample, weakness: Weakness) -> str:
    """What it costs, and how to fix it."""
    if sample.keys:
        return f"{NONCE_COSTS[weakness.kind]} {NONCE_FIX}"
    return f"{KEY_COSTS[weakness.kind]} {KEY_FIX}"


def shares_of_ones(sample: Sample, weakness: Weakness) -> list[float]:
    """For each bit from the lowest."""
    values = weakness.shown_by or sample.values
    columns = bit_columns(values, sample.bits)
    return [round(column.bit_count() / len(values), 3) for column in columns]


def power(sample: Sample) -> str:
    """A sentence on the smallest weaknesses that a sample of this size shows."""
    pool_bits = int(log2(comb(len(sample), 2) / -log(1 - POWER)))
    sentence = (
        f"{len(sample):,} values show, 19 times in 20, a generator with {pool_bits} bits of entropy"
    )
    share = 0.5 + visible_difference(len(sample), bias.comparisons(sample))
    if share >= 1:
        return f"{sentence}, but are too few to show the bias of one bit."
    return f"{sentence}, or a bit that has one value in {share:.0%} of them."
