"""The routes about the service itself."""

from typing import Literal

from pydantic import BaseModel
from werkzeug.exceptions import ServiceUnavailable

from curveproof.conformance.comparison.libsodium import Comparison
from curveproof.service.web.api import route
from curveproof.service.web.state import service
from curveproof.vectors.release import RELEASE


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    release: str = RELEASE


@route("GET /healthz", Health)
def health() -> Health:
    """Whether the service is alive, and its database is sound."""
    if damage := service().health.damage():
        raise ServiceUnavailable(f"the service cannot read its database: {damage}")
    return Health()


@route("GET /api/v1/libsodium", Comparison)
def libsodium() -> Comparison:
    """The engine's Curve25519 paths compared with libsodium."""
    return service().libsodium
