"""The limits of `validate` that docs/vectors.md states. A benchmark measures the memory."""

import json

import pytest

from curveproof.vectors import validation
from curveproof.vectors.encodings.documents import BadDocumentError, PastLimitError
from curveproof.vectors.validation import validate
from tests.benchmarks.validation_memory import (
    PKV,
    TINY_CASE,
    TINY_TEST,
    WRONG_CASE,
    case_with,
    group,
    ours,
    wycheproof,
)
from tests.support import curveproof

LONG_SCALAR = case_with(**{"in": {"k": "01" * 257}})
HUGE_TEXT = json.dumps("x" * 2**19)


def many(item, count):
    return ",".join([item] * count)


PAST_A_LIMIT = {
    "larger than 64 MB": lambda: " " * (2**26 + 1),
    "more than 100000 cases": lambda: ours(many(TINY_CASE, 100_001)),
    "100000 cases": lambda: wycheproof(many(group(many(TINY_TEST, 50_001)), 2)),
    "cases, which is the limit": lambda: "[P-256]\n" + PKV * 100_001,
    "more than 400000 objects": lambda: '[{"tgId":1},' + many("{}", 400_000) + "]",
    "more than 100000 groups": lambda: wycheproof(many('{"tests":[]}', 100_001)),
    "k has 257 bytes": lambda: ours(many(TINY_CASE, 5_000) + "," + LONG_SCALAR),
    "length <= 131072": lambda: ours(case_with(out="01" * 65_537)),
    "length <= 64.*flags": lambda: ours(case_with(flags=["twist"] * 65)),
    r"tests\[1\] takes \d+ bytes": lambda: ours(f"{TINY_CASE},{case_with(comment='x' * 2**19)}"),
    r"seed takes \d+ bytes": lambda: ours(TINY_CASE, seed=HUGE_TEXT),
    r"testGroups\[0\].publicKey takes": lambda: wycheproof(group(TINY_TEST, key="0" * 2**19)),
    "more than 2000000 lines": lambda: "[P-256]\n" + "\n" * 2_000_000,
    "line 2 has more than 262144": lambda: "[P-256]\n" + "#" * 2**18 + "\n",
}


@pytest.mark.parametrize("words", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_before_anything_is_computed(words, monkeypatch):
    monkeypatch.setattr(validation, "judge_batch", lambda batch: pytest.fail("judged"))
    with pytest.raises(PastLimitError, match=words):
        validate(PAST_A_LIMIT[words]().encode())


@pytest.mark.parametrize("item", ["0", "{}"])
def test_a_list_of_things_that_are_no_cases_is_refused_at_its_first(item):
    items = many(item, 200_000)
    for text in (ours(items), wycheproof(items), wycheproof(group(items))):
        with pytest.raises(BadDocumentError, match=r"\[0\]"):
            validate(text.encode())


def test_irrelevant_json_is_skipped_whatever_its_size():
    text = ours(TINY_CASE, other=f"[{many('{}', 2**20)}]")
    assert validate(text.encode()).checked == 1


def test_findings_past_ten_thousand_are_counted_but_not_listed(tmp_path):
    """Each case has a wrong flag, input, `out` and `also`."""
    (tmp_path / "file.json").write_text(ours(many(WRONG_CASE, 2_501)))
    done = curveproof("validate", tmp_path / "file.json")
    *listed, unlisted, summary = done.stdout.splitlines()
    assert (done.returncode, len(listed)) == (1, 10_000)
    assert unlisted.endswith("4 more findings are not listed")
    assert summary.endswith("2501 cases checked, 10004 mismatches, 0 unsupported")


def test_unsupported_cases_that_are_not_listed_do_not_count_as_checked():
    result = validate(("[K-163]\n" + PKV * 10_001).encode())
    assert (result.ok, result.checked) == (False, 0)
    assert (len(result.unsupported), result.unsupported_count) == (10_000, 10_001)


def test_long_values_are_shortened_in_the_report():
    case = case_with(id="x" * 1000, result="valid", out="ab" * 1000)
    [wrong] = validate(ours(case).encode()).mismatches
    assert (wrong.id, wrong.found) == ("x" * 400 + "...", "ab" * 200 + "...")
