"""Curves, and the cases of their suites."""

from collections import Counter

from flask import render_template, request

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.service.web.api import read_query
from curveproof.service.web.api.vectors import FileQuery, fetch_file, formats_of
from curveproof.service.web.pages import blueprint
from curveproof.service.web.state import service
from curveproof.vectors.formats.vector_file import VectorFile
from curveproof.vectors.operations import find_operation, operations_on

CASES_PER_PAGE = 50


def _searchable(curve: Curve) -> str:
    bits = f"{curve.field.p.bit_length()} {curve.order.bit_length()}"
    words = (curve.name, *curve.aliases, curve.model, curve.family, curve.oid or "", bits)
    return " ".join(words).lower()


@blueprint.get("/")
def catalogue() -> str:
    words = request.args.get("q", "").lower().split()
    curves = [curve for curve in all_curves() if all(w in _searchable(curve) for w in words)]
    return render_template("catalogue.html", curves=curves)


@blueprint.get("/curves/<name>")
def curve_page(name: str) -> str:
    curve = find_curve(name)
    suites = {op: formats_of(curve, op) for op in operations_on(curve)}
    return render_template("curve.html", curve=curve, suites=suites, audit=service().audit(curve))


@blueprint.get("/curves/<name>/<op>")
def suite_page(name: str, op: str) -> str:
    curve = find_curve(name)
    key = read_query(FileQuery).key(curve, find_operation(curve, op).name)
    download = fetch_file(key._replace(format="json"))
    suite = VectorFile.model_validate_json(download.body)
    flag, text = request.args.get("flag"), request.args.get("q", "").strip().lower()
    cases = [c for c in suite.tests if (not flag or flag in c.flags) and text in c.id.lower()]
    pages = max(1, -(-len(cases) // CASES_PER_PAGE))
    page = min(max(request.args.get("page", 1, int), 1), pages)
    return render_template(
        "suite.html",
        curve=curve,
        suite=suite,
        formats=formats_of(curve, op),
        flags=Counter(flag for case in suite.tests for flag in case.flags),
        matching=len(cases),
        cases=cases[(page - 1) * CASES_PER_PAGE : page * CASES_PER_PAGE],
        page=page,
        pages=pages,
    )
