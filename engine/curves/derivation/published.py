"""What the paper chose, read from the catalogue."""

from typing import NamedTuple

from curveproof.engine.curves.derivation.search import Form
from curveproof.engine.curves.fields import Element, parts
from curveproof.engine.curves.parameters import Curve, Model
from curveproof.engine.errors import CurveproofError


class Choice(NamedTuple):
    form: Form
    constant: int


def published_choice(curve: Curve) -> Choice:
    if not curve.family.startswith("bcln-"):
        raise CurveproofError(
            f"{curve.name} is not one of BCLN's curves; search its field with --prime"
        )

    def signed(value: Element) -> int:
        """The residue that is nearest to zero."""
        p = curve.field.p
        residue = parts(value)[0] % p
        return residue - p if residue > p // 2 else residue

    if curve.model is Model.WEIERSTRASS:
        return Choice("weierstrass", signed(curve.b))
    if curve.model is Model.MONTGOMERY:
        return Choice("montgomery", signed(curve.a))
    # The paper derives an Edwards curve from a Montgomery one, by d = -(A + 2) / 4.
    return Choice("montgomery", signed(-4 * curve.b - 2))
