"""Polynomial relations modulo n, between nonces or with the key and digest.

A relation with unknown coefficients makes its monomials linearly dependent, so one elimination
finds any of a whole class. Each value is squared, since we may be seeing n - k for k. That doubles
the degrees. Uniform values meet such a relation with a chance of about 1/n.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from curveproof.conformance.statistics.randomness.sample import Sample, Weakness

SPARE_ROWS = 6

# For each monomial, the exponent of each variable.
Monomials = Sequence[tuple[int, ...]]

# k' = f(k), for f of degree up to 4. It covers counters and linear congruential generators.
ONE_BEFORE: Monomials = list(product(range(3), range(9)))
# k'' = a·k' + b·k + c.
TWO_BEFORE: Monomials = [powers for powers in product(range(5), repeat=3) if sum(powers) <= 4]
# k = f(x) / g(x), for f and g of degree up to 2.
ONE_INPUT: Monomials = list(product(range(2), range(5)))
# k = f(d, e) / g(d, e), for f and g of degree 1 in each.
BOTH_INPUTS: Monomials = list(product(range(2), range(3), range(3)))


def _is_rank_deficient(matrix: list[list[int]], n: int) -> bool:
    """Whether the columns are linearly dependent modulo the prime n."""
    while matrix[0]:
        pivot = next((row for row in matrix if row[0]), None)
        if pivot is None:
            return True
        matrix.remove(pivot)
        scale = pow(pivot[0], -1, n)
        unit = [entry * scale % n for entry in pivot[1:]]
        matrix = [
            [(a - row[0] * b) % n for a, b in zip(row[1:], unit, strict=True)] for row in matrix
        ]
    return False


def _rows_that_fit(n: int, monomials: Monomials, *variables: Sequence[int]) -> int:
    """How many rows of the variables were tried, if they meet one polynomial; or else 0."""
    needed = len(monomials) + SPARE_ROWS
    rows = list(zip(*variables, strict=False))[:needed]
    if len(rows) < needed:
        return 0
    matrix = [
        [prod(map(pow, row, powers, [n] * len(row))) % n for powers in monomials] for row in rows
    ]
    return needed if _is_rank_deficient(matrix, n) else 0


def _squares(sample: Sample) -> list[int]:
    first = sample.values[: len(TWO_BEFORE) + SPARE_ROWS + 2]
    return [value**2 % sample.limit for value in first]


def find_recurrence(sample: Sample) -> Weakness | None:
    if not sample.hides_signs:
        return None
    n, squares = sample.limit, _squares(sample)
    source = "the one before"
    if not (rows := _rows_that_fit(n, ONE_BEFORE, squares[1:], squares)):
        source = "the two before"
        rows = _rows_that_fit(n, TWO_BEFORE, squares[2:], squares[1:], squares)
    if not rows:
        return None
    return Weakness(
        "relation",
        f"Each of {rows} {sample.plural} in a row followed from {source} by one polynomial modulo"
        " n, as with a counter or a linear congruential generator.",
    )


def find_polynomial_of_inputs(sample: Sample) -> Weakness | None:
    if not sample.keys:
        return None
    free, one_key = sample.with_inputs_of_their_own(), sample.under_one_key()
    one_digest = sample.of_one_digest()
    guesses = [
        ("the digest alone", free, ONE_INPUT, [free.digests]),
        ("the private key alone", free, ONE_INPUT, [free.keys]),
        ("the private key and the digest", free, BOTH_INPUTS, [free.keys, free.digests]),
        ("the digest, under one key,", one_key, ONE_INPUT, [one_key.digests]),
        ("the private key, for one message,", one_digest, ONE_INPUT, [one_digest.keys]),
    ]
    for source, part, monomials, inputs in guesses:
        if rows := _rows_that_fit(sample.limit, monomials, _squares(part), *inputs):
            seen = f"Each of {rows} nonces followed from {source} by one polynomial modulo n."
            return Weakness("dependence", seen)
    return None


def _grids(sample: Sample) -> Iterator[Sequence[int]]:
    """The nonces of four calls in a row in which two keys each sign the same two messages."""
    for start in range(len(sample) - 3):
        d1, d2, d3, d4 = sample.keys[start : start + 4]
        e1, e2, e3, e4 = sample.digests[start : start + 4]
        if d1 == d2 != d3 == d4 and e1 == e3 != e2 == e4:
            yield sample.values[start : start + 4]


def _laws_met(nonces: Sequence[int], n: int) -> set[str]:
    """By a grid's four nonces, with any choice between k and n - k."""
    laws: set[str] = set()
    for a, b, c, d in product(*((k, n - k) for k in nonces)):
        remainders = {
            "sum": (a + d - b - c) % n,
            "product": (a * d - b * c) % n,
            "XOR": a ^ b ^ c ^ d,
        }
        laws.update(law for law, remainder in remainders.items() if remainder == 0)
    return laws


def find_separate_parts(sample: Sample) -> Weakness | None:
    """k = f(key) + g(message), or a product or XOR of them, for any f and g such as hashes."""
    grids = list(_grids(sample)) if sample.keys else []
    counts = Counter(law for grid in grids for law in sorted(_laws_met(grid, sample.limit)))
    for law, count in counts.most_common(1):
        return Weakness(
            "dependence",
            f"In {count} of {len(grids)} trials in which two keys signed the same two messages,"
            f" each nonce was the {law} of a part from its key and a part from its message.",
        )
    return None
