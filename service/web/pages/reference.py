"""The pages to read: the example, the operations, the libsodium comparison and the API."""

from flask import render_template

from curveproof.conformance.report.forms.html import report_fragment
from curveproof.service.web.api.openapi import specification
from curveproof.service.web.pages import blueprint
from curveproof.service.web.state import service
from curveproof.vectors.operations import all_operations


@blueprint.get("/example")
def example_page() -> str:
    return render_template("example.html", report=report_fragment(service().example))


@blueprint.get("/operations")
def operations_page() -> str:
    return render_template("operations.html", operations=all_operations())


@blueprint.get("/operations/<name>")
def operation_page(name: str) -> str:
    entries = service().reference(name).operations
    return render_template("operation.html", name=name, entries=entries)


@blueprint.get("/libsodium")
def libsodium_page() -> str:
    return render_template("libsodium.html", comparison=service().libsodium)


@blueprint.get("/docs")
def docs_page() -> str:
    return render_template("docs.html", spec=specification())
