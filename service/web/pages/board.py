"""The results board of this service's runs."""

from flask import Response, render_template, request, url_for

from curveproof.conformance.report.board import Board
from curveproof.conformance.report.forms.board import (
    BOARD_CSS,
    TITLE,
    board_fragment,
    entry_fragment,
)
from curveproof.engine.errors import NotFoundError
from curveproof.service.web.guards.token import require_token
from curveproof.service.web.pages import blueprint
from curveproof.service.web.state import service

# These bound the work of one page.
RECENT_REPORTS = 200
MOST_ENTRIES = 24


@blueprint.route("/board", methods=["GET", "POST"])
def board_page() -> str:
    """It lists runs, so it needs the token, which a browser sends from a form."""
    if service().settings.token and request.method != "POST" and not request.authorization:
        return render_template("board.html", heading=TITLE, needs_token=True)
    require_token()
    reports = service().runs.latest_reports(RECENT_REPORTS, MOST_ENTRIES)
    board = Board(list(reports.values()))
    urls = {
        entry.slug: url_for(".board_entry_page", run_id=run_id)
        for entry, run_id in zip(board.entries, reports, strict=True)
    }
    fragment = board_fragment(board, lambda entry: urls[entry.slug]) if reports else None
    return render_template("board.html", heading=TITLE, fragment=fragment)


@blueprint.get("/runs/<run_id>/suites")
def board_entry_page(run_id: str) -> str:
    report = service().runs.get(run_id).report
    if report is None:
        raise NotFoundError("the run has no report")
    links = {
        TITLE: url_for(".board_page"),
        "Full report": url_for(".run_page", run_id=run_id),
        "JSON": url_for("api.report_file", run_id=run_id),
    }
    [entry] = Board([report]).entries
    heading = str(report.implementation)
    return render_template("board.html", heading=heading, fragment=entry_fragment(entry, links))


@blueprint.get("/board.css")
def board_css() -> Response:
    return Response(BOARD_CSS, mimetype="text/css")
