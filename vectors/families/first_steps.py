"""The values inside the first doubling and the first addition of a scalar multiplication.

Fast code has a copy of its field arithmetic at each step of a formula, and each copy has carries of
its own. A table of multiples starts with [2]P and [2]P + P, whose values are functions of P alone.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from types import ModuleType

from msgspec.structs import replace

from curveproof.engine.curves import EVEN, ODD, Curve, Model
from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.search import extended_values, jacobian_values, x_line_values
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.formula_values import (
    Goal,
    Value,
    can_steer,
    extreme_goals,
    goals,
    starting_with_one,
)
from curveproof.vectors.search.patterns import Pattern
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import point_with, points_with, values
from curveproof.vectors.search.radicals import more_roots
from curveproof.vectors.search.solved import Problem, Table
from curveproof.vectors.search.targets import Target


def _formulas(curve: Curve) -> ModuleType:
    return extended_values if curve.model is Model.EDWARDS else jacobian_values


def _comment(curve: Curve, value: Value, pattern: Pattern) -> str:
    claim = f"In the first steps from the input, {value.label} {pattern.comment}."
    return " ".join([claim, *_formulas(curve).definitions(value.label)])


def _probes(ctx: SearchContext, wanted: Iterable[Goal]) -> Iterator[Probe]:
    chosen = list(wanted)
    searches = [(value.solve, values(ctx, pattern)) for value, pattern in chosen]
    for (value, pattern), point in zip(chosen, points_with(ctx, searches), strict=True):
        if point:
            comment = _comment(ctx.curve, value, pattern)
            yield Probe(f"{value.name}/{pattern.name}", comment, p=point)


@family(Kind.TO_DOUBLE, target=Target.FIELD_EDGE)
def first_doubling(ctx: SearchContext) -> Iterator[Probe]:
    curve, p = ctx.curve, ctx.field.p
    if not can_steer(curve):
        return
    if curve.model is Model.EDWARDS:
        # Only one point in 4 or 8 is in the subgroup, so these get the fewer patterns.
        for probe in _probes(ctx, goals(p, extended_values.doubling_values(curve), is_cheap=False)):
            yield replace(probe, k=starting_with_one(ctx))
    elif curve.model is Model.MONTGOMERY:
        # A key below n starts with 10 once it is clamped, so a ladder's loop doubles P itself.
        for probe in _probes(ctx, goals(p, x_line_values.doubling_values(curve), is_cheap=True)):
            yield replace(probe, k=ctx.scalar())
    else:
        wanted = jacobian_values.doubling_values(curve)
        yield from _probes(ctx, goals(p, wanted, is_cheap=curve.cofactor == 1))


def _compressed_solution(value: Value, pattern: Pattern, ctx: SearchContext) -> int | None:
    """The coordinate that `ctx.lift` takes, followed by the lowest bit of the other."""
    if not (point := point_with(ctx, value.solve, values(ctx, pattern))):
        return None
    x, y = (parts(each)[0] for each in ctx.curve.coordinates(point))
    return 2 * y + x % 2 if ctx.curve.model is Model.EDWARDS else 2 * x + y % 2


def _problems(curve: Curve, chosen: Iterable[Goal]) -> Iterator[Problem]:
    for value, pattern in chosen:
        solve = partial(_compressed_solution, value, pattern)
        yield Problem(f"{value.name}/{pattern.name}", _comment(curve, value, pattern), solve)


def _doubling_problems(curve: Curve) -> Iterator[Problem]:
    p = curve.field.p
    if curve.model is Model.MONTGOMERY:
        yield from _problems(curve, extreme_goals(p, x_line_values.doubling_values(curve)))
        yield from _problems(curve, x_line_values.small_multiple_goals(curve))
    elif curve.model is Model.EDWARDS:
        yield from _problems(curve, extreme_goals(p, extended_values.doubling_values(curve)))
    else:
        wanted = jacobian_values.doubling_values(curve, more_roots)
        yield from _problems(curve, extreme_goals(p, wanted))


def _addition_problems(curve: Curve) -> Iterator[Problem]:
    p, wanted = curve.field.p, _formulas(curve).addition_values(curve)
    yield from _problems(curve, goals(p, wanted, is_cheap=False))
    yield from _problems(curve, extreme_goals(p, wanted))


def _inversion_problems(curve: Curve) -> Iterator[Problem]:
    return _problems(curve, jacobian_values.inversion_goals(curve))


DOUBLINGS = Table("first-doubling", _doubling_problems)
ADDITIONS = Table("first-addition", _addition_problems)
INVERSIONS = Table("affine-double", _inversion_problems)


def _solved_probes(ctx: SearchContext, table: Table) -> Iterator[Probe]:
    for problem, solution in table.solutions(ctx.curve):
        coordinate, is_odd = divmod(solution, 2)
        point = ctx.lift(coordinate, ODD if is_odd else EVEN)
        yield Probe(problem.name, problem.comment, p=point)


@family(Kind.TO_TABULATE, "first-doubling", seeded=False, target=Target.FIELD_EDGE)
def extreme_doubling(ctx: SearchContext) -> Iterator[Probe]:
    return _solved_probes(ctx, DOUBLINGS)


@family(Kind.TO_TABULATE, seeded=False, target=Target.FIELD_EDGE)
def first_addition(ctx: SearchContext) -> Iterator[Probe]:
    return _solved_probes(ctx, ADDITIONS)


@family(Kind.TO_DOUBLE, seeded=False, target=Target.FIELD_EDGE)
def affine_double(ctx: SearchContext) -> Iterator[Probe]:
    """The inversion that ends a multiplication. Only a tiny scalar leaves its operand to choose."""
    return (replace(probe, k=2) for probe in _solved_probes(ctx, INVERSIONS))
