"""Calls a PKCS #11 module: the few types, constants and functions that the adapter needs.

The names are those of the OASIS standard, version 3.0.
"""

import ctypes
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import Structure, byref, c_char, c_ubyte, c_ulong, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from curveproof.engine.errors import CurveproofError

CKA_CLASS, CKA_TOKEN, CKA_VALUE, CKA_KEY_TYPE = 0x0, 0x1, 0x11, 0x100
CKA_SENSITIVE, CKA_SIGN, CKA_VERIFY, CKA_DERIVE = 0x103, 0x108, 0x10A, 0x10C
CKA_VALUE_LEN, CKA_EXTRACTABLE, CKA_EC_PARAMS, CKA_EC_POINT = 0x161, 0x162, 0x180, 0x181
CKO_PUBLIC_KEY, CKO_PRIVATE_KEY, CKO_SECRET_KEY = 2, 3, 4
CKK_EC, CKK_GENERIC_SECRET, CKK_EC_EDWARDS, CKK_EC_MONTGOMERY = 0x3, 0x10, 0x40, 0x41
CKM_ECDSA, CKM_ECDH1_DERIVE, CKM_EDDSA = 0x1041, 0x1050, 0x1057
CKF_HW_SLOT = 0x4
CKF_SERIAL_SESSION = 0x4
CKF_LOGIN_REQUIRED, CKF_TOKEN_INITIALIZED = 0x4, 0x400
CKF_USER_PIN_FINAL_TRY, CKF_USER_PIN_LOCKED = 0x20000, 0x40000
CKU_USER = 1
CKD_NULL = 1

# Where each function is in CK_FUNCTION_LIST.
FUNCTIONS = {
    "C_Initialize": 0,
    "C_GetInfo": 2,
    "C_GetSlotList": 4,
    "C_GetSlotInfo": 5,
    "C_GetTokenInfo": 6,
    "C_GetMechanismList": 7,
    "C_OpenSession": 12,
    "C_Login": 18,
    "C_CreateObject": 20,
    "C_DestroyObject": 22,
    "C_GetAttributeValue": 24,
    "C_SignInit": 42,
    "C_Sign": 43,
    "C_VerifyInit": 48,
    "C_Verify": 49,
    "C_DeriveKey": 62,
}
ROOM = 512  # for a signature or a secret

Template = Mapping[int, bytes | bool | int]


class Status(IntEnum):
    CKR_HOST_MEMORY = 0x2
    CKR_GENERAL_ERROR = 0x5
    CKR_FUNCTION_FAILED = 0x6
    CKR_ARGUMENTS_BAD = 0x7
    CKR_ATTRIBUTE_VALUE_INVALID = 0x13
    CKR_DATA_INVALID = 0x20
    CKR_DATA_LEN_RANGE = 0x21
    CKR_DEVICE_ERROR = 0x30
    CKR_DEVICE_MEMORY = 0x31
    CKR_DEVICE_REMOVED = 0x32
    CKR_FUNCTION_NOT_SUPPORTED = 0x54
    CKR_KEY_SIZE_RANGE = 0x62
    CKR_MECHANISM_INVALID = 0x70
    CKR_MECHANISM_PARAM_INVALID = 0x71
    CKR_PIN_INCORRECT = 0xA0
    CKR_PIN_LOCKED = 0xA4
    CKR_SESSION_HANDLE_INVALID = 0xB3
    CKR_SIGNATURE_INVALID = 0xC0
    CKR_SIGNATURE_LEN_RANGE = 0xC1
    CKR_TEMPLATE_INCONSISTENT = 0xD1
    CKR_USER_ALREADY_LOGGED_IN = 0x100
    CKR_USER_NOT_LOGGED_IN = 0x101
    CKR_DOMAIN_PARAMS_INVALID = 0x130
    CKR_CURVE_NOT_SUPPORTED = 0x140
    CKR_PUBLIC_KEY_INVALID = 0x1C4


class TokenError(CurveproofError):
    """A function of the module did not return CKR_OK."""

    def __init__(self, function: str, status: int) -> None:
        name = Status(status).name if status in list(Status) else f"status {status:#x}"
        super().__init__(f"{function}: {name}")
        self.status = status


class _FunctionList(Structure):
    _fields_ = (("version", c_ubyte * 2), ("functions", c_void_p * 68))


class _Info(Structure):
    _fields_ = (
        ("cryptoki_version", c_ubyte * 2),
        ("manufacturer", c_char * 32),
        ("flags", c_ulong),
        ("description", c_char * 32),
        ("version", c_ubyte * 2),
    )


class _SlotInfo(Structure):
    _fields_ = (("names", c_char * 96), ("flags", c_ulong), ("versions", c_ubyte * 4))


class _TokenInfo(Structure):
    _fields_ = (
        ("label", c_char * 32),
        ("manufacturer", c_char * 32),
        ("model", c_char * 16),
        ("serial", c_char * 16),
        ("flags", c_ulong),
        ("counts", c_ulong * 10),
        ("versions_and_time", c_char * 20),
    )


class _Typed(Structure):
    """CK_ATTRIBUTE, and CK_MECHANISM, which has the same form."""

    _fields_ = (("type", c_ulong), ("value", c_void_p), ("size", c_ulong))


class _EcdhParameters(Structure):
    _fields_ = (
        ("kdf", c_ulong),
        ("shared_size", c_ulong),
        ("shared", c_void_p),
        ("public_size", c_ulong),
        ("public", ctypes.c_char_p),
    )


class _EddsaParameters(Structure):
    _fields_ = (("prehash", c_ubyte), ("context_size", c_ulong), ("context", c_void_p))


