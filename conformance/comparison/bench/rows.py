"""Every algorithm, singly and in a batch."""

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
    """The one that does all of the operation: decoding, validation and the last inversion too."""
    if op == "xdh":
        return "ladder"
    if op != "ecdh":
        return op
    if curve.model is Model.MONTGOMERY:
        return "ladder_split" if "endomorphism" in curve.params else "ladder_cleared"
    return "mul_cleared" if curve.model is Model.EDWARDS else "mul"


def _fixed_operands(curve: Curve, op: str) -> dict[str, int | Point]:
    if op == "xdh":  # a clamped scalar has as many bits as p
        return {"k": curve.field.p - curve.order & -curve.cofactor}
    return {"p": compressed(curve, curve.generator)} if op == "decode" else {}


def routines_by_op(curve: Curve) -> dict[str, str]:
    """A routine that does none of the contract's operations goes under its own name."""
    all_routines = dict.fromkeys(algorithm.routine for algorithm in engine_for(curve).algorithms)
    found = {op: r for op in operations_on(curve) if (r := _routine(curve, op)) in all_routines}
    return found | {routine: routine for routine in all_routines if routine not in found.values()}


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
