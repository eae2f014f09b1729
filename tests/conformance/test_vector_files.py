"""`check --vectors`: the cases of a file, in place of the generated ones."""

import json
import shlex
from functools import partial

import pytest
from ecdsa import NIST256p, SigningKey, util

from curveproof.conformance import api
from curveproof.conformance.adapters import engine
from curveproof.conformance.report.merging import merge
from curveproof.conformance.run.options import load_options
from curveproof.conformance.run.runner import run_check
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.validation import validate
from tests.conformance.harness import RANDOM, cases, check, command, quick_plan, victim
from tests.support import curveproof
from tests.vectors.outside_files import (
    MSG,
    N,
    acvp_sig_ver,
    as_file,
    key,
    secret,
    signature,
    wycheproof,
)
from tests.vectors.wycheproof_samples import FOLDER

PEER = "04" + "".join(key(4)[1:])


def library(ops, reply=None):
    """The engine on P-256. `reply` gives every case's result in its place."""

    def answer(request):
        if request["op"] == "hello":
            return {"name": "mock", "supports": {"P-256": ops}}
        return {"results": [reply] * len(request["cases"])} if reply else engine.answer(request)

    return InProcessTransport(answer)


@pytest.fixture
def save(tmp_path):
    def save(document, name="file.json"):
        (tmp_path / name).write_bytes(as_file(document))
        return str(tmp_path / name)

    return save


def run(transport, *paths, **plan):
    return run_check(transport, quick_plan(vectors=list(paths), **plan))


def signatures(group_type="EcdsaVerify", high_s="valid"):
    """A true signature, the same with a high s, a false one, and one that is not DER."""
    r, s = signature(9)
    low, high, false = (
        util.sigencode_der(r, each, N).hex() for each in (*sorted([s, N - s]), s + 1)
    )
    stated = [(low, "valid"), (high, high_s), (false, "invalid"), (low + "00", "invalid")]
    signer = {"curve": "secp256r1", "uncompressed": "04" + "".join(key(9)[1:])}
    group = {"type": group_type, "publicKey": signer, "sha": "SHA-256"}
    return wycheproof(group, [{"msg": MSG.hex(), "sig": sig, "result": it} for sig, it in stated])


def exchanges(*tests):
    defaults = {"private": "03", "public": PEER, "shared": secret(3, 4).hex(), "result": "valid"}
    group = {"type": "EcdhEcpointTest", "curve": "secp256r1"}
    return wycheproof(group, [defaults | test for test in tests])


@pytest.mark.parametrize(
    ("ops", "used", "passed"),
    [
        (["ecdsa_verify", "ecdsa_verify_der"], "ecdsa_verify_der", 4),
        (["ecdsa_verify_digest", "ecdsa_verify"], "ecdsa_verify", 3),
        (["ecdsa_verify_digest"], "ecdsa_verify_digest", 3),
    ],
)
def test_each_case_is_asked_once_in_the_closest_form(save, ops, used, passed):
    report = run(library(ops), save(signatures()))
    assert [(suite.op, suite.counts.passed) for suite in report.suites] == [(used, passed)]
    assert report.verdict == "pass"
    assert any("1 case not asked" in line for line in report.warnings) == (passed == 3)


def test_a_failure_has_the_files_name_and_number(save):
    report = run(library(["ecdsa_verify_der"], {"out": True}), save(signatures(), "my sigs.json"))
    assert [failure.id.split("/", 2)[2] for failure in report.failures] == [
        "my-sigs/tcId-3",
        "my-sigs/tcId-4",
    ]


def test_acvp_halves_and_a_hash_that_only_a_digest_can_carry(save):
    prompt, results = acvp_sig_ver("SHA3-384", "sha3_384")
    path = save(prompt, "prompt.json")
    save(results, "expectedResults.json")
    report = run(library(["ecdsa_verify", "ecdsa_verify_digest"], {"reject": "no"}), path)
    [failure] = report.failures
    assert failure.id == "secp256r1/ecdsa_verify_digest/ECDSA-sigVer-1.0/tcId-1"
    with pytest.raises(CurveproofError, match=r"no case is asked.*no ecdsa_verify_digest"):
        run(library(["ecdsa_verify"]), path)


