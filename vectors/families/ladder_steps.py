"""The values inside the second and third steps of a Montgomery curve's ladder.

In the first step z is 1, so little is multiplied there but squares of u. Later, each value is a
polynomial in u that depends only on the scalar's first bits, and a root of it sets the value.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from curveproof.engine.curves import Curve, Model
from curveproof.engine.curves.fields import parts
from curveproof.vectors.families import family
from curveproof.vectors.operations.xdh import exchange
from curveproof.vectors.search.algebra import inverse, prime_root
from curveproof.vectors.search.carry_patterns import in_usual_forms
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.formula_values import Role, can_steer, extremes_for, patterns_for
from curveproof.vectors.search.patterns import Pattern, width_in_limbs
from curveproof.vectors.search.polynomials import Polynomial, few_roots
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.quantities import values
from curveproof.vectors.search.radicals import some_roots
from curveproof.vectors.search.solved import Problem, Table
from curveproof.vectors.search.targets import Target

KEY_STARTS = ("11", "101")  # the last step of each doubles [2]P and [3]P
AFTER_A_DOUBLING = "11"
MAX_DEGREE = 20  # the time to find a root grows with its square
MAX_EXCESS = 64


class Product(NamedTuple):
    name: str
    label: str  # as in RFC 7748 §5
    value: Polynomial  # or its square root, if `is_square`
    is_square: bool = False

    def at(self, u: int) -> int:
        return pow(self.value.at(u), 2 if self.is_square else 1, self.value.p)


class Start(NamedTuple):
    """What a case fixes of a ladder's inputs."""

    name: str
    comment: str
    bits: str  # the scalar's first
    u: int


def _last_products(curve: Curve, bits: str) -> list[Product]:
    """Runs RFC 7748's ladder on polynomials in u, and gives the products of its last step."""
    p = curve.field.p
    u = Polynomial(p, [0, 1])
    a24 = u.constant((parts(curve.a)[0] - 2) * inverse(4, p))
    pair = [(u.constant(1), u.constant(0)), (u, u.constant(1))]
    for bit in bits:
        order = -1 if bit == "1" else 1
        (x_2, z_2), (x_3, z_3) = pair[::order]
        a, b = x_2 + z_2, x_2 - z_2
        da, cb = (x_3 - z_3) * a, (x_3 + z_3) * b
        e = a * a - b * b
        x_3, z_3 = (da + cb) * (da + cb), u * (da - cb) * (da - cb)
        x_2, z_2 = a * a * b * b, e * (a * a + a24 * e)
        pair = [(x_2, z_2), (x_3, z_3)][::order]
    return [
        Product("aa", "AA", a, is_square=True),
        Product("bb", "BB", b, is_square=True),
        Product("da", "DA", da),
        Product("cb", "CB", cb),
        Product("x3", "x_3", da + cb, is_square=True),
        Product("difference", "(DA - CB)²", da - cb, is_square=True),
        Product("z3", "z_3", z_3),
        Product("x2", "x_2", a * b, is_square=True),
        Product("z2", "z_2", z_2),
    ]


def _just_past_a_fold(product: Product, index: int, _: SearchContext) -> int | None:
    """One of the u that give the product its least excess over the fold's constant."""
    p = product.value.p
    for excess in range(MAX_EXCESS):
        wanted = (2 ** width_in_limbs(p) + excess) % p
        if product.is_square:
            if not (root := prime_root(wanted, 2, p)):
                continue
            wanted = max(root, p - root)  # the larger root makes the fold carry more often
        if roots := few_roots(product.value - product.value.constant(wanted)):
            return roots[index] if index < len(roots) else None
    return None


def _fold_goals(curve: Curve) -> dict[str, tuple[str, Product, int]]:
    """By the case's name: the scalar's first bits, the product, and which of its roots to take."""
    return {
        f"{len(bits)}/{product.name}/{index}": (bits, product, index)
        for bits in KEY_STARTS
        for product in _last_products(curve, bits)
        if product.value.degree <= MAX_DEGREE
        for index in range(2)
    }


def _fold_problems(curve: Curve) -> Iterator[Problem]:
    for name, (bits, product, index) in _fold_goals(curve).items():
        opening = f"In step {len(bits)} of RFC 7748's ladder, {product.label} is"
        yield Problem(name, opening, partial(_just_past_a_fold, product, index))


FOLDS = Table("ladder-step", _fold_problems)


def _fold_starts(curve: Curve) -> Iterator[Start]:
    p, width, goals = curve.field.p, width_in_limbs(curve.field.p), _fold_goals(curve)
    for problem, u in FOLDS.solutions(curve):
        bits, product, _ = goals[problem.name]
        excess = (product.at(u) - 2**width) % p
        yield Start(problem.name, f"{problem.comment} 2^{width} + {excess} modulo p.", bits, u)


