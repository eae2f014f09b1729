"""Does what the options of `curveproof timing` ask."""

from collections.abc import Callable
from contextlib import ExitStack

from curveproof.conformance.check import connect
from curveproof.conformance.protocol.messages import Hello, handshake
from curveproof.conformance.run.options import Options, Origin
from curveproof.conformance.run.plan import Plan, Suite
from curveproof.conformance.statistics.timing.experiment import Settings, stopwatch_for, time_suite
from curveproof.conformance.statistics.timing.forms import suite_text
from curveproof.conformance.statistics.timing.report import TimingReport
from curveproof.conformance.text import counted, describe_error, plain
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.operations import all_operations, find_operation


def check_timing(
    options: Options, origin: Origin, seconds: float, show: Callable[[str], None]
) -> TimingReport:
    """Raises a CurveproofError for bad options. Any later trouble is the report's `error`.

    `show` gets text for people as the run goes on.
    """
    plan = options.plan().model_copy(update={"cases": []})
    suites = [suite for suite in plan.suites() if find_operation(*suite).takes_secret]
    if options.responses:
        raise CurveproofError("recorded replies cannot be timed")
    if "ops" in origin.given:
        _check_take_secrets(plan.ops)

    report = TimingReport(seconds=seconds)
    try:
        with ExitStack() as cleanup:
            alone = options.model_copy(update={"jobs": 1})
            [transport] = connect(alone, origin.command_folder, cleanup)
            hello = handshake(transport)
            report.implementation = {
                "name": plain(hello.name, 80),
                "version": plain(hello.version, 80),
            }
            report.method = stopwatch_for(hello).method
            offered = _offered(hello, suites, plan, origin)
            show(_introduction(report, len(offered)))
            settings = Settings(seconds, len(offered))
            for curve, op in offered:
                report.suites.append(time_suite(transport, hello, curve, op, settings))
                show(suite_text(report.suites[-1]))
    except (CurveproofError, OSError, KeyboardInterrupt) as error:
        report.error = describe_error(error)
    return report


def _check_take_secrets(ops: list[str]) -> None:
    with_secrets = sorted({op.name for op in all_operations() if op.takes_secret})
    for op in ops:
        if op not in with_secrets:
            raise CurveproofError(f"{op} takes no secret; these do: {', '.join(with_secrets)}")


def _offered(hello: Hello, suites: list[Suite], plan: Plan, origin: Origin) -> list[Suite]:
    """What the command line names must be timed. A curveproof.toml may name more, for `check`."""
    offered = hello.offers(suites, plan.spelled_out_curves())
    present = {curve.name for curve, _ in offered} | {op for _, op in offered}
    named = plan.named_curves() if origin.given & {"curves", "curve_file"} else []
    named += plan.ops if "ops" in origin.given else []
    if missing := [name for name in named if name not in present]:
        raise CurveproofError(f"the implementation offers nothing to time for {', '.join(missing)}")
    if not offered:
        raise CurveproofError("the implementation offers no operation that takes a secret")
    return offered


def _introduction(report: TimingReport, suites: int) -> str:
    name = " ".join(report.implementation.values()).strip()
    text = f"Timing {counted(suites, 'suite')} of {name}, for up to {report.seconds:g} s each."
    if report.method == "round-trips":
        text += "\nThe adapter gives no `ns`, so whole round trips are timed. That sees much less."
    return text + "\n"
