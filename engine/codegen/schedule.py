"""A traced formula, and the order in which its operations overlap best."""

import subprocess
from pathlib import Path
from typing import NamedTuple

FIRST_INPUT, FIRST_RESULT = 10, 100  # of trace.c's names

# In units of one product: the time to issue an operation. Tuned on Zen 5.
ISSUE = {"mul": 1.0, "sqr": 0.8, "mul_word": 0.3, "triple_half": 0.5, "sub_twice": 0.4}
LINEAR_ISSUE, LINEAR_DELAY = 0.2, 0.3  # a carry chain also keeps its user waiting


class Operation(NamedTuple):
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
    text = subprocess.check_output([tracer, *map(str, arguments)], text=True)
    return {
        name: [Operation(kind, *map(int, rest)) for kind, *rest in map(str.split, lines)]
        for name, *lines in map(str.splitlines, text.split("step ")[1:])
    }


def reordered(program: list[Operation], order: tuple[int, ...]) -> list[Operation]:
    computed, outputs = program[: len(order)], program[len(order) :]
    assert all((op.kernel == "out") == (op in outputs) for op in program), "the formula changed"
    return [computed[place] for place in order] + outputs


def scheduled(program: list[Operation]) -> list[Operation]:
    """Of the operations that can start soonest, takes the one with the longest way to go."""
    waiting = [op for op in program if op.kernel != "out"]
    to_go: dict[int, float] = {}
    for op in waiting[::-1]:
        users = (to_go[user.result] for user in waiting if op.result in user.reads)
        to_go[op.result] = op.latency + max(users, default=0)
    order, now, ready = [], 0.0, dict.fromkeys(range(FIRST_RESULT), 0.0)
    while waiting:
        now, _, op = min(
            (max(now, *(ready[name] for name in op.reads)), -to_go[op.result], op)
            for op in waiting
            if ready.keys() >= set(op.reads)
        )
        waiting.remove(op)
        order.append(op)
        ready[op.result] = now + op.latency
        now += op.issue
    return order + [op for op in program if op.kernel == "out"]
