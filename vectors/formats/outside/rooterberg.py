"""Reads Rooterberg's files of ECDH, XDH, ECDSA, EdDSA, BIP-340, key pairs and multiplication."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from msgspec import Raw, Struct, field

from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.formats.claims import Mismatch, check_count
from curveproof.vectors.formats.json_parts import Text, check_objects, read_outline, read_part
from curveproof.vectors.formats.outside import rooterberg_forms as forms
from curveproof.vectors.formats.outside.cases import (
    Item,
    OutsideCase,
    OutsideReader,
    hashed,
    read_case,
)
from curveproof.vectors.formats.outside.names import UnsupportedError, curve_for, hash_named
from curveproof.vectors.formats.outside.rooterberg_eddsa import variant_of
from curveproof.vectors.formats.outside.schemes import deterministic_signing, eddsa_case
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.formats.outside.wrapped_keys import exchange, key_in_jwk
from curveproof.vectors.judging.policies import DEFAULT_POLICY, parse_policy
from curveproof.vectors.operations import Operation, group

NOT_ROOTERBERG = "not a Rooterberg file of curve tests"
LOW_S = parse_policy(["low-s"], ["recovery-high-s=reject"])
# For each encoding of an exchange: the keys' form, and the names of the private and the public one.
EXCHANGES = {
    "RAW": ("raw", "privateKey", "publicKey"),
    "UNCOMPRESSED": ("raw", "privateKey", "publicKeyUncompressed"),
    "COMPRESSED": ("raw", "privateKey", "publicKeyCompressed"),
    "DER": ("asn", "privateKeyPkcs8", "publicKeySpki"),
    "PEM": ("pem", "privateKeyPem", "publicKeyPem"),
    "JWK": ("jwk", "privateKeyJwk", "publicKeyJwk"),
}
CASES_TO_TELL_THE_VARIANT = 8


class Algorithm(Struct, rename="camel"):
    curve: Text = ""
    encoding: Text = ""
    sha: Text = ""
    normalize: bool = False  # whether s must be low
    signature_generation: Text = ""


class TestOutline(Struct, gc=False):
    id: int = field(name="tcId")


class Outline(Struct, rename="camel"):
    test_type: Text
    algorithm: Algorithm
    tests: list[TestOutline]
    num_tests: int | None = None


class RawTests(Struct):
    tests: list[Raw]


class RooterbergReader(OutsideReader):
    def __init__(self, utf8: bytes) -> None:
        check_objects(utf8)
        self._file = read_outline(Outline, utf8, NOT_ROOTERBERG)
        self._algorithm = self._file.algorithm
        self.case_count = len(self._file.tests)
        check_count(self.case_count)
        if self._file.test_type not in TEST_TYPES:
            raise BadDocumentError(
                f"{NOT_ROOTERBERG}: it tests {self._file.test_type[:80]!r};"
                f" we read {', '.join(TEST_TYPES)}"
            )
        self._raw_tests = read_outline(RawTests, utf8, NOT_ROOTERBERG).tests

    def _values(self, index: int) -> Values:
        return Values(read_part(dict[str, Any], self._raw_tests[index], f"tests[{index}]"))

    def _read(self) -> Iterator[Item]:
        stated, counted = self._file.num_tests, self.case_count
        if stated is not None and stated != counted:
            yield Mismatch(id="file", field="numTests", found=stated, expected=counted)
        for index, test in enumerate(self._file.tests):
            case_id = f"tcId {test.id}"
            read = partial(self._items, case_id, self._values(index))
            yield from read_case(case_id, case_id, read)

    def _items(self, case_id: str, values: Values) -> list[Item]:
        op, read = TEST_TYPES[self._file.test_type]
        curve, operation = curve_for(self._algorithm.curve, op)
        comment = values.text("comment") if values.has("comment") else ""
        policy = LOW_S if self._algorithm.normalize else DEFAULT_POLICY
        case = OutsideCase(case_id, curve, comment, policy, comment in ("normal", "pseudorandom"))
        return read(self, case, operation, values)

    def _unknown_encoding(self) -> UnsupportedError:
        return UnsupportedError(f"the encoding {self._algorithm.encoding[:80]!r} is unknown")

    def _exchange(self, case: OutsideCase, operation: Operation, values: Values) -> list[Item]:
        if self._algorithm.encoding not in EXCHANGES:
            raise self._unknown_encoding()
        form, *names = EXCHANGES[self._algorithm.encoding]
        private, public = ((form, values.by_name.get(name)) for name in names)
        shared = values.data("shared") if values.has("shared") else None
        return exchange(case, operation, private, public, shared, values.verdict("valid"))

    def _public_key(self, case: OutsideCase, values: Values, name: str) -> tuple[bytes, list[Item]]:
        """With any note on it."""
        if self._algorithm.encoding == "JWK":
            return key_in_jwk(case, values.by_name.get("publicKeyJwk"), values.verdict("valid"))
        return values.data(name), []

    def _ecdsa_verify(self, case: OutsideCase, _: Operation, values: Values) -> list[Item]:
        encoding, result = self._algorithm.encoding, values.verdict("valid")
        public, notes = self._public_key(case, values, "publicKeyUncompressed")
        message = hashed(hash_named(self._algorithm.sha), values.data("msg"))
        if encoding in ("DER", "P1363", "JWK"):
            sig, is_der = values.data("sig"), encoding == "DER"
            return notes + case.verification(public, message, sig, result, is_der)
        if encoding == "SSH":
            sig = forms.ssh_signature(case.curve, values.data("sig"))
            items = case.verification(public, message, sig, result)
            return items if sig else items[:1]  # a fault in SSH's form cannot be passed on
        if encoding in forms.RECOVERABLE:
            return forms.recovery(case, encoding, values, public, message["digest"])
        raise self._unknown_encoding()

    def _ecdsa_sign(self, case: OutsideCase, _: Operation, values: Values) -> list[Item]:
        algorithm = self._algorithm
        if algorithm.encoding not in ("DER", "P1363"):
            raise self._unknown_encoding()
        if algorithm.signature_generation != "Rfc6979":
            raise UnsupportedError("its nonces are not RFC 6979's")
        private, sig = values.scalar("privateKey", case.curve), values.data("sig")
        message = hashed(hash_named(algorithm.sha), values.data("msg"))
        return deterministic_signing(
            case, private, message, "sig", sig, algorithm.encoding == "DER"
        )

    def _eddsa_key(self, case: OutsideCase, values: Values) -> dict[str, bytes]:
        if self._file.test_type == "EddsaSign":
            return {"private": values.data("privateKey")}
        return {"public": self._public_key(case, values, "publicKey")[0]}

    @cached_property
    def _eddsa_variant(self) -> str:
        """Only a file's name says whether it is of the plain scheme, so its signatures must."""
        curve, _ = curve_for(self._algorithm.curve, "eddsa_verify")
        case = OutsideCase("", curve)
        first_cases = map(self._values, range(min(self.case_count, CASES_TO_TELL_THE_VARIANT)))
        samples = [
            {"msg": each.data("msg"), "sig": each.data("sig"), **self._eddsa_key(case, each)}
            for each in first_cases
        ]
        return variant_of(curve, samples)

    def _eddsa(self, case: OutsideCase, _: Operation, values: Values) -> list[Item]:
        if self._eddsa_variant == "blake2b":
            raise UnsupportedError("we have no operation for Ed25519 with BLAKE2b")
        key = self._eddsa_key(case, values)
        return eddsa_case(
            case,
            values.data("msg"),
            values.data("sig"),
            private=key.get("private"),
            public=key.get("public", b""),
            is_prehashed=self._eddsa_variant == "prehashed",
            result=values.verdict("valid") if "public" in key else "valid",
        )

    def _schnorr_verify(self, case: OutsideCase, op: Operation, values: Values) -> list[Item]:
        inputs = {name: values.data(name) for name in ("msg", "sig")}
        inputs["public"] = values.data("publicKeyBip340")
        result = values.verdict("valid")
        return [case.claim(op.judge, inputs, result), case.question(op.name, inputs, result)]

    def _schnorr_sign(self, case: OutsideCase, op: Operation, values: Values) -> list[Item]:
        inputs = {name: values.data(name) for name in ("msg", "aux")}
        inputs["private"] = values.scalar("privateKeyBip340", case.curve)
        claim = case.output(op.judge, inputs, "sig", values.data("sig"))
        return [claim, case.question(op.name, inputs, "valid")]

    def _key_pair(self, case: OutsideCase, op: Operation, values: Values) -> list[Item]:
        inputs = {"k": values.scalar("privateKey", case.curve)}
        public, compressed = "publicKeyUncompressed", "publicKeyCompressed"
        point = values.data(public)
        items: list[Item] = [case.output(op.judge, inputs, public, point)]
        if values.has(compressed):
            stated = values.data(compressed)
            items.append(case.output(group.judge_compress, {"p": point}, compressed, stated))
        return [*items, case.question(op.name, inputs, "valid")]

    def _point_mult(self, case: OutsideCase, _: Operation, values: Values) -> list[Item]:
        if self._algorithm.encoding != "PFC_COMPRESSED":
            raise self._unknown_encoding()
        return forms.multiplication(case, values)


Read = Callable[[RooterbergReader, OutsideCase, Operation, Values], list[Item]]
# For each `testType`: the operation that its curve must have, and what reads a case.
TEST_TYPES: dict[str, tuple[str, Read]] = {
    "Ecdh": ("ecdh", RooterbergReader._exchange),
    "Xdh": ("xdh", RooterbergReader._exchange),
    "EcdsaVerify": ("ecdsa_verify", RooterbergReader._ecdsa_verify),
    "EcdsaSign": ("ecdsa_sign", RooterbergReader._ecdsa_sign),
    "EddsaVerify": ("eddsa_verify", RooterbergReader._eddsa),
    "EddsaSign": ("eddsa_sign", RooterbergReader._eddsa),
    "SchnorrVerify": ("schnorr_verify", RooterbergReader._schnorr_verify),
    "SchnorrSign": ("schnorr_sign", RooterbergReader._schnorr_sign),
    "KeyPair": ("mul_base", RooterbergReader._key_pair),
    "PointMult": ("mul", RooterbergReader._point_mult),
}
