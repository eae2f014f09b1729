"""The public Python interface: the names in `__all__`. docs/python.md describes them."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.report.forms.terminal import summarise
from curveproof.conformance.report.model import DEFAULT_MIN_TESTED, Report
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.plan import DEFAULT_EXPERIMENTS, DEFAULT_SAMPLES, Plan, Suite
from curveproof.conformance.run.runner import run_check
from curveproof.conformance.stdio import Adapter, SkipError
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.text_inputs import as_arguments
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.operations import find_operation

if TYPE_CHECKING:
    from pytest import MarkDecorator

__all__ = [
    "Adapter",
    "CurveproofError",
    "Report",
    "SkipError",
    "Vector",
    "check",
    "parametrize",
    "summarise",
    "vectors",
]

# Takes an operation's inputs by name: `hash` as text and the others as bytes.
Function = Callable[..., bytes | bool]
Rejections = Iterable[type[Exception]]


def _suite(curve: str, op: str) -> Suite:
    found = find_curve(curve)
    return found, find_operation(found, op).name


def _adapter(function: Function, suite: Suite, rejections: Rejections) -> Adapter:
    curve, op = suite
    functions = {curve.name: {op: lambda _, **inputs: function(**inputs)}}
    return Adapter(getattr(function, "__name__", "function"), "", functions, tuple(rejections))


@dataclass(frozen=True)
class Vector:
    """One case of a suite. `out` is None if the case is invalid or has many right outputs."""

    id: str
    comment: str
    flags: tuple[str, ...]
    result: Verdict
    inputs: Mapping[str, Any]
    out: bytes | bool | None
    also: tuple[bytes, ...]
    _suite: Suite = field(repr=False)
    _case: Case = field(repr=False)

    def check(self, function: Function, *, rejections: Rejections = (ValueError,)) -> None:
        """Raises AssertionError unless `function` does what the verdict asks.

        Under pytest, a SkipError makes the test a skipped one. Elsewhere it is ignored.
        """
        __tracebackhide__ = True
        curve, op = self._suite
        request = {"op": op, "curve": curve.name, "cases": [self._case.inputs]}
        results = _adapter(function, self._suite, rejections).answer(request)["results"]
        [answer] = judge_suite(curve, op, [self._case], results)
        if answer.action == "skipped" and "pytest" in sys.modules:
            from curveproof.conformance.pytest_skips import note_skip

            note_skip(answer.got["skip"] or self.id)
        if answer.failed:
            facts = self._case.model_dump_json(
                indent=1, exclude_none=True, include=set(Case.model_fields)
            )
            raise AssertionError(f"{self.id} is {self.result}, but got {answer.got}\n{facts}")


def vectors(curve: str, op: str, *, seed: str = "0", policy: str = "default") -> list[Vector]:
    """The cases of one suite, as in its vector file."""
    suite = _suite(curve, op)
    [cases] = CaseSource(Plan(seed=seed, policy=policy)).cases([suite])
    return [
        Vector(
            case.id,
            case.comment,
            tuple(case.flags),
            case.result,
            as_arguments(case.inputs),
            bytes.fromhex(case.out) if isinstance(case.out, str) else case.out,
            tuple(map(bytes.fromhex, case.also or ())),
            suite,
            case,
        )
        for case in cases
    ]


def check(
    function: Function,
    curve: str,
    op: str,
    *,
    rejections: Rejections = (ValueError,),
    seed: str = "0",
    policy: str = "default",
    min_tested: float = DEFAULT_MIN_TESTED,
    experiments: int = DEFAULT_EXPERIMENTS,
    samples: int = DEFAULT_SAMPLES,
    undefined: Iterable[str] = (),
    vectors: Iterable[str | PathLike[str]] = (),
) -> Report:
    """A conformance run in this process. Returning False or raising a `rejections` rejects.

    `undefined` has the flags of inputs for which the function documents no behaviour.
    `vectors` has files whose cases take the place of the generated ones.
    """
    suite = _suite(curve, op)
    transport = InProcessTransport(_adapter(function, suite, rejections).answer)
    plan = Plan(
        curves=[curve],
        ops=[op],
        seed=seed,
        policy=policy,
        min_tested=min_tested,
        experiments=experiments,
        samples=samples,
        undefined={op: list(undefined)},
        vectors=[fspath(path) for path in vectors],
    )
    return run_check(transport, plan)


def parametrize(
    curve: str, op: str, *, seed: str = "0", policy: str = "default"
) -> "MarkDecorator":
    """Makes a pytest test that takes `vector` run once for each case, under the case's id."""
    import pytest

    cases = vectors(curve, op, seed=seed, policy=policy)
    return pytest.mark.parametrize("vector", cases, ids=[case.id for case in cases])