def _values_after_a_doubling(curve: Curve) -> list[tuple[Product, Role]]:
    """The second step, in code that knows the key's top bit and starts with a plain doubling.

    P keeps z = 1 there, so the sum's values differ from RFC 7748's by a factor.
    """
    u = Polynomial(curve.field.p, [0, 1])
    one, four = u.constant(1), u.constant(4)
    x_2 = (u * u - one) * (u * u - one)
    z_2 = four * u * (u * u + u.constant(parts(curve.a)[0]) * u + one)
    a, b = x_2 + z_2, x_2 - z_2
    da, cb = (u - one) * a, (u + one) * b
    x_3, z_3 = (da + cb) * (da + cb), u * (da - cb) * (da - cb)
    sum_to_square = Role.SUM | Role.FACTOR | Role.ROOT
    return [
        (Product("a", "A", a), sum_to_square),
        (Product("b", "B", b), sum_to_square),
        (Product("da", "DA", da), Role.PRODUCT),
        (Product("cb", "CB", cb), Role.PRODUCT),
        (Product("sum", "DA + CB", da + cb), sum_to_square | Role.PRODUCT),
        (Product("difference", "DA - CB", da - cb), sum_to_square | Role.PRODUCT),
        (Product("negated", "CB - DA", cb - da), sum_to_square | Role.PRODUCT),
        (Product("x3", "x_3", da + cb, is_square=True), Role.PRODUCT),
        (Product("square", "(DA - CB)²", da - cb, is_square=True), Role.PRODUCT | Role.FACTOR),
        (Product("z3", "z_3", z_3), Role.PRODUCT),
        (Product("next-difference", "x_3 - z_3", x_3 - z_3), Role.SUM),
    ]


def _solve(product: Product, value: int) -> list[int]:
    p = product.value.p
    if product.is_square:
        if not (root := prime_root(value, 2, p)):
            return []
        value = max(root, p - root)
    return some_roots(product.value - product.value.constant(value))


def _first_solution(product: Product, pattern: Pattern, ctx: SearchContext) -> int | None:
    wanted = (parts(value)[0] for value in values(ctx, pattern))
    roots = first((_solve(product, value) for value in wanted), 3)
    return roots[0] if roots else None


def _value_problems(curve: Curve) -> Iterator[Problem]:
    p = curve.field.p
    wanted = _values_after_a_doubling(curve)
    usual = [
        (each, in_usual_forms(p, patterns_for(p, roles, is_cheap=True))) for each, roles in wanted
    ]
    extreme = [(each, extremes_for(p, roles)) for each, roles in wanted]
    for product, patterns in usual + extreme:
        for pattern in patterns:
            comment = (
                "In step 2 of a ladder whose first step only doubles,"
                f" {product.label} {pattern.comment}."
            )
            solve = partial(_first_solution, product, pattern)
            yield Problem(f"{product.name}/{pattern.name}", comment, solve)


VALUES = Table("ladder-value", _value_problems)


def _value_starts(curve: Curve) -> Iterator[Start]:
    for problem, u in VALUES.solutions(curve):
        yield Start(problem.name, problem.comment, AFTER_A_DOUBLING, u)


def _exchanges(ctx: SearchContext, starts: Iterator[Start]) -> Iterator[Probe]:
    """Clamping sets the key's top bit, so the ladder starts there."""
    for name, comment, bits, u in starts:
        free_bits = ctx.field.p.bit_length() - len(bits)
        k = int(bits, 2) << free_bits | ctx.rng.bits(free_bits)
        yield Probe(name, comment, inputs=exchange(ctx, k, ctx.field.to_bytes(u)))


def _ladders(ctx: SearchContext, starts: Callable[[Curve], Iterator[Start]]) -> Iterator[Probe]:
    if ctx.curve.model is Model.MONTGOMERY and can_steer(ctx.curve):
        for name, comment, bits, u in starts(ctx.curve):
            yield Probe(name, comment, k=int(bits, 2), data=ctx.field.to_bytes(u))


@family(Kind.XDH, "ladder-step", target=Target.FIELD_EDGE)
def folds_in_xdh(ctx: SearchContext) -> Iterator[Probe]:
    return _exchanges(ctx, _fold_starts(ctx.curve))


@family(Kind.XDH, "ladder-value", target=Target.FIELD_EDGE)
def values_in_xdh(ctx: SearchContext) -> Iterator[Probe]:
    return _exchanges(ctx, _value_starts(ctx.curve))


@family(Kind.LADDER_START, seeded=False, target=Target.FIELD_EDGE)
def ladder_step(ctx: SearchContext) -> Iterator[Probe]:
    return _ladders(ctx, _fold_starts)


@family(Kind.LADDER_START, seeded=False, target=Target.FIELD_EDGE)
def ladder_value(ctx: SearchContext) -> Iterator[Probe]:
    return _ladders(ctx, _value_starts)
