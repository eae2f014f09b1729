"""The service under a path prefix, behind nginx as docs/self-hosting.md sets it up."""

import html
import re
import socket
import subprocess
from contextlib import closing
from urllib.parse import urljoin

import httpx2
import pytest

from tests.service.harness import RunningService, free_port, wait_for, wrong
from tests.support import ROOT, curveproof, needs

pytestmark = needs("nginx")

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port};
        {location}
    }}
}}
"""


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """The service's URL through nginx."""
    folder = tmp_path_factory.mktemp("proxy")
    manual = (ROOT / "docs/self-hosting.md").read_text()
    [location] = re.findall(r"```nginx\n(.*?)```", manual, re.S)
    port = free_port()
    with closing(RunningService(folder, public=1, allow="127.0.0.1")) as service:
        location = location.replace("http://127.0.0.1:8080", service.url)
        (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, location=location))
        with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_for(lambda: listens(port), seconds=30)
                yield f"http://127.0.0.1:{port}/curveproof/"
            finally:
                nginx.terminate()


@pytest.fixture
def http(base):
    with httpx2.Client(base_url=base, timeout=120, trust_env=False) as client:
        yield client


def links_of(page):
    assert page.status_code == 200
    found = re.findall(r'(?:href|src|action|data-url)="([^"]*)"', page.text)
    return {urljoin(str(page.url), html.unescape(link)) for link in found if link != "data:,"}


@pytest.mark.parametrize("path", ["", "curves/P-256/double", "check", "validate", "docs"])
def test_the_links_of_a_page_stay_under_the_prefix(base, http, path):
    links = links_of(http.get(path))
    assert [link for link in links if not link.startswith(base)] == []
    assert http.get(next(link for link in links if link.endswith(".css"))).is_success


def test_the_urls_in_the_api_stay_under_the_prefix(base, http):
    urls = [suite["url"] for suite in http.get("api/v1/vectors").json()["suites"]]
    assert "/curveproof/api/v1/vectors/curve25519/xdh" in urls
    assert http.get("openapi.json").json()["servers"] == [{"url": "/curveproof"}]
    assert f"curl -OJ {base}api/v1/vectors/P-256/ecdh" in http.get("docs").text


@pytest.mark.slow
def test_a_run_can_be_followed_through_the_proxy(base, http, serve):
    body = {"endpoint": serve(wrong).url}
    location = urljoin(base, http.post("api/v1/runs", json=body).headers["Location"])
    wait_for(lambda: http.get(location).json()["verdict"] == "fail")

    origin = {"Origin": base.removesuffix("/curveproof/")}
    page = http.post("check", data=body, headers=origin, follow_redirects=True)
    assert str(page.url).startswith(f"{base}runs/")
    assert [link for link in links_of(page) if not link.startswith(base)] == []
    assert curveproof("check", body["endpoint"], "--server", base.rstrip("/")).returncode == 1
