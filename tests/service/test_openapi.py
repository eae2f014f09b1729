"""The API behaves as its OpenAPI description says."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openapi_spec_validator import OpenAPIV31SpecValidator
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from curveproof.service.web.api import ROUTES
from curveproof.service.web.api.openapi import specification
from curveproof.vectors.discovery import import_all
from tests.service.harness import right, wrong

import_all("curveproof.service.web.api")
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_the_description_is_valid(shared):
    OpenAPIV31SpecValidator(shared.http.get("/openapi.json").json()).validate()


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.view.__name__)
def test_generated_requests_get_described_replies(shared, serve, route):
    path = route.rule.replace("<", "{").replace(">", "}")
    operation = schemathesis.openapi.from_dict(specification())[path][route.method]
    mock = serve(right)
    real = {"curve": "P-256", "name": "P-256", "op": "double"}
    if "run_id" in path:
        real["run_id"] = shared.ended(shared.submit(serve(wrong).url))["id"]
    modes = [schemathesis.GenerationMode.POSITIVE]
    if route.query or route.body:  # only these can be made invalid
        modes.append(schemathesis.GenerationMode.NEGATIVE)
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def exercise(case, use_real_names):
        if use_real_names:
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
        # The service must call nothing but our mock, and need not generate the whole catalogue.
        if isinstance(case.body, dict) and "endpoint" in case.body:
            case.body["endpoint"] = mock.url
        if path.endswith(".tar.gz"):
            case.query = {**(case.query or {}), "curve": "P-256", "op": "double"}
        case.call_and_validate(base_url=shared.url, checks=CHECKS, timeout=120)

    exercise()
