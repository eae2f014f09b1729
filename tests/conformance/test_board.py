"""The results board, as a static site."""

import re
from html import unescape
from urllib.parse import unquote

import pytest

from curveproof.conformance.report.board import Board
from curveproof.conformance.report.forms.board import write_site
from curveproof.conformance.report.model import Implementation, read_report
from tests.conformance.harness import RANDOM, knowing, run_function
from tests.support import ROOT, curveproof

SUITE = "curve25519/xdh"


@pytest.fixture(scope="module")
def right():
    return named(run_function(), "right")


@pytest.fixture(scope="module")
def wrong():
    return named(run_function("wrong", aimed=True), "wrong")


def named(report, name, version=""):
    return report.model_copy(update={"implementation": Implementation(name=name, version=version)})


def state(report):
    return Board([report]).entries[0].cell(*SUITE.split("/")).state


def assert_links_lead_somewhere(site):
    for page in [site / "index.html", *site.glob("libraries/*")]:
        links = re.findall('href="(.*?)"', page.read_text())
        assert links
        for link in links:
            path, _, anchor = unescape(link).partition("#")
            text = (page.parent / path if path else page).read_text()
            assert not anchor or f'id="{unquote(anchor)}"' in text, link


def test_a_cell_leads_to_its_causes(tmp_path, right, wrong):
    write_site(tmp_path, [right, wrong])
    assert_links_lead_somewhere(tmp_path)
    cell = r'<td class="cb-(\w+)"><a href="libraries/(\w+).html#curve25519/xdh".*>(.*)</a>'
    cells = re.findall(cell, (tmp_path / "index.html").read_text())
    assert cells == [("passed", "right", "✓"), ("failed", "wrong", "1")]
    page = unescape((tmp_path / "libraries" / "wrong.html").read_text())
    assert wrong.causes[0].title in page and f"--case {wrong.failures[0].id}" in page
    assert read_report(tmp_path / "reports" / "wrong.json") == wrong


def test_the_choices_are_side_by_side(tmp_path, right):
    write_site(tmp_path, [right])
    rows = re.findall("<tr>.*?</tr>", (tmp_path / "index.html").read_text(), re.DOTALL)
    # The function under test is libsodium's X25519.
    for flag, style in [("twist", "cb-accepts"), ("zero-secret", "cb-rejects")]:
        [row] = [row for row in rows if f">{flag}</th>" in row]
        assert style in row


def test_only_a_whole_suite_with_no_failure_shows_as_a_pass(right, wrong):
    assert state(right) == "passed"
    assert state(run_function("wrong", aimed=True, expected=knowing(wrong))) == "known"
    assert state(run_function(cases=[RANDOM])) == "partial"
    assert state(run_function("skip", min_tested=0)) == "partial"


def test_names_stay_text_and_stay_apart(tmp_path, wrong):
    names = ["../../<img src=x>", "a b", "a-b", "a b", "ライブラリ"]
    write_site(tmp_path / "site", [named(wrong, name) for name in names])
    assert_links_lead_somewhere(tmp_path / "site")
    assert [path.name for path in tmp_path.iterdir()] == ["site"]
    assert len(list(tmp_path.glob("site/libraries/*"))) == len(names)
    assert not any("<img" in page.read_text() for page in tmp_path.rglob("*.html"))


def test_two_releases_are_told_apart_by_version(right):
    board = Board([named(right, "lib", "1.0"), named(right, "lib", "2.0"), right])
    assert [entry.label for entry in board.entries] == ["lib 1.0", "lib 2.0", "right"]


@pytest.mark.slow
def test_every_installed_adapter_is_run_beside_a_user_s_report(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    old_report = ROOT / "tests" / "released" / "1.0.0" / "report.json"
    result = curveproof("board", "-o", tmp_path, "--all", "--curve=X25519", "--op=xdh", old_report)
    assert result.returncode == 0 and "go is left out" in result.stderr
    assert "pkcs11" not in result.stderr
    assert_links_lead_somewhere(tmp_path)
    reports = {file.stem: read_report(file) for file in tmp_path.glob("reports/*.json")}
    assert len(reports) == 3 and reports["libsodium"].policy == "libsodium"
    assert [suite.name for suite in reports["pyca-cryptography"].suites] == [SUITE]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([__file__], "test_board.py: "),
        (["--curve=P-265"], "unknown curve"),
        (["--adapter=nothing"], "unknown adapter"),
        (["--adapter=libsodium", "--curve=X448"], "could be run with libsodium"),
    ],
)
def test_a_board_that_cannot_be_made_is_explained(tmp_path, arguments, said):
    result = curveproof("board", "-o", tmp_path, *arguments)
    assert result.returncode == 2 and said in result.stderr
    assert not (tmp_path / "index.html").exists()
