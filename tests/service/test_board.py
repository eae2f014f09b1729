"""The board of the service's own runs."""

import re

import pytest

from tests.service.harness import right, wrong

pytestmark = pytest.mark.slow


def calling_itself(name, answer):
    return lambda request: {**answer(request), "name": name}


def test_the_board_shows_each_library_s_newest_run_to_those_with_the_token(start, serve):
    service = start(token="secret")
    service.http.headers["Authorization"] = "Bearer secret"
    assert "No run has a report yet" in service.http.get("/board").text
    libraries = [("mended", wrong), ("broken", wrong), ("mended", right)]
    runs = [
        service.ended(service.submit(serve(calling_itself(*library)).url)) for library in libraries
    ]

    board = service.http.get("/board").text
    cells = re.findall(r'<td class="cb-(\w+)"><a href="/runs/(\w+)/suites#curve25519/xdh"', board)
    assert cells == [("failed", runs[1]["id"]), ("passed", runs[2]["id"])]

    del service.http.headers["Authorization"]
    causes = service.http.get(f"/runs/{runs[1]['id']}/suites").text
    assert runs[1]["report"]["causes"][0]["title"] in causes
    asking = service.http.get("/board").text
    assert 'name="token"' in asking and runs[1]["id"] not in asking
    assert service.http.get("/board", headers={"Authorization": "Bearer no"}).status_code == 401
    assert service.http.post("/board", data={"token": "no"}).status_code == 401
    assert runs[1]["id"] in service.http.post("/board", data={"token": "secret"}).text
