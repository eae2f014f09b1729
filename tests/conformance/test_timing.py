"""`curveproof timing`. The times are synthetic, but for one thorough test."""

import json
import subprocess
import sys
from hashlib import sha256, sha512
from math import comb
from random import Random

import pytest
from ecdsa import NIST256p
from ecdsa.rfc6979 import generate_k

from curveproof.conformance import stdio
from curveproof.conformance.adapters import cryptography, libsodium
from curveproof.conformance.adapters.support.sodium import Sodium
from curveproof.conformance.protocol.messages import handshake
from curveproof.conformance.statistics.timing.experiment import Settings, time_suite
from curveproof.conformance.statistics.timing.sign_test import end_rank, estimate
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.support import curveproof

CALL_NS = 100_000
N = NIST256p.order
SODIUM = libsodium.adapter(Sodium())


class Simulated:
    """A real library's answers, with made-up times that also drive the clock."""

    def __init__(self, extra=None, library=SODIUM, noise=100, gives_ns=True, edit=None):
        self.extra = extra or (lambda case, result: 0)
        self.library, self.noise, self.gives_ns, self.edit = library, noise, gives_ns, edit
        self.now = 0
        self.random = Random(0)
        self.asked = []

    def answer(self, request):
        reply = self.library.answer(request)
        if request["op"] == "hello":
            return reply | {"timing": self.gives_ns}
        assert request.get("timed", False) == self.gives_ns
        for case, result in zip(request["cases"], reply["results"], strict=True):
            self.asked.append(case)
            spike = 5000 if self.random.random() < 0.05 else 0
            ns = round(CALL_NS + self.random.expovariate(1 / self.noise) + spike)
            ns += self.extra(case, result)
            self.now += ns
            result |= {"ns": ns} if self.gives_ns else {}
            result |= self.edit(result) if self.edit else {}
        return reply

    def time(self, curve="X25519", op="xdh", pairs=1000):
        transport = InProcessTransport(self.answer)
        settings = Settings(2 * pairs * CALL_NS / 1e9, seed="0", clock=lambda: self.now)
        return time_suite(transport, handshake(transport), find_curve(curve), op, settings)


def leaks(suite):
    return {each.name: each for each in suite.classes if each.leak}


def second_word_is_zero(case, result):
    return case["private"][16:32] == "0" * 16


@pytest.mark.parametrize("error_rate", [0.01, 1e-3, 1e-7])
def test_the_interval_errs_no_more_often_than_stated_and_is_not_needlessly_wide(error_rate):
    def exact_rate(count, rank):
        return 2 * sum(comb(count, below) for below in range(rank)) / 2**count

    for count in (*range(1, 120), 500, 1001):
        rank = max(end_rank(count, error_rate), 0)
        assert exact_rate(count, rank) <= error_rate < exact_rate(count, rank + 4)


def test_a_difference_that_is_called_visible_is_seen():
    random = Random(1)

    def sample(shift):
        return [shift + random.expovariate(1) - random.expovariate(1) for _ in range(400)]

    visible = estimate(sample(0), 0.01).visible
    seen = [sum(estimate(sample(s), 0.01).direction(0) for _ in range(100)) for s in (visible, 0)]
    assert seen[0] >= 85 and abs(seen[1]) <= 3


def test_noise_drift_and_a_slow_first_call_are_no_leak():
    def drift_and_order(case, result):
        return len(library.asked) + 3000 * (len(library.asked) % 2)

    library = Simulated(drift_and_order)
    suite = library.time()
    assert suite.verdict == "pass" and len(suite.classes) == 12
    assert 20 < suite.visible_ns < 300


def test_a_slow_start_changes_neither_the_calls_time_nor_what_is_visible():
    def while_cold(case, result):
        return 3_000_000 // len(library.asked) if len(library.asked) < 30 else 0

    library = Simulated(while_cold)
    suite = library.time()
    assert suite.verdict == "pass" and suite.visible_ns < 300
    assert suite.call_ns == pytest.approx(CALL_NS, rel=0.01)


