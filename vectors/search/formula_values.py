"""A value inside a formula for points, and the patterns that suit its place there."""

from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto
from typing import NamedTuple

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Element, parts
from curveproof.vectors.search import carry_patterns, limb_products
from curveproof.vectors.search.carry_patterns import MIN_BITS, in_draws, in_usual_forms, named
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.functions import FindRoots, Function
from curveproof.vectors.search.patterns import Pattern
from curveproof.vectors.search.quantities import Solve
from curveproof.vectors.search.radicals import some_roots

OVERFLOW_DRAWS = 3  # either of two chains of carries may be the one that overflows
MULTIPLE_DRAWS = 6  # the carry reaches the extra word for every other multiple of the modulus


class Role(Flag):
    """What a formula does with a value, which decides the patterns that it gets."""

    SUM = auto()  # it is the result of a sum, a difference or a small multiple
    PRODUCT = auto()
    FACTOR = auto()  # it is an operand of a later product
    ROOT = auto()  # it is squared later
    MULTIPLE = auto()  # it is the result of a product with a constant of one word
    COMBINATION = auto()  # it is a sum of several terms, which may be reduced only once
    DOUBLED = auto()  # it is added to itself later


class Value(NamedTuple):
    name: str
    label: str
    roles: Role
    solve: Solve


Goal = tuple[Value, Pattern]


def can_steer(curve: Curve) -> bool:
    """The solvers need a prime field, and the patterns several limbs."""
    return curve.field.degree == 1 and curve.field.p.bit_length() >= MIN_BITS


def patterns_for(modulus: int, roles: Role, is_cheap: bool) -> list[Pattern]:
    """Zeros in a result show that a carry ran through its limbs, and ones in a factor start one."""
    is_operand = bool(roles & (Role.FACTOR | Role.ROOT))
    chosen = named(modulus, "zeros-below")
    if roles & (Role.SUM | Role.DOUBLED):
        chosen.append(carry_patterns.large_with_zeros(modulus))
    if Role.PRODUCT in roles:
        chosen.append(carry_patterns.short_with_zeros(modulus))
    if Role.PRODUCT in roles or is_cheap:
        chosen += named(modulus, "over-gap")
    if is_operand:
        chosen += named(modulus, f"under-2e{modulus.bit_length() - 1}")
    if Role.ROOT in roles:
        chosen.append(carry_patterns.square_ends_in_ones(modulus))
    if Role.ROOT in roles or (is_cheap and is_operand):
        chosen += [carry_patterns.short_with_ones(modulus), carry_patterns.half_ones(modulus)]
    if Role.MULTIPLE in roles:
        chosen += in_draws([carry_patterns.short()], MULTIPLE_DRAWS)
    elif is_cheap and Role.SUM in roles:
        chosen.append(carry_patterns.short())
    if is_cheap:
        chosen.append(carry_patterns.short_negated(modulus))
    return chosen


def _is_goldilocks(modulus: int) -> bool:
    """Code folds by φ² - φ - 1, although the gap is one too wide for `in_usual_forms` to say so."""
    golden = 1 << modulus.bit_length() // 2
    return modulus == golden**2 - golden - 1


def extremes_for(modulus: int, roles: Role) -> list[Pattern]:
    """These leave few bits free, or none, and so reach the carries at the end of a chain."""
    plain = []
    if roles & (Role.SUM | Role.PRODUCT):
        plain.append(carry_patterns.ends_as_the_modulus(modulus))
    if Role.COMBINATION in roles:
        plain.append(carry_patterns.tiny())
    if Role.ROOT in roles:
        plain += named(modulus, "highest")
    chosen = [*in_usual_forms(modulus, plain)]
    if Role.ROOT in roles:
        chosen.append(limb_products.square_falls_short(modulus))
    if _is_goldilocks(modulus):
        chosen += plain + patterns_for(modulus, roles, is_cheap=False)
    return chosen


def goals(p: int, wanted: list[Value], is_cheap: bool) -> Iterator[Goal]:
    for value in wanted:
        chosen = in_usual_forms(p, patterns_for(p, value.roles, is_cheap))
        if Role.ROOT in value.roles and (sparse := carry_patterns.sparse_in_montgomery_form(p)):
            # Code for such a modulus is written by hand, and may clear two words at a time.
            overflowing = carry_patterns.squares_that_overflow(p)[1::2]
            chosen += sparse + in_draws(overflowing, OVERFLOW_DRAWS)
        yield from ((value, pattern) for pattern in chosen)


def extreme_goals(p: int, wanted: list[Value]) -> Iterator[Goal]:
    return ((value, pattern) for value in wanted for pattern in extremes_for(p, value.roles))


def starting_with_one(ctx: SearchContext) -> int:
    """Its first digit is 1 in most recodings, so the main loop's own doubling also starts at P."""
    top = ctx.n.bit_length() - 1
    return (1 << top) + ctx.rng.below(min(ctx.n - (1 << top), 1 << top - 8))


def solver(
    function: Function,
    points: Callable[[Curve, int, int], Iterable[Point]],
    find_roots: FindRoots = some_roots,
) -> Solve:
    """`points` gives those of the curve that stand for a solution (u, w) of the function."""

    def solve(ctx: SearchContext, value: Element) -> Iterator[Point]:
        for u, w in function.solutions(parts(value)[0], find_roots):
            yield from points(ctx.curve, u, w)

    return solve
