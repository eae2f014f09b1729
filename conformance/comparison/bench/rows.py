"""Times every algorithm, singly and in a batch."""

from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel

from curveproof.conformance.comparison.bench.timing import compressed, engine_work, measure
from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve, Model, Point
from curveproof.vectors.operations import operations_on

Mode = Literal["single", "batch"]
CASES: dict[Mode, int] = {"single": 1, "batch": 128}


class Row(BaseModel):
    curve: str
    op: str
    algorithm: str
    mode: Mode
    constant_time: bool
    us: float
    ratio: float


def _routine(curve: Curve, op: str) -> str:
    """The routine that does all of an operation, with decoding, validation and the inversion."""
    if op == "xdh":
        return "ladder"
    if op != "ecdh":
        return op
    if curve.model is Model.MONTGOMERY:
        return "ladder_split" if "endomorphism" in curve.params else "ladder_cleared"
    return "mul_cleared" if curve.model is Model.EDWARDS else "mul"


def _fixed_operands(curve: Curve, op: str) -> dict[str, int | Point]:
    if op == "xdh":
        # Like a clamped scalar, it has as many bits as p and is a multiple of the cofactor.
        k = curve.field.p - curve.order
        return {"k": k - k % curve.cofactor}
    return {"p": compressed(curve, curve.generator)} if op == "decode" else {}


def routines_by_op(curve: Curve) -> dict[str, str]:
    """The routine to time for each operation. One that serves none goes under its own name."""
    routines = dict.fromkeys(algorithm.routine for algorithm in engine_for(curve).algorithms)
    found = {op: _routine(curve, op) for op in operations_on(curve)}
    found = {op: routine for op, routine in found.items() if routine in routines}
    others = {routine: routine for routine in routines if routine not in found.values()}
    return found | others


def bench(curves: Iterable[Curve], ops: Iterable[str], seconds: float) -> Iterator[Row]:
    wanted = set(ops)
    for curve in curves:
        for op, routine in routines_by_op(curve).items():
            if wanted and op not in wanted:
                continue
            fixed = _fixed_operands(curve, op)
            for algorithm in (a for a in engine_for(curve).algorithms if a.routine == routine):
                for mode, cases in CASES.items():
                    work = engine_work(curve, routine, algorithm.name, cases, **fixed)
                    yield Row(
                        curve=curve.name,
                        op=op,
                        algorithm=algorithm.name,
                        mode=mode,
                        constant_time=algorithm.constant_time,
                        **measure(work, seconds, cases)._asdict(),
                    )
