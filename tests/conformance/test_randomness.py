"""The statistics of nonces and keys, on simulated samples."""

from math import comb, log

import pytest

from curveproof.conformance.statistics.randomness.assessing import find_weakness
from curveproof.conformance.statistics.randomness.bias import chance_of_pattern
from curveproof.conformance.statistics.randomness.chance import surprise
from curveproof.engine.catalogue import find_curve
from tests.conformance.generators import HIDDEN_BY_A_LOW_S, SOUND, WEAK, simulated_sample


def weakness(curve, generator, **options):
    return find_weakness(simulated_sample(find_curve(curve).order, generator, **options))


@pytest.mark.slow
@pytest.mark.parametrize("low_s", [True, pytest.param(False, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("name", WEAK)
def test_a_weak_generator_is_found_and_its_kind_is_named(name, low_s):
    curve, kind, generator = WEAK[name]
    assert weakness(curve, generator, low_s=low_s and name not in HIDDEN_BY_A_LOW_S).kind == kind


@pytest.mark.parametrize(
    ("name", "low_s", "words"),
    [
        ("PuTTY's", False, "The top 9 bits were zero in all 500 nonces."),
        ("PuTTY's", True, "The top 9 bits were zero in all 500 nonces. Here n - k"),
        ("low byte zero", True, "Bits 0 to 7 were zero in all 500 nonces."),
        ("a stuck word", True, "Bits 128 to 159 were the same in all 500 nonces."),
        ("hash of the key", True, "All 250 signatures of different messages under one key"),
    ],
)
def test_the_sentence_says_what_was_planted(name, low_s, words):
    curve, _, generator = WEAK[name]
    assert weakness(curve, generator, low_s=low_s, size=500).seen.startswith(words)


@pytest.mark.parametrize(
    ("curve", "name", "size"),
    [
        ("secp224k1", "uniform", 4000),  # n is just above a power of two
        ("brainpoolP256r1", "64 extra bits, reduced", 4000),
        ("P-521", "deterministic", 300),
        ("secp256k1", "hedged", 16),
    ],
)
def test_a_sound_generator_passes(curve, name, size):
    assert weakness(curve, SOUND[name], size=size, low_s=True) is None


def test_a_bias_too_small_to_matter_is_no_fault():
    assert weakness("P-256", lambda call: call.random.getrandbits(256)) is None


def test_the_chance_of_a_pattern_is_that_of_counting():
    limit = 1237
    for shift, width, pattern in [(0, 1, 1), (3, 4, 10), (8, 4, 4), (8, 4, 5), (10, 8, 1)]:
        count = sum((value >> shift) % 2**width == pattern for value in range(limit))
        assert chance_of_pattern(limit, shift, width, pattern) == count / limit


@pytest.mark.parametrize(("count", "chance"), [(150, 0.5), (9, 1 / 256), (200, 0.9), (3, 0.2)])
def test_no_count_is_called_more_surprising_than_it_is(count, chance):
    tail = range(count, 201) if count > 200 * chance else range(count + 1)
    exact = sum(comb(200, k) * chance**k * (1 - chance) ** (200 - k) for k in tail)
    assert -log(exact) - 4 < surprise(count, 200, chance) <= -log(exact) + 1e-9
