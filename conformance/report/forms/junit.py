"""A report as JUnit XML."""

from collections import defaultdict
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from curveproof.conformance.report import model
from curveproof.conformance.report.forms.terminal import describe_failure
from curveproof.conformance.text import plain_lines, printable

SHOWN_PER_SUITE = 20


def _test(name: str, group: str, result: Failure | Error | Skipped | None, text: str) -> TestCase:
    """A test with no result is one that passed."""
    test = TestCase(printable(name), printable(group))
    if result is not None:
        result.text = plain_lines(text)
        test.result = [result]
    return test


def _describe_cause(cause: model.Cause, suite: model.SuiteResult) -> list[str]:
    # The cause's own command may replay a case of another suite.
    is_example_here = (cause.example.curve, cause.example.op) == (suite.curve, suite.op)
    replay = cause.replay if is_example_here else suite.replays.get(cause.id)
    return [cause.title, f"  replay: {replay}"] if replay else [cause.title]


def _suite_test(
    report: model.Report, suite: model.SuiteResult, failures: list[model.Failure]
) -> TestCase:
    if not suite.counts.failed:
        skipped = Skipped("every case was skipped") if suite.state == "skipped" else None
        return _test(suite.op, suite.curve, skipped, "")
    lines = []
    for cause in report.causes:
        if cause.id in suite.causes:
            lines += _describe_cause(cause, suite)
    for failure in failures[:SHOWN_PER_SUITE]:
        lines += ["", *describe_failure(failure)]
    message = f"{suite.counts}. {failures[0].diagnosis if failures else ''}"
    return _test(suite.op, suite.curve, Failure(printable(message)), "\n".join(lines))


def to_junit(report: model.Report) -> bytes:
    """One test for each curve and operation, and one each for drift and an unfinished run."""
    failures = defaultdict(list)
    for failure in report.failures:
        failures[failure.curve, failure.op].append(failure)
    tests = [_suite_test(report, s, failures[s.curve, s.op]) for s in report.suites]
    if report.drift:
        drift = Failure("The run has drifted from its baseline.")
        tests.append(_test("baseline", "curveproof", drift, "\n".join(report.drift)))
    if report.error:
        error = Error(printable(report.error))
        tests.append(
            _test("run", "curveproof", error, report.stderr or "\n".join(report.coverage_gaps))
        )
    suite = TestSuite(printable(report.implementation.name))
    for name in ("release", "seed", "policy"):
        suite.add_property(name, printable(getattr(report, name)))
    suite.add_testcases(tests)
    document = JUnitXml()
    document.add_testsuite(suite)
    for total in ("tests", "failures", "errors"):  # Jenkins's schema allows no `skipped` here
        setattr(document, total, getattr(suite, total))
    out = BytesIO()
    document.write(out)
    return out.getvalue()
