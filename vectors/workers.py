"""Worker processes that are safe to lose.

The pools of the standard library, loky and Pebble share one queue between their workers, so a
worker that is killed can break or block all the others. Here each has a pipe of its own.

Every process that runs our own code starts in `start_process`. A `WorkerPool` reuses such
processes for calls; the service gives a run one of its own, which reports progress and can be
killed alone. Other programs, such as adapters, start with `subprocess`. Threads are used only for
work that releases the interpreter's lock: the engine's arithmetic, and waiting for an adapter.
"""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Lock, Thread, Timer
from typing import Any, Self, TypeVar

from curveproof.engine.errors import CurveproofError

T = TypeVar("T")


class WorkerDiedError(CurveproofError):
    """A worker process ended before it gave its result."""


class WorkerTimeoutError(CurveproofError):
    """A call passed its deadline, and its worker was killed."""


class _NeverBegunError(WorkerDiedError):
    """A worker died between two calls, so the second can go to another."""


def start_process(target: Callable[..., object], *args: object) -> BaseProcess:
    """Runs `target` in a new interpreter, which ignores Ctrl-C and never outlives this one."""
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=_run_as_child, args=(target, args), daemon=True)
    # The child inherits the mask, so Ctrl-C cannot interrupt its imports either.
    # Starting the tracker would clear the mask, so that comes first.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return process


def describe_exit(process: BaseProcess) -> str:
    """How a joined process ended, as the end of a sentence about it."""
    if process.exitcode is None:  # another thread has collected the status, and not yet noted it
        return "ended"
    if process.exitcode < 0:
        return f"was killed by signal {-process.exitcode}"
    return f"exited with status {process.exitcode}"


def _run_as_child(target: Callable[..., object], args: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    Thread(target=_exit_with_parent, daemon=True).start()
    target(*args)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _answer_calls(pipe: Connection, prepare: Callable[[], object] | None) -> None:
    if prepare:
        prepare()
    with suppress(EOFError, ConnectionError):
        while True:
            _answer_call(pipe)


def _answer_call(pipe: Connection) -> None:
    function, args = pipe.recv()
    pipe.send_bytes(b"begun")
    try:
        pipe.send((function(*args), None))
    except Exception as error:
        if not isinstance(error, CurveproofError):
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        pipe.send((None, error))


class _Worker:
    def __init__(self, prepare: Callable[[], object] | None) -> None:
        self._pipe, other_end = multiprocessing.Pipe()
        with other_end:
            self._process = start_process(_answer_calls, other_end, prepare)
        self._killed = False
        self._overdue = False
        self._between_calls = False

    @property
    def usable(self) -> bool:
        return not self._killed and self._process.is_alive()

    def call(self, function: Callable[..., T], args: tuple[Any, ...], timeout: float | None) -> T:
        # Killing also ends a send or a receive that is under way, which a timed poll would not.
        deadline = Timer(timeout or 0, self._kill_as_overdue)
        if timeout is not None:
            deadline.start()
        result: T
        try:
            self._pipe.send((function, args))
            self._pipe.recv_bytes()
            self._between_calls = False
            result, error = self._pipe.recv()
            self._between_calls = True
        except (EOFError, OSError):
            self._process.join(1)  # its pipe closes a moment before it has an exit status
            self.close()
            if self._overdue:
                raise WorkerTimeoutError(f"the work took over {timeout:g} s") from None
            kind = _NeverBegunError if self._between_calls else WorkerDiedError
            raise kind(f"a worker process {describe_exit(self._process)}") from None
        finally:
            deadline.cancel()
        if error is None:
            return result
        try:
            raise error
        finally:
            del error  # or its traceback would form a cycle that keeps the arguments in memory

    def _kill_as_overdue(self) -> None:
        self._overdue = True
        self.kill()

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()


class WorkerPool:
    """Makes calls in at most `size` processes, in the order given. Any thread may use it.

    A process starts when it is needed, and first calls `prepare`. One that has had nothing to do
    for `idle_seconds` ends, and so gives its memory back.
    """

    def __init__(
        self,
        size: int,
        prepare: Callable[[], object] | None = None,
        idle_seconds: float = 15,
    ) -> None:
        self.size = size
        self._prepare = prepare
        self._idle_seconds = idle_seconds
        self._callers = ThreadPoolExecutor(size)
        self._busy: set[_Worker] = set()
        self._idle: dict[_Worker, Timer] = {}
        self._closed = False
        self._lock = Lock()

    def submit(
        self, function: Callable[..., T], *args: Any, timeout: float | None = None
    ) -> Future[T]:
        """The future raises what `function` raised, WorkerDiedError or WorkerTimeoutError.

        None of these affects another call. `timeout` counts from when the call gets its worker.
        """
        return self._callers.submit(self._call, function, args, timeout)

    def close(self) -> None:
        """Kills the workers at once, and cancels the calls that wait for one."""
        self._callers.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            idle = list(self._idle)
        for worker in idle:
            self._retire(worker)
        self._callers.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, function: Callable[..., T], args: tuple[Any, ...], timeout: float | None) -> T:
        # A dying process looks alive for a moment, so only a call shows that an idle one is lost.
        while True:
            worker = self._take()
            try:
                with suppress(_NeverBegunError):
                    return worker.call(function, args, timeout)
            finally:
                self._put_back(worker)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise WorkerDiedError("the worker processes were stopped")
            worker = self._take_idle() or _Worker(self._prepare)
            self._busy.add(worker)
            return worker

    def _take_idle(self) -> _Worker | None:
        """The one used last, so that under a light load the others can retire."""
        while self._idle:
            worker, retirement = self._idle.popitem()
            retirement.cancel()
            if worker.usable:
                return worker
            worker.close()
        return None

    def _put_back(self, worker: _Worker) -> None:
        with self._lock:
            self._busy.remove(worker)
            if not worker.usable:
                worker.close()
                return
            retirement = Timer(self._idle_seconds, self._retire, [worker])
            retirement.daemon = True
            retirement.start()
            self._idle[worker] = retirement

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            if worker in self._idle:
                self._idle.pop(worker).cancel()
                worker.close()
