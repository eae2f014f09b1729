"""The stored inputs answer today's problems on every curve, and do what their comments say."""

import json

import pytest

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.families.first_steps import ADDITIONS
from curveproof.vectors.families.ladder_steps import FOLDS, VALUES
from tests.vectors.comment_claims import verdicts
from tests.vectors.solve_inputs import solve, solve_all, tables_for
from tests.vectors.suite_cache import family
from tests.vectors.textbook_judge import Judge

SAMPLES = [find_curve(name) for name in ("secp256r1", "ed-256-mers", "curve25519")]


def stored(table, curve):
    return json.loads(table.path.read_text())[curve.name]


def test_only_these_curves_have_no_tables():
    without = [curve for curve in all_curves() if not tables_for(curve)]
    prime_fields = [curve.name for curve in without if curve.field.degree == 1]
    assert prime_fields == ["ristretto255", "decaf448"]  # whose operations take no points


@pytest.mark.slow
def test_every_problem_of_every_curve_is_answered():
    for curve in all_curves():
        for table in tables_for(curve):
            answered = [problem.name for problem, _ in table.solutions(curve)]
            assert answered == list(stored(table, curve)), curve.name
            open_ones = {problem.name for problem in table.problems(curve)} - set(answered)
            # A ladder's product may have no second root.
            assert all(table is FOLDS and name.endswith("/1") for name in open_ones), curve.name


@pytest.mark.parametrize("curve", SAMPLES, ids=str)
def test_a_search_finds_a_stored_input_again(curve):
    for table in tables_for(curve):
        problem, _ = next(table.solutions(curve))
        assert solve(curve, problem) == stored(table, curve)[problem.name]


@pytest.mark.thorough
@pytest.mark.parametrize("curve", SAMPLES, ids=str)
def test_the_searches_find_the_files_again(curve):
    for table in tables_for(curve):
        assert solve_all(table, curve, {}) == stored(table, curve)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "op", "table"),
    [
        ("brainpoolP160r1", "ecdsa_verify_digest", ADDITIONS),
        ("ed-256-mers", "mul", ADDITIONS),  # a is -1
        ("babyjubjub", "mul", ADDITIONS),
        ("m-256-mers", "ecdh", VALUES),
        ("m-256-mers", "ladder", FOLDS),
    ],
    ids=lambda part: getattr(part, "name", part),
)
def test_each_stored_input_gives_a_case_with_a_true_comment(name, op, table):
    curve = find_curve(name)
    cases, book = family(name, op, table.name), Judge(curve.params)
    assert list(cases) == list(stored(table, curve))
    for case in cases.values():
        assert [is_true for _, is_true in verdicts(book, op, case)] == [True], case.id


@pytest.mark.slow
def test_on_p521_a_verifier_may_not_refuse_the_first_steps():
    """A digest of 66 bytes would make them `acceptable`."""
    additions = family("secp521r1", "ecdsa_verify_digest", "first-addition")
    assert {case.result for case in additions.values()} == {"valid"}
