"""The pages that show the libsodium comparison and document the API."""

from flask import render_template

from curveproof.service.web.api.openapi import specification
from curveproof.service.web.pages import blueprint
from curveproof.service.web.state import service


@blueprint.get("/libsodium")
def libsodium_page() -> str:
    return render_template("libsodium.html", comparison=service().libsodium)


@blueprint.get("/docs")
def docs_page() -> str:
    return render_template("docs.html", spec=specification())
