"""Turns a file's questions into cases for an implementation.

A question can often be put through several operations. A signature in DER, for one, can also be
given as r‖s, so one adapter serves files of either form.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.digests import HASHES
from curveproof.vectors.encodings.values import (
    DER_SIGNATURE,
    PRIVATE_KEY,
    PUBLIC_KEY_INFO,
    RAW_SIGNATURE,
)
from curveproof.vectors.formats.cases import case_fields
from curveproof.vectors.formats.claims import Question
from curveproof.vectors.judging.judgement import Inputs, Judgement, judge_all
from curveproof.vectors.judging.policies import DEFAULT_POLICY, Policy
from curveproof.vectors.operations import Operation, operations_on

Form = tuple[str, Inputs]  # an operation's name, and values among which are its inputs

ANY_PRIVATE_KEY = 0xC0FFEE
SETTLED = "The file settles this case, which our own vectors leave open."


def _from_der_signature(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    pair = DER_SIGNATURE.read(curve, inputs["sig"])
    is_der = pair and der.write_signature(*pair) == inputs["sig"]
    if pair and is_der and (sig := RAW_SIGNATURE.write(curve, *pair)):
        raw = {**inputs, "sig": sig}
        yield "ecdsa_verify", raw
        yield "ecdsa_verify_digest", raw


def _from_raw_signature(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    yield "ecdsa_verify_digest", inputs
    if pair := RAW_SIGNATURE.read(curve, inputs["sig"]):
        yield "ecdsa_verify_der", {**inputs, "sig": der.write_signature(*pair)}


def _from_key_info(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    with suppress(ValueError):
        point = der.read_public_key(inputs["public"]).key
        if PUBLIC_KEY_INFO.wrap(curve, point) == inputs["public"]:
            yield "ecdh", {**inputs, "public": point}


def _from_point(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    if curve.oid and curve.model is Model.WEIERSTRASS:
        yield "ecdh_spki", {**inputs, "public": PUBLIC_KEY_INFO.wrap(curve, inputs["public"])}


def _as_exchange(curve: Curve, private: bytes, public: bytes) -> Iterator[Form]:
    """Only SEC 1's exchange is a plain multiplication that validates its point."""
    if curve.model is Model.WEIERSTRASS:
        inputs = {"private": private, "public": public}
        yield "ecdh", inputs
        yield from _from_point(curve, inputs)


def _from_key_to_validate(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    return _as_exchange(curve, PRIVATE_KEY.write(curve, ANY_PRIVATE_KEY), inputs["p"])


def _from_key_pair(curve: Curve, inputs: Inputs) -> Iterator[Form]:
    yield "mul", {**inputs, "p": curve.generator}
    yield from _as_exchange(curve, inputs["k"], curve.generator)


# By a question's operation, the other ways to put it, from the closest.
CONVERSIONS: dict[str, Callable[[Curve, Inputs], Iterator[Form]]] = {
    "ecdsa_verify_der": _from_der_signature,
    "ecdsa_verify": _from_raw_signature,
    "ecdsa_sign": lambda curve, inputs: iter([("ecdsa_sign_digest", inputs)]),
    "ecdh_spki": _from_key_info,
    "ecdh": _from_point,
    "decode": _from_key_to_validate,
    "mul_base": _from_key_pair,
}


@lru_cache(maxsize=256)
def _operations(curve: Curve) -> dict[str, Operation]:
    return operations_on(curve)


def forms_of(question: Question, converting: bool) -> dict[str, Inputs]:
    """By operation, the inputs that put the question, from the closest to the file's own form."""
    candidates = [(question.op, question.inputs)]
    if converting and question.op in CONVERSIONS:
        candidates += CONVERSIONS[question.op](question.curve, question.inputs)
    forms: dict[str, Inputs] = {}
    for op, values in candidates:
        operation = _operations(question.curve).get(op)
        if not operation or not operation.inputs.keys() <= values.keys():
            continue
        if "hash" not in operation.inputs or values["hash"].decode() in HASHES:
            forms[op] = {name: values[name] for name in operation.inputs}
    return forms


def _fields(
    operation: Operation, question: Question, inputs: Inputs, judgement: Judgement, policy: Policy
) -> dict[str, Any] | str:
    """The file's verdict stands where it is a choice, and the run's policy makes none."""
    joined = Policy(policy.name, {**question.policy.rules, **policy.rules})
    if not operation.poses(judgement, joined):
        return judgement.doubt or "it is outside the subgroup, which only a policy asks for"
    fields = case_fields(operation, inputs, judgement, joined) | {"comment": question.comment}
    ours, theirs = fields["result"], question.result
    if not judgement.flags.isdisjoint(policy.rules):
        return fields
    if theirs in (None, ours):
        if ours != DEFAULT_POLICY.verdict(judgement.flags):
            fields["comment"] += f" The file follows the policy {question.policy.name}."
        return fields
    if (theirs, ours) == ("acceptable", "invalid"):
        return "the file allows an answer, and we have none to compare it with"
    if theirs == "acceptable":
        return fields | {"result": theirs}
    if ours == "acceptable":
        fields |= {"result": theirs, "also": None, "comment": f"{question.comment} {SETTLED}"}
        return fields | {"out": None} if theirs == "invalid" else fields
    return fields  # the file is wrong, as `validate` shows


def judge_questions(
    curve: Curve, op: str, questions: Sequence[tuple[Question, Inputs]], policy: Policy
) -> list[dict[str, Any] | str]:
    """For each, all of a `Case` but its id; or else why it cannot be asked."""
    operation = _operations(curve)[op]
    judgements = judge_all(curve, operation.judge, [inputs for _, inputs in questions])
    return [
        _fields(operation, question, inputs, judgement, policy)
        for (question, inputs), judgement in zip(questions, judgements, strict=True)
    ]
