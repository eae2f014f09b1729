"""The routes that submit conformance runs, follow them, and give their reports."""

from flask import Response, render_template, url_for
from pydantic import BaseModel, Field
from pydantic_core import to_json

from curveproof.conformance.report.forms.junit import to_junit
from curveproof.conformance.report.model import Report
from curveproof.service.errors import ConflictError
from curveproof.service.runs import Run, RunPage, Submission
from curveproof.service.web.api import as_json, read_json, route
from curveproof.service.web.guards.token import require_token
from curveproof.service.web.state import service

BADGE_COLOURS = {"pass": "#1a7f37", "fail": "#cf222e", "error": "#9a6700"}
GREY = "#59636e"


class PageQuery(BaseModel):
    limit: int = Field(50, ge=1, le=500)
    before: int = Field(2**53, ge=0, le=2**53, description="The `next` of the previous page.")


def _report(run_id: str) -> Report:
    run = service().runs.get(run_id)
    if run.report is None:
        reason = run.error or f"it is {run.status}"
        raise ConflictError(f"the run has no report: {reason}")
    return run.report


@route("POST /api/v1/runs", Run, body=Submission, status=202)
def submit_run() -> Response:
    """Queue a conformance run against an endpoint."""
    run = service().submit(read_json(Submission, "a run"))
    response = as_json(run, 202)
    response.location = url_for(".get_run", run_id=run.id)
    return response


@route("GET /api/v1/runs", RunPage, query=PageQuery)
def list_runs(query: PageQuery) -> RunPage:
    """The runs, newest first. Needs the token, if one is set."""
    require_token()
    return service().runs.page(query.before, query.limit)


@route("GET /api/v1/runs/<run_id>", Run)
def get_run(run_id: str) -> Response:
    """A run's status and progress, and its report when there is one."""
    run = service().runs.get(run_id)
    document = run.model_dump(mode="json", exclude={"report"})
    document["report"] = None
    if run.report:
        # The run's own null fields are sent. The report's are left out, as in its file.
        document["report"] = run.report.model_dump(mode="json", exclude_none=True)
    return Response(to_json(document), mimetype="application/json")


@route("POST /api/v1/runs/<run_id>/cancel", Run)
def cancel_run(run_id: str) -> Run:
    """Stop a run that has not ended."""
    return service().runs.cancel(run_id)


@route("DELETE /api/v1/runs/<run_id>", status=204)
def delete_run(run_id: str) -> Response:
    """Delete a run and its report, stopping it if need be."""
    service().runs.delete(run_id)
    return Response(status=204)


@route("GET /api/v1/runs/<run_id>/report.json", "application/json")
def report_file(run_id: str) -> Response:
    """The report alone, as a file that can serve as a baseline."""
    return Response(_report(run_id).to_json(), mimetype="application/json")


@route("GET /api/v1/runs/<run_id>/junit.xml", "application/xml")
def junit(run_id: str) -> Response:
    """The report as JUnit XML."""
    return Response(to_junit(_report(run_id)), mimetype="application/xml")


@route("GET /api/v1/runs/<run_id>/badge.svg", "image/svg+xml")
def badge(run_id: str) -> Response:
    """A badge with the run's verdict, or with its status until there is one."""
    run = service().runs.get(run_id)
    word = run.verdict or run.status
    colour = BADGE_COLOURS.get(word, GREY)
    image = render_template("badge.svg", word=word, colour=colour)
    return Response(image, mimetype="image/svg+xml", headers={"Cache-Control": "no-cache"})
