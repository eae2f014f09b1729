"""Keeps a PKCS #11 token from harm: a locked PIN, a leaked one, or an invalid point."""

import ctypes
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from curveproof.conformance.adapters.support import cryptoki
from curveproof.conformance.adapters.support.cryptoki import Module, Session, Token, TokenError
from curveproof.conformance.run.cache import cache_folder
from curveproof.engine.curves import Curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.judging.judgement import judge_all
from curveproof.vectors.operations import find_operation

HARMLESS_FLAGS = {"compressed", "leading-zero"}


def is_softhsm(token: Token) -> bool:
    """Any other token may be hardware, since not every module says so."""
    return token.manufacturer == "SoftHSM project" and not token.slot_flags & cryptoki.CKF_HW_SLOT


def is_sound_point(curve: Curve, point: bytes) -> bool:
    """Whether it is in a standard form, on the curve, and neither neutral nor of small order."""
    if curve.model == "montgomery":
        op, inputs = "xdh", {"private": bytes(curve.field.size), "public": point}
    else:
        op, inputs = "mul", {"k": (1).to_bytes(curve.scalar_size), "p": point}
    [judgement] = judge_all(curve, find_operation(curve, op).judge, [inputs])
    return judgement.flags <= HARMLESS_FLAGS


@contextmanager
def _silenced() -> Iterator[None]:
    """A module may log its arguments, and a report quotes an adapter's error output."""
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        for stream in kept:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        for stream, copy in kept.items():
            os.dup2(copy, stream)
            os.close(copy)


def _record_of(token: Token) -> Path:
    """The file that lists the PINs that the token has refused."""
    identity = f"{token.manufacturer}\n{token.model}\n{token.serial}"
    file = cache_folder() / "refused-pins" / sha256(identity.encode()).hexdigest()[:16]
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)
    except OSError as error:
        problem = f"cannot write {file}: {error.strerror}"
        raise CurveproofError(f"no PIN is tried unless a refusal can be noted; {problem}") from None
    return file


def log_in(module: Module, session: Session, token: Token, pin: bytes) -> None:
    """A run starts its adapter many times, and a few refusals lock a token. So a PIN is noted
    before it is tried, under a lock, and the note is removed only if the token takes it."""
    fingerprint = sha256(pin).digest()[:1]  # too short to give the PIN away
    file = _record_of(token)
    with file.open("a+b", buffering=0) as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        refused = file.read_bytes()
        if fingerprint in refused:
            raise CurveproofError(
                "this PIN was tried before and not accepted, so it is not tried again."
                f" If it is right now, delete {file}"
            )
        flags = module.token_in(token.slot).flags
        if flags & (cryptoki.CKF_USER_PIN_FINAL_TRY | cryptoki.CKF_USER_PIN_LOCKED):
            raise CurveproofError("the token's PIN is locked or on its last try, so none is tried")
        record.write(fingerprint)
        try:
            with _silenced():
                session.log_in(pin)
        except TokenError as error:
            if error.status != cryptoki.Status.CKR_USER_ALREADY_LOGGED_IN:
                raise CurveproofError(f"the token refused the PIN ({error})") from None
        record.truncate(len(refused))
