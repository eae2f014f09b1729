"""Does what the options of `curveproof check` ask."""

import shlex
from contextlib import ExitStack, closing
from pathlib import Path

from curveproof.conformance.adapters import Program, build, prepare_adapter
from curveproof.conformance.protocol.messages import Transport
from curveproof.conformance.report.model import Report, read_report
from curveproof.conformance.run.expectations import Accounts
from curveproof.conformance.run.offline import RecordedTransport
from curveproof.conformance.run.options import Options
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.remote import run_remotely
from curveproof.conformance.run.runner import Progress, Run
from curveproof.conformance.run.waivers import Expectations
from curveproof.conformance.transports.command import CommandTransport
from curveproof.conformance.transports.http import HttpTransport, parse_endpoint, without_secrets
from curveproof.engine.errors import CurveproofError


def _refuse(options: Options, mode: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) != Options.model_fields[name].default:
            raise CurveproofError(f"{mode} cannot be combined with --{name.replace('_', '-')}")


def _on_server(options: Options, expected: Expectations, progress: Progress) -> Report:
    if not (options.server and options.url):
        raise CurveproofError("--server needs the URL of an endpoint that the server can reach")
    _refuse(options, "--server", "curve_file", "shard", "soak", "proxy")
    plan = options.plan()
    if plan.cases:
        raise CurveproofError("--server runs whole suites; replay a case without it")
    target = shlex.quote(without_secrets(parse_endpoint(options.url)))
    report = run_remotely(options.server, options.url, options.header_values(), plan, progress)
    if not (options.baseline or options.waiver):
        return report
    return Accounts(plan, expected, target, report.implementation).restate(report)


def _recorded(options: Options) -> tuple[list[Transport], Plan]:
    if not (options.requests and options.responses):
        raise CurveproofError("--responses needs --requests, the file that it answers")
    _refuse(options, "--responses", "shard", "soak")
    files = ["--requests", str(options.requests), "--responses", str(options.responses)]
    transport = RecordedTransport(options.requests, options.responses, shlex.join(files))
    ours = options.plan().model_dump(exclude={"seed"}, exclude_defaults=True)
    return [transport], transport.opening.plan.model_copy(update=ours)


def _live(options: Options, config: Path | None, cleanup: ExitStack) -> list[Transport]:
    jobs, timeout = range(options.jobs), options.timeout
    transports: list[Transport]
    if url := options.url:
        headers = options.header_values()
        transports = [HttpTransport(url, timeout, headers, proxy=options.proxy) for _ in jobs]
    else:
        program, target = Program(options.command), None
        if options.adapter:
            program = prepare_adapter(options.adapter, cleanup)
            target = shlex.join(["--adapter", options.adapter])
        elif config:
            program = Program(options.command, config.parent)
            target = shlex.join(["--config", str(config)])
            if options.build:
                build(options.build, config.parent)
        transports = [
            CommandTransport(program.command, timeout, target, program.folder) for _ in jobs
        ]
    if options.curve_file:
        own = shlex.join(["--curve-file", str(options.curve_file)])
        transports[0].target = f"{own} {transports[0].target}"
    return [cleanup.enter_context(closing(transport)) for transport in transports]


def check(options: Options, config: Path | None, progress: Progress) -> Report:
    """`config` is the file that gave the command, if one did. Ctrl-C gives a partial report."""
    plan = options.plan()
    plan.suites()
    baseline = read_report(options.baseline) if options.baseline else None
    expected = Expectations(baseline, options.waiver)
    if options.server:
        return _on_server(options, expected, progress)
    with ExitStack() as stack:
        if options.responses:
            transports, plan = _recorded(options)
        else:
            transports = _live(options, config, stack)
        run = Run(transports, plan, expected, progress)
        try:
            if options.soak:
                run.soak(options.soak)
            else:
                run.execute()
        except KeyboardInterrupt:
            stack.close()
            return run.report("the run was interrupted, so this report is partial")
        return run.report()
