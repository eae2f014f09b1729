"""A starter adapter. Replace the body of xdh with a call to your library, then add operations."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any


def xdh(private: bytes, public: bytes) -> bytes:
    """X25519 of RFC 7748, standing in for a library. It is not constant-time."""
    if len(private) != 32 or len(public) != 32:
        raise ValueError("a key has 32 bytes")
    p = 2**255 - 19
    k = int.from_bytes(private, "little") & (2**254 - 8) | 2**254
    u = int.from_bytes(public, "little") % 2**255
    pair = [(1, 0), (u, 1)]
    for bit in map(int, f"{k:b}"):
        (x, z), (x_other, z_other) = pair[bit], pair[1 - bit]
        pair[1 - bit] = (
            (x * x_other - z * z_other) ** 2 % p,
            u * (x * z_other - z * x_other) ** 2 % p,
        )
        pair[bit] = (x * x - z * z) ** 2 % p, 4 * x * z * (x * x + 486662 * x * z + z * z) % p
    x, z = pair[0]
    return (x * pow(z, p - 2, p) % p).to_bytes(32, "little")


OPERATIONS: dict[str, Callable[..., bytes | bool]] = {"xdh": xdh}
SUPPORTS = {"X25519": ["xdh"]}
HELLO = {"name": "my-library", "version": "0.1", "supports": SUPPORTS, "timing": True}


def decode(case: dict[str, str]) -> dict[str, str | bytes]:
    return {name: text if name == "hash" else bytes.fromhex(text) for name, text in case.items()}


def call(op: str, inputs: dict[str, str | bytes]) -> dict[str, Any]:
    if op not in OPERATIONS:
        return {"error": "not written yet"}
    try:
        return {"out": OPERATIONS[op](**inputs)}
    except ValueError as refusal:  # what the library raises for bad input
        return {"reject": str(refusal)}
    except Exception as error:
        return {"error": repr(error)}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "hello":
        return HELLO
    # All cases are read before any is run, so that reading one cannot affect its time.
    cases = [decode(case) for case in request["cases"]]
    results = []
    for inputs in cases:
        started = time.perf_counter_ns()
        result = call(request["op"], inputs)
        if request.get("timed"):
            result["ns"] = time.perf_counter_ns() - started
        results.append(result)
    return {"results": results}


if __name__ == "__main__":
    for line in sys.stdin:  # stdout is for replies alone: log to stderr
        reply = answer(json.loads(line))
        print(json.dumps(reply, default=lambda data: data.hex()), flush=True)
