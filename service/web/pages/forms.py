"""The pages that validate a file, submit an endpoint and follow its run.

A refused form comes back filled in, with the reason.
"""

from functools import partial

from flask import Response, redirect, render_template, request, url_for
from pydantic import ValidationError
from werkzeug import Response as Redirect

from curveproof.conformance.report.forms.html import REPORT_CSS, report_fragment
from curveproof.engine.errors import CurveproofError
from curveproof.service.runs import Submission
from curveproof.service.web.guards.limits import CHUNK_BYTES
from curveproof.service.web.pages import blueprint
from curveproof.service.web.problems import describe
from curveproof.service.web.state import service
from curveproof.vectors.judging.policies import POLICY_NAMES


def _form(template: str, error: Exception | None = None, **values: object) -> Response:
    """Renders a page that has a form. With an error, the page shows it and takes its status."""
    problem = describe(error) if error else None
    needs_token = service().settings.token is not None
    page = render_template(template, problem=problem, needs_token=needs_token, **values)
    return Response(page, problem.status if problem else 200)


@blueprint.route("/validate", methods=["GET", "POST"])
def validate_page() -> Response:
    if request.method != "POST":
        return _form("validate.html")
    upload = request.files["file"]
    chunks = iter(partial(upload.read, CHUNK_BYTES), b"")
    try:
        result = service().uploads.validate(chunks)
    except CurveproofError as error:
        return _form("validate.html", error)
    return _form("validate.html", name=upload.filename, result=result)


def _parse_headers(text: str) -> dict[str, str]:
    headers = {}
    for line in text.splitlines():
        if not line.strip():
            continue
        name, colon, value = line.partition(":")
        if not colon:
            raise CurveproofError("write each header on its own line, as `Name: value`")
        headers[name.strip()] = value.strip()
    return headers


def _submission() -> Submission:
    form = request.form
    return Submission(
        endpoint=form.get("endpoint", ""),
        headers=_parse_headers(form.get("headers", "")),
        curves=form.get("curves", "").replace(",", " ").split(),
        ops=form.get("ops", "").replace(",", " ").split(),
        seed=form.get("seed") or "0",
        policy=form.get("policy") or "default",
    )


@blueprint.route("/check", methods=["GET", "POST"])
def check_page() -> Response | Redirect:
    if request.method != "POST":
        return _form("check.html", policies=POLICY_NAMES)
    try:
        run = service().submit(_submission())
    except (CurveproofError, ValidationError) as error:
        return _form("check.html", error, policies=POLICY_NAMES)
    return redirect(url_for(".run_page", run_id=run.id), 303)


@blueprint.get("/runs/<run_id>")
def run_page(run_id: str) -> Response:
    run = service().runs.get(run_id)
    report = report_fragment(run.report) if run.report else None
    return _form("run.html", run=run, report=report)


@blueprint.post("/runs/<run_id>/cancel")
def cancel_page(run_id: str) -> Redirect:
    service().runs.cancel(run_id)
    return redirect(url_for(".run_page", run_id=run_id), 303)


@blueprint.get("/report.css")
def report_css() -> Response:
    return Response(REPORT_CSS, mimetype="text/css")
