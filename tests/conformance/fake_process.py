"""A sound library with a fault around it, as a process that can crash and be restarted."""

import json
from functools import cache

from curveproof.conformance.adapters.cryptography import ADAPTER
from curveproof.conformance.protocol.messages import TransportError
from curveproof.conformance.run.runner import Plan, Run


class AbortError(Exception):
    """Ends the process. Its text goes to stderr."""


def pyca(request):
    return ADAPTER.answer(request)


@cache
def _right_result(library, curve, op, inputs):
    return library({"op": op, "curve": curve, "cases": [dict(inputs)]})["results"][0]


class FakeProcess:
    """`fault(inputs, right, memory)` gives a result in place of the `right` one, or None.

    `memory` is a dict that lasts until the process is restarted.
    """

    target = "-- fake"
    takes_new_cases = True

    def __init__(self, fault, can_restart=True, library=pyca, **hello):
        self.can_restart = can_restart
        self.asked = []
        self._fault = fault
        self._library = library
        self._hello = library({"op": "hello"}) | hello
        self._memory = {}
        self._stderr = ""

    def exchange(self, request):
        if request["op"] == "hello":
            return json.dumps(self._hello).encode()
        self.asked += request["cases"]
        try:
            results = [self._result(request, inputs) for inputs in request["cases"]]
        except AbortError as error:
            self._stderr = str(error)
            raise TransportError("the command was killed by SIGABRT") from None
        return json.dumps({"results": results}).encode()

    def _result(self, request, inputs):
        suite = request["curve"], request["op"]
        right = _right_result(self._library, *suite, tuple(inputs.items()))
        return self._fault(inputs, right, self._memory) or right

    def reset(self):
        stderr, self._stderr = self._stderr, ""
        if self.can_restart:
            self._memory.clear()
        return stderr

    def close(self):
        pass

    def check(self, op="ecdh", expected=None, **plan):
        plan = {"curves": ["P-256"], "ops": [op]} | plan
        run = Run([self], Plan(**plan), expected)
        run.execute()
        report = run.report()
        assert [warning for warning in report.warnings if "diagnosis failed" in warning] == []
        return report
