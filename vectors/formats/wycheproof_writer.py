"""Writes a suite in Project Wycheproof's schemas, with our own flags and all curves."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from asn1crypto import pem

from curveproof.engine.curves import Curve, Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.points import is_rfc_8032
from curveproof.vectors.formats.vector_file import Case, VectorFile
from curveproof.vectors.judging.flags import FLAGS
from curveproof.vectors.judging.judgement import judge_all
from curveproof.vectors.operations import find_operation
from curveproof.vectors.operations.curve_sets import is_prime_weierstrass

Json = dict[str, Any]
Group = tuple[Json, list[Case]]  # its own members, and its cases

POLICY_LINE = "Policy: "
PRIME_FIELD = "1.2.840.10045.1.1"


class Schema(NamedTuple):
    algorithm: str
    file: str
    group: str
    encoding: str = ""


SCHEMAS = {
    "ecdh": Schema("ECDH", "ecdh_ecpoint_test_schema_v1.json", "EcdhEcpointTest", "ecpoint"),
    "ecdh_spki": Schema("ECDH", "ecdh_test_schema_v1.json", "EcdhTest", "asn"),
    "xdh": Schema("XDH", "xdh_comp_schema_v1.json", "XdhComp"),
    "ecdsa_verify": Schema("ECDSA", "ecdsa_p1363_verify_schema_v1.json", "EcdsaP1363Verify"),
    "ecdsa_verify_der": Schema("ECDSA", "ecdsa_verify_schema_v1.json", "EcdsaVerify"),
    "eddsa_verify": Schema("EDDSA", "eddsa_verify_schema_v1.json", "EddsaVerify"),
}
BUG_TYPES = {"valid": "EDGE_CASE", "acceptable": "LEGACY", "invalid": "MISSING_STEP"}


def holds(curve: Curve, op: str) -> bool:
    return op in SCHEMAS and (op != "ecdh" or is_prime_weierstrass(curve))


def _explicit_parameters(curve: Curve) -> bytes:
    """SEC 1's ECParameters, for a curve that has no OID."""
    field = der.element(der.SEQUENCE, der.oid(PRIME_FIELD) + der.integer(curve.field.p))
    a = der.element(der.OCTET_STRING, curve.field.to_bytes(curve.a))
    b = der.element(der.OCTET_STRING, curve.field.to_bytes(curve.b))
    members = [
        der.integer(1),  # the version
        field,
        der.element(der.SEQUENCE, a + b),
        der.element(der.OCTET_STRING, curve.generator),
        der.integer(curve.order),
        der.integer(curve.cofactor),
    ]
    return der.element(der.SEQUENCE, b"".join(members))


def _key_members(curve: Curve, public: bytes) -> Json:
    """A group states its signer's key three times: by its parts, in DER and in PEM."""
    facts: Json = {"curve": curve.name, "keySize": curve.field.p.bit_length()}
    if curve.model is Model.EDWARDS:
        info = der.PublicKey(der.oid(curve.oid or ""), b"", public)
        facts |= {"type": "EDDSAPublicKey", "pk": public.hex()}
    else:
        parameters = der.oid(curve.oid) if curve.oid else _explicit_parameters(curve)
        info = der.PublicKey(der.oid(der.EC_PUBLIC_KEY), parameters, public)
        x = _big_int(curve.x_bytes(public).hex())
        y = _big_int(curve.y_bytes(public).hex())
        facts |= {"type": "EcPublicKey", "uncompressed": public.hex(), "wx": x, "wy": y}
    data = info.write()
    armored = pem.armor("PUBLIC KEY", data).decode()
    return {"publicKey": facts, "publicKeyDer": data.hex(), "publicKeyPem": armored}


def _big_int(digits: str) -> str:
    """Wycheproof's BigInt is in two's complement, so a high first bit needs a zero before it."""
    return der.signed_bytes(int(digits, 16)).hex()


def _loadable(curve: Curve, keys: list[bytes]) -> set[bytes]:
    """Harnesses load a group's key before its tests, and expect that to succeed."""
    judgements = judge_all(
        curve, find_operation(curve, "decode").judge, ({"p": key} for key in keys)
    )
    return {
        key
        for key, judgement in zip(keys, judgements, strict=True)
        if judgement.out and (is_rfc_8032(curve) or not judgement.flags)
    }


def _signature_groups(curve: Curve, cases: list[Case]) -> Iterator[Group]:
    groups = defaultdict(list)
    for case in cases:
        groups[bytes.fromhex(case.inputs["public"]), case.inputs.get("hash")].append(case)
    loadable = _loadable(curve, [public for public, _ in groups])
    for (public, hash_name), members in groups.items():
        if public in loadable:
            shared = _key_members(curve, public)
            if hash_name:
                shared["sha"] = hash_name
            yield shared, members


def groups_of(curve: Curve, schema: Schema, cases: list[Case]) -> list[Group]:
    """Signatures under a key that a harness could not load are in none."""
    if schema.algorithm in ("ECDSA", "EDDSA"):
        return list(_signature_groups(curve, cases))
    shared = {"curve": curve.name}
    if schema.encoding:
        shared["encoding"] = schema.encoding
    return [(shared, cases)]


def _values(op: str, case: Case) -> Json:
    given = case.inputs
    if SCHEMAS[op].algorithm in ("ECDSA", "EDDSA"):
        return {"msg": given["msg"], "sig": given["sig"]}
    private = given["private"] if op == "xdh" else _big_int(given["private"])
    return {"public": given["public"], "private": private, "shared": case.out or ""}


def _test(number: int, op: str, case: Case) -> Json:
    return {
        "tcId": number,
        "comment": f"{case.id}: {case.comment}",
        "flags": case.flags,
        **_values(op, case),
        "result": case.result,
    }


def write(
    curve: Curve,
    file: VectorFile,
    schema: Schema,
    groups: list[Group],
    notes: Json,
    remarks: Sequence[str] = (),
) -> bytes:
    """Only the heading is taken from `file`. `remarks` end the header."""
    source = {"name": "curveproof", "version": file.release}
    count = 0
    test_groups = []
    for shared, members in groups:
        tests = [_test(number, file.op, case) for number, case in enumerate(members, count + 1)]
        test_groups.append({"type": schema.group, "source": source, **shared, "tests": tests})
        count += len(tests)
    heading = [f"{file.op} on {curve.name}", f"Seed: {file.seed}", POLICY_LINE + file.policy]
    document = {
        "algorithm": schema.algorithm,
        "schema": schema.file,
        "numberOfTests": count,
        "header": [*heading, *remarks],
        "notes": notes,
        "testGroups": test_groups,
    }
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def render(curve: Curve, file: VectorFile) -> bytes:
    schema = SCHEMAS[file.op]
    # The schemas have no place for a second right answer, nor for a private key's length.
    cases = [case for case in file.tests if not case.also and "oversize-scalar" not in case.flags]
    notes = {
        flag: {"bugType": BUG_TYPES[FLAGS[flag].verdict], "description": meaning}
        for flag, meaning in file.notes.items()
    }
    return write(curve, file, schema, groups_of(curve, schema, cases), notes)
