"""The protocol's JSON Schema, against real requests and the shipped adapters' replies."""

import json
from contextlib import ExitStack, closing
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from curveproof.conformance.adapters.support.programs import prepare_adapter
from curveproof.conformance.protocol.judging import judge_suite
from curveproof.conformance.protocol.messages import HELLO, Hello, batch_request
from curveproof.conformance.protocol.reference import reference
from curveproof.conformance.protocol.schema import protocol_schema
from curveproof.conformance.transports.command import CommandTransport
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import first_valid_case, select_suites
from tests.conformance.harness import cases
from tests.support import needs, needs_module
from tests.vectors.suite_cache import arithmetic_ops

SLOW = pytest.mark.slow
ADAPTERS = [
    *("cryptography", "ecdsa", "engine", "libsodium"),
    pytest.param("coincurve", marks=needs_module("coincurve")),
    pytest.param("node", marks=needs("node")),
    pytest.param("openssl", marks=[needs("cc"), SLOW]),
    pytest.param("go", marks=[needs("go"), SLOW]),
    pytest.param("java", marks=[needs("javac"), SLOW]),
    pytest.param("rust", marks=[needs("cargo"), SLOW]),
]


@cache
def schema_of(name):
    return Draft202012Validator(
        json.loads(protocol_schema()) | {"anyOf": [{"$ref": f"#/$defs/{name}"}]}
    )


def test_it_is_a_schema_and_refuses_what_is_no_message():
    schema = json.loads(protocol_schema())
    Draft202012Validator.check_schema(schema)
    assert Draft202012Validator(schema).is_valid(HELLO)
    assert not Draft202012Validator(schema).is_valid({"op": "mul"})


def test_it_knows_each_operations_inputs():
    for entry in reference().operations:
        curve = find_curve(entry.example.curve)
        request = batch_request(curve, entry.name, [first_valid_case(curve, entry.name)])
        schema_of("BatchRequest").validate(request)
        [case] = request["cases"]
        damaged = [case | {name: "xyz"} for name in (*case, "other")]
        damaged += [{key: case[key] for key in case if key != name} for name in case]
        assert not any(map(schema_of(f"{entry.name}.case").is_valid, damaged))
        assert not schema_of("BatchRequest").is_valid(request | {"cases": damaged[:1]})


def test_malformed_inputs_are_still_well_formed_requests():
    schema_of("BatchRequest").validate(batch_request(find_curve("X25519"), "xdh", cases()[-256:]))


@pytest.mark.parametrize(
    "result",
    [
        *({"out": out} for out in ("0A", "0x0a", "", True, False, None, "abc", 1, ["00"])),
        *({key: "why"} for key in ("reject", "skip", "error", "output")),
        {},
        {"out": "00", "reject": None, "error": ""},
        {"out": False, "reject": "why"},
        {"out": "00", "reject": "why"},
        {"skip": "why", "reject": "why"},
    ],
    ids=str,
)
def test_it_allows_the_results_that_the_checker_understands(result):
    [answer] = judge_suite(find_curve("X25519"), "xdh", cases()[:1], [result])
    understood = not answer.failed or answer.outcome != "bad-reply"
    assert schema_of("Result").is_valid(result) == understood


@pytest.mark.parametrize("name", ADAPTERS)
def test_a_shipped_adapter_keeps_to_it_and_gives_times_when_asked(name):
    with ExitStack() as cleanup:
        program = prepare_adapter(name, cleanup)
        transport = CommandTransport(program.command, 60, program.folder)
        cleanup.enter_context(closing(transport))
        hello = json.loads(transport.exchange(HELLO))
        schema_of("HelloReply").validate(hello)
        assert hello["timing"] is True
        curves = map(find_curve, ("P-256", "secp256k1", "X25519", "Ed25519"))
        suites = Hello(**hello).offers(select_suites(curves))
        assert suites
        for curve, op in suites:
            request = batch_request(curve, op, [first_valid_case(curve, op)])
            plain, timed = (
                json.loads(transport.exchange(request | more)) for more in ({}, {"timed": True})
            )
            schema_of("BatchReply").validate(timed)
            schema_of(f"{op}.out").validate(plain["results"][0]["out"])
            assert "ns" not in plain["results"][0]
            # The engine times its algorithms on curves, and these operations name none.
            names_none = op in arithmetic_ops(curve) or op.endswith(("_to_curve", "keygen"))
            if name != "engine" or not names_none:
                assert timed["results"][0]["ns"] > 0
