import gzip
import json
import os
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from curveproof.conformance.protocol.messages import HELLO, TransportError
from curveproof.conformance.report import builder
from curveproof.conformance.run import asking
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.http import HttpTransport
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.errors import CurveproofError
from tests.conformance import unruly
from tests.conformance.harness import (
    RANDOM,
    cases,
    check,
    command,
    endpoint,
    quick_plan,
    run_command,
    run_function,
    victim,
)
from tests.support import CURVEPROOF

ON_ONE_CASE = {
    "crash": "crash",
    "exit": "crash",
    "hang": "hang",
    "drip": "hang",
    "error": "error",
    **dict.fromkeys(("flood", "garbage", "short", "deep", "chatter", "two-keys"), "bad-reply"),
    "number": "bad-reply",
}


@pytest.mark.parametrize(("how", "cause"), ON_ONE_CASE.items())
def test_only_the_case_that_caused_it_fails(how, cause, monkeypatch):
    monkeypatch.setattr("curveproof.conformance.transports.command.START_UP_SECONDS", 2)
    report = run_command(how, aimed=True, timeout=1.5 if cause == "hang" else 30)
    assert [(f.id, f.cause) for f in report.failures] == [(victim().id, cause)]
    assert (report.verdict, report.counts.passed) == ("fail", len(cases()) - 1)


def test_a_crash_shows_its_signal_and_stderr():
    [failure] = run_command("crash", aimed=True, cases=[RANDOM]).failures
    assert "signal 9" in failure.diagnosis
    assert failure.stderr == "assertion failed: carry"


@pytest.mark.parametrize("how", ["noisy", "one-shot", "nulls", "shout"])
def test_harmless_habits_pass(how):
    report = run_command(how)
    assert (report.verdict, report.counts.passed) == ("pass", len(cases()))


@pytest.mark.slow
def test_a_slow_implementation_gets_smaller_batches():
    report = run_command("slow", timeout=2, cases=[case.id for case in cases(RANDOM)[:12]])
    assert (report.verdict, report.counts.passed) == ("pass", 12)
    assert "a batch of 12 cases failed" in report.warnings[0]


def test_a_crash_that_needs_a_batch_still_fails():
    assert [f.cause for f in run_command("batches", cases=[RANDOM]).failures] == ["batch"]


def test_dying_on_every_case_ends_the_run_soon(tmp_path):
    result, report = check(tmp_path, "--", *command("die-all"))
    assert result.returncode == 1
    assert "assertion failed: carry" in result.stdout
    assert "every case" in report["error"]
    assert len(report["suites"]) == report["counts"]["failed"] == 3


