"""What `curveproof timing` finds, and how often it raises a false alarm. It needs `cc`.

Run from the project's root, on an idle machine and on a busy one:
    .venv/bin/python tests/benchmarks/timing_targets.py planted --runs 3 --seconds 60
    .venv/bin/python tests/benchmarks/timing_targets.py python-ecdsa --runs 1 --seconds 60
    .venv/bin/python tests/benchmarks/timing_targets.py libsodium --runs 100 --seconds 2

The first two must find a leak in every run, and the last in at most one of 100.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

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

# Spends time only on keys of one class: those whose second word is zero.
SPIN = """
#include <string.h>
unsigned long spin(const char *key, long steps) {
    unsigned long word, x = 3;
    memcpy(&word, key + 8, sizeof word);
    for (long i = word ? 0 : steps; i > 0; i--) x = x * x + 1;
    __asm__ volatile("lfence" : "+r"(x));
    return x;
}
"""
# libsodium's X25519, then a spin of 0.14% as long. With the branch into it, that is about 0.2%.
PLANTED = """
import ctypes, statistics, sys, timeit
from curveproof.conformance.adapters.support.sodium import Sodium
from curveproof.conformance.stdio import Adapter

sodium, spin = Sodium(), ctypes.CDLL(sys.argv[1]).spin
key, base, many = bytes(32), bytes([9] + [0] * 31), 50_000

def steps_in_a_call():
    call = timeit.timeit(lambda: sodium.call("crypto_scalarmult", key, base), number=1)
    return many * call / timeit.timeit(lambda: spin(key, ctypes.c_long(many)), number=1)

steps = ctypes.c_long(round(0.0014 * statistics.median(steps_in_a_call() for _ in range(501))))

def xdh(curve, private, public):
    out = sodium.call("crypto_scalarmult", private, public)
    spin(private, steps)
    return out

Adapter("planted", "", {"X25519": {"xdh": xdh}}, ()).serve()
"""


def command_for(target, cleanup):
    if target != "planted":
        return prepare_adapter(target.removeprefix("python-"), cleanup).command
    library = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "spin.so"
    compiler = ["cc", "-O1", "-shared", "-fPIC", "-x", "c", "-o", library, "-"]
    subprocess.run(compiler, input=SPIN, text=True, check=True)
    return [sys.executable, "-c", PLANTED, str(library)]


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
