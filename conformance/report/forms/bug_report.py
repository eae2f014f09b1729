"""One cause as Markdown, ready to paste into a bug report for the library."""

from collections.abc import Iterator

from curveproof.conformance.report.forms.markdown import block, code
from curveproof.conformance.report.model import Cause, Confidence, Failure, Report
from curveproof.vectors.judging.clauses import CLAUSES
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.operations import Operation

HOW_SURE: dict[Confidence, str] = {
    "confirmed": "The cause was confirmed on new inputs and controls.",
    "likely": "The cause is likely, but was not confirmed.",
    "none": "The cause was not shown.",
}


def _values(failure: Failure) -> list[str]:
    rows = [*failure.inputs.items(), ("expected", failure.expected), ("received", failure.received)]
    return [f"{name:9} {value or '(empty)'}" for name, value in rows]


def _standard(failure: Failure, operation: Operation) -> Iterator[str]:
    yield f"- {code(operation.name)}: {operation.summary}"
    for flag in failure.flags:
        if flag in FLAGS:
            clause = f" See {CLAUSES[flag]}." if flag in CLAUSES else ""
            yield f"- {code(flag)}: {FLAGS[flag].meaning}{clause}"
    if failure.policies:
        others = ", ".join(map(code, failure.policies))
        yield f"- The case passes under these other policies: {others}."


def _paragraphs(report: Report, cause: Cause, operation: Operation, cases: int) -> Iterator[str]:
    failure = cause.example.shrunk or cause.example
    yield f"# {code(report.implementation)}: {code(cause.title)}"
    yield block([cause.example.diagnosis])
    yield f"{HOW_SURE[cause.confidence]} It accounts for {code(cause.extent)}."

    yield "## The smallest failing case"
    yield f"{code(failure.op)} on {code(failure.curve)}. Values are in hex."
    yield block(_values(failure))
    if cases > 1:
        yield f"It fails only together with others: `request.jsonl` has all {cases}, in order."
    if failure.stderr:
        yield "The process wrote:"
        yield block(failure.stderr.splitlines())

    yield "## What the standards say"
    yield "\n".join(_standard(failure, operation))

    yield "## To reproduce it"
    yield (
        "The case is in `vectors.json`, in `vectors.h` for a C test, and in `request.jsonl` for an"
        f" adapter's standard input. With curveproof {code(report.release)}, this runs a case of"
        " the suite that fails in the same way:"
    )
    yield block([cause.replay])


def to_bug_report(report: Report, cause: Cause, operation: Operation, cases: int) -> str:
    """`cases` is how many it takes to show the failure."""
    return "\n\n".join(_paragraphs(report, cause, operation, cases)) + "\n"
