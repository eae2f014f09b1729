"""Calls libsodium: the copy inside PyNaCl, or any other build."""

import ctypes
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from curveproof.conformance.stdio import SkipError
from curveproof.engine.errors import CurveproofError


class MissingFunctionError(CurveproofError):
    """Minimal and old builds lack some."""


def fixed_size(*buffers: bytes, size: int = 32) -> tuple[bytes, ...]:
    """The C functions take no lengths."""
    if any(len(buffer) != size for buffer in buffers):
        raise SkipError(f"libsodium takes a buffer of {size} bytes")
    return buffers


class Sodium:
    """Each method gives False where the library refuses."""

    def __init__(self, path: Path | None = None) -> None:
        file = import_module("nacl._sodium").__file__ if path is None else str(path)
        try:
            self._library = ctypes.CDLL(str(path.absolute()) if path and path.exists() else file)
        except OSError as error:
            raise CurveproofError(f"cannot load the library: {error}") from error
        if not hasattr(self._library, "crypto_scalarmult"):
            raise CurveproofError(f"{file} is not libsodium: it has no crypto_scalarmult")
        if hasattr(self._library, "sodium_init"):
            self._library.sodium_init()  # picks the fastest code for this processor
        self.version = str(path) if path else f"as bundled with PyNaCl {version('pynacl')}"
        if hasattr(self._library, "sodium_version_string"):
            self._library.sodium_version_string.restype = ctypes.c_char_p
            self.version = self._library.sodium_version_string().decode(errors="replace")

    def _status(self, name: str, *arguments: object) -> int:
        if not hasattr(self._library, name):
            raise MissingFunctionError(f"this libsodium has no {name}")
        return int(getattr(self._library, name)(*arguments))

    def call(self, name: str, *inputs: bytes) -> bytes | bool:
        """For the functions whose inputs and output all have 32 bytes."""
        out = ctypes.create_string_buffer(32)
        return self._status(name, out, *fixed_size(*inputs)) == 0 and out.raw

    def is_valid_point(self, p: bytes) -> bool:
        return self._status("crypto_core_ed25519_is_valid_point", *fixed_size(p)) == 1

    def key_pair(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key, and the secret one in libsodium's 64-byte form."""
        public, secret = ctypes.create_string_buffer(32), ctypes.create_string_buffer(64)
        self._status("crypto_sign_seed_keypair", public, secret, *fixed_size(seed))
        return public.raw, secret.raw

    def sign(self, private: bytes, msg: bytes) -> bytes | bool:
        signed, size = ctypes.create_string_buffer(64 + len(msg)), ctypes.c_ulonglong(len(msg))
        status = self._status("crypto_sign", signed, None, msg, size, self.key_pair(private)[1])
        return status == 0 and signed.raw[:64]

    def verify(self, public: bytes, msg: bytes, sig: bytes) -> bool:
        signed = fixed_size(sig, size=64)[0] + msg
        opened, size = ctypes.create_string_buffer(len(signed)), ctypes.c_ulonglong(len(signed))
        return not self._status("crypto_sign_open", opened, None, signed, size, *fixed_size(public))
