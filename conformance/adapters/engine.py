"""curveproof's own engine. As `engine:NAME`, it uses the algorithms of that name."""

import sys
from functools import cache

from curveproof.conformance.adapters.support.engine_times import native_times
from curveproof.conformance.protocol.messages import Message
from curveproof.conformance.stdio import serve
from curveproof.engine.arithmetic import Algorithm, engine_for
from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Curve, Model
from curveproof.engine.curves.custom import checked_curve
from curveproof.vectors.encodings.values import PRIVATE_KEY
from curveproof.vectors.formats.cases import outcome, read_inputs
from curveproof.vectors.judging.judgement import Judgement
from curveproof.vectors.judging.policies import DEFAULT_POLICY
from curveproof.vectors.judging.routing import direct_route, judge_via
from curveproof.vectors.operations import find_operation, operation_names, operations_on
from curveproof.vectors.release import RELEASE

# The operations that a routine serves, besides the one of its own name.
SERVED = {
    "mul": ["ecdh", "ecdh_spki"],
    "mul_base": ["ecdsa_sign", "ecdsa_sign_digest", "eddsa_public", "eddsa_sign"],
    "mul_double": ["ecdsa_verify", "ecdsa_verify_der", "ecdsa_verify_digest", "eddsa_verify"],
    "mul_cleared": ["ecdh"],
    "ladder": ["xdh"],
    "ladder2": ["ecdh"],
    "ladder_cleared": ["ecdh"],
    "ladder_split": ["ecdh"],
}


def algorithms_named(name: str, curve: Curve) -> list[Algorithm]:
    return [algorithm for algorithm in engine_for(curve).algorithms if algorithm.name == name]


def algorithm_names() -> list[str]:
    """The names of the algorithms that some operation uses."""
    routines = {*SERVED, *operation_names()}
    every = (algorithm for curve in all_curves() for algorithm in engine_for(curve).algorithms)
    return sorted({algorithm.name for algorithm in every if algorithm.routine in routines})


@cache
def supports(name: str) -> dict[str, list[str]]:
    """By curve, the operations that use an algorithm of this name. With no name, all of them."""
    if not name:
        ops = [op for op in operation_names() if op != "keygen"]  # the engine draws nothing
        return dict.fromkeys([*Model, *(curve.name for curve in all_curves())], ops)
    offered = {}
    for curve in all_curves():
        routines = {algorithm.routine for algorithm in algorithms_named(name, curve)}
        served = set(routines)
        for routine in routines:
            served.update(SERVED.get(routine, ()))
        if "ladder" in routines and curve.family == "bcln-montgomery":
            served.add("ecdh")
        offered[curve.name] = sorted(served.intersection(operations_on(curve)))
    return offered


def result(judgement: Judgement) -> Message:
    if judgement.doubt:
        return {"skip": judgement.doubt}
    verdict, out, _ = outcome(judgement, DEFAULT_POLICY)
    if verdict == "invalid":
        return {"reject": ", ".join(sorted(judgement.flags))}
    return {"out": out}


def answer(request: Message, name: str = "") -> Message:
    if request["op"] == "hello":
        title = f"curveproof engine {name}".strip()
        return {"name": title, "version": RELEASE, "supports": supports(name), "timing": True}
    curve = checked_curve(request["params"])
    # RFC 6979's nonce is as good as any.
    op = find_operation(curve, request["op"].removesuffix("_random").removesuffix("_any"))
    cases = [read_inputs(op, case) for case in request["cases"]]
    algorithms = algorithms_named(name, curve)
    route = direct_route(curve, *algorithms, private_key=op.input_of(PRIVATE_KEY))
    judgements = judge_via(route, curve, op.judge, cases)
    results = [result(judgement) for judgement in judgements]
    if request.get("timed"):
        times = native_times(curve, algorithms, op, cases)
        results = [entry | {"ns": ns} for entry, ns in zip(results, times, strict=True)]
    return {"results": results}


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else ""
    if chosen and chosen not in algorithm_names():
        sys.exit(f"unknown algorithm {chosen!r}; there are {', '.join(algorithm_names())}")
    serve(lambda request: answer(request, chosen))