def test_a_small_leak_is_found_in_its_class_with_its_size():
    suite = Simulated(lambda *call: -200 * second_word_is_zero(*call)).time()
    assert suite.verdict == "fail" and list(leaks(suite)) == ["zero-word"]
    low, high = leaks(suite)["zero-word"].interval_ns
    assert low < -200 < high < -100


@pytest.mark.parametrize("later", [0, -1])
def test_a_difference_that_fresh_data_does_not_repeat_is_no_leak(later):
    def extra(*call):
        return 500 * second_word_is_zero(*call) * (1 if len(library.asked) < 1500 else later)

    library = Simulated(extra)
    suite = library.time()
    [suspect] = [each for each in suite.classes if each.name == "zero-word"]
    assert suspect.retested and not leaks(suite)


def test_zeros_in_the_shared_secret_are_reached():
    suite = Simulated(lambda case, result: 500 * result["out"].endswith("0000")).time()
    assert list(leaks(suite)) == ["result-leading-zeros"]


def nonce_of(case, result):
    r, s = int(result["out"][:64], 16), int(result["out"][64:], 16)
    return pow(s, -1, N) * (int(case["digest"], 16) + r * int(case["private"], 16)) % N


def rfc_6979_nonce(case, result):
    return generate_k(N, int(case["private"], 16), sha256, bytes.fromhex(case["digest"]))


def ed25519_nonce(case, result):
    prefix = sha512(bytes.fromhex(case["private"])).digest()[32:]
    wide = int.from_bytes(sha512(prefix + bytes.fromhex(case["msg"])).digest(), "little")
    return wide % (2**252 + 27742317777372353535851937790883648493)


def with_low_s(result):
    s = int(result["out"][64:], 16)
    return {"out": f"{result['out'][:64]}{min(s, N - s):064x}"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("curve", "op", "nonce", "edit"),
    [
        ("P-256", "ecdsa_sign_random", nonce_of, None),
        ("P-256", "ecdsa_sign_random", nonce_of, with_low_s),
        ("P-256", "ecdsa_sign", rfc_6979_nonce, with_low_s),
        ("Ed25519", "eddsa_sign", ed25519_nonce, None),
    ],
)
def test_a_leak_of_the_nonces_length_is_found(curve, op, nonce, edit):
    def extra(case, result):
        return 1000 * nonce(case, result).bit_length() - 250_000

    # OpenSSL draws its own nonces, so a deterministic signer stands in for a random one.
    functions = cryptography.OPERATIONS | {"ecdsa_sign_random": cryptography.ecdsa_sign}
    signer = cryptography.Adapter("", "", {"P-256": functions, "Ed25519": cryptography.EDDSA}, ())
    suite = Simulated(extra, signer, edit=edit).time(curve, op, pairs=2500 if edit else 1500)
    assert leaks(suite)["shorter-nonce"].difference_ns < 0
    assert all(name.endswith("-nonce") for name in leaks(suite))


def test_round_trips_find_a_leak_but_not_one_that_parsing_could_explain():
    def with_leak(ns):
        return Simulated(lambda *call: ns * second_word_is_zero(*call), gives_ns=False).time()

    assert list(leaks(with_leak(2000))) == ["zero-word"]
    small = with_leak(500)
    assert small.verdict == "pass" and small.visible_ns > 500
    assert small.call_ns == pytest.approx(CALL_NS, rel=0.02)


