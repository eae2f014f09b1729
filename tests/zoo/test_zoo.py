"""Every fault is too rare for random testing and is caught; without it, the library passes."""

import pytest

from curveproof.conformance.run.runner import Plan, run_check
from tests.support import thorough_unless
from tests.zoo.faults import FAULTS, SAMPLE
from tests.zoo.library import library_for, zoo_transport
from tests.zoo.ordinary import ordinary_cases

pytestmark = pytest.mark.slow

ONE_PER_SUITE = list({(fault.curve, fault.op): fault for fault in FAULTS}.values())


def each(faults, group, sample):
    """Tests of one group share a process, and so the right library's remembered answers."""
    marks = [pytest.mark.xdist_group(group)]
    marked = [
        pytest.param(f, id=f.name, marks=marks + thorough_unless(f in sample)) for f in faults
    ]
    return pytest.mark.parametrize("fault", marked)


@each(FAULTS, "zoo-random", sample=[fault for fault in FAULTS if fault.op == "xdh"])
def test_random_cases_miss_it(fault):
    library = library_for(fault)
    for case in ordinary_cases(fault.curve, fault.op):
        right = library.answer(fault.op, case)
        assert right.get("out")
        assert library.answer(fault.op, case, fault.switch) == right


@each(FAULTS, "zoo", sample=SAMPLE)
def test_the_vectors_catch_it(fault):
    assert run_check(zoo_transport(fault, switched_on=False), Plan()).failures == []
    assert run_check(zoo_transport(fault), Plan(experiments=0)).verdict == "fail"


@each(ONE_PER_SUITE, "zoo-seeds", sample=[f for f in ONE_PER_SUITE if f.op in ("add", "xdh")])
def test_the_right_library_passes_under_other_seeds(fault):
    plain = fault._replace(switch="", method="window-4")
    for seed in ("a", "b"):
        assert run_check(zoo_transport(plain), Plan(seed=seed)).verdict == "pass"
