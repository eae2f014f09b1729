"""Any HSM, smart card or token, as `pkcs11:MODULE`. docs/adapters.md says what to beware of."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asn1crypto.core import ObjectIdentifier, OctetString

from curveproof.conformance.adapters.support import cryptoki as ck
from curveproof.conformance.adapters.support.cryptoki import Module, Session, Status, Token
from curveproof.conformance.adapters.support.token_care import is_softhsm, is_sound_point, log_in
from curveproof.conformance.stdio import Adapter, Function, SkipError, start_clock
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.points import encode_point

SLOT, PIN = "CURVEPROOF_PKCS11_SLOT", "CURVEPROOF_PKCS11_PIN"
INVALID_POINTS = "CURVEPROOF_PKCS11_INVALID_POINTS"

CURVES = [
    *("P-224", "P-256", "P-384", "P-521", "secp256k1"),
    *("brainpoolP256r1", "brainpoolP384r1", "brainpoolP512r1"),
    *("X25519", "X448", "Ed25519", "Ed448"),
]
# By model, each operation's mechanism and the use of its key.
OPERATIONS = {
    "weierstrass": {
        "ecdh": (ck.CKM_ECDH1_DERIVE, ck.CKA_DERIVE),
        "ecdsa_sign_any": (ck.CKM_ECDSA, ck.CKA_SIGN),
        "ecdsa_verify": (ck.CKM_ECDSA, ck.CKA_VERIFY),
        "ecdsa_verify_digest": (ck.CKM_ECDSA, ck.CKA_VERIFY),
    },
    "montgomery": {"xdh": (ck.CKM_ECDH1_DERIVE, ck.CKA_DERIVE)},
    "edwards": {
        "eddsa_sign": (ck.CKM_EDDSA, ck.CKA_SIGN),
        "eddsa_verify": (ck.CKM_EDDSA, ck.CKA_VERIFY),
    },
}
# The standard has no one status for a bad input. Any that is in neither set is an error.
REFUSALS = {
    Status.CKR_GENERAL_ERROR,
    Status.CKR_FUNCTION_FAILED,
    Status.CKR_ARGUMENTS_BAD,
    Status.CKR_ATTRIBUTE_VALUE_INVALID,
    Status.CKR_DATA_INVALID,
    Status.CKR_DATA_LEN_RANGE,
    Status.CKR_KEY_SIZE_RANGE,
    Status.CKR_MECHANISM_PARAM_INVALID,
    Status.CKR_SIGNATURE_INVALID,
    Status.CKR_SIGNATURE_LEN_RANGE,
    Status.CKR_TEMPLATE_INCONSISTENT,
    Status.CKR_DOMAIN_PARAMS_INVALID,
    Status.CKR_PUBLIC_KEY_INVALID,
}
UNSUPPORTED = {
    Status.CKR_CURVE_NOT_SUPPORTED,
    Status.CKR_FUNCTION_NOT_SUPPORTED,
    Status.CKR_MECHANISM_INVALID,
}


class RefusedError(Exception):
    pass


def _saying_why(function: Function) -> Function:
    def wrapped(curve: str, **inputs: bytes) -> bytes | bool:
        try:
            return function(find_curve(curve), **inputs)
        except ck.TokenError as error:
            if error.status in UNSUPPORTED:
                raise SkipError(error) from error
            if error.status in REFUSALS:
                raise RefusedError(error) from error
            raise

    return wrapped


class TokenUnderTest:
    def __init__(self, session: Session, token: Token, sends_invalid_points: bool) -> None:
        self._session = session
        self._sends_invalid_points = sends_invalid_points or is_softhsm(token)
        self._key_types = {
            "weierstrass": ck.CKK_EC,
            "edwards": ck.CKK_EC_EDWARDS,
            # SoftHSM is older than the standard's type for these keys.
            "montgomery": ck.CKK_EC_EDWARDS if is_softhsm(token) else ck.CKK_EC_MONTGOMERY,
        }

    def _withhold_if_invalid(self, curve: Curve, *points: bytes) -> None:
        """The adapter itself looks, so that no option or file of a run can get one past it."""
        if not self._sends_invalid_points and not all(is_sound_point(curve, p) for p in points):
            raise SkipError(f"an invalid point can break a token; {INVALID_POINTS}=send sends it")

    @contextmanager
    def _key(self, curve: Curve, use: int, value: bytes) -> Iterator[int]:
        template: dict[int, bytes | int] = {
            ck.CKA_KEY_TYPE: self._key_types[curve.model],
            ck.CKA_EC_PARAMS: ObjectIdentifier(curve.params["oid"]).dump(),
            use: True,
        }
        if use == ck.CKA_VERIFY:
            template[ck.CKA_CLASS] = ck.CKO_PUBLIC_KEY
            template[ck.CKA_EC_POINT] = OctetString(value).dump()
        else:
            template[ck.CKA_CLASS] = ck.CKO_PRIVATE_KEY
            template[ck.CKA_VALUE] = value
        with self._session.key(template) as key:
            start_clock()
            yield key

    def takes_keys(self, curve: Curve, use: int) -> bool:
        """Whether an ordinary key can be imported. Many tokens take no private one."""
        public = encode_point(curve, curve.generator) if curve.model != "montgomery" else b""
        size = len(public) if curve.model == "edwards" else curve.field.size
        try:
            with self._key(curve, use, public if use == ck.CKA_VERIFY else b"\x01" * size):
                return True
        except ck.TokenError:
            return False

    def derive(self, curve: Curve, private: bytes, public: bytes) -> bytes:
        self._withhold_if_invalid(curve, public)
        with self._key(curve, ck.CKA_DERIVE, private) as key:
            return self._session.derive(key, public, curve.field.size)

    def sign(self, curve: Curve, private: bytes, **message: bytes) -> bytes:
        mechanism, data = _mechanism_and_data(message)
        with self._key(curve, ck.CKA_SIGN, private) as key:
            return self._session.sign(mechanism, key, data, curve.name == "edwards448")

    def verify(self, curve: Curve, public: bytes, sig: bytes, **message: bytes) -> bool:
        self._withhold_if_invalid(curve, public)
        if curve.model == "edwards":
            self._withhold_if_invalid(curve, sig[: len(public)])  # R
        mechanism, data = _mechanism_and_data(message)
        with self._key(curve, ck.CKA_VERIFY, public) as key:
            self._session.verify(mechanism, key, data, sig, curve.name == "edwards448")
        return True

    def functions(self, curve: Curve, mechanisms: list[int]) -> dict[str, Function]:
        by_use: dict[int, Callable[..., bytes | bool]] = {
            ck.CKA_DERIVE: self.derive,
            ck.CKA_SIGN: self.sign,
            ck.CKA_VERIFY: self.verify,
        }
        return {
            op: _saying_why(by_use[use])
            for op, (mechanism, use) in OPERATIONS[curve.model].items()
            if mechanism in mechanisms and self.takes_keys(curve, use)
        }


def _mechanism_and_data(message: dict[str, bytes]) -> tuple[int, bytes]:
    if "digest" in message:
        return ck.CKM_ECDSA, message["digest"]
    return ck.CKM_EDDSA, message["msg"]


def _chosen_token(module: Module) -> Token:
    """There is no default, so that a PIN never goes to a token that it was not meant for."""
    tokens = module.tokens()
    wanted = os.environ.get(SLOT, "").strip()
    chosen = [t for t in tokens if wanted in (str(t.slot), hex(t.slot), t.label)] if wanted else []
    if len(chosen) != 1:
        listed = ", ".join(f"{token.slot} ({token.label})" for token in tokens) or "none"
        raise CurveproofError(f"set {SLOT} to one token's slot or label; the module has {listed}")
    return chosen[0]


def adapter(path: Path) -> Adapter:
    pin = os.environb.pop(PIN.encode(), b"")
    option = os.environ.get(INVALID_POINTS, "")
    if option not in ("", "send"):
        raise CurveproofError(f"{INVALID_POINTS} is either `send` or unset")
    module = Module(path)
    token = _chosen_token(module)
    session = Session(module, token.slot)
    if pin:
        log_in(module, session, token, pin)
    elif token.flags & ck.CKF_LOGIN_REQUIRED:
        raise CurveproofError(f"the token needs its user PIN in {PIN}")

    under_test = TokenUnderTest(session, token, sends_invalid_points=bool(option))
    mechanisms = module.numbers("C_GetMechanismList", token.slot)
    functions = {name: under_test.functions(find_curve(name), mechanisms) for name in CURVES}
    return Adapter(token.model or token.manufacturer, module.version(), functions, (RefusedError,))


def main() -> None:
    # Whatever the module prints must not be taken for a reply.
    sys.stdout = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        if len(sys.argv) != 2 or not sys.argv[1]:
            raise CurveproofError("name the token's module, as in pkcs11:/usr/lib/libvendor.so")
        ready = adapter(Path(sys.argv[1]))
    except CurveproofError as error:
        sys.exit(str(error))
    ready.serve()


if __name__ == "__main__":
    main()
