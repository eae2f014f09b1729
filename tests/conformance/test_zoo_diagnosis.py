"""How often the cause is named rightly. The zoo's labels and this mapping are model-labelled."""

from collections import Counter

import pytest

from curveproof.conformance.diagnosis.causes import CAUSES
from tests.zoo.faults import FAULTS, SAMPLE
from tests.zoo.library import report_on

# Every other label of the zoo is the id of a cause.
CAUSE_OF_LABEL = {"incomplete-edwards": "incomplete-formulas"}
# The zoo files this switch under scalar-edge; the report has a narrower cause for it.
CAUSE_OF_SWITCH = {"zero-private-key-accepted": "zero-private-key"}


def label(fault):
    return CAUSE_OF_SWITCH.get(fault.switch) or CAUSE_OF_LABEL.get(fault.cause, fault.cause)


# Experiments take seconds for each fault, so CI takes the first fault of each cause.
ONE_PER_CAUSE = list({label(fault): fault for fault in reversed(SAMPLE)}.values())


def named(fault):
    """The cause under which the report puts most of the failures."""
    causes = report_on(fault).causes
    return max(causes, key=lambda cause: cause.count).id if causes else "not caught"


def test_every_label_is_a_cause():
    assert set(map(label, FAULTS)) <= set(CAUSES)


@pytest.mark.slow
@pytest.mark.xdist_group("zoo")
@pytest.mark.parametrize(
    "faults",
    [ONE_PER_CAUSE, pytest.param(FAULTS, marks=pytest.mark.thorough)],
    ids=["sample", "all"],
)
def test_most_causes_are_named_rightly_and_few_wrongly(faults):
    outcomes = Counter()
    for fault in sorted(faults, key=lambda fault: fault.curve):
        if (cause := named(fault)) == label(fault):
            outcomes["right"] += 1
        else:
            outcomes[cause if cause in ("unknown", "not caught") else "wrong"] += 1
            print(f"{fault.name}: {label(fault)} is reported as {cause}")
    print(dict(outcomes), "of", len(faults))
    assert outcomes["right"] >= 0.8 * len(faults)
    assert outcomes["wrong"] <= max(outcomes["unknown"] - 1, 0)
