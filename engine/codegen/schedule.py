"""Reads a traced formula, and orders its operations so that the processor can overlap them."""

import subprocess
from pathlib import Path
from typing import NamedTuple

# trace.c names each value by a number: constants come first, then inputs, then results.
FIRST_INPUT, FIRST_RESULT = 10, 100

# In units of one product: the time to issue an operation. Tuned on Zen 5.
ISSUE = {"mul": 1.0, "sqr": 0.8, "mul_word": 0.3, "triple_half": 0.5, "sub_twice": 0.4}
LINEAR_ISSUE, LINEAR_DELAY = 0.2, 0.3  # for sums: to issue, and then until the result is ready


class Operation(NamedTuple):
    """result = kernel(a, b), on the names of values.

    For "mul_word", b is the word itself. "out" copies a to the argument that `result` names.
    """

    kernel: str
    result: int
    a: int
    b: int

    @property
    def reads(self) -> tuple[int, ...]:
        return (self.a,) if self.kernel in ("mul_word", "out") else (self.a, self.b)

    @property
    def issue(self) -> float:
        return ISSUE.get(self.kernel, LINEAR_ISSUE)

    @property
    def latency(self) -> float:
        return self.issue + (0 if self.kernel in ("mul", "sqr") else LINEAR_DELAY)


def trace(tracer: Path, *arguments: int) -> dict[str, list[Operation]]:
    """Runs trace.c, and returns the operations of each step by the step's name."""
    text = subprocess.check_output([tracer, *map(str, arguments)], text=True)
    programs: dict[str, list[Operation]] = {}
    for line in text.splitlines():
        kernel, *words = line.split()
        if kernel == "step":
            program = programs[words[0]] = []
        else:
            program.append(Operation(kernel, *map(int, words)))
    return programs


def reordered(program: list[Operation], order: tuple[int, ...]) -> list[Operation]:
    """Puts the operations in a given order. The outputs stay last."""
    computed, outputs = program[: len(order)], program[len(order) :]
    assert all((op.kernel == "out") == (op in outputs) for op in program), "the formula changed"
    return [computed[place] for place in order] + outputs


def scheduled(program: list[Operation]) -> list[Operation]:
    """Orders the operations by list scheduling. The outputs stay last.

    Of those that can start soonest, it takes the one with the longest chain of work after it.
    """
    waiting = [op for op in program if op.kernel != "out"]
    time_to_end: dict[int, float] = {}
    for op in reversed(waiting):
        after = (time_to_end[user.result] for user in waiting if op.result in user.reads)
        time_to_end[op.result] = op.latency + max(after, default=0)

    order = []
    now = 0.0
    ready_at = dict.fromkeys(range(FIRST_RESULT), 0.0)  # constants and inputs are ready at once
    while waiting:
        candidates = []
        for op in waiting:
            if all(name in ready_at for name in op.reads):
                start = max(now, *(ready_at[name] for name in op.reads))
                candidates.append((start, -time_to_end[op.result], op))
        start, _, op = min(candidates)
        waiting.remove(op)
        order.append(op)
        ready_at[op.result] = start + op.latency
        now = start + op.issue
    return order + [op for op in program if op.kernel == "out"]
