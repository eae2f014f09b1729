"""The classes of secrets whose times are compared with those of ordinary ones."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from curveproof.engine.curves import Model, Point
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.encodings.values import PRIVATE_KEY, SCALAR
from curveproof.vectors.operations import Operation
from curveproof.vectors.search.algebra import divide, sqrt
from curveproof.vectors.search.context import SearchContext, first
from curveproof.vectors.search.probes import Kind
from curveproof.vectors.search.quantities import reaches_subgroup


@dataclass(frozen=True)
class SecretClass:
    name: str
    description: str


@dataclass(frozen=True)
class ChosenSecret(SecretClass):
    """The secret input has a special form. The control has the random secret that it came from."""

    reshape: Callable[[SearchContext, int], int]


@dataclass(frozen=True)
class ChosenPoint(SecretClass):
    """The public input is solved for, so that the secret leads to a special point.

    The control has the same public input, and another secret.
    """

    kind: Kind
    find: Callable[[SearchContext], Point | None]
    reach: Callable[[int], int] = lambda k: k  # which multiple of the input is that point


@dataclass(frozen=True)
class ObservedSecret(SecretClass):
    """A hidden secret, such as a nonce, cannot be chosen, so random pairs are sorted afterwards.

    `rank` takes the secret and n. A pair counts if its ranks differ, and the higher is the control.
    """

    rank: Callable[[int, int], int]
    rare: bool = False  # so few pairs count that the verdict does not wait for them


def _ones(bits: int) -> int:
    return (1 << bits) - 1


def _word_bits(ctx: SearchContext) -> int:
    """A machine word, or less on a curve that is too small to have three."""
    bits = ctx.n.bit_length()
    return 64 if bits > 128 else bits // 4


def _lower_bits(k: int) -> int:
    """The number of bits below k's top four. Changing only those nearly always keeps k in range."""
    return max(k.bit_length() - 4, 0)


def _with_lower_bits(k: int, pattern: int) -> int:
    mask = _ones(_lower_bits(k))
    return (k & ~mask) | (pattern & mask)


def _sparse(ctx: SearchContext, k: int) -> int:
    """A number as long as k, in which one bit in sixteen is set."""
    bits = k.bit_length()
    return k & ctx.rng.bits(bits) & ctx.rng.bits(bits) & ctx.rng.bits(bits)


