"""Shows on stderr how far a run has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread
from time import monotonic

# In a log, the pause between lines doubles. A CI system may end a job that stays silent.
FIRST_PAUSE = 10.0
LONGEST_PAUSE = 60.0

Progress = Callable[[int, int], None]  # takes the suites done and their total


def showing_progress() -> AbstractContextManager[Progress]:
    return _bar() if sys.stderr.isatty() else _log_lines()


@contextmanager
def _bar() -> Iterator[Progress]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Checking", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _log_lines() -> Iterator[Progress]:
    start = monotonic()
    finished = Event()
    state = "starting"

    def update(done: int, total: int) -> None:
        nonlocal state
        state = f"{done:,} of {total:,} suites done"

    # A thread, so that lines also come while one slow reply is awaited.
    def write_lines() -> None:
        pause = FIRST_PAUSE
        while not finished.wait(pause):
            print(f"curveproof: {state}, after {monotonic() - start:.0f} s", file=sys.stderr)
            pause = min(2 * pause, LONGEST_PAUSE)

    writer = Thread(target=write_lines, daemon=True)
    writer.start()
    try:
        yield update
    finally:
        finished.set()
        writer.join()
