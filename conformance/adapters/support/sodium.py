"""Calls libsodium: the copy inside PyNaCl, or any other build."""

import ctypes
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from curveproof.conformance.stdio import AliasingError, SkipError
from curveproof.engine.errors import CurveproofError


class MissingFunctionError(CurveproofError):
    """This build lacks a function, as minimal and old ones do."""


def fixed_size(*buffers: bytes, size: int = 32) -> tuple[bytes, ...]:
    """Skips the case unless each buffer has this size, because the C functions take no lengths."""
    if any(len(buffer) != size for buffer in buffers):
        raise SkipError(f"libsodium takes a buffer of {size} bytes")
    return buffers


def _file_to_load(path: Path | None) -> str:
    if path is None:
        return str(import_module("nacl._sodium").__file__)
    # Given a bare name, the loader searches the system's folders and not the current one.
    return str(path.absolute() if path.exists() else path)


class Sodium:
    """Each method gives False where the library refuses."""

    def __init__(self, path: Path | None = None) -> None:
        file = _file_to_load(path)
        try:
            self._library = ctypes.CDLL(file)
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
        status = self._status(name, out, *fixed_size(*inputs))
        return out.raw if status == 0 else False

    def _check_in_place(self, name: str, expected: bytes, operands: Sequence[bytes]) -> None:
        """Calls the function again with its output written over each operand."""
        for index, operand in enumerate(operands):
            shared = ctypes.create_string_buffer(operand, len(operand))
            self._status(name, shared, *operands[:index], shared, *operands[index + 1 :])
            if shared.raw[:32] != expected:
                raise AliasingError

    def on_points(self, routine: str, p: bytes, q: bytes, group: str = "ed25519") -> bytes | bool:
        """crypto_core_GROUP_add or _sub, which libsodium's own tests also call in place."""
        name = f"crypto_core_{group}_{routine}"
        out = self.call(name, p, q)
        if isinstance(out, bytes):
            self._check_in_place(name, out, [p, q])
        return out

    def on_scalars(self, routine: str, *operands: bytes) -> bytes | bool:
        """crypto_core_ed25519_scalar_ROUTINE, on big-endian numbers."""
        out = ctypes.create_string_buffer(32)
        sized = fixed_size(*operands, size=64 if routine == "reduce" else 32)
        little_endian = (operand[::-1] for operand in sized)
        status = self._status(f"crypto_core_ed25519_scalar_{routine}", out, *little_endian)
        is_refused = routine == "invert" and status != 0  # the others return nothing
        return False if is_refused else out.raw[::-1]

    def is_valid_point(self, p: bytes) -> bool:
        return self._status("crypto_core_ed25519_is_valid_point", *fixed_size(p)) == 1

    @property
    def has_ristretto255(self) -> bool:
        """PyNaCl's copy leaves it out, and so does any release before 1.0.18."""
        return hasattr(self._library, "crypto_core_ristretto255_from_hash")

    def ristretto255_from_hash(self, uniform: bytes) -> bytes:
        out = ctypes.create_string_buffer(32)
        self._status("crypto_core_ristretto255_from_hash", out, *fixed_size(uniform, size=64))
        return out.raw

    def key_pair(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key, and the secret one in libsodium's 64-byte form."""
        public = ctypes.create_string_buffer(32)
        secret = ctypes.create_string_buffer(64)
        self._status("crypto_sign_seed_keypair", public, secret, *fixed_size(seed))
        return public.raw, secret.raw

    def new_signing_keys(self) -> bytes:
        """The seed, then the public key."""
        public = ctypes.create_string_buffer(32)
        secret = ctypes.create_string_buffer(64)
        self._status("crypto_sign_keypair", public, secret)
        return secret.raw[:32] + public.raw

    def new_exchange_keys(self) -> bytes:
        public = ctypes.create_string_buffer(32)
        secret = ctypes.create_string_buffer(32)
        self._status("crypto_box_keypair", public, secret)
        return secret.raw + public.raw

    def sign(self, private: bytes, msg: bytes) -> bytes | bool:
        _, secret = self.key_pair(private)
        signed = ctypes.create_string_buffer(64 + len(msg))  # the signature, then the message
        size = ctypes.c_ulonglong(len(msg))
        status = self._status("crypto_sign", signed, None, msg, size, secret)
        return signed.raw[:64] if status == 0 else False

    def verify(self, public: bytes, msg: bytes, sig: bytes) -> bool:
        fixed_size(sig, size=64)
        fixed_size(public)
        signed = sig + msg
        opened = ctypes.create_string_buffer(len(signed))
        size = ctypes.c_ulonglong(len(signed))
        return self._status("crypto_sign_open", opened, None, signed, size, public) == 0
