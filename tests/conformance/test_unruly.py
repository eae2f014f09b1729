import gzip
import json
import os
import signal
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from curveproof.conformance.protocol.messages import HELLO, DeadlineError, TransportError
from curveproof.conformance.report import builder
from curveproof.conformance.run import asking
from curveproof.conformance.run.runner import Plan, run_check
from curveproof.conformance.transports.command import CommandTransport
from curveproof.conformance.transports.http import HttpTransport
from curveproof.conformance.transports.inprocess import InProcessTransport
from curveproof.engine.errors import CurveproofError
from tests.conformance import unruly
from tests.conformance.deadlines import holds_the_victim, run_with_deadlines
from tests.conformance.harness import (
    RANDOM,
    cases,
    check,
    command,
    endpoint,
    run_command,
    run_function,
    victim,
    without_progress,
)
from tests.service.harness import gone, wait_for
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
    def will_hang(batch):
        return cause == "hang" and holds_the_victim(batch)

    report = run_with_deadlines(CommandTransport(command(how, aimed=True)), will_hang, monkeypatch)
    assert [(f.id, f.cause) for f in report.failures] == [(victim().id, cause)]
    assert (report.verdict, report.counts.passed) == ("fail", len(cases()) - 1)


def test_a_command_has_the_deadline_that_it_was_given(monkeypatch):
    monkeypatch.setattr("curveproof.conformance.transports.command.START_UP_SECONDS", 0)
    transport = CommandTransport(command("hang"), timeout=0.2)
    with closing(transport), pytest.raises(DeadlineError, match=r"within 0\.2 s"):
        transport.exchange({"op": "xdh", "cases": [victim().inputs]})


def test_an_endpoint_has_the_deadline_that_it_was_given():
    with (
        endpoint(lambda handler, _: drip(handler)) as url,
        closing(HttpTransport(url, timeout=0.2)) as transport,
        pytest.raises(DeadlineError, match=r"within 0\.2 s"),
    ):
        transport.exchange(HELLO)


def test_a_crash_shows_its_signal_and_stderr():
    [failure] = run_command("crash", aimed=True, cases=[RANDOM]).failures
    assert "signal 9" in failure.diagnosis
    assert failure.stderr == "assertion failed: carry"


@pytest.mark.parametrize("how", ["noisy", "one-shot", "nulls", "shout"])
def test_harmless_habits_pass(how):
    report = run_command(how)
    assert (report.verdict, report.counts.passed) == ("pass", len(cases()))


def test_a_slow_implementation_gets_smaller_batches(monkeypatch):
    report = run_with_deadlines(
        CommandTransport(command("slow")),
        lambda batch: len(batch) > unruly.MOST_WHEN_SLOW,
        monkeypatch,
        cases=[case.id for case in cases(RANDOM)[:12]],
    )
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


@pytest.mark.slow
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


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, "1"), (signal.SIGTERM, "2")])
def test_ctrl_c_leaves_no_child_and_writes_the_partial_report(tmp_path, stop, jobs):
    pids, file = tmp_path / "pids", tmp_path / "report.json"
    options = ["--jobs", jobs, "--json", file, "--timeout", str(unruly.FOR_EVER)]
    with subprocess.Popen(
        [CURVEPROOF, "check", *options, "--", *command("hang", aimed=True)],
        env={**os.environ, "UNRULY_PIDS": str(pids)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: process.poll() is not None or (pids.exists() and pids.read_text()))
        children = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
        process.send_signal(stop)
        assert without_progress(process.communicate(timeout=120)[1]) == ""
    report = json.loads(file.read_bytes())
    assert (process.returncode, report["verdict"]) == (2, "error")
    assert "interrupted" in report["error"]
    assert len(children) == 2 and gone(children)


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
def test_an_endpoint_s_bad_reply_is_narrowed_too(words, monkeypatch):
    def respond(handler, request):
        if holds_the_victim(request.get("cases", ())):
            return BAD_REPLIES[words](handler)
        return unruly.answer(request)

    def will_hang(batch):
        return BAD_REPLIES[words] is drip and holds_the_victim(batch)

    with endpoint(respond) as url:
        report = run_with_deadlines(HttpTransport(url), will_hang, monkeypatch, cases=[RANDOM])
    [failure] = report.failures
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
