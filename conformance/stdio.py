"""The adapter's side of the protocol, for adapters written in Python."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

from curveproof.vectors.encodings.text_inputs import as_arguments

# Takes the curve's name, then the inputs by name: `hash` as text and the others as bytes.
Function = Callable[..., bytes | bool]


class SkipError(Exception):
    """The input cannot be put to the library."""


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

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["op"] == "hello":
            supports = {curve: list(ops) for curve, ops in self.functions.items()}
            return {"name": self.name, "version": self.version, "supports": supports}
        curve = request["curve"]
        function = self._function(curve, request.get("params", {}), request["op"])
        return {"results": [self._result(function, curve, case) for case in request["cases"]]}

    def _function(self, curve: str, params: dict[str, Any], op: str) -> Function:
        """Reads the keys of `functions` as curveproof reads those of `supports`."""
        for name in (curve, *params.get("aliases", ()), params.get("model", "")):
            for key, functions in self.functions.items():
                if key.strip().lower() == name.lower() and op in functions:
                    return functions[op]
        raise KeyError(f"the adapter has no function for {op} on {curve}")

    def _result(self, function: Function, curve: str, case: dict[str, str]) -> dict[str, Any]:
        inputs = as_arguments(case)
        try:
            out = function(curve, **inputs)
        except SkipError as reason:
            return {"skip": str(reason)}
        except self.rejections as reason:
            return {"reject": str(reason) or type(reason).__name__}
        except Exception as error:
            return {"error": repr(error)}
        return {"out": out.hex() if isinstance(out, bytes | bytearray) else out}

    def serve(self) -> None:
        serve(self.answer)


def by_name(*functions: Function) -> dict[str, Function]:
    """For functions that are named after their operations."""
    return {function.__name__: function for function in functions}
