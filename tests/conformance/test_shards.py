"""However a run is split, by --shard or --jobs, its verdict is the same."""

import json
from hashlib import sha256

import pytest
from ecdsa import NIST256p, SigningKey

from curveproof.conformance.report.merging import merge
from curveproof.conformance.report.model import Report
from curveproof.conformance.run.expectations import Expectations
from curveproof.conformance.run.runner import Plan, Run
from curveproof.conformance.run.shards import Shard
from curveproof.conformance.run.waivers import Waiver
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.errors import CurveproofError
from tests.conformance import p256
from tests.conformance.harness import check, knowing, run_function, victim
from tests.conformance.p256 import ECDH, VERIFY
from tests.support import curveproof


@pytest.mark.parametrize("curves", [[], ["P-256", "X25519"]])
def test_shards_share_the_suites_out_exactly(curves):
    suites = Plan(curves=curves).suites()
    parts = [Shard(number, 4).suites(suites) for number in range(1, 5)]
    assert sum(map(len, parts)) == len(suites) and set().union(*parts) == set(suites)
    assert max(map(len, parts)) <= 1.3 * min(map(len, parts))


def test_merged_shards_equal_the_whole_run(tmp_path):
    whole = run_function("wrong", aimed=True)
    shards = [run_function("wrong", aimed=True, shard=f"{n}/3") for n in (1, 2, 3)]
    files = [tmp_path / f"{n}.json" for n in (1, 2, 3)]
    for file, shard in zip(files, shards, strict=True):
        assert 0 < shard.counts.total < whole.counts.total
        file.write_bytes(shard.to_json())
    assert curveproof("merge", *files, "--json", tmp_path / "all.json").returncode == 1
    merged = Report.model_validate_json((tmp_path / "all.json").read_bytes())
    assert (merged.counts, merged.choices, merged.verdict) == (whole.counts, whole.choices, "fail")
    assert [failure.id for failure in merged.failures] == [victim().id]
    for wrong, message in [
        (shards[:2], "3/3 is missing"),
        ([*shards, shards[0]], "twice"),
        ([whole, whole], "more than one"),
        ([whole, *shards], "more than one"),
        ([whole, whole.model_copy(update={"seed": "1"})], "seed"),
    ]:
        with pytest.raises(CurveproofError, match=message):
            merge(wrong)


def test_a_shard_or_a_run_that_tested_nothing_is_not_merged_into_a_pass():
    shards = [run_function(shard="1/2"), run_function("skip", shard="2/2")]
    assert merge(shards, min_tested=0).error.startswith("shard 2/2: nothing was tested")
    assert merge([run_function(), run_function(ops=["ecdh"])]).exit_status == 2


def test_a_shard_whose_share_is_empty_does_no_harm():
    shards = [run_function(cases=[victim().id], shard=f"{n}/2") for n in (1, 2)]
    assert [shard.counts.total for shard in shards] == [1, 0]
    assert merge(shards).verdict == "pass"


def test_shards_of_different_runs_are_refused():
    def shard(text, supported, **plan):
        return p256.run(lambda case: None, supported, shard=text, **plan)

    both = ECDH + VERIFY
    with pytest.raises(CurveproofError, match="differ in their ops"):
        merge([shard("1/2", both, ops=ECDH), shard("2/2", both, ops=VERIFY)])
    with pytest.raises(CurveproofError, match="different runs"):
        merge([shard("1/2", ECDH), shard("2/2", VERIFY)])


def test_a_shard_that_never_started_fails_the_merge_and_its_old_report(tmp_path):
    (tmp_path / "1.json").write_bytes(run_function(shard="1/2").to_json())
    (tmp_path / "all.json").write_bytes(run_function().to_json())
    check(tmp_path, "--shard", "2/2", "--", "false")
    result = curveproof("merge", "1.json", "report.json", "--json", "all.json", cwd=tmp_path)
    assert result.returncode == 2 and "shard 2/2 did not start: no handshake" in result.stderr
    assert json.loads((tmp_path / "all.json").read_bytes())["verdict"] == "error"
    before = (tmp_path / "1.json").read_bytes()
    assert curveproof("merge", "1.json", "--json", "1.json", cwd=tmp_path).returncode == 2
    assert (tmp_path / "1.json").read_bytes() == before


def signer(nonce_for):
    """python-ecdsa, with the nonce that `nonce_for(count, digest)` gives."""
    count = 0

    def sign(case):
        nonlocal count
        count += 1
        private, digest = int(case["private"], 16), bytes.fromhex(case["digest"])
        if not 0 < private < NIST256p.order:
            return {"reject": "range"}
        nonce = int.from_bytes(sha256(str(nonce_for(count, case)).encode()).digest()[:31])
        key = SigningKey.from_secret_exponent(private, NIST256p)
        return {"out": key.sign_digest(digest, k=nonce, allow_truncate=True).hex()}

    def answer(request):
        if request["op"] == "hello":
            return {"name": "signer", "supports": {"P-256": ["ecdsa_sign_random"]}}
        return {"results": [sign(case) for case in request["cases"]]}

    return InProcessTransport(answer)


def run_signer(nonce_for, jobs=1, **plan):
    run = Run([signer(nonce_for) for _ in range(jobs)], Plan(**plan))
    run.execute()
    return run.report()


def test_a_reused_nonce_is_seen_across_shards():
    def twice_each(count, case):
        return (count + 1) // 2

    cases = ["secp256r1/ecdsa_sign_random/random/*"]
    whole = run_signer(twice_each, cases=cases)
    merged = merge([run_signer(twice_each, cases=cases, shard=f"{n}/2") for n in (1, 2)])
    assert [cause.id for cause in merged.causes] == ["nonce-reuse"]
    assert merged.counts == whole.counts


def test_copies_that_draw_the_same_nonces_do_not_change_the_verdict(monkeypatch):
    monkeypatch.setattr("curveproof.conformance.run.runner.MAX_BATCH", 4)
    cases = ["secp256r1/ecdsa_sign_random/random/*"]
    assert run_signer(lambda count, case: count, jobs=2, cases=cases).verdict == "pass"


def test_drift_and_waivers_by_cause_hold_across_shards():
    def merged(replace, expected):
        return merge([p256.run(replace, ECDH, expected, shard=f"{n}/3") for n in (1, 2, 3)])

    def skipping(count):
        ids = [f"secp256r1/ecdh/random/draw-{n}" for n in range(1, count + 1)]
        return lambda case: case.id in ids and {"skip": "no"}

    expected = knowing(p256.run(skipping(4), ECDH))
    assert merged(skipping(4), expected).verdict == "pass"
    assert merged(skipping(5), expected).drift == p256.run(skipping(5), ECDH, expected).drift != []

    def refusing_short_secrets(case):
        return str(case.out).startswith("00") and {"reject": "short"}

    causes = p256.run(refusing_short_secrets, ECDH).causes
    waivers = [Waiver(cause=cause.id, reason="Known.") for cause in causes]
    assert merged(refusing_short_secrets, Expectations(waivers=waivers)).verdict == "pass"
