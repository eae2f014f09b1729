"""The routes that describe the catalogue's curves."""

from typing import Any

from pydantic import BaseModel, RootModel

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.service.web.api import route


class Params(RootModel[dict[str, Any]]):
    """A curve's name, aliases, model, field, coefficients, order, cofactor and generator."""


class Catalogue(BaseModel):
    curves: list[Params]


@route("GET /api/v1/curves", Catalogue)
def curves() -> Catalogue:
    """Every curve's parameters."""
    return Catalogue(curves=[Params(curve.params) for curve in all_curves()])


@route("GET /api/v1/curves/<name>", Params)
def curve(name: str) -> Params:
    """One curve, by its name or an alias, in any letter case."""
    return Params(find_curve(name).params)
