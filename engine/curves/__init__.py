"""What a curve is, and whether its parameters are right. catalogue.json holds the known ones."""

from curveproof.engine.curves.parameters import (
    AFFINE,
    COEFFICIENTS,
    EVEN,
    INFINITY,
    ODD,
    REJECTED,
    Curve,
    Model,
    Point,
    parse_element,
)

__all__ = [
    "AFFINE",
    "COEFFICIENTS",
    "EVEN",
    "INFINITY",
    "ODD",
    "REJECTED",
    "Curve",
    "Model",
    "Point",
    "parse_element",
]
