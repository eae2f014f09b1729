"""Converts between a case's text and an operation's inputs and judgement."""

from collections.abc import Mapping
from typing import Any

from curveproof.vectors.encodings.digests import HASHES, digest_of
from curveproof.vectors.encodings.documents import BadDocumentError, PastLimitError, hex_bytes
from curveproof.vectors.judging.flags import Verdict
from curveproof.vectors.judging.judgement import Inputs, Judgement
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import Operation

MAX_SCALAR_BYTES = 256
MAX_INPUT_BYTES = 1 << 16
SCALARS = ("k", "l", "private")


def read_input(name: str, text: str) -> bytes:
    if name == "hash":
        if (hash_name := text.strip().upper()) not in HASHES:
            raise BadDocumentError(f"unknown hash {text[:40]!r}; there are {', '.join(HASHES)}")
        return hash_name.encode()
    try:
        value = hex_bytes(text)
    except ValueError:
        raise BadDocumentError(f"{name} is not hex of whole bytes") from None
    if len(value) > MAX_SCALAR_BYTES and (name in SCALARS or len(value) > MAX_INPUT_BYTES):
        limit = MAX_SCALAR_BYTES if name in SCALARS else MAX_INPUT_BYTES
        raise PastLimitError(f"{name} has {len(value)} bytes, and the limit is {limit}")
    return value


def read_inputs(op: Operation, given: Mapping[str, str]) -> Inputs:
    """Where there is a message, the digest is computed from it and not read."""
    inputs = {}
    try:
        for name in op.free_inputs:
            inputs[name] = read_input(name, given[name])
    except KeyError as error:
        raise BadDocumentError(f"{op.name} needs the input {error}") from None
    if "hash" in inputs and "msg" in inputs:
        inputs["digest"] = digest_of(inputs["hash"].decode(), inputs["msg"])
    return inputs


def has_wrong_digest(given: Mapping[str, str], inputs: Inputs) -> bool:
    both = "digest" in given and "digest" in inputs
    return both and read_input("digest", given["digest"]) != inputs["digest"]


def outcome(judgement: Judgement, policy: Policy) -> tuple[Verdict, str | bool | None, list[str]]:
    """A case's `result`, `out` and `also`."""
    result, out = policy.verdict(judgement.flags), judgement.out
    if result == "invalid":
        return result, None, []
    others = dict.fromkeys(judgement.also) if result == "acceptable" else ()
    also = [value.hex() for value in others if value != out]
    return result, out.hex() if isinstance(out, bytes) else out, also


def case_fields(
    op: Operation, inputs: Inputs, judgement: Judgement, policy: Policy
) -> dict[str, Any]:
    """All of a `Case` but its id and comment."""
    result, out, also = outcome(judgement, policy)
    return {
        "flags": sorted(judgement.flags),
        "result": result,
        "inputs": {name: v.decode() if name == "hash" else v.hex() for name, v in inputs.items()},
        "out": out,
        "also": also or None,
    }
