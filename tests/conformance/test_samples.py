"""Samples of nonces and keys in whole runs, from signers built on pyca/cryptography's points."""

import json
from contextlib import closing
from hashlib import sha256
from random import Random

import pytest

from curveproof.conformance.adapters import cryptography
from curveproof.conformance.api import Adapter, SkipError, check, summarise
from curveproof.conformance.report.forms.html import to_html
from curveproof.conformance.report.merging import merge
from curveproof.conformance.run.offline import RecordedTransport, request_lines
from curveproof.conformance.run.reproducers import write_reproducers
from curveproof.conformance.run.runner import Plan, Run, run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.catalogue import find_curve
from tests.conformance.harness import knowing

N = find_curve("P-256").order
SAMPLES = 200
SIGN = "ecdsa_sign_any"
PLAN = Plan(curves=["P-256"], ops=[SIGN], samples=SAMPLES)
SAMPLE_ALONE = PLAN.model_copy(update={"cases": [f"*/{SIGN}/sample/*"]})


def public_point(d):
    return cryptography.mul_base("secp256r1", d.to_bytes(32))


def signer(nonce, low_r=False):
    """`nonce(seed)` takes a hash of the inputs. The signer makes s low."""

    def sign(private, digest, **_):
        d, e = int.from_bytes(private), int.from_bytes(digest[:32])
        if not 0 < d < N:
            raise ValueError("out of range")
        for attempt in range(256):
            k = nonce(int.from_bytes(sha256(repr((d, e % N, attempt)).encode()).digest()))
            r = int.from_bytes(public_point(k)[1:33]) % N
            if r < 2**255 or not low_r:
                break
        s = pow(k, -1, N) * (e + r * d) % N
        return r.to_bytes(32) + min(s, N - s).to_bytes(32)

    return sign


SOUND, SHORT = signer(lambda seed: seed % N), signer(lambda seed: seed >> 9)


def transport(sign):
    functions = {"P-256": {SIGN: lambda _, **inputs: sign(**inputs)}}
    return InProcessTransport(Adapter("signer", "1", functions, (ValueError,)).answer)


def run(sign, plan=PLAN, jobs=1, expected=None):
    started = Run([transport(sign) for _ in range(jobs)], plan, expected)
    started.execute()
    return started.report()


@pytest.fixture(scope="module")
def short_report():
    return run(SHORT)


def test_short_nonces_fail_with_the_cost_the_fix_and_a_plot(short_report):
    [cause] = short_report.causes
    assert (cause.id, cause.severity, short_report.exit_status) == ("nonce-bias", "critical", 1)
    for words in ("The top 9 bits were zero in all 200 nonces.", "leak the key", "RFC 6979"):
        assert words in cause.example.diagnosis
    assert to_html(short_report).count('height="0.0"/>') == 2 * 9  # as a cause and as a failure


def test_a_deterministic_signer_that_grinds_for_a_low_r_passes_and_the_power_is_stated():
    report = run(signer(lambda seed: seed % N, low_r=True))
    assert report.verdict == "pass"
    assert "200 values show" in summarise(report) and "guessable seed" in summarise(report)


def test_the_replay_asks_the_sample_again(short_report):
    [cause] = short_report.causes
    assert f"--case {cause.example.id} " in cause.replay and "--samples 200" in cause.replay
    replay = Plan(cases=[cause.example.id], samples=SAMPLES)
    assert run(SHORT, replay).failures == short_report.failures
    assert run(SOUND, replay).verdict == "pass"


def test_jobs_and_shards_give_the_same_finding(short_report):
    plan = SAMPLE_ALONE.model_copy(update={"cases": [*SAMPLE_ALONE.cases, "*/random/*"]})
    shards = [run(SHORT, plan.model_copy(update={"shard": f"{i}/2"})) for i in (1, 2)]
    assert merge(shards).failures == run(SHORT, plan, jobs=2).failures == short_report.failures


def judged_offline(folder, requests):
    answer = transport(SHORT).exchange
    (folder / "in").write_text("\n".join(requests))
    (folder / "out").write_bytes(b"\n".join(answer(json.loads(line)) for line in requests))
    with closing(RecordedTransport(folder / "in", folder / "out")) as recorded:
        return run_check(recorded, recorded.plan_under(Plan(), None))