@pytest.mark.parametrize(
    ("options", "pairs", "reason"),
    [
        ({}, 50, "too few pairs"),
        ({"noise": 20_000}, 1000, "would have been seen"),
        ({"edit": lambda result: {"ns": 0}}, 500, "every call took 0 ns"),
        ({"edit": lambda result: {"ns": result["ns"] // 52_000 * 52_000}}, 500, "52 µs would"),
        ({"edit": lambda result: {"ns": None}}, 50, "`ns` is None"),
        ({"edit": lambda result: {"ns": -1}}, 50, "`ns` is -1"),
        ({"edit": lambda result: {"ns": "7"}}, 50, "`ns` is '7'"),
        ({"edit": lambda result: {"out": "00" * 32}}, 50, "The output is wrong"),
        ({"edit": lambda result: {"out": False}}, 50, "a valid input got {'out': False}"),
        ({"edit": lambda result: {"out": None, "skip": "no"}}, 50, "'skip': 'no'"),
        ({"edit": lambda result: 1 / 0}, 50, "ZeroDivisionError"),
    ],
)
def test_a_useless_measurement_is_no_pass(options, pairs, reason):
    suite = Simulated(**options).time(pairs=pairs)
    assert suite.verdict == "error" and reason in suite.error


def test_a_function_can_leave_its_preparations_out_of_its_time(monkeypatch):
    now = iter([0, 700, 1000])
    monkeypatch.setattr(stdio, "perf_counter_ns", lambda: next(now))
    adapter = stdio.Adapter("", "", {"c": {"op": lambda curve: stdio.start_clock() or b"a"}}, ())
    reply = adapter.answer({"op": "op", "curve": "c", "cases": [{}], "timed": True})
    assert reply["results"] == [{"out": "61", "ns": 300}]


# Goes before a program. Its clock then moves only when it is read, or when the program sleeps.
SIMULATED_CLOCK = """
import time
now = 0

def advance(ns):
    global now
    now += ns
    return now

time.perf_counter_ns = lambda: advance({tick_ns})
time.sleep = lambda seconds: advance(round(seconds * 1e9))
"""

COMMAND = """
from curveproof.service.cli import main
main()
"""

PLANTED = """
import time
from nacl.bindings import crypto_scalarmult
from curveproof.conformance.stdio import Adapter

def xdh(curve, private, public):
    if private[8:16] == bytes(8):
        time.sleep(0.001)
    return crypto_scalarmult(private, public)

Adapter("<b>planted", "1", {"X25519": {"xdh": xdh}}, ()).serve()
"""


@pytest.mark.parametrize("clock", ["simulated", pytest.param("real", marks=pytest.mark.thorough)])
def test_the_command_reports_a_gross_leak(tmp_path, clock):
    def python(program, tick_ns):
        start = SIMULATED_CLOCK.format(tick_ns=tick_ns) if clock == "simulated" else ""
        return [sys.executable, "-c", start + program]

    (tmp_path / "curveproof.toml").write_text(
        f"command = {json.dumps(python(PLANTED, CALL_NS))}\njson = 'check.json'"
    )
    options = ["--seconds", "4", "--json", "t.json", "--html", "t.html"]
    command = [*python(COMMAND, tick_ns=40_000_000), "timing", *options]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert result.returncode == 1 and "zero-word" in result.stdout
    report = json.loads((tmp_path / "t.json").read_text())
    [suite] = report["suites"]
    [row] = [each for each in suite["classes"] if each["name"] == "zero-word"]
    assert (report["format"], report["verdict"], suite["op"]) == (1, "fail", "xdh")
    assert row["leak"] and row["interval_ns"][0] > 500_000 and row["pairs"] > 10
    page = (tmp_path / "t.html").read_text()
    assert "<svg" in page and "<b>planted" not in page and "&lt;b&gt;planted" in page
    assert not (tmp_path / "check.json").exists()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--op", "eddsa_verify"], "takes no secret"),
        (["--curve", "P-256", "--curve", "X25519"], "nothing to time for secp256r1"),
        (["--seconds", "nan"], "--seconds"),
    ],
)
def test_what_cannot_be_timed_exits_2(arguments, reason):
    result = curveproof("timing", "--adapter", "libsodium", *arguments)
    assert result.returncode == 2 and reason in result.stdout + result.stderr
