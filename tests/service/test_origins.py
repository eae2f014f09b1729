"""Requests that another site's page could make a browser send. Nothing here opens a socket."""

import pytest

from curveproof.service.settings import Settings
from curveproof.service.storage.database import FILE_NAME
from curveproof.service.storage.migration import migrate
from curveproof.service.web.app import create_app
from curveproof.service.web.state import Service

LOOPBACK = {}
EVERYWHERE = {"host": "0.0.0.0"}
PUBLIC = {"public": True}
IMAGE_ON_ANOTHER_SITE = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}


@pytest.fixture
def refused(tmp_path, cleanup):
    """Whether a service with these settings answers the request with 403."""
    migrate(tmp_path / FILE_NAME)

    def refused(settings, headers, method="POST", path="/api/v1/runs"):
        service = Service(Settings(data=tmp_path, **settings))
        cleanup.callback(service.database.close)
        status = (
            create_app(service).test_client().open(path, method=method, headers=headers).status_code
        )
        assert status < 500
        return status == 403

    return refused


@pytest.mark.parametrize("settings", [LOOPBACK, EVERYWHERE, PUBLIC], ids=str)
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
        IMAGE_ON_ANOTHER_SITE,
    ],
    ids=str,
)
def test_another_site_cannot_write(refused, settings, headers):
    assert refused(settings, headers)


@pytest.mark.parametrize("settings", [LOOPBACK, EVERYWHERE], ids=str)
def test_a_name_that_anyone_could_point_here_must_be_listed(refused, settings):
    headers = {"Host": "ci.example:8080", "Origin": "http://ci.example:8080"}
    assert refused(settings, headers)
    assert refused(settings, {"Host": "ci.example"}, "GET")
    assert not refused({**settings, "host_names": "other.example, CI.example"}, headers)
    assert not refused({**settings, **PUBLIC}, headers)


def test_with_a_token_any_name_will_do(refused):
    assert not refused({**EVERYWHERE, "token": "secret"}, {"Host": "ci.example"})


@pytest.mark.parametrize(
    "host",
    [
        *("curveproof:8080", "project_curveproof_1:8080", "host.docker.internal"),
        *("curveproof.ci.svc.cluster.local", "localhost:8080", "192.168.1.5:8080", "[fd00::5]"),
    ],
)
def test_service_names_and_addresses_need_no_setting(refused, host):
    assert not refused(EVERYWHERE, {"Host": host})
    assert not refused(EVERYWHERE, {"Host": host, "Origin": f"http://{host}"})


def test_what_another_site_may_read(refused):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert not refused(LOOPBACK, link, "GET", "/")
    assert refused(EVERYWHERE, IMAGE_ON_ANOTHER_SITE, "GET", "/api/v1/curves")
    assert not refused(PUBLIC, IMAGE_ON_ANOTHER_SITE, "GET", "/api/v1/curves")
    badge = "/api/v1/runs/0/badge.svg"
    assert refused(LOOPBACK, IMAGE_ON_ANOTHER_SITE, "GET", badge)
    assert not refused(EVERYWHERE, IMAGE_ON_ANOTHER_SITE, "GET", badge)


def test_a_form_works_behind_a_proxy_that_changes_the_host(refused):
    origin = {"Origin": "https://ci.example"}
    assert not refused(PUBLIC, {**origin, "Sec-Fetch-Site": "same-origin"})
    assert not refused(PUBLIC, {**origin, "X-Forwarded-Host": "ci.example"})
