"""The cases of `check --vectors`: read from files, and put as the implementation can take them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from curveproof.conformance.run.shards import Suite
from curveproof.conformance.text import counted, plain
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.formats.claims import Question, Reader, Unsupported
from curveproof.vectors.formats.opening import open_file, read_file, with_other_halves
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.formats.vector_file_reader import VectorFileReader
from curveproof.vectors.generation.suites import GeneratedCase
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.search.targets import Target
from curveproof.vectors.validation import validate_opened
from curveproof.vectors.validation.questions import forms_of, judge_questions

NO_OPERATION = "no operation takes it"
SHOWN_REASONS = 4
SHOWN_IDS = 3


class Entry(NamedTuple):
    name: str  # its id after the curve and the operation
    question: Question
    forms: dict[str, Inputs]  # by operation, the closest first


@dataclass
class FileOfCases:
    path: str
    entries: list[Entry] = field(default_factory=list)
    unsupported: Counter[str] = field(default_factory=Counter)  # cases without an entry, by reason
    warnings: list[str] = field(default_factory=list)


class Assignment(NamedTuple):
    """Each case, in the one suite through which it is asked."""

    cases: dict[Suite, list[Case]]
    warnings: list[str]
    unused_files: list[str]  # why no case of each is asked


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+]+", "-", text).strip("-")[:120] or "case"


def _unused(name: str, taken: set[str], prefix: str = "") -> str:
    """The name, numbered if it is among those taken. It then is."""
    unique, number = name, 1
    while prefix + unique in taken:
        number += 1
        unique = f"{name}-{number}"
    taken.add(prefix + unique)
    return unique


def _name_of(question: Question, label: str, taken: set[str]) -> str:
    """A case of ours keeps its id, so that one baseline serves it with or without the file."""
    prefix = f"{question.curve.name}/{question.op}/"
    own_name = question.id.removeprefix(prefix)
    is_ours = own_name != question.id and re.fullmatch("[!-~]{1,200}", own_name)
    if is_ours and question.id not in taken:
        return _unused(own_name, taken, prefix)
    parts = (label, own_name if is_ours else _slug(question.id), question.part)
    return _unused("/".join(filter(None, parts)), taken, f"{question.curve.name}/")


def _mismatch_warnings(path: str, reader: Reader) -> list[str]:
    found = validate_opened(reader)
    if not found.mismatches:
        return []
    ids = ", ".join(list(dict.fromkeys(wrong.id for wrong in found.mismatches))[:SHOWN_IDS])
    return [
        f"{path}: `curveproof validate` finds {counted(found.mismatch_count, 'wrong value')}"
        f" ({plain(ids, 300)}); the run holds the implementation to the right ones"
    ]


def _read(paths: list[Path], labels: set[str], names: set[str]) -> FileOfCases:
    reader = open_file(*map(read_file, paths))
    file = FileOfCases(plain(str(paths[0]), 300))
    file.warnings = _mismatch_warnings(file.path, reader)
    label = _unused(_slug(reader.title or paths[0].stem), labels)
    is_outside = not isinstance(reader, VectorFileReader)
    reasons, asked = {}, set()
    for item in reader.questions():
        if isinstance(item, Unsupported):
            reasons[item.id] = item.reason
        elif forms := forms_of(item, converting=is_outside):
            asked.add(item.id)
            file.entries.append(Entry(_name_of(item, label, names), item, forms))
    file.unsupported.update(reason for case_id, reason in reasons.items() if case_id not in asked)
    if is_outside:
        others = reader.case_count - len(asked) - file.unsupported.total()
        file.unsupported += Counter({NO_OPERATION: others})
    if not file.entries:
        raise CurveproofError(f"it has no case to ask{_reasons(file.unsupported)}")
    return file


@lru_cache(maxsize=1)
def _read_all(paths: tuple[Path, ...], versions: object) -> list[FileOfCases]:
    labels: set[str] = set()
    names: set[str] = set()
    files = []
    for group in with_other_halves(paths):
        try:
            files.append(_read(group, labels, names))
        except CurveproofError as error:
            raise CurveproofError(f"{group[0]}: {error}") from error
    return files


def read_files(names: Sequence[str]) -> list[FileOfCases]:
    """A run asks for them several times, and they are read again only if they have changed."""
    paths = tuple(map(Path, names))
    try:
        statuses = [path.stat() for path in paths if not path.is_fifo()]
        return _read_all(paths, tuple((s.st_ino, s.st_size, s.st_mtime_ns) for s in statuses))
    except OSError as error:
        raise CurveproofError(f"cannot read {error.filename}: {error.strerror}") from error


def suites_in(files: Sequence[FileOfCases]) -> list[Suite]:
    """Every suite through which some case could be asked."""
    entries = (entry for file in files for entry in file.entries)
    return list(dict.fromkeys((e.question.curve, op) for e in entries for op in e.forms))


def _reasons(counts: Counter[str]) -> str:
    commonest = counts.most_common(SHOWN_REASONS)
    listed = "; ".join(f"{count:,}, as {plain(reason, 200)}" for reason, count in commonest)
    return f": {listed}{'; and others' if len(counts) > len(commonest) else ''}" if counts else ""


def _assign_file(
    file: FileOfCases, supported: Collection[Suite], wanted: Collection[Suite], policy: Policy
) -> tuple[dict[Suite, list[Case]], Counter[str]]:
    """Its cases by suite, and the number that are wanted and cannot be asked, by reason."""
    not_asked = file.unsupported.copy()
    entries: dict[Suite, list[Entry]] = defaultdict(list)
    for entry in file.entries:
        curve = entry.question.curve
        suites = [(curve, op) for op in entry.forms if (curve, op) in wanted]
        if suite := next((suite for suite in suites if suite in supported), None):
            entries[suite].append(entry)
        elif suites:
            ops = " or ".join(op for _, op in suites)
            not_asked[f"the implementation has no {ops} on {curve.name}"] += 1

    cases: dict[Suite, list[Case]] = defaultdict(list)
    for (curve, op), members in entries.items():
        questions = [(entry.question, entry.forms[op]) for entry in members]
        for entry, fields in zip(
            members, judge_questions(curve, op, questions, policy), strict=True
        ):
            if isinstance(fields, str):
                not_asked[fields] += 1
            else:
                fields["comment"] = plain(fields["comment"], 400).strip()
                if entry.question.is_ordinary and fields["result"] == "valid":
                    fields["target"] = Target.NOTHING
                case = GeneratedCase(id=f"{curve.name}/{op}/{entry.name}", **fields)
                cases[curve, op].append(case)
    return cases, not_asked


def assign(
    files: Sequence[FileOfCases],
    supported: Collection[Suite],
    wanted: Collection[Suite],
    policy: Policy,
) -> Assignment:
    """`supported` are those of the `wanted` suites that the implementation offers."""
    assignment = Assignment(defaultdict(list), [], [])
    for file in files:
        cases, not_asked = _assign_file(file, set(supported), set(wanted), policy)
        for suite, members in cases.items():
            assignment.cases[suite] += members
        assignment.warnings.extend(file.warnings)
        if not cases:
            assignment.unused_files.append(f"{file.path}: no case is asked{_reasons(not_asked)}")
        elif not_asked:
            what = counted(not_asked.total(), "case")
            assignment.warnings.append(f"{file.path}: {what} not asked{_reasons(not_asked)}")
    return assignment
