"""Builds pairs of valid cases that differ only in their secrets."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from curveproof.conformance.statistics.timing.classes import ChosenPoint, ChosenSecret, SecretClass
from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import Integer, ValueType
from curveproof.vectors.formats.cases import case_fields
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.judgement import Inputs, judge_all
from curveproof.vectors.judging.policies import DEFAULT_POLICY
from curveproof.vectors.operations import Operation
from curveproof.vectors.search.context import SearchCache, SearchContext
from curveproof.vectors.search.probes import Kind, Probe

# A class, or None for two ordinary cases.
Source = SecretClass | None


class Pair(NamedTuple):
    source: Source
    special: Case
    control: Case


class PairMaker:
    def __init__(self, curve: Curve, operation: Operation, seed: str) -> None:
        self._curve = curve
        self._operation = operation
        self._seed = seed
        self._rounds = 0

    def make(self, sources: Sequence[Source]) -> list[Pair]:
        """A fresh pair from each source, unless its inputs turn out not to be valid."""
        self._rounds += 1
        cache = SearchCache(self._curve, f"{self._seed}/{self._rounds}")
        jobs = [(str(i), partial(self._inputs, source)) for i, source in enumerate(sources)]
        drawn = zip(sources, cache.batched(jobs), strict=True)
        built = [(source, both) for source, both in drawn if both]
        cases = self._valid_cases([inputs for _, both in built for inputs in both])
        return [
            Pair(source, special, control)
            for (source, _), special, control in zip(built, cases[::2], cases[1::2], strict=True)
            if special and control
        ]

    def _valid_cases(self, all_inputs: list[Inputs]) -> list[Case | None]:
        judgements = judge_all(self._curve, self._operation.judge, all_inputs)
        cases: list[Case | None] = []
        for index, (inputs, judgement) in enumerate(zip(all_inputs, judgements, strict=True)):
            fields = case_fields(self._operation, inputs, judgement, DEFAULT_POLICY)
            is_valid = fields["result"] == "valid" and not judgement.doubt
            cases.append(Case(id=f"timed case {index}", **fields) if is_valid else None)
        return cases

    def _inputs(self, source: Source, ctx: SearchContext) -> tuple[Inputs, Inputs] | None:
        """Those of the special case, and of its control."""
        ordinary = self._build(ctx, Kind.RANDOM, Probe("", ""))
        if ordinary is None:
            return None
        if isinstance(source, ChosenSecret):
            reshaped = {
                name: _reshaped(ctx, source, self._operation.inputs[name], secret)
                for name, secret in self._secrets(ordinary).items()
            }
            same_sizes = all(len(data) == len(ordinary[name]) for name, data in reshaped.items())
            return ({**ordinary, **reshaped}, ordinary) if same_sizes else None
        if isinstance(source, ChosenPoint):
            point = ctx.cache.once(source.name, source.find)
            if point is None:
                return None
            solved = self._build(ctx, source.kind, Probe("", "", p=point, reach=source.reach))
            return None if solved is None else (solved, {**solved, **self._secrets(ordinary)})
        other = self._build(ctx, Kind.RANDOM, Probe("", ""))
        if other is None:
            return None
        if self._operation.hidden_secret and len(self._secrets(ordinary)) < len(ordinary):
            # One key signs two messages, since a deterministic nonce changes only with those.
            return {**other, **self._secrets(ordinary)}, ordinary
        return {**ordinary, **self._secrets(other)}, ordinary

    def _secrets(self, inputs: Inputs) -> dict[str, bytes]:
        return {name: inputs[name] for name in self._operation.secret_inputs}

    def _build(self, ctx: SearchContext, kind: Kind, probe: Probe) -> Inputs | None:
        builder = next((each for each in self._operation.builders if kind in each.kinds), None)
        return builder.build(ctx, probe) if builder else None


def _reshaped(ctx: SearchContext, form: ChosenSecret, value_type: ValueType, data: bytes) -> bytes:
    """A secret that is no number, such as an EdDSA key, is read as a big-endian one."""
    if isinstance(value_type, Integer):
        return value_type.write(ctx.curve, form.reshape(ctx, value_type.read(data)))
    return form.reshape(ctx, int.from_bytes(data)).to_bytes(len(data))
