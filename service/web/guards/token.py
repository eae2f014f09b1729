"""Checks the service's token."""

import hmac

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from curveproof.service.web.state import service


def require_token() -> None:
    """If the service has a token, the Authorization header or a page's form must give it."""
    token = service().settings.token
    if not token:
        return
    given = None
    if request.authorization and request.authorization.type == "bearer":
        given = request.authorization.token
    if given is None and request.blueprint == "pages":
        given = request.form.get("token")
    if not hmac.compare_digest((given or "").encode(), token.get_secret_value().encode()):
        raise Unauthorized(
            "this needs the service's token: send `Authorization: Bearer TOKEN`",
            www_authenticate=WWWAuthenticate("bearer"),
        )
