"""ACVP's vector sets. A prompt has the inputs, and its results have the answers; this joins them.

A file is one set, or a list of them as the protocol sends it, in which other objects are ignored.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Raw, Struct

from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import check_count
from curveproof.vectors.formats.json_parts import Text, check_objects, read_outline

NOT_ACVP = "not an ACVP vector set"


class _Test(Struct, rename="camel", gc=False):
    tc_id: int


class _Group(Struct, rename="camel", gc=False):
    """With those of its members that say something of curves."""

    tg_id: int
    tests: list[_Test]
    test_type: Text | None = None
    curve: Text | None = None
    domain_parameter_generation_mode: Text | None = None
    hash_alg: Text | None = None
    hash_function_z: Text | None = None
    component_test: bool | None = None
    conformance: Text | None = None
    pre_hash: bool | None = None
    scheme: Text | None = None
    d: Text | None = None
    q: Text | None = None
    qx: Text | None = None
    qy: Text | None = None


class _Set(Struct, rename="camel", gc=False):
    vs_id: int | None = None
    algorithm: Text = ""
    mode: Text | None = None
    revision: Text | None = None
    test_groups: list[_Group] | None = None


class _RawGroup(Struct, gc=False):
    tests: list[Raw]


class _RawSet(Struct, rename="camel", gc=False):
    test_groups: list[_RawGroup] | None = None


@dataclass(slots=True)
class Group:
    members: dict[str, Any] = field(default_factory=dict)
    tests: dict[int, list[Raw]] = field(default_factory=dict)  # by tcId, its part of each file


@dataclass(slots=True)
class VectorSet:
    id: int | None
    algorithm: str
    mode: str
    revision: str
    groups: dict[int, Group]  # by tgId

    @property
    def title(self) -> str:
        return "-".join(filter(None, (self.algorithm, self.mode, self.revision)))[:80]

    @property
    def has_inputs(self) -> bool:
        """Results do not repeat a group's type or curve."""
        names = {"testType", "curve", "domainParameterGenerationMode"}
        return any(not names.isdisjoint(group.members) for group in self.groups.values())

    def is_answered_by(self, results: "VectorSet") -> bool:
        """NIST's samples all have the id 0, and a response may have nothing but its id."""
        names = ("algorithm", "mode", "revision")
        is_alike = all(getattr(results, name) in ("", getattr(self, name)) for name in names)
        return self.id == results.id and is_alike and self.has_inputs and not results.has_inputs

    def add_answers(self, results: "VectorSet") -> None:
        for group_id, answered in results.groups.items():
            group = self.groups.get(group_id, Group())
            group.members |= answered.members
            for test_id, parts in answered.tests.items():
                if test_id not in group.tests:
                    raise BadDocumentError(
                        f"the results have tcId {test_id} in tgId {group_id}, and the prompt"
                        " does not: are they of the same vector set?"
                    )
                if len(group.tests[test_id]) > 1:
                    raise BadDocumentError(f"tcId {test_id} is answered twice")
                group.tests[test_id] += parts


def _group(outline: _Group, raw: _RawGroup) -> Group:
    members = {
        its.encode_name: value
        for its in msgspec.structs.fields(_Group)[2:]
        if (value := getattr(outline, its.name)) is not None
    }
    tests = {test.tc_id: [part] for test, part in zip(outline.tests, raw.tests, strict=True)}
    if len(tests) < len(raw.tests):
        raise BadDocumentError(f"{NOT_ACVP}: tgId {outline.tg_id} has a tcId twice")
    return Group(members, tests)


def _vector_set(outline: _Set, raw: _RawSet) -> VectorSet:
    pairs = list(zip(outline.test_groups or (), raw.test_groups or (), strict=True))
    groups = {group.tg_id: _group(group, raw_group) for group, raw_group in pairs}
    if len(groups) < len(pairs):
        raise BadDocumentError(f"{NOT_ACVP}: it has a tgId twice")
    mode, revision = outline.mode or "", outline.revision or ""
    return VectorSet(outline.vs_id, outline.algorithm, mode, revision, groups)


def read_sets(utf8: bytes) -> list[VectorSet]:
    check_objects(utf8)
    if re.match(rb"\s*\[", utf8):
        outlines = read_outline(list[_Set], utf8, NOT_ACVP)
        raws = read_outline(list[_RawSet], utf8, NOT_ACVP)
    else:
        outlines = [read_outline(_Set, utf8, NOT_ACVP)]
        raws = [read_outline(_RawSet, utf8, NOT_ACVP)]
    pairs = [pair for pair in zip(outlines, raws, strict=True) if pair[0].test_groups]
    check_count(len(pairs), "vector sets", limit=1000)
    return [_vector_set(*pair) for pair in pairs]


def joined(sets: list[VectorSet]) -> list[VectorSet]:
    """The sets that have inputs, each with its answers. Others are kept if they fit none."""
    prompts = [each for each in sets if each.has_inputs]
    strays = []
    for results in sets:
        if prompt := next((each for each in prompts if each.is_answered_by(results)), None):
            prompt.add_answers(results)
        elif not results.has_inputs:
            strays.append(results)
    return prompts + strays
