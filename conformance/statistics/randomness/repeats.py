"""Values that repeat, in whole or in part: the sign of too little entropy."""

from collections import Counter
from math import comb, log2

from curveproof.conformance.statistics.randomness.chance import needed_surprise, surprise
from curveproof.conformance.statistics.randomness.sample import Sample, Weakness

WORD_SIZES = (64, 32)
MAX_SLACK = 2**-20  # of a word that counts as uniform


def find_repeated_values(sample: Sample) -> Weakness | None:
    """No two signatures of a sample have the same inputs, so none may share a nonce."""
    counts = Counter(sample.folded)
    if len(counts) == len(sample):
        return None
    if len(counts) == 1:
        return Weakness("reuse", f"All {sample.counted} were the same.")
    if sample.keys:
        groups = {
            "of one message under different keys": sample.of_one_digest(),
            "of different messages under one key": sample.under_one_key(),
        }
        for which, group in groups.items():
            if len(group) > 1 and len(set(group.folded)) == 1:
                seen = f"All {len(group):,} signatures {which} had the same nonce."
                return Weakness("reuse", seen)
    equal_pairs = sum(comb(count, 2) for count in counts.values())
    pool_bits = log2(comb(len(sample), 2) / equal_pairs)
    return Weakness(
        "reuse",
        f"Only {len(counts):,} of {sample.counted} were distinct, as if they had about"
        f" {pool_bits:.0f} bits of entropy.",
    )


def find_repeated_words(sample: Sample) -> Weakness | None:
    """In one value or in two, and at any place."""
    for size in WORD_SIZES:
        starts = range(0, sample.bits - size + 1, size)
        starts_used = [start for start in starts if sample.slack(start + size - 1) < MAX_SLACK]
        words = [(value >> start) % 2**size for value in sample.values for start in starts_used]
        repeats = len(words) - len(set(words))
        # Each word in turn has at most this chance of being one of those before it.
        chance = len(words) / 2**size * (1 + 2 * MAX_SLACK)
        if repeats <= chance * len(words):
            continue
        if surprise(repeats, len(words), chance) > needed_surprise(len(WORD_SIZES)):
            return Weakness(
                "structure",
                f"Of the {len(words):,} {size}-bit words in {sample.counted}, {repeats:,} were"
                " repeats of others.",
            )
    return None
