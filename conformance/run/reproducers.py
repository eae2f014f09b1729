"""`check --reproduce`: for each cause, a folder with all that a bug report needs."""

import json
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from curveproof.conformance.protocol.messages import batch_request, in_batches
from curveproof.conformance.report.forms.bug_report import to_bug_report
from curveproof.conformance.report.model import Cause, Failure, Report
from curveproof.conformance.run.cases import CaseSource
from curveproof.conformance.run.plan import Plan, Suite
from curveproof.conformance.run.samples import sample_for
from curveproof.conformance.run.vector_files import assign, read_files
from curveproof.conformance.saving import prepare_to_save, save
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats import c_header
from curveproof.vectors.formats.vector_file import Case, VectorFile
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.operations import find_operation

VECTOR_FILE, C_HEADER, REQUESTS, TEXT = "vectors.json", "vectors.h", "request.jsonl", "report.md"


class CaseInSuite(NamedTuple):
    suite: Suite
    case: Case


def prepare_folder(folder: Path) -> None:
    """Called before the run, so that a bad path does not waste it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CurveproofError(f"cannot make the folder {folder}: {error.strerror}") from error
    prepare_to_save(folder / TEXT)


def write_reproducers(folder: Path, report: Report, plan: Plan) -> None:
    for cause in report.causes:
        _write_one(folder / _folder_name(cause), report, cause, plan)


def _folder_name(cause: Cause) -> str:
    """The id may come from a server."""
    return "".join(letter if letter.isalnum() else "-" for letter in cause.id[:120])


def _write_one(folder: Path, report: Report, cause: Cause, plan: Plan) -> None:
    failure = cause.example.shrunk or cause.example
    plan = plan.model_copy(update={"seed": failure.seed or report.seed})
    suite = _only_suite(plan, failure)
    cases = _cases_to_send(plan, suite, failure)
    vector_file = _vector_file(report, plan, suite, [c.case for c in cases if c.suite == suite])
    requests = _request_lines(cases)
    operation = find_operation(*suite)

    prepare_folder(folder)
    save(folder / VECTOR_FILE, vector_file.to_json())
    save(folder / C_HEADER, c_header.render(suite[0], vector_file))
    save(folder / REQUESTS, "".join(f"{line}\n" for line in requests).encode())
    save(folder / TEXT, to_bug_report(report, cause, operation, len(cases)).encode())


def _only_suite(plan: Plan, failure: Failure) -> Suite:
    for curve, op in plan.suites():
        if (curve.name, op) == (failure.curve, failure.op):
            return curve, op
    raise CurveproofError(f"this release has no {failure.curve}/{failure.op} to reproduce")


def _cases_to_send(plan: Plan, suite: Suite, failure: Failure) -> list[CaseInSuite]:
    """The failing case, after any without which it does not fail."""
    if failure.sample:
        sampling = plan.model_copy(update={"cases": [], "samples": failure.sample.asked})
        return [CaseInSuite(suite, case) for case in sample_for(sampling, suite)]
    failing = CaseInSuite(
        suite, Case(**{name: getattr(failure, name) for name in Case.model_fields})
    )
    if not failure.together_with:
        return [failing]
    others = plan.model_copy(update={"cases": [failure.together_with]})
    suites = others.suites()
    if plan.vectors:
        by_suite = assign(read_files(plan.vectors), suites, suites, plan.rules()).cases
    else:
        by_suite = dict(zip(suites, CaseSource(others).cases(suites), strict=True))
    cases = [
        CaseInSuite(other_suite, case)
        for other_suite, all_cases in by_suite.items()
        for case in others.choose(all_cases)
    ]
    is_included = any(each.case.id == failure.id for each in cases)
    return cases if is_included else [*cases, failing]


def _vector_file(report: Report, plan: Plan, suite: Suite, cases: list[Case]) -> VectorFile:
    curve, op = suite
    flags = sorted({flag for case in cases for flag in case.flags if flag in FLAGS})
    return VectorFile(
        format=1,
        release=report.release,
        op=op,
        curve=curve.params,
        seed=plan.seed,
        policy=report.policy,
        notes={flag: FLAGS[flag].meaning for flag in flags},
        tests=cases,
    )


def _request_lines(cases: list[CaseInSuite]) -> list[str]:
    lines = []
    for (curve, op), group in groupby(cases, lambda each: each.suite):
        for batch in in_batches([each.case for each in group]):
            lines.append(json.dumps(batch_request(curve, op, batch)))
    return lines
