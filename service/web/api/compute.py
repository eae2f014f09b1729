"""The route that computes one operation on given inputs."""

from flask import Response
from pydantic import BaseModel, Field

from curveproof.engine.catalogue import find_curve
from curveproof.service.runs import PolicyName
from curveproof.service.web.api import read_json, route
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.judging.policies import parse_policy


class Computation(BaseModel):
    inputs: dict[str, str] = Field(alias="in", description="The operation's inputs, as hex.")
    policy: PolicyName = "default"


@route("POST /api/v1/compute/<curve>/<op>", Case, body=Computation)
def compute(curve: str, op: str) -> Response:
    """The right verdict, flags and output of one operation on the given inputs."""
    given = read_json(Computation, "a computation")
    case = compute_case(find_curve(curve), op, given.inputs, parse_policy([given.policy]))
    return Response(case.model_dump_json(exclude_none=True), mimetype="application/json")
