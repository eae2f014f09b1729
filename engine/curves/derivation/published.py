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
        return (parts(value)[0] + curve.field.p // 2) % curve.field.p - curve.field.p // 2

    if curve.model is Model.WEIERSTRASS:
        return Choice("weierstrass", signed(curve.b))
    return Choice(
        "montgomery", signed(curve.a if curve.model is Model.MONTGOMERY else -4 * curve.b - 2)
    )