def test_rejecting_everything_fails_and_skipping_everything_exits_2(tmp_path):
    result, report = check(tmp_path, "--", *command("reject"))
    assert result.returncode == 1
    assert report["counts"]["failed"] == sum(case.result == "valid" for case in cases())
    result, report = check(tmp_path, "--", *command("skip"))
    assert (result.returncode, report["verdict"]) == (2, "error")
    assert report["skips"]["twist"] == sum("twist" in case.flags for case in cases())


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (["no-such-program"], "cannot run no-such-program"),
        (["sh", "-c", "echo no such module >&2; exit 3"], "no such module"),
        (["echo", "ready"], "'ready"),
        (["cat"], "name"),
    ],
)
def test_no_handshake_exits_2(tmp_path, program, message):
    result, _ = check(tmp_path, "--", *program)
    assert result.returncode == 2
    assert "no handshake" in result.stderr and message in result.stderr


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z " not in stat.read_text()


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, "1"), (signal.SIGTERM, "2")])
def test_ctrl_c_leaves_no_child_and_writes_the_partial_report(tmp_path, stop, jobs):
    pids, file = tmp_path / "pids", tmp_path / "report.json"
    arguments = ["check", "--jobs", jobs, "--json", file, "--", *command("hang", aimed=True)]
    with subprocess.Popen(
        [CURVEPROOF, *arguments],
        env={**os.environ, "UNRULY_PIDS": str(pids)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.communicate(timeout=20)[1] == b""
    report = json.loads(file.read_bytes())
    assert (process.returncode, report["verdict"]) == (2, "error")
    assert "interrupted" in report["error"]
    time.sleep(0.2)
    assert not any(map(is_running, pids.read_text().split()))


def test_an_exception_from_progress_ends_the_run():
    asked = []

    def progress(done, total):
        if len(asked) > 1:
            raise InterruptedError

    transport = InProcessTransport(lambda request: asked.append(1) or unruly.answer(request))
    with pytest.raises(InterruptedError):
        run_check(transport, Plan(), progress)
    assert len(asked) == 2


def test_a_report_stays_small_when_everything_fails(monkeypatch):
    monkeypatch.setattr(builder, "MAX_LISTED_BYTES", 10_000)
    report = run_function("huge")
    assert report.counts.failed == len(cases()) == len(report.failures) + len(report.unlisted)
    assert sum(cause.count for cause in report.causes) == len(cases())
    assert sum(len(failure.model_dump_json()) for failure in report.failures) < 12_000


def drip(handler):
    while True:
        handler.wfile.write(b"H")
        time.sleep(0.05)


BAD_REPLIES = {
    "500": lambda handler: handler.reply(500, b""),
    "302": lambda handler: handler.reply(302, b"", Location="/elsewhere"),
    "compressed": lambda handler: handler.reply(200, gzip.compress(b"{}"), Content_Encoding="gzip"),
    "over": lambda handler: handler.reply(200, b" " * (5 << 20)),
    "within": drip,
    "valid HTTP": lambda handler: None,
}


@pytest.mark.parametrize("words", BAD_REPLIES)
def test_an_endpoint_s_bad_reply_is_narrowed_too(words):
    def respond(handler, request):
        if victim().inputs in request.get("cases", ()):
            return BAD_REPLIES[words](handler)
        return unruly.answer(request)

    with endpoint(respond) as url, closing(HttpTransport(url, 1.5)) as transport:
        [failure] = run_check(transport, quick_plan(cases=[RANDOM])).failures
    assert failure.id == victim().id and words in failure.diagnosis


def test_an_endpoint_that_hangs_on_everything_costs_few_deadlines():
    asked = []

    def respond(handler, request):
        if request["op"] == "hello":
            return {"name": "x", "supports": {"weierstrass": ["decode"]}}
        asked.append(request)
        return handler.reply(504, b"")

    with endpoint(respond) as url, closing(HttpTransport(url)) as transport:
        report = run_check(transport, Plan())
    assert report.verdict == "fail" and len(asked) <= 7


def test_cases_are_not_blamed_for_an_endpoint_that_is_gone(monkeypatch):
    monkeypatch.setattr(asking, "RESTART_PAUSES", (0, 0))
    greetings = [unruly.answer(HELLO)]
    respond = lambda handler, request: greetings.pop() if greetings else None  # noqa: E731
    with endpoint(respond) as url, closing(HttpTransport(url)) as transport:
        report = run_check(transport, Plan())
    assert "did not come back" in report.error
    assert [failure.cause for failure in report.failures] == ["batch"]


def test_headers_are_sent_and_secrets_are_never_shown(tmp_path):
    def respond(handler, request):
        return unruly.answer(request, "wrong") if handler.headers["X-Key"] == "hunter2" else None

    with endpoint(respond) as url:
        secret_url = url.replace("//", "//me:hunter2@") + "?key=hunter2"
        result, report = check(tmp_path, "--case", RANDOM, "--header", "X-Key: hunter2", secret_url)
    assert result.returncode == 1 and report["causes"][0]["replay"].endswith(url)
    assert "hunter2" not in result.stdout + result.stderr + json.dumps(report)
    for url, headers in [("http://me:hunter2@[/", {}), ("http://x/", {"A": "hunter2\nB: c"})]:
        with pytest.raises(CurveproofError) as error:
            HttpTransport(url, headers=headers)
        assert "hunter2" not in str(error.value)


def test_a_proxy_is_used_and_an_echoed_header_is_not_quoted():
    seen = []

    def proxy(handler, request):
        seen.append(handler.path)
        handler.wfile.write(b"X-Key: hunter2\r\n\r\n")

    with endpoint(proxy) as through, endpoint(lambda *_: {}) as url:
        transport = HttpTransport(url, proxy=through)
        with closing(transport), pytest.raises(TransportError) as error:
            transport.exchange(HELLO)
        assert seen == [url] and "hunter2" not in str(error.value)
