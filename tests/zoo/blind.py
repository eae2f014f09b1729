"""`python -m tests.zoo.blind [SET|NAME...]` prints each blind fault beside its diagnosis.

Whether a diagnosis is fair is for the reader to judge.
"""

import sys

from curveproof.conformance.adapters import engine
from curveproof.engine.catalogue import find_curve
from tests.conformance.fake_process import FakeProcess
from tests.zoo import blind_faults, second_blind_faults

SETS = {"first": blind_faults.FAULTS, "second": second_blind_faults.FAULTS}


def report_on(fault):
    def apply(inputs, right, memory):
        return fault.apply(inputs, right)

    def library(request):
        if request["op"] != "hello":
            request = request | {"params": find_curve(fault.curve).params}
        return engine.answer(request)

    return FakeProcess(apply, library=library).check(fault.op, curves=[fault.curve])


if __name__ == "__main__":
    for group, fault in ((name, fault) for name, faults in SETS.items() for fault in faults):
        if {group, fault.name} & set(sys.argv) or len(sys.argv) == 1:
            print(f"{fault.name}, in {fault.curve}/{fault.op}: {fault.description}")
            for cause in report_on(fault).causes:
                print(
                    f"  {cause.id} [{cause.rating}] {cause.count}: {cause.example.diagnosis}",
                    flush=True,
                )
