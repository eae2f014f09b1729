"""When the job itself goes wrong, the command exits 2, says why, and loses nothing."""

import json
import os
import re
import resource
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from curveproof.conformance.check import RunFailedError
from curveproof.conformance.check import check as run_with_options
from curveproof.conformance.run import results, runner
from curveproof.conformance.run.options import Options, Origin
from curveproof.conformance.saving import save
from curveproof.conformance.transports.command import CommandTransport
from curveproof.service.cli import _progress
from tests.conformance.deadlines import BRIEF, run_with_deadlines
from tests.conformance.harness import RANDOM, check, command, run_function, victim
from tests.service.harness import wait_for
from tests.support import CURVEPROOF, curveproof


@pytest.mark.parametrize(
    "arguments",
    [["--", "false"], ["--adapter", "nosuch"], ["--baseline", "missing.json", "--", "false"]],
)
def test_a_run_that_cannot_start_replaces_the_last_report(tmp_path, arguments):
    (file := tmp_path / "report.json").write_bytes(run_function().to_json())
    result = curveproof("check", "--json", file, "--junit", "j.xml", *arguments, cwd=tmp_path)
    report = json.loads(file.read_bytes())
    assert (result.returncode, report["verdict"]) == (2, "error")
    assert report["error"] in result.stderr and 'errors="1"' in (tmp_path / "j.xml").read_text()


def test_a_failed_write_leaves_the_old_report_whole(tmp_path):
    (file := tmp_path / "report.json").write_text("the old report")
    run_function()  # so that the vectors are cached before files are limited
    result = curveproof(
        *("check", "--json", file, "--junit", tmp_path / "small.xml", "--", *command()),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert result.returncode == 2 and f"cannot write {file}" in result.stderr
    assert file.read_text() == "the old report" and "PASS" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.json", "small.xml"]


def test_saving_keeps_links_and_modes_and_can_write_to_stdout(tmp_path):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    save(link, b"new")
    assert link.is_symlink() and (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)
    assert '"verdict": "pass"' in curveproof("check", "--json=/dev/stdout", "--", *command()).stdout


def test_a_fault_in_diagnosis_loses_only_the_cause(monkeypatch):
    monkeypatch.setattr(results.Diagnosis, "diagnose", lambda *_: 1 / 0)
    report = run_function("wrong", aimed=True)
    assert [(f.id, f.cause) for f in report.failures] == [(victim().id, "unknown")]
    assert report.exit_status == 1 and "ZeroDivisionError" in report.warnings[0]


def test_a_fault_in_the_runner_keeps_what_was_found(monkeypatch):
    real = runner.SuiteAnswers
    monkeypatch.setattr(
        runner,
        "SuiteAnswers",
        lambda suite, *rest, **named: real(suite, *rest, **named) if suite.op == "xdh" else 1 / 0,
    )
    options = Options(
        adapter="libsodium", curves=["X25519", "Ed25519"], ops=["xdh", "eddsa_public"]
    )
    with pytest.raises(RunFailedError, match=r"internal error.*ZeroDivisionError") as raised:
        run_with_options(options, Origin(), runner.no_progress)
    assert raised.value.report.exit_status == 2 and raised.value.report.counts.passed


def kill_workers(parent):
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "spawn_main" in str(child.cmdline()):
                child.kill()


def test_the_death_of_a_generating_process_ends_the_run(tmp_path):
    arguments = ["check", "--jobs", "2", "--adapter", "engine", "--json", tmp_path / "report.json"]
    environment = {**os.environ, "CURVEPROOF_CACHE": str(tmp_path)}
    with subprocess.Popen(
        [CURVEPROOF, *arguments], env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        # A worker that dies between two calls is only replaced, so one kill may not be enough.
        wait_for(lambda: kill_workers(process) or process.poll() is not None)
        _, stderr = process.communicate(timeout=120)
    assert process.returncode == 2 and b"vectors could not be generated" in stderr
    assert json.loads((tmp_path / "report.json").read_bytes())["verdict"] == "error"


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_the_handshake_exits_2(tmp_path, stop):
    silent = ["sh", "-c", "touch started; exec sleep 600"]
    with subprocess.Popen(
        [CURVEPROOF, "check", "--json", "report.json", "--timeout", "600", "--", *silent],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        wait_for((tmp_path / "started").exists)
        process.send_signal(stop)
        assert b"interrupted" in process.communicate(timeout=120)[1]
    assert process.returncode == 2
    assert json.loads((tmp_path / "report.json").read_bytes())["verdict"] == "error"


@pytest.mark.parametrize(
    "arguments",
    [["vectors", "--curve", "X25519", "--op", "xdh"], ["check", "--adapter", "libsodium"]],
)
def test_a_seed_that_is_not_text_is_refused(arguments):
    result = curveproof(*arguments, "--seed", os.fsdecode(b"\xff"))
    assert result.returncode == 2 and "seed is not UTF-8" in result.stderr


def test_an_ascii_terminal_is_no_failure():
    result = curveproof("flags", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0 and "off-curve" in result.stdout


def test_output_that_cannot_be_written_exits_2():
    reader, writer = os.pipe()
    os.close(reader)
    for output in (writer, os.open("/dev/full", os.O_WRONLY)):
        result = curveproof("flags", capture_output=False, stdout=output, stderr=subprocess.PIPE)
        os.close(output)
        assert result.returncode == 2


def test_an_adapter_s_text_is_no_command_to_a_ci_system(tmp_path):
    commands = "##[error]a ###[error]b ##vso[task.complete]c\n ::error::d"
    _, report = check(tmp_path, "--", "sh", "-c", f"echo '{commands}' >&2")
    failing, _ = check(tmp_path, "--json", "/dev/stdout", "--", *command("error", aimed=True))
    not_starting, _ = check(tmp_path, "--", "sh", "-c", f"echo '{commands}' >&2")
    assert "task.complete" in report["error"]
    for text in (failing.stdout, not_starting.stderr):
        assert "task.complete" in text and not re.search(r"##\w*\[|^\s*::", text, re.MULTILINE)


def test_a_log_gets_a_line_of_progress_now_and_then(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "FIRST_PAUSE", 0.01)
    with _progress.showing_progress() as progress:
        progress(3, 12)
        wait_for(lambda: "3 of 12 suites done" in capsys.readouterr().err)


def test_a_hang_on_every_batch_fails(monkeypatch):
    transport = CommandTransport(command("batches-hang"))
    report = run_with_deadlines(
        transport, lambda batch: len(batch) > 1, monkeypatch, cases=[RANDOM]
    )
    [failure] = report.failures
    assert (failure.cause, report.verdict) == ("batch", "fail")
    assert f"{BRIEF} s" in failure.diagnosis