def _repeated(byte: int, k: int) -> int:
    return int.from_bytes(bytes([byte]) * (k.bit_length() // 8 + 1))


def _second_word(ctx: SearchContext) -> int:
    return _ones(_word_bits(ctx)) << _word_bits(ctx)


def _upper_half(k: int) -> int:
    return k >> (k.bit_length() // 2)


SECRET_FORMS = [
    ChosenSecret("short-by-a-byte", "The secret is 8 bits shorter.", lambda ctx, k: k >> 8),
    ChosenSecret("short-by-half", "The secret is half as long.", lambda ctx, k: _upper_half(k)),
    ChosenSecret(
        "low-weight",
        "One bit in sixteen of the secret is set.",
        lambda ctx, k: _with_lower_bits(k, _sparse(ctx, k)),
    ),
    ChosenSecret(
        "high-weight",
        "One bit in sixteen of the secret is clear.",
        lambda ctx, k: _with_lower_bits(k, ~_sparse(ctx, k)),
    ),
    ChosenSecret(
        "zero-low-word",
        "The secret's lowest word is zero.",
        lambda ctx, k: k & ~_ones(_word_bits(ctx)),
    ),
    ChosenSecret(
        "zero-word", "The secret's second word is zero.", lambda ctx, k: k & ~_second_word(ctx)
    ),
    ChosenSecret(
        "ones-word", "The secret's second word is all ones.", lambda ctx, k: k | _second_word(ctx)
    ),
    ChosenSecret(
        "equal-windows",
        "The secret repeats one hex digit, so it uses few entries of a table.",
        lambda ctx, k: _with_lower_bits(k, _repeated(0x11 * (1 + ctx.rng.below(14)), k)),
    ),
    ChosenSecret(
        "alternating-bits",
        "The secret's bits alternate, so a ladder swaps at every step.",
        lambda ctx, k: _with_lower_bits(k, _repeated(0x55, k)),
    ),
]
NEAR_ORDER = ChosenSecret(
    "near-order", "n minus the secret is half as long.", lambda ctx, k: ctx.n - _upper_half(k)
)


def _subgroup_point(ctx: SearchContext, coordinate: int) -> Point | None:
    """One with this x, or with this y on the curves whose encoding has no x."""
    curve = ctx.curve
    if curve.model is Model.EDWARDS and not is_rfc_8032(curve):
        # `lift` takes y, and a·x² + y² = 1 + d·x²·y².
        square = coordinate * coordinate
        y = sqrt(ctx.field, divide(ctx.field, 1 - curve.a * square, 1 - curve.b * square))
        point = None if y is None else ctx.lift(y)
    else:
        point = ctx.lift(coordinate)
    return point if point and point != curve.neutral and ctx.in_subgroup(point) else None


def _search(ctx: SearchContext, coordinate: Callable[[int], int]) -> Point | None:
    """`coordinate` gives the value to try at each attempt."""
    if not reaches_subgroup(ctx.curve):
        return None
    points = (_subgroup_point(ctx, coordinate(attempt)) for attempt in count())
    return first(points, ctx.curve.cofactor.bit_length())


def _short_number(ctx: SearchContext) -> int:
    return ctx.rng.below(ctx.field.p >> _word_bits(ctx))


POINT_CLASSES = [
    ChosenPoint(
        "result-leading-zeros",
        "The top word's worth of the result is zero.",
        Kind.RESULT,
        lambda ctx: _search(ctx, lambda _: _short_number(ctx)),
    ),
    ChosenPoint(
        "result-trailing-zeros",
        "The lowest word of the result is zero.",
        Kind.RESULT,
        lambda ctx: _search(ctx, lambda _: _short_number(ctx) << _word_bits(ctx)),
    ),
    ChosenPoint(
        "zeros-halfway",
        "Halfway from left to right, the sum has a coordinate that is zero or tiny.",
        Kind.MIDWAY,
        lambda ctx: _search(ctx, lambda attempt: attempt),
        reach=_upper_half,
    ),
]


def _naf_weight(k: int) -> int:
    """The non-adjacent form is (3k - k) / 2, subtracted digit by digit."""
    return ((3 * k) ^ k).bit_count()


def _observed_classes(name: str, fixed_length: bool) -> list[SecretClass]:
    by_weight: list[SecretClass] = [
        ObservedSecret(
            f"lighter-{name}", f"The {name} has fewer bits set.", lambda k, n: k.bit_count()
        ),
        ObservedSecret(
            f"sparser-{name}",
            f"The {name}'s non-adjacent form has fewer nonzero digits.",
            lambda k, n: _naf_weight(k),
        ),
    ]
    if fixed_length:
        return by_weight
    return [
        ObservedSecret(f"shorter-{name}", f"The {name} is shorter.", lambda k, n: k.bit_length()),
        ObservedSecret(f"short-{name}", f"The {name} is below n/16.", lambda k, n: k >= n >> 4),
        # Such a number has a zero top byte and, on P-521, a zero top word.
        ObservedSecret(
            f"very-short-{name}", f"The {name} is below n/512.", lambda k, n: k >= n >> 9, rare=True
        ),
        *by_weight,
    ]


def classes_for(operation: Operation) -> list[SecretClass]:
    """Those that the declaration allows. A class may still have no valid input on some curve."""
    classes: list[SecretClass] = []
    if secret_types := [operation.inputs[name] for name in operation.secret_inputs]:
        classes += SECRET_FORMS
        if all(its in (SCALAR, PRIVATE_KEY) for its in secret_types):
            classes.append(NEAR_ORDER)
        kinds = {kind for builder in operation.builders for kind in builder.kinds}
        classes += [each for each in POINT_CLASSES if each.kind in kinds]
    if hidden := operation.hidden_secret:
        classes += _observed_classes(hidden.name, hidden.fixed_length)
    return classes
