"""The adapter's side of the protocol, for adapters written in Python."""

import json
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from time import perf_counter_ns
from typing import Any

from curveproof.vectors.encodings.text_inputs import as_arguments

# Takes the curve's name, then the inputs by name: `hash` as text and the others as bytes.
Function = Callable[..., bytes | bool]

_clock = threading.local()


class SkipError(Exception):
    """The input cannot be put to the library."""


class AliasingError(Exception):
    """The library lets an output share an input's memory, and then gives another result."""

    def __repr__(self) -> str:
        return "aliasing: the result differs when it is written over an operand"


def start_clock() -> None:
    """A function may call this, to keep what it has done so far out of `curveproof timing`."""
    _clock.started = perf_counter_ns()


def serve(answer: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            reply = answer(json.loads(line))
        print(json.dumps(reply), flush=True)


@dataclass(frozen=True)
class Adapter:
    name: str
    version: str
    functions: Mapping[str, Mapping[str, Function]]  # by curve, alias or model; then by operation
    rejections: tuple[type[Exception], ...]  # what the library raises for bad input
    # By operation, or "*" for all: the flags of inputs for which it documents no behaviour.
    undefined: Mapping[str, Sequence[str]] = field(default_factory=dict)
    catalogue: str = "1.0"  # the release for whose curves a model in `functions` stands

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["op"] == "hello":
            supports = {curve: list(ops) for curve, ops in self.functions.items()}
            return {
                "name": self.name,
                "version": self.version,
                "supports": supports,
                "undefined": {op: list(flags) for op, flags in self.undefined.items()},
                "catalogue": self.catalogue,
                "timing": True,
            }
        curve = request["curve"]
        function = self._function(curve, request.get("params", {}), request["op"])
        # All cases are read before any is run, so that reading one cannot affect its time.
        cases = [as_arguments(case) for case in request["cases"]]
        calls = [self._call(function, curve, inputs) for inputs in cases]
        timed = request.get("timed")
        results = [self._result(outcome) | ({"ns": ns} if timed else {}) for outcome, ns in calls]
        return {"results": results}

    def _function(self, curve: str, params: dict[str, Any], op: str) -> Function:
        """Reads the keys of `functions` as curveproof reads those of `supports`."""
        for name in (curve, *params.get("aliases", ()), params.get("model", "")):
            for key, functions in self.functions.items():
                if key.strip().lower() == name.lower() and op in functions:
                    return functions[op]
        raise KeyError(f"the adapter has no function for {op} on {curve}")

    def _call(self, function: Function, curve: str, inputs: dict[str, Any]) -> tuple[object, int]:
        """What the function returned or raised, and the nanoseconds that it took."""
        outcome: object
        # A Rust panic, for one, is no Exception.
        caught: tuple[type[Exception], ...] = (Exception, *self.rejections)
        start_clock()
        try:
            outcome = function(curve, **inputs)
        except caught as error:
            outcome = error
        ns = perf_counter_ns() - _clock.started
        if isinstance(outcome, bytearray):
            outcome = bytes(outcome)  # the library may use its buffer again for the next case
        return outcome, ns

    def _result(self, outcome: object) -> dict[str, Any]:
        if isinstance(outcome, SkipError):
            return {"skip": str(outcome)}
        if isinstance(outcome, self.rejections):
            return {"reject": str(outcome) or type(outcome).__name__}
        if isinstance(outcome, Exception):
            return {"error": repr(outcome)}
        return {"out": outcome.hex() if isinstance(outcome, bytes) else outcome}

    def serve(self) -> None:
        serve(self.answer)


def by_name(*functions: Function) -> dict[str, Function]:
    """For functions that are named after their operations."""
    return {function.__name__: function for function in functions}
