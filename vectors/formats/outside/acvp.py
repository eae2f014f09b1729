"""Reads ACVP's vector sets for ECDSA, EdDSA, KAS-ECC and XECDH."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec import Raw

from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.encodings.values import U_COORDINATE
from curveproof.vectors.formats.claims import check_count
from curveproof.vectors.formats.json_parts import read_part
from curveproof.vectors.formats.outside.acvp_sets import Group, VectorSet, joined, read_sets
from curveproof.vectors.formats.outside.agreement import (
    NO_MQV,
    NO_PRIVATE_KEY,
    Key,
    Secret,
    agreement,
)
from curveproof.vectors.formats.outside.cases import (
    Item,
    OutsideCase,
    OutsideReader,
    hashed,
    read_case,
)
from curveproof.vectors.formats.outside.names import UnsupportedError, curve_for, hash_named
from curveproof.vectors.formats.outside.schemes import deterministic_signing, eddsa_case
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.judging.judgement import Inputs, Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import order_of
from curveproof.vectors.judging.points import read_rfc_8032
from curveproof.vectors.operations import eddsa, xdh

HOW_TO_JOIN = "give both files, or a JSON list of the two, or NIST's internalProjection.json"
KAS_IUT, KAS_SERVER = (
    [
        Key(f"{kind}Private{party}", f"{kind}Public{party}X", f"{kind}Public{party}Y")
        for kind in ("ephemeral", "static")
    ]
    for party in ("Iut", "Server")
)


def _ecdsa_message(values: Values) -> Inputs:
    if values.has("conformance"):
        raise UnsupportedError("we do not randomize messages as SP 800-106 does")
    if values.by_name.get("componentTest"):
        return {"digest": values.data("message")}
    return hashed(hash_named(values.text("hashAlg")), values.data("message"))


def _ecdsa_key_gen(case: OutsideCase, values: Values) -> list[Item]:
    return case.generated_key(values, "d", "qx", "qy")


def _ecdsa_key_ver(case: OutsideCase, values: Values) -> list[Item]:
    return case.public_key(values.point("qx", "qy", case.curve), values.verdict("testPassed"))


def _ecdsa_signature(case: OutsideCase, values: Values, is_generated: bool = False) -> list[Item]:
    public, sig = values.point("qx", "qy", case.curve), values.signature("r", "s", case.curve)
    result = "valid" if is_generated else values.verdict("testPassed")
    return case.verification(public, _ecdsa_message(values), sig, result)


def _ecdsa_sig_gen(case: OutsideCase, values: Values) -> list[Item]:
    items = _ecdsa_signature(case, values, is_generated=True)
    if values.has("d") and values.has("k"):
        items += case.signing(values, _ecdsa_message(values), "r", "s")
    return items


def _det_ecdsa_sig_gen(case: OutsideCase, values: Values) -> list[Item]:
    """Without the private key, the nonce cannot be checked."""
    items = _ecdsa_signature(case, values, is_generated=True)
    if values.has("d"):
        private, sig = values.scalar("d", case.curve), values.signature("r", "s", case.curve)
        message = {"hash": hash_named(values.text("hashAlg")).encode(), **_ecdsa_message(values)}
        items += deterministic_signing(case, private, message, "r and s", sig, part="sign")
    return items


def _eddsa_key_gen(case: OutsideCase, values: Values) -> list[Item]:
    inputs = {"private": values.data("d")}
    claim = case.output(eddsa.judge_public, inputs, "q", values.data("q"))
    return [claim, case.question("eddsa_public", inputs, "valid")]


def _is_eddsa_key(judgement: Judgement, public: bytes) -> Steps[bool]:
    key = yield from read_rfc_8032(judgement, public, "non-canonical-signer")
    order = yield from order_of(judgement.curve, key)
    judgement.note("small-order-signer", order == "small")
    judgement.note("mixed-order-signer", order == "mixed")
    return True


def _eddsa_key_ver(case: OutsideCase, values: Values) -> list[Item]:
    public = values.data("q")
    claim = case.claim(_is_eddsa_key, {"public": public}, values.verdict("testPassed"))
    return [claim, case.question("decode", {"p": public})]  # which need not check the order


def _eddsa_signature(case: OutsideCase, values: Values, is_generated: bool = False) -> list[Item]:
    context = values.data("context") if values.has("context") else b""
    scheme = partial(
        eddsa_case,
        case,
        values.data("message"),
        values.data("signature"),
        context=context,
        is_prehashed=bool(values.by_name.get("preHash")),
    )
    result = "valid" if is_generated else values.verdict("testPassed")
    items = scheme(public=values.data("q"), result=result)
    if is_generated and values.has("d"):
        items += scheme(private=values.data("d"), name="signature", part="sign")
    return items


def _kas(case: OutsideCase, values: Values) -> list[Item]:
    if "mqv" in str(values.by_name.get("scheme")).lower():
        raise UnsupportedError(NO_MQV)
    secret = Secret("z")
    if values.has("hashZ"):
        secret = Secret("hashZ", hash_named(values.text("hashFunctionZ")))
    result = values.verdict("testPassed") if values.has("testPassed") else "valid"
    return agreement(case, values, KAS_IUT, KAS_SERVER, secret, result)


def _kas_with_kdf(case: OutsideCase, values: Values) -> list[Item]:
    """A case that fails may do so only in what it derives from Z."""
    if not values.has("z") or values.by_name.get("testPassed") is False:
        raise UnsupportedError("the case is about a derived key or a tag")
    return _kas(case, values)


def _cdh_component(case: OutsideCase, values: Values) -> list[Item]:
    iut, server = ([Key(f"private{p}", f"public{p}X", f"public{p}Y")] for p in ("Iut", "Server"))
    return agreement(case, values, iut, server, Secret("z"), "valid")


def _xdh_key_pair(case: OutsideCase, values: Values, private: str, public: str) -> list[Item]:
    base = U_COORDINATE.write(case.curve, case.curve.generator)
    inputs = {"private": values.data(private), "public": base}
    claim = case.output(xdh.judge, inputs, public, values.data(public))
    return [claim, case.question("xdh", inputs, "valid")]


def _is_xdh_key(judgement: Judgement, public: bytes) -> Steps[bool]:
    """RFC 7748 §5 takes any bytes of the right length."""
    if len(public) != judgement.curve.field.size:
        raise RejectedError("malformed")
    yield from ()  # a judge is a generator, even one that needs no arithmetic
    return True


def _xdh_key_ver(case: OutsideCase, values: Values) -> list[Item]:
    public = values.data("publicKey")
    claim = case.claim(_is_xdh_key, {"public": public}, values.verdict("testPassed"))
    any_private = b"\x55" * case.curve.field.size
    return [claim, case.question("xdh", {"private": any_private, "public": public})]


def _xdh_secret(case: OutsideCase, values: Values) -> list[Item]:
    for own, peer in (("Iut", "Server"), ("Server", "Iut")):
        if values.has(f"private{own}"):
            own_key, _ = _xdh_key_pair(case, values, f"private{own}", f"public{own}")
            inputs = {
                "private": values.data(f"private{own}"),
                "public": values.data(f"public{peer}"),
            }
            secret = case.output(xdh.judge, inputs, "z", values.data("z"))
            return [own_key, secret, case.question("xdh", inputs, "valid")]
    raise UnsupportedError(NO_PRIVATE_KEY)


class Mode(NamedTuple):
    op: str  # which a curve must have
    answers: tuple[str, ...]  # an answered case has one of these
    read: Callable[[OutsideCase, Values], list[Item]]


VERDICT = ("testPassed",)
KAS_ANSWERS = ("testPassed", "publicIutX", "staticPublicIutX", "ephemeralPublicIutX")
# By algorithm and mode, in lower case.
MODES = {
    ("ecdsa", "keygen"): Mode("ecdsa_verify", ("d",), _ecdsa_key_gen),
    ("ecdsa", "keyver"): Mode("ecdsa_verify", VERDICT, _ecdsa_key_ver),
    ("ecdsa", "siggen"): Mode("ecdsa_verify", ("r",), _ecdsa_sig_gen),
    ("ecdsa", "sigver"): Mode("ecdsa_verify", VERDICT, _ecdsa_signature),
    ("detecdsa", "siggen"): Mode("ecdsa_verify", ("r",), _det_ecdsa_sig_gen),
    ("eddsa", "keygen"): Mode("eddsa_verify", ("d",), _eddsa_key_gen),
    ("eddsa", "keyver"): Mode("eddsa_verify", VERDICT, _eddsa_key_ver),
    ("eddsa", "siggen"): Mode(
        "eddsa_verify", ("signature",), partial(_eddsa_signature, is_generated=True)
    ),
    ("eddsa", "sigver"): Mode("eddsa_verify", VERDICT, _eddsa_signature),
    ("kas-ecc-ssc", ""): Mode("ecdsa_verify", KAS_ANSWERS, _kas),
    ("kas-ecc", ""): Mode("ecdsa_verify", KAS_ANSWERS, _kas_with_kdf),
    ("kas-ecc", "cdh-component"): Mode("ecdsa_verify", ("z",), _cdh_component),
    ("xecdh", "keygen"): Mode(
        "xdh", ("privateKey",), partial(_xdh_key_pair, private="privateKey", public="publicKey")
    ),
    ("xecdh", "keyver"): Mode("xdh", VERDICT, _xdh_key_ver),
    ("xecdh", "ssc"): Mode("xdh", ("z",), _xdh_secret),
}


def _mode_of(vector_set: VectorSet) -> Mode | None:
    return MODES.get((vector_set.algorithm.lower(), vector_set.mode.lower()))


def _values(group: Group, test_id: int, parts: list[Raw]) -> Values:
    by_name = dict(group.members)
    for part in parts:
        by_name |= read_part(dict[str, Any], part, f"tcId {test_id}")
    return Values(by_name)


def _is_answered(mode: Mode, values: Values) -> bool:
    # The prompt of a validation test has all the values, and asks whether they are right.
    is_validation = values.by_name.get("testType") == "VAL"
    return any(map(values.has, VERDICT if is_validation else mode.answers))


def lacks_answers(vector_set: VectorSet) -> bool:
    """Whether this is a bare prompt."""
    mode = _mode_of(vector_set)
    if not (mode and vector_set.has_inputs):
        return False
    return not any(
        _is_answered(mode, _values(group, *test))
        for group in vector_set.groups.values()
        for test in group.tests.items()
    )


def _check_usable(sets: list[VectorSet]) -> None:
    for each in sets:
        if not each.has_inputs:
            raise BadDocumentError(f"these are ACVP's results without their prompt: {HOW_TO_JOIN}")
    known = list(filter(_mode_of, sets))
    if not known:
        what = f"set for {sets[0].title!r}" if sets else "set without tests"
        raise BadDocumentError(
            f"not a file of curve tests: it is an ACVP vector {what}; we read those for ECDSA,"
            " DetECDSA, EDDSA, KAS-ECC, KAS-ECC-SSC and XECDH"
        )
    if all(map(lacks_answers, known)):
        raise BadDocumentError(f"this is ACVP's prompt without its results: {HOW_TO_JOIN}")


def _items(case_id: str, vector_set: VectorSet, values: Values) -> list[Item]:
    mode = _mode_of(vector_set)
    if not mode:
        raise UnsupportedError(f"we have no operation for {vector_set.title!r}")
    curve_member = "curve" if values.has("curve") else "domainParameterGenerationMode"
    curve, _ = curve_for(values.text(curve_member), mode.op)
    if not _is_answered(mode, values):
        raise UnsupportedError("the results do not answer it")
    comment = values.text("reason") if values.has("reason") else ""
    return mode.read(OutsideCase(case_id, curve, comment), values)


class AcvpReader(OutsideReader):
    def __init__(self, *documents: bytes) -> None:
        self._sets = joined([each for utf8 in documents for each in read_sets(utf8)])
        groups = [group for each in self._sets for group in each.groups.values()]
        self.case_count = sum(len(group.tests) for group in groups)
        check_count(self.case_count)
        _check_usable(self._sets)
        if len(self._sets) == 1:
            self.title = self._sets[0].title  # NIST gives every set's files the same names

    def _read(self) -> Iterator[Item]:
        for vector_set in self._sets:
            prefix = f"{vector_set.title} vsId {vector_set.id} " if len(self._sets) > 1 else ""
            for group in vector_set.groups.values():
                for test_id, parts in group.tests.items():
                    case_id = f"{prefix}tcId {test_id}"
                    read = partial(_items, case_id, vector_set, _values(group, test_id, parts))
                    yield from read_case(case_id, case_id, read)
