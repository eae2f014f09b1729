"""What `curveproof timing` finds, and how often it raises a false alarm.

Run from the project's root, on an idle machine and on a busy one:
    .venv/bin/python tests/benchmarks/timing_targets.py planted --runs 3 --seconds 60
    .venv/bin/python tests/benchmarks/timing_targets.py python-ecdsa --runs 1 --seconds 60
    .venv/bin/python tests/benchmarks/timing_targets.py libsodium --runs 100 --seconds 2

The first two must find a leak in every run, and the last in at most one of 100.
"""

import argparse
import os
import sys
from collections import Counter
from contextlib import ExitStack, closing
from itertools import cycle, islice

from curveproof.conformance.adapters.support.programs import prepare_adapter
from curveproof.conformance.protocol.messages import handshake
from curveproof.conformance.statistics.timing.experiment import Settings, time_suite
from curveproof.conformance.statistics.timing.forms import suite_text
from curveproof.conformance.transports.command import CommandTransport
from curveproof.engine.catalogue import find_curve

SUITES = {
    "planted": [("X25519", "xdh")],
    "python-ecdsa": [("P-256", "ecdsa_sign_random")],  # CVE-2024-23342
    "libsodium": [
        ("X25519", "xdh"),
        *(("Ed25519", op) for op in ("eddsa_public", "eddsa_sign", "mul", "mul_base")),
    ],
}

# libsodium's real times, noise and all, made exactly 0.2% longer for the keys of one class.
PLANTED = """
from curveproof.conformance.adapters.libsodium import Sodium, adapter
from curveproof.conformance.stdio import serve

library = adapter(Sodium())

def answer(request):
    reply = library.answer(request)
    for case, result in zip(request.get("cases", ()), reply.get("results", ())):
        if case["private"][16:32] == "0" * 16:
            result["ns"] = round(1.002 * result["ns"])
    return reply

serve(answer)
"""


def command_for(target, cleanup):
    if target == "planted":
        return [sys.executable, "-c", PLANTED]
    return prepare_adapter(target.removeprefix("python-"), cleanup).command


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=SUITES)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()

    verdicts = Counter()
    with ExitStack() as cleanup:
        command = command_for(options.target, cleanup)
        for curve, op in islice(cycle(SUITES[options.target]), options.runs):
            with closing(CommandTransport(command)) as transport:
                hello, settings = handshake(transport), Settings(options.seconds)
                suite = time_suite(transport, hello, find_curve(curve), op, settings)
            verdicts[suite.verdict] += 1
            print(f"load {os.getloadavg()[0]:.1f}  {suite_text(suite)}", flush=True)
    print(
        f"A leak in {verdicts['fail']} of {options.runs} runs; {verdicts['error']} could not tell."
    )


if __name__ == "__main__":
    main()