def test_offline_answers_give_the_same_finding(tmp_path, short_report):
    report = judged_offline(tmp_path, list(request_lines(SAMPLE_ALONE, 64)))
    assert report.failures == short_report.failures


def test_requests_from_before_there_were_samples_are_still_judged(tmp_path):
    plan = Plan(curves=["P-256"], ops=[SIGN], cases=["*/random/*"])
    _, *batches = request_lines(plan, 64)
    hello = {"protocol": 1, "op": "hello", "release": "1.0.0"}
    hello["plan"] = {"curves": ["P-256"], "ops": [SIGN], "cases": ["*/random/*", "*/sample/*"]}
    report = judged_offline(tmp_path, [json.dumps(hello), *batches])
    assert (report.counts.passed, report.suites[0].sample) == (24, None)


def test_a_baseline_can_know_a_weakness(short_report):
    report = run(SHORT, expected=knowing(short_report))
    assert (report.verdict, report.counts.known) == ("pass", 1)


def test_the_reproducer_holds_the_whole_sample(tmp_path, short_report):
    write_reproducers(tmp_path, short_report, PLAN)
    request = json.loads((tmp_path / "nonce-bias" / "request.jsonl").read_text())
    assert len(request["cases"]) == SAMPLES


def test_a_sample_that_is_skipped_is_not_called_sound():
    def skipping(msg, **inputs):
        if len(msg) == 16:
            raise SkipError("no")
        return SOUND(**inputs)

    text = summarise(run(skipping, SAMPLE_ALONE))
    assert "could not tell, as only 0 of 200" in text and "No weakness" not in text


def test_a_mistake_on_some_random_signatures_is_named_and_not_called_unstable():
    random = Random(0)

    def unpadded(**inputs):
        signature = signer(lambda _: random.randrange(1, N))(**inputs)
        return signature[:32].lstrip(b"\0") + signature[32:].lstrip(b"\0")

    plan = SAMPLE_ALONE.model_copy(update={"samples": 600})
    assert [cause.id for cause in run(unpadded, plan).causes] == ["leading-zero"]


def keys_found(curve, generate):
    report = check(generate, curve, "keygen", samples=SAMPLES)
    return [cause.id for cause in report.causes], summarise(report)


def x25519_pair(key):
    private = key.to_bytes(32, "little")
    return private + cryptography.xdh("curve25519", private, (9).to_bytes(32, "little"))


@pytest.mark.parametrize(
    "curve", ["secp256r1", "curve25519", "curve448", "edwards25519", "edwards448"]
)
def test_a_real_library_s_keys_pass(curve):
    causes, text = keys_found(curve, lambda: cryptography.keygen(curve))
    assert causes == [] and "No weakness was seen" in text


def test_the_bits_that_are_clamped_may_hold_anything():
    random = Random(0)
    opposite = lambda: x25519_pair(random.getrandbits(254) | 7 | 1 << 255)  # noqa: E731
    assert keys_found("X25519", opposite)[0] == []


def test_a_stuck_bit_next_to_the_clamped_ones_is_found():
    random = Random(0)
    causes, text = keys_found("X25519", lambda: x25519_pair(random.getrandbits(256) & ~8))
    assert causes == ["key-bias"] and "Bit 3 was zero in all 200 keys." in text


@pytest.mark.parametrize(
    ("choose", "causes"),
    [
        (lambda d: (min(d, N - d, key=public_point),) * 2, []),  # as libgcrypt does, by y
        (lambda d: (d >> 16, d >> 16), ["key-bias"]),
        (lambda d: (d % 50 + 1, d % 50 + 1), ["key-reuse"]),
        (lambda d: (d, N - d), ["key-mismatch"]),
    ],
)
def test_keys_on_p256(choose, causes):
    random = Random(0)

    def generate():
        private, behind_public = choose(random.randrange(1, N))
        return private.to_bytes(32) + public_point(behind_public)

    assert keys_found("P-256", generate)[0] == causes
