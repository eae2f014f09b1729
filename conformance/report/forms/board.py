"""A results board as HTML: fragments for the service, and a static site. It has no scripts."""

from collections.abc import Callable, Sequence
from pathlib import Path

from markupsafe import Markup

from curveproof.conformance.report.board import Board, Entry
from curveproof.conformance.report.forms.html import ENVIRONMENT, TEMPLATES, to_html
from curveproof.conformance.report.model import Report
from curveproof.conformance.saving import prepare_to_save, save
from curveproof.vectors.judging.flags import FLAGS

BOARD_CSS = (TEMPLATES / "board.css").read_text("utf-8")
TITLE = "Results board"


def _render(template: str, **values: object) -> Markup:
    return Markup(ENVIRONMENT.get_template(template).render(values))


def board_fragment(board: Board, url_of: Callable[[Entry], str]) -> Markup:
    """For a page that has its own h1 and includes BOARD_CSS. `url_of` leads to an entry's page."""
    meanings = {name: flag.meaning for name, flag in FLAGS.items()}
    return _render("board.html", board=board, url_of=url_of, meanings=meanings)


def entry_fragment(entry: Entry, links: dict[str, str]) -> Markup:
    """The page to which the entry's cells lead: its causes, by suite. `links` are by their text."""
    return _render("board_entry.html", entry=entry, links=links)


def _page(title: str, fragment: Markup) -> bytes:
    return _render(
        "board_page.html", title=title, fragment=fragment, css=Markup(BOARD_CSS)
    ).encode()


def write_site(folder: Path, reports: Sequence[Report]) -> None:
    """Every link is relative, so the site works from a disk or under any path."""
    board = Board(reports)
    files = {}
    for entry in board.entries:
        html, json = f"reports/{entry.slug}.html", f"reports/{entry.slug}.json"
        links = {TITLE: "../index.html", "Full report": f"../{html}", "JSON": f"../{json}"}
        page = _page(str(entry.report.implementation), entry_fragment(entry, links))
        files[f"libraries/{entry.slug}.html"] = page
        files[html] = to_html(entry.report).encode()
        files[json] = entry.report.to_json()
    fragment = board_fragment(board, lambda entry: f"libraries/{entry.slug}.html")
    files["index.html"] = _page(TITLE, fragment)
    for name, data in files.items():
        prepare_to_save(folder / name)
        save(folder / name, data)
