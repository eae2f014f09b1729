"""Reads and writes the short baseline, format 1, and reads a report as a baseline."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from curveproof.conformance.protocol.answers import Outcome
from curveproof.conformance.report.model import Report
from curveproof.conformance.run.baseline.model import (
    Baseline,
    FailureGroup,
    SuiteBaseline,
    UnlistedFailures,
    name_in_suite,
)
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError, parse_document

WHAT = "a baseline from `curveproof check --write-baseline` or `--json`"
Stance = Literal["accepts", "accepts some", "rejects"]


class SuitesAlike(BaseModel):
    """Suites that make the same choices. Writing those once keeps the file short."""

    model_config = ConfigDict(extra="forbid")

    choices: dict[Stance, str] = {}  # flags, joined by spaces
    cases: dict[str, int]  # how many each suite ran


class BaselineFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    baseline: Literal[1]
    release: str
    seed: str | None = None
    failures: dict[str, list[FailureGroup]] = {}  # by suite
    skipped: dict[str, int] = {}  # by suite
    suites: list[SuitesAlike] = Field(fail_fast=True)


class _AnyBaseline(BaseModel):
    """Enough to tell the short form from a report."""

    baseline: object = None


def read_baseline(file: Path) -> Baseline:
    data = file.read_bytes()
    try:
        if parse_document(_AnyBaseline, data, WHAT).baseline is None:
            return baseline_of_report(parse_document(Report, data, WHAT))
        return _baseline_of_file(parse_document(BaselineFile, data, WHAT))
    except BadDocumentError as error:
        raise CurveproofError(f"{file}: {error}") from error


def _baseline_of_file(document: BaselineFile) -> Baseline:
    suites = {}
    for alike in document.suites:
        stances: dict[str, str] = {
            flag: stance for stance, flags in alike.choices.items() for flag in flags.split()
        }
        for name, cases in alike.cases.items():
            skipped = document.skipped.get(name, 0)
            suites[name] = SuiteBaseline(cases, skipped, stances, document.failures.get(name, []))
    if stray := sorted({*document.failures, *document.skipped} - set(suites)):
        raise BadDocumentError(f"{stray[0]} has failures or skips, but is not under `suites`")
    return Baseline(document.release, document.seed, suites)


def baseline_to_json(baseline: Baseline) -> bytes:
    """Sorted, with one fact to a line, so that a change reads well as a diff."""
    suites = dict(sorted(baseline.suites.items()))
    by_choices: dict[str, SuitesAlike] = {}
    for name, suite in suites.items():
        alike = SuitesAlike.model_validate({"choices": _flags_by_stance(suite), "cases": {}})
        alike = by_choices.setdefault(json.dumps(alike.choices), alike)
        alike.cases[name] = suite.cases
    document = BaselineFile(
        baseline=1,
        release=baseline.release,
        seed=baseline.seed,
        failures={name: suite.failures for name, suite in suites.items() if suite.failures},
        skipped={name: suite.skipped for name, suite in suites.items() if suite.skipped},
        suites=[by_choices[key] for key in sorted(by_choices)],
    )
    return document.model_dump_json(indent=1, exclude_defaults=True).encode() + b"\n"


def _flags_by_stance(suite: SuiteBaseline) -> dict[str, str]:
    flags = defaultdict(list)
    for flag, stance in sorted(suite.stances.items()):
        flags[stance].append(flag)
    return {stance: " ".join(flags[stance]) for stance in sorted(flags)}


def baseline_of_report(report: Report) -> Baseline:
    suites = {suite.name: SuiteBaseline.without_failures(suite) for suite in report.suites}
    for (suite_name, outcome), names in _unwaived_failures(report).items():
        if suite_name in suites:
            group = FailureGroup(outcome=outcome, count=len(names), cases=sorted(names))
            suites[suite_name].failures.append(group)

    grouped = {case_id for group in report.unlisted_groups for case_id in group.ids}
    if bare_ids := set(report.unlisted) - grouped:
        waivers = [_parse_rule(use.rule) for use in report.waivers]
        for suite in report.suites:
            if ids := {case_id for case_id in bare_ids if _suite_of(case_id) == suite.name}:
                suites[suite.name].unlisted = UnlistedFailures(ids, suite.causes, waivers)
    return Baseline(report.release, report.seed if report.seeds == 1 else None, suites)


def _unwaived_failures(report: Report) -> dict[tuple[str, Outcome], set[str]]:
    """By suite and outcome. A waived failure is known only for as long as its waiver stands."""
    failures = [(f.id, f.outcome) for f in (*report.failures, *report.known) if not f.waiver]
    for group in report.unlisted_groups:
        if not group.waived:
            failures += [(case_id, group.outcome) for case_id in group.ids]
    names = defaultdict(set)
    for case_id, outcome in failures:
        names[_suite_of(case_id), outcome].add(name_in_suite(case_id))
    return names


def _suite_of(case_id: str) -> str:
    return "/".join(case_id.split("/")[:2])


def _parse_rule(rule: str) -> dict[str, str]:
    """Undoes `Waiver.rule`."""
    parts = (part.partition(" ") for part in rule.split(", ", 1))
    return {key: value for key, _, value in parts}