class Token(NamedTuple):
    slot: int
    label: str
    manufacturer: str
    model: str
    serial: str
    flags: int
    slot_flags: int


def _text(padded: bytes) -> str:
    return padded.decode(errors="replace").strip()


def _typed(kind: int, value: bytes | bool | int | Structure | None) -> _Typed:
    if value is None:
        return _Typed(kind, None, 0)
    if isinstance(value, int):
        value = bytes(c_ubyte(value) if isinstance(value, bool) else c_ulong(value))
    data = bytes(value)
    # `cast` keeps the buffer alive for as long as the structure.
    return _Typed(kind, ctypes.cast(ctypes.create_string_buffer(data), c_void_p), len(data))


def _attributes(template: Template) -> tuple[object, int]:
    """Every object is a session object, which the token forgets when the session ends."""
    entries = [_typed(kind, value) for kind, value in {**template, CKA_TOKEN: False}.items()]
    return (_Typed * len(entries))(*entries), len(entries)


class Module:
    def __init__(self, path: Path) -> None:
        # Given a bare name, the loader searches the system's folders and not the current one.
        file = str(path.absolute() if path.exists() else path)
        try:
            library = ctypes.CDLL(file)
        except OSError as error:
            raise CurveproofError(f"cannot load the module: {error}") from error
        table = ctypes.POINTER(_FunctionList)()
        if not hasattr(library, "C_GetFunctionList") or library.C_GetFunctionList(byref(table)):
            raise CurveproofError(f"{file} is not a PKCS #11 module: it gives no list of functions")
        self._functions = table.contents.functions
        self.call("C_Initialize", None)

    def call(self, name: str, *arguments: object) -> None:
        """An int is passed as a CK_ULONG."""
        function = ctypes.CFUNCTYPE(c_ulong)(self._functions[FUNCTIONS[name]])
        status = function(*(c_ulong(a) if isinstance(a, int) else a for a in arguments))
        if status:
            raise TokenError(name, status)

    def numbers(self, name: str, argument: int) -> list[int]:
        """From a function that is asked first for the length of its list."""
        count = c_ulong()
        self.call(name, argument, None, byref(count))
        found = (c_ulong * count.value)()
        self.call(name, argument, found, byref(count))
        return list(found)[: count.value]

    def version(self) -> str:
        info = _Info()
        self.call("C_GetInfo", byref(info))
        return ".".join(map(str, info.version))

    def token_in(self, slot: int) -> Token:
        info, slot_info = _TokenInfo(), _SlotInfo()
        self.call("C_GetTokenInfo", slot, byref(info))
        self.call("C_GetSlotInfo", slot, byref(slot_info))
        names = map(_text, (info.label, info.manufacturer, info.model, info.serial))
        label, manufacturer, model, serial = names
        return Token(slot, label, manufacturer, model, serial, info.flags, slot_info.flags)

    def tokens(self) -> list[Token]:
        present = map(self.token_in, self.numbers("C_GetSlotList", True))
        return [token for token in present if token.flags & CKF_TOKEN_INITIALIZED]


class Session:
    """A read-only session, in which a token lets nothing be stored or changed."""

    def __init__(self, module: Module, slot: int) -> None:
        self._module = module
        self._handle = c_ulong()
        module.call("C_OpenSession", slot, CKF_SERIAL_SESSION, None, None, byref(self._handle))

    def _call(self, name: str, *arguments: object) -> None:
        self._module.call(name, self._handle, *arguments)

    def log_in(self, pin: bytes) -> None:
        self._call("C_Login", CKU_USER, pin, len(pin))

    @contextmanager
    def _made_by(self, function: str, *arguments: object) -> Iterator[int]:
        handle = c_ulong()
        self._call(function, *arguments, byref(handle))
        try:
            yield handle.value
        finally:
            self._call("C_DestroyObject", handle)

    @contextmanager
    def key(self, template: Template) -> Iterator[int]:
        with self._made_by("C_CreateObject", *_attributes(template)) as handle:
            yield handle

    def _start(self, function: str, mechanism: int, key: int, is_ed448: bool) -> None:
        """Without parameters, CKM_EDDSA means Ed25519."""
        parameters = _EddsaParameters() if is_ed448 else None
        self._call(function, byref(_typed(mechanism, parameters)), key)

    def sign(self, mechanism: int, key: int, data: bytes, is_ed448: bool) -> bytes:
        sig, size = ctypes.create_string_buffer(ROOM), c_ulong(ROOM)
        self._start("C_SignInit", mechanism, key, is_ed448)
        self._call("C_Sign", data, len(data), sig, byref(size))
        return sig.raw[: size.value]

    def verify(self, mechanism: int, key: int, data: bytes, sig: bytes, is_ed448: bool) -> None:
        self._start("C_VerifyInit", mechanism, key, is_ed448)
        self._call("C_Verify", data, len(data), sig, len(sig))

    def derive(self, key: int, public: bytes, size: int) -> bytes:
        parameters = _EcdhParameters(CKD_NULL, 0, None, len(public), public)
        mechanism = _typed(CKM_ECDH1_DERIVE, parameters)
        readable = {
            CKA_CLASS: CKO_SECRET_KEY,
            CKA_KEY_TYPE: CKK_GENERIC_SECRET,
            CKA_VALUE_LEN: size,
            CKA_SENSITIVE: False,
            CKA_EXTRACTABLE: True,
        }
        with self._made_by("C_DeriveKey", byref(mechanism), key, *_attributes(readable)) as secret:
            value = _typed(CKA_VALUE, bytes(ROOM))
            self._call("C_GetAttributeValue", secret, byref(value), 1)
            return ctypes.string_at(value.value, value.size)
