"""The pages that list the curves, show one, and show the cases of a suite."""

from collections import Counter
from math import ceil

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
# What most visitors come for: the home page leads with these.
USUAL_SUITES = {
    "P-256": ("ecdh", "ecdsa_verify", "ecdsa_sign"),
    "X25519": ("xdh",),
    "Ed25519": ("eddsa_verify", "eddsa_sign"),
    "secp256k1": ("ecdsa_verify", "schnorr_verify", "ecdh"),
}


def _matches(curve: Curve, search: str) -> bool:
    """Whether each word of the search is somewhere in the curve's names, kind or sizes."""
    bits = f"{curve.field.p.bit_length()} {curve.order.bit_length()}"
    facts = (curve.name, *curve.aliases, curve.model, curve.family, curve.oid or "", bits)
    text = " ".join(facts).lower()
    return all(word in text for word in search.lower().split())


@blueprint.get("/")
def catalogue() -> str:
    search = request.args.get("q", "")
    usual = [(label, find_curve(label), ops) for label, ops in USUAL_SUITES.items()]
    usual_first = dict.fromkeys([*(curve for _, curve, _ in usual), *all_curves()])
    curves = [curve for curve in usual_first if _matches(curve, search)]
    return render_template("catalogue.html", search=search, usual=usual, curves=curves)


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

    text = request.args.get("q", "").strip().lower()
    cases = [case for case in suite.tests if text in case.id.lower()]
    if flag := request.args.get("flag"):
        cases = [case for case in cases if flag in case.flags]

    pages = max(1, ceil(len(cases) / CASES_PER_PAGE))
    asked_page = request.args.get("page", default=1, type=int)
    page = min(max(asked_page, 1), pages)
    first = (page - 1) * CASES_PER_PAGE
    return render_template(
        "suite.html",
        curve=curve,
        suite=suite,
        formats=formats_of(curve, op),
        flags=Counter(flag for case in suite.tests for flag in case.flags),
        matching=len(cases),
        cases=cases[first : first + CASES_PER_PAGE],
        page=page,
        pages=pages,
    )
