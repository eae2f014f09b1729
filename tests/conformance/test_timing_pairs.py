"""The pairs that `curveproof timing` compares are what their classes say."""

import pytest

from curveproof.conformance.statistics.timing.classes import ObservedSecret, classes_for
from curveproof.conformance.statistics.timing.pairs import PairMaker
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.operations import all_operations, find_operation
from tests.textbook import Textbook

P256 = find_curve("P-256")
WORD = 2**64


def pairs_of(curve, operation, each=4):
    chosen = [c for c in classes_for(operation) if not isinstance(c, ObservedSecret)]
    return PairMaker(curve, operation, "0").make([None, *chosen] * each)


@pytest.mark.parametrize(
    "operation", [op for op in all_operations() if op.secret_inputs], ids=lambda op: op.name
)
def test_only_the_secret_differs_and_never_in_size(operation):
    curve = next(c for c in all_curves() if operation.curves.contains(c) and c.field.size >= 32)
    pairs = pairs_of(curve, operation)
    assert len({pair.source for pair in pairs}) >= 7
    for source, special, control in pairs:
        assert special.result == control.result == "valid"
        assert [len(special.inputs[name]) for name in control.inputs] == [
            len(text) for text in control.inputs.values()
        ]
        differing = {name for name, text in control.inputs.items() if special.inputs[name] != text}
        is_for_a_nonce = source is None and operation.hidden_secret
        assert differing and (is_for_a_nonce or differing <= set(operation.secret_inputs))


def test_each_description_is_true_of_the_special_case_and_false_of_its_control():
    book = Textbook(P256.params)

    def x(k, case):
        public = case.inputs["public"]
        point = book.number(int(public[2:66], 16)), book.number(int(public[66:], 16))
        return book.mul(k, point)[0].re

    claims = {
        "short-by-a-byte": lambda k, case: k < 2**248,
        "short-by-half": lambda k, case: k < 2**129,
        "low-weight": lambda k, case: k.bit_count() < 40,
        "high-weight": lambda k, case: k.bit_count() > 216,
        "zero-low-word": lambda k, case: k % WORD == 0,
        "zero-word": lambda k, case: k // WORD % WORD == 0,
        "ones-word": lambda k, case: k // WORD % WORD == WORD - 1,
        "equal-windows": lambda k, case: len(set(f"{k:x}"[2:])) == 1,
        "alternating-bits": lambda k, case: "01" * 120 in f"{k:b}",
        "near-order": lambda k, case: book.n - k < 2**129,
        "result-leading-zeros": lambda k, case: x(k, case) < 2**192,
        "result-trailing-zeros": lambda k, case: x(k, case) % WORD == 0,
        "zeros-halfway": lambda k, case: x(k >> k.bit_length() // 2, case) == 0,
    }
    pairs = [pair for pair in pairs_of(P256, find_operation(P256, "ecdh"), 2) if pair.source]
    assert {pair.source.name for pair in pairs} == set(claims)
    for source, *cases in pairs:
        holds = [claims[source.name](int(case.inputs["private"], 16), case) for case in cases]
        assert holds == [True, False], source.name


def test_a_large_cofactor_leaves_out_only_the_chosen_points():
    curve = max(all_curves(), key=lambda curve: curve.cofactor)
    names = {p.source.name for p in pairs_of(curve, find_operation(curve, "mul"), 1) if p.source}
    assert "low-weight" in names and "result-leading-zeros" not in names


@pytest.mark.parametrize("name", ["ed-256-mers", "m-256-mers"])
def test_the_shared_secret_has_its_zeros_on_other_models(name):
    curve = find_curve(name)
    pairs = pairs_of(curve, find_operation(curve, "ecdh"), 1)
    outs = {pair.source.name: pair.special.out for pair in pairs if pair.source}
    assert outs["result-leading-zeros"][:16] == outs["result-trailing-zeros"][-16:] == "0" * 16
