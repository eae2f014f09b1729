"""Refuses requests that another site's page makes a visitor's browser send."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import request
from werkzeug.exceptions import BadRequest, Forbidden

from curveproof.service.addresses import is_loopback_name
from curveproof.service.settings import Settings

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# Nobody can register a name under these in the public DNS. Kubernetes uses .svc.
PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa", ".svc")


def refuse_other_sites(settings: Settings) -> None:
    if not _answers_to(_requested_host_name(), settings):
        raise Forbidden(
            "the service does not answer to the name in the Host header; list the name in "
            "CURVEPROOF_HOST_NAMES, or set CURVEPROOF_PUBLIC=1 behind a proxy"
        )
    if _comes_from_another_site(settings) and not _other_sites_may_ask(settings):
        raise Forbidden("the request comes from a page of another origin")


def _requested_host_name() -> str:
    # Not `request.host`, which is empty for a name with an underscore, as Compose allows.
    try:
        name = urlsplit("//" + request.headers.get("Host", "localhost")).hostname
    except ValueError:
        raise BadRequest("the Host header is not a host name or an address") from None
    return (name or "").rstrip(".")


def _answers_to(name: str, settings: Settings) -> bool:
    """Stops DNS rebinding, in which a site points a name of its own at the service."""
    if settings.public or is_loopback_name(name) or name in settings.listed_host_names:
        return True
    if settings.local:
        return False
    # With a token, such a site can neither write nor list the runs.
    return settings.token is not None or not _may_be_registered(name)


def _may_be_registered(name: str) -> bool:
    """False for an address, for a single word like a Compose service, and for a private name."""
    with suppress(ValueError):
        ip_address(name)
        return False
    return "." in name and not name.endswith(PRIVATE_SUFFIXES)


def _comes_from_another_site(settings: Settings) -> bool:
    """Goes by headers that a page cannot forge, and that only browsers send."""
    site = request.headers.get("Sec-Fetch-Site")
    if site == "same-origin" and settings.public:
        return False  # the proxy may have changed Host, so Origin cannot be compared with it
    follows_a_link = (
        request.method in SAFE_METHODS and request.headers.get("Sec-Fetch-Dest") == "document"
    )
    if site in ("cross-site", "same-site") and not follows_a_link:
        return True
    if request.origin is None:
        return False
    # The scheme is left out, because a proxy may have ended TLS.
    _, _, origin_host = request.origin.lower().partition("://")
    own_hosts = [request.headers.get(name) for name in ("Host", "X-Forwarded-Host")]
    return origin_host not in [host.lower() for host in own_hosts if host]


def _other_sites_may_ask(settings: Settings) -> bool:
    """Any site may read from a public service, and show a badge of one that it can reach."""
    if request.method not in SAFE_METHODS or settings.local:
        return False
    return settings.public or request.endpoint == "api.badge"
