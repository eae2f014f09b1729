"""A trait is something unusual about a case. A fault shows as a trait that its failures share.

Here are those that more than one module names. `case_traits` and `value_traits` find a case's.
"""

from typing import NamedTuple


class Trait(NamedTuple):
    cause: str  # what is wrong, if the cases with this trait fail
    where: str  # finishes "the cases where ..."
    aimed: bool = False  # the cases aim at many variants of one fault, so few need to fail
    strict: bool = False  # another fault would fail some of them, so all must
    is_intermediate: bool = False  # it is about a value that the judge names, such as u1


def invalid_as(flag: str) -> Trait:
    """For a crash or an error, which is then its own cause."""
    return Trait("", f"the input is invalid, with the flag {flag}", strict=True)


def aimed(cause: str, where: str) -> Trait:
    return Trait(cause, where, aimed=True)


RECODING = aimed("doubling", "a recoding of the scalar makes an addition a doubling")
DOUBLING_PARTWAY = aimed("doubling", "an addition in the double multiplication is a doubling")
OPPOSITE_POINTS = aimed("opposite-points", "a point is added to its negative")
RELATED_Y = aimed("related-y", "the points added have different x, and equal or opposite y")
ZERO_COORDINATE = aimed("zero-coordinate", "an input, result or multiple has a zero coordinate")
SCALAR_EDGE = aimed("scalar-edge", "the scalar is near 0 or a multiple of n")
NEARLY_EQUAL = aimed("partial-comparison", "two coordinates agree in some words only")
R_AT_INFINITY = aimed("infinity", "R is the point at infinity")

# These explain only refusals: a test for zero, or of a range, that stops after one word.
ZERO_WORD_IN_RESULT = {
    end: Trait("partial-comparison", f"the result is refused, and its {end} 64 bits are zero")
    for end in ("lowest", "highest")
}
INPUT_UNDER_P = {
    name: Trait("coordinate-range", f"an input is refused, and its {name} is just under p")
    for name in "xy"
}
ONLY_FOR_REFUSALS = {*ZERO_WORD_IN_RESULT.values(), *INPUT_UNDER_P.values()}
