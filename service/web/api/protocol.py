"""The route that describes the adapter protocol."""

from flask import Response

from curveproof.conformance.protocol.schema import protocol_schema
from curveproof.service.web.api import route


@route("GET /api/v1/protocol.schema.json", "application/schema+json")
def adapter_protocol() -> Response:
    """The adapter protocol as JSON Schema: the same bytes as `curveproof ops --schema` gives."""
    return Response(protocol_schema(), mimetype="application/schema+json")
