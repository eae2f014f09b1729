"""One line of JSON to a command's stdin, one line back from its stdout."""

import json
import os
import selectors
import shlex
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic

from curveproof.conformance.protocol.messages import (
    DEFAULT_TIMEOUT,
    MAX_REPLY_BYTES,
    BadReplyError,
    DeadlineError,
    Message,
    TransportError,
)
from curveproof.conformance.text import plain_lines
from curveproof.engine.errors import CurveproofError

START_UP_SECONDS = 5  # added to the deadline of a process's first reply
STDERR_BYTES = 2000
POLL_SECONDS = 0.1
CHUNK = 1 << 16


class _Child:
    """A process in a group of its own, so that whatever it starts ends with it."""

    def __init__(self, command: Sequence[str], folder: Path | None) -> None:
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise TransportError(f"cannot run {command[0]}: {error.strerror}") from error
        assert self.process.stdin and self.process.stdout and self.process.stderr
        self.stdin, self.stdout = self.process.stdin, self.process.stdout
        self.stderr = self.process.stderr
        self.selector = selectors.PollSelector()
        for stream in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(stream.fileno(), False)
        for stream in (self.stdout, self.stderr):
            self.selector.register(stream, selectors.EVENT_READ)
        self.stderr_tail = b""
        self.replies = 0

    def exchange(self, line: bytes, timeout: float) -> bytes | None:
        """None if the process ended first."""
        deadline = monotonic() + timeout + (0 if self.replies else START_UP_SECONDS)
        unsent, reply = memoryview(line), bytearray()
        self.selector.register(self.stdin, selectors.EVENT_WRITE)
        while monotonic() < deadline:
            ended = self.process.poll() is not None
            ready = {key.fileobj for key, _ in self.selector.select(0 if ended else POLL_SECONDS)}
            if self.stderr in ready:
                self._read_stderr()
            if self.stdout in ready:
                if not (chunk := self.stdout.read(CHUNK)):
                    self.selector.unregister(self.stdout)
                reply += chunk if reply else chunk.lstrip()  # blank lines before it are harmless
                if len(reply) > MAX_REPLY_BYTES:
                    raise BadReplyError(f"the reply is over {MAX_REPLY_BYTES} bytes")
                # Any further line is left in, and makes the reply malformed.
                if b"\n" in chunk and b"\n" in reply:
                    if unsent:
                        start = reply[:80].decode(errors="replace")
                        raise BadReplyError(f"the command wrote {start!r} before it was asked")
                    self.replies += 1
                    return bytes(reply)
            elif ended:
                return None
            if self.stdin in ready:
                unsent = self._write(unsent)
                if not unsent:
                    self.selector.unregister(self.stdin)
        raise DeadlineError(f"no complete line of reply within {timeout:g} s")

    def _write(self, data: memoryview) -> memoryview:
        """Returns what is still to be written."""
        try:
            written = self.stdin.write(data) or 0
        except BrokenPipeError:
            written = len(data)  # its exit status will say what happened
        return data[written:]

    def _read_stderr(self) -> None:
        if (chunk := self.stderr.read(CHUNK)) == b"":
            with suppress(KeyError):
                self.selector.unregister(self.stderr)
        self.stderr_tail = (self.stderr_tail + (chunk or b""))[-STDERR_BYTES:]

    def describe_exit(self) -> str:
        status = self.process.returncode
        if status >= 0:
            return f"the command exited with status {status}"
        return f"the command was ended by signal {-status} ({signal.strsignal(-status)})"

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def stop(self, patience: float = 0) -> str:
        """With `patience`, lets it end by itself first, to write out coverage for example."""
        try:
            self.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
        finally:
            self.kill()
        self.process.wait()
        self._read_stderr()
        self.stdout.close()
        self.stderr.close()
        return plain_lines(self.stderr_tail.decode(errors="replace"))


class CommandTransport:
    can_restart = True
    takes_new_cases = True

    def __init__(
        self,
        command: Sequence[str],
        timeout: float = DEFAULT_TIMEOUT,
        folder: Path | None = None,
    ) -> None:
        self.target = f"-- {shlex.join(command)}"
        self._command = command
        self._folder = folder
        self._timeout = timeout
        self._child: _Child | None = None
        self._busy = threading.RLock()
        self._closed = False

    def exchange(self, request: Message) -> bytes:
        with self._busy:
            if self._closed:
                raise CurveproofError("the transport is closed")
            if self._child is None:
                self._child = _Child(self._command, self._folder)
            child = self._child
            reply = child.exchange(json.dumps(request).encode() + b"\n", self._timeout)
            if reply is not None:
                return reply
            if not child.replies or child.process.returncode:
                raise TransportError(child.describe_exit())
            # A command may serve one request and leave; only a fresh one that leaves has failed.
            self.reset()
            return self.exchange(request)

    def reset(self) -> str:
        return self._stop(patience=0)

    def _stop(self, patience: float) -> str:
        with self._busy:
            child, self._child = self._child, None
            return child.stop(patience) if child else ""

    def close(self) -> None:
        self._closed = True
        while not self._busy.acquire(timeout=POLL_SECONDS):
            if child := self._child:
                child.kill()
        try:
            self._stop(patience=1)
        finally:
            self._busy.release()
