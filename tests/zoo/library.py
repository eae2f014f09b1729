"""The zoo as an implementation that speaks the adapter protocol, in process.

It is written from the standards and shares no code with the product. `zoo_transport(fault)` has
that one fault; `zoo_transport(fault, switched_on=False)` is the same library without it.
"""

from functools import cache

from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.zoo.ecdsa import Ecdsa
from tests.zoo.edwards import Edwards
from tests.zoo.field import CARRIES
from tests.zoo.montgomery import Montgomery
from tests.zoo.switches import RefusedError, Switches

MODELS = {"weierstrass": Ecdsa, "edwards": Edwards, "montgomery": Montgomery}


class Library:
    def __init__(self, curve, method, carries):
        params = find_curve(curve).params
        self.switches = Switches()
        self.curve = MODELS[params["model"]](params, self.switches, method, carries)
        self.right = cache(lambda op, case: self._compute(op, case, None))

    def _compute(self, op, case, switch):
        self.switches.active, self.switches.asked = switch, set()
        inputs = {name: text if name == "hash" else bytes.fromhex(text) for name, text in case}
        try:
            out = getattr(self.curve, f"op_{op}")(**inputs)
            result = {"out": out.hex() if isinstance(out, bytes) else bool(out)}
        except RefusedError:
            result = {"reject": "refused"}
        return result, self.switches.asked

    def answer(self, op, inputs, switch=None):
        case = tuple(inputs.items())
        result, asked = self.right(op, case)
        return self._compute(op, case, switch)[0] if switch in asked else result


_library = cache(Library)


def library_for(fault):
    return _library(fault.curve, fault.method, (fault.switch,) * (fault.switch in CARRIES))


def zoo_transport(fault, switched_on=True, ops=()):
    """`ops` are more operations to offer, beside the one through which the fault is to be found."""
    library, switch = library_for(fault), fault.switch if switched_on else None

    def answer(request):
        if request["op"] == "hello":
            return {"name": "zoo", "version": "1", "supports": {fault.curve: [fault.op, *ops]}}
        return {"results": [library.answer(request["op"], c, switch) for c in request["cases"]]}

    return InProcessTransport(answer)


@cache
def report_on(fault):
    return run_check(zoo_transport(fault), Plan())
