"""The runner's own CPU time for each case, with the vectors cached. The budget is 50 µs.

The implementation is a child process, whose time is not counted. Run from the project's root:
    .venv/bin/python tests/benchmarks/runner_cost.py
"""

import sys
from contextlib import ExitStack, closing
from time import process_time

from curveproof.conformance.adapters.support.programs import prepare_adapter
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.command import CommandTransport

BUDGET_US = 50
RUNS = {
    "raw operations": Plan(curves=["P-256", "secp256k1"], ops=["add", "mul", "mul_double"]),
    "key exchange": Plan(curves=["P-256", "X25519"], ops=["ecdh", "xdh"]),
    "signatures": Plan(curves=["P-256"], ops=["ecdsa_verify", "ecdsa_verify_der", "ecdsa_sign"]),
}


def cost(plan):
    with ExitStack() as cleanup:
        program = prepare_adapter("engine", cleanup)
        transport = cleanup.enter_context(closing(CommandTransport(program.command)))
        start = process_time()
        report = run_check(transport, plan)
        report.to_json()
        seconds = process_time() - start
    assert report.verdict == "pass", report.headline
    return 1e6 * seconds / report.counts.total, report.counts.total


def main():
    worst = 0
    for name, plan in RUNS.items():
        cost(plan)  # fills the cache
        microseconds, cases = min(cost(plan) for _ in range(3))
        worst = max(worst, microseconds)
        print(f"{name:16}{cases:7} cases {microseconds:6.1f} µs a case")
    return int(worst > BUDGET_US)


if __name__ == "__main__":
    sys.exit(main())
