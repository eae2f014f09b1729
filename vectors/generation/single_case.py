"""Judges one case whose inputs the user gives."""

from collections.abc import Mapping

from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.cases import case_fields, read_inputs, wrongly_derived
from curveproof.vectors.formats.vector_file import Case
from curveproof.vectors.judging.judgement import judge_all
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy
from curveproof.vectors.operations import find_operation


def compute_case(
    curve: Curve, op: str, given: Mapping[str, str], policy: Policy = DEFAULT_POLICY
) -> Case:
    """The case with these inputs. One that follows from others, as a digest does, is optional."""
    operation = find_operation(curve, op)
    if unknown := set(given) - set(operation.inputs):
        takes = ", ".join(operation.inputs)
        raise BadDocumentError(f"{op} has no input {min(unknown)[:40]!r}; it takes {takes}")
    inputs = read_inputs(operation, given)
    for name in wrongly_derived(operation, given, inputs):
        sources = " of ".join(operation.derived_inputs[name])
        raise BadDocumentError(f"{name} is not the {sources}")
    [judgement] = judge_all(curve, operation.judge, [inputs])
    if judgement.doubt:
        raise CurveproofError(f"cannot be judged: {judgement.doubt}")
    return Case(id=f"{curve.name}/{op}/given", **case_fields(operation, inputs, judgement, policy))
