"""How the web process and its children share the processors."""

import os
import random
from contextlib import suppress
from typing import NamedTuple

# Read on import, before `confine_threads` narrows it. It is empty where the system does not tell.
PROCESSORS: set[int] = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


class Parent(NamedTuple):
    processors: set[int]


def as_parent() -> Parent:
    return Parent(PROCESSORS)


def confine_threads() -> None:
    """Keeps the web process on one processor, where its threads do not preempt each other.

    Only one thread runs Python at a time, and handing over between processors is slow.
    """
    with suppress(AttributeError, OSError):
        os.sched_setaffinity(0, [random.choice(list(PROCESSORS))])
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def become_child(parent: Parent) -> None:
    """Lets a child process use every processor again, at a lower priority than requests."""
    with suppress(AttributeError, OSError):
        os.sched_setaffinity(0, parent.processors)
    os.nice(10)