def test_the_file_settles_a_choice_unless_the_user_does(save):
    peer = SigningKey.from_secret_exponent(4, NIST256p).verifying_key
    compressed = {"public": peer.to_string("compressed").hex()}
    results = ("valid", "acceptable", "invalid")
    path = save(exchanges(*(compressed | {"result": result} for result in results)))
    accepting, refusing = library(["ecdh"]), library(["ecdh"], {"reject": "no"})
    assert [failure.id[-1] for failure in run(accepting, path).failures] == ["3"]
    assert [failure.id[-1] for failure in run(refusing, path).failures] == ["1"]
    assert run(accepting, path).policy_hints == {}
    assert run(refusing, path, policy="compressed=reject").verdict == "pass"

    bitcoin = save(signatures("EcdsaBitcoinVerify", high_s="invalid"))
    [failure] = run(library(["ecdsa_verify_der"]), bitcoin).failures
    assert failure.flags == ["high-s"] and "policy bitcoin" in failure.comment


def test_a_wrong_file_raises_no_false_alarm(save):
    path = save(exchanges({"shared": "00" * 32}, {"result": "invalid"}))
    report = run(library(["ecdh"]), path)
    assert (report.verdict, report.counts.passed) == ("pass", 2)
    assert "finds 2 wrong values (tcId 1, tcId 2)" in report.warnings[0]
    assert run(library(["ecdh"], {"out": "00" * 32}), path).counts.failed == 2


def test_a_file_that_goes_untested_is_no_pass(save):
    paths = save(exchanges({})), save(signatures(), "sigs.json")
    with pytest.raises(CurveproofError, match=r"sigs\.json: no case is asked"):
        run(library(["ecdh"]), *paths)
    assert run(library(["ecdh"]), *paths, min_tested=0).verdict == "pass"
    assert run(library(["ecdh"]), *paths, ops=["ecdh"]).verdict == "pass"
    assert run(library(["ecdh"]), *paths, curves=["P-384"]).verdict == "error"


def test_shards_and_files_of_one_name(save, tmp_path):
    (tmp_path / "other").mkdir()
    paths = save(exchanges({}, {})), save(exchanges({"private": "05"}), "other/file.json")
    wrong = library(["ecdh"], {"out": "00"})
    report = merge([run(wrong, *paths, shard=shard) for shard in ("1/2", "2/2")])
    names = sorted(failure.id.removeprefix("secp256r1/ecdh/") for failure in report.failures)
    assert (names, report.vectors) == (["file-2/tcId-1", "file/tcId-1", "file/tcId-2"], [*paths])


def test_from_python(save):
    def constant(private, public):
        return b"\1"

    report = api.check(constant, "P-256", "ecdh", vectors=[save(exchanges({}))], experiments=0)
    assert report.counts.total == report.counts.failed == 1


def test_paths_in_a_configuration_and_bad_options(save, tmp_path):
    (config := tmp_path / "c.toml").write_text('adapter = "engine"\nvectors = "file.json"')
    options, _ = load_options(config)
    with pytest.raises(CurveproofError, match=f"cannot read {tmp_path}/file.json"):
        options.plan().suites()
    save({"name": "left-pad"})
    with pytest.raises(CurveproofError, match=r"file\.json: not a vector file"):
        options.plan().suites()
    with pytest.raises(CurveproofError, match="--vectors cannot be combined with --soak"):
        load_options(config, soak="1s")


@pytest.mark.slow
def test_our_own_file_with_replay_baseline_and_reproducer(tmp_path):
    (tmp_path / "ours.json").write_text(curveproof("vectors", "--case", RANDOM).stdout)
    run_file = partial(check, tmp_path, "--vectors", "ours.json")
    faulty = ["--", *command("wrong", aimed=True)]
    result, report = run_file("--reproduce", "causes", *faulty)
    assert (result.returncode, report["counts"]["passed"]) == (1, len(cases(RANDOM)) - 1)
    [cause] = report["causes"]
    assert cause["example"]["id"] == victim().id
    replay = curveproof(*shlex.split(cause["replay"])[1:], cwd=tmp_path)
    assert "--vectors ours.json" in cause["replay"] and "0 passed, 1 failed" in replay.stdout
    [reproducer] = tmp_path.glob("causes/*/vectors.json")
    assert validate(reproducer.read_bytes()).ok
    (tmp_path / "known.json").write_text(json.dumps(report))
    result, report = run_file("--baseline", "known.json", *faulty)
    assert (result.returncode, report["counts"]["known"]) == (0, 1)


@pytest.mark.slow
@pytest.mark.needs_wycheproof
def test_a_real_library_passes_wycheproofs_files(tmp_path):
    names = ["ecdh_secp256r1_pem_test.json", "ed25519_test.json"]
    paths = [next(FOLDER.glob(f"*/{name}")) for name in names]
    options = [word for path in paths for word in ("--vectors", path)]
    result, report = check(tmp_path, "--adapter", "cryptography", *options)
    assert result.returncode == 0 and report["counts"]["passed"] > 600
