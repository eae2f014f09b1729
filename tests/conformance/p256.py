"""P-256 from pyca/cryptography, as an adapter whose result for any case can be replaced."""

from functools import cache

from curveproof.conformance.adapters.cryptography import ADAPTER
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.runner import Plan, Run
from curveproof.conformance.transports.inprocess import InProcessTransport
from tests.conformance.harness import quick_plan

ECDH = ["ecdh"]
VERIFY = ["ecdsa_verify_digest"]


def ecdh(private, public):
    return ADAPTER.functions["secp256r1"]["ecdh"]("secp256r1", private=private, public=public)


@cache
def cases(op, seed="0"):
    plan = Plan(curves=["P-256"], ops=[op], seed=seed)
    return next(CaseSource(plan).cases(plan.suites()))


@cache
def _honest(op, seed):
    """Each case and its result, by its inputs. Cases with the same inputs share the first id."""
    inputs = [case.inputs for case in cases(op, seed)]
    results = ADAPTER.answer({"op": op, "curve": "secp256r1", "cases": inputs})["results"]
    pairs = reversed(list(zip(cases(op, seed), results, strict=True)))
    return {str(case.inputs): (case, result) for case, result in pairs}


def transport(replace, supported, seed="0"):
    """`replace(case)` gives a result in place of the library's, or None. To raise is to crash."""

    def answer(request):
        if request["op"] == "hello":
            return {"name": "pyca", "supports": {"P-256": supported}}
        pairs = [_honest(request["op"], seed)[str(inputs)] for inputs in request["cases"]]
        return {"results": [replace(case) or result for case, result in pairs]}

    return InProcessTransport(answer)


def run(replace, supported, expected=None, **plan):
    plan = quick_plan(**plan)
    started = Run([transport(replace, supported, plan.seed)], plan, expected)
    started.execute()
    return started.report()


def run_skipping(skips, supported, **plan):
    """`skips(case)` gives a reason, True or False."""
    return run(lambda case: skips(case) and {"skip": str(skips(case))}, supported, **plan)
