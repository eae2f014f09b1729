"""The short cut for a soak of `xdh` gives the cases that the builder and the judge give."""

import pytest

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.soak.blocks import Block
from curveproof.vectors.generation.soak.brief import brief_cases
from curveproof.vectors.generation.soak.exchanges import brief_exchanges, is_of_exchanges
from curveproof.vectors.generation.soak.layouts import Layout
from curveproof.vectors.generation.soak.recipes import recipes_for
from curveproof.vectors.judging.policies import DEFAULT_POLICY, parse_policy
from curveproof.vectors.operations import find_operation

KEY = "0123456789abcdef"
X25519, X448 = find_curve("X25519"), find_curve("X448")
RULES = [
    (DEFAULT_POLICY, ""),
    (parse_policy(["libsodium"]), ""),
    (parse_policy(["twist=reject"]), "leading-zero"),
    (DEFAULT_POLICY, "twist"),
]


@pytest.mark.parametrize("curve", [X25519, X448], ids=str)
def test_every_recipe_that_takes_it(curve):
    recipes = recipes_for(curve, find_operation(curve, "xdh"))
    blocks = [Block(curve, "xdh", recipe.name, Layout(64), KEY) for recipe in recipes]
    taking = list(filter(is_of_exchanges, blocks))
    assert len(taking) == 5
    for block in taking:
        rules = DEFAULT_POLICY, frozenset()
        assert brief_exchanges(block, *rules) == brief_cases(block, *rules) != []


@pytest.mark.parametrize(("policy", "undefined"), RULES)
def test_points_of_small_order_under_each_rule(policy, undefined, monkeypatch):
    """A recipe draws these too seldom to wait for."""
    block = Block(X25519, "xdh", "any-x", Layout(64), KEY)
    xs = [*range(400), X25519.field.p - 1]
    fields = [{"data": x.to_bytes(32)} for x in xs]
    monkeypatch.setattr(Block, "probe_fields", lambda *_: fields)
    flags = {flag for case in block.cases(policy) for flag in case.flags}
    assert flags == {"twist", "small-order", "zero-secret", "leading-zero"}

    rules = policy, frozenset(undefined.split())
    assert brief_exchanges(block, *rules) == brief_cases(block, *rules)


def test_a_ladder_with_the_same_recipe_does_not_take_it():
    block = Block(X25519, "ladder", "any-x", Layout(64), KEY)
    assert block.find_recipe() and not is_of_exchanges(block)
